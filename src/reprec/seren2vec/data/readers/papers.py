"""The steps that the papers of every format go through: each paper once, each person once."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading import cells
from reprec._reading.intake import Intake
from reprec._reading.memory import release_memory
from reprec._reading.tables import Table, joint_intake
from reprec.seren2vec.data.clean import TEXT_COLUMNS, CleanPapers
from reprec.seren2vec.data.readers.affiliations import affiliation_rows
from reprec.seren2vec.data.readers.aliases import apply_aliases
from reprec.seren2vec.data.readers.author_ids import refuse_clashing_ids
from reprec.seren2vec.data.readers.copies import find_copies
from reprec.seren2vec.data.readers.matching import Words, align, words_of
from reprec.seren2vec.data.readers.names import name_keys
from reprec.seren2vec.data.readers.people import People
from reprec.seren2vec.data.readers.rows import Years, clean_rows
from reprec.seren2vec.data.settings import MAX_AUTHORS


@dataclass(frozen=True)
class _Records:
    """The papers of all tables, numbered from 0, and their authors (see `Mentions`)."""

    papers: pd.DataFrame
    mentions: pd.DataFrame
    """Sorted by `paper`."""
    forms: pd.DataFrame


def clean_papers(
    tables: list[Table], aliases: Mapping[str, str], homepages: Mapping[str, str], years: Years
) -> CleanPapers:
    """The papers with a year and an author. `homepages` are DBLP's own aliases."""
    records = _gather(tables, years, {**homepages, **aliases})
    papers, mentions, forms = records.papers, records.mentions, records.forms
    intake = joint_intake(tables)
    for name in ("venue", "area"):
        papers[name] = cells.one_spelling(papers[name], intake, name)

    people = People(forms)
    kept, same_person = _merge_copies(records, intake)
    identity = people.of_form[mentions["form"]]
    named = pd.DataFrame({"identity": identity, "paper": mentions["paper"]}, copy=False)
    people.join((identity[group] for group in same_person), named, intake)
    del named
    for group in same_person:  # on their own paper, all are whoever the fullest name says
        identity[group] = max(identity[group], key=lambda number: people[number].rank)
    person = people.persons_of(identity, mentions["paper"].to_numpy(), intake)
    shown = kept[mentions["paper"]]

    labels = people.labels(np.flatnonzero(np.bincount(person[shown])), intake)
    spellings = _spellings(forms, mentions["form"].to_numpy(), person, labels, intake)
    labels, spellings, used = apply_aliases(labels, spellings, homepages)
    intake.merged["names that DBLP lists as another's alias"] += used
    labels, spellings, used = apply_aliases(labels, spellings, aliases)
    intake.merged["names replaced through the aliases"] += used
    intake.noted["aliases that match no author"] += len(aliases) - used

    number_of_label, authors = pd.factorize(labels, sort=True)
    author = number_of_label[labels.index.searchsorted(person[shown])].astype(np.int32)
    paper = (np.cumsum(kept) - 1)[mentions["paper"].to_numpy()[shown]]
    bylines, starts = _bylines(paper, author, intake)

    table = papers[["year", *TEXT_COLUMNS, "weight"]]
    clean = CleanPapers(
        table.reset_index(drop=True) if kept.all() else table[kept].reset_index(drop=True),
        authors,
        bylines,
        starts,
        intake,
        dict(sorted(spellings.items())),
    )
    _note_oddities(clean)
    if "institutions" not in mentions:
        return clean
    given = mentions[shown].assign(paper=paper, author=author)
    return replace(clean, affiliations=affiliation_rows(given, intake))


def _gather(tables: list[Table], years: Years, aliases: Mapping[str, str]) -> _Records:
    frames, mentions, forms = [], [], []
    paper_count = form_count = 0
    for source, table in enumerate(tables):
        frame, found = clean_rows(table, years)
        table.frame = pd.DataFrame()  # its memory is needed for the rest
        release_memory()
        paper = paper_count + frame.index.get_indexer(found.rows.index)
        form, used = pd.factorize(found.rows["form"])
        frames.append(frame.assign(source=source))
        mentions.append(found.rows.assign(paper=paper, form=form_count + form))
        forms.append(found.forms.take(used).assign(count=np.bincount(form)))
        paper_count, form_count = paper_count + len(frame), form_count + len(used)
    refuse_clashing_ids(forms, [table.source for table in tables])
    records = _Records(*(pd.concat(x, ignore_index=True) for x in (frames, mentions, forms)))

    # Copies of a paper are compared under the names that aliases give.
    names, keys = records.forms["name"], records.forms["key"]
    aliased = names.isin(list(aliases))
    if aliased.any():
        meant = {
            key: name_keys(aliases[name])[0]
            for key, name in sorted(zip(keys[aliased], names[aliased], strict=True))
        }
        spelled_alike = keys.isin(list(meant))
        keys = keys.mask(spelled_alike, keys[spelled_alike].map(meant))
    records.forms["compared"] = keys.mask(keys == "", records.forms["id"])
    return records


