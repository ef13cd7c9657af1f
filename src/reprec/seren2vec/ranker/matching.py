"""Which papers match a topic, or a title."""

import re
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reprec._core.ranking import top_n
from reprec.errors import DataError
from reprec.seren2vec.ranker.papers import PAIR_WEIGHT, Papers, idf
from reprec.seren2vec.ranker.terms import BREAK, UNKNOWN, stem, word_numbers, words_in

_TOPIC_WORDS = 3
"""Up to so many words name a topic, and each of them matters. A sixth of all titles have four."""
_MOST_OF_TOPIC = 0.6
"""The share of a topic's IDF that a paper must have to stand in for a full match."""
_NEARLY_AS_MUCH = 0.9
"""Partial matches count if they have this much of what the best one has."""
_LOOKED_AT = 300
"""Among so many of the closest papers, one must share two words with a title."""
_HYPHENATED = re.compile(r"\w+(?:[-\u2010\u2011]\w+)+")


@dataclass(frozen=True, eq=False)
class Text:
    """A topic or some titles, as terms of `papers`."""

    papers: Papers
    written: str
    terms: NDArray[np.int64]
    """Distinct and sorted, so words come before pairs."""
    weights: NDArray[np.float32]
    unknown: list[str]
    """The words that no paper has, as they were written."""

    @classmethod
    def read(cls, written: str, papers: Papers) -> "Text":
        """Find the words and pairs of `written`."""
        words = word_numbers(written, papers.words)
        terms = np.union1d(words, papers.pair_terms(words))
        terms = terms[terms >= 0]
        weights = idf(papers.uses(terms), len(papers))
        weights[terms >= len(papers.words)] *= PAIR_WEIGHT
        tokens = zip(words_in(written), words, strict=True)
        unknown = {stem(token): token for token, word in tokens if word == UNKNOWN}
        return cls(papers, written, terms, weights, list(unknown.values()))

    @property
    def is_word(self) -> NDArray[np.bool_]:
        """For each term, whether it is a word and not a pair."""
        return self.terms < len(self.papers.words)

    def similarity(self) -> NDArray[np.float32]:
        """For each paper, the product of its TF-IDF with this text's."""
        total, postings = np.zeros(len(self.papers), np.float32), self.papers.postings
        for term, weight in zip(self.terms, self.weights, strict=True):
            span = slice(postings.indptr[term], postings.indptr[term + 1])
            np.add.at(total, postings.indices[span], weight * postings.data[span])
        return total

    def held_by(self, chosen: NDArray[np.integer], terms: NDArray[np.int64]) -> NDArray[np.bool_]:
        """`chosen` papers × `terms`: whether the paper has the term."""
        held, chosen = np.zeros((len(chosen), len(terms)), bool), chosen.astype(np.int32)
        for column, term in enumerate(terms):
            if len(having := self.papers.having(term)):
                held[:, column] = having.take(having.searchsorted(chosen), mode="clip") == chosen
        return held


def on_topic(text: Text, similarity: NDArray[np.float32]) -> NDArray[np.int32] | None:
    """The papers on a topic; or None if `text` reads as a title, which the closest papers match.

    If the corpus lacks the topic, that is an error. If it has only a part, there is a warning.
    """
    words = text.terms[text.is_word]
    if len(words) <= len(text.unknown):
        raise lacking(text)
    length = len(words) + len(text.unknown)
    may_be_topic = length <= _TOPIC_WORDS + 1 and not re.search("[:?!]", text.written)
    if may_be_topic and not text.unknown and len(whole := _with_all(text, words)):
        return whole
    if may_be_topic and length <= _TOPIC_WORDS:
        chosen, closest = _with_most(text, words)
    else:
        chosen, closest = None, top_n(similarity[None], min(_LOOKED_AT, len(similarity)))[0]
    held_by_each = text.held_by(closest, words)
    held = words[held_by_each[held_by_each.sum(axis=1).argmax()]]
    if len(held) < min(2, length):
        raise lacking(text)
    if may_be_topic:
        warnings.warn(
            f"No paper matches all of {text.written!r}. The closest has "
            f"{_listed(_written(text, held))}.",
            stacklevel=4,
        )
    elif text.unknown:
        warnings.warn(f"No paper has {_listed(text.unknown)}; the rest was matched.", stacklevel=4)
    return chosen


def lacking(text: Text) -> DataError:
    """The error for a topic that the corpus does not have."""
    if text.unknown:
        cause = f"No title or abstract has {_listed(text.unknown)}."
    elif len(text.terms):
        cause = "Each of its words occurs, but no title or abstract has them together."
    else:
        cause = "It has no word to search for."
    return DataError(
        f"None of the model's {len(text.papers):,} papers is on {text.written!r}. {cause} "
        "Try other or fewer words."
    )


def _with_all(topic: Text, words: NDArray[np.int64]) -> NDArray[np.int32]:
    """The papers that have all `words`, and side by side those that `topic` joins by hyphens."""
    needed = words
    for joined in _HYPHENATED.findall(topic.written):
        parts = word_numbers(joined, topic.papers.words)
        neighbours = (parts[:-1] != BREAK) & (parts[1:] != BREAK)
        needed = np.append(needed, topic.papers.pair_terms(parts)[neighbours])
    if (needed < 0).any():
        return np.zeros(0, np.int32)
    needed = needed[np.argsort(topic.papers.uses(needed), kind="stable")]
    chosen = topic.papers.having(needed[0])
    for term in needed[1:]:
        chosen = chosen[topic.held_by(chosen, term[None])[:, 0]]
    return chosen


def _with_most(topic: Text, words: NDArray[np.int64]) -> tuple[np.ndarray, np.ndarray]:
    """The papers that have most of `topic`, and one that has as much as any."""
    weights = topic.weights[topic.is_word]
    rarest = words[np.argsort(-weights, kind="stable")[:2]]  # any two words include one of these
    chosen = np.unique(np.concatenate([topic.papers.having(word) for word in rarest]))
    held = topic.held_by(chosen, words)
    share = (held @ weights) / weights.sum() * (held.sum(axis=1) > 1)
    if share.max(initial=0) < _MOST_OF_TOPIC or len(words) < _TOPIC_WORDS:
        raise lacking(topic)
    return chosen[share >= _NEARLY_AS_MUCH * share.max()], chosen[[share.argmax()]]


def _written(text: Text, words: NDArray[np.int64]) -> list[str]:
    numbers = word_numbers(text.written, text.papers.words)
    return [x for x, word in zip(words_in(text.written), numbers, strict=True) if word in words]


def _listed(words: list[str]) -> str:
    return ", ".join(map(repr, dict.fromkeys(words)))
