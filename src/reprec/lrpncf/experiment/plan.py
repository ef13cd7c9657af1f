"""From a config to its methods and their splits, with every check made before the first fit."""

import inspect
from dataclasses import dataclass
from typing import Any

from reprec._core.method_key import MAIN
from reprec._runner.models import Method
from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions, Split
from reprec.lrpncf.experiment.catalogue import CATALOGUE, WITH_DIMENSIONS
from reprec.lrpncf.experiment.config import ExperimentConfig, HoldOut, Variant
from reprec.lrpncf.experiment.splits import make_splits, soundest, with_languages
from reprec.lrpncf.pncf.features import gather_features


@dataclass(frozen=True)
class Plan:
    """Every method of the main experiment and its variants that the data allows."""

    methods: list[Method]
    hold_outs: dict[str, HoldOut]
    """By experiment. Those with equal hold-outs test the same users, and can be compared."""
    splits: dict[str, list[Split]]
    """By experiment: one for each seed of its hold-out."""


def make_plan(config: ExperimentConfig, data: Interactions) -> Plan:
    """Split `data` for each experiment, and build each model once to check its settings."""
    plan, shared = Plan([], {}, {}), {}
    for experiment, variant in {MAIN: Variant(), **config.variants}.items():
        hold_out, _ = soundest(data, variant.split or config.split)
        name = hold_out.model_dump_json()
        if name not in shared:
            shared[name] = make_splits(data, hold_out)
        plan.hold_outs[experiment] = hold_out
        plan.splits[experiment] = [with_languages(s, data, variant.languages) for s in shared[name]]
        for label, entry in config.methods_of(experiment).items():
            if len(data.languages) or not needs_languages(entry):
                plan.methods.extend(_at_each_dimension(config, experiment, label, entry))
    if not plan.methods:
        raise ConfigError("Every method of this config needs languages. Set data.languages.")
    for method in plan.methods:
        model = CATALOGUE.build(method)
        if method.model in ("PNCF", "LRPNCF"):  # its features may need what the data lacks
            gather_features(plan.splits[method.experiment][0].train, model.settings, {}, {})
    return plan


def needs_languages(entry: dict[str, Any]) -> bool:
    """Whether a config's method cannot run on data without languages."""
    if entry["model"] in ("PNCF", "LRPNCF"):
        usual = CATALOGUE.settings_types[entry["model"]].model_fields["features"].default
        return "languages" in entry.get("features", usual)
    return entry["model"] == "LRMF"


def _at_each_dimension(
    config: ExperimentConfig, experiment: str, label: str, entry: dict[str, Any]
) -> list[Method]:
    """One of the paper's methods at each of the config's `dims`; any other method once."""
    settings = dict(entry)
    model = settings.pop("model")
    if model in WITH_DIMENSIONS and config.epochs:
        settings.setdefault("epochs", config.epochs)
    epochs = inspect.signature(CATALOGUE.model_class(model)).parameters.get("epochs")
    if config.max_epochs and epochs:
        wanted = settings.get("epochs", epochs.default)
        if isinstance(wanted, int):
            settings["epochs"] = min(wanted, config.max_epochs)
    if model not in WITH_DIMENSIONS:
        return [Method(experiment, label, model, settings)]

    if "dim" in settings:
        dims = [settings["dim"]]
    elif config.brief and "dims" not in config.model_fields_set:  # the model's own default
        return [Method(experiment, label, model, settings)]
    else:
        dims = config.dims if experiment == MAIN and not config.tuning else config.dims[:1]
    return [Method(experiment, label, model, settings | {"dim": d}, {"dim": d}) for d in dims]
