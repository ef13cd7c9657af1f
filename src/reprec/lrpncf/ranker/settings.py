"""The settings of `RepoRanker`. Its defaults were chosen on validation pairs."""

from typing import Literal

from pydantic import Field

from reprec._core.settings import Seeded

SignalName = Literal[
    "ease", "ials", "pncf", "language", "owner", "name", "fashion", "sequence", "timeline"
]
_USEFUL: tuple[SignalName, ...] = (
    *("ease", "ials", "language", "owner"),
    *("fashion", "sequence", "timeline"),
)


class RepoRankerSettings(Seeded):
    predict: Literal["auto", "next", "missing", "either"] = "auto"
    """The next star, one that is missing anywhere in a list, or a compromise between the two.

    "auto" is the kind that a split held out. Otherwise it is "next", or "either" without order.
    """
    signals: tuple[SignalName, ...] = _USEFUL
    """What the network may use beside popularity and peers, where the data has it.

    "name" and "pncf" added nothing on the GitHub data, so they are off.
    """
    shortlist: int = Field(5000, ge=10, le=100_000)
    """Repositories that the network scores for each person. The rest rank below them."""
    rounds: int = Field(3, ge=1, le=20)
    """Inner hold-outs to learn from. Each one fits every signal again."""
    round_users: int = Field(4000, ge=1, le=100_000)
    """The most users that a round draws examples from."""
    hidden: int = Field(64, ge=1, le=1024)
    """The width of the network's hidden layer."""
    epochs: int = Field(16, ge=1, le=1000)
    """Passes of the network over the examples."""
