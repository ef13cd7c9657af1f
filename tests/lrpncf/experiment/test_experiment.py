import json
import re
import sys

import pandas as pd
import pytest

from reprec import ConfigError
from reprec._cli.experiments import find_config, load_config, run_experiment
from reprec._runner.config import shipped_configs
from reprec.lrpncf.experiment.config import ExperimentConfig
from reprec.lrpncf.experiment.run import load
from reprec.lrpncf.settings import MODELS

SMALL = ["data.stand_in={users: 80, repos: 150, stars: 14}", "max_epochs=3", "seeds=[0, 1]"]
OWN_MODEL = """
import numpy as np

class Constant:
    def __init__(self, level):
        self.level = level

    def fit(self, data):
        pass

    def score(self, users, repos):
        return np.full((len(users), len(repos)), self.level)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def shipped(name, *overrides):
    return load_config(find_config(name), [*SMALL, *overrides])


def test_the_main_config_makes_every_table_and_figure(tmp_path):
    folder = run_experiment(shipped("github", "dims=[4, 8]"), "github", tmp_path, jobs=1)
    results, claims = pd.read_csv(folder / "results.csv"), pd.read_csv(folder / "claims.csv")
    results = results[results["metric"].isin(["hr", "ndcg"])]
    assert len(results) == len(results[["method", "setting"]].drop_duplicates()) * 3 * 2 * 3
    assert (results["low"] <= results["mean"]).all() and (results["mean"] <= results["high"]).all()
    means = results.pivot(index=["method", "setting", "metric", "k"], columns="protocol")["mean"]
    assert (means["full"] <= means["sampled"]).all() and (means["sampled"] <= means["paper"]).all()
    assert set(claims["verdict"]) == {"none: simulated data"}
    assert len(claims) == 3 * 19 + 1
    figures = {path.stem for path in (folder / "figures").glob("*.png")}
    assert figures == {
        "outcome",
        "figure3-hr",
        "figure4-ndcg",
        "learning",
        "protocols",
        "breakdown",
    }


def test_own_files_an_own_model_and_a_time_cut(tmp_path, stars):
    stars.to_frame()[["user", "repo", "time"]].to_csv("mine.csv", index=False)
    (tmp_path / "my_models.py").write_text(OWN_MODEL)
    methods = "{LRPNCF: , BPRMF: , <b>: {model: 'my_models:Constant', level: 1}}"
    own = ["data.paths=mine.csv", f"methods={methods}", "dims=8"]
    config = shipped("github", *own, "split={hold_out: time, cut: 2017-09-01}")
    one, two = (run_experiment(config, "mine", tmp_path / f"{n}", jobs=n) for n in (1, 2))
    assert (one / "results.csv").read_bytes() == (two / "results.csv").read_bytes()
    results = pd.read_csv(one / "results.csv").set_index(["method", "protocol", "metric", "k"])
    assert results["mean"]["<b>", "sampled", "hr", 10] == pytest.approx(10 / 101)
    page = (one / "report.html").read_text()
    assert "Left out, as they need languages: LRPNCF" in page and "&lt;b&gt;" in page


def test_controls_change_what_they_say(tmp_path):
    config = shipped("github-controls", "seeds=0", "max_epochs=1")
    trains = {name: splits[0].train for name, splits in load(config).data.splits.items()}
    main, leaked, shuffled = trains["main"], trains["leaked profiles"], trains["shuffled languages"]
    assert (
        leaked.pairs.equals(main.pairs) and leaked.user_languages.sum() > main.user_languages.sum()
    )
    assert (shuffled.repo_languages != main.repo_languages).nnz
    assert (shuffled.repo_languages.sum(axis=0) == main.repo_languages.sum(axis=0)).all()
    folder = run_experiment(config, "controls", tmp_path, jobs=1)
    references = set(pd.read_csv(folder / "results.csv")["reference"])
    assert references == {"LRPNCF dim=8", "newest star: LRPNCF dim=8"}


def test_tuning_gives_each_method_the_same_seeded_budget(tmp_path):
    config = shipped("github-tune", "tuning.trials=2", "max_epochs=1")
    folders = [run_experiment(config, "tune", tmp_path, jobs=1) for _ in range(2)]
    trials = pd.read_parquet(folders[0] / "tables" / "trials.parquet")
    assert set(trials.groupby(["experiment", "method"])["settings"].nunique()) == {2}
    again = json.loads((folders[1] / "manifest.json").read_text())["timings"]["jobs"]
    assert all(job["cached"] for job in again)


@pytest.mark.parametrize("name", ["github", "github-sparse"])
def test_shipped_settings_are_the_defaults(name):
    for method, entry in load_config(shipped_configs()[name]).methods.items():
        # Trending's default is tuned for the newest star, and ItemKNN's must suit sparser data too.
        if method in MODELS and method not in ("Trending", "ItemKNN"):
            assert MODELS[method].parse(entry or {}) == MODELS[method]()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"methods": {"GMF": {"dims": 8}}}, "GMF.dims: unknown setting"),
        ({"methods": {"GFM": {}}}, "unknown model 'GFM'"),
        ({"split": {"cut": "2020-01-01"}}, "`cut: DATE`"),
        ({"data": {}}, "give `paths:`"),
        ({"variants": {"wide": {"methods": {"GMF": {"dim": 0}}}}}, "GMF.dim"),
        ({"tuning": {"spaces": {"GMF": {"rate": {"low": 1, "high": 2}}}}}, "GMF.rate"),
        ({"tuning": {"spaces": {"EASE": {}}}}, "tuning.spaces.EASE"),
        ({"variants": {"v": {"methods": {"a": {"model": [1]}}}}}, "unknown model"),
        ({"reference": "Nobody"}, "reference"),
    ],
)
def test_a_bad_config_names_its_key(values, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        ExperimentConfig.parse({"data": {"name": "github"}, "methods": {"GMF": {}}} | values)
