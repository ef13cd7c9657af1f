"""Users' tables under our column names, with each row's place in its file."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading.intake import Intake
from reprec._reading.schema import Export, Schema
from reprec.errors import DataError

MAX_ROWS = 50_000_000
_FIRST_AT = " (first at "
_BATCH = 20_000
_TABLES_NAMED = 10
"""The intake names each table up to this many, and beyond that gives their sum."""

Rows = Iterator[tuple[int, Sequence[Any]]]
"""Each row's line number and cells."""


@dataclass
class Table:
    """Cells as they were found in `source`, and the account of its rows."""

    source: str
    """What errors call the table: the path as it was given."""
    unit: str = "line"
    frame: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Indexed from 0; a row keeps its label when others are dropped."""
    places: NDArray[np.int64] | None = None
    """The line, or other `unit`, of each label. By default they count from 1."""
    headers: dict[str, str] = field(default_factory=dict)
    """What the source calls each column."""
    intake: Intake = field(default_factory=Intake)
    name: str = ""
    """What the intake calls it. That goes into reports, so it names no folder."""
    _reasons: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name = self.name or self.source

    @classmethod
    def of(cls, path: Path, unit: str = "line", part: str = "") -> Self:
        """An empty table for a file, or for a `part` of it such as a sheet."""
        within = f", {part}" if part else ""
        return cls(f"{path}{within}", unit, name=f"{path.name}{within}")

    def fill(
        self,
        rows: Rows,
        names: Sequence[str],
        dtype: Any = "str",
        always: Sequence[str] | None = None,
    ) -> None:
        """Take `rows` of one cell for each of `names`.

        If only some columns are `always` wanted, any other is kept once it is in `headers`.
        """
        pieces, places = [], list[NDArray[np.int64]]()
        # In batches, because a cell takes far less memory in a column than as a Python string.
        while not places or len(places[-1]) == _BATCH:
            check_rows(self.source, len(places) * _BATCH)
            lines, cells = [], list[Any]()
            for line, row in itertools.islice(rows, _BATCH):
                lines.append(line)
                cells += row
            columns = {name: cells[place :: len(names)] for place, name in enumerate(names)}
            if always is not None:
                columns = {k: v for k, v in columns.items() if k in always or k in self.headers}
            pieces.append(pd.DataFrame({k: _column(v, dtype) for k, v in columns.items()}))
            places.append(np.array(lines, dtype=np.int64))
        self.frame, self.places = pd.concat(pieces, ignore_index=True), np.concatenate(places)

    def count_read(self, what: str) -> None:
        """Enter all that was found, kept or already dropped, as `what` ("rows", "entries")."""
        taken = [
            f"{x!r} as {name}" for name, x in self.headers.items() if x.strip().lower() != name
        ]
        label = f"{what} in {self.name}" + (f", with {', '.join(taken)}" if taken else "")
        self.intake.read[label] = len(self.frame) + self.intake.dropped.total()

    def note_export(self, export: Export | None) -> None:
        """Say in the intake how the rows of a known program's export were read."""
        if export and export.note:
            self.intake.noted[export.note] += len(self.frame)

    def skip(self, line: int, why: str, count: int = 1) -> None:
        """Count records that are left out, naming the first line for each reason."""
        if why not in self._reasons:
            self._reasons[why] = f"{why}{_FIRST_AT}{self.name}, {self.unit} {line})"
        self.intake.dropped[self._reasons[why]] += count

    def drop(self, unwanted: pd.Series, why: str) -> None:
        """Leave out the `unwanted` rows, and count them."""
        if unwanted.any():
            self.skip(self._line(unwanted.idxmax()), why, int(unwanted.sum()))
            self.frame = self.frame[~unwanted]

    def refuse(self, wrong: pd.Series, name: str, complaint: str) -> None:
        """Raise about the cell in column `name` of the first `wrong` row, if there is one."""
        if wrong.any():
            row = wrong.idxmax()
            where, cell = f"{self.source}, {self.unit} {self._line(row)}", self.frame.at[row, name]
            raise DataError(f"{where}: the {name} {str(cell)[:80]!r} {complaint}.")

    def _line(self, row: int) -> int:
        return int(row + 1 if self.places is None else self.places[row])


def _column(cells: list[Any], dtype: Any) -> pd.Series:
    """Cells of any kind stay Python objects, unless they are all text, which packs tighter."""
    if dtype is object and set(map(type, cells)) <= {str, type(None)}:
        with suppress(UnicodeError):  # half of an emoji, as JSON can spell it
            return pd.Series(cells, dtype="str")
    return pd.Series(cells, dtype=dtype)


def joint_intake(tables: Sequence[Table]) -> Intake:
    """One account of several tables, which stays short when there are many."""
    joint, reasons = Intake(), dict[str, str]()
    for table in tables:
        for kind, counts in vars(table.intake).items():
            for why, count in counts.items():
                if kind == "read" and len(tables) > _TABLES_NAMED:
                    why = f"records in {len(tables):,} files"
                vars(joint)[kind][reasons.setdefault(why.partition(_FIRST_AT)[0], why)] += count
    return joint


def table_from_frame(frame: pd.DataFrame, schema: Schema, source: str = "the table") -> Table:
    """The columns of `schema` in a DataFrame or in its named index."""
    if not isinstance(frame, pd.DataFrame):
        raise DataError(f"{source} should be a pandas DataFrame, not a {type(frame).__name__}.")
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(levels) if levels else frame
    places = schema.locate(list(frame.columns), source)
    picked = frame.iloc[:, list(places.values())].set_axis(list(places), axis=1)
    headers = {name: str(frame.columns[place]) for name, place in places.items()}
    table = Table(source, "row", picked.reset_index(drop=True), headers=headers)
    table.count_read("rows")
    table.note_export(schema.export_of(list(frame.columns)))
    return table


def check_rows(source: str, count: int) -> None:
    """Refuse a source with more rows than the limit."""
    if count > MAX_ROWS:
        raise DataError(f"{source} has over {MAX_ROWS:,} rows, which is the limit. Take a part.")
