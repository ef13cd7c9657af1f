"""Every model's settings. docs/lrpncf-models.md says where the defaults come from."""

from typing import Annotated, Literal

from pydantic import Field

from reprec._core.settings import Seeded, Settings, Threads
from reprec.lrpncf.ranker.settings import RepoRankerSettings

Dim = Annotated[int, Field(ge=1, le=1024)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Positive = Annotated[float, Field(gt=0)]
Penalty = Annotated[float, Field(ge=0)]


class PopNSettings(Seeded):
    """Nothing to tune. Like every model it takes a seed, though it draws nothing."""


class TrendingSettings(Seeded):
    half_life: Positive = 1.9
    """A star counts half once its user has starred this many more."""
    half_life_days: Positive = 7.0
    """The same in days, used instead when every star has a time."""


class NeighbourSettings(Seeded):
    """What the models on item neighbours have."""

    neighbours: Count = 500
    """Similar repositories kept for each repository."""
    shrink: Penalty = 10.0
    """Added to the cosine's denominator, against chance overlaps."""
    asymmetry: float = Field(0.42, ge=0, le=1)
    """The power of the starred repository's count in that denominator; 0.5 is the cosine."""
    max_repos: int | None = Field(20_000, ge=1)
    """Only this many, the most starred, can be neighbours; None is no limit.

    Rarer ones share a user or two with thousands of others by chance, and keep only 10 neighbours.
    """
    threads: Threads = None
    """The default is the machine's cores, up to 8. Any number gives the same model."""


class ItemKNNSettings(NeighbourSettings):
    """The defaults above are ItemKNN's."""


class RecentKNNSettings(NeighbourSettings):
    asymmetry: float = Field(0.5, ge=0, le=1)
    half_life: Positive = 100.0
    """In the similarities, a star counts half at this age, in stars."""
    history_half_life: Positive = 3.0
    """In a user's history, a star counts half once they have starred this many more."""
    trend_half_life: Positive = 0.73
    """In the trend, a star counts half at this age, in stars."""
    trend_power: float = Field(0.3, ge=0, le=4)
    """How much the trend counts; 0 leaves it out."""
    trend_prior: Positive = 0.3
    """Added to the trend, so that a repository without recent stars can still be recommended."""
    floor: Penalty = 0.001
    """Added to the sum of similarities, so that the trend alone can recommend a repository."""
    clock: Literal["time", "position"] = "time"
    """A star's age: all newer stars over the number of users, or its own user's newer stars.

    Data without a time on every star always uses "position".
    """


class EASESettings(Seeded):
    l2: Positive = 570.0
    """The ridge penalty, λ."""
    exact_limit: int = Field(8000, ge=1, le=20_000)
    """The most repositories solved exactly, in 4 × this² bytes; rarer ones are approximated."""


class EpochSettings(Seeded):
    """What every model that learns vectors over epochs has."""

    dim: Dim = 8
    """The number of latent factors."""
    epochs: Count = 100
    """Passes over the data."""


class IALSSettings(EpochSettings):
    dim: Dim = 256
    epochs: Count = 9
    l2: Positive = 59.0
    """The penalty on each vector's squared length, λ."""
    confidence: float = Field(6.9, ge=1)
    """The weight of a star, against 1 for every other cell."""
    threads: Threads = None
    """The default is the machine's cores, up to 8. Any number gives the same model."""


class BPRMFSettings(EpochSettings):
    epochs: Count = 85
    learning_rate: Positive = 0.052
    """The size of a gradient step."""
    l2: Penalty = 0.027
    """The penalty on the squared length of the three vectors in a step."""
    init: Literal["normal", "uniform"] = "normal"
    """Normal as in §3.2, or uniform on [0, 1] as in §4.3."""


class LRMFSettings(BPRMFSettings):
    language_weight: Penalty = 0.031
    """How hard a user's vector is pulled toward those of users with similar languages."""
    peers: int = Field(100, ge=1, le=10_000)
    """Users sampled for that pull: the paper's c."""


class NeuralSettings(EpochSettings):
    """What every torch model has."""

    learning_rate: Positive = 0.0063
    """Adam's step size."""
    l2: Penalty = 0.84
    """The penalty on id embeddings: Adam's weight decay is this over the number of pairs."""
    layer_l2: Penalty | None = 0.0
    """The same for encoders and the interaction, over the pairs or 100,000 if that is more.

    None takes it from the data: the fewer pairs there are for each id, the stronger the decay.
    """
    product_l2: Penalty = 0.0
    """A pull on a weighted product's weights toward 1, which is the plain inner product.

    Without it they grow until `l2` has no hold on the scores, or decay until factors are lost.
    """
    batch_size: int = Field(4096, ge=2)
    """Labelled pairs in a step, positive and negative together."""
    min_steps: Count = 20
    """On small data, batches shrink to give an epoch this many steps."""
    max_steps: Count = 200
    """On large data they grow to keep it to this many, since each step updates every weight."""
    negatives: int = Field(1, ge=1, le=1000)
    """Fresh negatives for each positive."""
    loss: Literal["bce", "bpr", "softmax"] = "bce"
    """Pointwise as in the paper (eq. 12), pairwise, or sampled softmax."""
    init: Literal["normal", "uniform"] = "normal"
    """Normal as in §3.2, or uniform on [0, 1] as in §4.3."""
    device: str = Field("cpu", pattern=r"^(cpu|mps|cuda(:\d+)?)$")
    """Where torch trains. A fitted model scores on the processor.

    Only "cpu" is tested, and only there does a seed give the same model each time.
    """


class GMFSettings(NeuralSettings):
    """The defaults above are GMF's."""


class NeuMFSettings(NeuralSettings):
    epochs: Count = 70
    layer_l2: Penalty | None = None
    product_l2: Penalty = 0.03


class PNCFSettings(NeuralSettings):
    epochs: Count = 85
    learning_rate: Positive = 0.0041
    l2: Penalty = 0.81
    layer_l2: Penalty | None = 0.0064
    batch_size: int = Field(2048, ge=2)
    features: tuple[Literal["languages", "actions"], ...] = ()
    """Features taken from the data itself, beside any tables given to `fit`."""
    interaction: Literal["inner", "weighted", "mlp", "custom"] = "inner"
    """Eq. 9. Passing a torch module in its place makes this "custom"."""
    layers: int = Field(3, ge=1, le=16)
    """Layers, each `dim` wide, in a feature's encoder."""
    activation: Literal["relu", "leaky_relu"] = "relu"
    """f in eq. 7. A ReLU unit can get stuck at 0 (see `live_units_`), and a leaky one cannot."""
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
    "RecentKNN": RecentKNNSettings,
    "EASE": EASESettings,
    "IALS": IALSSettings,
    "RepoRanker": RepoRankerSettings,
}
