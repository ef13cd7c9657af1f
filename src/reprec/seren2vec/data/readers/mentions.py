"""From a table's cells of authors to one row for each author of each paper: a mention."""

import html
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reprec._reading import cells
from reprec._reading.memory import release_memory
from reprec._reading.tables import Table
from reprec.seren2vec.data.readers import bylines, names
from reprec.seren2vec.data.readers.affiliations import institutions_of_mentions
from reprec.seren2vec.data.readers.author_ids import fitted_ids, read_id_lists
from reprec.seren2vec.data.readers.list_cells import (
    MARK,
    as_lists,
    entries_of,
    joined,
    unpack_lists,
)

_ENTITY = re.compile(r"&#?\w+;")
_WIDE_SEPARATORS = "[\uff1b\uff0c\u3001]"  # as typed in Chinese and Japanese
_WIDE_SPACES = "[\xa0\u2002-\u200a\u202f\u3000]"
_PROSE = r" and | & |\w \S+, \S+ \w"
_BARE_INITIALS = r"\S [A-Z]{1,3}[,;]"
# A word in the middle of a byline that ends one name and starts the next, but is no McKay.
_RUN_TOGETHER = r" \S*\p{Ll}\p{Lu}\S* "
_INNER_CAPITAL = r"\b(?:Ma?c|D[aeiu]|L[ae]|Van|Fitz|[AE]l)(\p{Lu})"
_FULL_NAMES = ("af", "author full names")
_SCOPUS_ID = r" \((\d+)\)\s*$"
_DBLP_KEY = r"(?:\w+:)?(?:conf|journals|books|series|phd|reference|tr|ms)/[^/ ]+/?"
_WORD = "[A-Z][a-zà-öø-ÿ]+(?:-[A-Z]?[a-zà-öø-ÿ]+)?"
_ORDINARY_NAME = rf"(?:(?:{_WORD}|[A-Z]\.) )+{_WORD}(?: [0-9]+)?"
"""Such a name is plain already. Its key is its lower case without full stops, unless numbered."""
_INITIALS_LAST = r"[^,]*\p{Ll} (?:\p{Lu}\.?-?){1,3}"
_FIRST_HAS_INITIALS_LAST = r"[^,;|]*\p{Ll} (?:\p{Lu}\.?-?){1,3}(?:[,;|]|$)"
_IN_BRACKETS = r"\[[^\[\]]*\]"


@dataclass(frozen=True)
class Mentions:
    """The authors of a table's papers. Work on text is done once for each distinct `form`."""

    rows: pd.DataFrame
    """In byline order, under the label of their paper: a `form`, and perhaps `institutions`."""
    forms: pd.DataFrame
    """A name as `written`, its plain `name`, its `key` and `other_key` (see `name_keys`), the
    author's `id` or "", and whether it is `from_dblp`, whose names are ids."""


def read_mentions(table: Table) -> Mentions:
    """Every author that `table` names."""
    unpack_lists(table)
    header = table.headers.get("authors", "").strip().lower()
    if "short_authors" in table.frame and header in _FULL_NAMES:  # older records have none
        full, short = table.frame["authors"], cells.text(table.frame["short_authors"])
        table.frame["authors"] = full.mask(full == "", short)
    id_lists = read_id_lists(table)
    written = _written_names(table, id_lists)
    ids = None
    if "full names" in header:  # Scopus: Han, Jiawei (123)
        ids = written.str.extract(_SCOPUS_ID, expand=False).fillna("")
        written = written.str.replace(_SCOPUS_ID, "", regex=True)
    elif id_lists is not None:
        ids = fitted_ids(table, id_lists, _sizes(written, table))

    form, forms = _distinct_forms(table, written, ids)
    release_memory()
    rows = pd.DataFrame({"form": form}, written.index)
    if (institutions := institutions_of_mentions(table, written)) is not None:
        rows["institutions"] = institutions.array
    somebody = ((forms["name"] != "") | (forms["id"] != "")).to_numpy()
    return Mentions(rows if somebody.all() else rows[somebody[form]], forms)


def _written_names(table: Table, id_lists: pd.Series | None) -> pd.Series:
    found = _tidied(table.frame["authors"])
    listed = found.str.startswith(MARK)
    marked = ~listed & found.str.contains("[|;]")
    prose = found[~listed & ~marked]
    _refuse_run_together(table, prose, marked.sum())

    lists = as_lists(found)
    settled = pd.Series(False, found.index)
    if id_lists is not None:  # where ids show how many people there are, no name is split
        bars = found.str.count(r"\|")
        barred = ~listed & (bars > 0) & (bars + 1 == id_lists.str.count(MARK))
        lists = lists.mask(barred, MARK + found.str.replace("|", MARK))
        settled = lists.str.count(MARK) == id_lists.str.count(MARK)
    unsettled = lists.str.contains(bylines.MAY_BE_SEVERAL) & ~settled
    entries = entries_of(lists)
    del lists
    if not unsettled.any():
        return entries

    open_ = entries.str.contains(bylines.MAY_BE_SEVERAL).to_numpy()
    open_ = open_ & unsettled[entries.index].to_numpy()
    is_entry = (listed | marked)[entries.index[open_]].tolist()
    texts = list(zip(entries[open_].tolist(), is_entry, strict=True))
    counts = Counter(texts)
    habits = bylines.Habits(
        marks_people=marked.any() and marked.sum() >= prose.str.contains(_PROSE).sum(),
        commas_part_people=bylines.commas_part_people(counts),
        initials_last=bool(found.str.match(_FIRST_HAS_INITIALS_LAST).mean() > 0.5),
    )
    split = {text: bylines.split_byline(*text, habits) for text in counts}
    unclear = [split[text] is None and not text[1] for text in texts]
    table.refuse(
        pd.Series(unclear, entries.index[open_], bool),
        "authors",
        "has commas that may stand between people or within names. Put ; between people",
    )
    if kept := [text for (text, _), people in split.items() if people is None]:
        why = f"names such as {min(kept)[:60]!r}, kept whole though they may be several"
        table.intake.noted[why] += len(kept)
    entries = MARK + entries
    entries[open_] = [joined(split[text] or text[:1]) for text in texts]
    return entries_of(entries)


