"""Every model's settings. The defaults are the winners of `configs/github-tune.yaml`."""

from typing import Annotated, Literal

from pydantic import Field

from reprec.lrpncf.ranker_settings import RepoRankerSettings
from reprec.settings import Seeded, Settings

Dim = Annotated[int, Field(ge=1, le=1024)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Positive = Annotated[float, Field(gt=0)]
Penalty = Annotated[float, Field(ge=0)]


class PopNSettings(Seeded):
    """Nothing to tune. Like every model it takes a seed, though it draws nothing."""


class TrendingSettings(Seeded):
    half_life: Positive = 1.0
    """A star counts half once its user has starred this many more."""
    half_life_days: Positive = 7.0
    """The same in days, used instead when every star has a time."""


class ItemKNNSettings(Seeded):
    neighbours: Count = 200
    """Similar repositories kept for each repository."""
    shrink: Penalty = 10.0
    """Added to the cosine's denominator, against chance overlaps."""
    asymmetry: float = Field(0.5, ge=0, le=1)
    """The power of the starred repository's count in that denominator; 0.5 is the cosine."""


class EASESettings(Seeded):
    l2: Positive = 300.0
    exact_limit: int = Field(8000, ge=1, le=20_000)
    """The most repositories solved exactly, in 4 × this² bytes; rarer ones are approximated."""


class EpochSettings(Seeded):
    """What every model that learns vectors over epochs has."""

    dim: Dim = 8
    epochs: Count = 100


class IALSSettings(EpochSettings):
    dim: Dim = 128
    epochs: Count = 10
    l2: Positive = 60.0
    confidence: float = Field(8.0, ge=1)
    """The weight of a star, against 1 for every other cell."""
    threads: int | None = Field(None, ge=1, le=256)
    """The default is the machine's cores, up to 8. Any number gives the same model."""


class BPRMFSettings(EpochSettings):
    learning_rate: Positive = 0.05
    l2: Penalty = 0.01
    init: Literal["normal", "uniform"] = "normal"
    """Normal as in §3.2, or uniform on [0, 1] as in §4.3."""


class LRMFSettings(BPRMFSettings):
    language_weight: Penalty = 0.01
    """How hard a user's vector is pulled toward those of users with similar languages."""
    peers: int = Field(100, ge=1, le=10_000)
    """Users sampled for that pull: the paper's c."""


class NeuralSettings(EpochSettings):
    """What every torch model has."""

    learning_rate: Positive = 0.005
    l2: Penalty = 1.0
    """The penalty on id embeddings: Adam's weight decay is this over the number of pairs."""
    layer_l2: Penalty = 0.0
    """The same for the weights of encoders and of the interaction."""
    batch_size: int = Field(4096, ge=2)
    """Labelled pairs in a step, positive and negative together."""
    max_steps: Count = 200
    """Batches grow to keep an epoch within this many steps, since each updates every weight."""
    negatives: int = Field(1, ge=1, le=1000)
    """Fresh negatives for each positive."""
    loss: Literal["bce", "bpr", "softmax"] = "bce"
    """Pointwise as in the paper (eq. 12), pairwise, or sampled softmax."""
    init: Literal["normal", "uniform"] = "normal"
    """Normal as in §3.2, or uniform on [0, 1] as in §4.3."""
    device: str = Field("cpu", pattern=r"^(cpu|mps|cuda(:\d+)?)$")
    """Where torch trains. A fitted model scores on the processor."""


class GMFSettings(NeuralSettings):
    pass


class NeuMFSettings(NeuralSettings):
    pass


class PNCFSettings(NeuralSettings):
    features: tuple[Literal["languages", "actions"], ...] = ()
    """Features taken from the data itself, beside any tables given to `fit`."""
    interaction: Literal["inner", "weighted", "mlp", "custom"] = "inner"
    """Eq. 9. Passing a torch module in its place makes this "custom"."""
    layers: int = Field(3, ge=1, le=16)
    """ReLU layers, each `dim` wide, in a feature's encoder."""
    shared_encoder: bool = False
    """Whether users and repositories share the encoder of a feature that both have."""
    max_languages: Count = 100
    """The language vector covers this many of the commonest languages."""


class LRPNCFSettings(PNCFSettings):
    features: tuple[Literal["languages", "actions"], ...] = ("languages",)


MODELS: dict[str, type[Settings]] = {
    "LRPNCF": LRPNCFSettings,
    "PNCF": PNCFSettings,
    "GMF": GMFSettings,
    "NeuMF": NeuMFSettings,
    "BPRMF": BPRMFSettings,
    "LRMF": LRMFSettings,
    "PopN": PopNSettings,
    "Trending": TrendingSettings,
    "ItemKNN": ItemKNNSettings,
    "EASE": EASESettings,
    "IALS": IALSSettings,
    "RepoRanker": RepoRankerSettings,
}
