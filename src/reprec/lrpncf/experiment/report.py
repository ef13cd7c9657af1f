"""The sections of the LR-PNCF report. They come from a run's tables, and know no model."""

import pandas as pd

from reprec._core.method_key import DEFAULT, MAIN, Key
from reprec._core.metric_names import title
from reprec._runner.models import is_own
from reprec._runner.report import Part, Plot, RunFolder, Section, Table, with_intervals
from reprec._runner.report.page import Layout
from reprec.lrpncf.experiment import plots
from reprec.lrpncf.experiment.catalogue import PAPER_METHODS
from reprec.lrpncf.experiment.claims_report import verdict_parts
from reprec.lrpncf.experiment.encoder_report import encoder_parts

_KEY = list(Key._fields)
_PROTOCOLS = {
    "sampled": "each held-out repository is ranked among sampled unseen ones",
    "full": "each held-out repository is ranked among all unseen ones",
    "paper": "as sampled, but at the epoch that is best on the test pairs, which is optimistic",
}
_ORIGINS = ("yours", "reprec", "the paper", "added")
"""Where a method comes from, in the order of the tables."""
Parts = list[Part]


def sections(run: RunFolder) -> list[Section]:
    """The sections that this run has tables for."""
    page = _Page(run)
    made = {
        "Verdicts": verdict_parts(run),
        "Live encoder units": encoder_parts(run),
        "Variants": page.variants(),
        "The paper's tables": page.tables(),
        "Figures": page.figures(),
        "Sampled against full ranking": page.protocols(),
        "Activity, popularity and seeds": page.breakdown(),
    }
    return [Section(heading, parts) for heading, parts in made.items() if parts]


