"""Papers from users' files. The formats are described in docs/formats.md."""

import math
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from reprec.columns import Schema
from reprec.errors import DataError
from reprec.ids import as_id
from reprec.intake import Intake
from reprec.json_files import Record
from reprec.seren2vec.readers.papers import PAPERS, Years, clean_papers, outside
from reprec.seren2vec.readers.people import Aliases, read_aliases
from reprec.seren2vec.readers.works import paper_row
from reprec.sources import Paths, as_paths, suffix_of
from reprec.table_files import read_tables
from reprec.tables import Table, table_from_frame

if TYPE_CHECKING:
    import networkx as nx

BIBLIOGRAPHIES = (".xml", ".bib", ".bibtex", ".ris")


def read_papers(
    paths: Paths,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases = None,
    years: Years = None,
) -> tuple[pd.DataFrame, Intake]:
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
) -> tuple[pd.DataFrame, Intake]:
    """As `read_papers`, from a table in memory."""
    table = table_from_frame(frame, PAPERS.choosing(columns))
    return clean_papers([table], read_aliases(aliases), {}, years)


def papers_from_networkx(graph: "nx.Graph", weight: str = "weight") -> tuple[pd.DataFrame, Intake]:
    """Each edge as one untitled paper of year 0, which adds the edge's `weight` to its tie.

    Parallel edges add up. Of the two directions of a tie, the stronger counts.
    """
    names = {node: as_id(node) for node in graph}
    if len(set(names.values())) < len(names):
        raise DataError("Two nodes of the graph, such as 7 and '7', have the same name as text.")
    intake, arcs = Intake(), dict[tuple[str, str], float]()
    intake.read["edges in the graph"] = graph.number_of_edges()
    for u, v, strength in graph.edges(data=weight, default=1):
        if not isinstance(strength, Real) or not 0 <= float(strength) < math.inf:
            raise DataError(
                f"The edge {u!r}-{v!r} has the {weight} {strength!r}. A weight must be a finite "
                "number, and cannot be negative."
            )
        if u == v or strength == 0:
            intake.dropped["self-loops" if u == v else "edges of weight 0"] += 1
        else:
            arcs[names[u], names[v]] = arcs.get((names[u], names[v]), 0) + float(strength)
    ties: dict[tuple[str, ...], float] = {}
    for arc, strength in arcs.items():
        ties[tuple(sorted(arc))] = max(strength, arcs.get(arc[::-1], 0))
    merged = graph.number_of_edges() - intake.dropped.total() - len(ties)
    intake.merged["edges between the same two authors"] = merged
    loners = set(names.values()).difference(*ties)
    intake.noted["nodes without an edge"] = len(loners)
    rows = [*((list(pair), x) for pair, x in ties.items()), *(([name], 1.0) for name in loners)]
    return pd.DataFrame(rows, columns=["authors", "weight"]).assign(year=0), intake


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
            from reprec.seren2vec.readers.dblp import read_dblp

            return [read_dblp(path, homepages, years and (lambda _, cells: other_year(cells[2])))]
        case ".bib" | ".bibtex":
            from reprec.seren2vec.readers.bibtex import read_bibtex

            return [read_bibtex(path)]
        case ".ris":
            from reprec.seren2vec.readers.ris import read_ris

            return [read_ris(path)]
    return read_tables(path, schema, json_row)
