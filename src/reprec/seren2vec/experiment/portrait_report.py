"""The report's section that shows the method at work, from the tables of portrait.py."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from reprec._runner.figures import COLOURS, legend, panels
from reprec._runner.report import Part, Plot, RunFolder, Table

_MOST_AREAS = 10
"""More colours could not be told apart."""


def portrait_parts(run: RunFolder) -> Iterator[Part]:
    """Whatever this run has of topics, areas, scores, a map and a neighbourhood."""
    if (search := run.table("topic_search")) is not None:
        caption = "LDA settings by agreement (mean Jaccard) of inferred and labelled areas."
        yield Table(caption, search)
    if (topics := run.table("topics")) is not None:
        yield Table("The topics that LDA finds in the training papers.", topics)
    if (areas := run.table("areas")) is not None:
        overlap, without = areas.pop("agreement").iloc[0], areas.pop("without an area").iloc[0]
        caption = "Authors in each area."
        if pd.notna(overlap):
            caption += f" Mean Jaccard overlap with the labelled areas: {overlap:.3f}."
        if without:
            caption += f" {without:.2%} of authors are close to no area, and take the nearest."
        else:
            caption += " Every author has an area."
        yield Table(caption, areas)
    if (bins := run.table("scores")) is not None:
        method = next(iter(run.config["methods"]))
        caption = f"RS, US and VS before scaling, and the weight that {method} makes of them."
        yield Plot("scores", caption, distributions(bins))
    if (points := run.table("map")) is not None:
        caption = (
            f"The {len(points):,} best connected authors, by t-SNE of their vectors, "
            "coloured by main area."
        )
        yield Plot("map", caption, author_map(points))
    if (people := run.table("neighbourhood")) is not None:
        caption = (
            "One neighbourhood. A spoke's width is the chance of that step; # is the rank "
            "with co-authors included."
        )
        yield Plot("neighbourhood", caption, neighbourhood(people))
        caption = f"The scores around {people['target'][0]}; later: papers in the test years."
        yield Table(caption, _readable(people))


def _readable(people: pd.DataFrame) -> pd.DataFrame:
    shown = people.set_index("author").drop(columns=["target", "ties"])
    for name, form in {"value": "{:.1e}", "papers": "{:g}", "later": "{:g}"}.items():
        shown[name] = shown[name].map(form.format, na_action="ignore")
    return shown.sort_values("step", ascending=False).reset_index()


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
