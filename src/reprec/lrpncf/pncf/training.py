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
from reprec.lrpncf.pncf.architecture import Architecture
from reprec.lrpncf.pncf.building import learned_arrays, new_network
from reprec.lrpncf.pncf.layers import Embedding
from reprec.lrpncf.pncf.network import cross_entropy
from reprec.lrpncf.settings import NeuralSettings

_MIN_PAIRS_FOR_LAYERS = 100_000
"""On less data the layers' decay grows no further, since it would switch them off."""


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
        groups = _decay_groups(self.network, settings, len(data))
        self.optimiser = torch.optim.Adam(groups, settings.learning_rate, fused=True)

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
                self.optimiser.zero_grad(set_to_none=False)
                loss.backward()
                self.optimiser.step()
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


def _decay_groups(network: nn.Module, settings: NeuralSettings, pairs: int) -> list[dict[str, Any]]:
    """The loss is a mean, so a fixed prior on the weights is a decay that falls with the data."""
    embeddings = [part.vectors for part in network.modules() if isinstance(part, Embedding)]
    taken = {id(vectors) for vectors in embeddings}
    layers = [weights for weights in network.parameters() if id(weights) not in taken]
    groups = [{"params": embeddings, "weight_decay": settings.l2 / pairs}]
    if layers:
        decay = settings.layer_l2 / max(pairs, _MIN_PAIRS_FOR_LAYERS)
        groups.append({"params": layers, "weight_decay": decay})
    return groups


@contextmanager
def isolated(seed: int = 0) -> Iterator[None]:
    """Run torch on one thread and its own random stream, and then restore the caller's.

    The tensors are too small to gain from more threads, and sums would vary with their number.
    """
    threads, dtype = torch.get_num_threads(), torch.get_default_dtype()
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
