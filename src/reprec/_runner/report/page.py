"""A run's `report.html`, figure files and LaTeX tables, built from its tables alone."""

import base64
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import jinja2
import matplotlib

from reprec._core.files import atomic
from reprec._runner.datasets import simulated_notice
from reprec._runner.figures import STYLE
from reprec._runner.report import latex, shared_sections
from reprec._runner.report.opening import data_name, opening
from reprec._runner.report.parts import Plot, Section, Table
from reprec._runner.run_folder import RunFolder, write_text

_WARNING_RED = "#b3261e"
_DOTS_AN_INCH = {"pdf": 200, "png": 160}
"""Sharp in print and on a dense screen, while a page with twenty figures stays a few megabytes."""


@dataclass(frozen=True)
class Layout:
    """What a paper adds to the report of its experiment."""

    paper: str
    """The name of the paper's method."""
    task: str
    """What is recommended, to title a run that judges no claim."""
    protocols: dict[str, str]
    """The meaning of each."""
    units: str
    """What the intervals resample."""
    sections: Callable[[RunFolder], list[Section]]
    """Its own tables and figures. If there are claims, the first section is about them."""


def write_report(run: RunFolder, layout: Layout) -> Path:
    """Write `report.html`, `figures/` and `latex/` in the run's folder, and return the first."""
    manifest = run.manifest
    mark = "SIMULATED DATA" if manifest["simulated"] else "QUICK RUN" if manifest["quick"] else ""
    figures = _own_folder(run.path / "figures")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    environment.filters["image"] = lambda plot: _save(plot, figures, mark)
    with matplotlib.rc_context(STYLE):
        sections = _sections(run, layout)
        names = _write_latex(sections, _own_folder(run.path / "latex"), mark)
        environment.filters["latex_name"] = lambda table: names[id(table)]
        page = environment.get_template("page.html.j2").render(
            title=_title(run, layout),
            opening=opening(run),
            sections=sections,
            manifest=manifest,
            config=json.dumps(run.config, indent=2, ensure_ascii=False),
            mark=mark,
            notice=manifest["simulated"] and simulated_notice(manifest["data"]["stands_in_for"]),
        )
    write_text(run.path / "report.html", page)
    return run.path / "report.html"


def _title(run: RunFolder, layout: Layout) -> str:
    if run.config["title"]:
        return run.config["title"]
    if len(run.claims):
        return f"The claims of {layout.paper}, on {data_name(run)}"
    labels = list(run.methods["method"].unique())
    if run.only_searched:
        what = f"tuning {labels[0]}" if len(labels) == 1 else f"tuning {len(labels)} methods"
    elif len(labels) > 2:
        what = f"{labels[0]} and {len(labels) - 1} other methods"
    else:
        what = " and ".join(labels)
    return f"{layout.task}: {what} on {data_name(run)}"


def _sections(run: RunFolder, layout: Layout) -> list[Section]:
    trials = run.table("trials")
    tuning = [] if trials is None else [Section("Tuning", shared_sections.tuning(run, trials))]
    if run.only_searched:
        return tuning
    compared = Section(
        "Comparison", shared_sections.comparison(run, layout.protocols, layout.units)
    )
    papers = [] if run.config["brief"] else layout.sections(run)
    if len(run.claims):  # their section comes first
        return [*papers[:1], compared, *papers[1:], *tuning]
    return [compared, *papers, *tuning]


def _own_folder(path: Path) -> Path:
    """A folder inside the run's. A received one may be a link, which is not followed."""
    if path.is_symlink():
        path.unlink()
    path.mkdir(exist_ok=True)
    return path


def _write_latex(sections: list[Section], folder: Path, mark: str) -> dict[int, str]:
    """Write every table and `all.tex`, and return each table's name by its identity."""
    names = {}
    for section in sections:
        tables = [part for part in section.parts if isinstance(part, Table)]
        for number, table in enumerate(tables, 1):
            name = _file_name(table.name or f"{section.title}-{number}")
            write_text(folder / f"{name}.tex", latex.table_source(table, name, mark))
            names[id(table)] = name
    write_text(folder / "all.tex", latex.document_source(names.values()))
    return names


def _save(plot: Plot, folder: Path, mark: str) -> str:
    """Write the figure's files, and return the PNG in base 64."""
    if mark:
        title = f"{mark}  {plot.figure.get_suptitle()}".strip()
        plot.figure.suptitle(title, color=_WARNING_RED, fontsize=9, fontweight="bold")
    images = {suffix: io.BytesIO() for suffix in _DOTS_AN_INCH}
    for suffix, image in images.items():
        plot.figure.savefig(image, format=suffix, dpi=_DOTS_AN_INCH[suffix])
        with atomic(folder / f"{_file_name(plot.name)}.{suffix}") as scratch:
            scratch.write_bytes(image.getvalue())
    return base64.b64encode(images["png"].getvalue()).decode()


def _file_name(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
