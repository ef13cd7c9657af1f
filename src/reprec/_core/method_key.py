"""What names one method in a table of results. Nothing heavy is imported here."""

from typing import NamedTuple

MAIN = "main"
"""The experiment that a config's `methods` make up, as against its variants and sweeps."""
DEFAULT = "default"
"""The `setting` of a method that runs just as its config gives it."""


class Key(NamedTuple):
    """The first three columns of `results.csv`. `method` is the label that the config gives."""

    experiment: str
    method: str
    setting: str = DEFAULT

    @property
    def name(self) -> str:
        """The three in a few words.

        >>> Key("main", "EASE").name, Key("wide", "GMF", "dim=16").name
        ('EASE', 'wide: GMF dim=16')
        """
        name = self.method if self.setting == DEFAULT else f"{self.method} {self.setting}"
        return name if self.experiment == MAIN else f"{self.experiment}: {name}"
