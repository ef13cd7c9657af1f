"""DBLP's XML, streamed in flat memory. Nothing that the file names is opened or fetched."""

import itertools
from collections.abc import Callable, Iterator
from html.entities import name2codepoint
from pathlib import Path
from typing import Any

from lxml import etree

from reprec._reading.sources import CHUNK, MAX_RECORD_BYTES, open_bytes
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError
from reprec.seren2vec.data.readers.bylines import joined

MAX_ENTITY_LENGTH = 100
_PAPERS = {"article", "inproceedings", "incollection", "book", "phdthesis", "mastersthesis"}
_PEOPLE = {"www", "person"}
_FIELDS = {"year": 2, "title": 3, "journal": 4, "booktitle": 4}  # places in a `Record`
_COLUMNS = ["key", "authors", "year", "title", "venue"]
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
    table = Table(str(path))

    def rows() -> Rows:
        for line, tag, record in _records(path):
            if tag in _PEOPLE:
                names = record[1]
                if len(names) > 1 and (
                    record[0].startswith("homepages/") or record[3] == "Home Page"
                ):
                    homepages.update(dict.fromkeys(names[1:], names[0]))
                table.skip(line, "person records, read only for their aliases")
            elif tag not in _PAPERS:
                table.skip(line, "records of whole proceedings, data sets and the like")
            elif unwanted and (why := unwanted(tag, record)):
                table.skip(line, why)
            else:
                record[1] = joined(record[1])
                yield line, record

    try:
        table.fill(rows(), _COLUMNS)
    except etree.XMLSyntaxError as error:
        problem = error.msg.rpartition(", line")[0] or error.msg
        raise DataError(
            f"{path}, line {max(error.lineno, 1)}: not valid XML ({problem})."
        ) from None
    table.count_read("records")
    return table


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
                record = [element.get("key", ""), names, "", "", ""]
                found.append((element.sourceline, tag, record))
            else:
                record[_FIELDS[tag]] = "".join(element.itertext()) if len(element) else element.text
        yield from found


def _batches(path: Path) -> Iterator[Iterator[Any]]:
    """The elements we read, for the records that each chunk completes; those are then freed."""
    parser = etree.XMLPullParser(
        events=["start"],
        tag=["dblp", "dblpperson"],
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
            elif pending > MAX_RECORD_BYTES:
                raise DataError(f"{path} has no DBLP record in {MAX_RECORD_BYTES >> 20} MB of XML.")
        top = parser.close()
    if top.tag not in ("dblp", "dblpperson"):
        raise DataError(f"{path} is not DBLP's XML: it starts with <{top.tag}>, not <dblp>.")
    yield _checked(top, path).iter(*_tags(top))


def _tags(root: Any) -> set[str]:
    """In a dump, a record of a kind we do not know is still a record, with authors of its own."""
    kinds = {child.tag for child in root} if root.tag == "dblp" else {"proceedings", "data"}
    return {*kinds, *_PAPERS, *_PEOPLE, *_FIELDS, "author"}


def _checked(root: Any, path: Path) -> Any:
    own = root.getroottree().docinfo.internalDTD
    for entity in own.iterentities() if own is not None else ():
        text = entity.content
        if entity.system_url or text is None or len(text) > MAX_ENTITY_LENGTH or "&" in text:
            raise DataError(
                f"{path} defines the entity {entity.name!r}. An entity may stand for up to "
                f"{MAX_ENTITY_LENGTH} characters, and never for a file or for other entities."
            )
    return root
