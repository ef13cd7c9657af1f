"""The columns of a table of papers, and the steps that every format's papers go through."""

import itertools
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from reprec import cells
from reprec.columns import Schema
from reprec.intake import Intake
from reprec.seren2vec.readers.names import plain_name, split_bylines
from reprec.seren2vec.readers.people import apply_aliases, label_people
from reprec.tables import Table, joint_intake

# Beside plain words, the headers of Scopus, Web of Science, Zotero and IEEE Xplore exports.
PAPERS = Schema(
    {
        "year": "year, publication_year, pub_year, py, date, publication_date, published",
        "title": "title, article_title, document_title, paper_title, ti",
        "authors": "author_full_names, authors, author, author_names, author(s), af, au",
        "author_ids": "author_ids, author(s) id",
        "key": "key, eid, paper_id, id, doi",
        "venue": "venue, source_title, publication_title, journal, booktitle, conference, so",
        "area": "area",
        "abstract": "abstract, abstract_note, ab",
    },
    required=("year", "authors", "title"),
)
_YEAR = r"(?:^|\D)((?:1[5-9]|20)\d\d)(?:\D|$|[01]\d[0-3]\d$)"
_UNDATED = r"n\.? ?d\.?|no date|undated|in press|forthcoming|to appear|submitted|accepted|preprint"
_TEXTS = ["key", "title", "venue", "area", "abstract"]
_NAME_AND_ID = re.compile(r"(.*?)(?: \((\d+)\))?\s*", re.DOTALL)

Years = tuple[int, int] | None


def clean_papers(
    tables: list[Table], aliases: Mapping[str, str], homepages: Mapping[str, str], years: Years
) -> tuple[pd.DataFrame, Intake]:
    """The papers with a year and an author, each once, with `authors` as lists of distinct ids."""
    frames = [_clean(table, years).assign(source=n) for n, table in enumerate(tables)]
    papers, intake = pd.concat(frames, ignore_index=True), joint_intake(tables)
    credits = _credits(papers)
    names = label_people(credits["name"], credits["id"], intake)
    names = apply_aliases(names, homepages, intake, "names that DBLP lists as another's alias")
    intake.noted["aliases that match no author"] += (
        len(aliases.keys() - set(names.unique())) if aliases else 0
    )
    credits["name"] = apply_aliases(names, aliases, intake, "names replaced through the aliases")

    nobody, again = credits["name"] == "", credits.duplicated(["paper", "name"])
    intake.merged["authors listed twice on one paper"] += int((again & ~nobody).sum())
    credits = credits[~nobody & ~again]
    ends = np.searchsorted(credits["paper"], np.arange(len(papers) + 1)).tolist()
    codes, distinct = pd.factorize(credits["name"])
    listed = distinct.to_numpy(object)[codes].tolist()  # one string for each author
    bylines = [listed[start:end] for start, end in itertools.pairwise(ends)]
    papers["authors"] = pd.Series(bylines, dtype=object)
    signed = np.diff(ends) > 0
    intake.dropped["papers without an author"] += int((~signed).sum())
    papers = _merge_copies(papers[signed], intake)
    intake.noted["papers without a title"] += int((papers["title"] == "").sum())
    return papers[["year", *_TEXTS, "authors"]].reset_index(drop=True), intake


def year_in(text: str) -> str:
    """The year in a date or a phrase, or "".

    >>> year_in("2011/05/01/"), year_in("May 2011"), year_in("in press")
    ('2011', '2011', '')
    """
    return found[1] if (found := re.search(_YEAR, text)) else ""


def outside(years: tuple[int, int]) -> str:
    """Why a paper of another year was dropped."""
    return f"papers outside {years[0]}-{years[1]}"


