"""Lists as text: a table that fits the terminal, CSV and JSON."""

import json
import math
import shutil
import sys
import textwrap
import unicodedata
from typing import Any

import pandas as pd

from reprec._cli.output.answer import Answer, cell_text
from reprec._cli.terminal import note
from reprec._core.files import csv_text

_GAP = "  "
_INDENT = " " * 6
_LONG_COLUMNS = ("titles", "reason", "institution")
"""These move under their row, in this order, until the table fits."""


def print_answer(answer: Answer, form: str) -> None:
    """Print `answer` as "table", "csv" or "json"."""
    if form != "table":
        sys.stdout.flush()
        sys.stdout.buffer.write(as_bytes(answer, form))
        sys.stdout.buffer.flush()
        return
    width = shutil.get_terminal_size().columns
    print("\n".join(table_lines(answer.readable(), width)), flush=True)
    if answer.score_meaning and not answer.lists.empty:
        note(textwrap.fill(answer.score_meaning, width))


def as_bytes(answer: Answer, form: str) -> bytes:
    """CSV in UTF-8, or JSON in plain ASCII, from which any parser gets every id back exactly."""
    if form == "csv":
        return csv_text(answer.flat()).encode()
    rows = [_json_value(row) for row in answer.lists.to_dict("records")]
    return json.dumps(rows, indent=2, allow_nan=False).encode() + b"\n"


def table_lines(frame: pd.DataFrame, width: int) -> list[str]:
    """`frame` in aligned columns. Long text that `width` has no room for goes under its row."""
    columns = {name: _aligned(name, column) for name, column in frame.items()}
    under: list[str] = []
    for name in _LONG_COLUMNS:
        needed = sum(_width(cells[0] + _GAP) for cells in columns.values()) - len(_GAP)
        if name in columns and (needed > width or name == "titles"):
            del columns[name]
            under.insert(0, name)
    header, *rows = (_GAP.join(row).rstrip() for row in zip(*columns.values(), strict=True))
    lines = [header]
    for row, texts in zip(rows, frame[under].to_numpy().tolist(), strict=True):
        lines.append(row)
        for name, text in zip(under, texts, strict=True):
            parts = [f"- {x}" for x in text.split("\n") if x] if name == "titles" else [text]
            for part in parts:
                lines += _wrapped(cell_text(part), width)
    return lines


def _wrapped(text: str, width: int) -> list[str]:
    """Indented lines. A name such as `owner/some-repo` is cut only if it is longer than a line."""
    room = max(width - len(_INDENT), len(_INDENT))
    room = room * len(text) // max(_width(text), 1)  # a wide character takes two columns
    return [_INDENT + line for line in textwrap.wrap(text, max(room, 1), break_on_hyphens=False)]


def _aligned(name: str, column: pd.Series) -> list[str]:
    """The header and the cells, padded to one width: numbers to the right, text to the left."""
    cells = [name, *map(cell_text, column.tolist())]
    widths = [_width(cell) for cell in cells]
    widest = max(widths)
    padding = (" " * (widest - width) for width in widths)
    if column.dtype.kind in "if" or name == "score":
        return [space + cell for space, cell in zip(padding, cells, strict=True)]
    return [cell + space for space, cell in zip(padding, cells, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.combining(letter) > 0 for letter in text)


def _json_value(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    if isinstance(value, dict):
        return {key: _json_value(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
