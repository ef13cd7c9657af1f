"""The usable rows of one table of papers, with their cells read."""

import re
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading import cells
from reprec._reading.tables import Table
from reprec.seren2vec.data.clean import TEXT_COLUMNS
from reprec.seren2vec.data.readers.copies import plain_dois
from reprec.seren2vec.data.readers.mentions import Mentions, read_mentions

Years = tuple[int, int] | None

_YEAR = r"(?:^|\D)((?:1[5-9]|20)\d\d)(?:\D|$|[01]\d[0-3]\d$)"
_UNDATED = r"n\.? ?d\.?|no date|undated|in press|forthcoming|to appear|submitted|accepted|preprint"
_ABOUT_AUTHORS = ["authors", "short_authors", "author_ids", "affiliations", "addresses"]
_FIRST_LIKELY_YEAR = 1500
_GENERIC_TITLE = (
    r"(?:guest )?editorial|editor'?s'? note|preface|foreword|introduction|errat(?:um|a)|reply"
    r"|corre(?:ction|spondence)|comment(?:ary)?|discussion|(?:book )?reviews?|letter|untitled"
)


def year_in(text: str) -> str:
    """The year in a date or a phrase, or "".

    >>> year_in("2011/05/01/"), year_in("May 2011"), year_in("in press")
    ('2011', '2011', '')
    """
    return found[1] if (found := re.search(_YEAR, text)) else ""


def outside(years: tuple[int, int]) -> str:
    """Why a paper of another year was dropped."""
    return f"papers outside {years[0]}-{years[1]}"


def clean_rows(table: Table, years: Years) -> tuple[pd.DataFrame, Mentions]:
    """The table's papers that have a year and an author, and those authors."""
    cells.check_nesting(table)
    mentions, rows = read_mentions(table), table.frame.index
    table.frame = table.frame.drop(columns=_ABOUT_AUTHORS, errors="ignore")  # for their memory
    authors = np.bincount(mentions.rows.index, minlength=rows.to_numpy().max(initial=0) + 1)
    table.drop(pd.Series(authors[rows] == 0, rows), "papers without an author")
    table.frame["year"] = _years(table)
    table.drop(table.frame["year"].isna(), "papers without a year")
    if years:
        table.drop(~table.frame["year"].between(*years), outside(years))
    frame = table.frame[["year"]].astype(int)
    odd = ~frame["year"].between(_FIRST_LIKELY_YEAR, date.today().year + 1)
    table.intake.noted["papers dated before 1500, or after next year"] += int(odd.sum())

    for name in (*TEXT_COLUMNS, "doi", "truncated"):
        read = cells.text if name in ("title", "abstract") else cells.known
        frame[name] = read(table.frame[name]) if name in table.frame else ""
    frame["key"] = frame["key"].str.removeprefix("https://openalex.org/")
    frame["key"] = frame["key"].mask(frame["key"] == "", frame["doi"])
    is_doi = frame["key"].str.match(r"10\.|doi:|https?://(dx\.)?doi")
    frame["doi"] = plain_dois(frame["doi"].mask((frame["doi"] == "") & is_doi, frame["key"]))
    frame["title"] = frame["title"].str.replace("\xa0", " ")
    abstracts = frame["abstract"]
    frame["abstract"] = cells.emptied(abstracts, abstracts == "[No abstract available]")
    # Who is missing from a cut byline is unknown, so like any large team it adds no ties.
    frame["weight"] = np.where(frame.pop("truncated").str.lower().isin(["true", "1"]), 0.0, 1.0)

    if len(frame) < len(rows):
        mentions = Mentions(mentions.rows[mentions.rows.index.isin(frame.index)], mentions.forms)
    return _join_rows(frame, mentions, authors, table)


def _years(table: Table) -> pd.Series:
    found = cells.known(table.frame["year"])
    if "early_access" in table.frame:  # all that Web of Science gives until the issue is out
        early = cells.known(table.frame["early_access"][found == ""]).map(year_in)
        found = found.mask(found == "", early)
    spelled = found.drop_duplicates()
    years = cells.whole_numbers(spelled).where(lambda years: years < 10_000)
    years = years.fillna(cells.numbers(spelled.map(year_in)))
    undated = (spelled == "") | spelled.str.lower().str.fullmatch(_UNDATED)
    table.refuse(years.isna() & ~undated, "year", "is not a year")
    return pd.Series(years.to_numpy()[pd.Index(spelled).get_indexer(found)], found.index)


def _join_rows(
    frame: pd.DataFrame, mentions: Mentions, authors: NDArray[np.intp], table: Table
) -> tuple[pd.DataFrame, Mentions]:
    """A table with a row for each author of a paper, as a database join gives, has one byline.

    Rows are one paper's if they share a key, a year and a title. Unrelated people do write an
    "Editorial" in the same year, so without keys the table must show that it is of this kind.
    `authors` counts each row's.
    """
    if "authors" not in table.headers:  # a bibliography, whose records are whole papers
        return frame, mentions
    alone = mentions.rows[authors[mentions.rows.index] == 1]
    rows = frame.loc[alone.index, ["key", "doi", "year", "title"]]
    rows = rows.assign(form=alone["form"], row=alone.index)
    no_coauthors = len(alone) == len(mentions.rows)
    rows = rows[(rows["key"] != "") | ((rows["title"] != "") & no_coauthors)]
    papers = rows.groupby(["key", "doi", "year", "title"])
    first = papers["row"].transform("first")[papers["form"].transform("nunique") > 1]

    singular = table.headers["authors"].strip().lower() == "author"
    telling = ~rows["title"][first.index].str.lower().str.strip(". ").str.fullmatch(_GENERIC_TITLE)
    if not (singular or 2 * telling.sum() > len(frame)):
        first = first[rows["key"][first.index] != ""]
    later = first[first != first.index]
    if later.empty:
        return frame, mentions
    table.intake.merged["rows that add an author to an earlier row's paper"] += len(later)
    joined = mentions.rows.rename(index=later.to_dict()).sort_index(kind="stable")
    return frame.drop(index=later.index), Mentions(joined, mentions.forms)
