"""The formats with a tag on each line: RIS, PubMed's MEDLINE and Web of Science's plain text."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from reprec._reading.sources import MAX_LOADED_BYTES, open_text
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError
from reprec.seren2vec.data.readers.affiliations import institutions_in, unordered
from reprec.seren2vec.data.readers.list_cells import joined, joined_lists
from reprec.seren2vec.data.readers.names import VERBATIM
from reprec.seren2vec.data.readers.rows import year_in

Fields = list[tuple[str, list[str]]]
"""A record: in order, each tag and the lines of its value."""


@dataclass(frozen=True)
class TaggedFormat:
    """How a format marks its records, and how one becomes a row of a table of papers."""

    name: str
    tag: re.Pattern[str]
    """Matches the start of a line that has one. Any other line continues the last value."""
    opens: str
    closes: str | None
    row: Callable[[Fields], dict[str, str]]


def read_tagged(path: Path, form: TaggedFormat, encoding: str) -> Table:
    """The records in `path`. One that lacks its start or its end is counted, with its line."""
    table, columns = Table.of(path), list(form.row([]))
    with open_text(path, MAX_LOADED_BYTES, encoding=encoding) as text:
        records = _records(text, form, table)
        rows: Rows = ((line, list(form.row(fields).values())) for line, fields in records)
        table.fill(rows, columns)
    if table.frame.empty:
        raise DataError(
            f"{path} has no {form.name} reference that is whole.\n{table.intake}".strip()
        )
    table.count_read("references")
    return table


def _records(
    lines: Iterable[str], form: TaggedFormat, table: Table
) -> Iterator[tuple[int, Fields]]:
    start, fields = 0, Fields()

    def unclosed() -> Iterator[tuple[int, Fields]]:
        if start and form.closes:
            table.skip(start, f"references without their closing {form.closes} line")
        elif start:
            yield start, fields

    for number, line in enumerate(lines, 1):
        line = line.replace("\xa0", " ")  # as a copy from a web page has it
        tagged = form.tag.match(line)
        if not tagged:
            if start and line.strip():
                fields[-1][1].append(line.strip())
        elif tagged[1] == form.opens:
            yield from unclosed()
            start, fields = number, [(form.opens, [line[tagged.end() :].strip()])]
        elif tagged[1] == form.closes:
            if start:
                yield start, fields
            else:
                table.skip(number, f"references without their opening {form.opens} line")
            start = 0
        elif start:
            fields.append((tagged[1], [line[tagged.end() :].strip()]))
    yield from unclosed()


def _values(fields: Fields, *tags: str, between: str = " ") -> list[str]:
    """Every value of the first of `tags` that has any."""
    for wanted in tags:
        found = [between.join(lines).strip() for tag, lines in fields if tag == wanted]
        if any(found):
            return list(filter(None, found))
    return []


def _first(fields: Fields, *tags: str) -> str:
    return next(iter(_values(fields, *tags)), "")


def _year(fields: Fields, *tags: str) -> str:
    return next(filter(None, (year_in(_first(fields, tag)) for tag in tags)), "")


def _ris_row(fields: Fields) -> dict[str, str]:
    authors = _values(fields, "AU", "A1", between="\n")  # A2, A3 and ED are editors
    return {
        "key": _first(fields, "ID"),
        "doi": _first(fields, "DO"),
        "authors": joined(authors),
        "year": _year(fields, "PY", "Y1", "DA", "C6"),  # C6 is Web of Science's early access
        "title": _first(fields, "TI", "T1"),
        "venue": _first(fields, "T2", "JO", "JF", "JA", "BT"),
        "abstract": _first(fields, "AB", "N2"),
        "affiliations": unordered(_values(fields, "AD"), len(authors)),
    }


def _medline_row(fields: Fields) -> dict[str, str]:
    name_tag = "FAU" if _values(fields, "FAU") else "AU"
    authors, places, current = [], list[list[str]](), list[str]()
    for tag, lines in fields:
        if tag in (name_tag, "CN"):  # CN is a group
            authors.append((VERBATIM if tag == "CN" else "") + " ".join(lines))
            current = [] if places else current  # an address before any name is the first author's
            places.append(current)
        elif tag in ("FIR", "IR", "FED", "ED"):  # investigators and editors have addresses too
            current = []
        elif tag == "AD":
            current += institutions_in(" ".join(lines))
    ids = _values(fields, "LID") + _values(fields, "AID")
    return {
        "key": _first(fields, "PMID"),
        "doi": next((found for found in ids if found.endswith("[doi]")), ""),
        "authors": joined(authors),
        "year": _year(fields, "DP", "DEP"),
        "title": _first(fields, "TI", "BTI", "TT"),
        "venue": _first(fields, "JT", "TA", "BTI"),
        "abstract": _first(fields, "AB"),
        "affiliations": joined_lists(places),
    }


def _web_of_science_row(fields: Fields) -> dict[str, str]:
    people = "\n".join(_values(fields, "AF", "AU", between="\n")).splitlines()
    groups = "\n".join(_values(fields, "CA", "GP", between="\n")).splitlines()
    return {
        "key": _first(fields, "UT"),
        "doi": _first(fields, "DI"),
        "authors": joined(people or (VERBATIM + group for group in groups)),
        "year": _year(fields, "PY", "EY", "EA"),
        "title": _first(fields, "TI"),
        "venue": _first(fields, "SO"),
        "abstract": _first(fields, "AB"),
        "addresses": "\n".join(_values(fields, "C1", between="\n")),
    }


RIS = TaggedFormat(
    "RIS",
    re.compile(r"[ \ufeff]*([A-Z][A-Z0-9]) {1,3}[-–—](?: |$)"),
    opens="TY",
    closes="ER",
    row=_ris_row,
)
MEDLINE = TaggedFormat(
    "MEDLINE", re.compile(r"\ufeff?([A-Z]{2,4}) {0,2}[-–—](?: |$)"), "PMID", None, _medline_row
)
WEB_OF_SCIENCE = TaggedFormat(
    "Web of Science", re.compile(r"\ufeff?([A-Z][A-Z0-9])(?: |$)"), "PT", "ER", _web_of_science_row
)
