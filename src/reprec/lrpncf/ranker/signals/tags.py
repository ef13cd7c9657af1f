"""The arithmetic of every signal that gives repositories tags: languages, owners or words."""

from dataclasses import dataclass
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from reprec._core import simd
from reprec._core.kernels import kernel
from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Columns, Query, Signal
from reprec.lrpncf.ranker.star_lists import StarLists, ages

_LEADERS = 30
"""Only a tag's most starred repositories get its vote, so that a common tag costs no more."""
_VOTE = 0.1
"""The votes that one kind of tag casts in all, as a share of the peers'."""
FAINT = 0.01
"""A share of a person's stars below which sharing a tag is as good as not sharing it."""


@dataclass(frozen=True, eq=False)
class TagSignal(Signal):
    """How many of a person's stars share a tag with the candidate, and how many of anyone's do."""

    tags: sparse.csr_array
    """Repositories × tags, each row of length 1 or 0."""
    usual: Scores
    """For each repository, the share of all stars that go to others with its tags."""
    leaders: sparse.csr_array
    """Tags × repositories: the most starred ones, with their shares of the tag's stars."""

    @classmethod
    def of(cls, tags: sparse.csr_array, lists: StarLists) -> Self | None:
        """The signal for these `tags`, or None if there are none."""
        if not tags.nnz:
            return None
        return cls(tags, usual_share(tags, lists.popularity), _leaders(tags, lists.popularity))

    def refit(self, data: Interactions, lists: StarLists, seed: int) -> Self:
        return cast(Self, self.of(self.tags, lists))

    def vote(self, query: Query, votes: Scores) -> None:
        people, weights = query.people, query.views.mean(axis=0)
        in_all = np.float32(_VOTE * query.lists.lengths.mean())
        weights = weights * in_all / people.totals(weights)[people.person_of]
        _vote(
            _parts(self.tags), _parts(self.leaders), (people.starts, people.repos, weights), votes
        )

    def columns(self, query: Query, candidates: NDArray[np.int32]) -> Columns:
        shared = shared_tags(query, self.tags, self.tags, candidates)
        return [np.log(self.usual[candidates]), *shared]


def shared_tags(
    query: Query, of_stars: sparse.csr_array, of_candidates: sparse.csr_array, candidates: Rows
) -> Scores:
    """The log share of a person's stars that have a candidate's tags, in each view.

    A last column counts only tags that several stars agree on, which are more often their subject.
    """
    people, views = query.people, query.views
    stars = people.starts, people.repos, views
    shared = _shared(_parts(of_stars), _parts(of_candidates), of_stars.shape[1], stars, candidates)
    totals = np.array([people.totals(view) for view in (*views, views[0])])
    return np.log(shared / (totals[..., None] + 1) + FAINT)


def usual_share(tags: sparse.csr_array, stars: Scores) -> Scores:
    """See `TagSignal.usual`."""
    others = tags @ (tags.T @ stars) - (tags * tags).sum(axis=1) * stars
    return (others.clip(0) + 1) / stars.sum()


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """`matrix` with each row scaled to length 1, in 32 bits throughout."""
    scaled = (matrix / np.sqrt((matrix * matrix).sum(axis=1)).clip(1e-9)[:, None]).tocsr()
    parts = np.float32(scaled.data), np.int32(scaled.indices), np.int32(scaled.indptr)
    return sparse.csr_array(parts, shape=matrix.shape)


def _leaders(tags: sparse.csr_array, stars: Scores) -> sparse.csr_array:
    """See `TagSignal.leaders`. A repository with one star leads nothing."""
    by_stars = np.argsort(-stars, kind="stable")[: np.count_nonzero(stars > 1)].astype(np.int32)
    ranked = tags[by_stars].T.tocsr()  # each tag's repositories, the most starred first
    repos = by_stars[ranked.indices]
    tag = np.repeat(np.arange(tags.shape[1], dtype=np.int32), np.diff(ranked.indptr))
    shares = (stars[repos] / np.bincount(tag, stars[repos])[tag]).astype(np.float32)
    kept = ages(ranked.indptr) < _LEADERS
    return sparse.csr_array((shares[kept], (tag[kept], repos[kept])), shape=tags.shape[::-1])


def _parts(matrix: sparse.csr_array) -> tuple[NDArray, NDArray, Scores]:
    return matrix.indptr, matrix.indices, matrix.data


@kernel
def _vote(tags: tuple, leaders: tuple, stars: tuple, votes: Scores) -> None:
    """Each star's weight goes to its tags, and each tag's to its leaders."""
    (first_tag, tag_of, strengths), (first_leader, leader_of, shares) = tags, leaders
    starts, repos, weights = stars
    for person in range(len(votes)):
        for k in range(starts[person], starts[person + 1]):
            for cell in range(first_tag[repos[k]], first_tag[repos[k] + 1]):
                tag, weight = tag_of[cell], weights[k] * strengths[cell] ** 2
                for at in range(np.uint64(first_leader[tag]), np.uint64(first_leader[tag + 1])):
                    votes[person, np.uint32(leader_of[at])] += weight * shares[at]


@kernel
def _shared(
    of_stars: tuple, of_candidates: tuple, tag_count: int, stars: tuple, candidates: Rows
) -> Scores:
    """(Views + 1) × people × candidates: inner products of their tags with a person's profiles.

    A view's profile is Σ weight · tags. The last is √((Σ tags)² − Σ tags²), 0 for one star's tag.
    """
    (first, tag_of, strengths), (starts, repos, views) = of_stars, stars
    candidate_first, candidate_tag_of, candidate_strengths = of_candidates
    last = len(views)
    shared = np.zeros((last + 1, *candidates.shape), np.float32)
    profiles = np.zeros((tag_count, last + 1), np.float32)
    for person in range(len(candidates)):
        for k in range(starts[person], starts[person + 1]):
            for cell in range(first[repos[k]], first[repos[k] + 1]):
                tag, strength = np.uint32(tag_of[cell]), strengths[cell]
                profiles[tag, last] += np.float32(2) * profiles[tag, 0] * strength
                for view in range(last):
                    profiles[tag, view] += views[view, k] * strength
        for repo in candidates[person]:
            simd.prefetch(candidate_tag_of, candidate_first[repo], 0)
            simd.prefetch(candidate_strengths, candidate_first[repo], 0)
        for slot, repo in enumerate(candidates[person]):
            for cell in range(candidate_first[repo], candidate_first[repo + 1]):
                tag, strength = np.uint32(candidate_tag_of[cell]), candidate_strengths[cell]
                shared[last, person, slot] += np.sqrt(profiles[tag, last]) * strength
                for view in range(last):
                    shared[view, person, slot] += profiles[tag, view] * strength
        for repo in repos[starts[person] : starts[person + 1]]:
            for cell in range(first[repo], first[repo + 1]):
                for view in range(last + 1):
                    profiles[np.uint32(tag_of[cell]), view] = 0
    return shared
