"""The one runner of experiments: pure jobs, cached, on local processes or a Dask cluster."""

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
from reprec._runner.fingerprint import code_fingerprint
from reprec.errors import ConfigError, DataError


@dataclass(frozen=True)
class Job:
    """`function(*arguments)`, which depends on nothing else and runs on one thread.

    The arguments and the result are values that `reprec._core.storage` can hold.
    """

    label: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    code: tuple[str, ...] = ()
    """Modules the job reaches by name (its model's), beyond those `function`'s file imports."""
    cost: float = 1
    """Rough seconds: long jobs start first, and the time remaining is weighted by it."""


@dataclass
class Runner:
    """Runs jobs, and keeps each result under `cache` the moment it is ready."""

    cache: Path
    workers: int = 1
    scheduler: str | None = None
    timings: list[dict[str, Any]] = field(default_factory=list)

    def run(self, label: str, jobs: Sequence[Job]) -> list[Any]:
        """The result of each job, in order. Finished and repeated jobs are not run again."""
        keys = _keys(jobs)
        distinct = dict(zip(keys, jobs, strict=True))
        done = {key: entry for key in distinct if (entry := self._cached(key)) is not None}
        todo = sorted(distinct.keys() - done.keys(), key=lambda key: (-distinct[key].cost, key))
        if todo:
            total = sum(distinct[key].cost for key in todo)
            with progress(label, total=total, delay=0) as bar, self._pool(len(todo)) as pool:
                for key, entry in pool(joblib.delayed(_execute)(k, distinct[k]) for k in todo):
                    storage.write(self.cache / key, entry)
                    done[key] = entry
                    bar.set_postfix_str(f"{len(done)} of {len(distinct)} done", refresh=False)
                    bar.update(distinct[key].cost)
        for key, job in distinct.items():
            spent = {name: value for name, value in done[key].items() if name != "result"}
            self.timings.append({"job": job.label, **spent, "cached": key not in todo})
        return [done[key]["result"] for key in keys]

    def _cached(self, key: str) -> dict[str, Any] | None:
        try:
            return storage.read(self.cache / key)
        except DataError:  # absent or damaged: run the job
            return None

    @contextmanager
    def _pool(self, jobs: int) -> Iterator[joblib.Parallel]:
        options = {"return_as": "generator_unordered", "batch_size": 1, "max_nbytes": None}
        if self.scheduler is None:
            yield joblib.Parallel(self.workers if jobs > 1 else 1, **options)
            return
        with _connect(self.scheduler), joblib.parallel_config("dask"):
            yield joblib.Parallel(-1, **options)


def peak_memory_mb() -> float | None:
    """The most memory this process has held, where the system tells."""
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    return round(int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024)


def _keys(jobs: Sequence[Job]) -> list[str]:
    # Many jobs share one large argument, so each object is digested once.
    arguments = {id(argument): argument for job in jobs for argument in job.arguments}
    digests = {identity: storage.digest(argument) for identity, argument in arguments.items()}
    return [
        storage.digest(
            [
                job.function.__qualname__,
                code_fingerprint((job.function.__module__, *job.code)),
                [digests[id(argument)] for argument in job.arguments],
            ]
        )
        for job in jobs
    ]


def _execute(key: str, job: Job) -> tuple[str, dict[str, Any]]:
    start, cpu_start = time.perf_counter(), time.process_time()
    with threadpool_limits(1):  # sums then come out the same at any number of workers
        result = job.function(*job.arguments)
    return key, {
        "result": result,
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(time.process_time() - cpu_start, 2),
        "peak_mb": peak_memory_mb(),
    }


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ConfigError("--scheduler needs Dask: install reprec's `cluster` extra.") from None
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise ConfigError(f"--scheduler {address}: no Dask scheduler answers ({error}).") from None
