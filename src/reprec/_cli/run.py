"""`reprec run`: an experiment from its config."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from reprec._cli import options as opt


def run(
    context: typer.Context,
    config: Annotated[str, Option(metavar="FILE|NAME", help="A config file, or a shipped one.")],
    out: opt.RunsOut = Path("runs"),
    overrides: opt.Overrides = None,
    quick: Annotated[bool, Option("--quick", help="One seed and little training.")] = False,
    jobs: opt.Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the fits on this Dask cluster.")
    ] = None,
) -> None:
    """Run an experiment and write its report."""
    from reprec._cli.experiments import find_config, load_config, run_experiment

    path = find_config(config)
    checked = load_config(path, overrides or (), quick=quick, paper=context.obj)
    run_experiment(checked, path.stem, out, quick=quick, jobs=jobs, scheduler=scheduler)
