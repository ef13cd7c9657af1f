"""The settings of `RepoRanker`. Its defaults were chosen on validation pairs."""

from typing import Any, Literal

from pydantic import Field, field_validator

from reprec._core.settings import Seeded, Threads

SignalName = Literal[
    "ease", "ials", "pncf", "language", "owner", "name", "topic", "fashion", "sequence", "timeline"
]
_USEFUL: tuple[SignalName, ...] = (
    *("ials", "language", "owner", "name", "topic", "sequence", "timeline"),
)


class RepoRankerSettings(Seeded):
    predict: Literal["auto", "taste", "missing", "next"] = "auto"
    """What lists are for. It may change after `fit`, and for one query.

    "taste" is what suits someone in particular, "missing" the star likeliest to be missing from
    their list, and "next" the one they will give next, which needs an order. "auto" is the kind
    that a split held out, and otherwise "taste".
    """
    signals: tuple[SignalName, ...] = _USEFUL
    """What the network may use beside popularity and peers, where the data has it.

    "ease", "fashion" and "pncf" cost time and added nothing on validation, so they are off.
    """
    shortlist: int = Field(200, ge=10, le=100_000)
    """Repositories that compete for the top of a list; ten times as many for a newcomer."""
    rounds: int = Field(3, ge=1, le=20)
    """The most inner hold-outs for each network to learn from. Each one fits the signals again."""
    round_users: int = Field(4000, ge=1, le=100_000)
    """Users to learn from, for each round. Where there are more, one round stands for several.

    Someone with fewer than four hidden stars counts as that share of a user.
    """
    hidden: int = Field(48, ge=1, le=1024)
    """The width of the network's hidden layer."""
    epochs: int = Field(6, ge=1, le=1000)
    """Passes of the network over the examples."""
    threads: Threads = None
    """For many users' lists. The default is the machine's cores, up to 8; any gives the same."""

    @field_validator("predict", mode="before")
    @classmethod
    def _explain_either(cls, predict: Any) -> Any:
        if predict == "either":
            raise ValueError('"either" is gone. Leave it out for "taste", or use "missing".')
        return predict
