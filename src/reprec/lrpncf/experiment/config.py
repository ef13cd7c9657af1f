"""What a config of the LR-PNCF experiment may say. Nothing heavy is imported here."""

import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from reprec._core.method_key import MAIN
from reprec._core.metric_names import RANK_METRICS, REPOSITORY_METRICS
from reprec._core.settings import ASCENDING, ONE_OR_MANY, Seeded, Settings
from reprec._runner import shared_keys
from reprec._runner.datasets import Source
from reprec._runner.shared_keys import Config, Entries, Seeds
from reprec.lrpncf.experiment.catalogue import CATALOGUE
from reprec.lrpncf.settings import Count, Dim

QUICK_EPOCHS = 20
"""A fifth of the paper's: most of the learning, at a fraction of the time."""


class StandIn(Seeded):
    """The size of the simulated data that runs until the real data is fetched."""

    users: int = Field(600, ge=10, le=1_000_000)
    repos: int = Field(800, ge=10, le=1_000_000)
    stars: int = Field(25, ge=3, le=1000)


class Slice(Seeded):
    """The arguments of `slices.take_slice`."""

    with_language: bool = False
    repos: int | None = Field(None, ge=2)
    users: int | None = Field(None, ge=2)
    min_stars: int = Field(1, ge=1)
    random_users: bool = False
    core: int | None = Field(None, ge=1)


class Data(Source):
    """Where the stars and their languages come from, and which of them to keep."""

    stand_in: StandIn | None = None
    languages: str | None = None
    min_rating: float | None = None
    slice: Slice | None = None

    @model_validator(mode="after")
    def _files_hold_stars(self) -> Self:
        self._check_files("stars", "languages")
        return self


class HoldOut(Settings):
    """How the data is split. Every method and model seed sees the same splits."""

    hold_out: Literal["random", "newest", "time", "auto"] = "random"
    """"auto" is a time cut if the data allows one, else the newest star, else a random one."""
    cut: str | None = None
    """For `hold_out: time`: the date from which everything is test data. Default: a late one."""
    until: str | None = None
    """The date from which the test data ends again."""
    min_history: int = Field(1, ge=1)
    """The repositories that a user needs before the cut to be tested. The others only train."""
    part: Literal["test", "validation"] = "test"
    """Which pairs are reported on. Make choices on "validation", which never reads the test."""
    keep_order: bool = True
    """False hides times and positions from the models, after the split."""
    negatives: int = Field(100, ge=1, le=10_000)
    seed: Seeds = Field([0], min_length=1)
    """With several, every method is fitted on each split, and a user's results are averaged."""

    @field_validator("cut", "until", mode="before")
    @classmethod
    def _as_text(cls, date: Any) -> Any:
        return date.isoformat() if isinstance(date, datetime.date) else date

    @model_validator(mode="after")
    def _cut_goes_with_time(self) -> Self:
        if self.cut is not None and self.hold_out != "time":
            raise ValueError("`cut: DATE` needs `hold_out: time`.")
        if self.cut is None and (self.until is not None or self.min_history > 1):
            raise ValueError("`until` and `min_history` are for a time cut: give `cut: DATE`.")
        return self


class Variant(Settings):
    """A further experiment in the same run, which changes one thing."""

    methods: Entries | None = None
    """Default: the main methods. An entry named as one of them starts from its settings."""
    split: HoldOut | None = None
    languages: Literal["true", "shuffled", "leaked"] = "true"
    """Dealt to repositories at random, or with users' profiles built before the split."""
    note: str = ""


class Headline(shared_keys.Headline):
    protocol: Literal["full", "sampled"] = "full"
    metric: str = "ndcg"


class Tuning(shared_keys.Tuning):
    """On the validation pairs, unless `part` says otherwise."""

    protocol: Literal["sampled", "full"] = "sampled"
    metric: Literal["hr", "ndcg", "recall", "precision", "mrr", "map", "list_ndcg"] = "ndcg"
    part: Literal["validation", "test"] = "validation"
    """"test" is for tuning on a time cut that ends before the one to be reported."""

    @model_validator(mode="after")
    def _test_is_used_once(self) -> Self:
        if self.part == "test" and self.then_test:
            raise ValueError("`then_test` would report the pairs that `part: test` tunes on.")
        return self


class ExperimentConfig(Config):
    """Each of `methods` is fitted for each seed, and each of the paper's at each of `dims`."""

    paper: Literal["lrpncf"] = "lrpncf"
    data: Data
    split: HoldOut = Field(default_factory=HoldOut)
    seeds: Seeds = Field([0, 1, 2], min_length=1)
    metrics: Annotated[list[str], ONE_OR_MANY] = Field(["coverage", "commonest"])
    headline: Headline = Field(default_factory=Headline)
    dims: Annotated[list[Dim], ONE_OR_MANY, ASCENDING] = Field([8], min_length=1)
    top_k: Annotated[list[Count], ONE_OR_MANY, ASCENDING] = Field([10], min_length=1)
    epochs: Count | None = None
    """For each of the paper's methods that does not give its own. Default: each class's."""
    max_epochs: Count | None = None
    """A cap on every method's epochs, which `--quick` sets."""
    claims: bool = False
    """Whether to judge the paper's claims."""
    variants: dict[str, Variant] = Field(default_factory=dict)
    tuning: Tuning | None = None

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if MAIN in self.variants:
            raise ValueError("variants: `main` names the experiment itself. Choose another name.")
        if self.brief and self.claims:
            raise ValueError("claims: these need the paper's metrics, which `brief` leaves out.")
        if self.headline.protocol == "sampled" and self.headline_metric not in RANK_METRICS:
            raise ValueError(f"headline: {self.headline.metric} needs `protocol: full`.")
        self._check_metrics(self.all_metrics, REPOSITORY_METRICS)
        entries: dict[str, dict[str, Any]] = {}
        for experiment in MAIN, *self.variants:
            entries |= self.methods_of(experiment)
        self._check_labels(entries, CATALOGUE, papers_method="LRPNCF")
        return self

    @property
    def headline_length(self) -> int:
        return self.top_k[0]

    @property
    def all_metrics(self) -> list[str]:
        """Every metric of the run."""
        return self._metrics_with(["hr", "ndcg"])

    def methods_of(self, experiment: str) -> dict[str, dict[str, Any]]:
        """The `model` and settings of each method of "main" or of a variant."""
        main = {label: CATALOGUE.check(label, entry) for label, entry in self.methods.items()}
        changed = None if experiment == MAIN else self.variants[experiment].methods
        if changed is None:
            return main
        methods = {}
        for label, entry in changed.items():
            start = main.get(str((entry or {}).get("model", label)), {})
            methods[label] = CATALOGUE.check(label, start | (entry or {}))
        return methods

    def quickened(self) -> Self:
        return super().quickened().model_copy(update={"max_epochs": QUICK_EPOCHS})
