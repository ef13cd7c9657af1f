"""What the readers hand to a `Corpus`."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from reprec._reading.intake import Intake

TEXT_COLUMNS = ["key", "title", "venue", "area", "abstract"]
AFFILIATION_COLUMNS = ["paper", "author", "institution"]


@dataclass(frozen=True)
class CleanPapers:
    """Each paper once, and each person under one id.

    Bylines are flat arrays, since a Python list for each of millions of papers takes gigabytes.
    """

    table: pd.DataFrame
    """An integer `year`, and any of `weight` and `TEXT_COLUMNS`."""
    authors: pd.Index
    """Distinct ids, in order."""
    bylines: NDArray[np.int32]
    """The authors of one paper after another, each by their place in `authors`."""
    starts: NDArray[np.int64]
    """Where each paper starts in `bylines`, and then where the last ends."""
    intake: Intake = field(default_factory=Intake)
    spellings: dict[str, str] = field(default_factory=dict)
    """Every other spelling that was read, and the id that it stands for."""
    affiliations: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=AFFILIATION_COLUMNS)
    )
    """A `paper` and an `author` of it, both by place, and the name of an `institution`."""

    @classmethod
    def from_lists(cls, papers: pd.DataFrame, intake: Intake) -> Self:
        """From a table with `authors` as lists, and perhaps `affiliations` as a list for each."""
        lists = papers["authors"].tolist() if len(papers) else []
        listed = pd.Series(itertools.chain.from_iterable(lists), dtype="str")
        bylines, authors = pd.factorize(listed, sort=True)
        starts = np.cumsum([0, *map(len, lists)])
        given = []
        for paper, places in enumerate(papers.get("affiliations", ())):
            if isinstance(places, list):
                byline = bylines[starts[paper] : starts[paper + 1]].tolist()
                for author, institutions in zip(byline, places, strict=False):
                    given += [(paper, author, institution) for institution in institutions]
        table = papers.drop(columns=["authors", "affiliations"], errors="ignore")
        affiliations = pd.DataFrame(given, columns=AFFILIATION_COLUMNS)
        return cls(table, authors, bylines.astype(np.int32), starts, intake, {}, affiliations)

    @cached_property
    def papers(self) -> pd.DataFrame:
        """`table`, with each paper's `authors` as a tuple."""
        listed = tuple(self.authors.to_numpy(object)[self.bylines].tolist())
        lists = [listed[start:end] for start, end in itertools.pairwise(self.starts.tolist())]
        return self.table.assign(authors=pd.Series(lists, self.table.index, object))

    def order(self) -> NDArray[np.intp]:
        """The papers by year, texts and byline, and so in an order that the files do not set."""
        names = pa.array(self.authors.array, pa.large_string())
        lists = pa.LargeListArray.from_arrays(self.starts, _whole(names).take(self.bylines))
        keys = {name: self.table[name] for name in ("year", *TEXT_COLUMNS) if name in self.table}
        keys["byline"] = pc.binary_join(lists, pa.scalar("|", pa.large_string()))
        del lists
        if "weight" in self.table:
            keys["weight"] = self.table["weight"]
        order = pc.sort_indices(pa.table(keys), [(name, "ascending") for name in keys])
        return order.to_numpy().astype(np.intp)


def _whole(values: Any) -> Any:
    """An Arrow array in one piece."""
    return values.combine_chunks() if hasattr(values, "chunks") else values
