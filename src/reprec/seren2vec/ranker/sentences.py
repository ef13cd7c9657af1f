"""Why someone is recommended, in a sentence or two that can go into an e-mail."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec.seren2vec.ranker.pairs import scaled, times
from reprec.seren2vec.ranker.papers import Papers
from reprec.seren2vec.ranker.profiles import Profiles
from reprec.seren2vec.ranker.subjects import (
    FILLERS,
    Subject,
    Title,
    read_title,
    related_subjects,
    shared_subjects,
)
from reprec.seren2vec.ranker.terms import stem

_NAMED = 2
"""The most co-authors, subjects or papers that a reason names."""
_LATEST_PAPERS = 100
"""Of a prolific author, only so many are read."""
_LENGTH = 260
"""A second paper is cited only if the reason stays within so many characters."""
_OTHER_USES = 6
"""Titles searched for how a subject is written on its own."""
_TITLES_REMEMBERED = 2**16
"""The same people recur in many lists. So many of their titles take about 100 MB."""


@dataclass(frozen=True, eq=False)
class Target:
    """Whom the reasons are written for."""

    is_member: bool
    steps: sparse.csr_array
    """One row over the authors: the strength of each tie."""
    two_steps: sparse.csr_array
    own_words: sparse.csr_array
    papers: NDArray[np.integer]
    """Their own or, for a newcomer who gave no titles, their co-authors'."""
    titles: list[Title]
    called: str
    """Who wrote `titles`, in words."""

    @cached_property
    def subjects(self) -> Counter[Subject]:
        """How many of `titles` have each subject."""
        return _subjects(self.titles)


