"""The sections of the LR-PNCF report. They come from a run's tables, and know no model."""

import pandas as pd

from reprec._runner.report import Part, Plot, RunFolder, Section, Table, with_intervals
from reprec.lrpncf.experiment import plots
from reprec.lrpncf.experiment.config import PAPER_METHODS

TITLE = "LR-PNCF: repository recommendation with language preference"
_ARM = ["experiment", "method", "setting"]
_PROTOCOLS = {
    "sampled": "against sampled unseen repositories, at the epoch that is best on validation",
    "full": "against every unseen repository, at the epoch that is best on validation",
    "paper": "as sampled, but at the epoch that is best on the test pairs, which is optimistic",
}
_ORIGINS = ("ours", "the paper", "added")
Parts = list[Part]


def sections(run: RunFolder) -> list[Section]:
    """The sections that this run has tables for."""
    trials = run.table("trials")
    if trials is not None:
        return [Section("Tuning", _tuning(trials))]
    page = _Page(run)
    made = {
        "Verdicts": page.verdicts(),
        "Variants": page.variants(),
        "Results": page.results(),
        "Figures": page.figures(),
        "Sampled against full ranking": page.protocols(),
        "Activity, popularity and coverage": page.breakdown(),
    }
    return [Section(title, parts) for title, parts in made.items() if parts]


class _Page:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.config = run, run.config
        self.dim, self.k = self.config["dims"][0], self.config["top_k"][0]
        arms = self.table("arms")
        ours, papers = arms["model"] == "RepoRanker", arms["model"].isin(PAPER_METHODS)
        arms["from"] = [
            _ORIGINS[0 if o else 1 if p else 2] for o, p in zip(ours, papers, strict=True)
        ]
        arms["dim"] = arms["setting"].str.extract(r"dim=(\d+)")[0].astype("Int64")
        self.arms, self.order = arms.drop(columns="k"), list(arms["method"].unique())
        rows = run.results.merge(self.arms, on=_ARM)
        self.rows = rows.assign(heading=rows["metric"].str.upper() + "@" + rows["k"].astype(str))
        self.main = self.rows[self.rows["experiment"] == "main"]
        self.first = self.main.drop_duplicates("method")[_ARM]  # each method's smallest setting

    def table(self, name: str) -> pd.DataFrame:
        table = self.run.table(name)
        return pd.DataFrame() if table is None else table

    def verdicts(self) -> Parts:
        claims = self.run.claims
        if claims.empty:
            return []
        claims = claims.assign(ours=_percentages(claims, "ours"))
        shown = claims[claims["protocol"] == "sampled"].rename(columns={"setting": "measure"})
        beside = claims[claims["protocol"] == "paper"].set_index("claim")
        shown = shown[["claim", "measure", "ours", "verdict"]].assign(
            **{"paper protocol": shown["claim"].map(beside["ours"])},
            **{"its verdict": shown["claim"].map(beside["verdict"])},
        )
        full = claims[claims["protocol"] == "full"][["claim", "ours", "verdict"]]
        published = self.run.manifest["data"]["published"]
        return [
            "A claim is reproduced when its whole 95% interval lies on the claimed side, and not "
            "reproduced when it lies on the other. Intervals resample users, with their seeds "
            "averaged, and are widened for the number of claims. Cells are as in Tables 1 and 2.",
            "The verdicts speak of the data above, which is not the paper's own. The paper has "
            "179,370 stars, forks and contributions, and 100 languages, several to a repository."
            + " This data has stars only, and one language to a repository."
            * published,
            "A method has the same settings at every dimension. Efficiency is that of these "
            "implementations: BPRMF and LRMF are compiled loops, and the others run in torch.",
            Table("The paper's claims. The verdict is that of the sampled protocol.", shown),
            Table("The same claims under full ranking.", full, folded=True),
        ]

    def results(self) -> Parts:
        parts: Parts = [
            "Means over users, with 95% intervals. The paper calls NeuMF “NCF”. The intervals of "
            "two methods overlap more than their paired difference would suggest. The dimension "
            "is that of the paper's methods; the others keep their own size."
        ]
        by_k, by_dim = self.main.merge(self.first), self._by_dim()
        by_dim = by_dim.assign(heading=by_dim["heading"] + ", dim " + by_dim["dim"].astype(str))
        for protocol, meaning in _PROTOCOLS.items():
            tables = {f"Table 1, at dimension {self.dim}": by_k}
            if by_dim["dim"].nunique() > 1:
                tables[f"Table 2, at top {self.k}"] = by_dim.sort_values("metric", kind="stable")
            for title, rows in tables.items():
                wide = _wide(rows[rows["protocol"] == protocol], ["from", "method"])
                parts.append(Table(f"{title}. Protocol “{protocol}”: {meaning}.", wide))
        seeds = self.table("seeds").query("k == @self.k and protocol != 'paper' and low < high")
        if len(seeds):
            caption = f"Mean [least, greatest] over the seeds, at top {self.k}."
            parts.append(Table(caption, _by_protocol(seeds, _ARM), folded=True))
        return parts

    def figures(self) -> Parts:
        parts: Parts = []
        by_dim = self._by_dim()
        by_k = self.main.merge(self.first).dropna(subset="dim")
        for number, metric in ((3, "hr"), (4, "ndcg")) if len(by_k) else ():
            upper, lower = (rows[rows["metric"] == metric] for rows in (by_dim, by_k))
            figure = plots.against_size(upper, lower, self.order)
            caption = (
                f"Figure {number}. {metric.upper()} by dimension, and by list length at dimension "
                f"{self.dim}, with 95% intervals. As in the paper, PopN is left out."
            )
            parts.append(Plot(f"figure{number}-{metric}", caption, figure))
        curves = self.table("curves")
        curves = curves.merge(by_dim[_ARM].drop_duplicates()) if len(curves) else curves
        if len(curves):
            caption = "Learning curves: the mean over seeds, and their range."
            parts.append(Plot("learning", caption, plots.learning_curves(curves, self.order)))
            arms = ["method", "setting"]
            cost = (1000 * curves.groupby(arms, sort=False)["seconds"].mean()).map("{:.1f}".format)
            kept = (
                curves[curves["kept"]].groupby(arms)["epoch"].agg(lambda e: ", ".join(map(str, e)))
            )
            cost = pd.DataFrame({"ms an epoch": cost}).join(kept.rename("epoch kept, by seed"))
            caption = "Processor time of an epoch, with its check on validation."
            parts.append(Table(caption, cost.reset_index(), folded=True))
        return parts

    def protocols(self) -> Parts:
        rows = self.main.merge(self.first).query("k == @self.k")
        figure = plots.sampled_against_full(rows, self.order)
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
        groups = self.table("groups").merge(self.first)
        coverage = self.arms.query("experiment == 'main'")
        coverage = coverage.assign(share=coverage["coverage"].map("{:.1%}".format))
        coverage = coverage.pivot_table("share", "method", "setting", "first", sort=False)
        caption = f"NDCG by quartile, at dimension {self.dim}, with 95% intervals."
        return [
            Plot("breakdown", caption, plots.breakdown(groups, self.order, self.k)),
            Table(
                f"Catalogue coverage: the share of repositories in some user's top {self.k}.",
                coverage.reset_index(),
            ),
        ]

    def variants(self) -> Parts:
        variants, reference = self.config["variants"], self.config["reference"]
        if not variants:
            return []
        parts: Parts = [
            f"{name}: {each['note']}" for name, each in variants.items() if each["note"]
        ]
        rows = self.rows.query("k == @self.k and protocol != 'paper'")
        caption = f"Every experiment at top {self.k}, with 95% intervals."
        parts.append(
            Table(caption, _by_protocol(rows, ["experiment", "from", "method", "setting"]))
        )
        by_split = self.table("gains").groupby("against", sort=False)
        for number, (against, gains) in enumerate(by_split, 1):
            name = gains["method"] + (" " + gains["setting"]).replace(" default", "")
            gains = gains.assign(label=gains["experiment"] + ": " + name)
            caption = (
                f"Paired gain over {reference} in “{against}”, on the same split, at top {self.k}. "
                "The 95% intervals are widened for the number of lines."
            )
            parts.append(Plot(f"gains{number}", caption, plots.gains(gains, reference, self.order)))
            gains = gains.assign(gain=_percentages(gains, "mean")).query("protocol != 'paper'")
            wide = gains.pivot_table("gain", "label", ["protocol", "metric"], "first", sort=False)
            wide.columns = [f"{protocol} {metric.upper()}" for protocol, metric in wide.columns]
            parts.append(Table("The same gains in figures.", wide.reset_index(), folded=True))
        return parts

    def _by_dim(self) -> pd.DataFrame:
        return self.main[self.main["k"] == self.k].dropna(subset="dim")


