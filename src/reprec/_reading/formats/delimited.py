"""CSV and its relatives, as people really save them."""

import csv
import io
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from reprec._reading import sources
from reprec._reading.formats.grid import HEADER_WITHIN, fill_from_grid
from reprec._reading.schema import Schema
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError

_SEPARATORS = ",\t;|"
_TABS_OF_A_SWALLOWED_ROW = 5
"""A quoted cell with a line break and this many tabs holds parts of two rows."""


class _QuoteError(DataError):
    """The file does not use quotes as CSV does."""


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module's limit is the whole process's, so it is put back."""
    before = csv.field_size_limit(sources.MAX_RECORD_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


@_long_cells()
def read_delimited(path: Path, schema: Schema, encoding: str) -> Table:
    """The table in `path`. Its separator is the one under which the header has our columns."""
    with sources.open_text(path, encoding=encoding) as text:
        head = text.read(16 * sources.CHUNK).split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    lines = [line for line in head if line.strip()]
    if not lines:
        raise DataError(f"{path} is empty.")
    if "\0" in lines[0]:  # UTF-16 without its mark decodes, but with a zero beside each letter
        raise sources.encoding_error(path, 1, encoding)
    if schema.headerless and (first_row := schema.headerless.first_row.fullmatch(lines[0])):
        return _read_headerless(path, schema, first_row["separator"], encoding)

    candidates = [
        (separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for line in lines
        for separator in _SEPARATORS
    ]
    separator = next((s for s, row in candidates if not schema.lacks(schema.match(row))), None)
    if separator is None:
        raise schema.complaint((row for _, row in candidates), str(path))

    def read(quoting: Any) -> Table:
        with sources.open_text(path, encoding=encoding) as text:
            return fill_from_grid(Table.of(path), _split(path, text, separator, quoting), schema)

    try:
        return read(csv.QUOTE_MINIMAL)
    except _QuoteError:
        if separator != "\t" or '"' in lines[0]:
            raise
    table = read(csv.QUOTE_NONE)  # the other TSV convention, which Web of Science follows
    table.intake.noted["files whose quotes were read as ordinary characters"] += 1
    return table


def _read_headerless(path: Path, schema: Schema, separator: str, encoding: str) -> Table:
    assert schema.headerless
    with sources.open_text(path, encoding=encoding) as text:
        rows = (line.rstrip("\n").split(separator) for line in _lines(text))
        grid = enumerate(itertools.chain([schema.headerless.header], rows))
        return fill_from_grid(Table.of(path), grid, schema)


def _lines(text: IO[str]) -> Iterator[str]:
    """Whole lines, read many at a time. One that never ends is cut, for the parser to refuse."""
    blocks = iter(
        lambda: text.read(sources.CHUNK) + text.readline(2 * sources.MAX_RECORD_BYTES), ""
    )
    return itertools.chain.from_iterable(map(io.StringIO, blocks))


def _split(path: Path, text: IO[str], separator: str, quoting: Any) -> Rows:
    reader = csv.reader(
        _lines(text), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            last_line = reader.line_num
            if last_line > line and separator == "\t" and any(map(_swallows_a_row, row)):
                raise csv.Error("it runs on into the next row")
            yield line, row
            line = last_line + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise DataError(
                f"{path}, line {line}: a cell is over {sources.MAX_RECORD_BYTES >> 20} MB, "
                "which is the limit. Is a quote left open?"
            ) from None
        raise _QuoteError(
            f"{path}, line {line}: a quote is not closed where its cell ends ({error}). "
            'Inside quotes, write a quote as "".'
        ) from None


def _swallows_a_row(cell: str) -> bool:
    return "\n" in cell and cell.count("\t") >= _TABS_OF_A_SWALLOWED_ROW
