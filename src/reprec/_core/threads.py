"""Running pieces of work side by side, in Python threads.

Kernels are serial and release the GIL. numba's own `prange` is avoided, because it changes torch's
thread count, sums in an order that varies, and breaks a later fork.
"""

import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

MAX_DEFAULT_THREADS = 8
"""Beyond this the kernels wait for memory, and a shared server should not be taken over."""


def thread_count(threads: int | None) -> int:
    """`threads`, or by default the cores that this process may use, up to 8."""
    if threads:
        return threads
    import joblib

    return min(joblib.cpu_count(), MAX_DEFAULT_THREADS)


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


class _BlasLimit:
    """BLAS has one setting for the whole process, so the last caller to leave restores it."""

    lock = threading.Lock()
    callers = 0
    restore = ExitStack()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For many small products, between which BLAS's idle threads would spin and slow the rest."""
    with _BlasLimit.lock:
        if not _BlasLimit.callers:
            limit = _libraries(len(sys.modules)).limit(limits=1, user_api="blas")
            _BlasLimit.restore.enter_context(limit)
        _BlasLimit.callers += 1
    try:
        yield
    finally:
        with _BlasLimit.lock:
            _BlasLimit.callers -= 1
            if not _BlasLimit.callers:
                _BlasLimit.restore.close()


@lru_cache(maxsize=1)
def _libraries(modules_loaded: int) -> ThreadpoolController:
    """Finding them takes milliseconds, so it is done again only after an import."""
    return ThreadpoolController()
