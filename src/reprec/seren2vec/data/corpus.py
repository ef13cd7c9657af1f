"""Papers and their authors, and the split into training and test years."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.storage import storable
from reprec._reading.intake import Intake
from reprec._reading.memory import release_memory
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.clean import AFFILIATION_COLUMNS, TEXT_COLUMNS, CleanPapers

if TYPE_CHECKING:
    import networkx as nx

    from reprec.seren2vec.data.readers import Aliases


def _no_affiliations() -> pd.DataFrame:
    return pd.DataFrame(columns=AFFILIATION_COLUMNS, dtype=np.int32)


@storable("seren2vec.Corpus")
@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Papers in a fixed order that does not depend on the order of a file's rows.

    Make one with `read`, `from_frame` or `from_networkx`.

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
    """What was read, merged and dropped, and why."""
    spellings: dict[str, str] = field(default_factory=dict)
    """Every other spelling of an author that was read, and the id that it stands for."""
    institutions: Vocabulary = field(default_factory=lambda: Vocabulary([], "institution"))
    affiliations: pd.DataFrame = field(default_factory=_no_affiliations)
    """Sorted row numbers: a `paper`, an `author` of it, and an `institution` given there."""

    @classmethod
    def read(
        cls,
        *paths: str | PathLike[str],
        columns: Mapping[str, str] | None = None,
        aliases: "Aliases" = None,
        years: tuple[int, int] | None = None,
        encoding: str = "utf-8",
    ) -> "Corpus":
        """Read papers from files. docs/formats.md describes the formats.

        Parameters
        ----------
        *paths
            Files, or folders of them. Formats may be mixed.
        columns
            A table's own header for any of our columns, as in `{"authors": "Creators"}`.
        aliases
            Spellings to merge: a mapping from alias to name, or a table or file of the two.
        years
            A first and a last year. Other papers are dropped as they stream by.
        encoding
            Of the text files, such as "cp1252" or "utf-16".

        Returns
        -------
        Corpus
            Its `intake` accounts for every record.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "papers.csv")
        ...     _ = path.write_text("year,title,authors\\n2010,Graphs,Ada Lo; Bo Li\\n")
        ...     Corpus.read(path)
        Corpus(1 papers, 2 authors, 2010-2010)
        """
        # The readers load only here: a saved model answers without them.
        from reprec.seren2vec.data.readers import read_papers

        corpus = cls._from_clean(read_papers(paths, columns, aliases, years, encoding))
        release_memory()
        return corpus

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        columns: Mapping[str, str] | None = None,
        aliases: "Aliases" = None,
        years: tuple[int, int] | None = None,
        encoding: str = "utf-8",
    ) -> "Corpus":
        """Take papers from a table in memory.

        Parameters
        ----------
        frame
            `year`, `title` and `authors`, and any other column of a table of papers.
        columns, aliases, years, encoding
            As in `read`.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> paper = {"year": 2010, "title": "Graphs", "authors": "Lo, Ada; Li, Bo"}
        >>> corpus = Corpus.from_frame(pd.DataFrame([paper | {"affiliations": "MIT; ETH"}]))
        >>> corpus.spellings, list(corpus.institutions)
        ({'Li, Bo': 'Bo Li', 'Lo, Ada': 'Ada Lo'}, ['ETH', 'MIT'])
        """
        from reprec.seren2vec.data.readers import papers_from_frame

        return cls._from_clean(papers_from_frame(frame, columns, aliases, years, encoding))

    @classmethod
    def from_networkx(cls, graph: "nx.Graph", weight: str = "weight") -> "Corpus":
        """Take a co-author graph. Each edge becomes an untitled paper of year 0.

        Parameters
        ----------
        graph
            Its nodes are the authors.
        weight
            The attribute of an edge that holds the number of joint papers; 1 where it is missing.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> import networkx as nx
        >>> Corpus.from_networkx(nx.Graph([("Ada", "Bo"), ("Bo", "Cy")]))
        Corpus(2 papers, 3 authors, 0-0)
        """
        from reprec.seren2vec.data.readers.networks import papers_from_networkx

        return cls._from_clean(papers_from_networkx(graph, weight))

    @classmethod
    def _from_clean(cls, clean: CleanPapers) -> "Corpus":
        """Put the papers in order, and number the authors and institutions."""
        if clean.table.empty:
            raise DataError(f"There is no paper with a year and an author.\n{clean.intake}".strip())
        order = clean.order()
        release_memory()
        defaults = {**dict.fromkeys(TEXT_COLUMNS, ""), "weight": 1.0}
        missing = {name: value for name, value in defaults.items() if name not in clean.table}
        papers = clean.table.take(order).reset_index(drop=True).assign(**missing)

        before = np.repeat(clean.starts[:-1], np.diff(clean.starts))
        places = (np.arange(1, len(clean.bylines) + 1) - before).astype(np.int32)
        shape = len(papers), len(clean.authors)
        bylines = sparse.csr_array((places, clean.bylines, clean.starts), shape)[order]
        bylines.sum_duplicates()

        given = clean.affiliations
        numbers, institutions = pd.factorize(given["institution"], sort=True)
        rows = [
            np.argsort(order)[given["paper"].to_numpy(int)],
            given["author"].to_numpy(int),
            numbers,
        ]
        affiliations = pd.DataFrame(np.column_stack(rows), None, AFFILIATION_COLUMNS, np.int32)
        return cls(
            papers[["year", "weight", *TEXT_COLUMNS]].astype({"year": int, "weight": float}),
            Vocabulary(clean.authors, "author"),
            bylines,
            clean.intake,
            clean.spellings,
            Vocabulary(institutions, "institution"),
            affiliations.drop_duplicates().sort_values(AFFILIATION_COLUMNS, ignore_index=True),
        )

    @classmethod
    def build(cls, clean: pd.DataFrame, intake: Intake | None = None) -> "Corpus":
        """Take papers that need no cleaning: nothing is parsed, merged or dropped.

        Parameters
        ----------
        clean
            An integer `year`, `authors` as lists of distinct ids, and any other column that
            `to_frame` gives.
        intake
            The account of where they came from.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> list(Corpus.build(pd.DataFrame({"year": [2010], "authors": [["Lo, A", "b"]]})).authors)
        ['Lo, A', 'b']
        """
        return cls._from_clean(CleanPapers.from_lists(clean, intake or Intake()))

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
        """The papers of some years, and only their authors.

        Parameters
        ----------
        first, last
            The years, both included.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> from reprec.seren2vec import simulate
        >>> simulate(200).between(2010, 2012).years
        (2010, 2012)
        """
        chosen = self.papers["year"].between(first, last).to_numpy()
        if not chosen.any():
            raise DataError(f"No paper is from {first}-{last}: this is a {self!r}.")
        return self.select(chosen, f"papers outside {first}-{last}")

    def select(self, chosen: NDArray[np.bool_], why: str = "papers not selected") -> "Corpus":
        """Some of the papers, and only their authors and institutions.

        Parameters
        ----------
        chosen
            For each row of `papers`, whether to keep it.
        why
            What `intake` calls the others.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> from reprec.seren2vec import simulate
        >>> corpus = simulate(200)
        >>> set(corpus.select(corpus.papers["area"] == "Data Mining").papers["area"])
        {'Data Mining'}
        """
        chosen = np.asarray(chosen, bool)
        bylines = self.bylines[chosen]
        active = np.unique(bylines.indices)
        authors = Vocabulary(self.authors.names[active], "author")
        names = set(authors) if self.spellings else set()

        paper, author, institution = self.affiliations.to_numpy().T
        kept = chosen[paper]
        used, institution = np.unique(institution[kept], return_inverse=True)
        rows = [
            (np.cumsum(chosen) - 1)[paper[kept]],
            active.searchsorted(author[kept]),
            institution,
        ]
        return Corpus(
            self.papers[chosen].reset_index(drop=True),
            authors,
            bylines[:, active].sorted_indices(),
            self.intake + Intake(dropped=Counter({why: int((~chosen).sum())})),
            {spelling: name for spelling, name in self.spellings.items() if name in names},
            Vocabulary(self.institutions.names[used], "institution"),
            pd.DataFrame(np.column_stack(rows), None, AFFILIATION_COLUMNS, np.int32),
        )

    def split(self, train: tuple[int, int], test: tuple[int, int]) -> "Split":
        """Earlier years to learn from, and later years to test on.

        Parameters
        ----------
        train, test
            Each a first and a last year.

        Returns
        -------
        Split
            Its `train` and `test` are corpora.

        Examples
        --------
        >>> from reprec.seren2vec import simulate
        >>> simulate(200).split(train=(2010, 2012), test=(2013, 2015)).test.years
        (2013, 2015)
        """
        if np.shape(train) != (2,) or np.shape(test) != (2,):
            raise ConfigError("Give train and test as (first, last) years, such as (2010, 2012).")
        if train[1] >= test[0]:
            raise ConfigError(f"The test years {test} must come after the training years {train}.")
        return Split(self.between(*train), self.between(*test))

    def to_frame(self) -> pd.DataFrame:
        """The papers as a table, which `from_frame(table, aliases=corpus.spellings)` takes back.

        Returns
        -------
        pandas.DataFrame
            `papers`, with `authors` as lists in byline order. If the corpus has institutions,
            `affiliations` lists them for each of those authors.

        Examples
        --------
        >>> paper = {"year": 2010, "title": "Graphs", "authors": "Bo|Ada", "affiliations": "MIT|"}
        >>> Corpus.from_frame(pd.DataFrame([paper])).to_frame().iloc[0, -2:].tolist()
        [['Bo', 'Ada'], [['MIT'], []]]
        """
        cells = self.bylines.tocoo()
        in_order = cells.col[np.lexsort((cells.data, cells.row))]
        bylines = np.split(self.authors.names[in_order], self.bylines.indptr[1:-1])
        frame = self.papers.assign(authors=[list(byline) for byline in bylines])
        if len(self.affiliations):
            paper, author, institution = self.affiliations.to_numpy().T
            places = self.bylines[paper, author] - 1
            lists: list[list[list[str]]] = [[[] for _ in byline] for byline in bylines]
            for row, place, name in zip(
                paper, places, self.institutions.names[institution], strict=True
            ):
                lists[row][place].append(name)
            frame["affiliations"] = lists
        return frame


@storable("seren2vec.Split")
@dataclass(frozen=True, eq=False)
class Split:
    """Two corpora with no year in common; nothing of `test` can be reached from `train`."""

    train: Corpus
    test: Corpus
