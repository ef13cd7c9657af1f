from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from reprec._core.statistics import bootstrap, verdicts
from reprec.lrpncf.experiment.claims import paper_claims
from reprec.lrpncf.experiment.config import ExperimentConfig
from reprec.lrpncf.experiment.encoder_report import encoder_parts
from reprec.lrpncf.experiment.tables import _reversals

CONFIG = ExperimentConfig.parse(
    {"data": {"name": "github"}, "methods": {"GMF": {}}, "dims": [8, 16], "top_k": [10, 20]}
)
AS_CLAIMED = {"LRPNCF": 0, "GMF": 0.15, "NeuMF": 0.2, "BPRMF": 0.3, "LRMF": 0.3, "PopN": 0.9}


def judged(shortfalls, milliseconds):
    """In a world where each method falls short by so much at the smallest cell, and half beyond."""
    rng, columns = np.random.default_rng(0), {}
    for method, shortfall in shortfalls.items():
        for dim, k in (8, 10), (8, 20), (16, 10):
            level = 1 - shortfall * (1 if (dim, k) == (8, 10) or method == "PopN" else 0.5)
            for metric in "hr", "ndcg":
                setting = "default" if method == "PopN" else f"dim={dim}"
                columns[method, setting, "sampled", metric, k] = rng.normal(level, 0.02, 200)
    curves = pd.DataFrame(
        [(m, epoch, ms) for m, ms in milliseconds.items() for epoch in range(5)],
        columns=["method", "epoch", "seconds"],
    ).assign(experiment="main", setting="dim=8", seed=0)
    return verdicts(paper_claims(bootstrap(pd.DataFrame(columns)), curves, CONFIG)).set_index(
        "claim"
    )


def test_a_world_like_the_papers_reproduces_every_claim():
    claims = judged(AS_CLAIMED, {"LRPNCF": 1, "GMF": 2})
    assert set(claims["verdict"]) == {"reproduced"} and len(claims) == 20
    assert claims["ours"]["LR-PNCF beats NeuMF on HR by up to 13.9%"] == pytest.approx(
        0.25, abs=0.01
    )


def test_direction_and_size_are_judged_apart():
    claims = judged(AS_CLAIMED | {"GMF": 0.03, "NeuMF": 0, "LRMF": -0.1}, {"LRPNCF": 2, "GMF": 1})
    expected = {
        "LR-PNCF beats GMF on HR": "reproduced",
        "LR-PNCF beats GMF on HR by up to 12.1%": "not reproduced",
        "LR-PNCF beats NeuMF on HR": "inconclusive",
        "LR-PNCF is best in every cell": "not reproduced",
        "LRMF is below GMF": "not reproduced",
        "LR-PNCF is the most efficient": "not reproduced",
    }
    assert claims["verdict"][list(expected)].to_dict() == expected


def test_efficiency_is_judged_among_the_torch_models():
    claims = judged(AS_CLAIMED, {"LRPNCF": 2, "GMF": 3, "NeuMF": 4, "BPRMF": 0.1})
    assert claims.loc["LR-PNCF is the most efficient", "ours"] == pytest.approx(0.5)


def test_a_live_encoder_is_judged_on_its_own():
    claims = judged(AS_CLAIMED | {"GMF": 0, "LRPNCF-live": -0.2}, {"LRPNCF": 1, "GMF": 2})
    live = claims.loc["With a live encoder, LR-PNCF beats GMF on HR by up to 12.1%"]
    assert live["verdict"] == "reproduced" and live["ours"] == pytest.approx(0.2, abs=0.01)
    assert claims["verdict"]["LR-PNCF beats GMF on HR by up to 12.1%"] == "not reproduced"


def test_the_report_names_the_fits_whose_encoder_died():
    rows = [
        ("main", "LRPNCF", 3),
        ("main", "GMF", None),
        *[("uniform", "LRPNCF", n) for n in (0, 2)],
    ]
    curves = pd.DataFrame(rows, columns=["experiment", "method", "live_units"])
    curves = curves.assign(setting="dim=8", kept=True)
    text, table = encoder_parts(SimpleNamespace(table=lambda name: curves))
    assert "dead in 1 of 3 fits, of uniform" in text
    assert table.frame["live units, by seed"].tolist() == ["3", "0, 2"]


def test_opposite_orders_are_flagged():
    levels = {"A": (3, 1), "B": (2, 2), "C": (1, 0)}
    draws = pd.DataFrame(
        {
            ("main", method, "default", protocol, metric): [level] * 3
            for method, both in levels.items()
            for protocol, level in zip(("sampled", "full"), both, strict=True)
            for metric in ("hr", "ndcg")
        }
    ).rename_axis(columns=["experiment", "method", "setting", "protocol", "metric"])
    found = _reversals(draws)[["ahead when sampled", "ahead in full", "clear"]]
    assert found.values.tolist() == [["A", "B", True]] * 2
