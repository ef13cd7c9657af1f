"""Printing lists, or saving them in the format of a file's suffix."""

import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from reprec._cli.terminal import note
from reprec._core.files import atomic, user_path
from reprec.errors import ConfigError

if TYPE_CHECKING:
    from reprec._cli.output.answer import Answer

# What an earlier list of each format has near its start, and other files do not.
_MARKS = {
    ".csv": rb"^(user,|target,)?rank,(repo|author),score\b",
    ".json": rb'^\[\]\s*$|"rank": 1,\s*"(repo|author)":',
    ".xlsx": rb">reprec<",
    ".html": rb'content="reprec"',
    ".gexf": rb'name="reprec"',
}
_START_BYTES = 1024


def check_out(out: Path | None) -> None:
    """Only an earlier list may be replaced, so a slip in `--out` cannot destroy data."""
    if out is None:
        return
    path, suffix = user_path(out), out.suffix.lower()
    if suffix not in _MARKS:
        raise ConfigError(f"--out {out}: the name must end in one of {', '.join(_MARKS)}.")
    if path.exists() and not (path.is_file() and _is_list_or_empty(path, _MARKS[suffix])):
        raise ConfigError(f"--out {out} exists and is not a saved list. Choose another name.")


def deliver(answer: "Answer", form: str, out: Path | None) -> None:
    """Print `answer` as "table", "csv" or "json", or save it as `out`."""
    from reprec._cli.output import text

    if out is None:
        text.print_answer(answer, form)
    else:
        with atomic(user_path(out)) as scratch:
            _save(answer, out.suffix.lower(), scratch)
        note(f"Saved {len(answer.lists):,} rows as {out}.")
    if answer.lists.empty:
        note("The list is empty: the model can reach nothing new from there, or filters left none.")


def _save(answer: "Answer", suffix: str, path: Path) -> None:
    match suffix:
        case ".xlsx":
            from reprec._cli.output.workbook import write_workbook

            write_workbook(answer, path)
        case ".html":
            from reprec._cli.output.page import write_page

            write_page(answer, path)
        case ".gexf":
            from reprec._cli.output.gexf import write_gexf

            write_gexf(answer, path)
        case _:
            from reprec._cli.output.text import as_bytes

            path.write_bytes(as_bytes(answer, suffix.removeprefix(".")))


def _is_list_or_empty(path: Path, mark: bytes) -> bool:
    if zipfile.is_zipfile(path):
        properties = zipfile.Path(path, "docProps/core.xml")
        return properties.exists() and bool(re.search(mark, properties.read_bytes()))
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    return not start.strip() or bool(re.search(mark, start))
