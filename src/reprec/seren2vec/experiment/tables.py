"""From the lists of every fit to the tidy tables of results."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec._core.statistics import bootstrap
from reprec.seren2vec.evaluation.metrics import PAPER_TARGETS, PROTOCOLS, Yardstick, summary
from reprec.seren2vec.experiment.config import FIGURE_4, Arm


@dataclass(frozen=True)
class Fit:
    """An arm with its lists."""

    arm: Arm
    lists: dict[str, Any]


@dataclass(frozen=True)
class Judge:
    """A yardstick, with the targets and list lengths of this run."""

    yardstick: Yardstick
    targets: NDArray[np.int64]
    lengths: list[int]

    def values(self, fit: Fit, protocol: str, lengths: list[int] | None = None) -> pd.DataFrame:
        """A row for each target, a column for each (metric, k)."""
        lengths = lengths or self.lengths
        lists = fit.lists["new" if protocol == "new" else "all"][:, : max(lengths)]
        return self.yardstick.judge(lists, self.targets, protocol, lengths)

    def side_by_side(
        self, fits: dict[str, Fit], protocol: str, lengths: list[int] | None = None
    ) -> pd.DataFrame:
        """As `values`, with a column for each (name, metric, k)."""
        frames = {name: self.values(fit, protocol, lengths) for name, fit in fits.items()}
        return pd.concat(frames, axis=1, names=["name"]).sort_index(axis=1)

    def using(self, **changes: Any) -> "Judge":
        """The same, with other test years (`future`) or another `expected` set."""
        return replace(self, yardstick=replace(self.yardstick, **changes))


def results(fits: list[Fit], judge: Judge, other_tests: dict[str, Judge]) -> pd.DataFrame:
    """Rows of `results.csv`. The main methods also get the largest component and other years."""
    rows = []
    in_largest = judge.yardstick.graph.in_largest[judge.targets]
    for fit in fits:
        for protocol in PROTOCOLS:
            values = judge.values(fit, protocol)
            views = {fit.arm.experiment: values}
            if fit.arm.experiment == "main" and protocol != "paper":
                views |= {"largest-component": values[in_largest]} if in_largest.any() else {}
                views |= {name: other.values(fit, protocol) for name, other in other_tests.items()}
            labels = {"method": fit.arm.method, "setting": fit.arm.setting, "label": fit.arm.label}
            rows += [
                summary(view, protocol).assign(experiment=name, **labels)
                for name, view in views.items()
            ]
    return pd.concat(rows, ignore_index=True)


def arm_table(arms: list[Arm]) -> pd.DataFrame:
    """What the report needs to know of each row's `method` and `setting`."""
    names = ["experiment", "method", "setting", "label", "point"]
    return pd.DataFrame([[getattr(arm, name) for name in names] for arm in arms], columns=names)


def per_target(fits: list[Fit], judge: Judge, authors: Vocabulary) -> pd.DataFrame:
    """Every target's metrics at the headline length."""
    k = judge.lengths[0]
    frames = [
        judge.values(fit, protocol, [k])
        .droplevel("k", axis=1)
        .astype(np.float32)
        .assign(method=fit.arm.label, protocol=protocol, k=k, target=authors.names[judge.targets])
        for fit in fits
        for protocol in ("all", "new")
    ]
    return pd.concat(frames, ignore_index=True).rename_axis(columns=None)


def order_changes(fits: dict[str, Fit], judge: Judge) -> pd.DataFrame:
    """How often 100 random targets put Figure 4's methods in another order than all targets do."""
    compared = {name: fit for name, fit in fits.items() if name in FIGURE_4}
    compared = compared if len(compared) > 1 else fits
    values = judge.side_by_side(compared, "all", judge.lengths[:1]).droplevel("k", axis=1)
    draws = bootstrap(values, size=min(PAPER_TARGETS, len(values))).round(12)
    rows = []
    for metric in draws.columns.unique("metric"):
        means = draws.xs(metric, axis=1, level="metric")
        order = means.iloc[0].sort_values(ascending=False, kind="stable").index
        swapped = {pair: (means[pair[1]] > means[pair[0]])[1:] for pair in combinations(order, 2)}
        first = [swaps for pair, swaps in swapped.items() if pair[0] == order[0]]
        shares = [np.any(swaps, axis=0).mean() for swaps in (list(swapped.values()), first)]
        rows.append((metric, " > ".join(order), *shares))
    return pd.DataFrame(
        rows, columns=["metric", "order on all targets", "another order", "another winner"]
    )


def evaluator_spread(fits: dict[str, Fit], judges: list[Judge]) -> pd.DataFrame:
    """The lowest and highest mean over the evaluator's seeds, for the metrics that it affects."""
    means = pd.DataFrame([j.side_by_side(fits, "all", j.lengths[:1]).mean() for j in judges])
    spread = means.agg(["min", "max"]).T.reset_index().rename(columns={"name": "method"})
    return spread[spread["metric"].isin(["unexpectedness", "serendipity"])]


def gains(fits: list[Fit], judge: Judge) -> pd.DataFrame:
    """Each swept fit less the method it changes, target by target, at the headline length."""
    main = {fit.arm.label: fit for fit in fits if fit.arm.experiment == "main"}
    rows = []
    for fit in fits[len(main) :]:
        changed, base = (
            judge.values(f, "all", judge.lengths[:1]) for f in (fit, main[fit.arm.label])
        )
        labels = {"experiment": fit.arm.experiment, "label": fit.arm.label, "point": fit.arm.point}
        rows.append(summary(changed - base, "all").assign(**labels))
    return pd.concat(rows, ignore_index=True)