def _merge_copies(records: _Records, intake: Intake) -> tuple[NDArray[np.bool_], list[list[int]]]:
    """Which papers are kept, and the groups of mentions that are one person on one paper.

    The copy with the fullest byline is kept, and takes what it lacks from the others.
    """
    papers, mentions, forms = records.papers, records.mentions, records.forms
    starts = np.searchsorted(mentions["paper"], np.arange(len(papers) + 1))
    form, compared, has_id = mentions["form"].to_numpy(), forms["compared"].array, forms["id"] != ""
    ids_before = np.concatenate([[0], np.cumsum(has_id.to_numpy()[form])])

    def byline_of(paper: int) -> list[Words]:
        return [words_of(compared[number]) for number in form[starts[paper] : starts[paper + 1]]]

    groups = find_copies(papers, byline_of, intake)
    rows = [paper for group in groups for paper in group]
    texts = papers.loc[rows, ["abstract", "area", "venue", "key", "title", "year"]]
    text_of = dict(zip(rows, texts.to_numpy().tolist(), strict=True))

    def completeness(paper: int) -> tuple[object, ...]:
        byline, ids = byline_of(paper), ids_before[starts[paper + 1]] - ids_before[starts[paper]]
        letters = sum(len(word) for words in byline for word in words)
        return len(byline), ids, letters, text_of[paper], byline

    kept, same_person = np.ones(len(papers), bool), list[list[int]]()
    for group in groups:
        group.sort(key=completeness, reverse=True)
        kept[group[1:]] = False
        byline = byline_of(group[0])
        people = [[starts[group[0]] + place] for place in range(len(byline))]
        for copy in group[1:]:
            for mention, place in enumerate(align(byline, byline_of(copy)), starts[copy]):
                if place is not None:
                    people[place].append(mention)
        same_person += [person for person in people if len(person) > 1]
    intake.merged["copies of a paper"] += int((~kept).sum())

    for name in ("title", "venue", "area", "abstract"):
        _fill_blanks(papers, name, groups)
    if "institutions" in mentions:
        _fill_blanks(mentions, "institutions", same_person)
    return kept, same_person


def _fill_blanks(frame: pd.DataFrame, name: str, groups: list[list[int]]) -> None:
    """Give the first row of each group the first text that any of its rows has."""
    if groups:
        firsts = np.repeat([group[0] for group in groups], [len(group) for group in groups])
        texts = frame[name][list(itertools.chain(*groups))].replace("", None)
        filled = texts.groupby(firsts).first().dropna()
        frame[name] = filled.reindex(frame.index).fillna(frame[name])


def _spellings(
    forms: pd.DataFrame,
    form: NDArray[np.intp],
    person: NDArray[np.intp],
    labels: pd.Series,
    intake: Intake,
) -> dict[str, str]:
    """Each name as it was written, and in its plain form, that is one person's and nobody's id."""
    # A form is one person's, but for mentions on copies that a fuller name has settled.
    usual = np.zeros(len(forms), np.intp)
    usual[form] = person
    unusual = person != usual[form]
    form = np.concatenate([np.arange(len(forms)), form[unusual]])
    person = np.concatenate([usual, person[unusual]])
    found = forms[["written", "name"]].take(form).assign(label=labels.reindex(person).array)
    found = found.dropna()
    others = found[(found["name"] != found["label"]) & (found["name"] != "")]
    others = others[~others["label"].str.endswith(")")].drop_duplicates(["name", "label"])
    intake.merged["other spellings of a person's name"] += len(others)

    texts = [found[[name, "label"]].rename(columns={name: "text"}) for name in ("written", "name")]
    spelled = pd.concat([x[x["text"] != x["label"]] for x in texts])
    spelled = spelled.drop_duplicates().drop_duplicates("text", keep=False)
    if spelled.empty:
        return {}
    spelled = spelled[(pd.Index(labels).get_indexer(spelled["text"]) < 0) & (spelled["text"] != "")]
    return dict(zip(spelled["text"].tolist(), spelled["label"].tolist(), strict=True))


def _bylines(
    paper: NDArray[np.intp], author: NDArray[np.int32], intake: Intake
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Each paper's distinct authors and where they start, from mentions sorted by paper."""
    pairs = paper * (int(author.max(initial=0)) + 1) + author
    order = np.argsort(pairs, kind="stable")
    again = np.zeros(len(pairs), bool)
    again[order[1:]] = np.diff(pairs[order]) == 0
    intake.merged["authors listed twice on one paper"] += int(again.sum())
    return author[~again], np.concatenate([[0], np.cumsum(np.bincount(paper[~again]))])


def _note_oddities(clean: CleanPapers) -> None:
    papers, noted = clean.table, clean.intake.noted
    crowds = int((np.diff(clean.starts) > MAX_AUTHORS).sum())
    noted[f"papers with over {MAX_AUTHORS} authors, which by default add no ties"] += crowds
    cut = int((papers["weight"] == 0).sum())
    noted["papers of a large team whose byline was cut short, which add no ties"] += cut
    noted["papers without a title"] += int((papers["title"] == "").sum())

    # Only papers with the same year and sum of authors' numbers need their texts compared.
    sums = np.add.reduceat(clean.bylines.astype(np.int64), clean.starts[:-1])
    alike = papers[["year"]].assign(sum=sums).duplicated(keep=False) & (papers["title"] != "")
    found = papers.loc[alike, ["year"]].assign(sum=sums[alike])
    found["title"] = papers["title"][alike].str.lower()
    found = found[found.duplicated(keep=False)]
    spans = zip(clean.starts[found.index], clean.starts[found.index + 1], strict=True)
    found["byline"] = [clean.bylines[start:end].tobytes() for start, end in spans]
    twins = int(found.duplicated().sum())
    noted["papers with the year, title and authors of another, kept"] += twins
