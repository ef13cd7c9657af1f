"""The errors a user can fix. The command line prints these as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ReprecError(ValueError):
    """Base of every error that says what was wrong, where, and what to do."""


class ConfigError(ReprecError):
    """A setting, option or config file is wrong."""


class DataError(ReprecError):
    """An input is missing, malformed, too large or too small."""


class NotFittedError(ReprecError, AttributeError):
    """A model was used before `fit`."""


class UnknownIdError(ReprecError, KeyError):
    """A user, repository or author is not in the data."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would wrap the message in quotes


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence naming up to three near matches, or "" when there is none.

    >>> did_you_mean("Dims", ["dim", "epochs"])
    " Did you mean 'dim'?"
    """
    folded = {name.casefold(): name for name in known}
    word = word.casefold()
    near = get_close_matches(word, folded, n=3, cutoff=0.7)
    parts = word.replace(",", " ").split()  # a surname alone, or a name turned round
    near = near or [name for name in folded if parts and all(part in name for part in parts)][:3]
    return f" Did you mean {' or '.join(repr(folded[name]) for name in near)}?" if near else ""
