import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from reprec._core.comparison import CELL, enough_to_test, evaluation_rows, paired_gain, result_rows
from reprec._core.method_key import Key
from reprec._core.statistics import summarise


def hits(rng, users, gain):
    """Two methods that mostly hit for the same users. The second hits for a fifth of them."""
    luck = rng.random(users)
    own_luck = np.where(rng.random(users) < 0.6, luck, rng.random(users))
    return (own_luck < 0.2 * (1 + gain)).astype(float), (luck < 0.2).astype(float)


def team_hits(rng, groups, gain):
    """As `hits`, where each method suits some communities far better than others."""
    suits = rng.uniform(0.2, 1.8, (2, groups.max() + 1))[:, groups]
    chances = 0.2 * np.array([[1 + gain], [1]]) * suits
    return (rng.random(chances.shape) < chances).astype(float)


def test_without_groups_it_is_the_paired_t_test():
    ours, theirs = hits(np.random.default_rng(0), 300, 0.3)
    gain = paired_gain(ours, theirs)
    assert gain.gain == pytest.approx(ours.mean() / theirs.mean() - 1)
    assert gain.p == pytest.approx(stats.ttest_rel(ours, theirs).pvalue)
    for end in gain.gain_low, gain.gain_high:  # each is the gain that the test just rejects
        assert stats.ttest_rel(ours, (1 + end) * theirs).pvalue == pytest.approx(0.05)


def test_copies_of_a_user_in_one_group_add_no_evidence():
    ours, theirs = hits(np.random.default_rng(1), 200, 0.3)
    copies = np.repeat(np.arange(200), 5)
    assert paired_gain(ours[copies], theirs[copies], copies) == pytest.approx(
        paired_gain(ours, theirs)
    )


@given(st.integers(0, 1000), st.floats(-0.5, 0.5), st.integers(1, 10))
def test_the_interval_excludes_zero_exactly_when_p_is_small(seed, gain, comparisons):
    found = paired_gain(*hits(np.random.default_rng(seed), 400, gain), comparisons=comparisons)
    assert found.gain_low <= found.gain <= found.gain_high
    assert (found.gain_low * found.gain_high > 0) == (found.p < 0.05)


def test_p_is_multiplied_by_the_number_of_other_methods():
    ours, theirs = hits(np.random.default_rng(0), 300, 0.4)
    cell = pd.MultiIndex.from_tuples([("full", "hr", 10)], names=CELL)
    values = {"a": ours, "same": theirs, "c": ours, "base": theirs}
    rows = evaluation_rows({k: pd.DataFrame(v, columns=cell) for k, v in values.items()}, "base")
    assert rows["p"][0] == pytest.approx(3 * stats.ttest_rel(ours, theirs).pvalue)
    assert rows.loc[1, ["method", "gain", "gain_low", "gain_high", "p"]].tolist() == [
        "same",
        0,
        0,
        0,
        1,
    ]


def test_users_without_a_figure_are_left_out_of_both_sides():
    ours, theirs = hits(np.random.default_rng(0), 100, 0.3)
    with_gap = paired_gain(np.append(ours, np.nan), np.append(theirs, 50.0))
    assert with_gap == pytest.approx(paired_gain(ours, theirs))


def test_a_negative_metric_gains_by_rising():
    noise = np.random.default_rng(0).normal(0, 0.1, 100)
    found = paired_gain(-1 + noise, np.full(100, -2.0))
    assert 0.45 < found.gain_low < found.gain < found.gain_high < 0.55


def test_over_a_reference_of_zero_there_is_a_test_but_no_ratio():
    found = paired_gain([1.0, 0.0] * 50, np.zeros(100))
    assert np.isnan(found[:3]).all() and found.p < 0.001


def test_too_few_users_or_communities_give_no_test():
    assert paired_gain([2.0, 2.0], [1.0, 1.0]) == pytest.approx((1, *[np.nan] * 3), nan_ok=True)
    one_large = np.concatenate([np.zeros(500, int), np.arange(1, 101)])
    assert not enough_to_test(600, one_large) and enough_to_test(600, np.arange(600) // 60)


def test_rows_name_their_reference_and_coverage_has_no_interval():
    ours, theirs = hits(np.random.default_rng(0), 300, 0.3)
    cells = pd.MultiIndex.from_tuples([("full", "hr", 5), ("full", "coverage", 5)], names=CELL)
    values = {
        Key("main", "A"): pd.DataFrame(np.column_stack([ours, np.full(300, 0.5)]), columns=cells),
        Key("main", "B"): pd.DataFrame(np.column_stack([theirs, np.full(300, 0.4)]), columns=cells),
    }
    rows = result_rows(values, dict.fromkeys(values, Key("main", "B")))
    assert set(rows["reference"]) == {"B"}
    assert rows["gain"].tolist() == pytest.approx([ours.mean() / theirs.mean() - 1, 0.25, 0, 0])
    assert rows["p"].notna().tolist() == [True, False, False, False]
    assert rows["low"].notna().tolist() == [True, False, True, False]


def test_intervals_over_users_cover_the_true_gain():
    rng = np.random.default_rng(0)
    gains = [paired_gain(*hits(rng, 500, 0.2)) for _ in range(1000)]
    assert 0.93 < np.mean([found.gain_low <= 0.2 <= found.gain_high for found in gains]) < 0.97


def test_intervals_cover_when_communities_are_resampled_and_not_when_authors_are():
    rng = np.random.default_rng(0)
    sizes = np.concatenate([rng.integers(20, 150, 40), np.full(200, 3)])  # as in a co-author graph
    groups = np.repeat(np.arange(len(sizes)), sizes)
    worlds = [team_hits(rng, groups, 0.2) for _ in range(400)]

    def gains_covered(groups):
        gains = [paired_gain(*world, groups) for world in worlds]
        return np.mean([found.gain_low <= 0.2 <= found.gain_high for found in gains])

    def means_covered(groups):
        means = summarise(pd.DataFrame(np.array([world[1] for world in worlds]).T), groups=groups)
        return ((means["low"] <= 0.2) & (means["high"] >= 0.2)).mean()

    assert 0.93 < gains_covered(groups) < 0.98 and gains_covered(None) < 0.75
    assert 0.91 < means_covered(groups) < 0.98 and means_covered(None) < 0.75
