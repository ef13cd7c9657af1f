"""The paper's claims (§4.4), each as a statistic of the resampled results."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd

from reprec._core.method_key import DEFAULT, MAIN
from reprec._core.statistics import RESAMPLES, STEADY, Claim, bootstrap
from reprec.lrpncf.experiment.catalogue import LIVE_ENCODER, PAPER_METHODS, TORCH_METHODS
from reprec.lrpncf.experiment.config import ExperimentConfig
from reprec.lrpncf.metrics import METRICS

NEGLIGIBLE = 0.5
"""The paper gives no figure; we read "negligible" as under half of the weakest other method."""
GAINS = {
    ("NeuMF", "hr"): 0.139,
    ("NeuMF", "ndcg"): 0.183,
    ("GMF", "hr"): 0.121,
    ("GMF", "ndcg"): 0.087,
}
"""The largest gains of LR-PNCF that the paper reports, by baseline and metric."""

Tables = dict[str, pd.DataFrame]
"""By method: a row for each resample, and a column for each metric, dimension and k."""
Cell = tuple[str, int, int]


def paper_claims(
    draws: pd.DataFrame, curves: pd.DataFrame | None, config: ExperimentConfig
) -> list[Claim]:
    """The claims that the run's methods allow. `draws` is a bootstrap of the main results."""
    dims, top_k = config.dims, config.top_k
    table_1 = [(dims[0], k) for k in top_k]
    table_2 = [(dim, top_k[0]) for dim in dims[1:]]  # less the cell that it shares with Table 1
    every_cell = [(metric, dim, k) for metric in METRICS for dim, k in table_1 + table_2]
    smallest_dim = [(metric, dim, k) for metric in METRICS for dim, k in table_1]
    claims: list[Claim] = []
    for protocol in "sampled", "paper", "full":
        tables = _tables(draws, PAPER_METHODS, protocol, every_cell)
        claims += _about_lrpncf(tables, protocol)
        live = _tables(draws, (LIVE_ENCODER, "GMF"), protocol, smallest_dim)
        claims += _about_a_live_encoder(live, protocol)
        claims += _about_the_baselines(tables, protocol)
        claims += _about_the_spread(tables, protocol)
        if protocol == "sampled" and curves is not None:
            claims += _efficiency(curves, f"dim={dims[0]}")
    return claims


def _tables(
    draws: pd.DataFrame, methods: tuple[str, ...], protocol: str, cells: list[Cell]
) -> Tables:
    """The `cells` of those `methods` that have them all."""
    tables, labels = {}, pd.MultiIndex.from_tuples(cells, names=["metric", "dim", "k"])
    for method in methods:
        keys = [
            (method, DEFAULT if method == "PopN" else f"dim={dim}", protocol, metric, k)
            for metric, dim, k in cells
        ]
        if all(key in draws for key in keys):
            tables[method] = draws[keys].set_axis(labels, axis=1)
    return tables


def _about_lrpncf(tables: Tables, protocol: str) -> Iterator[Claim]:
    if "LRPNCF" not in tables or len(tables) < 2:
        return
    claim, ours = partial(Claim, protocol), tables["LRPNCF"]
    gains = {method: ours / table - 1 for method, table in tables.items() if method != "LRPNCF"}
    least = pd.concat(gains, axis=1)
    yield claim("LR-PNCF is best in every cell", "least gain over any method of the paper", least)
    yield from _gains("LR-PNCF", gains, protocol)
    _, _, first_k = ours.columns[0]
    for metric in METRICS:
        by_dim = ours[metric].xs(first_k, axis=1, level="k")
        if by_dim.shape[1] > 1:
            text = f"LR-PNCF's {metric.upper()} changes little with dimension"
            change = 1 - by_dim.min(axis=1) / by_dim.max(axis=1)
            yield claim(text, f"relative range, under {STEADY:.0%}", change, (-math.inf, STEADY))


