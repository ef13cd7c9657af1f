"""From a title to the terms that it is matched by: its words, and its pairs of neighbours."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from reprec._core.ids import Vocabulary
from reprec._core.lookup import folded
from reprec.seren2vec.data.alphabets import LETTER, UNSPACED

_PREFIXES = (
    "anti|auto|bi|bio|co|de|dis|hyper|inter|intra|macro|meta|micro|mis|multi|nano|neuro|non|post"
    "|pre|pseudo|re|semi|sub|super|tri|un"
)
# A prefix or a single letter belongs to the next word: de-identification is no identification.
_HYPHEN = "[-\u2010\u2011]"
_BOUND = rf"(?:(?:{_PREFIXES}|[^\W\d_]){_HYPHEN}|(?:multi|non|semi) )*"
_WORD = rf"\w{LETTER}*(?:\+\+|#)?"
_TOKEN = re.compile(rf"{_BOUND}{_WORD}|[.,:;!?()]", re.IGNORECASE)
_BRITISH = re.compile(r"(?<=\w{3})is(?=(?:ation|e|ed|er|ing)$)")

_FUNCTION_WORDS = (
    "a about across after against all also among an and any are as at be been before being "
    "between beyond both but by can could did do does during each for from had has have here how "
    "however i if in into is it its may more most much my no nor not on only onto or other our "
    "over s should so some such t than that the their them then there these they this those "
    "through toward towards under up upon us use used using versus very via vs was we were what "
    "when where whether which while who why will with within without would you your"
)
_BREAKS = frozenset([*_FUNCTION_WORDS.split(), *".,:;!?()"])
"""These end a phrase."""
LINKS = frozenset(["of", "to"])
"""These are skipped inside a phrase: internet of things, text to speech."""

BREAK = -1
"""The number of a token that is no word."""
UNKNOWN = -2
"""The number of a word that the vocabulary lacks."""


def tokens(text: str) -> list[str]:
    """The words and stops of `text`, as written. Without spaces, every two letters are a word.

    >>> tokens("De-identification: real-time C++"), tokens("数据挖掘")
    (['De-identification', ':', 'real', 'time', 'C++'], ['数据', '据挖', '挖掘'])
    """
    if not text.isascii():
        text = UNSPACED.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)
    return _TOKEN.findall(text)


@lru_cache(maxsize=2**16)
def stem(token: str) -> str:
    """The form in which spellings of a word agree, or "" for a token that ends a phrase.

    >>> [stem(x) for x in ("Queries", "pre-training", "Analysis", "visualisations", "the")]
    ['query', 'pretraining', 'analysis', 'visualization', '']
    """
    word = re.sub(f"{_HYPHEN}| ", "", folded(token))
    if word in _BREAKS:
        return ""
    if word.endswith("ies") and len(word) > len("ties"):
        word = word.removesuffix("ies") + "y"
    elif word.endswith(("sses", "shes", "xes", "tches", "rches", "oaches", "nches")):
        word = word.removesuffix("es")
    elif len(word) > len("gas") and not word.endswith(("ss", "us", "is", "news", "bias")):
        word = word.removesuffix("s")
    return _BRITISH.sub("iz", word)


def words_in(text: str) -> list[str]:
    """The tokens of `text` that `word_numbers` numbers."""
    return [token for token in tokens(text) if stem(token) not in LINKS]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of `words_in(text)` starts and stops."""
    spans, place = [], 0
    for token in tokens(text):
        start = text.index(token, place)
        place = start + (1 if UNSPACED.match(token) else len(token))  # those tokens overlap
        if stem(token) not in LINKS:
            spans.append((start, start + len(token)))
    return spans


def word_numbers(text: str, vocabulary: Vocabulary) -> NDArray[np.int64]:
    """For each of `words_in(text)`: its row in `vocabulary`, `BREAK` or `UNKNOWN`."""
    written = words_in(text)
    rows = vocabulary.find([stem(token) for token in written])
    # The vocabulary of a model that 0.2.0 saved holds whole words, and not stems.
    rows = np.where(rows >= 0, rows, vocabulary.find([token.lower() for token in written]))
    is_word = np.array([stem(token) != "" for token in written], bool)
    return np.select([~is_word, rows < 0], [BREAK, UNKNOWN], rows)


def numbered(texts: Iterable[str]) -> tuple[list[str], NDArray[np.int32], NDArray[np.int32]]:
    """The sorted stems of all `texts`, and for each token in turn its text and its stem's number.

    Each text ends in a `BREAK`, so that no phrase runs from one into the next.
    """
    spellings: dict[str, int] = defaultdict(count().__next__)
    lengths = []

    def spelling_numbers() -> Iterable[int]:
        for text in texts:
            found = tokens(f"{text} .")
            lengths.append(len(found))
            yield from map(spellings.__getitem__, found)

    spelled = np.fromiter(spelling_numbers(), np.int32)
    their_stems = [stem(spelling) for spelling in spellings]
    words = sorted(set(their_stems) - LINKS - {""})
    number = {word: place for place, word in enumerate(words)}
    word_of = np.array([number.get(word, BREAK) for word in their_stems], np.int32)
    kept = np.array([word not in LINKS for word in their_stems], bool)[spelled]
    text_of = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return words, text_of[kept], word_of[spelled[kept]]


def pair_keys(words: NDArray[np.integer], size: int) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Where a word is followed by another, and one number for each such pair of `size` words."""
    paired = (words[:-1] >= 0) & (words[1:] >= 0)
    return paired, words[:-1][paired].astype(np.int64) * size + words[1:][paired]
