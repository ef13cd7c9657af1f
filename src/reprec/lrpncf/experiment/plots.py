"""The figures of the LR-PNCF report, each drawn from a run's tables."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from reprec._runner.figures import bars, legend, lines, look, panels, whiskers


def against_size(by_dim: pd.DataFrame, by_k: pd.DataFrame, order: list[str]) -> Figure:
    """One metric against the dimension and against the list's length (Figures 3 and 4)."""
    protocols, name = by_k["protocol"].unique(), by_k["metric"].iloc[0].upper()
    figure, axes = panels(2 * len(protocols), len(protocols))
    for column, protocol in enumerate(protocols):
        top, bottom = axes[column], axes[len(protocols) + column]
        _dodged(top, by_dim[by_dim["protocol"] == protocol], "dim", order)
        _dodged(bottom, by_k[by_k["protocol"] == protocol], "k", order)
        title = "paper (optimistic)" if protocol == "paper" else protocol
        top.set(title=title, xlabel="dimension", ylabel=f"{name}@{by_k['k'].min()}")
        bottom.set(xlabel="list length k", ylabel=f"{name}@k")
    return legend(figure)


def sampled_against_full(rows: pd.DataFrame, order: list[str]) -> Figure:
    """Each method's NDCG under the two protocols, side by side, in the sampled order."""
    rows = rows[rows["metric"] == "ndcg"]
    ranked = list(rows[rows["protocol"] == "sampled"].sort_values("mean")["method"][::-1])
    figure, axes = panels(2, size=(3.8, 0.7 + 0.22 * len(ranked)))
    for panel, protocol in zip(axes, ("sampled", "full"), strict=True):
        _dots(panel, rows[rows["protocol"] == protocol], "method", ranked, order)
        panel.set(title=protocol, xlabel=f"NDCG@{rows['k'].iloc[0]}")
    return figure


def gains(rows: pd.DataFrame, reference: str, order: list[str]) -> Figure:
    """Paired gains in NDCG over the reference, with a line for each `label`."""
    rows, labels = rows[rows["metric"] == "ndcg"], list(rows["label"].unique())
    figure, axes = panels(2, size=(4.6, 0.7 + 0.22 * len(labels)))
    for panel, protocol in zip(axes, ("sampled", "full"), strict=True):
        _dots(panel, rows[rows["protocol"] == protocol], "label", labels, order)
        panel.axvline(0, color="#444444", lw=0.8)
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.set(title=protocol, xlabel=f"NDCG against {reference}")
    axes[1].tick_params(labelleft=False)
    return figure


def learning_curves(curves: pd.DataFrame, order: list[str]) -> Figure:
    """Test NDCG after each epoch, with the range over seeds, in a panel for each setting."""
    figure, axes = panels(curves["setting"].nunique())
    for panel, (setting, rows) in zip(axes, curves.groupby("setting", sort=False), strict=True):
        spread = rows.groupby(["method", "epoch"])["test"].agg(mean="mean", low="min", high="max")
        lines(panel, spread.reset_index(), "epoch", "method", order)
        panel.set(title=str(setting).replace("dim=", "dimension "), xlabel="epoch")
        panel.set_ylim(0.7 * curves["test"].max(), 1.02 * curves["test"].max() + 1e-9)
    axes[0].set_ylabel("sampled NDCG@10, test")
    return legend(figure)


def breakdown(groups: pd.DataFrame, order: list[str], k: int) -> Figure:
    """NDCG by quartile of activity and of popularity."""
    figure, axes = panels(4, 2, size=(4.8, 2.5))
    names = {"activity": "the user's training stars", "popularity": "the test repository's stars"}
    parts = groups.groupby(["by", "protocol"], sort=False)
    for panel, ((by, protocol), rows) in zip(axes, parts, strict=True):
        bars(panel, rows, "group", "method", order)
        panel.set(xlabel=names[str(by)], ylabel=f"{protocol} NDCG@{k}")
    return legend(figure)


def _dodged(axes: Axes, rows: pd.DataFrame, x: str, order: list[str]) -> None:
    """Like `lines`, but shifted apart and with error bars, since the intervals overlap."""
    ticks, shown = sorted(rows[x].unique()), [m for m in order if (rows["method"] == m).any()]
    for slot, method in enumerate(shown):
        line = rows[rows["method"] == method].sort_values(x)
        shift = (0.3 if x == "dim" else 0.6) * ((slot + 0.5) / len(shown) - 0.5)
        style = look(order.index(method), label=method, lw=1.1, elinewidth=0.7, ms=4)
        style["ls"] = "-" if x == "dim" else ""  # steep, shifted lines would suggest an order
        axes.errorbar(line[x].map(ticks.index) + shift, line["mean"], whiskers(line), **style)
    axes.set_xticks(range(len(ticks)), [str(tick) for tick in ticks])


def _dots(axes: Axes, rows: pd.DataFrame, y: str, labels: list[str], order: list[str]) -> None:
    for row in rows.to_dict("records"):
        place, style = labels.index(row[y]), look(order.index(row["method"]))
        axes.plot([row["low"], row["high"]], [place, place], color=style["color"], lw=1.2)
        axes.plot(row["mean"], place, ms=4.5, **style)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
