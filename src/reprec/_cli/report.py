"""`reprec report`: a run's report, from its tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def report(folder: Annotated[Path, Argument(help="A run's folder.")]) -> None:
    """Rebuild a run's report from its tables."""
    from reprec._cli.experiments import build_report

    print(f"Report: {build_report(folder)}")
