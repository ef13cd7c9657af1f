"""A user's own models and metrics: importing them, their mistakes, and edits to their code."""

import contextlib
import importlib
import os
import sys
import sysconfig
import time
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from reprec._core.metric_names import Metric, name_of
from reprec.errors import ConfigError, ReprecError, did_you_mean

Stamps = dict[str, list[int]]

_IMPORTED_AT = time.time_ns()
"""No user's module is imported before this one, so only a newer file may differ from its code."""
_OUR_FILES = (
    f"{Path(__file__).parents[1]}{os.sep}",
    contextlib.__file__,
    importlib.__file__,
    "<frozen",
)
"""How the names begin of the files through which a user's code is reached."""


def is_import_path(name: str) -> bool:
    """Whether `name` is `package.module:Name`, and not the name of something of ours."""
    return ":" in name or "." in name


@contextlib.contextmanager
def working_folder() -> Iterator[None]:
    """Let a user's code import from the working folder, which is searched last, and only now."""
    folder = str(Path.cwd())
    if folder in sys.path:
        yield
        return
    sys.path.append(folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


@contextlib.contextmanager
def mistakes_of(name: str) -> Iterator[None]:
    """Turn an error in the code of `name` into a message, with its traceback less our own lines."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(_OUR_FILES)]
        if isinstance(error, ReprecError) and not theirs:
            raise ReprecError(f"{name}: {error}") from None
        lines = [*traceback.format_list(theirs), *traceback.format_exception_only(error)]
        raise ConfigError(f"{name} failed:\n{''.join(lines).rstrip()}") from error


def import_named(path: str, kind: str) -> Any:
    """The model or metric (`kind`) at `package.module:Name`, or at `folder/module.py:Name`."""
    failure = f"cannot import the {kind} {path!r}"
    place, _, name = path.rpartition(":" if ":" in path else ".")
    parts = Path(place.removesuffix(".py")).parts
    module = _import(".".join(parts)) if name != "py" else None
    if module is None:
        raise ConfigError(
            f"{failure}. Write it as module:Name, with the module in the working folder or "
            "installed."
        )
    if hasattr(module, name):
        return getattr(module, name)
    own_file = Path(*parts).with_suffix(".py")
    if own_file.is_file() and own_file.absolute() != Path(getattr(module, "__file__", None) or ""):
        raise ConfigError(f"{failure}: an installed module has the name of {own_file}. Rename it.")
    raise ConfigError(f"{failure}: {place} has no {name}.{did_you_mean(name, dir(module))}")


def _import(name: str) -> ModuleType | None:
    """The module, or None if there is none of that name."""
    if not all(name.split(".")):
        return None
    with working_folder(), mistakes_of(f"Importing {name}"):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if f"{name}.".startswith(f"{error.name}."):
                return None
            raise  # the module is there, and lacks something that it imports


def find_metric(name: str) -> Metric:
    """A config's metric: a name of ours as it is, or the function at `module:function`."""
    if ":" not in name:
        return name
    function = import_named(name, "metric")
    if not callable(function):
        raise ConfigError(f"the metric {name!r} is not a function.")

    def metric(recommended: list[str], relevant: set[str]) -> float:
        with mistakes_of(f"The metric {name}"):
            return function(recommended, relevant)

    metric.__name__ = name_of(function)
    return metric


def stamp_loaded_code() -> Stamps | None:
    """The size and times of the file of each module that is loaded now, however it was imported.

    An installed package counts by its top file, which an upgrade rewrites. If a file has changed
    since this process began, it is not known which version ran, and there are no stamps.
    """
    installed = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
    stamps = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")  # which wakes no lazy module
        if isinstance(file, str) and not ("." in name and file.startswith(installed)):
            stamps[file] = _stamp(file)
    if any(stamp and stamp[-1] > _IMPORTED_AT for stamp in stamps.values()):
        return None
    return stamps


def is_unchanged(stamps: Mapping[str, list[int]] | None) -> bool:
    """Whether every file is still as `stamp_loaded_code` found it."""
    return stamps is not None and all(_stamp(file) == stamp for file, stamp in stamps.items())


def _stamp(file: str) -> list[int]:
    try:
        status = Path(file).stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