class _Page:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.config = run, run.config
        self.dim, self.k = self.config["dims"][0], self.config["top_k"][0]
        methods = run.methods
        methods["from"] = methods["model"].map(_origin)
        methods["dim"] = methods["setting"].str.extract(r"dim=(\d+)")[0].astype("Int64")
        self.order = list(methods["method"].unique())
        rows = run.results[run.results["metric"].isin(["hr", "ndcg"])].merge(methods, on=_KEY)
        self.rows = rows.assign(heading=list(map(title, rows["metric"], rows["k"])))
        self.main = self.rows[self.rows["experiment"] == MAIN]
        self.smallest = self.main.drop_duplicates("method")[_KEY]
        self.by_k = self.main.merge(self.smallest)
        self.by_dim = self.main[self.main["k"] == self.k].dropna(subset="dim")

    def table(self, name: str) -> pd.DataFrame:
        table = self.run.table(name)
        return pd.DataFrame() if table is None else table

    def tables(self) -> Parts:
        if self.by_dim.empty:
            return []
        parts: Parts = [
            "Means over users, with 95% intervals. The paper calls NeuMF “NCF”. The dimension is "
            "that of the paper's methods; the others keep their own size. A model with epochs "
            "keeps the one that is best on validation."
        ]
        tables = {f"Table 1, at dimension {self.dim}": self.by_k}
        if self.by_dim["dim"].nunique() > 1:
            headings = self.by_dim["heading"] + ", dim " + self.by_dim["dim"].astype(str)
            by_dim = self.by_dim.assign(heading=headings).sort_values("metric", kind="stable")
            tables[f"Table 2, at top {self.k}"] = by_dim
        for protocol, meaning in _PROTOCOLS.items():
            for number, (caption, rows) in enumerate(tables.items(), 1):
                wide = _by_origin(rows[rows["protocol"] == protocol])
                caption = f"{caption}. Protocol “{protocol}”: {meaning}."
                parts.append(Table(caption, wide, name=f"table-{number}-{protocol}"))
        return parts

    def figures(self) -> Parts:
        if self.by_dim.empty:
            return []
        parts: Parts = []
        by_k = self.by_k.dropna(subset="dim")
        for number, metric in (3, "hr"), (4, "ndcg"):
            upper, lower = (rows[rows["metric"] == metric] for rows in (self.by_dim, by_k))
            figure = plots.against_size(upper, lower, self.order)
            caption = (
                f"Figure {number}. {metric.upper()} by dimension, and by list length at dimension "
                f"{self.dim}, with 95% intervals. As in the paper, PopN is left out."
            )
            parts.append(Plot(f"figure{number}-{metric}", caption, figure))
        return parts + self.learning()

    def learning(self) -> Parts:
        curves = self.table("curves")
        if len(curves):
            curves = curves.merge(self.by_dim[_KEY].drop_duplicates())
        if curves.empty:
            return []
        fits = ["method", "setting"]
        milliseconds = 1000 * curves.groupby(fits, sort=False)["seconds"].mean()
        kept = curves[curves["kept"]].astype({"epoch": str}).groupby(fits)["epoch"].agg(", ".join)
        cost = milliseconds.map("{:.1f}".format).to_frame("ms an epoch")
        cost = cost.join(kept.rename("epoch kept, by seed")).reset_index()
        caption = "Learning curves: the mean over seeds, and their range."
        return [
            Plot("learning", caption, plots.learning_curves(curves, self.order)),
            Table("Processor time of an epoch, with its check on validation.", cost, folded=True),
        ]

    def protocols(self) -> Parts:
        if self.by_k.empty:
            return []
        figure = plots.sampled_against_full(self.by_k[self.by_k["k"] == self.k], self.order)
        parts: Parts = [Plot("protocols", "Every method, in its sampled order.", figure)]
        reversals = self.table("reversals")
        if reversals.empty:
            return [*parts, f"At top {self.k}, both protocols put the methods in the same order."]
        return [
            *parts,
            f"At top {self.k}, the protocols order {len(reversals)} pairs of methods differently. "
            f"In {reversals['clear'].sum()} of them both gaps are clear of zero (95%, unadjusted).",
            Table("The clear reversals.", reversals[reversals["clear"]].drop(columns="clear")),
            Table("Every pair in opposite orders.", reversals, folded=True),
        ]

    def breakdown(self) -> Parts:
        parts: Parts = []
        groups = self.table("groups").merge(self.smallest)
        if len(groups):
            caption = "NDCG by quartile, with 95% intervals. Each method is at its smallest size."
            parts.append(Plot("breakdown", caption, plots.breakdown(groups, self.order, self.k)))
        seeds = self.table("seeds")
        seeds = seeds[(seeds["k"] == self.k) & seeds["metric"].isin(["hr", "ndcg"])]
        seeds = seeds[(seeds["protocol"] != "paper") & (seeds["low"] < seeds["high"])]
        if len(seeds):
            seeds = seeds.assign(heading=seeds["protocol"] + " " + seeds["metric"].str.upper())
            caption = f"Mean [least, greatest] over the seeds, at top {self.k}."
            parts.append(Table(caption, with_intervals(seeds, _KEY, "heading", 4), folded=True))
        return parts

    def variants(self) -> Parts:
        variants = self.config["variants"]
        if not variants:
            return []
        parts: Parts = [
            f"{name}: {each['note']}" for name, each in variants.items() if each["note"]
        ]
        gains = self.rows[(self.rows["k"] == self.k) & self.rows["gain_low"].notna()]
        gains = gains.assign(mean=gains["gain"], low=gains["gain_low"], high=gains["gain_high"])
        settings = (" " + gains["setting"]).replace(f" {DEFAULT}", "")
        gains = gains.assign(label=gains["experiment"] + ": " + gains["method"] + settings)
        for number, (reference, rows) in enumerate(gains.groupby("reference", sort=False), 1):
            caption = (
                f"Paired gain over {reference}, on the same split, at top {self.k}. "
                "The 95% intervals are widened for the number of lines."
            )
            figure = plots.gains(rows, str(reference), self.order)
            parts.append(Plot(f"gains{number}", caption, figure))
        return parts


def _origin(model: str) -> str:
    if is_own(model):
        return "yours"
    if model == "RepoRanker":
        return "reprec"
    return "the paper" if model in PAPER_METHODS else "added"


def _by_origin(rows: pd.DataFrame) -> pd.DataFrame:
    """A line for each method, with those of one origin together."""
    digits = 3 if rows["mean"].min() > 0.1 else 4
    wide = with_intervals(rows, ["from", "method"], "heading", digits)
    return wide.sort_values("from", key=lambda origin: origin.map(_ORIGINS.index), kind="stable")


LAYOUT = Layout("LR-PNCF", "Recommending repositories", _PROTOCOLS, "users", sections)
