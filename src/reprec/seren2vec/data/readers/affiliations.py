"""Where each author of a paper works: from a list in the authors' order, or from addresses."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from reprec._core.lookup import folded
from reprec._reading import cells
from reprec._reading.intake import Intake
from reprec._reading.tables import Table
from reprec.seren2vec.data.readers.list_cells import (
    INNER_MARK,
    MARK,
    entries_of,
    joined_lists,
)
from reprec.seren2vec.data.readers.names import is_initials

_UNIVERSITY = re.compile(
    r"\b(?:univ(?:ers|\b)|uniwers|polyte|polite|ETH\b|EPFL|MIT\b|hochschule"
    r"|inst\w* (?:of )?technol|acad\w* (?:of )?sci)",
    re.IGNORECASE,
)
_OTHER_EMPLOYER = re.compile(
    r"\b(?:inst|hosp|clinic|coll|acad|lab|cent(?:er|re)|ctr\b|museum|inc\b|ltd\b|gmbh|corp)",
    re.IGNORECASE,
)
_SUBUNIT = re.compile(r"(?:dep(?:t\b|art)|division|faculty|school of|chair of)", re.IGNORECASE)
_JOB_TITLE = (
    r"(?i)^\s*(?:[\w.-]+ ){0,3}(?:professor|instructor|lecturer|fellow|student|candidate|resident"
    r"|researcher|scientist|director|manager|consultant|engineer|assistant|associate)"
    r"(?:(?: (?:of|in) [^,]+?)? at (?:the )?| of the | (?:of|in) [^,]+|\s*(?:,|\.?$))"
)
"""Up to where an employer may start: `Clinical Instructor`, `Professor of Law at`."""
_PLACE = re.compile(
    r"(?:\d[\w-]* .*\b)?(?:Univ\w*|College|Hospital|Institute)\.? "
    r"(?:Ave|Avenue|Blvd|Boulevard|City|Dr|Drive|Park|Parkway|Place|Rd|Road|Station|Street|Way)"
    r"(?: [\dNESW]+)?|State College"
)
"""Streets and towns that sound like employers: `55 University Avenue`, `College Station`."""
_CALIFORNIA = re.compile(
    r"(University of California), (Berkeley|Davis|Irvine|Los Angeles|Merced|Riverside|San Diego"
    r"|San Francisco|Santa Barbara|Santa Cruz)\b"
)
"""The one large system whose universities differ only in what follows a comma."""
_BRACKETED = re.compile(r"\[([^\[\]]*)\]([^\[]*)")
_FILLERS = {"of", "the", "and", "at", "for", "de", "di", "du", "der", "del", "la"}
_ABBREVIATED = re.compile(r"^(univ|inst|technol|acad|sci|hosp|coll|res|calif|med|polytech).*")
_CONTRACTIONS = {"national": "natl", "center": "ctr", "centre": "ctr", "technical": "tech"}


@lru_cache(2**16)
def institutions_in(address: str) -> tuple[str, ...]:
    """The employers that an address names, without job titles, departments, streets and towns.

    >>> institutions_in("Dept. of Physics, University of Oslo, 0316 Oslo, Norway.")
    ('University of Oslo',)
    """
    address = _CALIFORNIA.sub(r"\1 \2", " ".join(address.split()))
    pieces = (re.sub(_JOB_TITLE, "", piece) for piece in re.split("[,;]", address))
    parts = [part for piece in pieces if (part := piece.strip(" ."))]
    parts = [part for part in parts if "@" not in part and not _PLACE.fullmatch(part)]
    employers = [part for part in parts if not _SUBUNIT.match(part)] or parts
    universities = [part for part in employers if _UNIVERSITY.search(part)]
    others = [part for part in employers if _OTHER_EMPLOYER.search(part)]
    # An address runs from the smallest unit to the largest.
    return tuple(dict.fromkeys(universities or others[-1:] or employers[:1]))


def unordered(addresses: Sequence[str], authors: int) -> str:
    """The `affiliations` cell for addresses that do not say whose they are, where that is clear."""
    found = list(dict.fromkeys(name for x in addresses for name in institutions_in(x)))
    return joined_lists([found] * authors) if found and 1 in (authors, len(found)) else ""


def institutions_of_mentions(table: Table, written: pd.Series) -> pd.Series | None:
    """For each name in `written`, its institutions with `INNER_MARK` between them."""
    if "addresses" not in table.frame and "affiliations" not in table.frame:
        return None
    sizes = written.index.value_counts().reindex(table.frame.index, fill_value=0)
    if "addresses" in table.frame:
        found = cells.known(table.frame["addresses"])
        known = written[(found != "")[written.index].to_numpy()]
        ends = np.cumsum(sizes[found != ""]).tolist()
        listed = known.tolist()
        bylines = (listed[start:end] for start, end in zip([0, *ends], ends, strict=False))
        given = found != ""
        lists = found.copy()
        lists[given] = [_from_addresses(*x) for x in zip(found[given], bylines, strict=True)]
    else:
        found = cells.known(table.frame["affiliations"])
        lists, texts = found.copy(), (found != "") & ~found.str.startswith(MARK)
        lists[texts] = [_in_order(*x) for x in zip(found[texts], sizes[texts], strict=True)]
    unread = lists.str.count(MARK) != sizes
    why = "papers whose affiliations were left unread, as they do not say whose each is"
    table.intake.noted[why] += int((unread & (found != "") & (sizes > 0)).sum())
    return entries_of(lists.mask(unread, pd.Series(MARK, sizes.index, "str").str.repeat(sizes)))


def _in_order(text: str, authors: int) -> str:
    """One entry for each author. Where `|` parts the authors, `;` parts one's institutions."""
    entries = text.split("|") if "|" in text else text.split(";")
    if len(entries) == authors + 1 and not entries[-1].strip():
        entries.pop()
    lists = [
        [name for x in entry.split(";") for name in _named_or_addressed(x)] for entry in entries
    ]
    if authors == 1:
        lists = [[name for names in lists for name in names]]
    elif len(lists) != authors and all(names == lists[0] for names in lists):
        lists = lists[:1] * authors
    return joined_lists(lists)


