"""How kernels are compiled and cached, and the random generator they carry."""

import hashlib
import sys
from collections.abc import Callable
from enum import EnumType
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np

# Reordering and fusing let loops vectorise; infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, cached beside the source or, if that is read-only, per user.

    numba would keep a cached kernel until its own file changes, though the helpers and constants
    that it inlines may come from others. Its cache files take the function's name, so a digest of
    all of those goes into that name.
    """
    function.__qualname__ += f"_{_inlined_digest(function.__module__)}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder at all is writable
        return numba.njit(**_OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small helper into each kernel that calls it."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


@cache
def _inlined_digest(module_name: str) -> str:
    """A digest of all that a kernel of this module can be compiled from."""
    package = module_name.partition(".")[0]
    pending, seen, digest = [__name__, module_name], set(), hashlib.sha256()
    while pending:
        module = sys.modules[pending.pop()]
        if module in seen:
            continue
        seen.add(module)
        digest.update(Path(module.__file__ or "").read_bytes())
        for name, value in vars(module).items():
            home = _compiled_from(value)
            if home.partition(".")[0] in (package, "reprec"):
                pending.append(home)
            elif not name.startswith("__"):
                digest.update(_as_constant(value))
    return digest.hexdigest()[:12]


def _compiled_from(value: object) -> str:
    """The module that a kernel draws code from by naming `value`, or "" for none."""
    if isinstance(value, ModuleType):
        return value.__name__
    if type(value).__module__.startswith("numba."):  # a kernel, a helper or an intrinsic
        return value.__module__
    return ""


def _as_constant(value: object) -> bytes:
    """The content of a global that numba freezes into a kernel; nothing for any other."""
    if isinstance(value, tuple | EnumType):
        return b"(" + b",".join(map(_as_constant, value)) + b")"
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, int | float | str | np.generic):
        return repr(value).encode()
    return b""


@inline
def random_bits(seed: int, counter: int) -> np.uint64:
    """The `counter`-th 64 random bits of stream `seed` (SplitMix64).

    There is no state, so a draw does not depend on which thread makes it, or when.
    """
    z = np.uint64(seed) + (np.uint64(counter) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def below(bits: np.uint64, bound: int) -> np.int64:
    """A uniform integer in [0, bound), from the high half of `bits`."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@inline
def unit(bits: np.uint64) -> np.float64:
    """A uniform number in [0, 1), from the low half of `bits`."""
    return np.float64(np.uint32(bits)) * 2.0**-32
