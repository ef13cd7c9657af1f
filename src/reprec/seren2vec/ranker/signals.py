"""A seeker's shortlist, and the measures of each pair on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec.seren2vec.ranker.pairs import compact, entries, largest, products, scaled
from reprec.seren2vec.ranker.profiles import Profiles, Seekers
from reprec.seren2vec.ranker.settings import Signal

_FRONTIER = 200
_FROM_WALKS = 2 / 3
_APART = np.float32(0.2)


@dataclass(frozen=True)
class Measure:
    """A quantity x ≥ 0 of a pair, which enters the score as (1 + x / `floor`) ^ weight."""

    signal: Signal
    floor: float
    prior: float = 0
    """The weight that holds until the corpus shows a better one."""


MEASURES = {
    "walk": Measure("walks", 3e-4, 0.5),
    "shared": Measure("shared co-authors", 1, 0.5),
    "words": Measure("topics", 0.05, 0.5),
    "venues": Measure("venues", 0.05, 0.3),
    "areas": Measure("venues", 0.1),
    "output": Measure("activity", 0.1),
    "freshness": Measure("activity", 0.1),
    "coauthors": Measure("activity", 0.2, 0.1),
    "team": Measure("activity", 1),
    "known": Measure("tie", 0.5, 1),
    "papers": Measure("tie", 1, 1),
    "step": Measure("tie", 0.02, 0.5),
}
_FLOORS = np.array([measure.floor for measure in MEASURES.values()], np.float32)


@dataclass(frozen=True)
class Shortlist:
    """Pairs of a seeker and an author, grouped by seeker."""

    pairs: sparse.csr_array
    values: NDArray[np.float32]
    """Pairs × `MEASURES`."""

    @property
    def seeker(self) -> NDArray[np.int64]:
        """Each pair's row among the seekers."""
        return np.repeat(np.arange(self.pairs.shape[0]), np.diff(self.pairs.indptr))

    def __getitem__(self, measure: str) -> NDArray[np.float32]:
        return self.values[:, list(MEASURES).index(measure)]

    def features(self) -> NDArray[np.float32]:
        """Pairs × `MEASURES`: log(1 + x / floor)."""
        return np.log1p(self.values / _FLOORS)

    def distance(self) -> NDArray[np.float32]:
        """From 0 to 1: mostly other words, venues and areas; then no co-author in common."""
        apart = (self["shared"] == 0) & (self["known"] == 0)
        # Most cosines are small, and their roots tell a neighbouring field from a foreign one.
        alike = np.sqrt([self["words"], self["venues"], self["areas"]]).mean(axis=0)
        return (1 - _APART) * (1 - alike) + _APART * apart


def shortlist(
    profiles: Profiles, seekers: Seekers, count: int, allowed: NDArray[np.bool_] | None = None
) -> Shortlist:
    """Each seeker's co-authors, and `count` new people among the `allowed`.

    Those a short walk reaches come first, then those who write alike, then the most active.
    """
    walks, output = _walks(profiles, seekers), profiles.traits["output"]
    allowed = np.ones(len(profiles), bool) if allowed is None else allowed
    taken = (seekers.papers + seekers.hidden).sign()

    def best(scores: sparse.csr_array, number: int) -> sparse.csr_array:
        return largest(scaled(scores - scores * taken, None, allowed), number)

    reached = scaled(walks[1] + 0.7 * walks[2] + 0.5 * walks[3], None, output**0.3)
    near = best(reached, round(_FROM_WALKS * count)).sign()
    busiest = largest(sparse.csr_array(output[None] * allowed / output.max()), 2 * count + 1)
    others = profiles.writing_like(seekers.words) + 1e-3 * reached
    others += 1e-9 * busiest[np.zeros(len(seekers), int)]
    chosen = best(others + near * (1 + others.data.max(initial=0)), count)
    return _measured(profiles, seekers, walks, chosen + seekers.papers)


def measured(profiles: Profiles, seekers: Seekers, pairs: sparse.csr_array) -> Shortlist:
    """The measures of any `pairs`, which are the stored entries of seekers × authors."""
    return _measured(profiles, seekers, _walks(profiles, seekers), pairs)


def _walks(profiles: Profiles, seekers: Seekers) -> list[sparse.csr_array]:
    """Where a walk stands after 1 to 4 steps. Only its likeliest places go on: it stays local."""
    walks = [seekers.steps]
    for _ in range(3):
        walks.append(largest(walks[-1] @ profiles.steps, _FRONTIER))
    return walks


def _measured(
    profiles: Profiles, seekers: Seekers, walks: list[sparse.csr_array], pairs: sparse.csr_array
) -> Shortlist:
    pairs = compact(pairs).sorted_indices()
    papers = entries(seekers.papers, pairs)
    values = {
        # Steps 4 and 5: they pass through the near ones, and reward many routes over a single one.
        "walk": products(walks[2] + walks[3], profiles.arrivals, pairs),
        "shared": products(seekers.papers.sign(), profiles.knows, pairs),
        "words": products(seekers.words, profiles.words, pairs),
        "venues": products(seekers.venues, profiles.venues, pairs),
        "areas": products(seekers.areas, profiles.areas, pairs),
        "known": papers > 0,
        "papers": papers,
        "step": entries(seekers.steps, pairs) * (papers > 0),
        **{name: trait[pairs.indices] for name, trait in profiles.traits.items()},
    }
    return Shortlist(pairs, np.stack([values[name] for name in MEASURES], 1, dtype=np.float32))
