"""The settings of every collaborator model, and their defaults."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reprec._core.settings import Settings
from reprec.seren2vec.data.settings import MAX_AUTHORS as MAX_AUTHORS
from reprec.seren2vec.data.settings import GraphSettings as GraphSettings
from reprec.seren2vec.ranker.settings import RankerSettings

EVALUATOR_SEED = 1000
"""Far from the seeds that fits take, so that no model shares the evaluator's topics by accident."""


class RWRSettings(GraphSettings):
    """Random walk with restart, as a baseline."""

    restart: float = Field(0.5, ge=0.01, lt=1)
    """The chance of returning to the target at each step."""


class RecentRWRSettings(GraphSettings):
    """Random walk with restart on ties that fade."""

    restart: float = Field(0.4, ge=0.01, lt=1)
    """The chance of returning to the target at each step."""
    half_life: float = Field(1.5, ge=0.1)
    """The years after which a paper adds half as much to a tie."""
    sharing: float = Field(1, ge=0, le=2)
    """A paper of k authors adds 1 / (k − 1) to this power to each tie: 0 ignores team size."""
    output_half_life: float = Field(1.5, ge=0.1)
    """The years after which a paper adds half as much to its authors' recent output."""
    output_power: float = Field(0.2, ge=0, le=2)
    """The walk's score is multiplied by the candidate's recent output to this power."""


class TANGENTSettings(GraphSettings):
    """Relevance times a bridging score, both from a random walk with restart."""

    restart: float = Field(0.15, ge=0.01, lt=1)
    """The chance of returning to the target at each step."""


class MeasureSettings(GraphSettings):
    """What relevance, unexpectedness and value are measured with."""

    restart: float = Field(0.15, ge=0.01, lt=1)
    """The chance of returning to the target at each step of the walk that measures relevance."""
    topics: int = Field(5, ge=1, le=1000)
    """LDA topics."""
    topic_prior: float = Field(0.1, gt=0)
    """LDA's α: small values give each author few topics."""
    word_prior: float = Field(0.1, gt=0)
    """LDA's β: small values give each topic few words."""
    topic_sweeps: int = Field(150, ge=1)
    """Gibbs sweeps over the words."""
    area_threshold: float = Field(0.6, ge=0, le=1)
    """The cosine above which an author belongs to an area."""
    area_count: Literal["all", "new"] = "all"
    """Unexpectedness counts all of a co-author's areas (line 4 of the paper's Algorithm 1), or only
    those that are new to the target (its prose)."""
    betweenness_sources: int | None = Field(None, ge=1)
    """Estimate betweenness from this many sources. The default is exact up to 100,000 authors."""


class WeightSettings(MeasureSettings):
    """The serendipity weight α·RS + β·US + γ·VS (eq. 1)."""

    alpha: float = Field(0.25, ge=0)
    """The share of relevance."""
    beta: float = Field(0.375, ge=0)
    """The share of unexpectedness."""
    gamma: float = Field(0.375, ge=0)
    """The share of value."""
    scaling: Literal["none", "share", "rank", "minmax"] = "none"
    """How each score is scaled before mixing. `none` is the paper as printed. `share` divides by
    the sum over the target's co-authors, so that `alpha`, `beta` and `gamma` are shares of a step.
    `rank` is the percentile among all edges, and `minmax` maps all edges to [0, 1]."""
    shuffle_weights: bool = False
    """A control: deal the weights out to the edges at random."""

    @model_validator(mode="after")
    def _some_weight(self) -> Self:
        if self.alpha + self.beta + self.gamma == 0:
            raise ValueError("alpha, beta and gamma cannot all be 0.")
        return self


class EmbeddingSettings(GraphSettings):
    """Walks and skip-gram."""

    dim: int = Field(208, ge=1, le=4096)
    """The size of a vector (d)."""
    walks: int = Field(80, ge=1, le=10_000)
    """Walks from each author (r)."""
    walk_length: int = Field(80, ge=2, le=10_000)
    """Authors in a walk (l)."""
    window: int = Field(6, ge=1, le=1000)
    """The most steps between an author and its context (w)."""
    learning_rate: float = Field(0.025, gt=0, le=1)
    """The starting rate, which falls linearly to almost 0."""
    backend: Literal["numba", "gensim"] = "numba"
    """Our kernel, or gensim's as a reference."""
    repeatable: bool = True
    """False lets threads share the vectors without locks, so that runs differ slightly."""


class Seren2vecSettings(EmbeddingSettings, WeightSettings):
    """Skip-gram on walks that follow the serendipity weight."""


class Node2vecSettings(EmbeddingSettings):
    """Skip-gram on second-order walks that follow tie strength."""

    p: float = Field(0.25, ge=0.01, le=100)
    """A return to the previous author is weighted 1/p."""
    q: float = Field(4.0, ge=0.01, le=100)
    """A step away from the previous author's co-authors is weighted 1/q."""


class KFNSettings(GraphSettings):
    """K furthest neighbours."""

    neighbours: int = Field(500, ge=1)
    """How many of the least similar authors vote (k)."""


class ExpectedSettings(MeasureSettings):
    """How the evaluator, and the control that games it, find the expected co-authors."""

    seed: int = Field(EVALUATOR_SEED, ge=0, lt=2**31)
    """The seed of the evaluator's topics, which is not the models' default."""


MODELS: dict[str, type[Settings]] = {
    "Seren2vec": Seren2vecSettings,
    "DeepWalk": EmbeddingSettings,
    "Node2vec": Node2vecSettings,
    "RWR": RWRSettings,
    "RecentRWR": RecentRWRSettings,
    "RWRW": WeightSettings,
    "TANGENT": TANGENTSettings,
    "KFN": KFNSettings,
    "AdamicAdar": GraphSettings,
    "FrequentCoauthors": ExpectedSettings,
    "CollaboratorRanker": RankerSettings,
}