def _about_a_live_encoder(tables: Tables, protocol: str) -> Iterator[Claim]:
    """With dead units LR-PNCF turns into GMF, so that comparison is made again with leaky ones."""
    if len(tables) == 2:
        gains = {"GMF": tables[LIVE_ENCODER] / tables["GMF"] - 1}
        yield from _gains("With a live encoder, LR-PNCF", gains, protocol)


def _gains(subject: str, gains: Tables, protocol: str) -> Iterator[Claim]:
    """The direction and the size of each of the paper's gains are judged apart."""
    for (baseline, metric), size in GAINS.items():
        if baseline in gains:
            gain, text = gains[baseline][metric], f"{subject} beats {baseline} on {metric.upper()}"
            yield Claim(protocol, text, "mean gain over the cells", gain.mean(axis=1))
            text, largest = f"{text} by up to {size:.1%}", gain.max(axis=1)
            yield Claim(protocol, text, "largest gain in any cell", largest, (size, math.inf), size)


def _about_the_baselines(tables: Tables, protocol: str) -> Iterator[Claim]:
    claim = partial(Claim, protocol)
    for weak in sorted(tables.keys() & {"BPRMF", "LRMF"}):
        for strong in sorted(tables.keys() & {"GMF", "NeuMF"}):
            gain = (tables[strong] / tables[weak] - 1).mean(axis=1)
            yield claim(f"{weak} is below {strong}", f"mean gain of {strong} over the cells", gain)


def _about_the_spread(tables: Tables, protocol: str) -> Iterator[Claim]:
    """The spread in a cell is the best method's gain over the worst, PopN apart."""
    claim = partial(Claim, protocol)
    learned = {method: table for method, table in tables.items() if method != "PopN"}
    if len(learned) < 2:
        return
    by_resample = pd.concat(learned).groupby(level=1)
    best, worst = by_resample.max(), by_resample.min()
    spread = (best / worst - 1).T.groupby(["dim", "k"]).mean().T  # the mean of HR's and NDCG's
    dim, k = spread.columns[0]
    series = {"dimension": (dim, spread.xs(k, axis=1, level="k")), "k": (k, spread[dim])}
    for name, (smallest, spreads) in series.items():
        if spreads.shape[1] > 1:
            excess = spreads.drop(columns=smallest).rsub(spreads[smallest], axis=0)
            measure = (
                f"spread between methods at {name} {smallest}, "
                f"minus the largest spread at another {name}"
            )
            yield claim(f"Gaps are largest at the smallest {name}", measure, excess)
    if "PopN" in tables:
        share = (tables["PopN"] / worst).mean(axis=1)
        measure = "PopN over the weakest other method, under"
        yield claim("PopN is the weakest", f"{measure} 1", share, (-math.inf, 1))
        yield claim("PopN is negligible", f"{measure} {NEGLIGIBLE}", share, (-math.inf, NEGLIGIBLE))


def _efficiency(curves: pd.DataFrame, setting: str) -> Iterator[Claim]:
    """By processor time for an epoch, since the paper runs 100 of each. Epochs are resampled.

    Only the torch models count. BPRMF and LRMF are compiled loops, so their lead would say more of
    this implementation than of the methods.
    """
    timed = curves[(curves["experiment"] == MAIN) & (curves["setting"] == setting)]
    timed = timed[timed["method"].isin(TORCH_METHODS) & timed["seconds"].notna()]
    seconds = timed.pivot_table("seconds", ["seed", "epoch"], "method")
    if "LRPNCF" in seconds and seconds.shape[1] > 1:
        draws = bootstrap(seconds, RESAMPLES)
        saving = draws.drop(columns="LRPNCF").min(axis=1) / draws["LRPNCF"] - 1
        measure = "epoch time of the fastest other torch model, relative to its own"
        yield Claim("sampled", "LR-PNCF is the most efficient", measure, saving)
