"""`CollaboratorRanker`: our own recommender, which is in neither paper."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.lists import TopLists
from reprec.errors import DataError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.ranker.lessons import learn
from reprec.seren2vec.ranker.likeness import Likeness
from reprec.seren2vec.ranker.pairs import compact
from reprec.seren2vec.ranker.profiles import Profiles, Seekers
from reprec.seren2vec.ranker.reasons import factor_reasons, word_reasons
from reprec.seren2vec.ranker.settings import RankerSettings
from reprec.seren2vec.ranker.signals import MEASURES, Shortlist, measured, shortlist
from reprec.seren2vec.ranker.weights import Weights
from reprec.seren2vec.recommender import Recommender, Scores
from reprec.seren2vec.wanted import Wanted

FULL_DIAL = 6
"""What a distance of 1 adds to the log score when `serendipity` is 1."""


class CollaboratorRanker(Recommender[RankerSettings]):
    """Shortlists people by walks and by topic, and ranks them as earlier years of the corpus teach.

    A score is how many times likelier the pair is to write together than a typical stranger on a
    shortlist. It is a product with one factor for each signal, and `why=True` shows the factors.

    >>> titles = ["Graph mining", "Graph search", "Mining streams"]
    >>> papers = {"year": 2010, "title": titles, "authors": ["Ada|Bo", "Bo|Cy", "Di"]}
    >>> model = CollaboratorRanker().fit(Corpus.from_frame(pd.DataFrame(papers)))
    >>> model.recommend("Ada")["author"].tolist()
    ['Cy', 'Di']
    """

    settings_type = RankerSettings
    _query_settings = ("serendipity", "candidates")

    profiles_: Profiles
    weights_: dict[str, Weights]
    """For a member of the corpus, and for a newcomer by what they give."""

    def _fit(self, corpus: Corpus) -> None:
        self.weights_ = learn(corpus, self.settings)
        self.profiles_ = Profiles.of(corpus, self.settings.max_authors, self.settings.half_life)

    def with_serendipity(self, serendipity: float) -> Self:
        """This model at another setting of the dial, with no refit."""
        turned = copy.copy(self)
        turned.settings = RankerSettings.parse(dict(self.settings) | {"serendipity": serendipity})
        return turned

    def _similarity(self, rows: NDArray[np.int64]) -> Scores:
        return self._likeness._score_rows(rows)

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness._from_state({"settings": {}, "learned": self._learned()})

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        return self._scores(self.profiles_.members(rows), "member", None)

    def _score_members(self, rows: NDArray[np.int64], wanted: Wanted) -> Scores:
        return self._scores(self.profiles_.members(rows), "member", wanted.allowed)

    def _score_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], wanted: Wanted
    ) -> Scores:
        return self._scores(*self._newcomer(coauthors, titles), wanted.allowed)

    def _newcomer(self, coauthors: NDArray[np.int64], titles: Sequence[str]) -> tuple[Seekers, str]:
        words, known = self.profiles_.read(titles), np.zeros((1, len(self.authors_)))
        known[0, coauthors] = 1
        given = ["coauthors"] * bool(len(coauthors)) + ["titles"] * bool(words.nnz)
        if not given:
            raise DataError(
                "None of the words of these titles is in the papers that the model was fitted on. "
                "Give more titles, or some co-authors."
            )
        return self.profiles_.newcomers(compact(known), words), " and ".join(given)

    def _scores(
        self, seekers: Seekers, situation: str, allowed: NDArray[np.bool_] | None
    ) -> Scores:
        found = shortlist(self.profiles_, seekers, self.settings.candidates, allowed)
        scores = np.full(found.pairs.shape, -np.inf, np.float32)
        scores[found.seeker, found.pairs.indices] = np.exp(
            self._terms(found, situation).sum(axis=1)
        )
        return scores

    def _terms(self, found: Shortlist, situation: str) -> NDArray[np.float32]:
        """What each measure adds to the log score, and last the dial."""
        terms = self.weights_[situation].terms(found.features(), found["known"] > 0)
        return np.column_stack([terms, FULL_DIAL * self.settings.serendipity * found.distance()])

    def _explain_members(self, rows: NDArray[np.int64], lists: TopLists) -> dict[str, Any]:
        evidence = super()._explain_members(rows, lists)
        return self._with_factors(evidence, lists, self.profiles_.members(rows), "member")

    def _explain_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], lists: TopLists
    ) -> dict[str, Any]:
        evidence = super()._explain_newcomer(coauthors, titles, lists)
        return self._with_factors(evidence, lists, *self._newcomer(coauthors, titles))

    def _with_factors(
        self, frame: dict[str, Any], lists: TopLists, seekers: Seekers, situation: str
    ) -> dict[str, Any]:
        """Put the arithmetic before the evidence."""
        lines, chosen = lists.query, lists.item
        pairs = sparse.csr_array((np.ones(len(chosen)), (lines, chosen)), seekers.papers.shape)
        terms = np.empty((len(chosen), len(MEASURES) + 1))
        terms[np.lexsort((chosen, lines))] = self._terms(
            measured(self.profiles_, seekers, pairs), situation
        )
        words = word_reasons(self.profiles_, seekers.words[lines], chosen)
        evidence = [
            "; ".join(filter(None, parts)) for parts in zip(frame["reason"], words, strict=True)
        ]
        reasons = [
            f"{factors}. Evidence: {found}" if found else factors
            for factors, found in zip(factor_reasons(terms), evidence, strict=True)
        ]
        return {"reason": pd.array(reasons, dtype="str"), "reason_kind": "model"}
