"""From a config to its splits and its fits, with every check made before the first fit."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from reprec._runner.config import build_model, model_class
from reprec._runner.jobs import Job
from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.split import Split
from reprec.lrpncf.experiment.config import PAPER_METHODS, ExperimentConfig, HoldOut, Variant
from reprec.lrpncf.experiment.job import LeakedProfiles
from reprec.lrpncf.pncf.features import gather_features

_SEEDLESS = ("PopN", "Trending", "ItemKNN", "EASE")
_SWEPT = (*PAPER_METHODS[:-1], "PNCF")
_COST = {"GMF": 1, "LRPNCF": 2, "PNCF": 2, "NeuMF": 3, "RepoRanker": 10}


@dataclass(frozen=True)
class Arm:
    """One method at one setting in one experiment. Its seeds are averaged."""

    experiment: str
    method: str
    setting: str
    model: str
    settings: dict[str, Any]
    seeds: list[int]
    """Empty for a model that draws nothing."""
    split: Split
    hold_out: HoldOut

    @property
    def key(self) -> tuple[str, str, str]:
        return self.experiment, self.method, self.setting

    def job(self, function: Callable[..., Any], changes: dict[str, Any], *options: Any) -> Job:
        """`function` on this arm's split and model, with `changes` to its settings."""
        settings = self.settings | changes
        code = (model_class("lrpncf", self.model).__module__,)
        cost = _COST.get(self.model, 0.3) * (3 + settings.get("dim", 8)) ** 0.7
        label = " ".join([*self.key, *(f"{name}={value}" for name, value in changes.items())])
        arguments = self.split, self.model, settings, *options, self.hold_out.negatives
        return Job(label, function, arguments, code, cost)


def plan(config: ExperimentConfig, data: Interactions) -> list[Arm]:
    """Every arm of the main experiment and its variants that `data` allows."""
    arms, splits = [], {}
    for experiment, variant in {"main": Variant(), **config.variants}.items():
        hold_out = variant.split or config.split
        if hold_out not in splits:
            splits[hold_out] = _split(data, hold_out)
        split = _with_languages(splits[hold_out], data, variant.languages)
        for method, entry in config.methods_of(experiment).items():
            if needs_languages(entry) and not len(data.languages):
                continue
            model = entry.pop("model")
            for setting, settings in _settings(config, experiment, model, entry).items():
                seeds = _checked_seeds(config, method, model, settings, split)
                arms.append(
                    Arm(experiment, method, setting, model, settings, seeds, split, hold_out)
                )
    if not arms:
        raise ConfigError("Every method of this config needs languages. Set data.languages.")
    return arms


def needs_languages(entry: dict[str, Any]) -> bool:
    """Whether a config's method cannot run on data without languages."""
    features = entry.get("features", ["languages"] if entry["model"] == "LRPNCF" else [])
    return entry["model"] == "LRMF" or (entry["model"] in _SWEPT and "languages" in features)


def _split(data: Interactions, hold_out: HoldOut) -> Split:
    if hold_out.hold_out == "time":
        split = data.cut_at(hold_out.cut, hold_out.seed)
    else:
        split = data.leave_one_out(hold_out.seed, newest=hold_out.hold_out == "newest")
    split = split.for_validation() if hold_out.part == "validation" else split
    return split if hold_out.keep_order else split.without_order()


def _with_languages(split: Split, data: Interactions, languages: str) -> Split:
    train = split.train
    if languages == "shuffled":
        dealt = np.random.default_rng(split.seed).permutation(len(data.repos))
        train = replace(train, repo_languages=data.repo_languages[dealt])
    if languages == "leaked":
        parts = {field.name: getattr(train, field.name) for field in fields(train)}
        train = LeakedProfiles(**parts, profiles=data.user_languages)
    return split if train is split.train else replace(split, train=train)


def _settings(
    config: ExperimentConfig, experiment: str, model: str, entry: dict[str, Any]
) -> dict[str, dict[str, Any]]:
    """A method's settings by the name of each: one for each dimension, for the paper's methods."""
    if model in _SWEPT and config.epochs:
        entry = {"epochs": config.epochs, **entry}
    accepted = inspect.signature(model_class("lrpncf", model)).parameters
    if "threads" in accepted:
        entry = {"threads": 1, **entry}  # the fits are what runs side by side
    epochs = accepted.get("epochs")
    if config.max_epochs and epochs and isinstance(entry.get("epochs", epochs.default), int):
        entry["epochs"] = min(entry.get("epochs", epochs.default), config.max_epochs)
    if model not in _SWEPT:
        return {"default": entry}
    swept = config.dims if experiment == "main" and not config.tuning else config.dims[:1]
    dims = [entry["dim"]] if "dim" in entry else swept
    return {f"dim={dim}": {**entry, "dim": dim} for dim in dims}


def _checked_seeds(
    config: ExperimentConfig, method: str, model: str, settings: dict[str, Any], split: Split
) -> list[int]:
    made = build_model("lrpncf", method, model, settings)
    if model in ("PNCF", "LRPNCF"):
        gather_features(split.train, made.settings, {}, {})
    seeded = "seed" in inspect.signature(type(made)).parameters and "seed" not in settings
    return config.seeds if seeded and model not in _SEEDLESS else []
