"""What other people starred just before and just after the repositories that a person has."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reprec._core.simd import LANES
from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Columns, Query, Signal, fading
from reprec.lrpncf.ranker.signals import list_windows
from reprec.lrpncf.ranker.signals.list_windows import ANYONE, MATCHING, MATCHING_SQUARED, SIMILAR
from reprec.lrpncf.ranker.star_lists import StarLists

# A channel: the half-life of the person's stars, the half-life of the distance in the other list,
# whether only later stars count, and how far the other user counts. They span the short and the
# long ranges, and the network learns which suit the data.
_NEXT = (
    *((0.3, 0.7, 1, ANYONE), (0.7, 1, 0, ANYONE), (0.7, 6, 0, ANYONE), (3, 1.5, 0, ANYONE)),
    *((3, 6, 1, ANYONE), (12, 2, 0, ANYONE), (12, 8, 1, ANYONE)),
    *((1.5, 4, 0, SIMILAR), (8, 6, 0, SIMILAR)),
    *((0.5, 1, 1, MATCHING), (1.5, 4, 0, MATCHING), (6, 6, 1, MATCHING)),
    *((0.5, 1.5, 0, MATCHING_SQUARED), (2, 3, 1, MATCHING_SQUARED)),
    *((2, 8, 0, MATCHING_SQUARED), (8, 8, 0, MATCHING_SQUARED)),
)
_MISSING = (
    *((np.inf, 0.5, 0, ANYONE), (np.inf, 2, 0, ANYONE), (np.inf, 8, 0, ANYONE)),
    *((np.inf, 4, 0, SIMILAR), (np.inf, 1, 0, MATCHING), (np.inf, 6, 0, MATCHING)),
    *((np.inf, 1, 0, MATCHING_SQUARED), (np.inf, 6, 0, MATCHING_SQUARED)),
)
_NEXT_VISITS, _MISSING_VISITS, _VOTE_VISITS = 12_000, 4000, 2000
"""Places in other lists that are read for one person. They bound the time, however long a history
or popular a star is. A forecast rests on few stars, so it must read more of their stargazers."""
_VOTE, _VOTE_REACH = 0.5, 3
"""The votes cast in all, as a share of the peers', and how far from a star they go."""
_NOISE = 0.03
"""About what one distant neighbour adds. A smaller sum is as good as none."""


@storable("lrpncf.Channels")
@dataclass(frozen=True, eq=False)
class Channels:
    """The weights of up to 16 sums, which one pass over the lists adds up together."""

    half_lives: Scores
    by_offset: Scores
    """Offsets in the other list, from later stars to earlier ones × channels."""
    trusts: Scores
    """Which of `list_windows.TRUSTS` each channel has."""
    visits: int

    @classmethod
    def of(cls, channels: tuple[tuple[float, ...], ...], visits: int) -> Self:
        """From rows as in `_NEXT`."""
        half_lives, widths, only_later, trusts = np.array(channels, np.float32).T.copy()
        offsets = np.arange(-list_windows.REACH, list_windows.REACH + 1, dtype=np.float32)[:, None]
        by_offset = 0.5 ** (abs(offsets) / widths) * (1 - only_later * (offsets > 0))
        return cls(half_lives, by_offset, trusts, visits)


@storable("lrpncf.SequenceSignal")
@dataclass(frozen=True, eq=False)
class SequenceSignal(Signal):
    """For each channel, Σ over the person's stars i and the users who have both i and j of

    IDF(i) · trust(user) · ½^(age of i / half-life) · ½^(distance from i to j there / half-life).

    Of a star with many stargazers every n-th is read, and counts n times.
    """

    for_next: Channels
    for_missing: Channels

    @classmethod
    def fit(cls, data: Interactions, lists: StarLists, seed: int) -> Self | None:
        if not data.ordered:
            return None
        return cls(Channels.of(_NEXT, _NEXT_VISITS), Channels.of(_MISSING, _MISSING_VISITS))

    def vote(self, query: Query, votes: Scores) -> None:
        lists, people = query.lists, query.people
        shares = query.views[-1] / people.totals(query.views[-1])[people.person_of]
        strides = _strides(query, shares, _VOTE_VISITS)
        per_list = shares * strides * lists.idf[people.repos] ** 2
        weights = np.float32(per_list * _VOTE * lists.lengths.mean() / (2 * _VOTE_REACH))
        list_windows.vote_for_adjacent(*_arrays(query, strides), weights, _VOTE_REACH, votes)

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        people = query.people
        channels = self.for_next if query.forecast else self.for_missing
        ages = people.ages if query.forecast else np.zeros_like(people.ages)
        strides = _strides(query, 1 / (1 + ages), channels.visits)
        by_star = fading(people.ages[:, None], channels.half_lives)
        by_star *= (strides * query.lists.idf[people.repos])[:, None]
        by_trust = channels.trusts == np.array(list_windows.TRUSTS)[:, None]
        weights = _in_lanes(by_star), _in_lanes(by_trust), _in_lanes(channels.by_offset)
        matching = query.similarity, fading(ages, list_windows.MATCH_HALF_LIFE)
        sums = list_windows.sum_windows(*_arrays(query, strides), weights, matching, candidates)
        return list(np.log(sums[: len(channels.trusts)] + _NOISE))


def _strides(query: Query, importance: Scores, visits: int) -> NDArray[np.int32]:
    """For each star, the n of "every n-th stargazer" that shares `visits` out by `importance`.

    A star whose share is far below one visit gets 0, and is skipped.
    """
    people = query.people
    allowed = visits * importance / people.totals(importance)[people.person_of]
    strides = np.ceil(query.lists.popularity[people.repos] / allowed.clip(1)).clip(1)
    return np.where(allowed < 0.1, 0, strides).astype(np.int32)


def _arrays(query: Query, strides: NDArray[np.int32]) -> tuple[tuple, tuple, tuple]:
    lists, people, places = query.lists, query.people, query.lists.places
    return (
        (places.indptr, places.indices, places.data),
        (lists.starts, lists.repos),
        (people.starts, people.repos, people.users, strides),
    )


def _in_lanes(table: NDArray) -> Scores:
    padded = np.zeros((len(table), LANES), np.float32)
    padded[:, : table.shape[1]] = table
    return padded
