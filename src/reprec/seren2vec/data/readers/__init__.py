"""Papers from users' files. The formats are described in docs/formats.md."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from reprec._reading import cells
from reprec._reading.formats import Format, check_readable, format_of, read_tables
from reprec._reading.formats.json_records import Record
from reprec._reading.schema import Schema
from reprec._reading.sources import Paths, as_paths
from reprec._reading.tables import Table, table_from_frame
from reprec.errors import DataError
from reprec.seren2vec.data.clean import CleanPapers
from reprec.seren2vec.data.readers import tagged
from reprec.seren2vec.data.readers.aliases import Aliases, read_aliases
from reprec.seren2vec.data.readers.columns import PAPERS
from reprec.seren2vec.data.readers.papers import clean_papers
from reprec.seren2vec.data.readers.rows import Years, outside
from reprec.seren2vec.data.readers.works import paper_row

__all__ = ["Aliases", "papers_from_frame", "read_authors_and_titles", "read_papers"]

_TAGGED = {
    Format.RIS: tagged.RIS,
    Format.MEDLINE: tagged.MEDLINE,
    Format.WEB_OF_SCIENCE: tagged.WEB_OF_SCIENCE,
}


def read_papers(
    paths: Paths,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases = None,
    years: Years = None,
    encoding: str = "utf-8",
) -> CleanPapers:
    """The papers in `paths`. The options are those of `Corpus.read`."""
    files, schema = as_paths(paths), PAPERS.choosing(columns)
    known, homepages = read_aliases(aliases, encoding), dict[str, str]()
    tables = [x for path in files for x in _read(path, schema, homepages, years, encoding)]
    return clean_papers(tables, known, homepages, years)


def papers_from_frame(
    frame: pd.DataFrame,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases = None,
    years: Years = None,
    encoding: str = "utf-8",
) -> CleanPapers:
    """As `read_papers`, from a table in memory."""
    table = table_from_frame(frame, PAPERS.choosing(columns))
    return clean_papers([table], read_aliases(aliases, encoding), {}, years)


def read_authors_and_titles(
    path: Path, encoding: str = "utf-8", as_written: bool = False
) -> tuple[list[str], list[str]]:
    """The people and the titles in one person's bibliography, or in a table of `author` names.

    `as_written` is for exclusions. In a table with an `author` on each row, such as a list of
    ours, each cell may be an id however it looks, so the cells are given as well.
    """
    tables = _read(path, replace(PAPERS, required=("authors",)), {}, None, encoding)
    written: list[str] = []
    for table in tables:
        table.frame["year"] = "0"  # a paper in press says as much about its author as a dated one
        if as_written and table.headers.get("authors", "").strip().lower() == "author":
            written += filter(None, cells.text(table.frame["authors"]))
    if not written:
        papers = clean_papers(tables, {}, {}, None).papers
        return papers["authors"].explode().unique().tolist(), list(filter(None, papers["title"]))
    with suppress(DataError):  # a cell that is no byline is still an id
        written.extend(clean_papers(tables, {}, {}, None).papers["authors"].explode())
    return list(dict.fromkeys(written)), []


def _read(
    path: Path, schema: Schema, homepages: dict[str, str], years: Years, encoding: str
) -> list[Table]:
    def other_year(year: object) -> str | None:
        if years and str(year).isdecimal() and not years[0] <= int(str(year)) <= years[1]:
            return outside(years)
        return None

    def json_row(record: Record) -> Record | str:
        row = paper_row(record)
        return ("year" not in schema.chosen and other_year(row.get("year"))) or row

    check_readable(path, schema)
    found = format_of(path, encoding)
    if found in _TAGGED:
        return [tagged.read_tagged(path, _TAGGED[found], encoding)]
    if found == Format.XML:  # each library loads only for its own format
        from reprec.seren2vec.data.readers.dblp import read_dblp

        return [read_dblp(path, homepages, years and (lambda _, record: other_year(record[2])))]
    if found == Format.BIBTEX:
        from reprec.seren2vec.data.readers.bibtex import read_bibtex

        return [read_bibtex(path, encoding)]
    return read_tables(path, schema, json_row, encoding)
