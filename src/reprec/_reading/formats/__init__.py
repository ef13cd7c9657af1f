"""Which format a file has, and the tables in it."""

import re
from enum import StrEnum
from pathlib import Path

from reprec._reading import sources
from reprec._reading.formats.delimited import read_delimited
from reprec._reading.formats.json_records import Adapter, read_json_table
from reprec._reading.formats.parquet import read_parquet
from reprec._reading.formats.workbooks import read_workbook
from reprec._reading.schema import Schema, UnknownFormatError
from reprec._reading.tables import Table
from reprec.errors import DataError, ReprecError


class Format(StrEnum):
    DELIMITED = "CSV"
    JSON = "JSON"
    PARQUET = "Parquet"
    WORKBOOK = "xlsx"
    XML = "XML"
    BIBTEX = "BibTeX"
    RIS = "RIS"
    MEDLINE = "MEDLINE"
    WEB_OF_SCIENCE = "Web of Science"


_SUFFIXES = {
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], Format.JSON),
    **dict.fromkeys([".parquet", ".pq"], Format.PARQUET),
    **dict.fromkeys([".xlsx", ".xlsm"], Format.WORKBOOK),
    **dict.fromkeys([".bib", ".bibtex"], Format.BIBTEX),
    ".xml": Format.XML,
    ".ris": Format.RIS,
    ".nbib": Format.MEDLINE,
}
_SPREADSHEETS = (".xls", ".ods", ".numbers")
_ARCHIVES = (".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".rtf", ".html", ".htm", ".sqlite", ".db", ".pkl", ".npz")
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE dblp|dblp)")
_JSON_START = re.compile(r'[\s\[]*\{\s*"')
_FIRST_TAGS = {
    Format.RIS: re.compile(r"TY[ \xa0]{1,3}[-–—]"),
    Format.MEDLINE: re.compile(r"PMID- "),
    Format.WEB_OF_SCIENCE: re.compile(r"FN (Clarivate|Thomson|ISI)|VR 1\.0$|PT [A-Z]$"),
    Format.BIBTEX: re.compile(r"@[A-Za-z]+ *[{(]"),
}
_PREAMBLE_LINES = 20
"""How many lines may stand before the first tag, as `Provider:` and `EXPORT DATE:` do."""


def format_of(path: Path, encoding: str) -> Format:
    """By the file's first lines where these tell, and otherwise by its suffix."""
    by_suffix = _SUFFIXES.get(sources.suffix_of(path), Format.DELIMITED)
    if by_suffix in (Format.PARQUET, Format.WORKBOOK, Format.XML):
        return by_suffix
    with sources.open_bytes(path) as content:
        if _XML_START.match(content.read(100)):  # XML states its own encoding
            return Format.XML
    with sources.open_text(path, encoding=encoding) as text:
        head = text.read(sources.CHUNK)
    if _JSON_START.match(head):
        return Format.JSON
    lines = [line.strip(" \ufeff") for line in head.split("\n")]
    lines = [line for line in lines if line and not line.startswith("%")]
    for line in lines[:_PREAMBLE_LINES]:
        for tagged, first_tag in _FIRST_TAGS.items():
            if first_tag.match(line):
                return tagged
        if line.count('"') % 2:  # the next lines are inside a cell of a table
            break
    return by_suffix


def plain_list(path: Path, encoding: str) -> list[str] | None:
    """The entries of a text file that has one on each line, or None for any other file."""
    if sources.suffix_of(path) not in ("", ".txt") or format_of(path, encoding) != Format.DELIMITED:
        return None
    with sources.open_text(path, sources.MAX_LOADED_BYTES, encoding=encoding) as text:
        entries = [entry for line in text if (entry := line.strip())]
    is_table = bool(entries) and "\t" in entries[0]  # such as Web of Science's
    return None if is_table else entries


def check_readable(path: Path, schema: Schema) -> None:
    """Refuse a file whose suffix names a format that no reader takes."""
    suffix = sources.suffix_of(path)
    if suffix in _SPREADSHEETS:
        raise DataError(f"{path}: {suffix} files are not read. Save it as .xlsx or CSV.")
    if suffix in _ARCHIVES:
        raise DataError(
            f"{path}: {suffix} files are not read. Unpack it; only .gz may stay packed."
        )
    if suffix in _DOCUMENTS:
        raise UnknownFormatError(f"{path}: {suffix} files are not read.", schema.formats)


def read_tables(
    path: Path, schema: Schema, adapt: Adapter = dict, encoding: str = "utf-8"
) -> list[Table]:
    """The table in a file; for a workbook, that of each sheet with the needed columns."""
    check_readable(path, schema)
    found = format_of(path, encoding)
    if found == Format.DELIMITED:
        return [read_delimited(path, schema, encoding)]
    if found == Format.JSON:
        return [read_json_table(path, schema, adapt, encoding)]
    if found not in (Format.PARQUET, Format.WORKBOOK):
        error = UnknownFormatError(f"{path} is in the {found} format.", schema.formats)
        error.matched = -1  # another kind's reader of that format has more to say
        raise error
    try:
        with path.open("rb") as file:
            if found == Format.WORKBOOK:
                return read_workbook(path, file, schema)
            return [read_parquet(path, file, schema)]
    except (ReprecError, PermissionError, MemoryError):
        raise
    except Exception as fault:  # a damaged archive fails in its parser in many ways
        raise DataError(f"{path} is damaged or is not in the {found} format ({fault}).") from None
