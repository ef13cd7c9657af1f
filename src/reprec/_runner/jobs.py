"""The one runner of experiments: pure jobs, cached, on local processes or a Dask cluster."""

import copy
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from reprec._core import storage
from reprec._core.progress import progress
from reprec._runner.cache import Cache, Entry
from reprec._runner.fingerprint import code_fingerprint
from reprec._runner.outside import mistakes_of, stamp_loaded_code, working_folder
from reprec.errors import ConfigError

_CONNECT_SECONDS = 10
"""A scheduler that is up answers well within this."""


@dataclass(frozen=True)
class Job:
    """`function(*arguments)`, which depends on nothing else and runs on one thread.

    The arguments and the result are values that `reprec._core.storage` can hold.
    """

    label: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    code: tuple[str, ...] = ()
    """Modules of ours that the job reaches by name, beyond those `function`'s file imports."""
    cost: float = 1
    """Rough seconds: long jobs start first, and the time remaining is weighted by it."""
    outside: bool = False
    """Whether it runs a user's code. Its result then lasts until a file that it loaded changes."""


@dataclass
class Runner:
    """Runs jobs, and keeps each result under `cache` the moment it is ready."""

    cache: Path
    workers: int = 1
    scheduler: str | None = None
    timings: list[dict[str, Any]] = field(default_factory=list)

    def run(self, label: str, jobs: Sequence[Job]) -> list[Any]:
        """The result of each job, in order. Finished and repeated jobs are not run again."""
        cache, keys = Cache(self.cache), _keys(jobs)
        distinct = dict(zip(keys, jobs, strict=True))
        done = {key: entry for key in distinct if (entry := cache.get(key)) is not None}
        todo = sorted(distinct.keys() - done.keys(), key=lambda key: (_turn(distinct[key]), key))
        if todo:
            total = sum(distinct[key].cost for key in todo)
            with progress(label, total=total, delay=0) as bar, self._pool(len(todo)) as pool:
                for key, entry in pool(joblib.delayed(_execute)(k, distinct[k]) for k in todo):
                    cache.put(key, entry)
                    done[key] = entry
                    bar.set_postfix_str(f"{len(done)} of {len(distinct)} done", refresh=False)
                    bar.update(distinct[key].cost)
        for key, job in distinct.items():
            self.timings.append({"job": job.label, **done[key]["spent"], "cached": key not in todo})
        return [done[key]["result"] for key in keys]

    def run_grouped(self, label: str, groups: Sequence[Sequence[Job]]) -> list[list[Any]]:
        """As `run`, for several lists of jobs at once: the fits of each method, say."""
        results = iter(self.run(label, [job for group in groups for job in group]))
        return [[next(results) for _ in group] for group in groups]

    @contextmanager
    def _pool(self, jobs: int) -> Iterator[joblib.Parallel]:
        options = {"return_as": "generator_unordered", "batch_size": 1, "max_nbytes": None}
        if self.scheduler is None:
            with _safe_import_path():
                yield joblib.Parallel(self.workers if jobs > 1 else 1, **options)
            return
        with _connect(self.scheduler), joblib.parallel_config("dask"):
            yield joblib.Parallel(-1, **options)


def peak_memory_mb() -> float | None:
    """The most memory this process has held, where the system tells."""
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    kilobytes = int(status.read_text().partition("VmHWM:")[2].split()[0])
    return round(kilobytes / 1024)


def _turn(job: Job) -> tuple[bool, float]:
    """A user's code goes first, so that a mistake in it shows at once; then the longest jobs."""
    return not job.outside, -job.cost


def _keys(jobs: Sequence[Job]) -> list[str]:
    # Many jobs share one large argument, so each object is digested once.
    arguments = {id(argument): argument for job in jobs for argument in job.arguments}
    digests = {identity: storage.digest(argument) for identity, argument in arguments.items()}
    keys = []
    for job in jobs:
        code = code_fingerprint((job.function.__module__, *job.code))
        # Seen from another folder, the same name may be another module.
        searched = [str(Path.cwd()), *sys.path] if job.outside else []
        given = [digests[id(argument)] for argument in job.arguments]
        keys.append(storage.digest([job.function.__qualname__, code, searched, given]))
    return keys


def _execute(key: str, job: Job) -> tuple[str, Entry]:
    start, cpu_start = time.perf_counter(), time.process_time()
    with threadpool_limits(1):  # sums then come out the same at any number of workers
        if job.outside:
            # Jobs share their data, and a user's model may change it in place.
            with working_folder(), mistakes_of(job.label):
                result = job.function(*copy.deepcopy(job.arguments))
        else:
            result = job.function(*job.arguments)
    spent = {
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(time.process_time() - cpu_start, 2),
        "peak_mb": peak_memory_mb(),
    }
    entry = {"result": result, "spent": spent}
    if job.outside:
        entry["stamps"] = stamp_loaded_code()
    return key, entry


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """Workers start as `python -m`, which would take a `random.py` from the working folder."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTHONSAFEPATH"]
        if before is not None:
            os.environ["PYTHONSAFEPATH"] = before


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError("--scheduler needs Dask: install reprec's `cluster` extra.") from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ConfigError(f"--scheduler {address}: no Dask scheduler answers ({error}).") from None
