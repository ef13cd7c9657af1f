"""The columns of a table of papers, and the steps that every format's papers go through."""

import itertools
import re
from collections.abc import Mapping
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading import cells
from reprec._reading.intake import Intake
from reprec._reading.schema import Schema
from reprec._reading.tables import Table, joint_intake
from reprec.seren2vec.data.clean import TEXT_COLUMNS, CleanPapers
from reprec.seren2vec.data.readers.bylines import read_credits
from reprec.seren2vec.data.readers.people import apply_aliases, label_people
from reprec.seren2vec.settings import MAX_AUTHORS

# Beside plain words, the headers of Scopus, Web of Science, Zotero and IEEE Xplore exports.
PAPERS = Schema(
    {
        "year": "year, publication_year, pub_year, py, date, publication_date, published",
        "title": "title, article_title, document_title, paper_title, ti",
        "authors": "author_full_names, authors, author, author_names, author(s), af, au",
        "author_ids": "author_ids, author(s) id",
        "key": "key, eid, paper_id, id, doi",
        "venue": "venue, source_title, publication_title, journal, booktitle, conference, so",
        "affiliations": "affiliations",
        "area": "area",
        "abstract": "abstract, abstract_note, ab",
    },
    required=("year", "authors", "title"),
    lists=("authors",),
    dispensable=("title",),
)
_YEAR = r"(?:^|\D)((?:1[5-9]|20)\d\d)(?:\D|$|[01]\d[0-3]\d$)"
_UNDATED = r"n\.? ?d\.?|no date|undated|in press|forthcoming|to appear|submitted|accepted|preprint"
_PUNCTUATION = "[ !-/:-@`{-~\u2010-\u2027]"

Years = tuple[int, int] | None


