"""What a report is made of. All of its text is escaped, in HTML and in LaTeX."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

ABOVE, BELOW = "↑", "↓"


@dataclass(frozen=True)
class Cell:
    """A table's entry. The `best` of a column is bold, and `mark` is `ABOVE`, `BELOW` or none."""

    text: str
    best: bool = False
    mark: str = ""

    @classmethod
    def of(cls, value: Any) -> "Cell":
        """Any value of a frame as a cell. A float gets four decimals."""
        if isinstance(value, Cell):
            return value
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return cls("–")
        return cls(f"{value:.4f}" if isinstance(value, float) else str(value))


@dataclass(frozen=True)
class Table:
    """A table, also written as `latex/<name>.tex`. The default name is its section and number."""

    caption: str
    frame: pd.DataFrame
    folded: bool = False
    name: str | None = None

    @property
    def rows(self) -> list[list[Cell]]:
        return [[Cell.of(value) for value in row] for row in self.frame.itertuples(index=False)]


@dataclass(frozen=True)
class Plot:
    """A figure, also saved as `figures/<name>.png` and `.pdf`."""

    name: str
    caption: str
    figure: Figure


Part = str | Table | Plot


@dataclass(frozen=True)
class Section:
    """A heading over paragraphs, tables and figures."""

    title: str
    parts: list[Part]
