"""From rows of text, of which one near the top is the header, to a table."""

import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from reprec._reading.schema import Schema
from reprec._reading.tables import Rows, Table, check_rows
from reprec.errors import DataError

HEADER_WITHIN = 50
"""How many rows are searched for the header."""


def fill_from_grid(table: Table, rows: Rows, schema: Schema) -> Table:
    """Fill `table` with the columns of `schema`, from the rows below the header."""
    above = []
    for line, header in itertools.islice(rows, HEADER_WITHIN):
        if not schema.lacks(schema.match(header)):
            break
        above.append(header)
        if _has_text(header):
            table.skip(line, "rows above the header")
    else:
        raise schema.complaint(above or [[]], table.source)
    places = schema.locate(header, table.source)
    table.headers = {name: header[place] for name, place in places.items()}
    table.fill(_body(rows, header, list(places.values()), table), list(places))
    table.count_read("rows")
    table.note_export(schema.export_of(header))
    return table


def _body(rows: Rows, header: Sequence[str], places: list[int], table: Table) -> Rows:
    width, first = len(header), places[0]
    pick: Callable[[Sequence[str]], Any]
    if len(places) > 1:
        pick = operator.itemgetter(*places)
    else:  # one place alone would give a cell, not a row
        pick = operator.itemgetter(slice(first, first + 1))
    titles, blanks = pick(header), 0
    for line, row in rows:
        if len(row) != width or not row[first]:
            if not _has_text(row):
                blanks += 1
                check_rows(table.source, blanks)
                continue
            if table.unit == "line" and _has_text(row[width:]):
                raise DataError(
                    f"{table.source}, line {line}: {len(row)} cells, but the header has {width}. "
                    "Put quotes around a cell that holds the separator."
                )
            if table.unit == "line" and len(row) <= max(places):
                table.intake.noted["rows with fewer cells than the header"] += 1
            row = [*row, *[""] * (width - len(row))]
        cells = pick(row)
        if cells[-1] == titles[-1] and _repeats(cells, titles):
            table.skip(line, "repeats of the header")
        else:
            yield line, cells


def _repeats(cells: Sequence[str], titles: Sequence[str]) -> bool:
    """Where files were put end to end, a later header still has its byte order mark."""
    return [cell.strip('\ufeff"') for cell in cells] == [title.strip('"') for title in titles]


def _has_text(row: Sequence[str]) -> bool:
    return bool("".join(row).strip())
