"""The report's section on `CollaboratorRanker`."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from reprec._runner.figures import legend, look, panels, stamped, whiskers
from reprec._runner.report import Part, Plot, RunFolder, Table, with_intervals

_SIDES = ["ours", "theirs", "ratio", "low", "high"]


def ranker_parts(run: RunFolder, scope: str) -> Iterator[Part]:
    """Whatever this run measured of the ranker. `scope` says on what."""
    reach, k = run.table("ranker_reach"), run.config["lengths"][0]
    if reach is None:
        return
    yield "CollaboratorRanker is this library's own model. It is not one of the paper's methods."
    if (gains := run.table("ranker_gains")) is not None:
        yield from _gains(gains, k, scope)
    caption = (
        "New people: hits against distance. Numbers are settings of the dial. Distance is the "
        "mean of topic distance (1 - cosine of the evaluator's topics) and the share with no "
        "co-author in common."
    )
    yield Plot("ranker-dial", caption, stamped(dial(reach, list(run.config["methods"]), k), scope))
    named = reach.assign(serendipity=reach["serendipity"].map("{:g}".format).replace("nan", ""))
    wide = with_intervals(named, ["method", "serendipity"], "metric", 4)
    yield Table(f"The same in figures, at N = {k}.", wide, folded=True)
    if (experts := run.table("ranker_experts")) is not None and len(experts):
        yield Table(
            f"Author found: the share of {experts.pop('titles')[0]:,} titles of the first test "
            "year for which one of the ten experts listed wrote the paper. A title that is "
            "refused counts as a miss. Commonest: the share of lists with the most listed person.",
            experts,
        )
    if (newcomers := run.table("ranker_newcomers")) is not None and len(newcomers):
        yield Table(
            f"New precision@{k} for {newcomers.pop('newcomers')[0]:,} authors left out of training "
            "who later wrote with someone new, from up to 3 co-authors or titles. "
            "The lead is over popularity.",
            newcomers,
        )


def _gains(gains: pd.DataFrame, k: int, scope: str) -> Iterator[Table]:
    """Runs of 0.2.0 also kept their gains in precision here; later ones have them as results."""
    filtered, views = gains["metric"] == "serendipity", {}
    others = gains[["against", *_SIDES]]
    views[f"FILTERED: serendipity@{k} with the expected set left out of both"] = others[filtered]
    if "experiment" in gains:
        swept = gains["experiment"] != "main"
        changes = gains.loc[swept, ["point", "protocol", *_SIDES]]
        changes = changes.rename(columns={"ours": "changed", "theirs": "unchanged"})
        views[f"Its new precision@{k} over each other method's"] = others[~swept & ~filtered]
        views[f"Its precision@{k} after each change, over the unchanged model's"] = changes
    for caption, rows in views.items():
        if len(rows):
            yield Table(f"{caption}, with 95% paired intervals. {scope}", rows)


def dial(reach: pd.DataFrame, order: list[str], k: int) -> Figure:
    """Hits against distance: a line for the ranker's dial, and a point for each other method."""
    figure, axes = panels(2, size=(4.2, 3.3))
    distance = reach[reach["metric"] == "distance"]
    labels = {"precision": f"New precision@{k}"}
    if (reach["metric"] == "stranger hits").any():
        labels["stranger hits"] = "Stranger hits in 1,000 slots"
    else:  # a run of 0.2.0
        labels["hits outside own areas"] = f"New hits outside own areas @{k}"
    for panel, (metric, ylabel) in zip(axes, labels.items(), strict=True):
        points = reach[reach["metric"] == metric].assign(x=distance["mean"].to_numpy())
        points = points.sort_values("serendipity", kind="stable")
        for method, own in points.groupby("method", sort=False):
            line = "-" if len(own) > 1 else ""
            style = look(order.index(method), ls=line, ms=4.5, lw=1.3, elinewidth=0.6)
            panel.errorbar(own["x"], own["mean"], whiskers(own), label=method, **style)
            for setting, x, y in own[["serendipity", "x", "mean"]].dropna().to_numpy():
                label = panel.annotate(f"{setting:g}", (x, y), (4, 4), textcoords="offset points")
                label.set(fontsize=7, color=style["color"])
        panel.set(xlabel="Distance of the people listed", ylabel=ylabel, ylim=(0, None))
    return legend(figure)
