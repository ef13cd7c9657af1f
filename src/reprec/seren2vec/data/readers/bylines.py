"""The one parser of bylines. `;` and `|` always part people; `and`, line breaks and commas may."""

import itertools
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from reprec.seren2vec.data.readers.names import (
    STRAY_INITIALS,
    SUFFIX,
    VERBATIM,
    ends_with_initials,
    is_initials,
    is_organisation,
    plain_name,
)

MAY_BE_SEVERAL = r"[,;|\n]|\s(?:and|AND|&|/)\s"
"""A text without any of these is one name."""
_AND = re.compile(r"(?:,\s|\s)\s?(?:and|AND|&)\s|\n")
_COMMA = re.compile(rf",(?! *(?:{SUFFIX}) *(?:,|$))")
_DESCRIBED = re.compile(r" (?:of|for|on) ")
_CJK_NAME = re.compile("[\u4e00-\u9fff\uac00-\ud7af]{2,4}")


@dataclass(frozen=True)
class Habits:
    """How a column writes its bylines, which settles what one cell leaves open."""

    marks_people: bool = False
    """It has `;` or `|` between people, so that a cell such as `Barnes and Noble` is one name."""
    commas_part_people: bool = False
    """`Ada Lo, Bo Li` is two people, and not one with the surname `Ada Lo`."""
    initials_last: bool = False
    """People are written `Lo A`, so that `Heart and Stroke Foundation` holds none."""


def commas_part_people(texts: Counter[tuple[str, bool]]) -> bool:
    """Whether most commas stand between people. `texts` counts the arguments of `split_byline`."""
    votes = Counter[bool]()
    for (text, is_entry), count in texts.items():
        for piece in _AND.split(text):
            if len(parts := _comma_parts(piece)) > 1:
                whole = all(map(_is_whole_name, parts)) and not is_entry
                votes[whole or _written_alike(parts)] += count
    return votes[True] > votes[False]


def split_byline(text: str, is_entry: bool, habits: Habits) -> list[str] | None:
    """The names in `text` as they were written, or None if its commas are unclear.

    `is_entry` says that `text` is one entry of a list, and so one name unless it clearly is not.

    >>> split_byline("Han, J., Pei, J. and King, M., Jr.", False, Habits())
    ['Han, J.', 'Pei, J.', 'King, M., Jr.']
    >>> split_byline("Van Dam, Jan Willem; Lo A, Li B", True, Habits())
    ['Van Dam, Jan Willem', 'Lo A', 'Li B']
    """
    if text.startswith(VERBATIM):
        return [text]
    names: list[str] = []
    for entry in re.split("[;|]", text.removesuffix(";")):
        if _is_one_organisation(entry, habits):
            names.append(entry)
            continue
        pieces = [piece for piece in _AND.split(entry) if piece.strip()] or [entry]
        if is_entry or habits.marks_people:
            named = [piece for piece in pieces if plain_name(piece)]
            if len(named) > 1 and not all(" " in piece.strip(" ,") for piece in named):
                pieces = [entry]
        for piece in itertools.chain.from_iterable(map(_split_at_slashes, pieces)):
            found = _split_at_commas(piece, habits.commas_part_people, is_entry)
            if found is None:
                return None
            names += found
    return names


def may_be_two(name: str) -> bool:
    """Whether commas have whole names on both sides, as in `Ada Lo, Bo Li`."""
    parts = _comma_parts(name)
    return len(parts) > 1 and all(map(_is_whole_name, parts))


def _split_at_slashes(text: str) -> list[str]:
    """`Ada Lo / Bo Li` is two people; a name beside its employer or its transliteration is not."""
    parts = [part.strip() for part in text.split(" / ")]
    if len(parts) < 2 or not all(map(_is_a_persons_name, parts)):
        return [text]
    scripts = {unicodedata.name(part[0], "").partition(" ")[0] for part in parts}
    return parts if len(scripts) == 1 else [text]


def _is_a_persons_name(text: str) -> bool:
    return _is_whole_name(text) and text.count(",") < 2 and not is_organisation(text)


def _split_at_commas(text: str, part_people: bool, is_entry: bool) -> list[str] | None:
    parts = [part for part in _comma_parts(text) if plain_name(part)]
    if len(parts) < 2 or (len(parts) == 3 and _has_stray_initial(parts)):
        return [text]
    if not is_initials(parts[0]) and any(map(is_initials, parts)):
        return _with_their_initials(parts)
    if _written_alike(parts):
        return parts
    if len(parts) == 2:
        whole = all(map(_is_whole_name, parts)) or any(map(ends_with_initials, parts[:1]))
        return parts if whole and part_people and not is_entry else [text]
    if all(_is_whole_name(part) or _CJK_NAME.fullmatch(part) for part in parts):
        return parts
    return parts if part_people else None


def _comma_parts(text: str) -> list[str]:
    """What stands between the commas, but for the comma before a suffix such as Jr."""
    return [part for piece in _COMMA.split(text) if (part := piece.strip())]


def _is_whole_name(text: str) -> bool:
    return " " in text and not is_initials(text)


def _has_stray_initial(parts: list[str]) -> bool:
    return parts[2] in STRAY_INITIALS and not any(map(ends_with_initials, parts[:1]))


def _written_alike(parts: list[str]) -> bool:
    """Whether most parts end with initials (`Lo A, Li B`), or most start with them."""
    names = [part for part in parts if _is_whole_name(part)]
    last = sum(map(ends_with_initials, names))
    first = sum(is_initials(name.split()[0]) and not name.isupper() for name in names)
    return max(first, last) >= max(2, len(parts) / 2)


def _with_their_initials(parts: list[str]) -> list[str] | None:
    """Put `Han, J., Pei, J.` together again. Two bare words in a row could be one person or two."""
    people: list[list[str]] = []
    for part in parts:
        if is_initials(part) and (part in STRAY_INITIALS or not ends_with_initials(people[-1][0])):
            people[-1].append(part)
        else:
            people.append([part])
    bare = [len(person) == 1 and " " not in person[0] for person in people]
    if any(this and following for this, following in itertools.pairwise(bare)):
        return None
    return [", ".join(person) for person in people]


def _is_one_organisation(text: str, habits: Habits) -> bool:
    """Whether the commas and the `and` in `text` belong to a name such as a ministry's."""
    if not is_organisation(text):
        return False
    parts = [part for piece in _AND.split(text) for part in _comma_parts(piece)]
    if any(is_initials(part) or ends_with_initials(part) for part in parts[1:]):
        return False
    if habits.initials_last and not ends_with_initials(parts[0]):
        return True
    if is_organisation(parts[0]) and _DESCRIBED.search(parts[0]):
        return True
    others = [part for part in parts if not is_organisation(part)]
    return len(parts) == 1 or (bool(others) and not any(map(_is_whole_name, others)))
