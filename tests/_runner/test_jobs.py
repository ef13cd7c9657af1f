import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reprec
from reprec._runner import fingerprint
from reprec._runner.jobs import Job, Runner

MODULE = """
calls, broken = [], set()

def square(x):
    '''{note}'''
    if x in broken:
        raise KeyboardInterrupt
    calls.append(x)
    return x ** {power}
"""


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(power=2, note=""):
        (tmp_path / "squares.py").write_text(MODULE.format(power=power, note=note))
        sys.modules.pop("squares", None)
        importlib.invalidate_caches()
        fingerprint._read_module.cache_clear()
        return importlib.import_module("squares")

    return write


def run(module, cache, numbers=(1, 2, 2, 3)):
    return Runner(cache).run("", [Job("", module.square, (x,), cost=10 - x) for x in numbers])


def test_an_interrupted_run_redoes_only_what_is_unfinished(write_module, tmp_path):
    module = write_module()
    module.broken.add(3)
    with pytest.raises(KeyboardInterrupt):
        run(module, tmp_path / "cache")
    module.broken.clear()
    assert run(module, tmp_path / "cache") == [1, 4, 4, 9]
    assert module.calls == [1, 2, 3]


def test_the_cache_follows_code_and_not_docstrings_and_survives_damage(write_module, tmp_path):
    run(write_module(), tmp_path / "cache")
    next((tmp_path / "cache").iterdir()).write_bytes(b"half")
    reworded = write_module(note="Reworded.")
    assert run(reworded, tmp_path / "cache") == [1, 4, 4, 9] and len(reworded.calls) == 1
    assert run(write_module(power=3), tmp_path / "cache") == [1, 8, 8, 27]


def test_an_entry_with_any_flipped_bit_is_computed_again(write_module, tmp_path):
    module = write_module()
    run(module, tmp_path / "cache", [3])
    (entry,) = (tmp_path / "cache").iterdir()
    sound = entry.read_bytes()
    for place in range(0, len(sound), 3):
        entry.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        assert run(module, tmp_path / "cache", [3]) == [9]
    assert len(module.calls) == 1 + len(range(0, len(sound), 3))


def test_a_fingerprint_reaches_kernels_imported_inside_a_function(monkeypatch):
    seen, read = [], fingerprint._read_module
    monkeypatch.setattr(fingerprint, "_read_module", lambda name: seen.append(name) or read(name))
    fingerprint.code_fingerprint(["reprec.seren2vec.model"])
    assert "reprec.seren2vec.embedding.skipgram_kernel" in seen
    assert not any("lrpncf" in name or "readers" in name for name in seen)


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is Linux's")
def test_kernels_are_cached_when_the_package_cannot_be_written(tmp_path):
    package = tmp_path / "reprec"
    shutil.copytree(
        Path(reprec.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "seren2vec/evaluation/__pycache__").touch()  # stops even root from caching there
    program = (
        "from reprec.seren2vec.evaluation.communities import Graph, communities, sparse\n"
        "communities(Graph.from_ties(sparse.csr_array([[0, 1], [1, 0]])))"
    )
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    environment |= {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    assert list((tmp_path / "cache").rglob("*_move_nodes*.nbc"))


def emptied(numbers):
    numbers.clear()
    return len(numbers)


def counted(numbers):
    return len(numbers)


def test_a_users_code_cannot_change_the_data_of_other_jobs(tmp_path):
    shared = [1, 2, 3]
    jobs = [Job("theirs", emptied, (shared,), outside=True), Job("ours", counted, (shared,))]
    assert Runner(tmp_path).run("", jobs) == [0, 3]
