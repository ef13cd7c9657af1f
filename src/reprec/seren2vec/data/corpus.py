"""Papers and their authors, and the split into training and test years."""

from collections import Counter
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.storage import storable
from reprec._reading.intake import Intake
from reprec.errors import ConfigError, DataError

if TYPE_CHECKING:
    import networkx as nx

TEXT_COLUMNS = ["key", "title", "venue", "area", "abstract"]


@storable("seren2vec.Corpus")
@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Papers in a fixed order that does not depend on the order of a file's rows.

    >>> papers = pd.DataFrame({"year": [2010], "title": ["Graphs"], "authors": ["Ada|Bo"]})
    >>> Corpus.from_frame(papers)
    Corpus(1 papers, 2 authors, 2010-2010)
    """

    papers: pd.DataFrame
    """`year`, `weight` (what it adds to a tie; 1 for a real paper) and `TEXT_COLUMNS`."""
    authors: Vocabulary
    bylines: sparse.csr_array
    """Papers × authors: the author's place in the byline, from 1."""
    intake: Intake = field(default_factory=Intake, compare=False)

    @classmethod
    def read(cls, *paths: str | PathLike[str], **options: Any) -> "Corpus":
        """Read one or more files. `options` are `columns=` and `aliases=`; see docs/formats.md."""
        from reprec.seren2vec.data.readers import read_papers

        return cls.build(*read_papers(paths, **options))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> "Corpus":
        """Take a table of `year`, `title` and `authors`, with the options of `read`."""
        from reprec.seren2vec.data.readers import papers_from_frame

        return cls.build(*papers_from_frame(frame, **options))

    @classmethod
    def from_networkx(cls, graph: "nx.Graph", weight: str = "weight") -> "Corpus":
        """Take a co-author graph, whose `weight` on an edge is the number of joint papers."""
        from reprec.seren2vec.data.readers import papers_from_networkx

        return cls.build(*papers_from_networkx(graph, weight))

    @classmethod
    def build(cls, clean: pd.DataFrame, intake: Intake | None = None) -> "Corpus":
        """From a reader's table: an integer `year`, and `authors` as lists of distinct ids."""
        if clean.empty:
            raise DataError(f"There is no paper with a year and an author.\n{intake or ''}".strip())
        defaults = {**dict.fromkeys(TEXT_COLUMNS, ""), "weight": 1.0}
        clean = clean.assign(**{k: v for k, v in defaults.items() if k not in clean})
        clean = clean.assign(byline=clean["authors"].map("|".join))
        clean = clean.sort_values(["year", *TEXT_COLUMNS, "byline", "weight"], ignore_index=True)
        listed = clean["authors"].explode()
        columns, names = pd.factorize(listed.astype("str"), sort=True)
        places = listed.groupby(level=0).cumcount().to_numpy(np.int32) + 1
        bylines = sparse.csr_array((places, (listed.index, columns)), (len(clean), len(names)))
        papers = clean[["year", "weight", *TEXT_COLUMNS]].astype({"year": int, "weight": float})
        return cls(papers, Vocabulary(names, "author"), bylines, intake or Intake())

    def __len__(self) -> int:
        return len(self.papers)

    def __repr__(self) -> str:
        first, last = self.years
        return f"Corpus({len(self):,} papers, {len(self.authors):,} authors, {first}-{last})"

    @property
    def years(self) -> tuple[int, int]:
        """The first and the last year."""
        return int(self.papers["year"].min()), int(self.papers["year"].max())

    @property
    def wrote(self) -> sparse.csr_array:
        """Authors × papers: 1 where the author wrote the paper."""
        return self.bylines.sign().astype(np.float64).T.tocsr()

    def between(self, first: int, last: int) -> "Corpus":
        """The papers of the years `first` to `last`, both included, and only their authors."""
        chosen = self.papers["year"].between(first, last).to_numpy()
        if not chosen.any():
            raise DataError(f"No paper is from {first}-{last}: this is a {self!r}.")
        return self.select(chosen, f"papers outside {first}-{last}")

    def select(self, chosen: NDArray[np.bool_], why: str = "papers not selected") -> "Corpus":
        """The papers where `chosen` is true, and only their authors."""
        bylines = self.bylines[chosen]
        active = np.unique(bylines.indices)
        return Corpus(
            self.papers[chosen].reset_index(drop=True),
            Vocabulary(self.authors.names[active], "author"),
            bylines[:, active].sorted_indices(),
            self.intake + Intake(dropped=Counter({why: int((~chosen).sum())})),
        )

    def split(self, train: tuple[int, int], test: tuple[int, int]) -> "Split":
        """Earlier years to learn from, and later years to be judged on."""
        if np.shape(train) != (2,) or np.shape(test) != (2,):
            raise ConfigError("Give train and test as (first, last) years, such as (2010, 2012).")
        if train[1] >= test[0]:
            raise ConfigError(f"The test years {test} must come after the training years {train}.")
        return Split(self.between(*train), self.between(*test))

    def to_frame(self) -> pd.DataFrame:
        """The papers, with `authors` as lists in byline order."""
        cells = self.bylines.tocoo()
        names = self.authors.names[cells.col[np.lexsort((cells.data, cells.row))]]
        return self.papers.assign(
            authors=[list(x) for x in np.split(names, self.bylines.indptr[1:-1])]
        )


@storable("seren2vec.Split")
@dataclass(frozen=True, eq=False)
class Split:
    """Two corpora with no year in common; nothing of `test` can be reached from `train`."""

    train: Corpus
    test: Corpus
