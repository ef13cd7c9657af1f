"""Which records are copies of one paper.

One DOI is one paper, and different DOIs never are. Otherwise copies have the same year, title and
surnames, and either one key or different files: within a file, editorials repeat in just that way.
"""

import html
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

import pandas as pd
from rapidfuzz import fuzz

from reprec._reading.intake import Intake
from reprec.seren2vec.data.readers.matching import Words, align, is_group

_DOI = r"(10\.[0-9]+/\S*[^\s.,;])"
_NOT_OF_THE_TITLE = r"; \[.*\]$|</?[a-z]+>|[^\p{L}\p{N}]"
"""Scopus adds the title in its first language, and each format has its own markup and dashes."""
_SAME_TITLE = 80
"""The least similarity in percent of two titles under one DOI, unless the authors agree."""


@dataclass(frozen=True)
class _Record:
    row: int
    source: int
    doi: str
    key: str
    year: int
    words: str
    people: list[Words]
    """The byline without its groups."""

    @property
    def surnames(self) -> frozenset[str]:
        return frozenset(words[-1] for words in self.people)


def plain_dois(found: pd.Series) -> pd.Series:
    """The DOI in each text, without `https://doi.org/` and in lower case; or ""."""
    texts = found[found.str.contains("10.", regex=False)]
    escaped = texts.str.contains("[%&]")  # older DOIs hold < and >, which links and pages escape
    if escaped.any():
        texts[escaped] = [html.unescape(unquote(text)) for text in texts[escaped]]
    dois = texts.str.lower().str.extract(_DOI, expand=False)
    return dois.reindex(found.index).fillna("").astype("str")


def find_copies(
    papers: pd.DataFrame, byline_of: Callable[[int], list[Words]], intake: Intake
) -> list[list[int]]:
    """The rows of each paper that has several. `papers` has each one's `source` and plain `doi`."""
    records = [
        _Record(row, source, doi, key, year, words, _people(byline_of(row)))
        for row, source, doi, key, year, words in _candidates(papers).itertuples()
    ]
    records.sort(key=lambda x: (x.doi, x.key, x.words, x.people))  # not by the order of the files
    groups = {record.row: [record] for record in records}

    def merge(one: _Record, other: _Record) -> None:
        joint = groups[one.row] + groups[other.row]
        groups.update({record.row: joint for record in joint})

    with_doi = defaultdict[str, list[_Record]](list)
    for record in (record for record in records if record.doi):
        if earlier := next((x for x in with_doi[record.doi] if _may_share_doi(x, record)), None):
            merge(earlier, record)
        else:
            if with_doi[record.doi]:
                intake.noted["papers with the DOI of a paper of other title and authors, kept"] += 1
            with_doi[record.doi].append(record)

    alike = defaultdict[tuple[object, ...], list[_Record]](list)
    for by_key in (True, False):
        for record in records:
            if not (record.key if by_key else record.words):
                continue
            bucket = alike[record.key if by_key else "", record.year, record.words, record.surnames]
            own = groups[record.row]
            fits = (x for x in bucket if _may_merge(groups[x.row], own, x, record, by_key))
            if earlier := next(fits, None):
                merge(earlier, record)
            else:
                bucket.append(record)

    distinct = {group[0].row: group for group in groups.values() if len(group) > 1}
    return [[record.row for record in group] for group in distinct.values()]


def _candidates(papers: pd.DataFrame) -> pd.DataFrame:
    """The few papers that share a DOI or a title with another, so that only they are compared."""
    several_files = papers["source"].nunique() > 1
    keyed = (papers["key"] != "") & papers["key"].duplicated(keep=False)
    same_doi = (papers["doi"] != "") & papers["doi"].duplicated(keep=False)
    found = papers if several_files else papers[keyed | same_doi]
    words = found["title"].str.lower().str.normalize("NFKD")
    found = found.assign(words=words.str.replace(_NOT_OF_THE_TITLE, "", regex=True))
    wanted = same_doi[found.index] | found.duplicated(["year", "words"], keep=False)
    wanted &= (keyed | same_doi)[found.index] | (found["words"] != "")
    return found.loc[wanted, ["source", "doi", "key", "year", "words"]]


def _people(byline: list[Words]) -> list[Words]:
    return [words for words in byline if not is_group(words)] or byline


def _may_share_doi(one: _Record, other: _Record) -> bool:
    """All the abstracts of a meeting, or the chapters of a book, are at times given one DOI."""
    if fuzz.partial_ratio(one.words, other.words) >= _SAME_TITLE and one.source != other.source:
        return True
    shared = len(one.surnames & other.surnames)
    return one.words == other.words or 2 * shared > max(len(one.surnames), len(other.surnames))


def _may_merge(
    group: list[_Record], other_group: list[_Record], one: _Record, other: _Record, by_key: bool
) -> bool:
    if group is other_group or len({x.doi for x in group + other_group} - {""}) > 1:
        return False
    if not by_key and {x.source for x in group} & {x.source for x in other_group}:
        return False
    shorter, longer = sorted([one.people, other.people], key=len)
    return None not in align(longer, shorter)  # Yi Wang's editorial is not Yan Wang's
