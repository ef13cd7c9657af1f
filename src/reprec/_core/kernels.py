"""How kernels are compiled, and the random generator they carry.

Kernels are serial and release the GIL. Python threads run them side by side, because numba's own
`prange` changes torch's thread count, sums in an order that varies, and breaks a later fork.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import joblib
import numba
import numpy as np

T = TypeVar("T")
R = TypeVar("R")

# Reordering and fusing let loops vectorise; infinities and NaN keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, cached beside the source or, if that is read-only, per user."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder at all is writable
        return numba.njit(**_OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a small helper into each kernel that calls it."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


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


def stream(*key: int) -> int:
    """A seed for `random_bits`; different keys give unrelated streams."""
    return int(np.random.SeedSequence(key).generate_state(1, np.uint64)[0] >> np.uint64(1))


def thread_count(threads: int | None) -> int:
    """`threads`, or by default this machine's cores, up to 8."""
    return threads or min(joblib.cpu_count(), 8)


def in_threads(work: Callable[[T], R], pieces: Iterable[T], threads: int) -> Iterator[R]:
    """`work` on each piece, yielded in order. Short pieces keep Ctrl-C prompt."""
    if threads == 1:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[R]] = deque()
        for piece in pieces:
            running.append(pool.submit(work, piece))
            if len(running) >= 2 * threads:
                yield running.popleft().result()
        yield from (future.result() for future in running)
