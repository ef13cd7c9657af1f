"""The paper's claims, each as a statistic of the per-target results.

A claim about several comparisons, such as "best at every N", is judged by its smallest margin.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.method_key import MAIN
from reprec._core.statistics import POSITIVE, RESAMPLES, STEADY, Claim, bootstrap
from reprec.seren2vec.evaluation.ground_truth import METRICS
from reprec.seren2vec.evaluation.metrics import PROTOCOLS, candidates_of, resample_size
from reprec.seren2vec.experiment.config import FIGURE_4, FIGURE_6, SENSITIVITY
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit

SEREN2VEC = "Seren2vec"
"""The label of the method that the claims are about."""

# What the paper's text states.
PAPER_MIX = {"alpha": 0.25, "beta": 0.375, "gamma": 0.375}
BEST_LENGTH = 5
MOST_UNEXPECTED_BELOW = 60
UNEXPECTEDNESS_UNDER_TANGENT = 0.014
UNEXPECTEDNESS_OVER_KFN = 0.048


class Means:
    """Resampled means of some fits under one protocol, over all targets or those `among`."""

    def __init__(
        self,
        fits: dict[str, Fit],
        evaluator: Evaluator,
        protocol: str,
        among: NDArray[np.bool_] | None = None,
    ) -> None:
        values, groups = evaluator.side_by_side(fits, protocol), evaluator.communities
        if among is not None:
            values, groups = values[among], groups[among]
        size = resample_size(protocol, len(values))
        self.draws = bootstrap(values, RESAMPLES, size=size, groups=groups)
        self.names, self.protocol, self.lengths = list(fits), protocol, evaluator.lengths

    def __call__(self, name: str, metric: str, k: int) -> pd.Series:
        return self.draws[name, metric, k]

    def has(self, metric: str, *names: str) -> bool:
        """Whether this protocol has `metric`, and all of `names` were run."""
        return metric in self.draws.columns.unique("metric") and set(names) <= set(self.names)

    def leads(
        self, text: str, metric: str, pairs: Sequence[tuple[str, str]], lengths: Sequence[int]
    ) -> Iterator[Claim]:
        """That each pair's first leads its second: at the first of `lengths`, and at them all."""
        if not lengths or not all(self.has(metric, *pair) for pair in pairs):
            return
        for span in [lengths[:1], lengths] if len(lengths) > 1 else [lengths]:
            margins = [self(a, metric, k) - self(b, metric, k) for a, b in pairs for k in span]
            yield self.claim(text, span, margins)

    def claim(
        self,
        text: str,
        lengths: Sequence[int],
        margins: list[pd.Series],
        holds: tuple[float, float] = POSITIVE,
    ) -> Claim:
        """That the smallest of `margins` lies inside `holds`."""
        setting = f"N={lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else f"N={lengths[0]}"
        draws = pd.concat(margins, axis=1, ignore_index=True)
        return Claim(self.protocol, text, setting, draws, holds)


def claims(kinds: Sequence[str], fits: list[Fit], evaluator: Evaluator) -> list[Claim]:
    """The claims of `kinds` that these fits can speak to, against the baselines that it names."""
    main = {fit.method.label: fit for fit in fits if fit.method.experiment == MAIN}
    named = {label: fit for label, fit in main.items() if label in (*FIGURE_4, *FIGURE_6)}
    if SEREN2VEC not in named:
        return []
    found: list[Claim] = []
    for protocol in PROTOCOLS:
        if "methods" in kinds:
            means = Means(named, evaluator, protocol)
            found += _figure_4(means)
            found += _figure_6(means)
            found += _trends(means, named[SEREN2VEC], evaluator)
        if "mix" in kinds and len(mixes := _swept(fits, "mix")) > 1:
            found += _best_mix(Means(mixes, evaluator, protocol), mixes)
        if "steady" in kinds:
            for setting in SENSITIVITY:
                if len(points := _swept(fits, setting)) > 1:
                    found += _steady(Means(points, evaluator, protocol), setting)
    return found


def _swept(fits: list[Fit], sweep: str) -> dict[str, Fit]:
    """The fits of Seren2vec in one sweep, by what each changes."""
    return {
        fit.method.setting: fit
        for fit in fits
        if fit.method.experiment == sweep and fit.method.label == SEREN2VEC
    }