def _clean(table: Table, years: Years) -> pd.DataFrame:
    table.frame["authors"] = pd.Series(split_bylines(table), table.frame.index, object)
    table.drop(~table.frame["authors"].map(any).astype(bool), "papers without an author")
    table.frame["year"] = _years(table)
    table.drop(table.frame["year"].isna(), "papers without a year")
    if years:
        table.drop(~table.frame["year"].between(*years), outside(years))
    _find_author_ids(table)
    texts = {k: cells.text(table.frame[k]) if k in table.frame else "" for k in _TEXTS}
    frame = table.frame.assign(**texts).astype({"year": int})
    return frame.assign(abstract=frame["abstract"].replace("[No abstract available]", ""))


def _years(table: Table) -> pd.Series:
    codes, found = pd.factorize(cells.known(table.frame["year"]))
    spelled = pd.Series(found).str.normalize("NFKC")
    spelled = spelled.str.replace(r"^([12])[,. '](\d{3})$", r"\1\2", regex=True)
    years = cells.numbers(spelled)
    years = years.where(years.between(0, 9999) & (years % 1 == 0))
    years = years.fillna(cells.numbers(spelled.map(year_in)))
    wrong = years.isna() & (spelled != "") & ~spelled.str.lower().str.fullmatch(_UNDATED)
    table.refuse(pd.Series(wrong.to_numpy()[codes], table.frame.index), "year", "is not a year")
    return pd.Series(years.to_numpy()[codes], table.frame.index)


def _find_author_ids(table: Table) -> None:
    """Make `author_ids` a list beside each byline, or None where there are no ids."""
    frame = table.frame
    if "full names" in table.headers.get("authors", "").lower():  # Scopus: Han, Jiawei (123)
        found = [
            [_NAME_AND_ID.fullmatch(x).groups("") for x in byline] for byline in frame["authors"]
        ]  # type: ignore[union-attr]
        for name, part in (("authors", 0), ("author_ids", 1)):
            frame[name] = pd.Series([[x[part] for x in row] for row in found], frame.index, object)
    elif "author_ids" in frame:
        ids = pd.Series([_id_list(cell) for cell in frame["author_ids"]], frame.index, object)
        named = frame["authors"].map(lambda byline: byline[: len(byline) - (not byline[-1])])
        uneven = [
            bool(x) and len(x) not in (len(y), len(z))
            for x, y, z in zip(ids, named, frame["authors"], strict=True)
        ]
        advice = 'are not one for each author. To leave them unread, pass --column author_ids=""'
        table.refuse(pd.Series(uneven, frame.index, bool), "author_ids", advice)
        frame["author_ids"] = ids
    else:
        frame["author_ids"] = None


def _id_list(cell: object) -> list[str]:
    if isinstance(cell, list | tuple | np.ndarray):
        return ["" if part is None else str(part) for part in cell]
    text = "" if pd.isna(cell) else str(cell).strip().removesuffix(";")
    return [x.strip() for x in re.split("[;|]", text)] if text and text[0] != "[" else []


def _credits(papers: pd.DataFrame) -> pd.DataFrame:
    """One row for each place in each byline: the paper's row, the name and the author id."""
    bylines = papers["authors"].tolist()
    sizes = np.array([len(byline) for byline in bylines], dtype=np.int64)
    written = np.array(list(itertools.chain.from_iterable(bylines)), dtype=object)
    codes, distinct = pd.factorize(written)
    names = pd.array([plain_name(name) for name in distinct], dtype="str")
    credits = pd.DataFrame({"paper": np.repeat(papers.index, sizes), "name": names.take(codes)})
    if papers["author_ids"].isna().all():
        return credits.assign(id="")
    pairs = zip(papers["author_ids"], sizes.tolist(), strict=True)
    ids = [
        x
        for row, size in pairs
        for x in itertools.islice(itertools.chain(row or (), itertools.repeat("")), size)
    ]
    return credits.assign(id=pd.array(ids, dtype="str"))


def _merge_copies(papers: pd.DataFrame, intake: Intake) -> pd.DataFrame:
    """Keep one of the copies of a paper: those with one key, or in different files.

    Within a file, a year, title and byline can rightly repeat: think of a journal's editorials.
    """
    alike = papers.assign(words=papers["title"].str.lower().str.rstrip("."))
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
