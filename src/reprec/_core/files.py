"""Paths, and writing files: never half-written, nor with users' text turned into formulas."""

import os
import re
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import pandas as pd

Cells = TypeVar("Cells", "pd.DataFrame", "pd.Series")

_OWNER_ONLY = 0o600
_BEFORE_A_FORMULA = r"(?='*(?:[\t\r]|\s*[=+\-@]))"
"""Text that has apostrophes there already gets one more, so that `unescaped` gives it back."""
_FORMULA = re.compile(f"^{_BEFORE_A_FORMULA}")
_ESCAPE = re.compile(f"^'{_BEFORE_A_FORMULA}")


def user_path(path: str | os.PathLike[str]) -> Path:
    """`path` with `~` expanded. A name that only begins with one stays, where pathlib would raise.

    >>> user_path("~draft.csv").name
    '~draft.csv'
    """
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A scratch path that replaces `path` only if the block finishes.

    A file that is replaced keeps its mode. A link is replaced itself, and never followed.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        scratch.touch()  # with the mode that any new file gets here
        mode = stat.S_IMODE((path if path.is_file() else scratch).stat().st_mode)
        _set_mode(scratch, _OWNER_ONLY)  # private data is never readable, even while it is written
        yield scratch
        _set_mode(scratch, mode)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _set_mode(path: Path, mode: int) -> None:
    with suppress(PermissionError):  # a memory stick or a network share may have no modes
        path.chmod(mode)


def csv_text(frame: "pd.DataFrame") -> str:
    """`frame` as CSV. Text that a spreadsheet would run gets a leading apostrophe."""
    return frame.replace(_FORMULA, "'", regex=True).to_csv(index=False, lineterminator="\r\n")


def unescaped(cells: Cells) -> Cells:
    """Remove the apostrophes that `csv_text` added."""
    return cells.replace(_ESCAPE, "", regex=True)