def _figure_4(means: Means) -> Iterator[Claim]:
    lengths = means.lengths
    seren2vec_best = [(SEREN2VEC, other) for other in FIGURE_4 if other != SEREN2VEC]
    rwrw_second = [(SEREN2VEC, "RWRW"), ("RWRW", "DeepWalk"), ("RWRW", "Node2vec")]
    node2vec_best = [("Node2vec", other) for other in FIGURE_4 if other != "Node2vec"]
    node2vec_worst = [(other, node2vec) for node2vec, other in node2vec_best]

    for metric in "value", "serendipity":
        yield from means.leads(f"Seren2vec is best on {metric}", metric, seren2vec_best, lengths)
    text = f"Seren2vec is best on unexpectedness below N={MOST_UNEXPECTED_BELOW}"
    short = [k for k in lengths if k < MOST_UNEXPECTED_BELOW]
    yield from means.leads(text, "unexpectedness", seren2vec_best, short)
    text = "Seren2vec is above DeepWalk on serendipity"  # that the weights do any good at all
    yield from means.leads(text, "serendipity", [(SEREN2VEC, "DeepWalk")], lengths)
    yield from means.leads("RWRW is second on serendipity", "serendipity", rwrw_second, lengths)
    text = "RWRW is below Seren2vec on precision"
    yield from means.leads(text, "precision", [(SEREN2VEC, "RWRW")], lengths)
    for metric in "precision", "recall":
        yield from means.leads(f"Node2vec is best on {metric}", metric, node2vec_best, lengths)
    for metric in "unexpectedness", "value", "serendipity":
        yield from means.leads(f"Node2vec is worst on {metric}", metric, node2vec_worst, lengths)
    if means.has("serendipity", "Node2vec", "DeepWalk"):
        k = lengths[0]
        gap = means("Node2vec", "serendipity", k) / means("DeepWalk", "serendipity", k) - 1
        text = f"Node2vec is within {STEADY:.0%} of DeepWalk on serendipity"
        yield means.claim(text, [k], [gap], holds=(-STEADY, STEADY))


def _figure_6(means: Means) -> Iterator[Claim]:
    first = means.lengths[:1]
    for baseline in "TANGENT", "KFN":
        for metric in "value", "serendipity", "recall":
            text = f"Seren2vec is above {baseline} on {metric}"
            yield from means.leads(text, metric, [(SEREN2VEC, baseline)], first)
    for side, pair, gap in [
        ("under TANGENT", ("TANGENT", SEREN2VEC), UNEXPECTEDNESS_UNDER_TANGENT),
        ("over KFN", (SEREN2VEC, "KFN"), UNEXPECTEDNESS_OVER_KFN),
    ]:
        text = f"Seren2vec's unexpectedness is {side}"
        for direction in means.leads(text, "unexpectedness", [pair], first):
            yield replace(direction, paper=gap)
            sized = f"{text} by {gap} or more"
            yield replace(direction, claim=sized, paper=gap, holds=(gap, math.inf))


def _trends(means: Means, fit: Fit, evaluator: Evaluator) -> Iterator[Claim]:
    lengths = means.lengths
    if len(lengths) == 1:
        return
    for metric in "precision", "value", "serendipity":
        if means.has(metric):
            falls = [-rise for rise in _rises(means, metric)]
            yield means.claim(f"Seren2vec's {metric} falls with N", lengths, falls)
    yield means.claim("Seren2vec's recall rises with N", lengths, _rises(means, "recall"))

    # An empty slot is not unexpected, so a list that runs out of candidates would hide the rise.
    lists = [result[candidates_of(means.protocol)] for result in fit.by_seed]
    full = np.all([each[:, lengths[-1] - 1] >= 0 for each in lists], axis=0)
    if means.has("unexpectedness") and full.any():
        on_full = Means({SEREN2VEC: fit}, evaluator, means.protocol, among=full)
        text = "Seren2vec's unexpectedness rises with N, on full lists"
        yield means.claim(text, lengths, _rises(on_full, "unexpectedness"))

    if means.has("serendipity") and BEST_LENGTH in lengths:
        best = means(SEREN2VEC, "serendipity", BEST_LENGTH)
        leads = [best - means(SEREN2VEC, "serendipity", k) for k in lengths if k != BEST_LENGTH]
        yield means.claim(f"N={BEST_LENGTH} gives the highest serendipity", lengths, leads)


def _rises(means: Means, metric: str) -> list[pd.Series]:
    """The change in Seren2vec's `metric` from each length to the next."""
    return [
        means(SEREN2VEC, metric, longer) - means(SEREN2VEC, metric, shorter)
        for shorter, longer in pairwise(means.lengths)
    ]


def _best_mix(means: Means, fits: dict[str, Fit]) -> Iterator[Claim]:
    for point, fit in fits.items():
        if fit.method.change == PAPER_MIX:
            pairs = [(point, other) for other in fits if other != point]
            for metric in "precision", "value", "serendipity":
                text = f"{tuple(PAPER_MIX.values())} is the best mix on {metric}"
                yield from means.leads(text, metric, pairs, means.lengths)


def _steady(means: Means, setting: str) -> Iterator[Claim]:
    k = means.lengths[0]
    for metric in METRICS:
        if means.has(metric):
            levels = [means(name, metric, k) for name in means.names]
            changes = [a / b - 1 for a, b in permutations(levels, 2)]
            text = f"{metric.capitalize()} is steady (within {STEADY:.0%}) across {setting}"
            yield means.claim(text, [k], changes, holds=(-STEADY, math.inf))
