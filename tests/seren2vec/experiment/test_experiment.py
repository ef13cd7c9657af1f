import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reprec._cli.experiments import build_report, load_config, run_experiment
from reprec._runner.config import shipped_configs
from reprec.seren2vec import RWR, evaluate
from reprec.seren2vec.data.simulation import simulate
from reprec.seren2vec.experiment.run import load

SCRIPT = Path(__file__).parents[3] / "scripts/run_seren2vec.py"
SMALL = ["data.stand_in.authors=400", "defaults={dim: 16, walks: 2, walk_length: 20}"]
OWN_MODEL = """
import numpy as np

class Busiest:
    def __init__(self, sign):
        self.sign = sign

    def fit(self, corpus):
        self.papers = corpus.to_frame()["authors"].explode().value_counts()
        return self

    def score(self, targets, candidates):
        return np.tile(self.sign * self.papers[candidates].to_numpy(float), (len(targets), 1))
"""
OWN_CONFIG = """
data: {paths: papers.csv}
train: [2009, 2012]
test: [2013, 2017]
portrait: true
methods:
  Seren2vec: {dim: 16, walks: 2, walk_length: 20}
  RWR:
  Busiest: {model: "mine:Busiest", sign: 1}
"""


def run_shipped(name, out, *more):
    return run_experiment(load_config(shipped_configs()[name], [*SMALL, *more]), name, out, jobs=1)


def test_the_stand_in_is_marked_and_gives_no_verdict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    folder = run_shipped("dblp", tmp_path, "lengths=[5, 10]", "evaluator_seeds=2", "seeds=[0]")
    said = capsys.readouterr().out.splitlines()
    assert "reprec fetch dblp" in said[0] and said[0] == said[-1]
    assert folder.name.endswith("-simulated")
    assert json.loads((folder / "manifest.json").read_text())["simulated"] is True
    assert set(pd.read_csv(folder / "claims.csv")["verdict"]) == {"none: simulated data"}
    assert {"figure-4", "figure-6", "map", "neighbourhood"} <= {
        p.stem for p in folder.glob("figures/*")
    }


def test_a_sweep_measures_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = run_shipped("dblp-mix", tmp_path, "lengths=[5, 10]")
    jobs = json.loads((folder / "manifest.json").read_text())["timings"]["jobs"]
    done = pd.Series([job["job"] for job in jobs if not job["cached"]]).value_counts()
    assert done[["edge_relevance", "betweenness", "fit_topics"]].tolist() == [
        1,
        1,
        2,
    ]  # + evaluator
    assert done.index.str.contains("Seren2vec").sum() == 7
    assert (folder / "figures/figure-3.pdf").exists()


def test_own_files_and_model_give_the_same_numbers_in_any_process(tmp_path):
    corpus = simulate(300)
    papers = corpus.to_frame()
    papers.assign(authors=papers["authors"].map("|".join), area="<script>" + papers["area"]).to_csv(
        tmp_path / "papers.csv", index=False
    )
    (tmp_path / "mine.py").write_text(OWN_MODEL)
    (tmp_path / "own.yaml").write_text(OWN_CONFIG)
    for jobs in "12":
        command = [sys.executable, SCRIPT, "--config", "own.yaml", "--jobs", jobs, "--out", jobs]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": jobs}, check=True)
    one, two = (next(tmp_path.glob(f"{jobs}/own-*")) for jobs in "12")
    assert (one / "results.csv").read_bytes() == (two / "results.csv").read_bytes()
    page = (one / "report.html").read_text()
    assert "&lt;script&gt;" in page and "<script>" not in page and "Busiest" in page
    assert build_report(one).read_text() == page

    split = corpus.split((2009, 2012), (2013, 2017))
    rows = pd.read_csv(one / "results.csv").query(
        "experiment == 'main' and method == 'RWR' and protocol == 'new'"
    )[:3]
    np.testing.assert_allclose(
        rows["mean"], evaluate({"RWR": RWR().fit(split.train)}, split, "new")["mean"]
    )


def test_an_earlier_run_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    little = "methods={RWR: }", "lengths=5", "evaluator_seeds=1"
    folders = {run_shipped("dblp", tmp_path, *little) for _ in range(2)}
    assert len(folders) == 2 and all((folder / "results.csv").exists() for folder in folders)


def test_the_real_corpus_is_the_published_one(real_data, monkeypatch):
    monkeypatch.setenv("REPREC_DATA", str(real_data))
    loaded = load(load_config(shipped_configs()["dblp"]))
    if not loaded.published:
        pytest.skip("a fetched DBLP snapshot has other counts")
    assert "32,813 papers, 46,592 authors" in loaded.summary and "127,681 pairs" in loaded.summary


def test_the_control_follows_the_evaluator_and_a_subclass_the_defaults():
    methods = "methods={FrequentCoauthors: , Mine: {model: 'reprec.seren2vec.model:Seren2vec'}}"
    changes = [methods, "defaults.seed=1", "evaluator.topics=9"]
    config = load_config(shipped_configs()["dblp"], changes, quick=True)
    control, mine = config.all_methods()
    assert control.settings == dict(config.evaluator) and mine.settings["walks"] == 2
