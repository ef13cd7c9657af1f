"""The `dblp` data set: the main tracks of the venues in venues.csv, from a dump of DBLP.

The published table comes from the frozen dump of January 2016. An XML dump reaches to 2017.
"""

import hashlib
import html
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pandas as pd

from reprec._reading.archives import Differs, source_files
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.readers.dblp import Record, read_dblp
from reprec.seren2vec.data.readers.papers import clean_papers

FILES = ("papers.csv.gz",)
VENUES = pd.read_csv(Path(__file__).with_name("venues.csv"), index_col="stream")

FROZEN_COMMIT = "7f7366315ddf6b4ff6260196937a53d172d09e6d"
FROZEN_YEARS = (2005, 2015)
FROZEN_SHA256 = "e4cb5121b86bedd12383283fdbc10b2f7b1aa10ff8bf358edc5667383517f350"
"""Of the table as CSV, so that every way to get the dump is verified alike."""
SOURCES = [
    f"https://raw.githubusercontent.com/davidar/dblp.yaml/{FROZEN_COMMIT}/{stream}.bib"
    for stream in VENUES.index
    if stream != "journals/pacmpl"  # it began in 2017
]

LATEST_SOURCES = [
    "https://drops.dagstuhl.de/storage/artifacts/dblp/xml/2026/dblp-2026-09-01.xml.gz"
]
LATEST_YEARS = (2005, 2017)
LATEST_MD5 = "41abb87b4e8b8a2e3c470efd6528ad88"

# DBLP files these as papers, but a committee's members are no co-authors.
_FRONT_MATTER = re.compile(
    r"^(?:front matter|preface|foreword|message from|state of the journal|corrections? to"
    r"|errat(?:um|a)|corrigendum|(?:guest |eic )?editor(?:ial|'?s'?))\b"
    r"|\b(?:program|organizing|conference|steering) committees?$"
    r"|\b(?:external|additional) reviewers$|guest editorial\W*$",
    re.IGNORECASE,
)
_WITHOUT_AUTHORS = re.compile(r"/X\d\d[a-z]*$")
"""The key of a record that first had no author, such as a list of sponsors."""
_ENTRY = re.compile(r"(?ms)^@(\w+)\{([^,\n]+),\n(.*?)^\}")
_FIELD = re.compile(r"(?m)^ +(\w+) = \{(.*)\},?\r?$")


def prepare(copies: list[Path], differs: Differs) -> tuple[dict[str, pd.DataFrame], str]:
    """The table of papers by its file's name, and a summary.

    `copies` are one XML dump, or the frozen dump as BibTeX files, an archive or a clone.
    """
    if any(copy.name.lower().endswith((".xml", ".xml.gz")) for copy in copies):
        table = _from_xml(copies, differs)
    else:
        table = _from_frozen(copies, differs)
    absent = sorted(set(VENUES["venue"]) - set(table["venue"]) - {"PACMPL"})
    years = f"{table['year'].min()}-{table['year'].max()}"
    summary = f"{len(table):,} papers from {table['venue'].nunique()} venues, {years}."
    if absent:
        summary += f" Listed venues with no paper: {len(absent)}."
    return {FILES[0]: table}, summary


def _from_frozen(copies: list[Path], differs: Differs) -> pd.DataFrame:
    patterns = ["conf/*.bib", "journals/*.bib"]
    rows = [
        paper
        for copy in copies
        for _, text in source_files(copy, patterns, [FROZEN_COMMIT], differs)
        for paper in _frozen_papers(text)
    ]
    table = _with_venues(pd.DataFrame(rows, columns=["key", "year", "title", "authors"]))
    content = table.to_csv(index=False, lineterminator="\n").encode()
    if hashlib.sha256(content).hexdigest() != FROZEN_SHA256:
        differs(f"The copy gives {len(table):,} papers, and not the published table's checksum.")
    return table


def _frozen_papers(text: str) -> Iterator[tuple[str, int, str, str]]:
    """The dump is DBLP's plain text, a field to a line. A BibTeX reader would take it for LaTeX."""
    first, last = FROZEN_YEARS
    for kind, key, body in _ENTRY.findall(text):
        fields = dict(_FIELD.findall(body))
        year = int(fields["year"]) if fields.get("year", "").isdecimal() else 0
        wanted = first <= year <= last and not _unwanted(kind, key, fields.get("booktitle", ""))
        if wanted and "author" in fields:
            title = " ".join(html.unescape(fields.get("title", "")).split())
            yield key, year, title, "|".join(fields["author"].split(" and "))


def _from_xml(copies: list[Path], differs: Differs) -> pd.DataFrame:
    if len(copies) != 1:
        raise ConfigError("--from takes one XML file: dblp.xml or dblp.xml.gz.")
    with copies[0].open("rb") as file:
        md5 = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if md5 != LATEST_MD5:
        differs(
            f"{copies[0].name} has the MD5 checksum {md5}, and the pinned snapshot {LATEST_MD5}."
        )

    def unwanted(kind: str, record: Record) -> str | None:
        return _unwanted(kind, record[0], record[4] or "")

    homepages: dict[str, str] = {}
    records = read_dblp(copies[0], homepages, unwanted)
    papers = clean_papers([records], {}, homepages, LATEST_YEARS).papers
    titles, bylines = papers["title"].str.removesuffix("."), papers["authors"].map("|".join)
    return _with_venues(papers.assign(title=titles, authors=bylines))


def _with_venues(papers: pd.DataFrame) -> pd.DataFrame:
    """The finished table: each research paper once, with its venue and area, by year and key."""
    if papers.empty:
        raise DataError("The copy has no paper of the listed venues. Is it a dump of DBLP?")
    front_matter = papers["title"].map(_FRONT_MATTER.search).notna()
    papers = papers[~front_matter & papers["key"].map(_WITHOUT_AUTHORS.search).isna()]
    streams = papers["key"].map(_stream)
    table = papers.assign(venue=streams.map(VENUES["venue"]), area=streams.map(VENUES["area"]))
    table = table[["key", "year", "venue", "area", "title", "authors"]].drop_duplicates("key")
    return table.sort_values(["year", "key"])


def _unwanted(kind: str, key: str, booktitle: str) -> str | None:
    """Why a record of this kind ("article", "inproceedings") is left out, or None."""
    stream = _stream(key)
    if stream not in _main_tracks():
        return "papers of other venues"
    if stream.startswith("journals/"):  # DBLP changes how it abbreviates them, so keys decide
        main = kind == "article"
    else:
        main = kind != "proceedings" and _track(booktitle) in _main_tracks()[stream]
    return None if main else "papers outside a venue's main track"


@cache
def _main_tracks() -> dict[str, set[str]]:
    return {
        stream: {_track(title) for title in [row["venue"], *row["booktitles"].split("|")]}
        for stream, row in VENUES.iterrows()
    }


def _stream(key: str) -> str:
    """DBLP's name for a venue: `conf/kdd` of `conf/kdd/FeiH10`."""
    return key.rpartition("/")[0]


def _track(booktitle: str) -> str:
    """`ECCV (3)` is a volume of the main track; `ECCV Workshops (3)` is not."""
    return re.sub(r" \(\d+\)$", "", booktitle).casefold()
