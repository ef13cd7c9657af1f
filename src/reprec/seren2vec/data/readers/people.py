"""Who is who. A wrong merge is worse than a missed one.

An *identity* is an author id or, for names without one, the normal form of the name. Identities are
one person where a name fits just one id, or where copies of a paper show them side by side.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading.intake import Intake
from reprec.seren2vec.data.readers.matching import Words, compatible, fullness, words_of


@dataclass(frozen=True)
class Identity:
    """What is needed to compare one identity with another."""

    name: str
    words: Words
    id: str
    authority: str
    """Who vouches that this is one person, and not that authority's other people; or ""."""

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """Higher for what says more about who is meant."""
        accents = not self.name.isascii()
        return bool(self.authority), fullness(self.words), accents, self.name, self.id


class People:
    """The identities of `forms` (see `Mentions`), each with a `count` and a `compared` key."""

    def __init__(self, forms: pd.DataFrame) -> None:
        keys = _settled_keys(forms)
        has_id = (forms["id"] != "").to_numpy()
        self.of_form: NDArray[np.intp] = pd.factorize(keys.mask(has_id, "\0" + forms["id"]))[0]
        self._table = _commonest_names(forms.assign(identity=self.of_form))
        self.person = np.arange(len(self._table))
        """For each identity, the one that stands for its person."""

        keyed = pd.DataFrame({"key": keys, "identity": self.of_form})
        with_id = keyed[has_id].drop_duplicates()
        without = keyed[~has_id].drop_duplicates() if has_id.any() else keyed[:0]
        self._ids_of_name = without.merge(with_id, on="key", suffixes=("", "_with_id"))
        only = self._ids_of_name.drop_duplicates("identity", keep=False)
        self.person[only["identity"]] = only["identity_with_id"]
        self._known: dict[int, Identity] = {}

    def __getitem__(self, number: int) -> Identity:
        return self._known[number]

    def join(self, side_by_side: Iterable[Iterable[int]], intake: Intake) -> None:
        """Take sets of identities that copies of a paper show to be one person on that paper."""
        beside = defaultdict[int, set[int]](set)
        for identities in map(set, side_by_side):
            for number in identities:
                beside[number] |= identities - {number}
        same_name = defaultdict[int, set[int]](set)
        named = self._ids_of_name[self._ids_of_name["identity"].isin(list(beside))]
        for number, with_id in zip(named["identity"], named["identity_with_id"], strict=True):
            same_name[number].add(with_id)
        namesakes = self._load_namesakes(list(beside))
        members = {number: [number] for number in self._known}

        for number in sorted(beside, key=lambda number: self[number].rank, reverse=True):
            own = self[number]
            fuller = {x for x in beside[number] if self[x].rank > own.rank}
            if not fuller:
                continue
            persons = {int(self.person[x]) for x in fuller | same_name[number]}
            person = min(persons)
            group = members.get(person, [person])
            rivals = (
                [] if same_name[number] or own.authority else namesakes[own.words[0], own.words[-1]]
            )
            if len(persons) == 1 and self._may_join(number, group, fuller, rivals):
                self.person[number] = person
                group.append(number)
                intake.merged["names that copies of a paper show to be one person's"] += 1
            else:
                self.person[number] = number
                intake.noted["names that fit several people, joined on shared papers only"] += 1
        for _ in range(2):  # a name may have joined an id, which has since joined another
            self.person = self.person[self.person]

    def labels(self, persons: NDArray[np.intp], intake: Intake) -> pd.Series:
        """A distinct name for each of `persons`: the fullest, with an id if others share it."""
        labels = self._table["name"].copy()
        fullest: dict[int, Identity] = {}
        for number, known in self._known.items():
            person = int(self.person[number])
            fullest[person] = max(fullest.get(person, known), known, key=_as_a_label)
        if fullest:
            labels[list(fullest)] = [known.name for known in fullest.values()]
        labels, ids = labels[persons], self._table["id"][persons]
        shared = labels.duplicated(keep=False)
        intake.noted["namesakes told apart as 'Name (id)'"] += int((shared & (ids != "")).sum())
        intake.noted["names of several people that also stand without an id, kept apart"] += int(
            (shared & (ids == "")).sum()
        )
        tagged = (shared | (labels == "")) & (ids != "")
        return labels.mask(tagged, (labels + " (" + ids + ")").str.lstrip())

    def _may_join(self, number: int, group: list[int], fuller: set[int], rivals: list[int]) -> bool:
        own, members = self[number], [self[x] for x in group if x in self._known]
        authorities = {member.authority for member in members} - {""}
        unseen = [self[x] for x in group if x not in fuller and x in self._known]
        if own.authority in authorities or not all(compatible(own.words, x.words) for x in unseen):
            return False
        # `Y. Wang` beside Yi Wang may elsewhere be Yan Wang, if the papers have such a person.
        for rival in (self[x] for x in rivals if x != number and x not in group):
            may_be_meant = rival.rank > own.rank and compatible(own.words, rival.words)
            may_be_meant &= fullness(rival.words) >= fullness(own.words)
            differs = not all(compatible(rival.words, member.words) for member in members)
            if may_be_meant and (differs or rival.authority in authorities):
                return False
        return True

    def _load_namesakes(self, numbers: list[int]) -> dict[tuple[str, str], list[int]]:
        """Make known the identities with the surname of any of `numbers`.

        They are listed under their first name and surname, and under their initial and surname.
        """
        namesakes = defaultdict[tuple[str, str], list[int]](list)
        if not numbers:
            return namesakes
        surnames = {words_of(key)[-1] for key in self._table["compared"][numbers]}
        for number, name, key, author_id, from_dblp in self._table.itertuples():
            if (words := words_of(key))[-1] in surnames:
                kind = re.sub(r"\d+", "0", author_id) or ("DBLP" if from_dblp else "")
                self._known[number] = Identity(name, words, author_id, kind)
                for first in {words[0], words[0][:1]}:
                    namesakes[first, words[-1]].append(number)
        return namesakes


