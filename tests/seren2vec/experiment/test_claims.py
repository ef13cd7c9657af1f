from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from reprec._core.statistics import verdicts
from reprec._runner.jobs import Runner
from reprec._runner.models import Method
from reprec.seren2vec.evaluation.ground_truth import METRICS, GroundTruth
from reprec.seren2vec.experiment.claims import claims
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit
from reprec.seren2vec.experiment.readings import readings

TARGETS = 300


def verdicts_of(fits, evaluator):
    table = verdicts(claims(["methods"], fits, evaluator)).query("protocol == 'all'")
    return table.groupby("claim")["verdict"].agg(set)


@pytest.fixture(scope="module")
def planted():
    """Verdicts on methods whose every metric is a fixed level over N. RWR is the best of all."""
    levels = {"Seren2vec": 0.5, "DeepWalk": 0.2, "Node2vec": 0.2, "RWRW": 0.4, "RWR": 0.9}
    noise = np.random.default_rng(0).normal(0, 0.05, TARGETS)

    class Planted(Evaluator):
        def values(self, fit, protocol, lengths=None):
            level = levels[fit.method.label] + noise
            cells = {(metric, k): level / k for metric in METRICS for k in (5, 10)}
            return pd.DataFrame(cells).rename_axis(columns=["metric", "k"])

    full = dict.fromkeys(["all", "new"], np.zeros((TARGETS, 10), int))
    fits = [Fit(Method("main", name, name, {}), [full]) for name in levels]
    return verdicts_of(fits, Planted(None, None, [5, 10], np.arange(TARGETS)))


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Seren2vec is best on value", "reproduced"),  # the paper does not name RWR
        ("Seren2vec is above DeepWalk on serendipity", "reproduced"),
        ("RWRW is second on serendipity", "reproduced"),
        ("Seren2vec's value falls with N", "reproduced"),
        ("Node2vec is within 5% of DeepWalk on serendipity", "reproduced"),
        ("Node2vec is best on recall", "not reproduced"),
        ("Seren2vec's recall rises with N", "not reproduced"),
        ("Node2vec is worst on value", "inconclusive"),
    ],
)
def test_verdicts_follow_planted_results(planted, claim, verdict):
    assert planted[claim] == {verdict}


def test_lists_that_run_out_do_not_hide_that_unexpectedness_rises(as_corpus):
    # A ring, in which each author expects both co-authors. Half the lists end after two places.
    ring = [f"{i:03}|{(i + 1) % TARGETS:03}" for i in range(TARGETS)]
    corpus = as_corpus(ring * 2, year=[2010] * TARGETS + [2013] * TARGETS)
    truth = GroundTruth.of(corpus.split((2010, 2010), (2013, 2013)))
    truth = replace(truth, expected=np.ones(truth.graph.ties.nnz, bool))
    targets = np.arange(TARGETS)
    lists = (targets[:, None] + [1, 2, 3, 4]) % TARGETS
    lists[::2, 2:] = -1
    fit = Fit(Method("main", "Seren2vec", "Seren2vec", {}), [{"all": lists, "new": lists}])
    evaluator = Evaluator(truth, targets, [2, 4], targets)
    assert evaluator.values(fit, "all")["unexpectedness"].mean().tolist() == [0.5, 0.5]
    found = verdicts_of([fit], evaluator)
    assert found["Seren2vec's unexpectedness rises with N, on full lists"] == {"reproduced"}


def test_readings_say_how_much_each_score_counts(simulated_split, tmp_path):
    methods = [
        Method("main", "printed", "RWRW", {"scaling": "none"}),
        Method("main", "shares", "RWRW", {"scaling": "share"}),
        Method("main", "RWR", "RWR", {}),
    ]
    table = readings(methods, [], simulated_split.train, Runner(tmp_path))["readings"]
    shares = table.set_index("method")[["relevance", "unexpectedness", "value"]]
    assert list(shares.index) == ["printed", "shares"]
    np.testing.assert_allclose(shares.loc["shares"], [0.25, 0.375, 0.375])
    assert shares.loc["printed"].sum() == pytest.approx(1)
    assert shares.loc["printed", "value"] < 0.05 < 0.8 < shares.loc["printed", "unexpectedness"]
