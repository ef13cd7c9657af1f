"""What a run of the LR-PNCF experiment compares, and on which splits."""

import json

import pandas as pd
import pytest

from reprec._cli.experiments import run_experiment
from reprec._runner.run_folder import RunFolder
from reprec.lrpncf import EASE, Interactions, ItemKNN, PopN, evaluate, simulate
from reprec.lrpncf.experiment.config import ExperimentConfig, HoldOut
from reprec.lrpncf.experiment.run import load
from reprec.lrpncf.experiment.splits import describe, make_splits, soundest

SIZE = {"users": 120, "repos": 150, "stars": 14}
SMALL = {"data": {"name": "github", "stand_in": SIZE}, "seeds": 0, "brief": True, "metrics": []}
GAIN = ["mean", "gain", "gain_low", "gain_high", "p"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(**values):
        config = ExperimentConfig.parse(SMALL | values)
        return RunFolder(run_experiment(config, "run", tmp_path, jobs=1))

    return run


def fitted(split, **models):
    return {name: model.fit(split.train) for name, model in models.items()}


def test_gains_are_those_of_evaluate_and_the_best_baseline_is_the_default_reference(run):
    results = run(methods={"ItemKNN": None, "PopN": None, "EASE": {"l2": 50}}).results
    split = simulate(**SIZE).leave_one_out()
    models = fitted(split, ItemKNN=ItemKNN(), PopN=PopN(), EASE=EASE(l2=50))
    direct = evaluate(models, split, "full", metrics="ndcg", reference="EASE")
    assert set(results["reference"]) == {"EASE"} and direct["gain"][1] < 0
    pd.testing.assert_frame_equal(results[GAIN], direct[GAIN])


def test_a_variant_is_compared_on_its_own_split(run):
    variants = {
        "newest": {"split": {"hold_out": "newest"}},
        "soft": {"methods": {"EASE": {"l2": 9}}},
    }
    results = run(methods={"EASE": None, "PopN": None}, reference="EASE", variants=variants).results
    references = results.groupby("experiment")["reference"].agg(set).to_dict()
    assert references == {"main": {"EASE"}, "soft": {"EASE"}, "newest": {"newest: EASE"}}


def test_split_seeds_are_pooled_for_each_user(run):
    finished = run(methods={"EASE": None}, split={"seed": [0, 1, 2]})
    splits = [simulate(**SIZE).leave_one_out(seed) for seed in range(3)]
    each = pd.concat(evaluate(fitted(s, EASE=EASE()), s, "full", metrics="ndcg") for s in splits)
    pooled = finished.results.iloc[0]
    assert pooled["mean"] == pytest.approx(each["mean"].mean())
    assert pooled["high"] - pooled["low"] < (each["high"] - each["low"]).min()
    assert len(finished.table("per_user")) == SIZE["users"]


def test_a_time_cut_can_end_and_ask_for_history(run, stars):
    stars.to_frame()[["user", "repo", "time"]].to_csv("mine.csv", index=False)
    cut = {"hold_out": "time", "cut": "2017-06-01", "until": "2017-09-01", "min_history": 8}
    finished = run(data={"paths": "mine.csv"}, methods={"PopN": None}, split=cut)
    split = Interactions.read("mine.csv").cut_at("2017-06-01", until="2017-09-01", min_history=8)
    direct = evaluate(fitted(split, PopN=PopN()), split, "full", metrics=["ndcg", "list_ndcg"])
    assert finished.results["mean"].tolist() == pytest.approx(direct["mean"].tolist())


def test_the_winner_of_a_search_is_then_tested(run):
    spaces = {"EASE": {"l2": {"low": 1, "high": 100}}}
    tuning = {"trials": 3, "spaces": spaces, "protocol": "full", "then_test": True}
    finished = run(methods={"EASE": {"l2": 1e-3}, "PopN": None}, tuning=tuning)
    trials, split = finished.table("trials"), simulate(**SIZE).leave_one_out()
    best = trials.loc[trials["score"].idxmax()]
    models = fitted(split, EASE=EASE(**json.loads(best["settings"])))
    for part, found in ("validation", best["score"]), ("test", finished.results["mean"][0]):
        assert evaluate(models, split, "full", part=part)["mean"][1] == pytest.approx(found)


def test_the_soundest_split_that_the_data_allows(stars):
    def chosen(frame):
        return soundest(Interactions.from_frame(frame), HoldOut(hold_out="auto"))[0]

    frame = stars.to_frame()[["user", "repo", "time", "position"]]
    by_time = chosen(frame)
    assert len(stars.cut_at(by_time.cut).test) / len(stars) == pytest.approx(0.2, abs=0.01)
    assert chosen(frame.drop(columns="time")).hold_out == "newest"
    assert chosen(frame.assign(time=frame["time"].mask(frame.index == 0))).hold_out == "newest"
    one_visit_each = 1.5e9 + 1e6 * pd.factorize(frame["user"])[0] - frame["position"]
    assert chosen(frame.assign(time=one_visit_each)).hold_out == "newest"
    assert chosen(frame[["user", "repo"]]).hold_out == "random"
    assert chosen(frame[["user", "repo"]].assign(time="2020-01-01")).hold_out == "random"


def test_a_time_cut_that_tests_few_users_says_why():
    days = {"back": [1, 2, 3, 9], "left": [1, 2, 3, 4], "new": [8, 9], "newer": [9]}
    rows = [(user, day, f"2020-01-0{day}") for user in days for day in days[user]]
    data = Interactions.from_frame(pd.DataFrame(rows, columns=["user", "repo", "time"]))
    hold_out = HoldOut(hold_out="time", cut="2020-01-05", seed=[0, 1])
    text = describe(hold_out, make_splits(data, hold_out)[0])
    assert "1 of the 4 users" in text and "2 only came after it" in text and "`newest`" in text
    assert "2 splits, which differ only where times are tied" in text


def test_the_real_stars_are_known_as_the_published_ones(real_data, monkeypatch):
    monkeypatch.setenv("REPREC_DATA", str(real_data))
    data = {"name": "github", "slice": {"repos": 100, "users": 100}}
    assert load(ExperimentConfig.parse({"data": data, "methods": {"PopN": None}})).published
