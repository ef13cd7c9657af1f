"""Printing users' text, so that it stays text in a terminal, a spreadsheet or a JSON parser."""

import io
import json
import math
import re
import sys
import unicodedata
from typing import TYPE_CHECKING, Any

from reprec._core.files import csv_text

if TYPE_CHECKING:
    import pandas as pd

# What a terminal would obey, and what would turn the rest of a line from right to left.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    r"""`text` with its control characters spelled out.

    >>> print(harmless("a\tb\x1b[2J"))
    a\tb\x1b[2J
    """
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def note(text: object) -> None:
    """Tell the user something on standard error, apart from the results."""
    print(*map(harmless, str(text).split("\n")), sep="\n", file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Print JSON in plain ASCII, from which any parser gets every id back exactly."""
    print(json.dumps(value, indent=2, allow_nan=False), flush=True)


def print_frame(frame: "pd.DataFrame", form: str) -> None:
    """Print a table as "table", "csv" or "json"."""
    if form == "json":
        rows = frame.to_dict("records")
        print_json([{key: _finite(value) for key, value in row.items()} for row in rows])
    elif form == "csv":
        sys.stdout.flush()
        sys.stdout.buffer.write(csv_text(frame).encode())
        sys.stdout.buffer.flush()
    else:
        columns = [_aligned(str(name), column) for name, column in frame.items()]
        print("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)), flush=True)


def survive_any_locale() -> None:
    """Print what the terminal's encoding lacks as escapes, in place of failing."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _aligned(name: str, column: "pd.Series") -> list[str]:
    kind = column.dtype.kind
    cells = [name, *(f"{x:.4g}" if kind == "f" else harmless(str(x)) for x in column.tolist())]
    widths = [*map(_width, cells)]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + x if kind in "if" else x + gap for x, gap in zip(cells, gaps, strict=True)]


def _width(text: str) -> int:
    wide = () if text.isascii() else (unicodedata.east_asian_width(x) in "WF" for x in text)
    return len(text) + sum(wide)
