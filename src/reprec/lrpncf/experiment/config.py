"""What a config of the LR-PNCF experiment may say. Nothing heavy is imported here."""

import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from reprec._core.settings import ASCENDING, ONE_OR_MANY, Seeded, Settings
from reprec._runner.config import Config, check_methods
from reprec._runner.datasets import Source
from reprec.errors import did_you_mean
from reprec.lrpncf.settings import MODELS, Count, Dim

PAPER_METHODS = ("LRPNCF", "GMF", "NeuMF", "BPRMF", "LRMF", "PopN")
QUICK_EPOCHS = 20

Seed = Annotated[int, Field(ge=0, lt=2**31)]
Methods = dict[str, dict[str, Any] | None]


class StandIn(Seeded):
    """The size of the simulated data that runs until the real data is fetched."""

    users: int = Field(600, ge=10, le=1_000_000)
    repos: int = Field(800, ge=10, le=1_000_000)
    stars: int = Field(25, ge=3, le=1000)


class Slice(Seeded):
    """The arguments of `split.take_slice`."""

    with_language: bool = False
    repos: int | None = Field(None, ge=2)
    users: int | None = Field(None, ge=2)
    min_stars: int = Field(1, ge=1)
    random_users: bool = False


class Data(Source):
    """Where the stars and their languages come from, and which of them to keep."""

    name: Literal["github"] | None = None
    stand_in: StandIn | None = None
    languages: str | None = None
    slice: Slice | None = None


class HoldOut(Seeded):
    """How the data is split. Every method and seed sees the same split."""

    hold_out: Literal["random", "newest", "time"] = "random"
    cut: str | None = None
    """For `hold_out: time`: the date from which everything is test data."""
    part: Literal["test", "validation"] = "test"
    """Which pairs are reported on. Make choices on "validation", which never reads the test."""
    keep_order: bool = True
    """False hides times and positions from the models, after the split."""
    negatives: int = Field(100, ge=1, le=10_000)

    @field_validator("cut", mode="before")
    @classmethod
    def _as_text(cls, cut: Any) -> Any:
        return cut.isoformat() if isinstance(cut, datetime.date) else cut

    @model_validator(mode="after")
    def _cut_goes_with_time(self) -> Self:
        if (self.hold_out == "time") != (self.cut is not None):
            raise ValueError("`hold_out: time` and `cut: DATE` go together.")
        return self


class Variant(Settings):
    """A further experiment in the same run, which changes one thing."""

    methods: Methods | None = None
    """Default: the main methods. An entry named as one of them starts from its settings."""
    split: HoldOut | None = None
    languages: Literal["true", "shuffled", "leaked"] = "true"
    """Dealt to repositories at random, or with users' profiles built before the split."""
    note: str = ""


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
    """A search for each method's best NDCG on validation. It never reads the test pairs."""

    trials: int = Field(20, ge=1, le=10_000)
    protocol: Literal["sampled", "full"] = "sampled"
    spaces: dict[str, dict[str, Range]]


class ExperimentConfig(Config):
    """Each of `methods` is fitted for each seed, and each of the paper's at each of `dims`."""

    paper: Literal["lrpncf"] = "lrpncf"
    data: Data
    split: HoldOut = Field(default_factory=HoldOut)
    methods: Methods = Field(min_length=1)
    seeds: Annotated[list[Seed], ONE_OR_MANY, ASCENDING] = Field([0, 1, 2], min_length=1)
    dims: Annotated[list[Dim], ONE_OR_MANY, ASCENDING] = Field([8], min_length=1)
    top_k: Annotated[list[Count], ONE_OR_MANY, ASCENDING] = Field([10], min_length=1)
    epochs: Count | None = None
    """For each of the paper's methods that does not give its own. Default: each class's."""
    max_epochs: Count | None = None
    """A cap on every method's epochs, which `--quick` sets."""
    claims: bool = False
    """Whether to judge the paper's claims."""
    reference: str = "LRPNCF"
    """The method that the others are compared with, user by user."""
    variants: dict[str, Variant] = Field(default_factory=dict)
    tuning: Tuning | None = None

    @model_validator(mode="after")
    def _methods_are_sound(self) -> Self:
        if "main" in self.variants:
            raise ValueError("variants: `main` names the experiment itself. Choose another name.")
        known = {
            label: entry
            for name in ("main", *self.variants)
            for label, entry in self.methods_of(name).items()
        }
        if self.reference != "LRPNCF" and self.reference not in known:
            raise ValueError(f"reference: no such method.{did_you_mean(self.reference, known)}")
        for label, space in self.tuning.spaces.items() if self.tuning else ():
            if label not in known:
                raise ValueError(
                    f"tuning.spaces.{label}: no such method.{did_you_mean(label, known)}"
                )
            for key, values in space.items():
                for value in values.choices or (values.low, values.high):
                    check_methods({label: {**known[label], key: value}}, MODELS)
        return self

    def methods_of(self, experiment: str) -> dict[str, dict[str, Any]]:
        """The `model` and settings of each method of "main" or of a variant."""
        main = check_methods(self.methods, MODELS)
        changed = None if experiment == "main" else self.variants[experiment].methods
        if changed is None:
            return main
        merged = {
            label: {**main.get(str((entry or {}).get("model", label)), {}), **(entry or {})}
            for label, entry in changed.items()
        }
        return check_methods(merged, MODELS)

    def quickened(self) -> Self:
        tuning = self.tuning and self.tuning.model_copy(update={"trials": 2})
        less = {"seeds": self.seeds[:1], "max_epochs": QUICK_EPOCHS, "tuning": tuning}
        return self.model_copy(update=less)
