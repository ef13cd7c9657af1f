"""The kinds of evidence that the network weighs, by their names in the settings."""

from collections.abc import Collection

from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.query import Signal
from reprec.lrpncf.ranker.signals.content import LanguageSignal, NameSignal, OwnerSignal
from reprec.lrpncf.ranker.signals.latent import IALSSignal
from reprec.lrpncf.ranker.signals.optional_models import EASESignal, PNCFSignal
from reprec.lrpncf.ranker.signals.sequence import SequenceSignal
from reprec.lrpncf.ranker.signals.timeline import TimelineSignal
from reprec.lrpncf.ranker.signals.topic import TopicSignal
from reprec.lrpncf.ranker.signals.trend import FashionSignal
from reprec.lrpncf.ranker.star_lists import StarLists

SIGNALS: dict[str, type[Signal]] = {
    "ease": EASESignal,
    "ials": IALSSignal,
    "pncf": PNCFSignal,
    "language": LanguageSignal,
    "owner": OwnerSignal,
    "name": NameSignal,
    "topic": TopicSignal,
    "fashion": FashionSignal,
    "sequence": SequenceSignal,
    "timeline": TimelineSignal,
}


def fit_signals(
    data: Interactions, lists: StarLists, names: Collection[str], seed: int
) -> dict[str, Signal]:
    """Those of `names` that `data` allows."""
    made = {name: SIGNALS[name].fit(data, lists, seed) for name in SIGNALS if name in names}
    return {name: signal for name, signal in made.items() if signal is not None}
