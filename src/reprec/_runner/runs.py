"""One run of an experiment: load the data, compute tidy tables, and write a new run folder."""

import importlib
import itertools
import json
import platform
import time
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

import reprec
from reprec._core.files import atomic, csv_text
from reprec._core.statistics import CLAIM_COLUMNS, RESULT_COLUMNS
from reprec._core.threads import thread_count
from reprec._runner.config import Config
from reprec._runner.fingerprint import versions
from reprec._runner.jobs import Runner, peak_memory_mb
from reprec._runner.report import RUN_FORMAT, build_report, simulated_notice


@dataclass(frozen=True)
class Loaded:
    """An experiment's data, read and checked, before any long work."""

    data: Any
    digest: str
    summary: str
    """Sizes, and what was merged or dropped: printed first, and shown in the report."""
    stands_in_for: str | None = None
    """The named data set, when this is its simulated stand-in."""
    published: bool = False
    """Whether this is the data behind the figures in the docs."""


@dataclass(frozen=True)
class Outcome:
    """The tidy tables that an experiment computes. The report is built from these alone."""

    results: pd.DataFrame
    claims: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=CLAIM_COLUMNS))
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)


def run_experiment(
    config: Config,
    name: str,
    out: Path = Path("runs"),
    *,
    quick: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Path:
    """Run `config` and return its new folder under `out`.

    A paper's `experiment.run` module supplies `load(config) -> Loaded` and
    `run(config, data, runner) -> Outcome`.
    """
    start, started = time.perf_counter(), datetime.now().astimezone()
    out = Path(out).expanduser()
    experiment = importlib.import_module(f"reprec.{config.paper}.experiment.run")
    loaded: Loaded = experiment.load(config)
    simulated = loaded.stands_in_for is not None
    notice = [simulated_notice(loaded.stands_in_for)] if loaded.stands_in_for else []
    _say(*notice, loaded.summary)
    cache = out / ".cache" / "reprec"
    cache.mkdir(parents=True, exist_ok=True)  # an unwritable folder fails now, not at the end
    runner = Runner(cache, thread_count(jobs), scheduler)
    outcome: Outcome = experiment.run(config, loaded.data, runner)

    suffix = "-quick" * quick + "-simulated" * simulated
    folder = _new_folder(out, f"{name}-{started:%Y%m%d-%H%M%S}", suffix)
    _write_tables(folder, outcome, simulated=simulated)
    manifest = {
        "format": RUN_FORMAT,
        "name": name,
        "started": started.isoformat(timespec="seconds"),
        "simulated": simulated,
        "quick": quick,
        "config": config.model_dump(mode="json"),
        "data": {key: value for key, value in vars(loaded).items() if key != "data"},
        "versions": {
            "reprec": reprec.__version__,
            "python": platform.python_version(),
            **versions(),
        },
        "timings": {
            "seconds": round(time.perf_counter() - start, 1),
            "workers": runner.workers,
            "peak_mb": peak_memory_mb(),
            "jobs": runner.timings,
        },
    }
    _write(folder / "manifest.json", json.dumps(manifest, indent=2, ensure_ascii=False))
    _say(f"Report: {build_report(folder)}", *notice)
    return folder


def _new_folder(out: Path, stem: str, suffix: str) -> Path:
    for attempt in itertools.count(1):
        folder = out / f"{stem}{f'-{attempt}' if attempt > 1 else ''}{suffix}"
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def _write_tables(folder: Path, outcome: Outcome, *, simulated: bool) -> None:
    results, claims = outcome.results[RESULT_COLUMNS], outcome.claims[CLAIM_COLUMNS]
    if simulated:  # a table copied out of its folder still says what it is
        results = results.assign(experiment=results["experiment"] + "-simulated")
        claims = claims.assign(verdict="none: simulated data")
    _write(folder / "results.csv", csv_text(results))
    _write(folder / "claims.csv", csv_text(claims))
    for name, table in outcome.tables.items():
        with atomic(folder / "tables" / f"{name}.parquet") as scratch:
            table.to_parquet(scratch, index=False, compression="zstd")


def _write(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode())


def _say(*lines: str) -> None:
    print(*lines, sep="\n", flush=True)
