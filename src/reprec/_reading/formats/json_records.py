"""Tables from JSON lines and JSON arrays, read one record at a time."""

import itertools
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from reprec._reading.schema import Schema
from reprec._reading.sources import CHUNK, MAX_RECORD_BYTES, open_text
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError

Record = dict[str, Any]
Adapter = Callable[[Record], Record | str]
"""Flattens one record into a row, or says why it is left out."""

_DECODER = json.JSONDecoder(parse_float=str)  # the id 7.0 is not the id 7
_BETWEEN_RECORDS = re.compile(r"[\s\[\],]*")
_MAX_ARRAY_DEPTH = 2
"""An array of pages, each an array of records, as `gh api --slurp` writes it."""
_FIELDS_WITHIN = 200
"""Records that must show our columns, so that a file of another kind is refused early."""
_API_ERROR_FIELDS = {"message", "documentation_url", "status", "error", "errors"}
_DAMAGED = "lines that are not valid JSON"


def read_json_table(path: Path, schema: Schema, adapt: Adapter, encoding: str) -> Table:
    """The records of a JSON file as rows. A record need not have every field."""
    table = Table.of(path)

    @lru_cache(1024)
    def fields_for(fields: tuple[str, ...]) -> list[Any]:
        found = {name: fields[place] for name, place in schema.match(fields).items()}
        table.headers |= found
        return [found.get(name) for name in schema.names]

    records = _adapted(path, adapt, encoding, table)
    first = list(itertools.islice(records, _FIELDS_WITHIN))
    fields = list(dict.fromkeys(field for _, record in first for field in record))
    if first and schema.lacks(schema.match(fields)):
        raise schema.complaint([fields], str(path), are_fields=True)
    rows: Rows = (
        (line, [record.get(field) for field in fields_for(tuple(record))])
        for line, record in itertools.chain(first, records)
    )
    table.fill(rows, list(schema.names), object, always=schema.required)
    table.count_read("records")
    table.note_export(schema.export_of(fields))
    return table


def _adapted(
    path: Path, adapt: Adapter, encoding: str, table: Table
) -> Iterator[tuple[int, Record]]:
    with open_text(path, encoding=encoding) as text:
        one_a_line = _is_json_lines(text)
    with open_text(path, encoding=encoding) as text:
        for line, found in _line_by_line(text, table) if one_a_line else _streamed(text, path):
            for record in _page(found):
                try:
                    row = _api_error(record) or adapt(record)
                except (LookupError, TypeError, AttributeError, ValueError) as error:
                    problem = f"a field is missing or is of the wrong kind ({error!r})"
                    raise DataError(f"{path}, line {line}: {problem}.") from None
                except RecursionError:
                    raise _too_deep(path, line) from None
                if isinstance(row, str):
                    table.skip(line, row)
                else:
                    yield line, row


def _page(found: Record) -> list[Record]:
    """The records in one page of an API's answer (OpenAlex's, Crossref's), or the record itself."""
    if isinstance(found.get("results"), list):
        return found["results"]
    if found.get("status") == "ok" and isinstance(message := found.get("message"), dict):
        return message["items"] if isinstance(message.get("items"), list) else [message]
    return [found]


def _api_error(record: Record) -> str:
    """If the record is an API's error in place of data, what to call it; otherwise ""."""
    if "message" not in record or not record.keys() <= _API_ERROR_FIELDS:
        return ""
    message = str(record["message"])
    if "rate limit" in message.lower():
        return "messages that the API's rate limit was reached, so the list is not complete"
    return f"error messages of an API in place of data: {message[:60]!r}"


def _is_json_lines(text: IO[str]) -> bool:
    """Whether the file starts with whole objects on their own lines. The first may be damaged."""
    lines = filter(str.strip, iter(lambda: text.readline(16 * CHUNK), ""))
    first_lines = list(itertools.islice(lines, 3))
    if not first_lines or first_lines[0].lstrip().startswith("["):
        return False
    for line in first_lines:
        with suppress(ValueError, RecursionError):
            if line.startswith("{") and _DECODER.decode(line):
                return first_lines[0].strip() != "{"
    return False


