"""Timing us beside a peer: each side in a fresh process, on the same input and threads."""

import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from reprec._core import storage
from reprec._runner.jobs import peak_memory_mb

_THREAD_VARIABLES = [f"{pool}_NUM_THREADS" for pool in ("OMP", "OPENBLAS", "MKL", "RAYON")]
CPU_TIME = "REPREC_BENCHMARK_CPU_TIME"
"""Set, this environment variable makes `timed` count processor time, in every side's process."""


@dataclass(frozen=True)
class Options:
    """The command's options. A file that is None means the named data set."""

    papers: Path | None
    train: tuple[int, int]
    test: tuple[int, int]
    dim: int
    walks: int
    stars: Path | None
    languages: Path | None
    scratch: Path
    """A folder that lasts at least for this run, for what several steps need."""


@dataclass(frozen=True)
class Timing:
    """What one side measured, after any compiling and warming up."""

    seconds: float
    quality: float
    """Higher is better."""
    peak_mb: float | None = None
    """Left None, the harness reads it from the side's own process."""


Side = Callable[[Options, int], Timing]


@dataclass(frozen=True)
class Step:
    """One comparison. A side is a module-level function of the options and the thread count."""

    name: str
    peer: str
    ours: Side
    theirs: Side
    quality: str
    """What `Timing.quality` is."""
    tolerance: float = 0.02
    """How far, relatively, our quality may fall below the peer's."""
    default: bool = True
    """False for a slow step that runs only when named."""


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The shortest of `repeats` times of `work`, and what it returned."""
    clock = time.process_time if os.environ.get(CPU_TIME) else time.perf_counter
    times = []
    for _ in range(repeats):
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def compare(step: Step, options: Options, threads: int) -> dict[str, Any]:
    """One row of the results."""
    sides = step.ours, step.theirs
    ours, theirs = (in_new_process(threads, _measure, side, options, threads) for side in sides)
    return {
        "step": step.name,
        "peer": step.peer,
        "threads": threads,
        "our s": ours.seconds,
        "peer s": theirs.seconds,
        "ratio": theirs.seconds / ours.seconds,
        "quality": step.quality,
        "ours": ours.quality,
        "theirs": theirs.quality,
        "equal": ours.quality >= theirs.quality - step.tolerance * abs(theirs.quality),
        "our MB": ours.peak_mb,
        "peer MB": theirs.peak_mb,
    }


def in_new_process(threads: int, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(*arguments)` in a fresh process, whose libraries get `threads` threads."""
    limits = patch.dict(os.environ, dict.fromkeys(_THREAD_VARIABLES, str(threads)))
    with limits, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def once(options: Options, function: Callable[..., Any], *arguments: str) -> Any:
    """`function(options, *arguments)`, once a run, on one thread, in a process of its own."""
    path = options.scratch / "-".join([function.__name__, *arguments])
    if not path.exists():
        storage.write(path, in_new_process(1, function, options, *arguments))
    return storage.read(path)


def _measure(side: Side, options: Options, threads: int) -> Timing:
    timing = side(options, threads)
    return replace(timing, peak_mb=timing.peak_mb or peak_memory_mb())
