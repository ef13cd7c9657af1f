"""What every collaborator model does once it can score authors."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Ids, Vocabulary, as_ids, is_many
from reprec._core.lists import BatchScores, TopLists, top_lists
from reprec._core.model import Model
from reprec._core.ranking import list_length, score_table
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.author_lookup import AuthorLookup
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.facts import Facts
from reprec.seren2vec.network import as_networkx, linking
from reprec.seren2vec.reasons import area_reasons, path_reasons
from reprec.seren2vec.serendipity.areas import Areas, labelled_areas
from reprec.seren2vec.settings import GraphSettings
from reprec.seren2vec.wanted import Wanted, one_each, one_row

if TYPE_CHECKING:
    import networkx as nx

S = TypeVar("S", bound=GraphSettings)
Scores = NDArray[np.float32]


class Recommender(Model[S]):
    """A subclass writes `_fit` and `_score_rows`."""

    unrelated: ClassVar[float] = 0.0
    """What `score` gives an author who is no candidate: the lowest score there is."""

    authors_: Vocabulary
    graph_: Graph
    areas_: Areas
    facts_: Facts

    def fit(self, corpus: Corpus) -> Self:
        """Learn from every paper of a corpus.

        Parameters
        ----------
        corpus
            The papers. At least one must have two authors.

        Returns
        -------
        Recommender
            This model.

        Examples
        --------
        >>> from reprec.seren2vec import AdamicAdar, simulate
        >>> AdamicAdar().fit(simulate(200))
        AdamicAdar()
        """
        with self._refitting():
            self._start(corpus)
            self._fit(corpus)
        return self

    def score(self, targets: Ids, candidates: Ids) -> Scores:
        """Score given pairs of authors, co-authors included.

        Parameters
        ----------
        targets, candidates
            Authors of the corpus.

        Returns
        -------
        numpy.ndarray
            Targets × candidates; higher is better.

        Examples
        --------
        >>> from reprec.seren2vec import AdamicAdar
        >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Al|Bo", "Bo|Cy"]})
        >>> corpus = Corpus.from_frame(papers)
        >>> AdamicAdar().fit(corpus).score("Al", ["Bo", "Cy"]).shape
        (1, 2)
        """
        self._check_fitted()
        rows, columns = self._items.rows(targets), self._items.rows(candidates)
        scores = score_table(self._score_rows, len(self.authors_), rows, columns)
        return np.where(np.isneginf(scores), np.float32(self.unrelated), scores)

    def recommend(
        self,
        target: Ids,
        n: int = 10,
        *,
        include_known: bool = False,
        exclude: Ids | pd.DataFrame = (),
        area: Ids | None = None,
        other_institution: bool | Ids = False,
        active_since: int | None = None,
        min_papers: int | None = None,
        max_papers: int | None = None,
        facts: bool = False,
        why: bool = False,
    ) -> pd.DataFrame:
        """The best new collaborators for one author, or for each of several.

        Parameters
        ----------
        target
            A name, in any letter case and with or without accents; or a list of names.
        n
            The length of a list. It is shorter when the candidates run out.
        include_known
            Also list people who have written with the target.
        exclude
            Names to leave out, or an earlier table of results.
        area
            Keep only authors in this area, or in any of these.
        other_institution
            Keep only authors who have an institution, and never gave one of the target's.
            Names of institutions leave out those instead.
        active_since
            Keep only authors with a paper in this year or later.
        min_papers, max_papers
            Keep only authors with at least, or at most, this many papers in the corpus.
        facts
            Add `papers`, `first_year`, `last_year` and `institution`, as far as the data has them.
        why
            Add the facts, a `reason` and its `reason_kind`.

        Returns
        -------
        pandas.DataFrame
            `rank`, `author` and `score`; for a list of names, `target` comes first.

        Examples
        --------
        >>> from reprec.seren2vec import AdamicAdar
        >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Al|Bo", "Bo|Cy"]})
        >>> corpus = Corpus.from_frame(papers)
        >>> AdamicAdar().fit(corpus).recommend("al", facts=True).round(2)
           rank author  score  papers  first_year  last_year
        0     1     Cy   1.44       1        2010       2010
        """
        allowed = self._allowed(
            exclude, area, other_institution, active_since, min_papers, max_papers
        )
        rows, wanted = self._for_members(target, n, allowed, include_known, other_institution)
        lists = top_lists(
            lambda batch: self._score_members(rows[batch], wanted[batch]),
            wanted.ruled_out,
            allowed,
            n,
            self._scores_a_query(n),
        )
        table = self._table(lists, facts or why, rows if is_many(target) else None)
        return table.assign(**self._explain_members(rows, lists, wanted)) if why else table

    def recommend_for(
        self,
        *,
        coauthors: Ids = (),
        titles: Ids = (),
        n: int = 10,
        exclude: Ids | pd.DataFrame = (),
        area: Ids | None = None,
        other_institution: bool | Ids = False,
        active_since: int | None = None,
        min_papers: int | None = None,
        max_papers: int | None = None,
        facts: bool = False,
        why: bool = False,
    ) -> pd.DataFrame:
        """Collaborators for a newcomer, who is not in the corpus. Nothing is fitted again.

        Parameters
        ----------
        coauthors
            People whom the newcomer has written with. Unknown ones are left out, with a warning.
        titles
            Titles of the newcomer's papers. Only `CollaboratorRanker` takes them.
        other_institution
            The newcomer's institution, or several: keep only authors who are elsewhere.
        n, exclude, area, active_since, min_papers, max_papers, facts, why
            As in `recommend`.

        Returns
        -------
        pandas.DataFrame
            `rank`, `author` and `score`.

        Examples
        --------
        >>> from reprec.seren2vec import AdamicAdar
        >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Al|Bo", "Bo|Cy"]})
        >>> corpus = Corpus.from_frame(papers)
        >>> AdamicAdar().fit(corpus).recommend_for(coauthors=["Al"])["author"].tolist()
        ['Cy', 'Bo']
        """
        self._check_fitted()
        titles = as_ids(titles)
        known = np.sort(self._items.liked(coauthors, needed=not titles))
        if not (len(known) or titles):
            raise ConfigError("Describe the newcomer: give coauthors or titles.")
        allowed = self._allowed(
            exclude, area, other_institution, active_since, min_papers, max_papers
        )
        wanted = self._for_outsider(known, n, allowed, other_institution)
        scores = self._score_newcomer(known, titles, wanted)
        lists = top_lists(lambda _: scores, wanted.ruled_out, allowed, n)
        table = self._table(lists, facts or why)
        return (
            table.assign(**self._explain_newcomer(known, titles, lists, wanted)) if why else table
        )

    def similar(
        self,
        author: Ids,
        n: int = 10,
        *,
        exclude: Ids | pd.DataFrame = (),
        area: Ids | None = None,
        other_institution: bool | Ids = False,
        active_since: int | None = None,
        min_papers: int | None = None,
        max_papers: int | None = None,
        facts: bool = False,
    ) -> pd.DataFrame:
        """The authors closest to one author, co-authors included.

        Parameters
        ----------
        author
            A name, or a list of names.
        n, exclude, area, other_institution, active_since, min_papers, max_papers, facts
            As in `recommend`.

        Returns
        -------
        pandas.DataFrame
            `rank`, `author` and `score`; for a list of names, `target` comes first.

        Examples
        --------
        >>> from reprec.seren2vec import RWR
        >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Al|Bo", "Bo|Cy"]})
        >>> corpus = Corpus.from_frame(papers)
        >>> RWR().fit(corpus).similar("Al")["author"].tolist()
        ['Bo', 'Cy']
        """
        allowed = self._allowed(
            exclude, area, other_institution, active_since, min_papers, max_papers
        )
        rows, wanted = self._for_members(author, n, allowed, True, other_institution)
        lists = top_lists(lambda batch: self._similarity(rows[batch]), wanted.ruled_out, allowed, n)
        return self._table(lists, facts, rows if is_many(author) else None)

    def to_networkx(self) -> "nx.Graph":
        """The co-author graph, with attributes that `networkx.write_gexf` can write.

        Returns
        -------
        networkx.Graph
            Authors have their facts and `areas`, and a tie's `weight` is its joint papers. A model
            with weights of its own on directed edges gives a `DiGraph` with those instead.

        Examples
        --------
        >>> from reprec.seren2vec import AdamicAdar
        >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Al|Bo", "Bo|Cy"]})
        >>> corpus = Corpus.from_frame(papers)
        >>> AdamicAdar().fit(corpus).to_networkx().nodes["Bo"]["papers"]
        2
        """
        graph, names, own = self.graph_, self.authors_.names, self._edge_attributes()
        edges = {"source": names[graph.source], "target": names[graph.target]}
        edges |= own or {"weight": graph.ties.data}
        nodes = pd.DataFrame(self._node_attributes()).set_axis(names)
        return as_networkx(nodes, edges, directed=bool(own))

    # What a subclass writes.

    def _fit(self, corpus: Corpus) -> None:
        """Learn whatever the model needs beyond the graph."""

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        """A new array of `rows` × all authors, with -inf for those who are no candidate."""
        raise NotImplementedError

    def _score_members(self, rows: NDArray[np.int64], wanted: Wanted) -> BatchScores:
        """The scores behind `recommend`. They may be sparse, and may skip whoever is not wanted."""
        return self._score_rows(rows)

    def _scores_a_query(self, n: int) -> int:
        """About how many numbers `_score_members` holds for each row. It sizes the batches."""
        return len(self.authors_)

    def _similarity(self, rows: NDArray[np.int64]) -> BatchScores:
        return self._score_rows(rows)

    def _score_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], wanted: Wanted
    ) -> BatchScores:
        """One row: the mean of the co-authors' own scores."""
        if titles:
            raise ConfigError(
                f"{type(self).__name__} places a newcomer by co-authors alone. "
                "For titles, use CollaboratorRanker."
            )
        scores = self._score_rows(coauthors)
        absent = np.isneginf(scores)
        mean = np.where(absent, np.float32(self.unrelated), scores).mean(axis=0)
        return np.where(absent.all(axis=0), np.float32(-np.inf), mean)[None]

    def _evidence(self, starts: Sequence[int], chosen: NDArray[np.int64]) -> list[list[str]]:
        """Kinds of evidence, each with a phrase (or "") for every chosen author."""
        return [
            path_reasons(self.graph_, self.authors_, starts, chosen),
            area_reasons(self.areas_, starts, chosen),
        ]

    def _explain_members(
        self, rows: NDArray[np.int64], lists: TopLists, wanted: Wanted
    ) -> dict[str, Any]:
        """The columns that `why=True` adds."""
        return self._evidence_columns([[row] for row in rows], lists)

    def _explain_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], lists: TopLists, wanted: Wanted
    ) -> dict[str, Any]:
        return self._evidence_columns([coauthors.tolist()], lists)

    def _node_attributes(self) -> dict[str, Any]:
        """For `to_networkx`: by its name, an attribute's value for every author."""
        everyone = np.arange(len(self.authors_))
        areas = [self.areas_.of(author) for author in range(len(everyone))]
        return {**self.facts_.table(everyone), "areas": areas}

    def _edge_attributes(self) -> dict[str, Any]:
        """For `to_networkx`: by its name, an attribute's value on every directed edge."""
        return {}

    # What every model shares.

    def _start(self, corpus: Corpus) -> None:
        if not isinstance(corpus, Corpus):
            raise DataError(
                f"fit takes a Corpus, not a {type(corpus).__name__}. "
                "Make one with Corpus.read, Corpus.from_frame or Corpus.from_networkx."
            )
        self.authors_, self.areas_ = corpus.authors, labelled_areas(corpus)
        self.graph_ = Graph.of(corpus, self.settings.max_authors)
        if not self.graph_.ties.nnz:
            raise DataError(
                f"There is too little to learn from: none of the {len(corpus):,} papers has "
                f"between 2 and {self.settings.max_authors} authors, so nobody has a co-author."
            )
        self.facts_ = Facts.of(corpus, self.settings.max_authors)

    @cached_property
    def _items(self) -> AuthorLookup:
        """Finds the people who are listed."""
        return AuthorLookup(self.authors_, "author", self.graph_.degree, self.facts_.spellings)

    @property
    def _members(self) -> AuthorLookup:
        """Finds the people whom a list is for."""
        return self._items

    def _allowed(
        self,
        exclude: Ids | pd.DataFrame,
        area: Ids | None,
        other_institution: bool | Ids,
        active_since: int | None,
        min_papers: int | None,
        max_papers: int | None,
    ) -> NDArray[np.bool_]:
        """For each author, whether the filters let them through."""
        self._check_fitted()
        allowed = self._items.allowed(exclude)
        allowed &= self.facts_.passing(other_institution, active_since, min_papers, max_papers)
        if area is not None:
            if not len(self.areas_.names):
                raise ConfigError(
                    "This model cannot filter by area: its papers had no area column."
                )
            wanted = np.zeros(len(self.areas_.names), np.float32)
            wanted[self.areas_.names.labels(area)] = 1
            allowed &= self.areas_.member @ wanted > 0
        return allowed

    def _for_members(
        self,
        targets: Ids,
        n: int,
        allowed: NDArray[np.bool_],
        include_known: bool,
        other_institution: bool | Ids,
    ) -> tuple[NDArray[np.int64], Wanted]:
        """The rows of `targets`, and whom their lists may hold."""
        rows = self._members.rows(targets)
        if other_institution is True:
            rows = self.facts_.with_institution(rows, self.authors_)
        ruled_out = one_each(rows, len(self.authors_))
        if not include_known:
            ruled_out += self._known(rows)
        if other_institution is True:
            ruled_out += self.facts_.colleagues(rows)
        return rows, Wanted(list_length(n), allowed, ruled_out)

    def _for_outsider(
        self,
        coauthors: NDArray[np.int64],
        n: int,
        allowed: NDArray[np.bool_],
        other_institution: bool | Ids,
    ) -> Wanted:
        """Whom a list may hold, if it is for no author of the corpus."""
        if other_institution is True:
            raise ConfigError(
                "other_institution needs the name of an institution here, as the list is for "
                "nobody in the corpus."
            )
        return Wanted(list_length(n), allowed, one_row(coauthors, len(self.authors_)))

    def _known(self, rows: NDArray[np.int64]) -> sparse.csr_array:
        """`rows` × all authors: above 0 for those who have written together, in any team."""
        return self.graph_.ties[rows] + self.facts_.team_mates(rows)

    def _table(
        self, lists: TopLists, facts: bool, targets: NDArray[np.int64] | None = None
    ) -> pd.DataFrame:
        table = lists.to_frame(self.authors_, "author")
        if targets is not None:
            names = self.authors_.names[targets[lists.query]]
            table.insert(0, "target", pd.array(names, dtype="str"))
        return table.join(self.facts_.table(lists.item)) if facts else table

    def _evidence_columns(self, starts: Sequence[Sequence[int]], lists: TopLists) -> dict[str, Any]:
        reasons = []
        ends = np.searchsorted(lists.query, np.arange(len(starts) + 1))
        for query, own in enumerate(starts):
            kinds = self._evidence(own, lists.item[ends[query] : ends[query + 1]])
            reasons += ["; ".join(filter(None, parts)) for parts in zip(*kinds, strict=True)]
        return {"reason": pd.array(reasons, dtype="str"), "reason_kind": "evidence"}

    def _network_around(self, targets: Ids, listed: Ids) -> "nx.Graph":
        """A small graph for a picture. An author's `role` is `target`, `listed` or `link`."""
        target_rows, listed_rows = self._members.rows(targets), self._items.rows(listed)
        rows = linking(self.graph_, target_rows, listed_rows)
        roles = [np.isin(rows, target_rows), np.isin(rows, listed_rows)]
        names, ties = self.authors_.names[rows], self.graph_.ties[rows][:, rows].tocoo()
        nodes = self.facts_.table(rows).assign(role=np.select(roles, ["target", "listed"], "link"))
        edges = {"source": names[ties.row], "target": names[ties.col], "weight": ties.data}
        return as_networkx(nodes.set_axis(names), edges, directed=False)
