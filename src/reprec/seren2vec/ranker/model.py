"""`CollaboratorRanker`: our own recommender, which is in neither paper."""

import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Ids, as_id
from reprec._core.lists import TopLists, top_lists
from reprec._core.streams import AuthorStream
from reprec.errors import ConfigError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.ranker.dial import Dial, established, find_crowding
from reprec.seren2vec.ranker.experts import Experts, for_titles, for_topic
from reprec.seren2vec.ranker.matching import Text
from reprec.seren2vec.ranker.pairs import compact, only
from reprec.seren2vec.ranker.papers import Papers
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.ranker.queries import QUERIES_AT_ONCE, Queries, words_of
from reprec.seren2vec.ranker.sentences import Writer
from reprec.seren2vec.ranker.settings import RankerSettings
from reprec.seren2vec.ranker.signals import Pairs
from reprec.seren2vec.ranker.similarity import Similarity
from reprec.seren2vec.ranker.text_model import TextModel
from reprec.seren2vec.ranker.training import learn
from reprec.seren2vec.ranker.weights import Weights
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.wanted import Wanted, one_each, one_row

_TITLES_SHOWN = 3
_CELLS_A_CANDIDATE = 200
"""About how many numbers are gathered to measure one pair."""


class CollaboratorRanker(Recommender[RankerSettings]):
    """Shortlists people by walks and by topic, and ranks them as earlier years of the corpus teach.

    A score is how many times likelier the pair is to write together than a typical new person on a
    shortlist. It is a product with one factor for each signal: `why=True` adds those as `factors`.

    Examples
    --------
    >>> titles = ["Graph mining", "Graph search", "Mining streams"]
    >>> papers = {"year": 2010, "title": titles, "authors": ["Ada|Bo", "Bo|Cy", "Di"]}
    >>> model = CollaboratorRanker().fit(Corpus.from_frame(pd.DataFrame(papers)))
    >>> model.recommend("Ada")["author"].tolist()
    ['Cy', 'Di']
    """

    settings_type = RankerSettings
    _query_settings = ("serendipity",)
    _expert_score_meaning = (
        "The score adds up a person's matching papers: close and recent ones count most."
    )

    papers_: Papers
    profiles_: Profiles
    weights_: dict[str, Weights]
    """For a member of the corpus, for strangers, and for a newcomer by what they give."""
    validation_gain_: float | None
    """Hits of the learned weights over the walk's, inside the corpus. At most 1: the walk ranks."""
    crowding_: NDArray[np.float32]
    title_vectors_: NDArray[np.float16] | None

    def experts(
        self,
        topic: str,
        n: int = 10,
        *,
        exclude: Ids | pd.DataFrame = (),
        area: Ids | None = None,
        other_institution: bool | Ids = False,
        active_since: int | None = None,
        min_papers: int | None = None,
        max_papers: int | None = None,
    ) -> pd.DataFrame:
        """Who works on a topic, ranked by their matching papers.

        Parameters
        ----------
        topic
            A few words, which a paper must all have; or a title, which the closest papers
            match. If no paper is on it, a `DataError` says so. A partial match gives a warning.
        other_institution
            The name of an institution, or several: keep only authors who are elsewhere.
        n, exclude, area, active_since, min_papers, max_papers
            As in `recommend`.

        Returns
        -------
        pandas.DataFrame
            `rank`, `author`, `score`, the author's facts, their number of matching papers as
            `matches`, and a list of the closest three as `titles`.

        Examples
        --------
        >>> titles = ["De-identification of notes", "Language identification"]
        >>> papers = pd.DataFrame({"year": 2010, "title": titles, "authors": ["Ada", "Bo|Cy"]})
        >>> model = CollaboratorRanker().fit(Corpus.from_frame(papers))
        >>> model.experts("de-identification")[["author", "titles"]]
          author                               titles
        0    Ada  [De-identification of notes (2010)]
        """
        allowed = self._allowed(
            exclude, area, other_institution, active_since, min_papers, max_papers
        )
        wanted = self._for_outsider(np.zeros(0, np.int64), n, allowed, other_institution)
        if not isinstance(topic, str):
            raise ConfigError(f"The topic must be one text, not a {type(topic).__name__}.")
        papers, output = self.papers_, self.profiles_.traits["output"]
        if papers.titles is None:
            raise ConfigError(
                "This model holds no titles, as reprec 0.2.0 saved it. For experts, fit it again."
            )
        text = Text.read(as_id(topic), papers)
        found = for_topic(text, wanted, output, self._cosines([topic]))
        lists = top_lists(lambda _: found.scores(len(output)), wanted.ruled_out, allowed, n)
        matching = [found.papers_of(author) for author in lists.item]
        titles = [
            [f"{papers.title(paper)} ({papers.source(paper)})" for paper in own[:_TITLES_SHOWN]]
            for own in matching
        ]
        return self._table(lists, facts=True).assign(
            matches=np.array([len(own) for own in matching], np.int64),
            titles=pd.Series(titles, dtype=object),
        )

    def with_serendipity(self, serendipity: float) -> Self:
        """This model at another setting of the dial. Nothing is fitted again or copied.

        Parameters
        ----------
        serendipity
            From 0, the likeliest collaborators, to 1, established strangers.

        Returns
        -------
        CollaboratorRanker
            Another model; this one keeps its setting.

        Examples
        --------
        >>> CollaboratorRanker().with_serendipity(1)
        CollaboratorRanker(serendipity=1.0)
        """
        return copy.copy(self).set_params(serendipity=serendipity)

    def _fit(self, corpus: Corpus) -> None:
        settings = self.settings
        self.title_vectors_ = None
        if settings.text_model:
            text_model = TextModel(settings.text_model, download=True)
            self.title_vectors_ = text_model.encode(corpus.papers["title"].tolist())
        self.papers_ = Papers.of(corpus)
        words, paper_words = self.papers_.words, self.papers_.by_word()
        self.weights_, self.validation_gain_ = learn(corpus, words, paper_words, settings)
        self.profiles_ = Profiles.of(corpus, words, paper_words, settings)
        rng = np.random.default_rng([settings.seed, AuthorStream.RANKER_CROWDING])
        strangers = self.weights_["strangers"]
        self.crowding_ = find_crowding(self.profiles_, strangers, settings.candidates, rng)

    @property
    def _score_meaning(self) -> str:
        """For the reader of a table. A list from titles alone has `_expert_score_meaning`."""
        likelier = "The score is how many times likelier a joint paper is than with a typical"
        if self.settings.serendipity == 0:
            return f"{likelier} new person in the same part of the field."
        if self.settings.serendipity == 1:
            return f"{likelier} established stranger in the same part of the field."
        return f"{likelier} candidate, lowered for all but established strangers."

    def _dial(self, situation: str) -> Dial:
        likely, strangers = self.weights_[situation], self.weights_["strangers"]
        settings = self.settings
        return Dial(settings.serendipity, likely, strangers, self.crowding_, settings.candidates)

    # Authors of the corpus.

    def _score_members(self, rows: NDArray[np.int64], wanted: Wanted) -> sparse.csr_array:
        parts = [
            self._dial("member").scores(Queries.members(self.profiles_, rows[batch]), wanted[batch])
            for batch in _batches(len(rows))
        ]
        return sparse.vstack(parts, format="csr")

    def _scores_a_query(self, n: int) -> int:
        return _CELLS_A_CANDIDATE * max(n, self.settings.candidates)

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        width = len(self.authors_)
        wanted = Wanted(1, np.ones(width, bool), one_each(rows, width))
        found = self._score_members(rows, wanted).tocoo()
        scores = np.full(found.shape, -np.inf, np.float32)
        scores[found.row, found.col] = found.data
        return scores

    def _explain_members(
        self, rows: NDArray[np.int64], lists: TopLists, wanted: Wanted
    ) -> dict[str, Any]:
        reasons: list[str] = []
        factors: list[dict[str, float]] = []
        for batch in _batches(len(rows)):
            listed = slice(*lists.query.searchsorted([batch.start, batch.stop]))
            query, authors = lists.query[listed] - batch.start, lists.item[listed]
            targets = [self._writer.member(row) for row in rows[batch]]
            reasons += map(self._writer.reason, [targets[k] for k in query], authors)
            queries = Queries.members(self.profiles_, rows[batch])
            factors += self._factors("member", queries, query, authors, wanted)
        return _explained(reasons, factors)

    def _similarity(self, rows: NDArray[np.int64]) -> Scores:
        return self._similar_authors.scores(rows)

    # Newcomers.

    def _score_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], wanted: Wanted
    ) -> sparse.csr_array:
        if len(coauthors):
            situation, queries = self._newcomer(coauthors, titles)
            return self._dial(situation).scores(queries, wanted)
        scores = self._by_titles(titles, wanted).scores(len(self.authors_))
        return only(scores, scores.data > 0)

    def _explain_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], lists: TopLists, wanted: Wanted
    ) -> dict[str, Any]:
        situation, queries = self._newcomer(coauthors, titles)
        words = queries.own_words if titles else queries.words
        target = self._writer.newcomer(queries.steps, words, titles)
        if len(coauthors):
            reasons = [self._writer.reason(target, author) for author in lists.item]
            factors = self._factors(situation, queries, lists.query, lists.item, wanted)
            return _explained(reasons, factors)
        found = self._by_titles(titles, wanted)
        reasons = [self._writer.reason(target, x, found.papers_of(x).tolist()) for x in lists.item]
        return _explained(reasons, _records(found.factors, found.authors.searchsorted(lists.item)))

    def _newcomer(self, coauthors: NDArray[np.int64], titles: list[str]) -> tuple[str, Queries]:
        """Which weights suit a newcomer, and what is known of them."""
        words = words_of(self.profiles_, titles)
        queries = Queries.newcomers(self.profiles_, one_row(coauthors, len(self.authors_)), words)
        return "coauthors and titles" if words.nnz else "coauthors", queries

    def _by_titles(self, titles: list[str], wanted: Wanted) -> Experts:
        """Without co-authors everyone is a stranger, so the dial only asks for the established."""
        text, output = Text.read(" . ".join(titles), self.papers_), self.profiles_.traits["output"]
        found = for_titles(text, wanted, output, self._cosines(titles))
        if self.settings.serendipity:
            sought = established(self.profiles_, wanted.allowed)[found.authors]
            faded = 1 - self.settings.serendipity
            found.factors["serendipity"] = np.where(sought, 1, faded).astype(np.float32)
        return found

    # What both share.

    def _factors(
        self,
        situation: str,
        queries: Queries,
        query: NDArray[np.int64],
        authors: NDArray[np.int64],
        wanted: Wanted,
    ) -> list[dict[str, float]]:
        """For each pair of a `query` and one of `authors`: the factors of its score."""
        places = np.arange(1, len(authors) + 1)
        cells = sparse.csr_array((places, (query, authors)), queries.papers.shape)
        terms = self._dial(situation).terms(Pairs(queries, compact(cells)), wanted.allowed)
        factors = {signal: np.exp(term) for signal, term in terms.items()}
        return _records(factors, np.argsort(cells.data))

    def _cosines(self, texts: list[str]) -> NDArray[np.float32] | None:
        """With a text model: each paper's greatest cosine with one of `texts`."""
        if self.title_vectors_ is None:
            return None
        text_model, vectors = self._sentence_vectors
        return (vectors @ text_model.encode(texts).astype(np.float32).T).max(axis=1)

    @cached_property
    def _sentence_vectors(self) -> tuple[TextModel, NDArray[np.float32]]:
        text_model = TextModel(str(self.settings.text_model), download=False)
        return text_model, np.asarray(self.title_vectors_, np.float32)

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.authors_, self.profiles_, self.papers_)

    @cached_property
    def _similar_authors(self) -> Similarity:
        return Similarity(self.profiles_)


def _batches(queries: int) -> list[slice]:
    return [slice(start, start + QUERIES_AT_ONCE) for start in range(0, queries, QUERIES_AT_ONCE)]


def _records(factors: dict[str, np.ndarray], places: np.ndarray) -> list[dict[str, float]]:
    return [{name: float(values[place]) for name, values in factors.items()} for place in places]


def _explained(reasons: list[str], factors: list[dict[str, float]]) -> dict[str, Any]:
    return {
        "reason": pd.array(reasons, dtype="str"),
        "reason_kind": "evidence",
        "factors": pd.Series(factors, dtype=object),
    }
