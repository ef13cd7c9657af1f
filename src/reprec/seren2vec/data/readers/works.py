"""Papers as JSON records: OpenAlex works, and AMiner's citation data."""

from typing import Any

from reprec._reading.formats.json_records import Record

_NO_AUTHOR_ID = "A9999999999"  # OpenAlex's id for everyone it has not identified


def paper_row(record: Record) -> Record:
    """Flatten a record of either source. A record that is flat already stays as it is."""
    return _openalex(record) if "authorships" in record else _aminer(record)


def _openalex(work: Record) -> Record:
    people = [(entry.get("author") or {}, entry) for entry in work["authorships"] or ()]
    ids = [_last_part(author.get("id")) for author, _ in people]
    source = (work.get("primary_location") or {}).get("source") or work.get("host_venue") or {}
    return {
        "key": _last_part(work.get("id")),
        "year": work.get("publication_year") or work.get("publication_date"),
        "title": work.get("title") or work.get("display_name"),
        "authors": [a.get("display_name") or entry.get("raw_author_name") for a, entry in people],
        "author_ids": ["" if found == _NO_AUTHOR_ID else found for found in ids],
        "affiliations": [
            [x["display_name"] for x in entry.get("institutions") or () if x.get("display_name")]
            for _, entry in people
        ],
        "venue": source.get("display_name"),
        "abstract": _abstract(work.get("abstract_inverted_index")),
    }


def _aminer(record: Record) -> Record:
    """Version 10 lists authors by name; later ones give each an object with an id."""
    row, authors, venue = dict(record), record.get("authors"), record.get("venue")
    if isinstance(authors, list) and any(isinstance(author, dict) for author in authors):
        row["authors"] = [author.get("name") for author in authors]
        row["author_ids"] = [
            author.get("id") or author.get("_id") or author.get("authorId") for author in authors
        ]
    if isinstance(venue, dict):
        row["venue"] = venue.get("raw") or venue.get("name")
    if not record.get("abstract") and "indexed_abstract" in record:
        row["abstract"] = _abstract(record["indexed_abstract"])
    return row


def _last_part(address: str | None) -> str:
    return (address or "").rpartition("/")[2]


def _abstract(index: Any) -> str:
    """The text back from each word's positions."""
    index = (index or {}).get("InvertedIndex", index) or {}
    placed = sorted((place, word) for word, places in index.items() for place in places)
    return " ".join(word for _, word in placed)
