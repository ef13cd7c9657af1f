"""One person's name: as `First Last` for showing, and in a normal form for comparing."""

import re
import unicodedata

from reprec._core.ids import as_id
from reprec._reading.cells import SPACE

VERBATIM = "\ue000"
"""Before a name that a format gives as one whole, such as BibTeX's `{Barnes and Noble}`."""
SUFFIX = r"[JS][Rr]\.?|II|III|IV|2nd|3rd|4th"
STRAY_INITIALS = ("I", "V", "X")
"""Web of Science takes these for numerals, and writes `Orlov, A. V.` as `Orlov, A., V`."""

_SUFFIX = re.compile(SUFFIX)
_ENDS_IN_SUFFIX = re.compile(rf",? (?:{SUFFIX})$")
_GIVEN_NAMES_AND_SUFFIX = re.compile(r"(.+) ([JS]r\.?|III|2nd|3rd|4th)")
"""MEDLINE writes `King, Martin L Jr`. II, IV and JR may as well be middle initials there."""
_PARTICLES = {
    "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "la", "le", "ten",
    "ter", "van", "von",
}  # fmt: skip
_NUMERALS = {"2nd": "ii", "3rd": "iii", "4th": "iv"}
_NOBODY = {
    "others", "et al", "et al.", "anon", "anon.", "anonymous", "[anonymous]",
    "[no author name available]", "no author name available", "[no authors listed]",
    "no authors listed",
}  # fmt: skip
_BEFORE_A_LAST_NAME = re.compile(r"^(?:and |& |null |\.\.\.|\. \. \.|…)[ .…]*")
_AFTER_A_LAST_NAME = re.compile(r",? ?(?:\bet\.? al\.?| and others| null|\.\.\.|…)$")
_ORGANISATION = re.compile(
    r"\b(?:academy|administration|agency|alliance|association|board|cent(?:er|re)s?|coalition"
    r"|collaborat\w+|college|commission|committee|consortium|corporation|council|department"
    r"|federation|foundation|group|hospital|initiative|institut\w*|international|investigators"
    r"|laborator\w+|ministry|national|network|office|organi[sz]ation|project|society|study"
    r"|task force|team|universi\w+|working party)\b",
    re.IGNORECASE,
)
_COMPANY = re.compile(r", (?:Inc|Ltd|LLC|GmbH|Corp)\.?$")
_DOTTED = re.compile(r"(?:[^\W\d_]\.[ -]*|[A-Z][hu]\.[ -]*)+[A-Z]?")  # Yu. and Zh. are initials too
_TYPESET = str.maketrans({"‐": "-", "‑": "-", "–": "-", "’": "'", "`": "'", ",": " "})
_DIGIT = re.compile(r"\d")
_VOWEL = re.compile("[AEIOUYÀ-ÆÈ-ÏÒ-ÖØ-Ý]")
_SURE_DEGREE = r"(?:Ph\.?D|[BMD]\.?Sc|[MD]\.?Phil|Pharm\.?D|Dr\.?PH)\.?"
_DEGREE_OR_INITIALS = r"(?:M\.? ?[DSA]|Ph\. D|B\.?[SA]|PHD|MPH|MBA|MBBS|RN|DDS|DVM)\.?"
"""`Van Dam, MD` may be M. D. van Dam, and `Van Dam, Ph. D.` a Philippe."""
DEGREE = rf"(?:,? +|,){_SURE_DEGREE}|, *{_DEGREE_OR_INITIALS}"
"""A text without this holds no degree."""
_DEGREES = re.compile(rf"(?:{DEGREE})+(?= *(?:$|[,;|\n\x1f])| (?:and|&|/) )(?P<comma> *, *)?")
_LAST_NAMED = re.compile(rf"([^,;|\n\x1f]*)(?:, *(?:{SUFFIX}))?$")
_MOST_INITIALS = 3
"""In a run of capitals such as `JRA`. Longer ones are words, if they can be spoken."""


