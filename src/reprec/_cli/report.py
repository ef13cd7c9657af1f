"""`reprec report`: a run's report, from its tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from reprec._cli.terminal import say


def report(folder: Annotated[Path, Argument(help="A run's folder.")]) -> None:
    """Rebuild a run's report from its tables."""
    from reprec._cli.experiments import build_report

    say(f"Report: {build_report(folder)}")