def _line_by_line(text: IO[str], table: Table) -> Iterator[tuple[int, Record]]:
    """Each object of a JSON lines file, with its line. A damaged line is counted."""
    whole = damaged = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_BYTES + 1), ""), 1):
        if len(line) > MAX_RECORD_BYTES:
            raise _too_large(table.source, number)
        try:
            records = _objects_in(line)
        except RecursionError:
            raise _too_deep(table.source, number) from None
        except ValueError:
            table.skip(number, _DAMAGED)
            damaged += 1
        else:
            whole += len(records)
            for record in records:
                yield number, record
    if damaged > whole:
        raise DataError(f"{table.source}: most lines are not valid JSON.\n{table.intake}")


def _objects_in(line: str) -> list[Record]:
    """One object as a rule; several where files without a last line break were put end to end."""
    records, line = [], line.strip("\ufeff \t\n,")
    start = 0
    while start < len(line):
        value, end = _DECODER.raw_decode(line, start)
        records += value if isinstance(value, list) else [value]
        start = end + (line[end : end + 1] in (",", " "))
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("A record is a JSON object.")
    return records


def _streamed(text: IO[str], path: Path) -> Iterator[tuple[int, Record]]:
    """Each object, loose or in arrays, with its first line, in flat memory."""
    buffer, line, depth, empty = "", 1, 0, True
    record: Record = {}
    # A long record doubles what is read, so that it is not parsed again for each chunk.
    while more := text.read(min(max(CHUNK, len(buffer)), MAX_RECORD_BYTES + 1 - len(buffer))):
        buffer, start, empty = buffer + more, 0, empty and more.isspace()
        while True:
            gap = _BETWEEN_RECORDS.match(buffer, start)[0]  # type: ignore[index]
            start, line = start + len(gap), line + gap.count("\n")
            depth += gap.count("[") - gap.count("]")
            if depth > _MAX_ARRAY_DEPTH:
                raise DataError(
                    f"{path}, line {line}: the arrays nest too deeply. The limit is "
                    f"{_MAX_ARRAY_DEPTH} levels around the records."
                )
            if start < len(buffer) and (buffer[start] != "{" or depth < 0):
                found = buffer[start : start + 30]
                raise DataError(f"{path}, line {line}: expected a JSON object, not {found!r}.")
            try:
                record, end = _DECODER.raw_decode(buffer, start)
            except RecursionError:
                raise _too_deep(path, line) from None
            except ValueError as error:  # or the rest of the record is yet to be read
                stop = getattr(error, "pos", start)
                fault_line = line + buffer.count("\n", start, stop)
                fault = f"line {fault_line}: not valid JSON ({getattr(error, 'msg', error)})"
                if len(buffer) - stop > CHUNK and "Unterminated string" not in fault:
                    raise DataError(f"{path}, {fault}.") from None
                break
            yield line, record
            start, line = end, line + buffer.count("\n", start, end)
        buffer = buffer[start:]
        if len(buffer) > MAX_RECORD_BYTES:
            raise _too_large(path, line)
    if empty:
        raise DataError(f"{path} is empty.")
    if buffer:
        raise DataError(f"{path}, {fault}.")
    if depth and not _api_error(record):  # after an error, `gh` leaves its array open
        raise DataError(f"{path}, line {line}: the JSON array is not closed. Is it cut short?")


def _too_large(path: Path | str, line: int) -> DataError:
    limit = f"{MAX_RECORD_BYTES >> 20} MB"
    return DataError(f"{path}, line {line}: a JSON record is over {limit}, which is the limit.")


def _too_deep(path: Path | str, line: int) -> DataError:
    return DataError(f"{path}, line {line}: the JSON nests too deeply, past Python's limit.")
