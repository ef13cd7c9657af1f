"""The sections of the Seren2vec report, from a run's tables alone."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from reprec._runner.figures import stamped
from reprec._runner.models import is_own
from reprec._runner.report import Part, Plot, RunFolder, Section, Table
from reprec._runner.report.page import Layout
from reprec.seren2vec.evaluation.ground_truth import METRICS
from reprec.seren2vec.experiment import plots
from reprec.seren2vec.experiment.config import FIGURE_4, FIGURE_6, PAPER_TEST_YEARS, SENSITIVITY
from reprec.seren2vec.experiment.portrait_report import portrait_parts
from reprec.seren2vec.experiment.ranker_report import ranker_parts

_PROTOCOLS = {
    "new": "only people who are not yet co-authors are candidates",
    "all": "known co-authors are candidates too",
    "paper": "as all, but an interval is the spread over draws of 100 random targets",
}


def sections(run: RunFolder) -> list[Section]:
    """Each section that this run has the tables for."""
    page = _Page(run)
    found = {
        "Claims": page.claims(),
        "Readings of the paper": page.readings(),
        "Figures": page.figures(),
        "Our own model": ranker_parts(run, page.scope),
        "Sweeps": page.sweeps(),
        "How firm the figures are": page.firmness(),
        "The method at work": portrait_parts(run),
    }
    return [Section(title, made) for title, parts in found.items() if (made := list(parts))]


class _Page:
    def __init__(self, run: RunFolder) -> None:
        self.run, self.config, self.k = run, run.config, run.config["lengths"][0]
        self.order = list(run.config["methods"])
        self.own = [row.method for row in run.methods.itertuples() if is_own(row.model)]
        self.rows = run.results[run.results["metric"].isin(METRICS)]
        targets = run.table("per_target")["target"].nunique()  # type: ignore[index]
        facts = [f"{targets:,} targets"]
        if self.config["train"]:
            facts.insert(0, "Trained on {}-{}".format(*self.config["train"]))
        walks = {self.setting(label, "walks") for label in self.order}
        if len(walks) == 1 and None not in walks:
            facts.append(f"{walks.pop()} walks a node")
        if len(seeds := self.config.get("seeds", [])) > 1:
            facts.append(f"the mean of {len(seeds)} seeds")
        self.scope = "; ".join(facts) + "."

    def setting(self, label: str, key: str) -> object:
        """What the config gives one method for `key`, if anything."""
        return (self.config["defaults"] | (self.config["methods"].get(label) or {})).get(key)

    def select(self, experiment: str, protocol: str = "all", k: int | None = None) -> pd.DataFrame:
        rows = self.rows[
            (self.rows["experiment"] == experiment) & (self.rows["protocol"] == protocol)
        ]
        return rows if k is None else rows[rows["k"] == k]

    def claims(self) -> Iterator[Part]:
        claims, keys = self.run.claims, ["claim", "setting"]
        if claims.empty:
            if self.config["claims"]:
                yield "None could be judged: they need a method labelled Seren2vec, and its sweeps."
            return
        yield (
            f"Verdicts are for {self.judged_reading()}, under the all protocol. The figure is the "
            "claim's margin: the smallest lead that it asserts, or the worst relative drop. "
            "A claim is reproduced when its 95% paired interval, adjusted for the number of "
            "claims, lies on the claimed side; not reproduced when it lies on the other; "
            "otherwise inconclusive."
        )
        yield (
            "A verdict speaks of this data, which is not the paper's own, and of our "
            "reconstruction of the paper's baselines. Methods that its text does not name, such as "
            "RWR, are our additions."
        )
        yield from self.departures()
        table = claims[claims["protocol"] == "all"].drop(columns="protocol")
        for protocol in ("paper", "new"):
            other = claims.loc[claims["protocol"] == protocol, [*keys, "verdict"]]
            table = table.merge(
                other.rename(columns={"verdict": f"verdict ({protocol})"}), "left", keys
            )
        counts = ", ".join(
            f"{count} {name}" for name, count in table["verdict"].value_counts().items()
        )
        yield Table(f"The paper's claims ({counts}). {self.scope}", table, name="claims")

    def judged_reading(self) -> str:
        """The method labelled Seren2vec, in words."""
        readings = self.run.table("readings")
        if readings is None:  # a folder of 0.2.0, or a user's own class under that label
            return "the method labelled Seren2vec, with the config's settings"
        judged = readings.set_index("method").reindex(["Seren2vec"]).iloc[0]
        if (judged["scaling"], judged["area_count"]) == ("none", "all"):
            return "Algorithm 1 as printed"
        return "the method labelled Seren2vec, which is NOT Algorithm 1 as printed"

    def departures(self) -> Iterator[str]:
        """From the paper, in the data and the settings of this run."""
        if self.run.manifest["data"]["published"]:
            yield "The paper names five areas and no venues, so the venues are our choice."
        test, (paper_first, paper_last) = self.config["test"], PAPER_TEST_YEARS
        if test and tuple(test) != PAPER_TEST_YEARS:
            text = (
                f"A departure: the test years are {test[0]}-{test[1]}, and the paper's are "
                f"{paper_first}-{paper_last}."
            )
            if test[1] - test[0] < paper_last - paper_first:
                text += (
                    " In fewer years fewer pairs reach three joint papers, so value and "
                    "serendipity are lower for every method. The config dblp-five-years judges the "
                    "same claims on five."
                )
            yield text

    def readings(self) -> Iterator[Part]:
        if (readings := self.run.table("readings")) is not None:
            caption = (
                "Each score's mean share in the chance of a step. Algorithm 1 as printed has "
                "scaling none and area_count all; the paper's prose counts only new areas."
            )
            yield Table(caption, readings)

    def figures(self) -> Iterator[Part]:
        for protocol in "all", "new", "paper":
            suffix = "" if protocol == "all" else f"-{protocol}"
            if len(self.config["lengths"]) > 1 and not self.config["sweeps"]:
                yield from self.by_length(protocol, suffix)
            if set(FIGURE_6) <= set(self.order):
                rows = self.select("main", protocol, self.k)
                shown = rows[rows["method"].isin([*FIGURE_6, *self.own])]
                caption = f"Figure 6: against TANGENT and KFN at N = {self.k}, protocol {protocol}."
                yield Plot(f"figure-6{suffix}", caption, plots.side_by_side(shown, self.order))

    def by_length(self, protocol: str, suffix: str) -> Iterator[Plot]:
        rows = self.select("main", protocol)
        caption = f"Protocol {protocol}: {_PROTOCOLS[protocol]}."
        in_figure = rows["method"].isin([*FIGURE_4, "RWR"])
        if in_figure.any():
            figure = plots.against_length(rows[in_figure], "method", self.order)
            title = "Figure 4, with RWR added." if "RWR" in self.order else "Figure 4."
            yield Plot(f"figure-4{suffix}", f"{title} {caption} {self.scope}", figure)
        if not in_figure.all() and protocol != "paper":
            others = rows[~in_figure | (rows["method"] == self.order[0])]
            figure = plots.against_length(others, "method", self.order)
            yield Plot(f"other-methods{suffix}", f"The other methods. {caption}", figure)

    def sweeps(self) -> Iterator[Part]:
        sweeps = self.config["sweeps"]
        steady = [
            name for name in SENSITIVITY if list(sweeps.get(name, {}).get("grid", ())) == [name]
        ]
        if steady:
            rows = pd.concat([self.select(name, k=self.k) for name in steady])
            caption = f"Figure 5: one setting at a time, at N = {self.k}."
            yield self.sweep_plot("figure-5", caption, plots.sensitivity(rows, self.order))
        for place, name in enumerate(sweeps, 1):
            rows, own = self.select(name), self.select(name, k=self.k)
            own = own[own["metric"].isin(["precision", "value", "serendipity"])]
            if name == "mix" and len(self.config["lengths"]) > 1:
                caption = "Figure 3: mixes of α, β and γ by list length."
                yield self.sweep_plot("figure-3", caption, plots.mixes(rows))
            if name not in steady and len(own):
                caption = f"{name}: paired change from the unchanged method, at N = {self.k}."
                yield self.sweep_plot(f"sweep-{place}", caption, plots.differences(own, self.order))

    def sweep_plot(self, name: str, caption: str, figure: Figure) -> Plot:
        """A sweep is cheaper than the paper's settings, and its figure says so."""
        return Plot(name, f"{caption} {self.scope}", stamped(figure, self.scope))

    def firmness(self) -> Iterator[Part]:
        if (orders := self.run.table("order_changes")) is not None:
            yield Table(
                "The share of 1,000 draws of 100 targets, as the paper used, that strictly reverse "
                f"any two methods, or put another method first (N = {self.k}).",
                orders,
            )
        if (spread := self.run.table("evaluator_spread")) is not None:
            wide = spread.pivot(index="method", columns="metric", values=["min", "max"])
            wide = wide.swaplevel(axis=1).sort_index(axis=1, level=0, sort_remaining=False)
            wide.columns = [" ".join(pair) for pair in wide.columns]
            seeds = self.config["evaluator_seeds"]
            caption = f"The range over {seeds} seeds of the evaluator's topics (N = {self.k})."
            yield Table(caption, wide.loc[self.order].reset_index())


LAYOUT = Layout(
    "Seren2vec", "Recommending collaborators", _PROTOCOLS, "communities of co-authors", sections
)
