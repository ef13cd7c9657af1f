"""The settings that every collaborator model has: how papers become a graph."""

from pydantic import Field

from reprec._core.settings import Seeded, Threads

MAX_AUTHORS = 100
"""Beyond this a byline is a consortium, whose members need not know each other."""


class GraphSettings(Seeded):
    """What every model has."""

    max_authors: int = Field(MAX_AUTHORS, ge=2)
    """A paper with more authors adds no ties."""
    threads: Threads = None
    """Threads for one fit. The default is the machine's cores, up to 8."""
