"""Every signal fitted on one set of stars, and the table of inputs they give the network."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from reprec._core.storage import storable
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.lists import Person, Question, Signal, StarLists
from reprec.lrpncf.ranker.signals.collaborative import EASESignal, IALSSignal, PNCFSignal
from reprec.lrpncf.ranker.signals.content import LanguageSignal, NameSignal, OwnerSignal
from reprec.lrpncf.ranker.signals.sequence import SequenceSignal
from reprec.lrpncf.ranker.signals.timeline import TimelineSignal
from reprec.lrpncf.ranker.signals.trend import FashionSignal
from reprec.lrpncf.recommender import Rows, Scores

SIGNALS: dict[str, type[Signal]] = {
    "ease": EASESignal,
    "ials": IALSSignal,
    "pncf": PNCFSignal,
    "language": LanguageSignal,
    "owner": OwnerSignal,
    "name": NameSignal,
    "fashion": FashionSignal,
    "sequence": SequenceSignal,
    "timeline": TimelineSignal,
}


@storable("lrpncf.Signals")
@dataclass(frozen=True, eq=False)
class Signals:
    """The star lists, and the signals by name."""

    lists: StarLists
    fitted: dict[str, Signal]

    @classmethod
    def fit(cls, data: Interactions, names: Iterable[str], forecast: bool, seed: int) -> Self:
        """Those of `names` that `data` allows."""
        lists = StarLists.of(data, forecast)
        made = {name: SIGNALS[name].fit(data, lists, seed) for name in SIGNALS if name in names}
        return cls(lists, {name: signal for name, signal in made.items() if signal is not None})

    def input_names(self) -> list[str]:
        """The signal behind each of the network's inputs."""
        anyone = self.lists.member(self.lists.users[0])
        return self.poll(anyone).inputs(anyone.repos[:1])[1]

    def poll(self, person: Person) -> "Poll":
        """Find the peers of `person`, and count their votes."""
        likeness = self.lists.likeness(person)
        return Poll(self, person, likeness, self.lists.votes(likeness))


@dataclass(frozen=True, eq=False)
class Poll:
    """The cheap first stage for one person: a positive vote for every repository."""

    signals: Signals
    person: Person
    likeness: Scores
    votes: Scores

    def shortlist(self, size: int, known: Rows) -> Rows:
        """The `size` repositories outside `known` with most votes, in no special order.

        One that nobody has is never among them. It can only be in the catalogue because its stars
        were held out, and the network would learn to exploit that.
        """
        votes = self.votes * (self.signals.lists.popularity > 0)
        votes[known] = 0
        best = np.argpartition(-votes, min(size, len(votes) - 1))[:size]
        return np.sort(best[votes[best] > 0]).astype(np.int32)

    def inputs(self, candidates: Rows) -> tuple[Scores, list[str]]:
        """Inputs × candidates, and the signal behind each input. The first is the log vote."""
        lists, person = self.signals.lists, self.person
        question = Question(lists, person, self.likeness, candidates)
        stars = person.views[0].sum()
        columns = {
            "peers": [np.log(self.votes[candidates])],
            "popularity": [np.log1p(lists.popularity[candidates]), np.log(lists.fresh[candidates])],
            "person": [
                np.log1p(stars),
                np.log1p(lists.popularity[person.repos]) @ person.views[0] / max(stars, 1),
            ],
            **{name: signal.columns(question) for name, signal in self.signals.fitted.items()},
        }
        named = [(name, column) for name, each in columns.items() for column in each]
        table = np.empty((len(named), len(candidates)), np.float32)
        for row, (_, column) in enumerate(named):
            table[row] = column
        return table, [name for name, _ in named]
