"""The interaction layer (§3.3): from a user's and a repository's vector to a logit.

Each module takes two arrays of vectors that broadcast against each other and have three axes.
"""

import copy

import torch
from torch import Tensor, nn

from reprec.errors import ConfigError
from reprec.lrpncf.pncf.layers import Dense
from reprec.lrpncf.pncf.network import InnerProduct


class WeightedProduct(nn.Module):
    """The inner product with a learned weight for each dimension, and a bias."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(torch.ones(width)), nn.Parameter(torch.zeros(()))

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        return _product(users * self.weight, repos) + self.bias


class MLP(nn.Module):
    """A tower of two ReLU layers over the joined vectors, each half as wide as the last."""

    def __init__(self, width: int) -> None:
        super().__init__()
        half = max(width // 2, 1)
        self.first, self.second = Dense(2 * width, width), Dense(width, half)
        self.output = nn.Parameter(Dense(half, 1).weight.detach()[0])

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        # The first layer is a sum over the two sides, so each vector passes it once, not each pair.
        for_users, for_repos = self.first.weight.chunk(2, dim=1)
        left, right = nn.functional.linear(users, for_users, self.first.bias), repos @ for_repos.T
        if _is_grid(users, repos):  # the sum is faster along the repositories than along the units
            columns = (left.movedim(-1, 0).contiguous() + right.movedim(-1, 0).contiguous()).relu_()
        else:
            columns = (left + right).relu_().movedim(-1, 0)
        return (self.output @ self.second(columns.flatten(1)).relu_()).view(columns.shape[1:])


class Fusion(nn.Module):
    """NeuMF (He et al., 2017): a weighted product of the first third, and an MLP of the rest."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sizes = [width // 3, width - width // 3]
        self.product, self.mlp = WeightedProduct(self.sizes[0]), MLP(self.sizes[1])

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        user_parts, repo_parts = users.split(self.sizes, -1), repos.split(self.sizes, -1)
        return self.product(user_parts[0], repo_parts[0]) + self.mlp(user_parts[1], repo_parts[1])


class Custom(nn.Module):
    """A copy of the caller's module, which is given two (pairs, width) arrays."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = copy.deepcopy(module)

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        users, repos = torch.broadcast_tensors(users, repos)
        logits = self.module(users.flatten(0, -2), repos.flatten(0, -2))
        if logits.numel() != users.shape[:-1].numel():
            raise ConfigError(
                f"The interaction gave the shape {tuple(logits.shape)} for "
                f"{users.shape[:-1].numel()} pairs. Return one logit for each pair."
            )
        return logits.reshape(users.shape[:-1])


def build_interaction(kind: str | nn.Module, width: int) -> nn.Module:
    """The interaction of that name, for vectors of `width`, or the caller's own."""
    if isinstance(kind, nn.Module):
        return Custom(kind)
    sized = {"weighted": WeightedProduct, "mlp": MLP, "fusion": Fusion}
    return InnerProduct() if kind == "inner" else sized[kind](width)


def _product(users: Tensor, repos: Tensor) -> Tensor:
    return users[:, 0] @ repos[0].T if _is_grid(users, repos) else (users * repos).sum(-1)


def _is_grid(users: Tensor, repos: Tensor) -> bool:
    """Whether every user meets every repository."""
    return users.ndim == 3 and users.shape[1] == 1 == repos.shape[0]
