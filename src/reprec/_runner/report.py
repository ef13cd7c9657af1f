"""A run's `report.html` and figure files, built from its tables alone."""

import base64
import importlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from reprec._core.files import atomic, unescaped
from reprec._runner.config import PAPERS
from reprec._runner.figures import STYLE
from reprec.errors import DataError

RUN_FORMAT = 1


@dataclass(frozen=True)
class Table:
    """A table, shown as it is; floats get four significant decimals."""

    caption: str
    frame: pd.DataFrame
    folded: bool = False


@dataclass(frozen=True)
class Plot:
    """A figure, also saved as `figures/<name>.png` and `.pdf`."""

    name: str
    caption: str
    figure: Figure


Part = str | Table | Plot


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs, tables and figures. All text is escaped."""

    title: str
    parts: list[Part]


class RunFolder:
    """What a finished run stored."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.manifest = json.loads((path / "manifest.json").read_bytes())
            version, self.config = self.manifest["format"], self.manifest["config"]
            self.results, self.claims = self._csv("results"), self._csv("claims")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DataError(f"{path} is not a finished run folder ({error}).") from None
        if not (path / "tables").is_dir():
            raise DataError(f"{path} has lost its tables folder, which the report is built from.")
        if version > RUN_FORMAT:
            raise DataError(f"{path} was written by a newer reprec. Upgrade reprec.")
        if self.config.get("paper") not in PAPERS:
            raise DataError(f"{path}: its manifest's paper is not {' or '.join(PAPERS)}.")
        self.results["experiment"] = self.results["experiment"].str.removesuffix("-simulated")

    def _csv(self, name: str) -> pd.DataFrame:
        text = ["experiment", "method", "setting", "protocol", "metric", "claim", "verdict"]
        frame = pd.read_csv(
            self.path / f"{name}.csv",
            dtype=dict.fromkeys(text, "str"),
            keep_default_na=False,
            na_values=[""],
        )
        return unescaped(frame.fillna(dict.fromkeys(text, "")))

    def table(self, name: str) -> pd.DataFrame | None:
        """A supporting table, or None when this run has none of that name."""
        path = self.path / "tables" / f"{name}.parquet"
        return pd.read_parquet(path) if path.exists() else None


def simulated_notice(name: str) -> str:
    """What a run on a stand-in says first and last."""
    return (
        f"SIMULATED DATA: the {name} data set has not been fetched, so these numbers say nothing "
        f"about the paper. Get the real data with: reprec fetch {name}"
    )


def with_intervals(
    rows: pd.DataFrame, index: list[str], columns: str, digits: int = 3
) -> pd.DataFrame:
    """Result rows as a wide table of "mean [low, high]", in order of first appearance."""
    text = [
        f"{mean:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"
        for mean, low, high in rows[["mean", "low", "high"]].to_numpy()
    ]
    cells = rows.assign(cell=text)
    wide = cells.pivot_table("cell", index, columns, aggfunc="first", sort=False)
    return wide.rename_axis(columns=None).reset_index()


def build_report(path: Path) -> Path:
    """Write `report.html` and `figures/` in the run folder `path`, and return the report's path.

    A paper's `experiment.report` module supplies `TITLE` and `sections(run) -> list[Section]`.
    """
    run = RunFolder(path)
    manifest = run.manifest
    layout = importlib.import_module(f"reprec.{run.config['paper']}.experiment.report")
    mark = "SIMULATED DATA" if manifest["simulated"] else "QUICK RUN" if manifest["quick"] else ""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("reprec._runner", "."), autoescape=True, trim_blocks=True
    )
    environment.filters["cell"] = _cell
    environment.filters["image"] = lambda plot: _save(plot, path / "figures", mark)
    with matplotlib.rc_context(STYLE):
        page = environment.get_template("report.html.j2").render(
            title=layout.TITLE,
            sections=layout.sections(run),
            manifest=manifest,
            config=json.dumps(run.config, indent=2, ensure_ascii=False),
            mark=mark,
            notice=manifest["simulated"] and simulated_notice(manifest["data"]["stands_in_for"]),
        )
    with atomic(path / "report.html") as scratch:
        scratch.write_bytes(page.encode())
    return path / "report.html"


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def _save(plot: Plot, folder: Path, mark: str) -> str:
    """Write the figure's files, and return the PNG in base 64."""
    if mark:
        title = f"{mark}  {plot.figure.get_suptitle()}".strip()
        plot.figure.suptitle(title, color="#b3261e", fontsize=9, fontweight="bold")
    folder.mkdir(exist_ok=True)
    plot.figure.savefig(folder / f"{plot.name}.pdf", dpi=200)
    plot.figure.savefig(folder / f"{plot.name}.png", dpi=160)
    return base64.b64encode((folder / f"{plot.name}.png").read_bytes()).decode()
