"""The runner, joined to the two papers: read a config, run it, and rebuild its report."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from reprec._cli.papers import PAPERS
from reprec._cli.terminal import say
from reprec._core.files import user_path
from reprec._runner.config import find_config as find_config
from reprec._runner.config import read_config
from reprec._runner.shared_keys import Config
from reprec.errors import DataError

if TYPE_CHECKING:
    import pandas as pd


def load_config(
    path: Path, overrides: Iterable[str] = (), *, quick: bool = False, paper: str | None = None
) -> Config:
    """A validated config, of `paper` or of either. `overrides` are `key=value` texts."""
    return read_config(path, {paper: PAPERS[paper]} if paper else PAPERS, overrides, quick)


def run_experiment(
    config: Config,
    name: str,
    out: Path = Path("runs"),
    *,
    quick: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    with_table: bool = False,
) -> Path:
    """Run `config`, and return its new folder under `out`. `with_table` prints the headline."""
    return PAPERS[config.paper].experiment.conduct(
        config,
        name,
        user_path(out),
        quick=quick,
        jobs=jobs,
        scheduler=scheduler,
        say=say,
        show=_print_table if with_table else None,
    )


def build_report(folder: Path) -> Path:
    """Write the report of a finished run again, from its tables, and return its path."""
    from reprec._runner.report.page import write_report
    from reprec._runner.run_folder import RunFolder

    run = RunFolder(user_path(folder))
    if not isinstance(run.paper, str) or run.paper not in PAPERS:
        raise DataError(f"{folder}: its manifest's paper is not {' or '.join(PAPERS)}.")
    layout = PAPERS[run.paper].experiment.layout
    try:
        return write_report(run, layout)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise DataError(
            f"{folder} is damaged: its tables and its manifest do not fit together ({error!r})."
        ) from error


def _print_table(table: "pd.DataFrame") -> None:
    from reprec._cli.output.text import table_lines

    print("", *table_lines(table, shutil.get_terminal_size().columns), "", sep="\n", flush=True)
