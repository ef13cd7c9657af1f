"""A run's folder: its manifest and its tables, written once and read by any later release."""

import io
import itertools
import json
from pathlib import Path
from typing import Any

import pandas as pd

from reprec._core.comparison import GAIN_COLUMNS
from reprec._core.files import atomic, csv_text, unescaped
from reprec._core.statistics import CLAIM_COLUMNS, RESULT_COLUMNS
from reprec._runner.old_runs import from_format_1
from reprec._runner.outcome import Outcome
from reprec.errors import DataError

RUN_FORMAT = 2
_SIMULATED = "-simulated"
"""Ends each experiment's name in `results.csv`, so that a copy of it still says what it is."""
_TEXT_COLUMNS = [
    *("experiment", "method", "setting", "protocol", "metric"),
    *("reference", "claim", "verdict"),
]


def write_run(out: Path, stem: str, outcome: Outcome, manifest: dict[str, Any]) -> Path:
    """Write a new folder under `out`, and return it. The manifest comes last, to mark it whole."""
    marks = [mark for mark in ("quick", "simulated") if manifest[mark]]
    folder = _new_folder(out, stem, marks)
    results = outcome.results.reindex(columns=[*RESULT_COLUMNS, "reference", *GAIN_COLUMNS])
    claims = outcome.claims[CLAIM_COLUMNS]
    if manifest["simulated"]:
        results = results.assign(experiment=results["experiment"] + _SIMULATED)
    if reason := why_no_verdict(manifest):
        claims = claims.assign(verdict=f"none: {reason}")
    write_text(folder / "results.csv", csv_text(results))
    write_text(folder / "claims.csv", csv_text(claims))
    for name, table in outcome.tables.items():
        with atomic(folder / "tables" / f"{name}.parquet") as scratch:
            table.to_parquet(scratch, index=False, compression="zstd")
    written = {"results": results, "claims": claims, **outcome.tables}
    rows = {name: len(table) for name, table in written.items()}
    manifest = {"format": RUN_FORMAT, **manifest, "rows": rows}
    write_text(folder / "manifest.json", json.dumps(manifest, indent=2, ensure_ascii=False))
    return folder


def why_no_verdict(manifest: dict[str, Any]) -> str | None:
    """What keeps a run from giving verdicts, if anything does."""
    if manifest["simulated"]:
        return "simulated data"
    if manifest["quick"]:
        return "quick run"
    return None if manifest["enough_data"] else "too little data"


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, whole or not at all, and never through a link."""
    with atomic(path) as scratch:
        scratch.write_bytes(text.encode())


class RunFolder:
    """What a finished run stored, in today's format."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.manifest = json.loads((path / "manifest.json").read_bytes())
            version, self.paper = int(self.manifest["format"]), self.manifest["config"]["paper"]
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise DataError(f"{path} is not a finished run folder ({error}).") from None
        if version > RUN_FORMAT:
            raise DataError(f"{path} was written by a newer reprec. Upgrade reprec.")
        if not (path / "tables").is_dir():
            raise DataError(f"{path} has lost its tables folder, which the report is built from.")

        tables = {file.stem: _read_parquet(file) for file in path.glob("tables/*.parquet")}
        tables["results"] = _read_csv(path / "results.csv", RESULT_COLUMNS)
        tables["claims"] = _read_csv(path / "claims.csv", CLAIM_COLUMNS)
        tables["results"]["experiment"] = tables["results"]["experiment"].str.removesuffix(
            _SIMULATED
        )
        try:
            if version == 1:
                self.manifest = from_format_1(self.manifest, tables)
            incomplete = [
                name
                for name, rows in self.manifest["rows"].items()
                if name not in tables or len(tables[name]) < rows
            ]
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise DataError(
                f"{path} is damaged: a table or a part of one is missing ({error})."
            ) from None
        if incomplete:
            raise DataError(
                f"{path}: its table {incomplete[0]} is missing or cut short. Copy it again."
            )
        self.config, self._tables = self.manifest["config"], tables
        self.results, self.claims = tables["results"], tables["claims"]

    def table(self, name: str) -> pd.DataFrame | None:
        """A supporting table, or None when this run has none of that name."""
        return self._tables[name].copy() if name in self._tables else None

    @property
    def only_searched(self) -> bool:
        """Whether the run searched for settings, and tested nothing."""
        return bool(self.config["tuning"]) and not self.config["tuning"]["then_test"]

    @property
    def methods(self) -> pd.DataFrame:
        """Each method's `experiment`, `method`, `setting` and `model`, in the config's order."""
        return self._tables["methods"].copy()


def _new_folder(out: Path, stem: str, marks: list[str]) -> Path:
    for attempt in itertools.count(1):
        numbered = stem if attempt == 1 else f"{stem}-{attempt}"
        folder = out / "-".join([numbered, *marks])
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder


def _read_parquet(file: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(file)
    except (OSError, ValueError, NotImplementedError):
        raise _damaged(file) from None


def _read_csv(file: Path, columns: list[str]) -> pd.DataFrame:
    try:
        content = file.read_bytes()
        types = dict.fromkeys(_TEXT_COLUMNS, "str")
        frame = pd.read_csv(io.BytesIO(content), dtype=types, keep_default_na=False, na_values=[""])
    except (OSError, ValueError):
        raise _damaged(file) from None
    if not content.endswith(b"\n") or not set(columns) <= set(frame):
        raise _damaged(file)
    return unescaped(frame.fillna(dict.fromkeys(_TEXT_COLUMNS, "")))


def _damaged(file: Path) -> DataError:
    return DataError(f"{file} is missing, cut short or damaged. Copy it again, or repeat the run.")
