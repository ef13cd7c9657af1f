"""Interactions other than LR-PNCF's own (eq. 9): from two joined vectors to a logit.

Each takes a user's and a repository's vectors along the first axis; the other axes broadcast.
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
        self.weight = nn.Parameter(torch.ones(width))
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        weighted = users * self.weight.view(-1, *[1] * (users.ndim - 1))
        if users.ndim == 3 and users.shape[2] == 1 and repos.shape[1] == 1:
            # Every user meets every repository, which is one matrix product.
            return torch.addmm(self.bias, weighted[:, :, 0].T, repos[:, 0])
        return (weighted * repos).sum(dim=0) + self.bias


class MLP(nn.Module):
    """A tower of two ReLU layers over the joined vectors, each half as wide as the last."""

    def __init__(self, width: int) -> None:
        super().__init__()
        half = max(width // 2, 1)
        self.first = Dense(2 * width, width)
        self.second = Dense(width, half)
        self.output = nn.Parameter(Dense(half, 1).weight.detach()[0])

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        # The first layer is a sum over the two sides, so each vector passes it once, not each pair.
        for_users, for_repos = self.first.weight.chunk(2, dim=1)
        of_users = torch.addmm(self.first.bias[:, None], for_users, users.flatten(1))
        of_repos = for_repos @ repos.flatten(1)
        hidden = (of_users.view(users.shape) + of_repos.view(repos.shape)).relu_()
        last = self.second(hidden.flatten(1)).relu_()
        return (self.output @ last).view(hidden.shape[1:])


class Fusion(nn.Module):
    """NeuMF (He et al., 2017): a weighted product of the first third, and an MLP of the rest."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.sizes = [width // 3, width - width // 3]
        self.product = WeightedProduct(self.sizes[0])
        self.mlp = MLP(self.sizes[1])

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        user_factors, user_inputs = users.split(self.sizes)
        repo_factors, repo_inputs = repos.split(self.sizes)
        return self.product(user_factors, repo_factors) + self.mlp(user_inputs, repo_inputs)


class Custom(nn.Module):
    """A copy of the caller's module, which is given two (pairs, width) tensors."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = copy.deepcopy(module)

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        users, repos = torch.broadcast_tensors(users, repos)
        pairs = users.shape[1:]
        logits = self.module(users.flatten(1).T.contiguous(), repos.flatten(1).T.contiguous())
        if logits.numel() != pairs.numel():
            raise ConfigError(
                f"The interaction gave the shape {tuple(logits.shape)} for "
                f"{pairs.numel()} pairs. Return one logit for each pair."
            )
        return logits.reshape(pairs)


def build_interaction(kind: str | nn.Module, width: int) -> nn.Module:
    """The interaction of that name, for vectors of `width`, or the caller's own."""
    if isinstance(kind, nn.Module):
        return Custom(kind)
    if kind == "inner":
        return InnerProduct()
    return {"weighted": WeightedProduct, "mlp": MLP, "fusion": Fusion}[kind](width)
