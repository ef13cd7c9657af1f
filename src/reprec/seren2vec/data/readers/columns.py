"""The columns of a table of papers, and the headers that people and programs give them."""

from reprec._reading.schema import Export, Schema

_VENUE = (
    "venue, source_title, publication_title, journal, booktitle, conference, so, journal/book, "
    "primary_location.source.display_name, host_venue.display_name, publication"
)
_TITLE = "title, article_title, document_title, paper_title, item_title, titles, ti"

_WEB_OF_SCIENCE = {"key": "key, ut"}  # its ID holds keywords
_EXPORTS = (
    Export(("PT", "TI"), _WEB_OF_SCIENCE),
    Export(("UT", "TI"), _WEB_OF_SCIENCE),
    Export(("DE", "TI"), _WEB_OF_SCIENCE),
    # Scopus lists each address once, in no author's place.
    Export(
        ("EID", "Affiliations"),
        {
            "affiliations": "author_affiliations",
            "addresses": "authors_with_affiliations, affiliations",
        },
    ),
    # OpenAlex, with its own names for the fields and with those of its website.
    Export(("display_name", "publication_year"), {"title": f"{_TITLE}, display_name"}),
    Export(("Work ID", "Source"), {"venue": f"{_VENUE}, source"}),
    # Publish or Perish, for Google Scholar. Scopus's `Source` only ever says "Scopus".
    Export(("Cites", "Source"), {"venue": f"{_VENUE}, source"}),
)

PAPERS = Schema(
    {
        "year": "year, publication_year, pub_year, py, date, publication_date, published",
        "title": _TITLE,
        "authors": "author_full_names, authors, author, author_names, author(s), af, au, "
        "authorships.author.display_name, authorships.raw_author_name, authorships",
        "short_authors": "authors, au",
        "author_ids": "author_ids, author(s) id, authorships.author.id",
        "key": "key, eid, ut (unique wos id), work_id, paper_id, id, pmid",
        "doi": "doi, di, item_doi",
        "venue": _VENUE,
        "area": "area",
        "abstract": "abstract, abstract_note, ab",
        "affiliations": "affiliations, author_affiliations, affiliation, institutions, "
        "institution, authorships.institutions.display_name",
        "addresses": "authors_with_affiliations, addresses, c1",
        "early_access": "early_access_date, ea, ey",
        "truncated": "is_authors_truncated",
    },
    required=("year", "authors", "title"),
    lists=("authors",),
    dispensable=("title",),
    exports=_EXPORTS,
    formats="Papers are read from RIS, BibTeX, CSL-JSON, MEDLINE, Web of Science, OpenAlex, "
    "AMiner, DBLP's XML, and tables of year, title and authors (CSV, TSV, xlsx, Parquet, JSON). "
    "Export it as RIS or BibTeX, as nearly every catalogue and reference manager can.",
)
