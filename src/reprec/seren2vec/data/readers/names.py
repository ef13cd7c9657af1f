"""One person's name as `First Last`, and the commas that do and do not part two people."""

import re

from reprec._core.ids import as_id
from reprec._reading.cells import SPACE

_SUFFIX = re.compile(r"[JS]r\.?|II|III|IV")
_COMMA = re.compile(rf",(?! *(?:{_SUFFIX.pattern}) *(?:,|$))")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]*){1,3}|(?:[^\W\d_]\.[ -]*)+")
_NOBODY = {"others", "et al", "et al.", "anonymous", "[anonymous]", "[no author name available]"}
_ET_AL = (" et al.", " et al", " and others")
_LEADS = ("and ", "& ", "...", ". . .", "…")  # of the last name in a byline
_OWN_COMMA = "\ue000"


def plain_name(name: str) -> str:
    """The id for a name as it was written, or "" for what names nobody.

    >>> [plain_name(x) for x in ("Han,  Jiawei", "King, Jr., Martin", "Ada Bo, Jr.", "et al.")]
    ['Jiawei Han', 'Martin King Jr.', 'Ada Bo Jr.', '']
    """
    name = as_id(name).strip(SPACE)
    if "  " in name or "\n" in name or "\xa0" in name:
        name = " ".join(name.split())
    if name.startswith(_LEADS):
        name = name.removeprefix("and ").lstrip("&.… ")
    if name.endswith(_ET_AL):
        name = next(name.removesuffix(end) for end in _ET_AL if name.endswith(end))
    if "," in name:
        parts = [part for piece in name.split(",") if (part := piece.strip())]
        suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
        parts = [part for part in parts if part not in suffixes]
        name = " ".join([*reversed(parts), *suffixes]) if len(parts) <= 2 else name
    return "" if name.lower() in _NOBODY else name.replace(_OWN_COMMA, ",")


def in_order(name: str) -> str:
    """Mark a name such as `Apple, Inc.`, which `plain_name` must not turn round."""
    return name.replace(",", _OWN_COMMA)


def may_be_two(name: str) -> bool:
    """Whether commas have whole names on both sides, as in `Ada Lo, Bo Li`."""
    parts = comma_parts(name) if "," in name else []
    return len(parts) > 1 and all(" " in part and not _INITIALS.fullmatch(part) for part in parts)


def comma_parts(text: str) -> list[str]:
    """What stands between the commas, but for the comma before a suffix such as Jr."""
    return [part for piece in _COMMA.split(text) if (part := piece.strip())]


def split_at_commas(text: str, commas_part_people: bool) -> list[str] | None:
    """The names in `text`, or None if it is unclear. `commas_part_people` settles `A B, C D`.

    >>> split_at_commas("Han, J., Pei, J.", False), split_at_commas("Ada Lo, Jr., Bo Li", True)
    (['Han, J.', 'Pei, J.'], ['Ada Lo, Jr.', 'Bo Li'])
    """
    parts = comma_parts(text)
    surnames = len(parts) % 2 == 0 and all(len(part) > 1 for part in parts[::2])
    if surnames and all(map(_INITIALS.fullmatch, parts[1::2])):
        return [", ".join(pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    if all(" " in part for part in parts) and (commas_part_people or len(parts) > 2):
        return parts
    if len(parts) > 2:
        return parts if commas_part_people else None
    return [text]
