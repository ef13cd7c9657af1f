"""Papers as JSON records: OpenAlex works, CSL-JSON and Crossref items, and AMiner's data."""

import html
import re
from typing import Any

from reprec._reading.formats.json_records import Record
from reprec.seren2vec.data.readers.list_cells import author_cells
from reprec.seren2vec.data.readers.rows import year_in

_CSL_FIELDS = {"issued", "container-title", "citation-key"}
_PARAGRAPH_TAG = re.compile(r"</?(?:jats:)?(?:p|sec|title)\b[^<>]*>")
_INLINE_TAG = re.compile(r"</?(?:(?:jats|mml):[\w-]+|i|b|em|sub|sup|sc|scp|span)\b[^<>]*>")


def paper_row(record: Record) -> Record:
    """Flatten a record of any of these sources. A record that is flat already stays as it is."""
    if "authorships" in record:
        return _openalex(record)
    if "authors" not in record and _CSL_FIELDS & record.keys():
        return _csl(record)
    return _aminer(record)


def _openalex(work: Record) -> Record:
    authorships = work["authorships"] or ()
    source = (work.get("primary_location") or {}).get("source") or work.get("host_venue") or {}
    cut = work.get("is_authors_truncated") or (work.get("authors_count") or 0) > len(authorships)
    return {
        "key": work.get("id"),
        "doi": work.get("doi"),
        "year": work.get("publication_year") or work.get("publication_date"),
        "title": work.get("title") or work.get("display_name"),
        **author_cells(authorships),
        "venue": source.get("display_name"),
        "abstract": _abstract(work.get("abstract_inverted_index")) or work.get("abstract"),
        **({"is_authors_truncated": "true"} if cut else {}),
    }


def _csl(item: Record) -> Record:
    issued = item.get("issued") or item.get("year") or item.get("date")
    if isinstance(issued, dict):
        issued = issued.get("date-parts") or issued.get("raw") or issued.get("literal")
    people = item.get("author")
    row = item | (author_cells(people) if isinstance(people, list) else {"authors": people})
    venue = item.get("container-title") or item.get("event-title") or item.get("venue")
    return row | {
        "year": year_in(str(issued)),
        "title": _without_markup(_only(item.get("title"))),
        "venue": _without_markup(_only(venue)),
        "abstract": _without_markup(item.get("abstract")),
    }


def _without_markup(text: Any) -> Any:
    """Crossref's tags would otherwise make `jats` a word of every abstract."""
    if not isinstance(text, str):
        return text
    plain = _INLINE_TAG.sub("", _PARAGRAPH_TAG.sub(" ", text))
    return " ".join(html.unescape(plain).split())


def _only(value: Any) -> Any:
    """Crossref puts a title in a list."""
    return next(iter(value), None) if isinstance(value, list) else value


def _aminer(record: Record) -> Record:
    """Version 10 lists authors by name; later ones give each an object with an id."""
    row, authors, venue = dict(record), record.get("authors"), record.get("venue")
    if isinstance(authors, list) and authors:
        row |= {name: cell for name, cell in author_cells(authors).items() if cell}
    if isinstance(venue, dict):
        row["venue"] = venue.get("raw") or venue.get("name")
    if not record.get("abstract") and "indexed_abstract" in record:
        row["abstract"] = _abstract(record["indexed_abstract"])
    return row


def _abstract(index: Any) -> str:
    """The text back from each word's positions."""
    index = (index or {}).get("InvertedIndex", index) or {}
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return " ".join(word for _, word in placed)
