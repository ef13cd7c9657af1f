"""The paper's claims, each as a statistic of the per-target results."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, permutations
from typing import Any

import pandas as pd

from reprec._core.statistics import RESAMPLES, STEADY, Claim, bootstrap
from reprec.seren2vec.evaluation.ground_truth import METRICS
from reprec.seren2vec.evaluation.metrics import PROTOCOLS, resample_size
from reprec.seren2vec.experiment.config import FIGURE_4, FIGURE_6, SENSITIVITY
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit

PAPER_MIX = {"alpha": 0.25, "beta": 0.375, "gamma": 0.375}
OURS = "Seren2vec"


class Means:
    """Resampled means of some fits under one protocol."""

    def __init__(self, fits: dict[str, Fit], evaluator: Evaluator, protocol: str) -> None:
        values = evaluator.side_by_side(fits, protocol)
        size = resample_size(protocol, len(values))
        self.draws = bootstrap(values, RESAMPLES, size=size, groups=evaluator.communities)
        self.names, self.protocol, self.lengths = list(fits), protocol, evaluator.lengths

    def __call__(self, name: str, metric: str, k: int) -> pd.Series:
        return self.draws[name, metric, k]

    def having(self, *metrics: str) -> list[str]:
        """Those of `metrics` that this protocol has."""
        return [metric for metric in metrics if metric in self.draws.columns.unique("metric")]

    def order(
        self, text: str, metric: str, pairs: Sequence[tuple[str, str]], *spans: list[int]
    ) -> Iterator[Claim]:
        """The smallest lead of a pair's first over its second, within each span of lengths."""
        if self.having(metric) and {name for pair in pairs for name in pair} <= set(self.names):
            for span in dict.fromkeys(tuple(span) for span in spans if span):
                leads = [self(a, metric, k) - self(b, metric, k) for a, b in pairs for k in span]
                yield self.claim(text, span, leads)

    def claim(self, text: str, span: Sequence[int], margins: list[pd.Series], **more: Any) -> Claim:
        """A claim about the smallest of `margins`."""
        setting = f"N={span[0]}" + (f" to {span[-1]}" if len(span) > 1 else "")
        draws = pd.concat(margins, axis=1, ignore_index=True)
        return Claim(self.protocol, text, setting, draws, **more)


def claims(kinds: Sequence[str], fits: list[Fit], evaluator: Evaluator) -> list[Claim]:
    """The claims of `kinds` that these fits can speak to. `Seren2vec` is the method as printed."""

    def fits_of(experiment: str) -> list[Fit]:
        return [fit for fit in fits if fit.method.experiment == experiment]

    papers = {
        f.method.label: f for f in fits_of("main") if f.method.label in (*FIGURE_4, *FIGURE_6)
    }
    swept = {
        name: {fit.method.setting: fit for fit in fits_of(name) if fit.method.label == OURS}
        for name in ("mix", *SENSITIVITY)
    }
    found: list[Claim] = []
    for protocol in PROTOCOLS if OURS in papers else ():
        if "methods" in kinds:
            means = Means(papers, evaluator, protocol)
            found += [*_figure_4(means), *_figure_6(means), *_trends(means)]
        if "mix" in kinds and len(swept["mix"]) > 1:
            found += _best_mix(Means(swept["mix"], evaluator, protocol), swept["mix"])
        for name in SENSITIVITY if "steady" in kinds else ():
            if len(swept[name]) > 1:
                found += _steady(Means(swept[name], evaluator, protocol), name)
    return found


def _figure_4(means: Means) -> Iterator[Claim]:
    first, every = means.lengths[:1], means.lengths

    def best(name: str, *besides: str) -> list[tuple[str, str]]:
        return [(name, other) for other in FIGURE_4 if other not in (name, *besides)]

    for metric in ("value", "serendipity"):
        yield from means.order(f"Seren2vec is best on {metric}", metric, best(OURS), first, every)
    short = [k for k in every if k < 60]
    text = "Seren2vec is best on unexpectedness below N=60"
    yield from means.order(text, "unexpectedness", best(OURS), short[:1], short)
    second = [(OURS, "RWRW"), *best("RWRW", OURS)]
    yield from means.order("RWRW is second on serendipity", "serendipity", second, first, every)
    text = "RWRW is below Seren2vec on precision"
    yield from means.order(text, "precision", [(OURS, "RWRW")], first, every)
    for metric in ("precision", "recall"):
        yield from means.order(
            f"Node2vec is best on {metric}", metric, best("Node2vec"), first, every
        )
    worst = [(other, name) for name, other in best("Node2vec")]
    for metric in ("unexpectedness", "value", "serendipity"):
        yield from means.order(f"Node2vec is worst on {metric}", metric, worst, first, every)
    if means.having("serendipity") and {"Node2vec", "DeepWalk"} <= set(means.names):
        biased, plain = (means(name, "serendipity", first[0]) for name in ("Node2vec", "DeepWalk"))
        text = "Node2vec is within 5% of DeepWalk on serendipity"
        yield means.claim(text, first, [biased / plain - 1], holds=(-STEADY, STEADY))


def _figure_6(means: Means) -> Iterator[Claim]:
    first = means.lengths[:1]
    for rival in FIGURE_6[1:]:
        for metric in ("value", "serendipity", "recall"):
            text = f"Seren2vec is above {rival} on {metric}"
            yield from means.order(text, metric, [(OURS, rival)], first)
    gaps = {("TANGENT", OURS): ("under TANGENT", 0.014), (OURS, "KFN"): ("over KFN", 0.048)}
    for pair, (side, gap) in gaps.items():
        text = f"Seren2vec's unexpectedness is {side}"
        for direction in means.order(text, "unexpectedness", [pair], first):
            yield replace(direction, paper=gap)
            yield replace(
                direction, claim=f"{text} by {gap} or more", paper=gap, holds=(gap, math.inf)
            )


def _trends(means: Means) -> Iterator[Claim]:
    lengths = means.lengths
    for metric in means.having(*METRICS) if len(lengths) > 1 else ():
        word, sign = ("rises", 1) if metric in ("recall", "unexpectedness") else ("falls", -1)
        steps = [
            sign * (means(OURS, metric, b) - means(OURS, metric, a)) for a, b in pairwise(lengths)
        ]
        yield means.claim(f"Seren2vec's {metric} {word} with N", lengths, steps)
    if means.having("serendipity") and 5 in lengths and len(lengths) > 1:
        leads = [
            means(OURS, "serendipity", 5) - means(OURS, "serendipity", k) for k in lengths if k != 5
        ]
        yield means.claim("N=5 gives the highest serendipity", lengths, leads)


def _best_mix(means: Means, fits: dict[str, Fit]) -> Iterator[Claim]:
    for point in (point for point, fit in fits.items() if fit.method.change == PAPER_MIX):
        pairs = [(point, other) for other in fits if other != point]
        for metric in ("precision", "value", "serendipity"):
            text = f"(0.25, 0.375, 0.375) is the best mix on {metric}"
            yield from means.order(text, metric, pairs, means.lengths[:1], means.lengths)


def _steady(means: Means, setting: str) -> Iterator[Claim]:
    for metric in means.having(*METRICS):
        levels = [means(name, metric, means.lengths[0]) for name in means.names]
        drops = [a / b - 1 for a, b in permutations(levels, 2)]
        text = f"{metric.capitalize()} is steady (within 5%) across {setting}"
        yield means.claim(text, means.lengths[:1], drops, holds=(-STEADY, math.inf))