def _tuning(trials: pd.DataFrame) -> Parts:
    best = trials.loc[trials.groupby(["experiment", "method"], sort=False)["ndcg"].idxmax()]
    figure = plots.search(trials, list(trials["method"].unique()))
    return [
        "NDCG on the validation pairs. The best of many trials flatters a method: test it afresh.",
        Table("Each method's best trial, and the epoch that it kept.", best),
        Plot("search", "Every trial, and the best so far.", figure),
        Table("Every trial.", trials.sort_values(["experiment", "method", "trial"]), folded=True),
    ]


def _wide(rows: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    """A line for each method, with ours, the paper's and the added ones kept apart."""
    wide = with_intervals(rows, index, "heading", 3 if rows["mean"].min() > 0.1 else 4)
    wide = wide.replace(r"(?<![^ \[])0(?=\.\d{3})", "", regex=True)  # .123 fits the page better
    if index[0] != "from":
        return wide
    return wide.sort_values("from", key=lambda origin: origin.map(_ORIGINS.index), kind="stable")


def _by_protocol(rows: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    return _wide(rows.assign(heading=rows["protocol"] + " " + rows["metric"].str.upper()), index)


def _percentages(rows: pd.DataFrame, column: str) -> list[str]:
    values = rows[[column, "low", "high"]].to_numpy()
    return [f"{value:+.1f}% [{low:+.1f}, {high:+.1f}]" for value, low, high in 100 * values]
