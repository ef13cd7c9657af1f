import math

import numpy as np
import pandas as pd
import pytest

from reprec._core.statistics import Claim, bootstrap, interval, verdicts


@pytest.fixture(scope="module")
def draws():
    rng = np.random.default_rng(0)
    base = rng.normal(0, 1, 2000)
    values = {
        "base": base,
        "better": base + rng.normal(0.02, 0.05, 2000),
        "gaps": np.where(base > 0, base, np.nan),
    }
    return pd.DataFrame(values), bootstrap(pd.DataFrame(values), 4000)


@pytest.mark.parametrize("column", ["base", "gaps"])
def test_intervals_agree_with_the_normal_formula(draws, column):
    values, means = draws
    mean, error = values[column].mean(), values[column].sem()
    assert interval(means[column]) == pytest.approx(
        (mean, mean - 1.96 * error, mean + 1.96 * error), abs=0.15 * error
    )
    assert interval(means[column], 10)[2] == pytest.approx(mean + 2.81 * error, abs=0.3 * error)


def test_verdicts_are_paired_and_two_sided(draws):
    gain = draws[1]["better"] - draws[1]["base"]  # far smaller than either's own interval
    holds = [(0, math.inf), (0.1, math.inf), (gain[0], math.inf), (-0.05, 0.05)]
    table = verdicts([Claim("all", "gain", "", gain, range_) for range_ in holds])
    assert table["verdict"].tolist() == [
        "reproduced",
        "not reproduced",
        "inconclusive",
        "reproduced",
    ]


def test_many_ties_do_not_refute_a_claim_but_one_real_loss_does():
    leads = pd.DataFrame(np.random.default_rng(0).normal(0, 1, (500, 60)))
    cases = [leads, leads + 0.5, (leads + 0.5).assign(loss=leads[0] - 0.5)]
    table = verdicts([Claim(str(n), "best", "", bootstrap(case)) for n, case in enumerate(cases)])
    assert table["verdict"].tolist() == ["inconclusive", "reproduced", "not reproduced"]
