"""Training in torch (§3.5)."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from reprec._core.streams import stream
from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.sampling import Examples
from reprec.lrpncf.pncf.adam import Adam, Group
from reprec.lrpncf.pncf.architecture import Architecture
from reprec.lrpncf.pncf.building import learned_arrays, new_network
from reprec.lrpncf.pncf.interaction import WeightedProduct
from reprec.lrpncf.pncf.layers import Embedding
from reprec.lrpncf.pncf.network import cross_entropy
from reprec.lrpncf.settings import NeuralSettings

_MIN_PAIRS_FOR_LAYERS = 100_000
"""On less data the layers' decay grows no further, since it would switch them off."""
_LAYER_DECAY_AT_ONE_PAIR = 0.035
"""With `layer_l2=None`, the layers' decay is this over the pairs for each user and repository.

Layers overfit through the embeddings of ids with few pairs. This value is about the best on
validation for data with 4 to 40 pairs an id.
"""


def ranking_loss(kind: str, logits: Tensor) -> Tensor:
    """The mean loss of `logits`, in which row 0 is positives and the other rows negatives."""
    if kind == "bpr":
        return nn.functional.softplus(logits[1:] - logits[0]).mean()
    if kind == "softmax":
        return -logits.log_softmax(0)[0].mean()
    labels = torch.zeros_like(logits)
    labels[0] = 1
    return cross_entropy(logits, labels)


class TorchTrainer:
    """One fit of a network, with Adam."""

    def __init__(
        self, data: Interactions, settings: NeuralSettings, architecture: Architecture
    ) -> None:
        self.settings = settings
        self.examples = Examples(data.matrix, settings.negatives, settings.seed)
        with isolated(settings.seed):
            users, repos = data.matrix.shape
            self.network = new_network(architecture, users, repos, settings.init, settings.seed)
        try:
            self.network.to(settings.device).train()
        except (AssertionError, RuntimeError) as error:
            raise ConfigError(f"device: {settings.device} is not available ({error}).") from None
        self.optimiser = Adam(_groups(self.network, settings, data), settings.learning_rate)

    def epoch(self, number: int) -> float:
        """Train on every pair once, and return the mean loss."""
        settings = self.settings
        examples = torch.from_numpy(self.examples.draw(number).T.astype(np.int64, order="C"))
        pairs = examples.shape[1]
        total = torch.zeros((), device=settings.device)
        with isolated(stream(settings.seed, number)), torch.enable_grad():
            for batch in examples.to(settings.device).split(self._batch_pairs(pairs), dim=1):
                users, repos = batch[:1], batch[1:]  # (1, pairs), and (1 + negatives, pairs)
                loss = ranking_loss(settings.loss, self.network(users, repos))
                self.optimiser.step(loss)
                total += loss.detach() * batch.shape[1]
        return float(total) / pairs

    def learned(self) -> dict[str, Any]:
        """A copy of the model's learned attributes as they stand."""
        with isolated():
            return learned_arrays(self.network)

    def _batch_pairs(self, pairs: int) -> int:
        """The positive pairs in a step."""
        settings = self.settings
        size = min(settings.batch_size // (1 + settings.negatives), pairs // settings.min_steps)
        return max(size, math.ceil(pairs / settings.max_steps))


def _groups(network: nn.Module, settings: NeuralSettings, data: Interactions) -> list[Group]:
    """The loss is a mean, so a fixed prior on the weights is a decay that falls with the data."""
    parts = list(network.modules())
    embeddings: list[Tensor] = [part.weight for part in parts if isinstance(part, Embedding)]
    products: list[Tensor] = [part.weight for part in parts if isinstance(part, WeightedProduct)]
    taken = {id(weight) for weight in embeddings + products}
    layers: list[Tensor] = [
        weight
        for weight in network.parameters()
        if weight.requires_grad and id(weight) not in taken
    ]
    if settings.layer_l2 is None:
        layer_decay = _LAYER_DECAY_AT_ONE_PAIR * (len(data.users) + len(data.repos)) / len(data)
    else:
        layer_decay = settings.layer_l2 / max(len(data), _MIN_PAIRS_FOR_LAYERS)
    return [
        Group(embeddings, settings.l2 / len(data)),
        Group(products, layer_decay, settings.product_l2),
        Group(layers, layer_decay),
    ]


@contextmanager
def isolated(seed: int = 0) -> Iterator[None]:
    """Run torch on one thread and its own random stream, and then restore the caller's.

    The tensors are too small to gain from more threads, and sums would vary with their number.
    """
    threads, dtype = torch.get_num_threads(), torch.get_default_dtype()
    # torch has no getter for this mode, but in it a denormal number times 1 is 0.
    flushing = bool(torch.tensor(1e-40, dtype=torch.float32) * 1 == 0)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        torch.set_num_threads(1)
        torch.set_default_dtype(torch.float32)
        torch.set_flush_denormal(True)  # decayed weights get this small, and then slow
        try:
            yield
        finally:
            torch.set_flush_denormal(flushing)
            torch.set_default_dtype(dtype)
            torch.set_num_threads(threads)
