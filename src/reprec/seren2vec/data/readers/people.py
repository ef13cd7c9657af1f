"""Who is who. A wrong merge is worse than a missed one.

Identities are one person where a name fits just one id, or where copies of a paper show them side
by side.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._reading.intake import Intake
from reprec.seren2vec.data.readers.identities import Identity, commonest_names, settled_keys
from reprec.seren2vec.data.readers.matching import (
    are_variants,
    compatible,
    fullness,
    same_given_names,
    words_of,
)

_STARTS_WITH_AN_INITIAL = r"\p{Ll} "
_JOINED_ON_SHARED_PAPERS = "names that may mean several people, joined on shared papers only"
_FEW_FIRST_NAMES = 3
"""A surname with more first names than this is common. In DBLP's papers cut to initials, a tenth
to a third of such initials meant someone else on papers with none of the person's co-authors."""


class People:
    """The identities of `forms` (see `Mentions`), each with a `count` and a `compared` key."""

    def __init__(self, forms: pd.DataFrame) -> None:
        keys = settled_keys(forms)
        has_id = (forms["id"] != "").to_numpy()
        self.of_form: NDArray[np.intp] = pd.factorize(keys.mask(has_id, "\0" + forms["id"]))[0]
        self._table = commonest_names(forms.assign(identity=self.of_form))
        self.person = np.arange(len(self._table))
        """For each identity, the one that stands for its person."""

        keyed = pd.DataFrame({"key": keys, "identity": self.of_form})
        with_id = keyed[has_id].drop_duplicates()
        without = keyed[~has_id].drop_duplicates() if has_id.any() else keyed[:0]
        self._ids_of_name = without.merge(with_id, on="key", suffixes=("", "_with_id"))
        only = self._ids_of_name.drop_duplicates("identity", keep=False)
        self.person[only["identity"]] = only["identity_with_id"]
        self._known: dict[int, Identity] = {}
        self._namesakes = defaultdict[tuple[str, str], list[int]](list)
        """The known identities by first name and surname, and by initial and surname."""
        self._papers = defaultdict[int, list[int]](list)
        """The records that name an identity, once for each time that they do."""

    def __getitem__(self, number: int) -> Identity:
        return self._known[number]

    def join(
        self, side_by_side: Iterable[Iterable[int]], mentions: pd.DataFrame, intake: Intake
    ) -> None:
        """Take sets of identities that copies of a paper show to be one person on that paper.

        `mentions` has the `identity` and the `paper` of every author of every record.
        """
        beside = defaultdict[int, set[int]](set)
        for identities in map(set, side_by_side):
            for number in identities:
                beside[number] |= identities - {number}
        same_name = defaultdict[int, set[int]](set)
        named = self._ids_of_name[self._ids_of_name["identity"].isin(list(beside))]
        for number, with_id in zip(named["identity"], named["identity_with_id"], strict=True):
            same_name[number].add(with_id)
        is_initial = self._ids_of_name["key"].str.match(_STARTS_WITH_AN_INITIAL)
        initials_of_an_id = self._ids_of_name["identity"][is_initial].unique().tolist()
        self._load_namesakes([*beside, *initials_of_an_id])
        self._load_papers(mentions[mentions["identity"].isin(list(beside))])
        members = {number: [number] for number in self._known}

        for number in sorted(beside, key=lambda number: self[number].rank, reverse=True):
            own = self[number]
            fuller = {x for x in beside[number] if self[x].rank > own.rank}
            if not fuller:
                continue
            persons = {int(self.person[x]) for x in fuller | same_name[number]}
            person = min(persons)
            group = members.get(person, [person])
            fits = len(persons) == 1 and self._fits(number, group, fuller)
            has_an_id = bool(same_name[number] or own.authority)
            if fits and (has_an_id or not self._may_mean_another(number, group)):
                self.person[number] = person
                group.append(number)
                intake.merged["names that copies of a paper show to be one person's"] += 1
            else:
                self.person[number] = number
                intake.noted[_JOINED_ON_SHARED_PAPERS] += 1
        # A name may have joined an id, which has since joined another.
        self.person = self.person[self.person[self.person]]
        self._part_unclear_initials(initials_of_an_id, intake)

    def persons_of(
        self, identity: NDArray[np.intp], paper: NDArray[np.intp], intake: Intake
    ) -> NDArray[np.intp]:
        """The person of each mention. Initials of a common surname need a co-author to confirm."""
        person = self.person[identity]
        doubtful = np.isin(identity, self._initials_of_common_surnames())
        if not doubtful.any():
            return person
        involved = np.isin(person, person[doubtful])
        nearby = np.isin(paper, paper[involved])
        byline = pd.Series(person[nearby]).groupby(paper[nearby]).agg(set).to_dict()
        coauthors = defaultdict[int, set[int]](set)
        for mention in np.flatnonzero(involved & ~doubtful):
            coauthors[person[mention]] |= byline[paper[mention]]
        for number, others in coauthors.items():
            others.discard(number)
        unconfirmed = [
            mention
            for mention in np.flatnonzero(doubtful)
            if coauthors[person[mention]].isdisjoint(byline[paper[mention]])
        ]
        person[unconfirmed] = identity[unconfirmed]
        why = "initials of a common surname on a paper with no known co-author, kept apart"
        intake.noted[why] += len(unconfirmed)
        return person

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

    def _fits(self, number: int, group: list[int], fuller: set[int]) -> bool:
        """Whether a name is a spelling of the person `group`, which has its `fuller` copies."""
        own, members = self[number], [x for x in group if x in self._known]
        if own.authority and any(own.authority == self[x].authority for x in members):
            return False
        if not all(compatible(own.words, self[x].words) for x in members if x not in fuller):
            return False
        # Two names in one byline are two people: a father and his son, or `Wang Y, Wang Y`.
        papers = self._papers[number]
        if any(not set(papers).isdisjoint(self._papers[x]) for x in members):
            return False
        if own.authority:
            return True
        # One record's slip, `Yi Chen` for `Yi Cheng`, says nothing of Yi Chen's own papers.
        is_variant = all(are_variants(own.words, self[x].words) for x in fuller)
        return is_variant and len(set(papers)) == len(papers)

    def _may_mean_another(self, number: int, group: list[int]) -> bool:
        """`Y. Wang` beside Yi Wang may elsewhere be Yan Wang, if the papers have such a person."""
        members = [self[x] for x in group if x in self._known]
        authorities = {member.authority for member in members} - {""}
        for other in self._fuller_namesakes(number):
            if other in group:
                continue
            if self[other].authority in authorities:
                return True
            if not all(same_given_names(self[other].words, x.words) for x in members):
                return True
        return False

    def _part_unclear_initials(self, numbers: list[int], intake: Intake) -> None:
        """`Y. Wang` is not the one id with that spelling if it may as well mean someone else."""
        unclear = [
            number
            for number in numbers
            if self.person[number] != number
            and any(self.person[x] != self.person[number] for x in self._fuller_namesakes(number))
        ]
        self.person[unclear] = unclear
        intake.noted[_JOINED_ON_SHARED_PAPERS] += len(unclear)

    def _initials_of_common_surnames(self) -> list[int]:
        """Of the identities that have joined another and have no id of their own."""
        first_names = Counter(surname for first, surname in self._namesakes if len(first) > 1)
        return [
            number
            for number, known in self._known.items()
            if self.person[number] != number
            and not known.authority
            and len(known.words[0]) == 1
            and first_names[known.words[-1]] > _FEW_FIRST_NAMES
        ]

    def _fuller_namesakes(self, number: int) -> Iterator[int]:
        """The identities that say more than this one, and that it may mean."""
        own = self[number]
        for other in self._namesakes[own.words[0], own.words[-1]]:
            words = self[other].words
            says_more = self[other].rank > own.rank and fullness(words) >= fullness(own.words)
            if says_more and compatible(own.words, words):
                yield other

    def _load_namesakes(self, numbers: list[int]) -> None:
        """Make known the identities with the surname of any of `numbers`."""
        if not numbers:
            return
        surnames = {words_of(key)[-1] for key in self._table["compared"][numbers]}
        for number, name, key, author_id, from_dblp in self._table.itertuples():
            if (words := words_of(key))[-1] in surnames:
                # The ids of one catalogue differ only in their digits.
                kind = re.sub(r"\d+", "0", author_id) or ("DBLP" if from_dblp else "")
                self._known[number] = Identity(name, words, author_id, kind)
                for first in {words[0], words[0][:1]}:
                    self._namesakes[first, words[-1]].append(number)

    def _load_papers(self, mentions: pd.DataFrame) -> None:
        for number, paper in mentions[["identity", "paper"]].to_numpy().tolist():
            self._papers[number].append(paper)


def _as_a_label(known: Identity) -> tuple[object, ...]:
    mixed_case = not known.name.isupper()
    return known.authority == "DBLP", fullness(known.words), mixed_case, known.rank
