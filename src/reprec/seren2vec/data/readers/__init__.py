"""Papers from users' files. The formats are described in docs/formats.md."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from reprec._reading.formats import read_tables
from reprec._reading.formats.json_records import Record
from reprec._reading.schema import Schema
from reprec._reading.sources import Paths, as_paths, suffix_of
from reprec._reading.tables import Table, table_from_frame
from reprec.seren2vec.data.clean import CleanPapers
from reprec.seren2vec.data.readers.papers import PAPERS, Years, clean_papers, outside
from reprec.seren2vec.data.readers.people import Aliases, read_aliases
from reprec.seren2vec.data.readers.works import paper_row

__all__ = ["Aliases", "papers_from_frame", "read_authors_and_titles", "read_papers"]

BIBLIOGRAPHIES = (".xml", ".bib", ".bibtex", ".ris")


def read_papers(
    paths: Paths,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases = None,
    years: Years = None,
    encoding: str = "utf-8",
) -> CleanPapers:
    """The papers in `paths`, as `Corpus.build` takes them, and the account of every record.

    `columns` maps our names for columns to the files' own. `years`, a first and a last, drops
    other papers as they stream by, which is how a dump too large for memory is read.
    """
    files, schema, known = as_paths(paths), PAPERS.choosing(columns), read_aliases(aliases)
    homepages: dict[str, str] = {}
    tables = [table for path in files for table in _read(path, schema, homepages, years)]
    return clean_papers(tables, known, homepages, years)


def papers_from_frame(
    frame: pd.DataFrame,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases = None,
    years: Years = None,
) -> CleanPapers:
    """As `read_papers`, from a table in memory."""
    table = table_from_frame(frame, PAPERS.choosing(columns))
    return clean_papers([table], read_aliases(aliases), {}, years)


def read_authors_and_titles(path: Path) -> tuple[list[str], list[str]]:
    """The people and the titles in one person's bibliography, or in a table of `author` names."""
    tables = _read(path, replace(PAPERS, required=("authors",)), {}, None)
    for table in tables:  # a paper in press says as much about its author as a dated one
        table.frame["year"] = "0"
    papers = clean_papers(tables, {}, {}, None).papers
    titles = [title for title in papers["title"] if title]
    return papers["authors"].explode().unique().tolist(), titles


def _read(path: Path, schema: Schema, homepages: dict[str, str], years: Years) -> list[Table]:
    def other_year(year: object) -> str | None:
        if years and str(year).isdecimal() and not years[0] <= int(str(year)) <= years[1]:
            return outside(years)
        return None

    def json_row(record: Record) -> Record | str:
        row = paper_row(record)
        return ("year" not in schema.chosen and other_year(row.get("year"))) or row

    match suffix_of(path):  # each parser loads only for its own format
        case ".xml":
            from reprec.seren2vec.data.readers.dblp import read_dblp

            return [read_dblp(path, homepages, years and (lambda _, cells: other_year(cells[2])))]
        case ".bib" | ".bibtex":
            from reprec.seren2vec.data.readers.bibtex import read_bibtex

            return [read_bibtex(path)]
        case ".ris":
            from reprec.seren2vec.data.readers.ris import read_ris

            return [read_ris(path)]
    return read_tables(path, schema, json_row)
