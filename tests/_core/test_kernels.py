import subprocess
import sys

HELPER = """
from reprec._core.kernels import inline

OFFSET = {offset}

@inline
def scaled(x):
    return {factor} * x
"""
KERNEL = """
from reprec._core.kernels import kernel
from lab.helper import OFFSET, scaled

@kernel
def shifted(x):
    return scaled(x) + OFFSET
"""
PROGRAM = "from lab.work import shifted; print(shifted(10), len(shifted.stats.cache_hits))"


def test_a_kernel_is_cached_until_something_that_it_inlines_changes(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/__init__.py").touch()
    (tmp_path / "lab/work.py").write_text(KERNEL)

    def result_and_cache_hits(**values):
        (tmp_path / "lab/helper.py").write_text(HELPER.format(**values))
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert result_and_cache_hits(factor=2, offset=1) == ["21", "0"]
    assert result_and_cache_hits(factor=2, offset=1) == ["21", "1"]
    assert result_and_cache_hits(factor=3, offset=1) == ["31", "0"]
    assert result_and_cache_hits(factor=3, offset=5) == ["35", "0"]
