"""Training in torch (§3.5), and scoring with an interaction that is more than a product."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from reprec._core.streams import stream
from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.sampling import Examples
from reprec.lrpncf.factors import initial_vectors
from reprec.lrpncf.pncf.encoder import IdEmbedding, Tower, encoders
from reprec.lrpncf.pncf.features import Feature
from reprec.lrpncf.pncf.interaction import build_interaction
from reprec.lrpncf.recommender import Rows, Scores
from reprec.lrpncf.settings import NeuralSettings

_CACHE_CELLS = 2**20


def ranking_loss(kind: str, logits: Tensor) -> Tensor:
    """The mean loss of `logits`, in which row 0 is positives and the other rows negatives."""
    if kind == "bpr":
        return nn.functional.softplus(logits[1:] - logits[0]).mean()
    if kind == "softmax":
        return -logits.log_softmax(0)[0].mean()
    labels = torch.zeros_like(logits)
    labels[0] = 1
    return nn.functional.binary_cross_entropy_with_logits(logits, labels)  # eq. 11 and 12


class TorchTrainer:
    """Two towers and an interaction, trained with Adam."""

    def __init__(
        self,
        data: Interactions,
        settings: NeuralSettings,
        interaction: Any,
        id_width: int,
        features: Sequence[Feature] = (),
        depth: int = 3,
        shared: bool = False,
    ) -> None:
        self.settings, self.sizes = settings, data.matrix.shape
        self.examples = Examples(data.matrix, settings.negatives, settings.seed)
        rng = np.random.default_rng(settings.seed)

        def free(side: int, width: int) -> nn.Module:
            return IdEmbedding(initial_vectors(rng, self.sizes[side], width, settings.init))

        with isolated(settings.seed):
            parts = [[free(side, id_width)] for side in (0, 1)]
            for feature in features:
                # Facing a feature of the other side alone, a free vector learns a taste for it.
                for side, encoder in enumerate(encoders(feature, settings.dim, depth, shared)):
                    parts[side].append(encoder or free(side, settings.dim))
            self.users, self.repos = Tower(parts[0]), Tower(parts[1])
            width = id_width + settings.dim * len(features)
            self.interaction = build_interaction(interaction, width)
        self.network = nn.ModuleList([self.users, self.repos, self.interaction])
        try:
            self.network.to(settings.device)
        except (AssertionError, RuntimeError) as error:
            raise ConfigError(f"device: {settings.device} is not available ({error}).") from None
        ids = [part.vectors for part in self.network.modules() if isinstance(part, IdEmbedding)]
        rest = [p for p in self.network.parameters() if all(p is not vectors for vectors in ids)]
        # The loss is a mean, so a fixed prior on the weights is a decay that falls with the data.
        # It has a ceiling for the layers, which on small data it would otherwise switch off.
        groups = [
            {"params": ids, "weight_decay": settings.l2 / len(data)},
            {"params": rest, "weight_decay": settings.layer_l2 / max(len(data), 100_000)},
        ][: 2 if rest else 1]
        self.optimiser = torch.optim.Adam(groups, settings.learning_rate, fused=True)

    def epoch(self, number: int) -> float:
        settings = self.settings
        examples = torch.from_numpy(self.examples.draw(number).T.astype(np.int64, order="C"))
        pairs = examples.shape[1]
        size = min(settings.batch_size // (1 + settings.negatives), pairs // settings.min_steps)
        size = max(size, -(-pairs // settings.max_steps))
        total = torch.zeros((), device=settings.device)
        self.network.train()
        with isolated(stream(settings.seed, number)), torch.enable_grad():
            for batch in examples.to(settings.device).split(size, dim=1):
                users = self.users(batch[0])  # (batch, width)
                repos = self.repos(batch[1:].flatten()).view(-1, *users.shape)  # positives first
                loss = ranking_loss(settings.loss, self.interaction(users[None], repos))
                self.optimiser.zero_grad(set_to_none=False)
                loss.backward()
                self.optimiser.step()
                total += loss.detach() * len(users)
        return float(total) / pairs

    def learned(self) -> dict[str, Any]:
        with isolated(), torch.no_grad():
            rows = [torch.arange(size, device=self.settings.device) for size in self.sizes]
            users, repos = self.users(rows[0]), self.repos(rows[1])
        weights = self.interaction.state_dict()
        return {
            "user_vectors_": users.cpu().numpy(),
            "repo_vectors_": repos.cpu().numpy(),
            "interaction_": {name: value.cpu().numpy().copy() for name, value in weights.items()},
        }


def interact(
    interaction: Any,
    weights: dict[str, np.ndarray],
    users: Scores,
    repos: Scores,
    candidates: Rows | None = None,
) -> Scores:
    """Each user's logits for their `candidates`, or for all `repos`, in cache-sized tiles."""
    width, columns = users.shape[1], len(repos) if candidates is None else candidates.shape[1]
    across = min(columns, 8192)
    down = max(_CACHE_CELLS // (across * width), 1)
    scores = torch.empty(len(users), columns, dtype=torch.float32)
    with isolated(), torch.no_grad():
        module = build_interaction(interaction, width).eval()
        module.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
        left, right = torch.from_numpy(users), torch.from_numpy(repos)
        for top in range(0, len(users), down):
            rows = slice(top, top + down)
            for start in range(0, columns, across):
                if candidates is None:
                    tile = right[None, start : start + across]
                else:
                    chosen = torch.from_numpy(candidates[rows, start : start + across]).long()
                    tile = nn.functional.embedding(chosen, right)
                scores[rows, start : start + across] = module(left[rows, None], tile)
    return scores.numpy()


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