def plain_name(name: str) -> str:
    """The id for a name as it was written, or "" for what names nobody.

    >>> [plain_name(x) for x in ("Han,  Jiawei", "King, Jr., Martin", "Apple, Inc.", "et al.")]
    ['Jiawei Han', 'Martin King Jr.', 'Apple, Inc.', '']
    """
    name = as_id(name).strip(SPACE)
    if "  " in name or "\n" in name or "\xa0" in name:  # a tab alone may be part of an id
        name = " ".join(name.split())
    if name.startswith(VERBATIM):
        name = name.removeprefix(VERBATIM).strip()
    else:
        name = _AFTER_A_LAST_NAME.sub("", _BEFORE_A_LAST_NAME.sub("", name))
        name = without_degrees(name)
        if "," in name:  # EndNote closes an organisation's name with a comma
            name = name.rstrip(", ") if is_organisation(name) else _turned_round(name)
    return "" if name.lower() in _NOBODY else name


def without_degrees(byline: str) -> str:
    """A name, or a whole byline, without the academic degrees that follow names.

    Capitals such as MD go only where they cannot be initials: after another degree, after a name
    that has an initial already, or after a full name in a byline that has a degree such as PhD.

    >>> [without_degrees(x) for x in ("Ada Lo, PhD, Bo Li, MD", "A. Lo, MD", "Van Dam, MD")]
    ['Ada Lo and Bo Li', 'A. Lo', 'Van Dam, MD']
    """

    def replacement(degrees: re.Match[str]) -> str:
        before, after = byline[: degrees.start()], byline[degrees.end() :]
        name = re.split(" (?:and|&|/) ", _LAST_NAMED.findall(before)[0])[-1].strip()
        if not name or is_organisation(name):
            return degrees[0]
        has_initial = bool(re.search(r"\b[A-Z]\.", name))
        is_full = sum(word.lower() not in _PARTICLES for word in name.split()) > 1
        first, comma = re.findall(DEGREE, degrees[0])[0], degrees["comma"] or ""
        is_degree = (
            re.search(_SURE_DEGREE, first)
            or (has_initial and re.sub("[, .]", "", first) == "MD")
            or ((has_initial or is_full) and re.search(rf"[, ]{_SURE_DEGREE}", byline))
        )
        if not is_degree:
            return first + comma if re.search(_SURE_DEGREE, degrees[0]) else degrees[0]
        # The degrees showed that a person ends here, which a bare comma would leave open.
        next_is_a_name = after[:1].isupper() and not _SUFFIX.fullmatch(after.split(",")[0])
        return " and " if comma and next_is_a_name and (has_initial or is_full) else comma

    return _DEGREES.sub(replacement, byline)


