"""Tables from JSON lines and JSON arrays, read one record at a time."""

import itertools
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from reprec._reading.schema import Schema
from reprec._reading.sources import CHUNK, MAX_RECORD_BYTES, open_text
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError

Record = dict[str, Any]
Adapter = Callable[[Record], Record | str]
"""Flattens one record into a row, or says why it is left out."""

_BETWEEN_RECORDS = re.compile(r"[\s\[\],]*")
_FIELDS_WITHIN = 200  # records; a file of another kind is refused without reading it all


def read_json_table(path: Path, schema: Schema, adapt: Adapter) -> Table:
    """The records of a JSON file as rows. A record need not have every field."""
    table = Table(str(path))

    @lru_cache(1024)
    def fields_for(fields: tuple[str, ...]) -> list[Any]:
        found = {name: fields[place] for name, place in schema.match(fields).items()}
        table.headers |= found
        return [found.get(name) for name in schema.names]

    records = _adapted(path, adapt, table)
    first = list(itertools.islice(records, _FIELDS_WITHIN))
    if first:
        fields = list(dict.fromkeys(field for _, record in first for field in record))
        if schema.lacks(schema.match(fields)):
            raise schema.complaint([fields], str(path))
    rows: Rows = (
        (line, [record.get(field) for field in fields_for(tuple(record))])
        for line, record in itertools.chain(first, records)
    )
    table.fill(rows, list(schema.names), object)
    table.frame = table.frame[list(dict.fromkeys([*schema.required, *table.headers]))]
    table.count_read("records")
    return table


def _adapted(path: Path, adapt: Adapter, table: Table) -> Iterator[tuple[int, Record]]:
    for line, found in json_records(path):
        page = found.get("results")  # one page of an API's answer
        for record in page if isinstance(page, list) else [found]:
            try:
                row = adapt(record)
            except (LookupError, TypeError, AttributeError, ValueError) as error:
                problem = f"a field is missing or is of the wrong kind ({error!r})"
                raise DataError(f"{path}, line {line}: {problem}.") from None
            if isinstance(row, str):
                table.skip(line, row)
            else:
                yield line, row


def json_records(path: Path) -> Iterator[tuple[int, Record]]:
    """Each object of a JSON lines file or of JSON arrays, with its first line, in flat memory."""
    decoder = json.JSONDecoder(parse_float=str)  # the id 7.0 is not the id 7
    buffer, line, depth, empty = "", 1, 0, True
    with open_text(path) as text:
        while more := text.read(max(CHUNK, len(buffer))):
            buffer, start, empty = buffer + more, 0, empty and more.isspace()
            while True:
                gap = _BETWEEN_RECORDS.match(buffer, start)[0]  # type: ignore[index]
                start, line = start + len(gap), line + gap.count("\n")
                depth += gap.count("[") - gap.count("]")
                if start < len(buffer) and (buffer[start] != "{" or depth not in (0, 1)):
                    found = buffer[start : start + 30]
                    raise DataError(f"{path}, line {line}: expected a JSON object, not {found!r}.")
                try:
                    record, end = decoder.raw_decode(buffer, start)
                except RecursionError:
                    raise DataError(f"{path}, line {line}: the JSON nests too deeply.") from None
                except ValueError as error:  # or the rest of the record is yet to be read
                    lines = buffer.count("\n", start, getattr(error, "pos", start))
                    fault = f"line {line + lines}: not valid JSON ({getattr(error, 'msg', error)})"
                    break
                yield line, record
                start, line = end, line + buffer.count("\n", start, end)
            buffer = buffer[start:]
            if len(buffer) > MAX_RECORD_BYTES:
                raise DataError(f"{path}, {fault}, or a record over {MAX_RECORD_BYTES >> 20} MB.")
    if empty:
        raise DataError(f"{path} is empty.")
    if buffer:
        raise DataError(f"{path}, {fault}.")
    if depth:
        raise DataError(f"{path}, line {line}: the JSON array is not closed. Is it cut short?")
