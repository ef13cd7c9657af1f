"""One run of an experiment: load the data, compute tidy tables, and write a new run folder."""

import platform
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

import reprec
from reprec._core.threads import thread_count
from reprec._runner.datasets import Loaded, data_folder, simulated_notice
from reprec._runner.fingerprint import versions
from reprec._runner.jobs import Runner, peak_memory_mb
from reprec._runner.outcome import Outcome
from reprec._runner.private_paths import without_folders
from reprec._runner.report.opening import outcome_text, short_table
from reprec._runner.report.page import Layout, write_report
from reprec._runner.run_folder import RunFolder, write_run
from reprec._runner.shared_keys import Config


@dataclass(frozen=True)
class Experiment:
    """All that the runner knows of a paper."""

    load: Callable[[Any], Loaded]
    """From a config: its data, read and checked."""
    run: Callable[[Any, Any, Runner], Outcome]
    """From a config, the `data` that `load` gave, and a runner for the fits: every table."""
    layout: Layout

    def conduct(
        self,
        config: Config,
        name: str,
        out: Path,
        *,
        quick: bool,
        jobs: int | None,
        scheduler: str | None,
        say: Callable[[str], None],
        show: Callable[[pd.DataFrame], None] | None = None,
    ) -> Path:
        """Run `config`, and return its new folder under `out`. `show` prints the headline."""
        start, started = time.perf_counter(), datetime.now().astimezone()
        loaded = self.load(config)
        if loaded.stands_in_for:
            say(simulated_notice(loaded.stands_in_for))
        say(loaded.summary)
        cache = out / ".cache" / "reprec"
        cache.mkdir(parents=True, exist_ok=True)  # an unwritable folder fails now, not at the end
        runner = Runner(cache, thread_count(jobs), scheduler)
        outcome = self.run(config, loaded.data, runner)

        manifest = {
            "name": name,
            "started": started.isoformat(timespec="seconds"),
            "simulated": loaded.stands_in_for is not None,
            "quick": quick,
            "enough_data": outcome.enough_data,
            **_what_was_run(config, loaded),
            "timings": {
                "seconds": round(time.perf_counter() - start, 1),
                "workers": runner.workers,
                "peak_mb": peak_memory_mb(),
                "jobs": runner.timings,
            },
        }
        manifest = without_folders(manifest, data_folder(""))
        run = RunFolder(write_run(out, f"{name}-{started:%Y%m%d-%H%M%S}", outcome, manifest))
        if show:
            show(short_table(run))
        say(outcome_text(run))
        report = write_report(run, self.layout)
        if show and not run.only_searched:
            say(f"LaTeX: {run.path / 'latex' / 'results.tex'}")
        say(f"Report: {report}")
        if loaded.stands_in_for:
            say(simulated_notice(loaded.stands_in_for))
        return run.path


def _what_was_run(config: Config, loaded: Loaded) -> dict[str, Any]:
    about_data = (
        "digest",
        "summary",
        "description",
        "split",
        "intake",
        "stands_in_for",
        "published",
    )
    return {
        "config": config.model_dump(mode="json"),
        "headline": {
            "protocol": config.headline.protocol,
            "metric": config.headline_metric,
            "k": config.headline_length,
        },
        "data": {name: getattr(loaded, name) for name in about_data},
        "versions": {
            "reprec": reprec.__version__,
            "python": platform.python_version(),
            **versions(),
        },
    }
