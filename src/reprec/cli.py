"""The `reprec` command. Each command imports what it needs, so that `--help` answers at once."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reprec.errors import ReprecError


def _new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=summary,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


app = _new_app("Recommend repositories and collaborators, and reproduce LR-PNCF and Seren2vec.")
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated."),
]


@app.command()
def run(
    context: typer.Context,
    config: Annotated[str, Option(metavar="FILE|NAME", help="A config file, or a shipped one.")],
    out: Annotated[Path, Option(help="Each run gets a new folder in here.")] = Path("runs"),
    overrides: Overrides = None,
    quick: Annotated[bool, Option("--quick", help="One seed and little training.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Fits at once. [default: cores, to 8]")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the fits on this Dask cluster.")
    ] = None,
) -> None:
    """Run an experiment and write its report."""
    from reprec.config import find_config, load_config

    path = find_config(config)
    checked = load_config(path, overrides or (), quick=quick, paper=context.obj)

    from reprec.runs import run_experiment

    run_experiment(checked, path.stem, out, quick=quick, jobs=jobs, scheduler=scheduler)


@app.command()
def report(folder: Annotated[Path, Argument(help="A run's folder.")]) -> None:
    """Rebuild a run's report from its tables."""
    from reprec.report import build_report

    print(f"Report: {build_report(folder)}")


def main() -> None:
    """The entry of the `reprec` command."""
    _start(app)


def run_script(paper: str) -> None:
    """`reprec run` as a program of its own, which takes only the configs of `paper`."""
    script = _new_app()
    script.command(no_args_is_help=True)(run)
    _start(script, paper)


def _start(program: typer.Typer, paper: str | None = None) -> None:
    try:
        program(obj=paper)  # typer turns Ctrl-C into a quiet exit with status 130
    except ReprecError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {where}{error.strerror or error}.")
