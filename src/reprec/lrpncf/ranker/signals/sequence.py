"""What other people starred just before and just after the repositories that a person has."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import kernel
from reprec._core.storage import storable
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.lists import Columns, Question, StarLists
from reprec.lrpncf.recommender import Rows, Scores

_REACH = 12
# A channel: the half-life of the person's stars, the half-life of the distance in the other list,
# whether only later stars count, and whether the other user counts by their likeness.
_NEXT = (
    *((0.7, 1, 0, 0), (0.7, 6, 0, 0), (3, 1.5, 0, 0), (3, 6, 1, 0)),
    *((12, 2, 0, 0), (12, 8, 1, 0), (1.5, 4, 0, 1), (8, 6, 0, 1)),
)
_MISSING = tuple((1e6, *rest) for rest in ((0.5, 0, 0), (2, 0, 0), (8, 0, 0), (4, 0, 1)))


@storable("lrpncf.SequenceSignal")
@dataclass(frozen=True, eq=False)
class SequenceSignal:
    """For each channel, Σ over the person's stars i and the users who have both i and j of

    rarity(i) · ½^(age of i / half-life) · ½^(distance from i to j in that user's list / half-life).
    """

    half_lives: Scores
    by_distance: Scores
    """Offsets in the other list, from later stars to earlier ones × channels."""
    by_likeness: Scores

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        if not data.ordered:
            return None
        channels = np.array(_NEXT if lists.forecast else _MISSING, np.float32)
        half_lives, widths, only_later, by_likeness = channels.T.copy()
        offsets = np.arange(-_REACH, _REACH + 1, dtype=np.float32)[:, None]
        by_distance = 0.5 ** (abs(offsets) / widths) * (1 - only_later * (offsets > 0))
        return cls(half_lives, by_distance, by_likeness)

    def columns(self, question: Question) -> Columns:
        lists, person = question.lists, question.person
        ages = np.arange(len(person.repos), dtype=np.float32)[:, None]
        weights = (person.views[0] * lists.rarity[person.repos])[:, None]
        slots = np.full(lists.catalogue, -1, np.int32)
        slots[question.candidates] = np.arange(len(question.candidates))
        sums = np.zeros((len(question.candidates), len(self.half_lives)), np.float32)
        _add_neighbours(
            (lists.places.indptr, lists.places.indices, lists.places.data),
            (lists.starts, lists.repos),
            (person.user, person.repos, weights * 0.5 ** (ages / self.half_lives)),
            20 * question.likeness,
            self.by_likeness,
            self.by_distance,
            slots,
            sums,
        )
        return list(np.log(sums.T + 0.03))


@kernel
def _add_neighbours(
    places: tuple[NDArray, NDArray, NDArray],
    lists: tuple[NDArray, NDArray],
    person: tuple[int, Rows, Scores],
    likeness: Scores,
    by_likeness: Scores,
    by_distance: Scores,
    slots: Rows,
    sums: Scores,
) -> None:
    (first, stargazers, place), (starts, repos), (user, stars, weights) = places, lists, person
    reach, channels = len(by_distance) // 2, len(by_likeness)
    weight = np.empty(channels, np.float32)
    for k, star in enumerate(stars):
        for cell in range(first[star], first[star + 1]):
            other, at = stargazers[cell], place[cell]
            if other == user:
                continue
            for c in range(channels):
                weight[c] = weights[k, c] * (likeness[other] if by_likeness[c] else np.float32(1))
            for near in range(
                max(starts[other], at - reach), min(starts[other + 1], at + reach + 1)
            ):
                slot = slots[repos[near]]
                if slot >= 0:
                    for c in range(channels):
                        sums[slot, c] += weight[c] * by_distance[near - at + reach, c]