def _as_a_label(known: Identity) -> tuple[object, ...]:
    calm = not known.name.isupper()
    return known.authority == "DBLP", fullness(known.words), calm, known.rank


def _settled_keys(forms: pd.DataFrame) -> pd.Series:
    keys, others = forms["key"], forms["other_key"]
    # `JO SMITH` is whichever of Jo Smith and J. O. Smith the papers have; if both, neither.
    doubtful = others != ""
    if doubtful.any():
        sure = keys[~doubtful]
        as_initials, as_word = doubtful & others.isin(sure), keys.isin(sure)
        keys = keys.mask(as_initials, others).mask(as_initials & as_word, forms["name"])
    # DBLP has told `JongWon Kim` from `Jongwon Kim`.
    exact = pd.DataFrame({"key": keys, "name": forms["name"]})[forms["from_dblp"]]
    exact = exact[exact["key"].duplicated(keep=False)].drop_duplicates()
    contested = exact["name"][exact["key"].duplicated(keep=False)]
    return (
        keys.mask(forms["name"].isin(contested), "\1" + forms["name"]) if len(contested) else keys
    )


def _commonest_names(forms: pd.DataFrame) -> pd.DataFrame:
    """One row for each identity. A name in capitals is taken only if there is no other."""
    several = forms["identity"].duplicated(keep=False)
    rivals = forms[several]
    rivals = rivals.assign(
        named=rivals["name"] != "",
        calm=~rivals["name"].str.contains(r"\p{Lu}{3}") & ~rivals["name"].str.isupper(),
        count=rivals.groupby(["identity", "name"])["count"].transform("sum"),
        length=rivals["name"].str.len(),
    )
    best_first = ["named", "from_dblp", "calm", "count", "length", "name", "compared"]
    rivals = rivals.sort_values(best_first, ascending=[False] * 5 + [True] * 2)
    table = pd.concat([forms[~several], rivals.drop_duplicates("identity")])
    return table.set_index("identity").sort_index()[["name", "compared", "id", "from_dblp"]]
