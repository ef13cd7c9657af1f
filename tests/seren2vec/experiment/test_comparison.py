"""What a run of the Seren2vec experiment compares, and on which years."""

import json

import pandas as pd
import pytest

from reprec import DataError
from reprec._cli.experiments import run_experiment
from reprec._runner.run_folder import RunFolder
from reprec.seren2vec import RWR, AdamicAdar, DeepWalk, evaluate, simulate
from reprec.seren2vec.experiment.config import ExperimentConfig
from reprec.seren2vec.experiment.loading import choose_years, load

SMALL = {
    "data": {"name": "dblp", "stand_in": {"authors": 500, "seed": 1}},
    "train": [2009, 2012],
    "test": [2013, 2017],
    "brief": True,
    "metrics": ["recall"],
}
GAIN = ["mean", "gain", "gain_low", "gain_high", "p"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(**values):
        config = ExperimentConfig.parse(SMALL | values)
        return RunFolder(run_experiment(config, "run", tmp_path, jobs=1))

    return run


def precision(run, experiment="main"):
    rows = run.results.query("protocol == 'new' and metric == 'precision'")
    return rows[rows["experiment"] == experiment].set_index("method")


def test_methods_gain_over_the_reference_and_a_sweep_over_its_method(run, simulated_split):
    methods = {"walk": {"model": "RWR"}, "AdamicAdar": None}
    sweeps = {"short": {"methods": ["walk"], "grid": {"restart": [0.9]}}}
    finished = run(methods=methods, reference="AdamicAdar", sweeps=sweeps)
    train = simulated_split.train
    walk, short, base = RWR().fit(train), RWR(restart=0.9).fit(train), AdamicAdar().fit(train)
    for experiment, ours, theirs in ("main", walk, base), ("short", short, walk):
        models = {"ours": ours, "theirs": theirs}
        direct = evaluate(models, simulated_split, "new", metrics="precision", reference="theirs")
        row = precision(finished, experiment).loc["walk"]
        assert row[GAIN].tolist() == pytest.approx(direct[GAIN].iloc[0].tolist())
    assert row[["setting", "reference"]].tolist() == ["restart=0.9", "walk"]


def test_seeds_are_averaged(run, simulated_split):
    small = {"dim": 8, "walks": 2, "walk_length": 10, "threads": 1}
    finished = run(methods={"DeepWalk": small}, seeds=[0, 1])
    models = {seed: DeepWalk(**small, seed=seed).fit(simulated_split.train) for seed in (0, 1)}
    direct = evaluate(models, simulated_split, "new", metrics="precision")["mean"]
    assert direct[0] != direct[1]
    assert precision(finished)["mean"]["DeepWalk"] == pytest.approx(direct.mean())


def test_a_search_that_is_then_tested_never_sees_the_test_years(run, simulated_split):
    tuning = {
        "trials": 2,
        "then_test": True,
        "spaces": {"RWR": {"restart": {"low": 0.1, "high": 0.9}}},
    }
    finished = run(methods={"RWR": None, "AdamicAdar": None}, tuning=tuning)
    other_years = run(methods={"RWR": None}, tuning=tuning, test=[2016, 2017])
    trials = finished.table("trials")
    pd.testing.assert_frame_equal(trials, other_years.table("trials"))
    assert trials["trial"].tolist() == [0, 1, 2]
    winner = RWR(**json.loads(trials["settings"][trials["score"].idxmax()]))
    direct = evaluate({"": winner.fit(simulated_split.train)}, simulated_split, "new")["mean"][0]
    assert precision(finished)["mean"]["RWR"] == pytest.approx(direct)


def test_the_default_test_years_are_the_last_fifth_of_the_papers(as_corpus):
    years = [*range(2010, 2020)] * 10 + [2102]  # a slip of the keyboard is no test year
    corpus = as_corpus(["a|b"] * len(years), years)
    assert choose_years(corpus, None, None) == ((2010, 2017), (2018, 2019))
    assert choose_years(corpus, None, (2015, 2016)) == ((2010, 2014), (2015, 2016))
    assert choose_years(as_corpus(["a|b"] * 10, [2010] * 9 + [2013]), None, None)[1] == (2013, 2013)
    with pytest.raises(DataError, match="two years or more"):
        choose_years(as_corpus(["a|b"] * 3), None, None)


def test_two_authors_and_three_papers_give_no_verdict(run, tmp_path):
    rows = [f"{year},Graph paper {year},Ada Lo|Bo Li" for year in (2010, 2011, 2014)]
    (tmp_path / "tiny.csv").write_text("\n".join(["year,title,authors", *rows]))
    methods = {"Seren2vec": {"dim": 4, "walks": 1}, "TANGENT": None}
    finished = run(data={"paths": "tiny.csv"}, methods=methods, brief=False, claims=["methods"])
    assert set(finished.claims["verdict"]) == {"none: too little data"}
    assert finished.results["p"].isna().all()


def test_a_data_set_of_ones_own_is_found_by_its_name(tmp_path, monkeypatch):
    papers = simulate(200).to_frame()
    (tmp_path / "ours").mkdir()
    papers.assign(authors=papers["authors"].map("|".join)).to_csv(tmp_path / "ours/all.csv")
    monkeypatch.setenv("REPREC_DATA", str(tmp_path))
    data = {"name": "ours", "files": {"papers": "all.csv"}}
    loaded = load(ExperimentConfig.parse(SMALL | {"data": data, "methods": {"RWR": None}}))
    assert len(loaded.data.train) == papers["year"].between(2009, 2012).sum()