def _named_or_addressed(text: str) -> Iterable[str]:
    return institutions_in(text) if _is_address(text) else [text.strip()]


def _is_address(text: str) -> bool:
    """A name may have one comma, as `University of California, Davis` does; an address has more."""
    if re.match(_JOB_TITLE, text):
        return True
    return text.count(",") > 1 or ("," in text and bool(_SUBUNIT.match(text.strip())))


def _from_addresses(text: str, byline: list[str]) -> str:
    """Web of Science's `[Lo, Ada; Li, Bo] Address`, or Scopus's `Lo A., Address; Li B., ...`."""
    if text.startswith("["):
        places: dict[str, list[str]] = {}
        for people, address in _BRACKETED.findall(text):
            for person in people.split(";"):  # the employer comes first here
                places.setdefault(_compact(person), []).append(address.split(",")[0].strip(" .;\n"))
        return joined_lists(places.get(_compact(name), []) for name in byline)
    entries = [entry.split(",") for entry in text.split("; ")]
    surnames = (re.split("[ ,]", name.strip())[0] for name in byline)
    if len(entries) == len(byline) and all(
        surname in entry[0] for entry, surname in zip(entries, surnames, strict=True)
    ):
        addresses = map(_after_the_name, entries, byline)
        return joined_lists(institutions_in(",".join(parts)) for parts in addresses)
    return unordered(re.split("[;\n]", text), len(byline))


def _after_the_name(parts: list[str], name: str) -> list[str]:
    """Scopus has written the name as `Lo A.`, `Lo, A.` and `Lo, Ada`."""
    second = parts[1].strip() if len(parts) > 1 else ""
    name_is_parted = is_initials(second) and "." in second
    return parts[2:] if name_is_parted or f",{_compact(second)}" in _compact(name) else parts[1:]


def _compact(name: str) -> str:
    return re.sub(r"[\s.]", "", name).casefold()


def affiliation_rows(mentions: pd.DataFrame, intake: Intake) -> pd.DataFrame:
    """One row for each `paper`, `author` and `institution`, under its commonest spelling."""
    mentions = mentions.reset_index(drop=True)
    listed = _without_addresses(entries_of(mentions["institutions"].fillna(""), INNER_MARK))
    codes, spellings = pd.factorize(listed)
    names = cells.known(pd.Series(spellings).str.replace(r"\s+", " ", regex=True))
    ranked = pd.DataFrame({"name": names, "key": names.map(_key), "count": np.bincount(codes)})
    ranked = ranked.sort_values(["count", "name"], ascending=[False, True])
    labels = ranked.groupby("key")["name"].transform("first").sort_index()
    intake.merged["other spellings of the same institution"] += names.nunique() - labels.nunique()
    rows = mentions.loc[listed.index, ["paper", "author"]]
    rows = rows.assign(institution=labels.array.take(codes))
    return rows[rows["institution"] != ""]


def _without_addresses(listed: pd.Series) -> pd.Series:
    """Crossref and AMiner give each author's whole address where OpenAlex gives a name."""
    doubtful = listed.str.contains(",", regex=False) | listed.str.contains(_JOB_TITLE)
    if not doubtful.any():
        return listed
    named = {text: INNER_MARK.join(_named_or_addressed(text)) for text in listed[doubtful].unique()}
    listed[doubtful] = listed[doubtful].map(named).array
    return entries_of(listed, INNER_MARK)


def _key(name: str) -> str:
    """Web of Science's `Natl Univ Singapore` is `National University of Singapore`."""
    words = (word for word in re.findall(r"\w+", folded(name)) if word not in _FILLERS)
    return " ".join(_ABBREVIATED.sub(r"\1", _CONTRACTIONS.get(word, word)) for word in words)