def clean_papers(
    tables: list[Table], aliases: Mapping[str, str], homepages: Mapping[str, str], years: Years
) -> CleanPapers:
    """The papers with a year and an author, each once, with `authors` as tuples of distinct ids."""
    frames, listed, offset = [], [], 0
    for source, table in enumerate(tables):
        frame, credits = _clean(table, years)
        frames.append(frame.assign(source=source))
        listed.append(credits.assign(paper=offset + frame.index.get_indexer(credits.index)))
        offset += len(frame)
    papers, intake = pd.concat(frames, ignore_index=True), joint_intake(tables)
    credits = pd.concat(listed, ignore_index=True)

    names = label_people(credits["name"], credits["id"], intake)
    names = apply_aliases(names, homepages, intake, "names that DBLP lists as another's alias")
    unused = aliases.keys() - set(names[names.isin(list(aliases))])
    intake.noted["aliases that match no author"] += len(unused)
    names = apply_aliases(names, aliases, intake, "names replaced through the aliases")

    for name in ("venue", "area"):
        papers[name] = cells.one_spelling(papers[name], intake, name)
    papers["authors"] = _bylines(credits["paper"].to_numpy(), names, intake)
    papers = _merge_copies(papers, intake)
    crowds = int((papers["authors"].map(len) > MAX_AUTHORS).sum())
    intake.noted[f"papers with over {MAX_AUTHORS} authors, which by default add no ties"] += crowds
    intake.noted["papers without a title"] += int((papers["title"] == "").sum())
    spelled = pd.concat([credits[k].to_frame("as").assign(id=names) for k in ("written", "name")])
    spelled = spelled.drop_duplicates().drop_duplicates("as", keep=False).sort_values("as")
    spelled = spelled[~spelled["as"].isin(names) & (spelled["as"] != "")]
    given = credits.assign(author=names)[credits["paper"].isin(papers.index)]
    given = given[given["institutions"] != ""]
    given = given.assign(institution=given["institutions"].str.split("\x1e")).explode("institution")
    return CleanPapers(
        papers[["year", *TEXT_COLUMNS, "authors"]],
        intake,
        dict(zip(spelled["as"], spelled["id"], strict=True)),
        given[["paper", "author", "institution"]],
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


def _clean(table: Table, years: Years) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table's usable papers, and their authors."""
    credits, rows = read_credits(table), table.frame.index
    table.drop(pd.Series(~rows.isin(credits.index), rows), "papers without an author")
    table.frame["year"] = _years(table)
    table.drop(table.frame["year"].isna(), "papers without a year")
    if years:
        table.drop(~table.frame["year"].between(*years), outside(years))
    frame = table.frame[["year"]].astype(int)
    odd = ~frame["year"].between(1500, date.today().year + 1)
    table.intake.noted["papers dated before 1500, or after next year"] += int(odd.sum())
    for name in TEXT_COLUMNS:
        read = cells.known if name in ("venue", "area") else cells.text
        frame[name] = read(table.frame[name]) if name in table.frame else ""
    frame["title"] = frame["title"].str.replace("\xa0", " ")
    frame["abstract"] = frame["abstract"].replace("[No abstract available]", "")
    return _join_rows(frame, credits[credits.index.isin(frame.index)], table)


def _join_rows(
    frame: pd.DataFrame, credits: pd.DataFrame, table: Table
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table with a row for each author of a paper, as a database join gives, has one byline.

    Rows are one paper's if they share a key, a year and a title. Without keys that takes a table
    with no co-authors at all, since unrelated people do write an "Editorial" in the same year.
    """
    alone = credits[~credits.index.duplicated(keep=False)]
    rows = frame.loc[alone.index, ["key", "year", "title"]].assign(
        name=alone["name"], row=alone.index
    )
    rows = rows[(rows["key"] != "") | ((rows["title"] != "") & (len(alone) == len(credits)))]
    papers = rows.groupby(["key", "year", "title"])
    first = papers["row"].transform("first")[papers["name"].transform("nunique") > 1]
    later = first[first != first.index]
    if later.empty:
        return frame, credits
    table.intake.merged["rows that add an author to an earlier row's paper"] += len(later)
    credits = credits.rename(index=later.to_dict()).sort_index(kind="stable")
    return frame.drop(index=later.index), credits


def _years(table: Table) -> pd.Series:
    found = cells.known(table.frame["year"])
    spelled = found.drop_duplicates()
    years = cells.whole_numbers(spelled).where(lambda years: years < 10_000)
    years = years.fillna(cells.numbers(spelled.map(year_in)))
    undated = (spelled == "") | spelled.str.lower().str.fullmatch(_UNDATED)
    table.refuse(years.isna() & ~undated, "year", "is not a year")
    return pd.Series(years.to_numpy()[pd.Index(spelled).get_indexer(found)], found.index)


def _bylines(papers: NDArray[np.int64], names: pd.Series, intake: Intake) -> pd.Series:
    """Each paper's distinct names as a tuple. `papers` counts up from 0 and skips none."""
    codes, distinct = pd.factorize(names)
    again = pd.Index(papers * len(distinct) + codes).duplicated()
    intake.merged["authors listed twice on one paper"] += int(again.sum())
    listed = tuple(distinct.to_numpy(object)[codes[~again]].tolist())  # one string an author
    ends = np.bincount(papers[~again]).cumsum().tolist()
    return pd.Series([listed[a:b] for a, b in itertools.pairwise([0, *ends])], dtype=object)


def _merge_copies(papers: pd.DataFrame, intake: Intake) -> pd.DataFrame:
    """Keep one of the copies of a paper: those with one key, or in different files.

    Within a file, a year, title and byline can rightly repeat: think of a journal's editorials.
    """
    alike = papers.assign(words=papers["title"].str.lower())
    if papers["source"].nunique() > 1:  # each format has its own dashes, quotes and full stops
        alike["words"] = alike["words"].str.replace(_PUNCTUATION, "", regex=True)
    alike = alike[alike.duplicated(["year", "words"], keep=False)]
    alike = alike.assign(byline=["|".join(byline) for byline in alike["authors"]])
    same = ["year", "words", "byline"]
    alike = alike.sort_values(["abstract", "area", "venue", "key", "title"], ascending=False)
    repeated = alike.duplicated([*same, "key"]) & (alike["key"] != "")
    alike = alike[~repeated]
    alike = alike.assign(nth=alike.groupby([*same, "source"]).cumcount())
    copied = alike.duplicated([*same, "nth"]) & (alike["words"] != "")
    intake.merged["copies of a paper"] += int(repeated.sum() + copied.sum())
    twins = alike[~copied & (alike["words"] != "")].duplicated(same).sum()
    intake.noted["papers with the year, title and authors of another, kept"] += int(twins)
    return papers.drop(index=[*repeated.index[repeated], *copied.index[copied]])
