"""What every collaborator model does once it can score authors."""

from collections.abc import Sequence
from typing import ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.ids import Ids, Vocabulary, as_ids, is_many
from reprec._core.model import Model
from reprec._core.ranking import blocks, score_table, top_frame
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.reasons import area_reasons, path_reasons
from reprec.seren2vec.serendipity.areas import Areas, labelled_areas
from reprec.seren2vec.settings import GraphSettings

S = TypeVar("S", bound=GraphSettings)
Scores = NDArray[np.float32]


class Recommender(Model[S]):
    """A subclass writes `_fit` and `_score_rows`."""

    unrelated: ClassVar[float] = 0.0
    """What `score` gives an author who is no candidate: the lowest score there is."""

    authors_: Vocabulary
    graph_: Graph
    areas_: Areas

    def fit(self, corpus: Corpus) -> Self:
        """Learn from every paper of `corpus`."""
        with self._refitting():
            self._start(corpus)
            self._fit(corpus)
        return self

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

    def _fit(self, corpus: Corpus) -> None:
        """Learn whatever the model needs beyond the graph."""

    def _score_rows(self, rows: NDArray[np.int64]) -> Scores:
        """A new array of `rows` × all authors, with -inf for those who are no candidate."""
        raise NotImplementedError

    def score(self, targets: Ids, candidates: Ids) -> Scores:
        """Targets × candidates; higher is better."""
        rows, columns = self.authors_.rows(targets), self.authors_.rows(candidates)
        scores = score_table(self._score_rows, len(self.authors_), rows, columns)
        return np.where(np.isneginf(scores), np.float32(self.unrelated), scores)

    def recommend(
        self,
        target: Ids,
        n: int = 10,
        *,
        include_known: bool = False,
        exclude: Ids = (),
        area: Ids | None = None,
        why: bool = False,
    ) -> pd.DataFrame:
        """The best `n` collaborators: `rank`, `author` and `score`, after `target` for a list.

        Co-authors are left out unless `include_known`. A list is short when candidates run out.
        """
        rows, barred = self.authors_.rows(target), self._barred(exclude, area)
        frames = []
        for part in list(blocks(len(rows), len(self.authors_))) or [slice(0)]:
            own = rows[part]
            scores = self._score_members(own, barred)
            scores[np.arange(len(own)), own] = scores[:, barred] = -np.inf
            if not include_known:
                scores[self.graph_.ties[own].nonzero()] = -np.inf
            lines, frame = top_frame(scores, n, self.authors_, "author")
            if why:
                frame = self._explained(frame, lines, [[row] for row in own])
            if is_many(target):
                frame.insert(0, "target", pd.array(self.authors_.names[own[lines]], dtype="str"))
            frames.append(frame)
        return pd.concat(frames, ignore_index=True)

    def recommend_for(
        self,
        *,
        coauthors: Ids = (),
        titles: Ids = (),
        n: int = 10,
        exclude: Ids = (),
        area: Ids | None = None,
        why: bool = False,
    ) -> pd.DataFrame:
        """Collaborators for a newcomer, from their co-authors or paper titles, with no refit."""
        known, titles = np.unique(self.authors_.rows(coauthors)), as_ids(titles)
        if not (len(known) or titles):
            raise ConfigError("Describe the newcomer: give coauthors or titles.")
        barred = self._barred(exclude, area)
        scores = self._score_newcomer(known, titles, barred)[None]
        scores[:, known] = scores[:, barred] = -np.inf
        lines, frame = top_frame(scores, n, self.authors_, "author")
        return self._explained(frame, lines, [known.tolist()], titles) if why else frame

    def similar(
        self, author: Ids, n: int = 10, *, exclude: Ids = (), area: Ids | None = None
    ) -> pd.DataFrame:
        """The authors closest to `author`, co-authors included."""
        return self.recommend(author, n, include_known=True, exclude=exclude, area=area)

    def _score_members(self, rows: NDArray[np.int64], barred: NDArray[np.int64]) -> Scores:
        """A model that makes a shortlist needs to know `barred` before it does."""
        return self._score_rows(rows)

    def _score_newcomer(
        self, coauthors: NDArray[np.int64], titles: list[str], barred: NDArray[np.int64]
    ) -> Scores:
        """The mean of the co-authors' own scores."""
        if titles:
            raise ConfigError(
                f"{type(self).__name__} places a newcomer by co-authors alone. "
                "For titles, use CollaboratorRanker."
            )
        scores = self._score_rows(coauthors)
        absent = np.isneginf(scores)
        mean = np.where(absent, np.float32(self.unrelated), scores).mean(axis=0)
        return np.where(absent.all(axis=0), np.float32(-np.inf), mean)

    def _barred(self, exclude: Ids, area: Ids | None) -> NDArray[np.int64]:
        """The authors that the filters rule out. Excluding a stranger is no error."""
        barred = self.authors_.find(exclude)
        if area is None:
            return barred[barred >= 0]
        if not len(self.areas_.names):
            raise ConfigError("This model cannot filter by area: its papers had no area column.")
        inside = self.areas_.member[:, self.areas_.names.labels(area)].sum(axis=1)
        return np.union1d(barred[barred >= 0], np.flatnonzero(inside == 0))

    def _explained(
        self,
        frame: pd.DataFrame,
        lines: NDArray[np.int64],
        starts: Sequence[Sequence[int]],
        titles: Sequence[str] = (),
    ) -> pd.DataFrame:
        chosen, reasons = self.authors_.rows(frame["author"]), []
        for line, start in enumerate(starts):
            kinds = self._evidence(start, chosen[lines == line], titles)
            reasons += ["; ".join(filter(None, parts)) for parts in zip(*kinds, strict=True)]
        return frame.assign(reason=pd.array(reasons, dtype="str"), reason_kind="evidence")

    def _evidence(
        self, starts: Sequence[int], chosen: NDArray[np.int64], titles: Sequence[str]
    ) -> list[list[str]]:
        """Kinds of evidence, each with a phrase (or "") for every chosen author."""
        return [
            path_reasons(self.graph_, self.authors_, starts, chosen),
            area_reasons(self.areas_, starts, chosen),
        ]
