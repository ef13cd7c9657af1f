"""The tidy tables that an experiment computes, and whom each method is compared with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from reprec._core.method_key import Key
from reprec._core.metric_names import LOWER_IS_BETTER
from reprec._core.statistics import CLAIM_COLUMNS
from reprec._runner.models import Method, is_own
from reprec._runner.shared_keys import Config


@dataclass(frozen=True)
class Outcome:
    """The report is built from these alone."""

    results: pd.DataFrame
    tables: dict[str, pd.DataFrame]
    """Among them `methods`, from `methods_table`."""
    claims: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=CLAIM_COLUMNS))
    enough_data: bool = True
    """Whether there were enough independent users to carry a verdict."""


def methods_table(methods: Sequence[Method]) -> pd.DataFrame:
    """What a report needs to know of each method: the `model` that it names."""
    rows = [(*method.key, method.model) for method in methods]
    return pd.DataFrame(rows, columns=[*Key._fields, "model"])


def choose_reference(
    config: Config, papers_method: str, methods: Sequence[Method], headline: Mapping[Key, float]
) -> str | None:
    """The config's reference, else the paper's method, else the baseline with the best `headline`.

    The baselines are all but the first method and the user's own.
    """
    if config.reference is not None:
        return config.reference
    if not config.brief and any(method.label == papers_method for method in methods):
        return papers_method
    ours = [method for method in methods if not is_own(method.model)]
    baselines = [method for method in ours if method.label != methods[0].label]
    if not baselines and len(ours) < len(methods):  # then any but the user's first method
        first_own = next(method.label for method in methods if is_own(method.model))
        baselines = [method for method in methods if method.label != first_own]
    if not baselines:
        return None
    sign = -1 if config.headline_metric in LOWER_IS_BETTER else 1
    return max(baselines, key=lambda method: sign * headline[method.key]).label


def references_among(keys: Sequence[Key], label: str | None) -> dict[Key, Key]:
    """For methods that share a split: each one's reference, which has that `label`.

    It is taken from the first experiment that has it, at the same setting if it ran at that.
    """
    found = [key for key in keys if key.method == label]
    if not found:
        return {}
    by_setting = {key.setting: key for key in found if key.experiment == found[0].experiment}
    return {key: by_setting.get(key.setting, found[0]) for key in keys}
