"""A user's own models and metrics: importing them, and telling when their code has changed."""

import importlib
import sys
import sysconfig
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from reprec._core.metric_names import Metric
from reprec.errors import ConfigError

Stamps = dict[str, list[int]]

_IMPORTED_AT = time.time_ns()
"""No user's module is imported before this one, so only a newer file may differ from its code."""


def is_import_path(name: str) -> bool:
    """Whether `name` is `package.module:Name`, and not the name of something of ours."""
    return ":" in name or "." in name


@contextmanager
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


def import_named(path: str, kind: str) -> Any:
    """The model or metric (`kind`) at `package.module:Name`."""
    module, _, name = path.rpartition(":" if ":" in path else ".")
    try:
        with working_folder():
            return getattr(importlib.import_module(module.removesuffix(".py")), name)
    except (ImportError, AttributeError, SyntaxError, TypeError, ValueError) as error:
        raise ConfigError(
            f"cannot import the {kind} {path!r}: {error}. "
            "Write it as module:Name, with the module in the working folder or installed."
        ) from None


def find_metric(name: str) -> Metric:
    """A config's metric: a name of ours as it is, or the function at `module:function`."""
    return import_named(name, "metric") if ":" in name else name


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
