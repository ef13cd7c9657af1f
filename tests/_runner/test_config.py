import subprocess
import sys

import pytest

from reprec._cli.experiments import load_config
from reprec._runner.config import shipped_configs
from reprec._runner.datasets import locate
from reprec.errors import ConfigError, DataError

GOOD = "paper: seren2vec\ndata: {name: dblp}\ntrain: [2010, 2012]\ntest: [2013, 2017]\n"


@pytest.fixture
def read(tmp_path):
    def load(text, *overrides, **options):
        (tmp_path / "config.yaml").write_text(text)
        return load_config(tmp_path / "config.yaml", overrides, **options)

    return load


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("name", shipped_configs())
def test_shipped_configs_are_valid(name, quick):
    paper = load_config(shipped_configs()[name], quick=quick).paper
    assert paper == ("seren2vec" if name.startswith("dblp") else "lrpncf")


def test_numbers_and_overrides(read):
    text = GOOD + "methods: {DeepWalk: {learning_rate: 1e-3, walks: 50}}"
    (method,) = read(text, quick=True).all_methods()
    assert method.settings == {"learning_rate": 0.001, "walks": 2}
    assert (
        read(text, "methods.DeepWalk.walks=7", quick=True).all_methods()[0].settings["walks"] == 7
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("methods: {RWR: }\ntrain: [1, 2]", 'line 6: found duplicate key "train"'),
        ("methods: {RWR: }\nlenghts: 5", "lenghts: unknown setting. Did you mean 'lengths'"),
        ("methods: {RWR: {restart: 2}}", "RWR.restart: input should be less than 1, not 2"),
        ("methods: {Deepwalk: }", "Did you mean 'DeepWalk'"),
        ("methods: {Mine: {model: 'nowhere:Model'}}", "cannot import the model 'nowhere:Model'"),
        ("methods: [RWR", "line "),
        ("methods: {[[RWR]]: }", "unhashable"),
        ("brief: !!bool perhaps", "perhaps"),
        ("", "methods: this setting is required"),
        ("methods: &loop {RWR: *loop}", "expands to over"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(ConfigError, match=message):
        read(GOOD + text)


def test_checking_a_config_loads_nothing_heavy():
    program = (
        "import sys, reprec._cli.app; from reprec._cli.experiments import *\n"
        "for name in ('github', 'dblp'): load_config(find_config(name))\n"
        "print({'numpy', 'pandas', 'numba', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_only_an_unfetched_default_folder_falls_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert locate("dblp", has_stand_in=True) is None
    monkeypatch.setenv("REPREC_DATA", str(tmp_path))
    with pytest.raises(DataError, match="reprec fetch dblp"):
        locate("dblp", has_stand_in=True)