def _tidied(found: pd.Series) -> pd.Series:
    foreign = found[~found.str.isascii()]
    wide = foreign[foreign.str.contains(f"{_WIDE_SEPARATORS}|{_WIDE_SPACES}")]
    if len(wide):
        wide = wide.str.replace(_WIDE_SEPARATORS, ";", regex=True)
        found[wide.index] = wide.str.replace(_WIDE_SPACES, " ", regex=True)
    coded = found.str.contains(_ENTITY.pattern)  # the ; of &uuml; parts nothing
    if coded.any():
        found[coded] = [_ENTITY.sub(lambda x: html.unescape(x[0]), text) for text in found[coded]]
    bracketed = found.str.fullmatch(_IN_BRACKETS)  # Spark and Java write lists without quotes
    if bracketed.any():
        found = found.mask(bracketed, found.str.slice(1, -1))
    titled = found.str.contains(names.DEGREE)
    if titled.any():
        found[titled] = [names.without_degrees(text) for text in found[titled]]
    # PubMed closes `Smith J, Lee K.` with a full stop.
    is_text = ~found.str.startswith(MARK)
    bare = (is_text & found.str.contains(_BARE_INITIALS)).sum()
    if bare and bare > (is_text & found.str.contains(r"\.[,;| ]")).sum():
        found = found.mask(is_text, found.str.removesuffix("."))
    return found


def _sizes(entries: pd.Series, table: Table) -> pd.Series:
    """How many of `entries` each row of the table has."""
    return entries.index.value_counts().reindex(table.frame.index, fill_value=0)


def _refuse_run_together(table: Table, unmarked: pd.Series, marked_rows: int) -> None:
    """Springer's CSV has `Ada LoBo Li`, which cannot be parted with any certainty."""
    plain = unmarked.str.replace(_INNER_CAPITAL, r"\1", regex=True)
    run_together = plain.str.contains(_RUN_TOGETHER) & ~plain.str.contains(r" and |\n")
    parted = marked_rows + (~run_together & unmarked.str.contains(bylines.MAY_BE_SEVERAL)).sum()
    listed = ~unmarked.str.contains(", ")
    if (run_together & listed).sum() > max(parted, len(table.frame) / 5):
        advice = "has names that run together, as in Springer's CSV. Export RIS or BibTeX instead"
        table.refuse(run_together & listed, "authors", advice)


def _distinct_forms(
    table: Table, written: pd.Series, ids: pd.Series | None
) -> tuple[np.ndarray, pd.DataFrame]:
    spelling, spellings = pd.factorize(written)
    stripped, spellings = pd.factorize(spellings.str.strip())
    spelling = stripped[spelling]
    forms = _spelled(table, pd.Series(spellings, dtype="str"))
    id_number, id_names = (0, pd.Index([""])) if ids is None else pd.factorize(ids)
    from_dblp = np.zeros(len(written), bool)
    if "key" in table.frame:
        keys = cells.text(table.frame["key"])
        from_dblp = keys.str.match(_DBLP_KEY)[written.index].to_numpy(bool)
    if ids is None and (from_dblp.all() or not from_dblp.any()):  # each spelling is one form
        return spelling, forms.assign(id="", from_dblp=from_dblp.any())

    shape = len(spellings), len(id_names), 2
    form, distinct = pd.factorize(np.ravel_multi_index((spelling, id_number, from_dblp), shape))
    spelling, id_number, from_dblp = np.unravel_index(distinct, shape)
    forms = forms.take(spelling).reset_index(drop=True)
    return form, forms.assign(id=id_names.array.take(id_number), from_dblp=from_dblp == 1)


def _spelled(table: Table, written: pd.Series) -> pd.DataFrame:
    """What each distinct spelling means. Most need no more than lower case, which is quick."""
    odd = ~written.str.fullmatch(_ORDINARY_NAME)
    texts = written[odd].tolist()
    plain = [names.plain_name(text) for text in texts]
    initials_last = bool(written.str.fullmatch(_INITIALS_LAST).mean() > 0.5)
    keys = [names.name_keys(name, initials_last) for name in plain]
    _note_commas(table, texts, plain)

    columns = {
        "written": [text.removeprefix(names.VERBATIM) for text in texts],
        "name": plain,
        "key": [key for key, _ in keys],
        "other_key": [other for _, other in keys],
    }
    usual = written[~odd]
    lower = usual.str.lower().str.replace(".", "").mask(usual.str.contains("[0-9]$"), usual)
    forms = pd.DataFrame(
        {"written": usual, "name": usual, "key": lower, "other_key": ""}, dtype="str"
    )
    return pd.concat([forms, pd.DataFrame(columns, written.index[odd], dtype="str")]).sort_index()


def _note_commas(table: Table, texts: list[str], plain: list[str]) -> None:
    turned = {text: name for text, name in zip(texts, plain, strict=True) if "," in text}
    turned = {text: name for text, name in turned.items() if name and "," not in name}
    table.intake.noted["names turned round from 'Last, First'"] += len(set(turned.values()))
    if doubtful := [text for text in turned if bylines.may_be_two(text)]:
        why = f"names such as {min(doubtful)[:60]!r}, read as one person with the surname first"
        table.intake.noted[why] += len(doubtful)
