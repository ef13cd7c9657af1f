"""Tables from CSV, TSV, xlsx, Parquet and JSON files, as people really save them."""

import csv
import io
import itertools
import operator
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from reprec._reading import sources
from reprec._reading.json_files import Adapter, read_json_table
from reprec._reading.schema import MissingColumnError, Schema
from reprec._reading.tables import Rows, Table, check_rows, table_from_frame
from reprec.errors import DataError, ReprecError

HEADER_WITHIN = 50
"""How many rows are searched for the header."""
_SEPARATORS = ",\t;|"
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst")


def read_tables(path: Path, schema: Schema, adapt: Adapter = dict) -> list[Table]:
    """The table in a file; for a workbook, that of each sheet with the needed columns."""
    suffix = sources.suffix_of(path)
    if suffix in _OTHER_FORMATS:
        raise DataError(f"{path}: {suffix} files are not read. Unpack it, or save it as CSV.")
    if suffix in sources.JSON_SUFFIXES:
        return [read_json_table(path, schema, adapt)]
    if suffix not in (".parquet", ".pq", ".xlsx", ".xlsm"):
        return [_read_delimited(path, schema)]
    try:
        with path.open("rb") as file:
            return (_read_workbook if "xls" in suffix else _read_parquet)(path, file, schema)
    except (ReprecError, PermissionError):
        raise
    except Exception as error:  # a damaged archive fails in its parser in many ways
        raise DataError(f"{path} is damaged or is not a {suffix} file ({error}).") from None


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module's limit is the whole process's, so it is put back."""
    before = csv.field_size_limit(sources.MAX_RECORD_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


@_long_cells()
def _read_delimited(path: Path, schema: Schema) -> Table:
    with sources.open_text(path) as text:
        head = text.read(16 * sources.CHUNK).split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    if "\0" in head[0]:
        raise DataError(f"{path}, line 1: this is not UTF-8 text. Save the file as UTF-8.")
    candidates = [
        (separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for line in head
        for separator in _SEPARATORS
        if line.strip()
    ]
    separator = next((s for s, row in candidates if not schema.lacks(schema.match(row))), None)
    if not candidates:
        raise DataError(f"{path} is empty.")
    if separator is None:
        raise schema.complaint((row for _, row in candidates), str(path))

    def read(quoting: Any) -> Table:
        with sources.open_text(path) as text:
            return _from_grid(_split(path, text, separator, quoting), schema, Table(str(path)))

    try:
        return read(csv.QUOTE_MINIMAL)
    except _QuoteError:
        if separator != "\t" or '"' in head[0]:
            raise
    table = read(csv.QUOTE_NONE)  # the other TSV convention
    table.intake.noted["files whose quotes were read as ordinary characters"] += 1
    return table


class _QuoteError(DataError):
    pass


def _split(path: Path, text: IO[str], separator: str, quoting: Any) -> Rows:
    # Whole lines, many at a time; one that never ends is cut here and refused by the parser.
    blocks = iter(
        lambda: text.read(sources.CHUNK) + text.readline(2 * sources.MAX_RECORD_BYTES), ""
    )
    lines = itertools.chain.from_iterable(map(io.StringIO, blocks))
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(
            f"{path}, line {line}: a quote is not closed where its cell ends, or a cell is over "
            f'{sources.MAX_RECORD_BYTES >> 20} MB ({error}). Inside quotes, write a quote as "".'
        ) from None


def _from_grid(rows: Rows, schema: Schema, table: Table) -> Table:
    """Fill `table` from rows of text, of which one near the top is the header."""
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
    return table


def _body(rows: Rows, header: Sequence[str], places: list[int], table: Table) -> Rows:
    width, first = len(header), places[0]
    pick = (
        operator.itemgetter(*places) if places[1:] else operator.itemgetter(slice(first, first + 1))
    )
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
        if cells == titles:
            table.skip(line, "repeats of the header")
        else:
            yield line, cells


def _has_text(row: Sequence[str]) -> bool:
    return bool("".join(row).strip())


def _read_workbook(path: Path, file: IO[bytes], schema: Schema) -> list[Table]:
    import openpyxl

    unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
    sources.check_unpacked(path, unpacked, path.stat().st_size, sources.MAX_LOADED_BYTES)
    tables, complaints = [], []
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            cells = (["" if x is None else str(x) for x in row] for row in sheet.values)
            table = Table(f"{path}, sheet {sheet.title}", "row")
            try:
                tables.append(_from_grid(enumerate(cells, 1), schema, table))
            except MissingColumnError as complaint:
                complaints.append(complaint)
    if not tables:
        raise max(complaints, key=lambda complaint: complaint.matched)
    tables[0].intake.noted["sheets that were not read: they lack the columns"] += len(complaints)
    return tables


def _read_parquet(path: Path, file: IO[bytes], schema: Schema) -> list[Table]:
    import pyarrow as pa
    from pyarrow import parquet

    stored = parquet.ParquetFile(file)
    check_rows(str(path), stored.metadata.num_rows)
    names = stored.schema_arrow.names
    wanted = [names[place] for place in schema.locate(names, str(path)).values()]
    batches, size = [], 0
    for batch in stored.iter_batches(1024, columns=wanted):  # repeated text is stored only once
        batches.append(batch)
        size += batch.nbytes
        sources.check_size(path, size, 4 * sources.MAX_LOADED_BYTES)
    columns = pa.Table.from_batches(batches) if batches else stored.read(wanted)
    frame = columns.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    return [table_from_frame(frame, schema, str(path))]
