"""What a config of the Seren2vec experiment may say. Nothing heavy is imported here."""

import itertools
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from reprec._core.settings import ASCENDING, ONE_OR_MANY, Seeded, Settings
from reprec._runner.config import Config, check_methods, import_class, is_import_path
from reprec._runner.datasets import Source
from reprec.errors import did_you_mean
from reprec.seren2vec.settings import MODELS, ExpectedSettings, MeasureSettings

Years = tuple[int, int]
FIGURE_4 = ("Seren2vec", "DeepWalk", "Node2vec", "RWR", "RWRW")
FIGURE_6 = ("Seren2vec", "TANGENT", "KFN")
SENSITIVITY = ("walk_length", "walks", "dim", "window")
QUICK = {"walks": 2, "betweenness_sources": 1024}
QUICK_TARGETS = 2000


class StandIn(Seeded):
    """The size of the simulated corpus that runs until the real one is fetched."""

    authors: int = Field(2500, ge=100, le=2_000_000)


class Data(Source):
    """Where the papers come from."""

    name: Literal["dblp"] | None = None
    stand_in: StandIn | None = None
    aliases: str | None = None


class Sweep(Settings):
    """Some of the methods again, at every point of `grid` and at each of `points`."""

    methods: list[str] = Field(min_length=1)
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    points: list[dict[str, Any]] = Field(default_factory=list)

    def changes(self) -> list[dict[str, Any]]:
        """The settings to change, for each fit."""
        return (combinations(self.grid) if self.grid else []) + self.points


class Arm(NamedTuple):
    """One fit. `label` is its name under `methods`, and `change` what a sweep did to it."""

    experiment: str
    label: str
    change: dict[str, Any]
    model: str
    settings: dict[str, Any]

    @property
    def method(self) -> str:
        """The class's name."""
        return self.model.replace(":", ".").rpartition(".")[2]

    @property
    def point(self) -> str:
        """`change` as text."""
        return " ".join(f"{key}={value}" for key, value in self.change.items())

    @property
    def setting(self) -> str:
        """What tells this fit from others of its class."""
        return " ".join(filter(None, [self.label * (self.label != self.method), self.point]))


class ExperimentConfig(Config):
    """Each of `methods` is fitted on the `train` years, and judged on the `test` years."""

    paper: Literal["seren2vec"] = "seren2vec"
    data: Data
    train: Years
    test: Years
    other_tests: list[Years] = Field(default_factory=list)
    """Further test windows for the same fits."""
    methods: dict[str, dict[str, Any] | None] = Field(min_length=1)
    defaults: dict[str, Any] = Field(default_factory=dict)
    """Settings for every method that has them and does not give its own."""
    sweeps: dict[str, Sweep] = Field(default_factory=dict)
    lengths: Annotated[list[Annotated[int, Field(ge=1, le=1000)]], ONE_OR_MANY, ASCENDING] = Field(
        [5], min_length=1
    )
    """List lengths N. The shortest is the headline."""
    targets: int | None = Field(None, ge=1)
    """A fixed sample of the authors to recommend for. Default: all who have a co-author."""
    evaluator: ExpectedSettings = Field(default_factory=ExpectedSettings)
    evaluator_seeds: int = Field(1, ge=1, le=100)
    """Further seeds show how much the figures depend on the evaluator's topics."""
    claims: list[Literal["methods", "mix", "steady"]] = Field(default_factory=list)
    """Which of the paper's claims to judge."""
    newcomers: int = Field(0, ge=0)
    """Authors to leave out of a further fit of `CollaboratorRanker`, and then recommend for."""
    portrait: bool = False
    """Whether to picture the first method: topics, scores, a map and one neighbourhood."""
    portrait_author: str | None = None
    topic_search: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    """A grid of LDA settings, scored by agreement with the training papers' area labels."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for key, (first, last) in [
            ("test", self.test),
            *(("other_tests", t) for t in self.other_tests),
        ]:
            if not self.train[0] <= self.train[1] < first <= last:
                raise ValueError(f"train and {key}: each is [first, last], and {key} comes later.")
        known = {key for settings in MODELS.values() for key in settings.model_fields}
        for key in self.defaults.keys() - known:
            raise ValueError(f"defaults.{key}: unknown setting.{did_you_mean(key, known)}")
        for point in combinations(self.topic_search):
            MeasureSettings.parse(point, "topic_search.")
        if self.evaluator.seed + self.evaluator_seeds > 2**31:
            raise ValueError("evaluator.seed: too large for this many evaluator_seeds.")
        self.arms()
        return self

    def arms(self) -> list[Arm]:
        """Every fit: the methods, then the sweeps."""
        arms = [self._arm("main", label, {}) for label in self.methods]
        for name, sweep in self.sweeps.items():
            if name == "main":
                raise ValueError("sweeps.main: that names the methods themselves. Choose another.")
            if not sweep.changes():
                raise ValueError(f"sweeps.{name}: give a `grid` or some `points`.")
            for label in set(sweep.methods) - self.methods.keys():
                raise ValueError(f"sweeps.{name}.methods: {label!r} is not under `methods`.")
            arms += [
                self._arm(name, m, change) for m in sweep.methods for change in sweep.changes()
            ]
        return arms

    def _arm(self, experiment: str, label: str, change: dict[str, Any]) -> Arm:
        entry = {**self._defaults_of(label), **(self.methods[label] or {}), **change}
        settings = check_methods({label: entry}, MODELS)[label]
        return Arm(experiment, label, change, settings.pop("model"), settings)

    def _defaults_of(self, label: str) -> dict[str, Any]:
        model = str((self.methods[label] or {}).get("model", label))
        if model == "FrequentCoauthors":  # the control filters by the evaluator's own expected set
            return dict(self.evaluator)
        kind = MODELS.get(model, Settings)
        if is_import_path(model):  # it may be a subclass of one of ours
            kind = getattr(import_class(model), "settings_type", Settings)
        return {key: value for key, value in self.defaults.items() if key in kind.model_fields}

    def quickened(self) -> Self:
        methods = {
            label: {key: value for key, value in (entry or {}).items() if key not in QUICK}
            for label, entry in self.methods.items()
        }
        sweeps = {
            name: sweep.model_copy(update={"grid": sweep.grid | {"walks": [1, 2]}})
            for name, sweep in self.sweeps.items()
            if "walks" in sweep.grid
        }
        sampled = {"betweenness_sources": QUICK["betweenness_sources"]}
        less = {
            "methods": methods,
            "defaults": self.defaults | QUICK,
            "sweeps": self.sweeps | sweeps,
            "targets": min(self.targets or QUICK_TARGETS, QUICK_TARGETS),
            "evaluator": self.evaluator.model_copy(update=sampled),
            "evaluator_seeds": 1,
        }
        return self.model_copy(update=less)


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every choice of one value for each key."""
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
