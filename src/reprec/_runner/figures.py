"""One look for every figure: colours that survive colour blindness, and markers for print."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reprec._core.method_key import Key

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a $ in a name is a dollar sign
}
COLOURS = (  # Okabe and Ito's, then Paul Tol's
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),
    *("#882255", "#999933", "#332288", "#888888", "#44AA99", "#AA4499", "#661100"),
)
_MARKERS = "osD^vP<>X*hpd8"
_LEGEND_INCHES = 0.4
_MARKERS_ON_A_LINE = 10
"""More would hide the line."""
_GROUP_WIDTH = 0.8
"""Of the space between two ticks; the rest keeps groups of bars apart."""
_OWN, _OURS, _REFERENCE = COLOURS[0], COLOURS[1], "#444444"


def panels(
    count: int, columns: int = 3, size: tuple[float, float] = (3.3, 2.7)
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, each `size` inches."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    width, height = size[0] * columns, size[1] * rows + _LEGEND_INCHES
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def look(place: int, **more: Any) -> dict[str, Any]:
    """The colour and marker of the series at `place` in a report's fixed order, and `more`."""
    colour, marker = COLOURS[place % len(COLOURS)], _MARKERS[place % len(_MARKERS)]
    return {"color": colour, "marker": marker, **more}


def whiskers(rows: pd.DataFrame) -> np.ndarray:
    """How far `low` and `high` lie from `mean`, as matplotlib takes error bars."""
    return np.abs([rows["mean"] - rows["low"], rows["high"] - rows["mean"]])


def stamped(figure: Figure, scope: str) -> Figure:
    """`figure`, saying what it was measured on wherever it is copied to."""
    figure.suptitle(scope, fontsize=8, color="#555555")
    return figure


def lines(axes: Axes, rows: pd.DataFrame, x: str, by: str, order: Sequence[str]) -> None:
    """`mean` against `x`, a line for each value of `by`, with a band from `low` to `high`."""
    for place, name in enumerate(order):
        line = rows[rows[by] == name].sort_values(x)
        if len(line):
            style = look(place)
            every = max(1, len(line) // _MARKERS_ON_A_LINE)
            axes.plot(line[x], line["mean"], label=name, lw=1.3, ms=3.5, markevery=every, **style)
            if "low" in line:
                band = line[x], line["low"], line["high"]
                axes.fill_between(*band, color=style["color"], alpha=0.15, lw=0)


def bars(axes: Axes, rows: pd.DataFrame, x: str, by: str, order: Sequence[str]) -> None:
    """`mean` with its interval: a group for each value of `x`, a bar for each value of `by`."""
    groups = list(rows[x].unique())
    shown = [name for name in order if (rows[by] == name).any()]
    width = _GROUP_WIDTH / max(len(shown), 1)
    for slot, name in enumerate(shown):
        bar = rows[rows[by] == name]
        offset = (slot + 0.5) * width - _GROUP_WIDTH / 2
        at = np.array([groups.index(value) for value in bar[x]]) + offset
        error, colour = whiskers(bar), look(list(order).index(name))["color"]
        axes.bar(at, bar["mean"], width, yerr=error, label=name, color=colour, error_kw={"lw": 0.8})
    axes.set_xticks(range(len(groups)), [str(group) for group in groups])
    axes.grid(axis="x", visible=False)


def legend(figure: Figure, columns: int = 5) -> Figure:
    """One legend under all panels."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        figure.legend(entries.values(), list(entries), loc="outside lower center", ncols=columns)
    return figure


def ranked_methods(rows: pd.DataFrame, measure: str) -> Figure:
    """A line for each row's `name`: its mean and interval. The user's `own` methods stand out."""
    figure, (axes,) = panels(1, size=(6.5, 0.6 + 0.26 * len(rows)))
    axes.set_yticks(range(len(rows)), list(rows["name"]))
    references = set(rows["reference"])
    for place, row in enumerate(rows.to_dict("records")):
        style: dict[str, Any] = {"color": _OURS, "marker": "o", "ms": 5}
        if row["own"]:
            style = {"color": _OWN, "marker": "D", "ms": 7, "label": "your own"}
            axes.get_yticklabels()[place].set(color=_OWN, fontweight="bold")
        elif row["name"] in references:
            style = {"color": _REFERENCE, "marker": "s", "ms": 5, "label": "reference"}
        if references - {""} == {row["name"]}:
            axes.axvline(row["mean"], color=_REFERENCE, lw=0.8, ls=":")
        axes.plot([row["low"], row["high"]], [place, place], color=style["color"], lw=1.4)
        axes.plot(row["mean"], place, ls="", **style)
    axes.set(xlabel=measure, ylim=(len(rows) - 0.5, -0.5))
    if rows["mean"].min() >= 0:
        axes.set_xlim(left=0)
    return legend(figure)


def search(trials: pd.DataFrame, metric: str) -> Figure:
    """Each trial's score, under the best so far."""
    order = list(trials["method"].unique())
    parts = trials.groupby(["experiment", "method"], sort=False)
    figure, axes = panels(len(parts), 4, size=(2.5, 2))
    for panel, ((experiment, method), rows) in zip(axes, parts, strict=True):
        style = look(order.index(method))
        panel.plot(rows["trial"], rows["score"], ls="", ms=3, **style)
        panel.step(rows["trial"], rows["score"].cummax(), where="post", color=style["color"], lw=1)
        panel.set(title=Key(str(experiment), str(method)).name, xlabel="trial", ylabel=metric)
    return figure
