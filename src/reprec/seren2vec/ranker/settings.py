"""The settings of `CollaboratorRanker`, and their defaults."""

from typing import Literal

from pydantic import Field

from reprec.seren2vec.data.settings import GraphSettings

Signal = Literal[
    "walks", "shared co-authors", "topics", "venues", "institutions", "activity", "tie"
]


class RankerSettings(GraphSettings):
    """A shortlist from the graph and from topics, ranked by weights learned on earlier years."""

    serendipity: float = Field(0, ge=0, le=1)
    """0 lists the likeliest collaborators; 1, established people with no co-author in common."""
    candidates: int = Field(150, ge=1, le=10_000)
    """New people on each shortlist. A longer list gets a shortlist of its own length."""
    half_life: float = Field(2, ge=0.25)
    """The years after which a paper counts half."""
    examples: int = Field(6000, ge=1, le=100_000)
    """The most authors to learn from at each cut."""
    without: list[Signal] = Field([])
    """Signals to leave out of the ranking, for an ablation."""
    text_model: str | None = Field(None, min_length=1)
    """A sentence-transformers model, by name or folder, to match topics by meaning as well."""
