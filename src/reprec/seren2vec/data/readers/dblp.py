"""DBLP's XML, streamed in flat memory. Nothing that the file names is opened or fetched."""

import itertools
from collections.abc import Callable, Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lxml import etree

from reprec._reading.schema import UnknownFormatError
from reprec._reading.sources import CHUNK, MAX_RECORD_BYTES, open_bytes
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError
from reprec.seren2vec.data.readers.columns import PAPERS
from reprec.seren2vec.data.readers.list_cells import entries_of, joined

MAX_ENTITY_LENGTH = 100
_PAPERS = {"article", "inproceedings", "incollection", "book", "phdthesis", "mastersthesis"}
_PEOPLE = {"www", "person"}
_FIELDS = {"year": 2, "title": 3, "journal": 4, "booktitle": 4}  # places in a `Record`
_COLUMNS = ["key", "authors", "year", "title", "venue", "publtype"]
_ROOTS = ("dblp", "dblpperson")
_ROOT_WITHIN = 2**20
"""Bytes that may stand before <dblp>, which is room for a whole DTD."""
_PARSER_LIMITS = {
    "text node too long": "one text is over 10 MB, which is the limit",
    "huge text node": "one text is over 10 MB, which is the limit",
    "excessive depth": "the XML nests too deeply. The limit is 256 levels",
}
"""What libxml2 says at its own limits, and what we say."""
_ENTITIES = "".join(
    f'<!ENTITY {name} "&#{code};">' for name, code in name2codepoint.items() if code > 127
)

Record = list[Any]
"""The cells of `_COLUMNS`."""
Filter = Callable[[str, Record], str | None]
"""Given a record's tag and cells, says why it is unwanted, or None."""


class _EntitiesOnly(etree.Resolver):
    """Answers every request for a DTD with the accented letters that dblp.dtd defines."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(_ENTITIES, context)


def read_dblp(path: Path, homepages: dict[str, str], unwanted: Filter | None = None) -> Table:
    """The publications in `path`. The aliases in its `www` records are added to `homepages`."""
    table = Table.of(path)
    mixed_names: list[str] = []

    def rows() -> Rows:
        for line, tag, record in _records(path):
            if tag in _PEOPLE:
                names = record[1]
                if len(names) > 1 and (
                    record[0].startswith("homepages/") or record[3] == "Home Page"
                ):
                    homepages.update(dict.fromkeys(names[1:], names[0]))
                if record[5] == "disambiguation":
                    mixed_names.extend(names[:1])
                table.skip(line, "person records, read only for their aliases")
            elif tag not in _PAPERS:
                table.skip(line, "records of whole proceedings, data sets and the like")
            elif record[5] == "withdrawn":
                table.skip(line, "withdrawn papers")
            elif unwanted and (why := unwanted(tag, record)):
                table.skip(line, why)
            else:
                record[1] = joined(record[1])
                yield line, record

    try:
        table.fill(rows(), _COLUMNS)
    except etree.XMLSyntaxError as error:
        said = error.msg.rpartition(", line")[0] or error.msg
        limits = (ours for theirs, ours in _PARSER_LIMITS.items() if theirs in said.lower())
        problem = next(limits, f"not valid XML ({said})")
        raise DataError(f"{path}, line {max(error.lineno, 1)}: {problem}.") from None
    table.count_read("records")
    table.drop(_published_preprints(table.frame), "preprints of a paper that is also here")
    if mixed_names:
        authors = entries_of(table.frame["authors"])
        why = "names under which DBLP has not yet told several people apart"
        table.intake.noted[why] += authors[authors.isin(mixed_names)].nunique()
    return table


def _published_preprints(papers: pd.DataFrame) -> pd.Series:
    """Informal papers with the title and the authors of a formal one, of whatever year."""
    informal = papers["publtype"].str.startswith("informal")
    if not informal.any():
        return informal
    works = papers["title"].str.lower().str.rstrip(".") + papers["authors"]
    work, _ = pd.factorize(works, use_na_sentinel=False)
    return informal & works.notna() & np.isin(work, work[~informal])


def _records(path: Path) -> Iterator[tuple[int, str, Record]]:
    for finished in _batches(path):
        # One filtered walk for many records: asking each for its fields takes twice as long.
        found, record = [], list[Any]([""] * len(_COLUMNS))
        names: list[str] = []
        for element in finished:
            tag = element.tag
            if tag == "author":
                names.append(element.text or "")
            elif tag not in _FIELDS:
                names = []
                record = [element.get("key", ""), names, "", "", "", element.get("publtype", "")]
                found.append((element.sourceline, tag, record))
            else:
                record[_FIELDS[tag]] = "".join(element.itertext()) if len(element) else element.text
        yield from found


def _batches(path: Path) -> Iterator[Iterator[Any]]:
    """The elements we read, for the records that each chunk completes; those are then freed."""
    parser = etree.XMLPullParser(
        events=["start"],
        tag=_ROOTS,
        load_dtd=True,
        resolve_entities=True,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_EntitiesOnly())
    root, pending = None, 0
    with open_bytes(path) as content:
        while chunk := content.read(CHUNK):
            parser.feed(chunk)
            pending += len(chunk)
            for _, element in parser.read_events():
                root = _checked(element, path) if root is None else root
            if root is not None and len(root) > 1:
                tags = _tags(root)
                unfinished = next(root[-1].iter(*tags), None)
                yield itertools.takewhile(lambda x: x is not unfinished, root.iter(*tags))  # noqa: B023
                del root[:-1]
                pending = 0
            elif root is None and pending > _ROOT_WITHIN:
                raise UnknownFormatError(f"{path} is not DBLP's XML.", PAPERS.formats)
            elif pending > MAX_RECORD_BYTES:
                limit = f"{MAX_RECORD_BYTES >> 20} MB"
                raise DataError(f"{path}: an XML record is over {limit}, which is the limit.")
        top = parser.close()
    if top.tag not in _ROOTS:
        problem = f"{path} is not DBLP's XML: it starts with <{top.tag}>, not <dblp>."
        raise UnknownFormatError(problem, PAPERS.formats)
    yield _checked(top, path).iter(*_tags(top))


def _tags(root: Any) -> set[str]:
    """In a dump, a record of a kind we do not know is still a record, with authors of its own."""
    kinds = {child.tag for child in root} if root.tag == "dblp" else {"proceedings", "data"}
    return {*kinds, *_PAPERS, *_PEOPLE, *_FIELDS, "author"}


def _checked(root: Any, path: Path) -> Any:
    own = root.getroottree().docinfo.internalDTD
    if own is None:
        return root
    for entity in own.iterentities():
        text = entity.content
        if entity.system_url or text is None or len(text) > MAX_ENTITY_LENGTH or "&" in text:
            raise DataError(
                f"{path} defines the entity {entity.name!r}. An entity may stand for up to "
                f"{MAX_ENTITY_LENGTH} characters, and never for a file or for other entities."
            )
    return root