def _turned_round(name: str) -> str:
    parts = [part for piece in name.split(",") if (part := piece.strip())]
    if len(parts) == 2 and (found := _GIVEN_NAMES_AND_SUFFIX.fullmatch(parts[1])):
        parts = [parts[0], *found.groups()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    if len(parts) == 2 and _suffix_is_initials([*parts[0].split(), parts[1]]):
        suffixes = []
    parts = parts[:1] + [part for part in parts[1:] if part not in suffixes]
    if len(parts) == 3 and parts[2] in STRAY_INITIALS:
        parts = [parts[0], f"{parts[1]} {parts[2]}"]
    return " ".join([*reversed(parts), *suffixes]) if len(parts) <= 2 else name


def is_organisation(name: str) -> bool:
    """Whether `name` is a group's, such as `SLATE Study Group`. `Council, Ada` is a person."""
    if _COMPANY.search(name):
        return True
    return any(" " in part.strip() and _ORGANISATION.search(part) for part in name.split(","))


def is_initials(text: str) -> bool:
    """Whether `text` is nothing but initials, with or without a suffix such as Jr.

    >>> [is_initials(x) for x in ("J.-P.", "JR", "J R", "M., Jr.", "Jo", "LI X", "李四")]
    [True, True, True, True, False, False, False]
    """
    text = _ENDS_IN_SUFFIX.sub("", text)
    if _DOTTED.fullmatch(text):
        return True
    runs = re.findall(r"[^ .-]+", text)
    longest = _MOST_INITIALS if len(runs) == 1 else 1
    return text.isupper() and all(run.isalpha() and len(run) <= longest for run in runs)


def ends_with_initials(name: str) -> bool:
    """Whether `name` is written as PubMed and Scopus write it: `Han J`, `King M. Jr.`."""
    words, _ = _without_suffix(name.split())
    return (
        len(words) > 1
        and is_initials(words[-1])
        and not _surely_initials(words[0].rstrip(".") or ".")
    )


def name_keys(name: str, initials_last: bool = False) -> tuple[str, str]:
    """The normal form of a plain name, and a second one if its capitals can be read in two ways.

    Full stops, letter case and the spaces between initials do not count, nor whether initials
    come first or last. `initials_last` says that the source writes `Han JA`, so that JA is no
    surname. A single word, or a name with a number, is an id and stays as it is.

    >>> {name_keys(x) for x in ("O. P. Renn", "O.P. Renn", "O P RENN", "Renn O.P.", "OP Renn")}
    {('o p renn', '')}
    >>> name_keys("JO SMITH")
    ('jo smith', 'j o smith')
    """
    text = unicodedata.normalize("NFKC", name).translate(_TYPESET)
    if " " not in text and not (text[:1].isupper() and text[1:2] == "."):
        return name, ""
    words = [word for piece in text.replace(".", " ").split() if (word := piece.strip("-"))]
    words, suffix = _without_suffix(words)
    if len(words) < 2 or _DIGIT.search("".join(words)):
        return name, ""

    first, last = 0, len(words) - 1
    initials = {place for place, word in enumerate(words) if _surely_initials(word)}
    # Capitals that can be spoken, such as JO, are initials unless the surname is in capitals too.
    maybe = {place for place, x in enumerate(words) if x.isupper() and is_initials(x)} - initials
    doubt = set[int]()
    if last in maybe and initials_last and first not in initials:
        initials.add(last)
    elif words[last].isupper() and last not in initials:
        doubt = maybe & ({first} if words[first].isupper() else {last})
    elif last not in initials:  # three of them are as likely a name: `ADA Lo`
        doubt = {place for place in maybe if len(words[place]) == _MOST_INITIALS}
        initials |= maybe - doubt
    other = _key(words, initials | doubt, suffix) if doubt else ""
    return _key(words, initials, suffix), other


def _surely_initials(word: str) -> bool:
    if len(word) == 1 or word[1] == "-":
        return all(len(x) == 1 and x.lower() != x.upper() for x in word.split("-"))
    return word.isascii() and word.isalpha() and word.isupper() and not _VOWEL.search(word)


def _without_suffix(words: list[str]) -> tuple[list[str], list[str]]:
    if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) and not _suffix_is_initials(words):
        return words[:-1], [_NUMERALS.get(words[-1], words[-1])]
    return words, []


def _suffix_is_initials(words: list[str]) -> bool:
    """In `Orlov IV` and `de Oliveira JR`, no given name is left if the last word is a suffix."""
    particles = words[:-2]
    return words[-1] in ("II", "IV", "JR", "SR") and all(x.lower() in _PARTICLES for x in particles)


def _key(words: list[str], initials: set[int], suffix: list[str]) -> str:
    spelled = [
        " ".join(word.replace("-", "")) if place in initials else word
        for place, word in enumerate(words)
    ]
    if 0 not in initials:
        end = len(words)
        while end - 1 in initials:
            end -= 1
        spelled = spelled[end:] + spelled[:end]
    return " ".join(spelled + suffix).casefold()
