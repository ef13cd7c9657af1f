"""The figures of the Seren2vec results, each drawn from one tidy table."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from reprec._runner.figures import bars, legend, lines, look, panels, whiskers


def against_length(rows: pd.DataFrame, by: str, order: list[str]) -> Figure:
    """A panel for each metric, and a line against N for each value of `by`."""
    figure, axes = panels(rows["metric"].nunique())
    for letter, panel, (metric, part) in zip(
        "ABCDE", axes, rows.groupby("metric", sort=False), strict=False
    ):
        lines(panel, part, "k", by, order)
        panel.set(xlabel="List length N", ylabel=str(metric).capitalize(), xscale="log")
        panel.set_title(letter, loc="left", fontweight="bold")
        lengths = part["k"].unique()
        apart = np.diff(np.log(lengths), append=np.inf) > 0.1 * np.ptp(np.log(lengths))
        panel.set_xticks(lengths, np.where(apart, lengths.astype(str), ""))
        panel.minorticks_off()
    return legend(figure, 4)


def mixes(rows: pd.DataFrame) -> Figure:
    """`against_length` for the first method of a sweep over α, β and γ."""
    rows = rows[rows["method"] == rows["method"].iloc[0]]
    points = rows["setting"].replace({"alpha": "α", "beta": "β", "gamma": "γ"}, regex=True)
    return against_length(rows.assign(setting=points), "setting", list(points.unique()))


def side_by_side(rows: pd.DataFrame, order: list[str]) -> Figure:
    """A panel for each metric, and a bar for each method."""
    figure, axes = panels(rows["metric"].nunique(), 5, (2.0, 2.5))
    for panel, (metric, part) in zip(axes, rows.groupby("metric", sort=False), strict=True):
        bars(panel, part, "metric", "method", order)
        panel.set(title=str(metric).capitalize(), xticks=[])
    return legend(figure)


def sensitivity(rows: pd.DataFrame, order: list[str]) -> Figure:
    """A row of panels for each swept setting, and a column for each metric."""
    rows = rows.assign(value=rows["setting"].str.partition("=")[2].astype(float))
    groups = rows.groupby(["experiment", "metric"], sort=False)
    figure, axes = panels(len(groups), rows["metric"].nunique(), (2.05, 1.9))
    for panel, ((setting, metric), part) in zip(axes, groups, strict=True):
        lines(panel, part, "value", "method", order)
        top = rows.loc[rows["metric"] == metric, "high"].max()
        panel.set(xlabel=setting, title=metric.capitalize(), ylim=(0, 1.1 * top or 1))
        panel.set_xticks(part["value"].unique())
        panel.tick_params(labelsize=7)
    return legend(figure)


def differences(gains: pd.DataFrame, order: list[str]) -> Figure:
    """Each change's relative effect on each metric, with its paired interval."""
    gains = gains.assign(mean=gains["gain"], low=gains["gain_low"], high=gains["gain_high"])
    points = list(gains["setting"].unique())
    figure, axes = panels(gains["metric"].nunique(), 5, (3.1, 0.9 + 0.32 * len(points)))
    for panel, (metric, part) in zip(axes, gains.groupby("metric", sort=False), strict=True):
        for slot, (label, own) in enumerate(part.groupby("method", sort=False)):
            at = np.array([points.index(point) for point in own["setting"]]) + 0.22 * slot
            style = look(order.index(label), ls="", ms=4, lw=1)
            panel.errorbar(own["mean"], at, xerr=whiskers(own), label=label, **style)
        panel.axvline(0, color="black", lw=0.8)
        panel.set(xlabel=f"Change in {metric}", ylim=(len(points) - 0.3, -0.5))
        panel.set_yticks(range(len(points)), points if panel is axes[0] else [])
        panel.locator_params(axis="x", nbins=4)
        panel.xaxis.set_major_formatter(PercentFormatter(1))
    return legend(figure)
