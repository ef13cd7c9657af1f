"""Papers from users' files."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from reprec.intake import Intake
from reprec.tables import as_paths, read_table


def read_papers(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    columns: Mapping[str, str] | None = None,
    aliases: Any = None,
) -> tuple[pd.DataFrame, Intake]:
    """The papers in `paths`, as `Corpus.build` takes them, and the account of them."""
    frame = pd.concat(map(read_table, as_paths(paths)), ignore_index=True)
    return papers_from_frame(frame, columns, aliases)


def papers_from_frame(
    frame: pd.DataFrame, columns: Mapping[str, str] | None = None, aliases: Any = None
) -> tuple[pd.DataFrame, Intake]:
    """As `read_papers`, from a table in memory."""
    frame = frame.rename(columns={theirs: ours for ours, theirs in (columns or {}).items()})
    bylines = [x.split("|") if isinstance(x, str) else x for x in frame["authors"].tolist()]
    intake = Intake()
    intake.read["rows"] = len(frame)
    authors = [list(dict.fromkeys(byline)) for byline in bylines]
    clean = frame.assign(year=frame["year"].astype(int), authors=authors)
    return clean.reset_index(drop=True), intake


def papers_from_networkx(graph: Any, weight: str = "weight") -> tuple[pd.DataFrame, Intake]:
    """Each edge of a co-author graph as one untitled paper that counts `weight` times."""
    edges = [([str(a), str(b)], w) for a, b, w in graph.edges(data=weight, default=1) if a != b]
    return pd.DataFrame(edges, columns=["authors", "weight"]).assign(year=0), Intake()
