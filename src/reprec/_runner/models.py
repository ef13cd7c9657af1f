"""A config's methods: which class each names, its settings for each seed, and its fit."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from reprec._core.method_key import DEFAULT, Key
from reprec._core.settings import Settings
from reprec._runner.outside import import_named, is_import_path, mistakes_of
from reprec.errors import ConfigError, did_you_mean


@dataclass(frozen=True)
class Method:
    """One entry of `methods`, at one setting, in one experiment."""

    experiment: str
    label: str
    model: str
    settings: dict[str, Any]
    change: dict[str, Any] = field(default_factory=dict)
    """Those of the settings that tell it from others with the same label: a point of a sweep."""

    @property
    def setting(self) -> str:
        """`change` as text."""
        return " ".join(f"{name}={value}" for name, value in self.change.items()) or DEFAULT

    @property
    def key(self) -> Key:
        return Key(self.experiment, self.label, self.setting)


def is_own(model: str) -> bool:
    """Whether a config's `model` names a class of the user's."""
    return is_import_path(model) and not model.startswith("reprec.")


@dataclass(frozen=True)
class Catalogue:
    """The models that a paper's configs can name, beside any class at `package.module:Class`."""

    package: ModuleType
    """It has a class for each name in `settings_types`."""
    settings_types: Mapping[str, type[Settings]]
    wrappers: Mapping[str, str] = field(default_factory=dict)
    """The paths of further classes, which only an experiment uses, by their names."""

    def check(self, label: str, entry: Mapping[str, Any] | None) -> dict[str, Any]:
        """A validated `label: settings` entry, with its `model`, which defaults to the label."""
        settings = dict(entry or {})
        model = str(settings.pop("model", label))
        if model in self.settings_types:
            self.settings_types[model].parse(settings, f"{label}.")
        elif is_import_path(model):
            self.model_class(model)
        elif model not in self.wrappers:
            known = [*self.settings_types, *self.wrappers]
            raise ConfigError(
                f"{label}: unknown model {model!r}.{did_you_mean(model, known)} Use one of "
                f"{', '.join(known)}, or package.module:Class for your own."
            )
        return {"model": model, **settings}

    def model_class(self, model: str) -> Any:
        """The class that a config's `model` names."""
        if model in self.settings_types:
            return getattr(self.package, model)
        cls = import_named(self.wrappers.get(model, model), "model")
        if not (inspect.isclass(cls) and hasattr(cls, "fit") and hasattr(cls, "score")):
            raise ConfigError(f"the model {model!r} must be a class with `fit` and `score`.")
        return cls

    def whole_settings(self, model: str) -> set[str]:
        """The settings that are whole numbers. Of a user's own model, none is known to be."""
        fields = self.settings_types[model].model_fields if model in self.settings_types else {}
        return {name for name, about in fields.items() if about.annotation in (int, int | None)}

    def build(self, method: Method) -> Any:
        """An unfitted model, made early so that a wrong setting stops a run before long work."""
        cls = self.model_class(method.model)
        if method.model in self.settings_types:
            return cls(**method.settings)
        with mistakes_of(f"Making {method.label} with the settings {method.settings}"):
            return cls(**method.settings)

    def settings_by_seed(self, method: Method, seeds: Sequence[int]) -> list[dict[str, Any]]:
        """The settings of each of a method's fits. One that draws nothing is fitted once."""
        cls, settings = self.model_class(method.model), dict(method.settings)
        accepted = inspect.signature(cls).parameters
        if "threads" in accepted:
            settings["threads"] = settings.get("threads") or 1  # the fits run side by side
        fits = [settings]
        if seeds and "seed" in accepted and "seed" not in settings and getattr(cls, "_draws", True):
            fits = [settings | {"seed": seed} for seed in seeds]
        if method.model not in self.settings_types:
            return fits
        # With the defaults spelled out, equal fits are one job however a config words them.
        return [self.settings_types[method.model].parse(fit).model_dump() for fit in fits]

    def fit(self, model: str, settings: Mapping[str, Any], data: Any, **offered: Any) -> Any:
        """A new model fitted on `data`, and on those of `offered` that its `fit` names."""
        made = self.model_class(model)(**settings)
        accepted = inspect.signature(made.fit).parameters
        made.fit(data, **{name: value for name, value in offered.items() if name in accepted})
        return made

    def code_of(self, model: str) -> dict[str, Any]:
        """The arguments by which a `Job` knows the code of the model that it fits."""
        if model in self.settings_types:
            return {"code": (self.model_class(model).__module__,)}
        return {"outside": True}
