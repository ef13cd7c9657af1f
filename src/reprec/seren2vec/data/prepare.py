"""The `dblp` data set: the main tracks of the venues in venues.csv, from a snapshot of DBLP."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.readers.dblp import Record, read_dblp
from reprec.seren2vec.data.readers.papers import clean_papers

SOURCES = ["https://drops.dagstuhl.de/storage/artifacts/dblp/xml/2026/dblp-2026-09-01.xml.gz"]
MD5 = "41abb87b4e8b8a2e3c470efd6528ad88"
YEARS = (2005, 2017)
VENUES = Path(__file__).with_name("venues.csv")


def prepare(copies: list[Path], differs: Callable[[str], None]) -> tuple[list[pd.DataFrame], str]:
    """The table of papers, and a summary. `differs` is told if the copy is not the pinned one."""
    if len(copies) != 1 or not copies[0].is_file():
        raise ConfigError("--from takes one file for dblp: dblp.xml or dblp.xml.gz.")
    with copies[0].open("rb") as file:
        md5 = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if md5 != MD5:
        differs(f"{copies[0].name} has the MD5 checksum {md5}, and the pinned snapshot has {MD5}.")

    venues, homepages = pd.read_csv(VENUES, index_col="stream"), dict[str, str]()
    tracks = {
        stream: {_track(title) for title in [row["venue"], *row["booktitles"].split("|")]}
        for stream, row in venues.iterrows()
    }

    def unwanted(tag: str, record: Record) -> str | None:
        stream = _stream(record[0])
        if stream not in tracks:
            return "papers of other venues"
        # DBLP changes how it abbreviates journals, so their keys alone decide.
        journal = stream.startswith("journals/")
        main = tag == "article" if journal else _track(record[4] or "") in tracks[stream]
        return None if main else "papers outside a venue's main track"

    clean = clean_papers([read_dblp(copies[0], homepages, unwanted)], {}, homepages, YEARS)
    papers, intake = clean.papers, clean.intake
    if papers.empty:
        raise DataError(f"{copies[0].name} has no paper of the listed venues.\n{intake}")
    streams = papers["key"].map(_stream)
    table = papers.assign(
        venue=streams.map(venues["venue"]),
        area=streams.map(venues["area"]),
        title=papers["title"].str.removesuffix("."),
        authors=papers["authors"].map("|".join),
    )
    table = table[["key", "year", "venue", "area", "title", "authors"]].sort_values(["year", "key"])
    intake.noted["listed venues with no paper"] = len(venues) - streams.nunique()
    return [table], f"{len(table):,} papers from {table['venue'].nunique()} venues\n{intake}"


def _stream(key: str) -> str:
    return key.rpartition("/")[0]


def _track(booktitle: str) -> str:
    """`ECCV (3)` is a volume of the main track; `ECCV Workshops (3)` is not."""
    return re.sub(r" \(\d+\)$", "", booktitle).casefold()