class Writer:
    """Writes reasons from the co-authors, subjects and venues that two people share."""

    def __init__(self, authors: Vocabulary, profiles: Profiles, papers: Papers) -> None:
        self._names, self._profiles, self._papers = authors.names, profiles, papers
        self._titles: dict[int, Title] = {}

    def member(self, author: int) -> Target:
        """An author of the corpus."""
        own, profiles = self._papers_of(author), self._profiles
        name, titles = self._names[author], [self._title(paper) for paper in own]
        steps, words = profiles.steps[[author]], profiles.own_words[[author]]
        return Target(True, steps, times(steps, profiles.steps), words, own, titles, name)

    def newcomer(
        self, steps: sparse.csr_array, words: sparse.csr_array, titles: list[str]
    ) -> Target:
        """Someone known by ties to co-authors, by titles, or both."""
        papers = np.zeros(0, np.int64)
        read = [read_title(title, self._papers) for title in titles]
        if not titles:
            papers = np.unique(np.concatenate([self._papers_of(x) for x in steps.indices]))
            read = [self._title(paper) for paper in papers.tolist()]
        called = "the newcomer" if titles else "the newcomer's co-authors"
        return Target(False, steps, times(steps, self._profiles.steps), words, papers, read, called)

    def reason(self, target: Target, author: int, matching: Sequence[int] = ()) -> str:
        """The reason to meet `author`. `matching` are papers to cite, if a search found them."""
        before, after, subjects = self._in_common(target, author)
        by_search = matching and not subjects
        cited = self._citations(matching if by_search else self._closest(target, author, subjects))
        link = self._link(target, author)
        if not cited:
            before = before or f"{self._names[author]} may suit {target.called}"
            return f"{before}{after}. {link}".strip()
        name = self._names[author]
        if subjects:
            before = f"{before}, as in"
        elif before:
            before = f"{before}, and wrote"
        elif matching or (target.own_words * self._profiles.own_words[[author]]).nnz:
            before = f"Of {name}'s papers, the closest to the work of {target.called} is"
        else:
            before, after = f"{name} wrote", f", and shares no subject with {target.called}"
        one, both = (f"{before} {x}{after}. {link}".strip() for x in (cited[0], _and(cited)))
        return both if subjects and len(both) <= _LENGTH else one

    def _in_common(self, target: Target, author: int) -> tuple[str, str, list[Subject]]:
        """What the two have in common: the words before and after a citation, and its subjects."""
        papers, name, own = self._papers, self._names[author], self._papers_of(author)
        titles = [self._title(paper) for paper in own]
        theirs, like = _subjects(titles), f"Like {target.called}, {name}"
        if subjects := shared_subjects(target.subjects, theirs, papers, _NAMED):
            written = [self._written(subject, titles) for subject in subjects]
            return f"{like} works on {_and(written)}", "", subjects
        if related := related_subjects(target.subjects, theirs, papers):
            ours, other = (
                self._written(related[0], target.titles),
                self._written(related[1], titles),
            )
            return f"{name} works on {other}", f", and {target.called} on {ours}", [related[1]]
        if papers.titles is None and (words := self._shared_words(target, author)):
            return f"{like} writes about {_and(words)}", "", []
        venues = Counter(papers.venue[target.papers]) & Counter(papers.venue[own])
        named = [papers.venue_name(venue) for venue, _ in venues.most_common()]
        if any(named):
            return f"{like} has published in {next(filter(None, named))}", "", []
        return "", "", []

    def _written(self, subject: Subject, titles: list[Title]) -> str:
        """`subject` as it is most often written where it stands alone, in `titles` and others."""
        papers = self._papers
        term = papers.pair_terms(np.array(subject))[-1] if len(subject) > 1 else subject[0]
        others = map(self._title, papers.having(term)[:_OTHER_USES])
        forms = [
            title.subjects[subject] for title in chain(titles, others) if subject in title.heads
        ]
        if forms:
            return Counter(forms).most_common(1)[0][0]
        return next(title.subjects[subject] for title in titles if subject in title.subjects)

    def _link(self, target: Target, author: int) -> str:
        """A sentence on how co-authors link the two; "" for a newcomer who named none."""
        names, steps, ties = self._names, target.steps, self._profiles.ties
        in_large_team = target.is_member and np.isin(self._papers_of(author), target.papers).any()
        if author in steps.indices or in_large_team:
            return "They have already written together."
        if (shared := steps * ties[[author]]).nnz:
            named = list(names[shared.indices[np.argsort(-shared.data, kind="stable")]])
            if len(named) > _NAMED + 1:
                named[_NAMED:] = [f"{len(named) - _NAMED} others"]
            who = "Both have" if target.is_member else f"{names[author]} has"
            return f"{who} written with {_and(named)}."
        if (bridges := target.two_steps * ties[[author]]).nnz:
            theirs = bridges.indices[bridges.data.argmax()]
            ours = steps * ties[[theirs]]
            through = f"{names[ours.indices[ours.data.argmax()]]} and {names[theirs]}"
            return f"They share no co-author yet, but are linked through {through}."
        return "They share no co-author yet." if steps.nnz or target.is_member else ""

    def _title(self, paper: int) -> Title:
        if (title := self._titles.get(paper)) is None:
            if len(self._titles) >= _TITLES_REMEMBERED:
                self._titles.clear()
            title = self._titles[paper] = read_title(self._papers.title(paper), self._papers)
        return title

    def _papers_of(self, author: int) -> NDArray[np.int32]:
        """The latest first."""
        wrote = self._papers.wrote
        return wrote.indices[wrote.indptr[author] : wrote.indptr[author + 1]][::-1][:_LATEST_PAPERS]

    def _closest(self, target: Target, author: int, subjects: list[Subject]) -> list[int]:
        """The author's closest paper on each of `subjects` or, without any, of all."""
        own = self._papers_of(author)
        titles, idf = [self._title(paper) for paper in own], self._profiles.idf
        used = dict(zip(target.own_words.indices.tolist(), target.own_words.data, strict=True))
        closeness = [sum(used[word] * idf[word] for word in t.words & used.keys()) for t in titles]
        order = np.argsort(-np.array(closeness), kind="stable")
        found = [next(k for k in order if subject in titles[k].subjects) for subject in subjects]
        return [int(own[k]) for k in found or order[:1]]

    def _citations(self, papers: Sequence[int]) -> list[str]:
        titles = {self._papers.title(paper): paper for paper in papers[:_NAMED]}
        return [f"“{title}” ({self._papers.source(x)})" for title, x in titles.items() if title]

    def _shared_words(self, target: Target, author: int) -> list[str]:
        """For a model that kept no titles: the most telling words that both use."""
        profiles = self._profiles
        shared = scaled(target.own_words * profiles.own_words[[author]], None, profiles.idf**2)
        words = profiles.vocabulary.names[shared.indices[np.argsort(-shared.data, kind="stable")]]
        shown: list[str] = []
        for word in words:
            repeats = any(x.startswith(stem(word)) or word.startswith(stem(x)) for x in shown)
            if stem(word) and stem(word) not in FILLERS and not repeats:  # "tests" after "testing"
                shown.append(word)
        return [f"“{word}”" for word in shown[: _NAMED + 1]]


def _subjects(titles: list[Title]) -> Counter[Subject]:
    return Counter(subject for title in titles for subject in title.subjects)


def _and(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
