"""What a config of the Seren2vec experiment may say. Nothing heavy is imported here."""

import itertools
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from reprec._core.method_key import MAIN
from reprec._core.metric_names import COLLABORATOR_METRICS, LIST_METRICS, NEED_EXPECTED
from reprec._core.settings import ASCENDING, ONE_OR_MANY, Seeded, Settings
from reprec._runner import shared_keys
from reprec._runner.datasets import Source
from reprec._runner.models import Method
from reprec._runner.outside import is_import_path
from reprec._runner.shared_keys import Config
from reprec.errors import did_you_mean
from reprec.seren2vec.experiment.catalogue import CATALOGUE
from reprec.seren2vec.settings import MODELS, ExpectedSettings, MeasureSettings

Years = tuple[int, int]
FIGURE_4 = ("Seren2vec", "DeepWalk", "Node2vec", "RWRW")
FIGURE_6 = ("Seren2vec", "TANGENT", "KFN")
"""The methods that the paper's text names for each figure. It does not name plain RWR."""
SENSITIVITY = ("walk_length", "walks", "dim", "window")
"""The settings of its Figure 5."""
PAPER_TEST_YEARS = (2013, 2017)
QUICK = {"walks": 2, "betweenness_sources": 1024}
QUICK_TARGETS = 2000
"""With these, the main config takes minutes and not hours."""


class StandIn(Seeded):
    """The size of the simulated corpus that runs until the real one is fetched."""

    authors: int = Field(2500, ge=100, le=2_000_000)


class Data(Source):
    """Where the papers come from."""

    stand_in: StandIn | None = None
    aliases: str | None = None

    @model_validator(mode="after")
    def _files_hold_papers(self) -> Self:
        self._check_files("papers")
        return self


class Sweep(Settings):
    """Some of the methods again, at every point of `grid` and at each of `points`."""

    methods: list[str] = Field(min_length=1)
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    points: list[dict[str, Any]] = Field(default_factory=list)

    def changes(self) -> list[dict[str, Any]]:
        """The settings to change, for each fit."""
        return (combinations(self.grid) if self.grid else []) + self.points


class Headline(shared_keys.Headline):
    protocol: Literal["new", "all"] = "new"
    metric: str = "precision"


class Tuning(shared_keys.Tuning):
    """On the config's `test` years or, with `then_test`, on the last of its training years."""

    protocol: Literal["new", "all"] = "new"
    metric: str = "precision"


class ExperimentConfig(Config):
    """Each of `methods` is fitted on the `train` years, and scored on the `test` years."""

    paper: Literal["seren2vec"] = "seren2vec"
    data: Data
    train: Years | None = None
    """Default: every year before the test years."""
    test: Years | None = None
    """Default: the last years, which hold about a fifth of the papers."""
    other_tests: list[Years] = Field(default_factory=list)
    """Further test windows for the same fits."""
    metrics: Annotated[list[str], ONE_OR_MANY] = Field(["stranger_hits", "commonest"])
    headline: Headline = Field(default_factory=Headline)
    tuning: Tuning | None = None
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
    experts: int = Field(0, ge=0)
    """Titles of the first test year to ask `CollaboratorRanker` about, for "author found"."""
    portrait: bool = False
    """Whether to picture the first method: topics, scores, a map and one neighbourhood."""
    portrait_author: str | None = None
    topic_search: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    """A grid of LDA settings, scored by agreement with the training papers' area labels."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        self._check_years()
        if self.brief and (self.claims or self.portrait):
            raise ValueError("`claims` and `portrait` need the paper's metrics: remove `brief`.")
        for key, chosen in ("headline", self.headline), ("tuning", self.tuning):
            if chosen and chosen.protocol == "new" and chosen.metric in NEED_EXPECTED:
                raise ValueError(f"{key}: {chosen.metric} needs `protocol: all`.")
        tunable = [name for name in COLLABORATOR_METRICS if name not in LIST_METRICS]
        if self.tuning and self.tuning.metric not in tunable:
            raise ValueError(f"tuning.metric: use one of {', '.join(tunable)}.")
        self._check_metrics(self.all_metrics, COLLABORATOR_METRICS)
        known = {key for settings in MODELS.values() for key in settings.model_fields}
        for key in self.defaults:
            if key not in known:
                raise ValueError(f"defaults.{key}: unknown setting.{did_you_mean(key, known)}")
        for point in combinations(self.topic_search):
            MeasureSettings.parse(point, "topic_search.")
        if self.evaluator.seed + self.evaluator_seeds > 2**31:
            raise ValueError("evaluator.seed: too large for this many evaluator_seeds.")
        main = [method for method in self.all_methods() if method.experiment == MAIN]
        entries = {method.label: {"model": method.model, **method.settings} for method in main}
        self._check_labels(entries, CATALOGUE, papers_method="Seren2vec")
        return self

    def _check_years(self) -> None:
        for key, window in [("test", self.test), *(("other_tests", t) for t in self.other_tests)]:
            earlier = self.train or (0, 0)
            if window and not earlier[0] <= earlier[1] < window[0] <= window[1]:
                raise ValueError(f"train and {key}: each is [first, last], and {key} comes later.")

    @property
    def headline_length(self) -> int:
        return self.lengths[0]

    @property
    def all_metrics(self) -> list[str]:
        """Every metric of the run."""
        return self._metrics_with(["precision", "recall", "unexpectedness", "value", "serendipity"])

    def all_methods(self) -> list[Method]:
        """The main methods, then those of the sweeps."""
        methods = [self._method(MAIN, label, {}) for label in self.methods]
        for name, sweep in self.sweeps.items():
            if name == MAIN:
                raise ValueError("sweeps.main: that names the methods themselves. Choose another.")
            if not sweep.changes():
                raise ValueError(f"sweeps.{name}: give a `grid` or some `points`.")
            for label in sweep.methods:
                if label not in self.methods:
                    raise ValueError(f"sweeps.{name}.methods: {label!r} is not under `methods`.")
                methods += [self._method(name, label, change) for change in sweep.changes()]
        return list({method.key: method for method in methods}.values())

    def _method(self, experiment: str, label: str, change: dict[str, Any]) -> Method:
        entry = {**self._defaults_of(label), **(self.methods[label] or {}), **change}
        settings = CATALOGUE.check(label, entry)
        return Method(experiment, label, settings.pop("model"), settings, change)

    def _defaults_of(self, label: str) -> dict[str, Any]:
        model = str((self.methods[label] or {}).get("model", label))
        if model == "FrequentCoauthors":  # the control filters by the evaluator's own expected set
            return dict(self.evaluator)
        kind = MODELS.get(model, Settings)
        if is_import_path(model):  # it may be a subclass of one of ours
            kind = getattr(CATALOGUE.model_class(model), "settings_type", Settings)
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
        return super().quickened().model_copy(update=less)


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every choice of one value for each key."""
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
