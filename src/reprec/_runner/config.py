"""Experiment configs: YAML in, validated settings out. Nothing heavy is imported here."""

import importlib
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from ruamel.yaml import YAML, YAMLError

from reprec._core.settings import Settings
from reprec.errors import ConfigError, did_you_mean

PAPERS = ("lrpncf", "seren2vec")
MAX_CONFIG_BYTES = 1_000_000
MAX_CONFIG_VALUES = 100_000


class Config(Settings):
    """What each paper's config class builds on."""

    paper: Literal["lrpncf", "seren2vec"]
    """Which experiment this config drives."""

    def quickened(self) -> Self:
        """The same data and methods at a fraction of the cost, for `--quick`."""
        raise NotImplementedError


def shipped_configs() -> dict[str, Path]:
    """The configs that come with reprec, by name."""
    package = Path(__file__).parents[1]
    folder = package / "configs"  # in a wheel; a checkout keeps them at its root
    folder = folder if folder.is_dir() else package.parents[1] / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_config(name: str) -> Path:
    """The config file at the path `name`, or the shipped one of that name."""
    if Path(name).is_file():
        return Path(name)
    shipped = shipped_configs()
    if name not in shipped:
        raise ConfigError(f"{name}: no such config file. Shipped configs: {', '.join(shipped)}.")
    return shipped[name]


def load_config(
    path: Path, overrides: Iterable[str] = (), *, quick: bool = False, paper: str | None = None
) -> Config:
    """Read and validate a config. `overrides` are `key=value` texts, and win over `quick`."""
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise ConfigError(f"{path} is over {MAX_CONFIG_BYTES:,} bytes, too large for a config.")
    values = _parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise ConfigError(f"{path} is not a config: it should hold `key: value` lines.")
    overrides = list(overrides)
    values = with_overrides(values, overrides)
    named = values.setdefault("paper", paper)
    if named not in PAPERS or paper not in (None, named):
        raise ConfigError(f"{path}: paper: should be {paper or ' or '.join(PAPERS)}, not {named}.")
    kind = importlib.import_module(f"reprec.{named}.experiment.config").ExperimentConfig
    config: Config = kind.parse(values, f"{path}: ")
    if quick:
        values = with_overrides(config.quickened().model_dump(mode="json"), overrides)
        config = kind.parse(values, f"{path}: ")
    return config


def with_overrides(values: dict[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """`values` with each `dotted.key=value` applied; a value is read as YAML.

    >>> with_overrides({"a": {"b": 1}}, ["a.c=1e-3", "d=[1, 2]"])
    {'a': {'b': 1, 'c': 0.001}, 'd': [1, 2]}
    """

    def put(tree: Any, keys: list[str], value: Any) -> Any:
        if not keys:
            return value
        tree = tree if isinstance(tree, dict) else {}
        return {**tree, keys[0]: put(tree.get(keys[0]), keys[1:], value)}

    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals or not key.strip():
            raise ConfigError(f"--set {override}: write it as key=value.")
        values = put(values, key.strip().split("."), _parse_yaml(text, f"--set {key}"))
    return values


def _parse_yaml(text: str | bytes, where: str) -> Any:
    try:
        values = YAML(typ="safe", pure=True).load(text)
    except RecursionError:
        raise ConfigError(f"{where} is nested too deeply for a config.") from None
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise ConfigError(
            f"{where}{f', line {mark.line + 1}' if mark else ''}: {problem}."
        ) from None
    pending = [values]
    for _ in range(MAX_CONFIG_VALUES):  # aliases can multiply a small file, or loop
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        if not pending:
            return values
    raise ConfigError(f"{where} expands to over {MAX_CONFIG_VALUES:,} values.")


def check_methods(
    methods: Mapping[str, Mapping[str, Any] | None], catalogue: Mapping[str, type[Settings]]
) -> dict[str, dict[str, Any]]:
    """Validate a config's `label: settings` entries, and give each its `model`.

    `model` defaults to the label. It is a name in `catalogue`, or `package.module:Class`.
    """
    checked = {}
    for label, entry in methods.items():
        settings = dict(entry or {})
        model = str(settings.pop("model", label))
        if model in catalogue:
            catalogue[model].parse(settings, f"{label}.")
        elif is_import_path(model):
            import_class(model)
        else:
            raise ConfigError(
                f"{label}: unknown model {model!r}.{did_you_mean(model, catalogue)} Use one of "
                f"{', '.join(catalogue)}, or `model: package.module:Class` for your own."
            )
        checked[label] = {"model": model, **settings}
    return checked


def is_import_path(model: str) -> bool:
    """Whether `model` names a user's class and not one of ours."""
    return ":" in model or "." in model


def model_class(paper: str, model: str) -> Any:
    """The class that a config's `model` names."""
    if is_import_path(model):
        return import_class(model)
    return getattr(importlib.import_module(f"reprec.{paper}"), model)


def build_model(paper: str, label: str, model: str, settings: Mapping[str, Any]) -> Any:
    """An unfitted model, made early so that a wrong setting stops a run before any long work."""
    cls = model_class(paper, model)
    try:
        return cls(**settings)
    except TypeError as error:
        raise ConfigError(f"{label}: {model} does not take these settings ({error}).") from None


def import_class(path: str) -> Any:
    """The class at `package.module:Class`; the working folder is searched last."""
    module, _, name = path.rpartition(":" if ":" in path else ".")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        cls = getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, SyntaxError, TypeError, ValueError) as error:
        raise ConfigError(f"cannot import the model {path!r}: {error}.") from None
    if not (hasattr(cls, "fit") and hasattr(cls, "score")):
        raise ConfigError(f"the model {path!r} needs a `fit` and a `score` method.")
    return cls
