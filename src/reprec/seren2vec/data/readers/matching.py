"""Whether two spellings can be one person's, and who is who in two bylines of one paper."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from reprec._core.lookup import folded
from reprec.seren2vec.data.readers.names import is_organisation

Words = tuple[str, ...]
_NOT_OF_THE_NAME = re.compile(r"(?<=\w)'(?=\w)| (?:jr|sr|ii|iii|iv|0\d{3})$")
_SAME_SURNAME = 80
"""The least similarity in percent of two transliterations, such as Muller and Mueller."""
_UMLAUT_SPELLED_OUT = re.compile(r"(?<=[aou])e|(?<=a)a")
"""The letter that `Mueller`, `Joergensen` and `Haakon` have more than their folded forms."""


@lru_cache(2**16)
def words_of(key: str) -> Words:
    """The words of a name's key, with no accents, hyphens, suffix or number of DBLP's."""
    bare = _NOT_OF_THE_NAME.sub("", folded(key))
    return tuple(re.findall(r"\w+", bare)) or (key,)


def is_group(words: Words) -> bool:
    """Whether this is a group, which only some catalogues list among the authors."""
    return is_organisation(" ".join(words))


def fullness(words: Words) -> tuple[int, int]:
    """Sorts `J. Han` before `J. W. Han`, and that before `Jiawei Han`."""
    return sum(len(word) for word in words if len(word) > 1), len(words)


def compatible(one: Words, other: Words) -> bool:
    """Whether the surnames agree, and the given names as far as both have them.

    >>> [compatible(("j", "r", "lo"), x) for x in [("jo", "lo"), ("jo", "a", "lo"), ("k", "lo")]]
    [True, False, False]
    """
    if "".join(one) == "".join(other):
        return True
    short, long = sorted([one[:-1], other[:-1]], key=len)
    if one[-1] != other[-1] or not short or not _same_given_name(short[0], long[0]):
        return False
    later = iter(long[1:])  # each name of the shorter must follow in the longer, in order
    return all(any(_same_given_name(name, x) for x in later) for name in short[1:])


def same_given_names(one: Words, other: Words) -> bool:
    """As `compatible`, but a name that one spells out must at least be an initial in the other.

    >>> [same_given_names(("yi", "wang"), ("yi", x, "wang")) for x in ("m", "ming")]
    [True, False]
    """
    if "".join(one) == "".join(other):
        return True
    short, long = sorted([one[:-1], other[:-1]], key=len)
    return compatible(one, other) and all(len(name) == 1 for name in long[len(short) :])


def are_variants(one: Words, other: Words) -> bool:
    """Whether names that `align` has paired differ as one person's spellings do, not by a slip.

    >>> are_variants(("k", "muller"), ("kai", "mueller")), are_variants(("y", "li"), ("y", "lin"))
    (True, False)
    """
    if compatible(one, other):
        return True
    if not _same_given_name(one[0], other[0]):  # `Li Wei` is someone's name, and so is `Wei Li`
        return False
    surnames = {_UMLAUT_SPELLED_OUT.sub("", words[-1]) for words in (one, other)}
    return _share_a_surname(one, other) or len(surnames) == 1


def align(byline: Sequence[Words], copy: Sequence[Words]) -> list[int | None]:
    """For each name in a `copy` of a paper, that person's place in its `byline`, if it is clear."""
    by_surname = defaultdict(list)
    for place, words in enumerate(byline):
        by_surname[words[-1]].append(place)
    same_length = len(copy) <= len(byline) and all(map(is_group, byline[len(copy) :]))
    places: list[int | None] = []
    for place, words in enumerate(copy):
        opposite = byline[place] if same_length else None
        if opposite and compatible(words, opposite):
            places.append(place)
        elif len(fits := [x for x in by_surname[words[-1]] if compatible(words, byline[x])]) == 1:
            places.append(fits[0])
        else:
            places.append(place if opposite and not fits and _resembles(words, opposite) else None)
    return places


def _same_given_name(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0]


def _share_a_surname(one: Words, other: Words) -> bool:
    """As `Ana Ruiz` and `Ana Ruiz Paz` do."""
    return one[-1] in other[1:] or other[-1] in one[1:]


def _resembles(one: Words, other: Words) -> bool:
    """Enough at the same place of the same paper: another order, or another form of the surname."""
    if sorted(one) == sorted(other):
        return True
    if min(len(one), len(other)) < 2 or not _same_given_name(one[0], other[0]):
        return False
    return _share_a_surname(one, other) or fuzz.ratio(one[-1], other[-1]) >= _SAME_SURNAME
