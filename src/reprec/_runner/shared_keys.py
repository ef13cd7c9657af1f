"""The keys that the configs of both papers have. Nothing heavy is imported here."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from reprec._core.metric_names import Metric, checked_metrics, name_of
from reprec._core.settings import ASCENDING, ONE_OR_MANY, Seeded, Settings
from reprec._runner.models import Catalogue
from reprec._runner.outside import find_metric
from reprec.errors import did_you_mean

QUICK_TRIALS = 2
"""Enough to show that a search runs."""

Seeds = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], ONE_OR_MANY, ASCENDING]
Entries = dict[str, dict[str, Any] | None]
"""`label: settings`. The label is the model's name, unless the settings give a `model`."""


class Headline(Settings):
    """The figure that a report opens with, at the shortest list length."""

    protocol: str
    metric: str


class Range(Settings):
    """Values to search: between `low` and `high`, or among `choices`."""

    low: float = 0
    high: float = 0
    log: bool = True
    choices: list[Any] = Field(default_factory=list)

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not self.choices and not (self.low < self.high and (self.low > 0 or not self.log)):
            raise ValueError("give `choices`, or `low` under `high` (above 0 on a log scale).")
        return self


class Tuning(Seeded):
    """A search for each method's best settings, with the same number of trials for each."""

    trials: int = Field(20, ge=1, le=10_000)
    protocol: str
    metric: str
    spaces: dict[str, dict[str, Range]] = Field(min_length=1)
    then_test: bool = False
    """Go on to test every method, with its best settings. Otherwise the run only searches."""


class Config(Settings):
    """What each paper's config class builds on."""

    paper: str
    """Which experiment this config drives."""
    title: str | None = None
    """Of the report. Default: what was run, and on what."""
    methods: Entries = Field(min_length=1)
    seeds: Seeds = Field(default_factory=list)
    """A method that draws random numbers is fitted with each, and a user's results are averaged."""
    reference: str | None = None
    """What the others are compared with. Default: the paper's, else the best baseline."""
    metrics: Annotated[list[str], ONE_OR_MANY] = Field(default_factory=list)
    """Beside the paper's: names of ours, or `module:function`."""
    headline: Headline
    brief: bool = False
    """Only compare the methods on `metrics`, without the paper's metrics, tables and figures."""
    tuning: Tuning | None = None

    def quickened(self) -> Self:
        """The same data and methods at a fraction of the cost, for `--quick`."""
        tuning = self.tuning and self.tuning.model_copy(update={"trials": QUICK_TRIALS})
        return self.model_copy(update={"seeds": self.seeds[:1], "tuning": tuning})

    @property
    def headline_length(self) -> int:
        """The shortest list length."""
        raise NotImplementedError

    @property
    def headline_function(self) -> Metric:
        """The headline metric as an evaluator takes it: a name of ours, or a user's function."""
        return find_metric(_normalised(self.headline.metric))

    @property
    def headline_metric(self) -> str:
        """Its name in the results."""
        return name_of(self.headline_function)

    def _metrics_with(self, papers: Sequence[str]) -> list[str]:
        """Every metric of the run: the paper's unless `brief`, the headline, and `metrics`."""
        names = [*([] if self.brief else papers), self.headline.metric, *self.metrics]
        return list(dict.fromkeys(map(_normalised, names)))

    def _check_metrics(self, metrics: Sequence[str], known: Sequence[str]) -> None:
        checked_metrics([find_metric(name) for name in metrics], known)

    def _check_labels(
        self, entries: Mapping[str, dict[str, Any]], catalogue: Catalogue, papers_method: str
    ) -> None:
        """`reference` and `tuning` must name methods among `entries`, and settings of theirs."""
        if self.reference not in (None, papers_method, *entries):
            raise ValueError(
                f"reference: no such method.{did_you_mean(str(self.reference), entries)}"
            )
        if self.tuning is None:
            return
        for label, space in self.tuning.spaces.items():
            if label not in entries:
                hint = did_you_mean(label, entries)
                raise ValueError(f"tuning.spaces.{label}: no such method.{hint}")
            for key, values in space.items():
                for value in values.choices or (values.low, values.high):
                    catalogue.check(label, {**entries[label], key: value})


def _normalised(metric: str) -> str:
    """A name of ours may have any letter case, and a `module:function` may not."""
    return metric if ":" in metric else metric.lower()
