"""RIS files, as EndNote, Zotero, Mendeley and Scopus write them."""

import itertools
import re
from pathlib import Path
from typing import Any

import rispy

from reprec._reading.sources import MAX_LOADED_BYTES, open_text
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError
from reprec.seren2vec.data.readers.bylines import joined
from reprec.seren2vec.data.readers.papers import year_in

_TAGS = {  # A2, A3 and ED are editors
    "key": ["ID", "DO"],
    "authors": ["AU", "A1"],
    "year": ["PY", "Y1", "DA"],
    "title": ["TI", "T1"],
    "venue": ["T2", "JO", "JF", "JA", "BT"],
    "abstract": ["AB", "N2"],
}
_TAGGED = re.compile(r"^[ \ufeff]*([A-Z][A-Z0-9])[ \xa0]{1,3}[-–—](?:[ \xa0]|$)")


def read_ris(path: Path) -> Table:
    """The references in `path`."""
    with open_text(path, MAX_LOADED_BYTES) as text:
        lines = [_TAGGED.sub(r"\1  - ", line) for line in text]
    table = Table(str(path))
    tags = ["TY", "ER", "UK", *itertools.chain(*_TAGS.values())]
    parser = rispy.RisParser(
        mapping={tag: tag for tag in tags},
        list_tags=_TAGS["authors"],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )

    def rows() -> Rows:
        # The parser would run a reference that lacks its end into the next, or lose it.
        start = None
        for number, line in enumerate([*lines, "TY  - "]):
            if line.startswith(("TY  -", "ER  -")):
                if start is not None and line.startswith("ER"):
                    reference = [x for x in lines[start : number + 1] if x.strip()]
                    yield start + 1, _row(parser.parse_lines(iter(reference))[0])
                elif start is not None:
                    table.skip(start + 1, "references without their closing ER line")
                elif line.startswith("ER"):
                    table.skip(number + 1, "references without their opening TY line")
                start = number if line.startswith("TY") else None

    table.fill(rows(), list(_TAGS))
    if table.frame.empty:
        raise DataError(f"{path} has no RIS reference, from a `TY  -` line to an `ER  -` line.")
    table.count_read("references")
    return table


def _row(reference: dict[str, Any]) -> list[Any]:
    row = {k: next(filter(None, map(reference.get, tags)), "") for k, tags in _TAGS.items()}
    return list((row | {"authors": joined(row["authors"]), "year": year_in(row["year"])}).values())
