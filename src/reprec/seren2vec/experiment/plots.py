"""The figures of the Seren2vec report, each drawn from one tidy table."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from reprec.figures import COLOURS, bars, legend, lines, look, panels

_MOST_AREAS = 10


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


def side_by_side(rows: pd.DataFrame, order: list[str]) -> Figure:
    """A panel for each metric, and a bar for each method."""
    figure, axes = panels(rows["metric"].nunique(), 5, (2.0, 2.5))
    for panel, (metric, part) in zip(axes, rows.groupby("metric", sort=False), strict=True):
        bars(panel, part, "metric", "label", order)
        panel.set(title=str(metric).capitalize(), xticks=[])
    return legend(figure)


def sensitivity(rows: pd.DataFrame, order: list[str]) -> Figure:
    """A row of panels for each swept setting, and a column for each metric."""
    rows = rows.assign(value=rows["point"].str.partition("=")[2].astype(float))
    groups = rows.groupby(["experiment", "metric"], sort=False)
    figure, axes = panels(len(groups), rows["metric"].nunique(), (2.05, 1.9))
    for panel, ((setting, metric), part) in zip(axes, groups, strict=True):
        lines(panel, part, "value", "label", order)
        top = rows.loc[rows["metric"] == metric, "high"].max()
        panel.set(xlabel=setting, title=metric.capitalize(), ylim=(0, 1.1 * top or 1))
        panel.set_xticks(part["value"].unique())
        panel.tick_params(labelsize=7)
    return legend(figure)


def differences(gains: pd.DataFrame, order: list[str]) -> Figure:
    """Each change's effect on each metric, with its paired interval."""
    points = list(gains["point"].unique())
    figure, axes = panels(gains["metric"].nunique(), 5, (3.1, 0.9 + 0.32 * len(points)))
    for panel, (metric, part) in zip(axes, gains.groupby("metric", sort=False), strict=True):
        for slot, (label, own) in enumerate(part.groupby("label", sort=False)):
            at = np.array([points.index(point) for point in own["point"]]) + 0.22 * slot
            error = np.abs([own["mean"] - own["low"], own["high"] - own["mean"]])
            panel.errorbar(
                own["mean"],
                at,
                xerr=error,
                ls="",
                ms=4,
                lw=1,
                label=label,
                **look(order.index(label)),
            )
        panel.axvline(0, color="black", lw=0.8)
        panel.set(xlabel=f"Change in {metric}", ylim=(len(points) - 0.3, -0.5))
        panel.set_yticks(range(len(points)), points if panel is axes[0] else [])
        panel.locator_params(axis="x", nbins=4)
    return legend(figure)


def distributions(bins: pd.DataFrame) -> Figure:
    """A histogram of each score over all directed edges."""
    figure, axes = panels(bins["score"].nunique(), 4, (2.5, 2.1))
    for panel, (score, part) in zip(axes, bins.groupby("score", sort=False), strict=True):
        edges = [*part["left"], part["right"].iloc[-1]]
        panel.stairs(part["share"], edges, fill=True, color=COLOURS[1])
        panel.set(xlabel=str(score).capitalize(), xscale="log" if part["log"].any() else "linear")
        panel.xaxis.set_major_formatter("{x:g}")
        if part["log"].any():
            panel.locator_params(axis="x", numticks=4)
        panel.minorticks_off()
    axes[0].set_ylabel("Share of edges")
    return figure


def author_map(points: pd.DataFrame) -> Figure:
    """Authors in two dimensions, coloured by area."""
    figure, (panel,) = panels(1, size=(7, 5.5))
    shown = points["area"].value_counts().index[:_MOST_AREAS]
    areas = points["area"].where(points["area"].isin(shown), "other")
    for place, (area, part) in enumerate(points.groupby(areas)):
        panel.scatter(part["x"], part["y"], s=9, lw=0, alpha=0.8, label=area, color=COLOURS[place])
    panel.set_axis_off()
    return legend(figure, 3)


def neighbourhood(people: pd.DataFrame) -> Figure:
    """A target, their co-authors, and the new people recommended to them."""
    figure, (panel,) = panels(1, size=(6.8, 6.4))
    others = nx.from_dict_of_lists(dict(enumerate(map(list, people["ties"]))))
    # Around a circle, with those who write together side by side.
    order = [
        node
        for part in nx.connected_components(others)
        for node in nx.dfs_preorder_nodes(others, min(part))
    ]
    angle = 2 * np.pi * (np.argsort(order) + 0.25) / len(people)
    known = people["step"].notna().to_numpy()
    x, y = np.array([np.cos(angle), np.sin(angle)]) * np.where(known, 1, 1.3)
    for a, b in others.edges:
        panel.plot(x[[a, b]], y[[a, b]], color="#d5d5d5", lw=0.6, zorder=1)
    for i in np.flatnonzero(known).tolist():
        width = 0.4 + 5 * people["step"][i] / people["step"].max()
        panel.plot([0, x[i]], [0, y[i]], color="#555555", lw=width, zorder=2, solid_capstyle="butt")
    expected = people["expected"].eq(True).to_numpy()
    groups = {
        "expected co-author": expected,
        "unexpected co-author": known & ~expected,
        "new, recommended": ~known,
    }
    for colour, (label, members) in zip(COLOURS[2::-1], groups.items(), strict=True):
        panel.scatter(x[members], y[members], s=80, color=colour, label=label, zorder=3)
    for i, (name, rank) in enumerate(zip(people["author"], people["rank (all)"], strict=True)):
        text = name if pd.isna(rank) else f"{name} (#{rank})"
        label_at = panel.text(1.09 * x[i], 1.09 * y[i], text, fontsize=8, rotation_mode="anchor")
        outward = np.degrees(np.arctan(y[i] / x[i]))
        label_at.set(ha="left" if x[i] > 0 else "right", va="center", rotation=outward)
    box = {"boxstyle": "round", "fc": "white"}
    panel.text(0, 0, people["target"][0], ha="center", va="center", bbox=box, zorder=4)
    panel.set(xlim=(-2.4, 2.4), ylim=(-2.3, 2.3), aspect="equal")
    panel.set_axis_off()
    return legend(figure)
