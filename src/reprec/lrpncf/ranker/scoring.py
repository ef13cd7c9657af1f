"""The two stages: votes choose a shortlist, and the network scores it from every signal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reprec._core.ranking import blocks
from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores
from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.query import Columns, People, Query, Signal, add_lists
from reprec.lrpncf.ranker.selection import largest
from reprec.lrpncf.ranker.star_lists import StarLists

LOG_VOTE, LOG_STARS, TYPED = 0, 1, 5
"""Places among the network's inputs."""
_ROOM_OF_A_CANDIDATE = 500
"""Its inputs, hidden units and the signals' working arrays, counted in scores."""


@storable("lrpncf.Aim", stored_as={"depth": "newcomer_depth"})
@dataclass(frozen=True, eq=False)
class Aim:
    """How the lists for one value of `predict` are made."""

    forecast: bool
    """Whether the star to predict is the next one."""
    signals: list[str]
    """Those whose columns the network takes, in order."""
    voters: list[str]
    """Those that add their votes to the peers'."""
    peers: int
    """The most similar users who vote."""
    depth: int
    """The network orders this many shortlists' worth. For a newcomer they are one shortlist."""
    network: Network | None = None
    """None if the data was too small to hide any star. The votes then rank alone."""
    discount: float = 0.0
    """The power of `StarLists.discounts`, by which the odds are multiplied."""
    owners: NDArray[np.int32] | None = None
    """Each repository's owner, if no owner may fill a list."""
    by_subject: bool = False
    """Whether the subject that typed likes spell out adds to the odds."""
    in_shares: bool = True
    """Whether scores are given as shares of 1, or as the log odds behind them."""


@dataclass(frozen=True, eq=False)
class Shortlists:
    """What the first stage found for a batch of people."""

    query: Query
    votes: Scores
    """People × repositories, all positive, after the discount."""
    repos: NDArray[np.int32]
    """People × slots."""
    filled: NDArray[np.bool_]
    """Whether each slot holds a candidate."""


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores batches of people for one aim."""

    lists: StarLists
    signals: dict[str, Signal]
    aim: Aim
    size: int
    """The length of a shortlist."""

    @property
    def width(self) -> int:
        """The room that one person takes in a batch, counted in scores."""
        widest = max(self.lists.catalogue, len(self.lists.lengths))
        return widest + _ROOM_OF_A_CANDIDATE * min(self.size, self.lists.catalogue)

    def batches(self, people: int) -> Iterator[slice]:
        """Slices of that many people, each of which is best scored at once."""
        return blocks(people, self.width)

    def shortlists(self, people: People, known: People | None = None) -> Shortlists:
        """The repositories with most votes, outside the stars of `known` (by default, their own).

        One that nobody has is never among them. It can only be in the catalogue because its stars
        were held out, and the network would learn to exploit that.
        """
        query = Query(self.lists, people, self.aim.forecast, self.aim.peers)
        votes = self._votes(query)
        known = people if known is None else known
        barred = np.s_[known.person_of, known.repos]
        of_barred, of_unstarred = votes[barred], votes[:, self.lists.unstarred]
        votes[barred], votes[:, self.lists.unstarred] = 0, 0
        repos, chosen = largest(votes, self.size)
        votes[barred], votes[:, self.lists.unstarred] = of_barred, of_unstarred
        return Shortlists(query, votes, repos, chosen > 0)

    def inputs(self, shortlists: Shortlists, candidates: NDArray[np.int32]) -> Scores:
        """The network's inputs × people × candidates. The first is the log vote."""
        query, lists = shortlists.query, self.lists
        people, votes = query.people, np.take_along_axis(shortlists.votes, candidates, axis=1)
        if self.aim.discount:
            votes /= lists.discounts(self.aim.discount)[candidates]
        columns: Columns = [
            np.log(votes),
            np.log1p(lists.popularity[candidates]),
            np.log(lists.prior(query.forecast)[candidates]),
            np.log1p(people.lengths)[:, None],
            query.mean(np.log1p(lists.popularity[people.repos])),
            people.typed[:, None],
        ]
        for name in self.aim.signals:
            columns += self.signals[name].columns(query, candidates)
        table = np.empty((len(columns), *candidates.shape), np.float32)
        for row, column in enumerate(columns):
            table[row] = column
        return table

    def log_odds(self, shortlists: Shortlists, candidates: NDArray[np.int32]) -> Scores:
        """People × candidates, after the discount."""
        scores = np.log(np.take_along_axis(shortlists.votes, candidates, axis=1))
        query, people = shortlists.query, shortlists.query.people
        if self.aim.network is not None:
            starred = people.lengths > 0  # the network has met nobody else
            scores[starred] += self.aim.network(self.inputs(shortlists, candidates))[starred]
        if self.aim.by_subject and people.typed.any():
            for name in self.aim.signals:
                scores += people.typed[:, None] * self.signals[name].subject(query, candidates)
        return scores

    def _votes(self, query: Query) -> Scores:
        """The share of each person's peers who have each repository, plus the signals' votes."""
        lists, (peers, shares) = self.lists, query.peers
        votes = np.tile(lists.prior(query.forecast), (len(peers), 1))
        starts = np.arange(len(peers) + 1, dtype=np.int32) * np.int32(peers.shape[1])
        add_lists((lists.starts, lists.repos), starts, peers.ravel(), shares.ravel(), votes)
        for name in self.aim.voters:
            self.signals[name].vote(query, votes)
        if self.aim.discount:
            votes *= lists.discounts(self.aim.discount)
        return votes
