"""The values of the tables and of the sweeps' verdicts, on planted results."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from reprec._core.statistics import verdicts
from reprec._runner.models import Method
from reprec.seren2vec.evaluation.ground_truth import METRICS
from reprec.seren2vec.experiment.claims import PAPER_MIX, claims
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit
from reprec.seren2vec.experiment.tables import order_changes

TARGETS = 2000


@dataclass(frozen=True)
class Planted(Evaluator):
    """A fit's "lists" are its targets' figures, which stand for every metric."""

    def values(self, fit, protocol, lengths=None, metrics=METRICS):
        cells = {(m, k): fit.lists for m in metrics for k in lengths or self.lengths}
        return pd.DataFrame(cells).rename_axis(columns=["metric", "k"])


EVALUATOR = Planted(None, np.arange(TARGETS), [5], np.arange(TARGETS))


def planted(level, experiment="main", label="Seren2vec", noise=0.02, **change):
    """A fit whose mean is exactly `level`."""
    figures = np.random.default_rng(list(repr((label, change)).encode())).normal(size=TARGETS)
    figures = level + noise * stats.zscore(figures)
    return Fit(Method(experiment, label, label, change, change), [figures])


def judged(kind, *swept):
    table = verdicts(claims([kind], [planted(0.5), *swept], EVALUATOR))
    return table[table["protocol"] == "all"]


@pytest.mark.parametrize(
    ("best_other", "verdict"),
    [(0.48, "reproduced"), (0.5, "inconclusive"), (0.52, "not reproduced")],
)
def test_the_papers_mix_must_beat_every_other(best_other, verdict):
    others = planted(0.3, "mix", alpha=0), planted(best_other, "mix", alpha=1)
    table = judged("mix", planted(0.5, "mix", **PAPER_MIX), *others)
    assert len(table) == 3 and set(table["verdict"]) == {verdict}
    assert table["ours"].tolist() == pytest.approx([0.5 - best_other] * 3)


@pytest.mark.parametrize(
    ("lowest", "verdict"), [(0.49, "reproduced"), (0.475, "inconclusive"), (0.45, "not reproduced")]
)
def test_steady_is_no_drop_of_five_percent_between_any_two_settings(lowest, verdict):
    levels = {32: 0.495, 64: lowest, 128: 0.5}
    table = judged("steady", *(planted(level, "dim", dim=dim) for dim, level in levels.items()))
    assert len(table) == len(METRICS) and set(table["verdict"]) == {verdict}
    assert table["ours"].tolist() == pytest.approx([lowest / 0.5 - 1] * len(METRICS))


def test_order_changes_are_as_often_as_the_normal_formula_says():
    levels = {"Seren2vec": 0.49, "DeepWalk": 0.5, "Node2vec": 0.8}
    fits = {name: planted(level, label=name, noise=0.1) for name, level in levels.items()}
    row = order_changes(fits, EVALUATOR).iloc[0]
    lead = fits["DeepWalk"].lists - fits["Seren2vec"].lists
    chance = stats.norm.cdf(-lead.mean() / (lead.std() / np.sqrt(100)))
    assert row["order on all targets"] == "Node2vec > DeepWalk > Seren2vec"
    assert row["another order"] == pytest.approx(chance, abs=0.04) and 0.15 < chance < 0.35
    assert row["another winner"] == 0


def test_equal_methods_never_change_order():
    fits = dict.fromkeys(["RWR", "RWRW"], planted(0.5))
    assert order_changes(fits, EVALUATOR)["another order"].tolist() == [0] * len(METRICS)
