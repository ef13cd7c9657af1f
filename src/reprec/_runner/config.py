"""Experiment configs: YAML in, validated settings out. Nothing heavy is imported here."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from ruamel.yaml import YAML, YAMLError

from reprec._core.files import user_path
from reprec._runner.shared_keys import Config
from reprec.errors import ConfigError

MAX_CONFIG_BYTES = 1_000_000
MAX_CONFIG_VALUES = 100_000
"""Both limits are hundreds of times the largest shipped config."""


class HasConfig(Protocol):
    """A paper, as far as reading its configs goes."""

    @property
    def config_type(self) -> type[Config]: ...


def shipped_configs() -> dict[str, Path]:
    """The configs that come with reprec, by name."""
    package = Path(__file__).parents[1]
    folder = package / "configs"  # in a wheel; a checkout keeps them at its root
    folder = folder if folder.is_dir() else package.parents[1] / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_config(name: str) -> Path:
    """The config file at the path `name`, or the shipped one of that name."""
    path = user_path(name)
    if path.is_file():
        return path
    shipped = shipped_configs()
    if name not in shipped:
        raise ConfigError(f"{name}: no such config file. Shipped configs: {', '.join(shipped)}.")
    return shipped[name]


def read_config(
    path: Path, papers: Mapping[str, HasConfig], overrides: Iterable[str] = (), quick: bool = False
) -> Config:
    """Read and validate a config of one of `papers`. Where that is only one, it need not say so.

    `overrides` are `key=value` texts, and win over `quick`.
    """
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise ConfigError(f"{path} is over {MAX_CONFIG_BYTES:,} bytes, too large for a config.")
    values = _parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise ConfigError(f"{path} is not a config: it should hold `key: value` lines.")
    overrides = list(overrides)
    values = with_overrides(values, overrides)
    paper = values.setdefault("paper", next(iter(papers)) if len(papers) == 1 else None)
    if not isinstance(paper, str) or paper not in papers:
        raise ConfigError(f"{path}: paper: should be {' or '.join(papers)}, not {paper}.")
    config_type = papers[paper].config_type
    config = config_type.parse(values, f"{path}: ")
    if quick:
        values = with_overrides(config.quickened().model_dump(mode="json"), overrides)
        config = config_type.parse(values, f"{path}: ")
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
    except (YAMLError, KeyError, TypeError, ValueError) as error:  # it lets Python's own through
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        place = f"{where}, line {mark.line + 1}" if mark else where
        raise ConfigError(f"{place}: {problem}.") from None
    pending = [values]
    for _ in range(MAX_CONFIG_VALUES):  # aliases can multiply a small file, or loop
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        if not pending:
            return values
    raise ConfigError(f"{where} expands to over {MAX_CONFIG_VALUES:,} values.")
