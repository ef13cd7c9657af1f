"""LR-PNCF as one torch module, to be read beside §3 of the paper and its Figure 2."""

from collections.abc import Sequence

import torch
from scipy import sparse
from torch import Tensor, nn

from reprec.lrpncf.pncf.layers import Embedding, PreferenceVectors, concatenate, take_columns


class PNCFNetwork(nn.Module):
    """Id embeddings, an encoder for each feature on each side, and an interaction.

    LR-PNCF has one feature, language preference, and the inner product. GMF has no feature.
    As in the paper, a vector is a column.
    """

    def __init__(
        self,
        user_ids: Embedding,
        repo_ids: Embedding,
        user_encoders: Sequence[nn.Module],
        repo_encoders: Sequence[nn.Module],
        interaction: nn.Module,
    ) -> None:
        super().__init__()
        self.user_ids, self.repo_ids = user_ids, repo_ids
        self.user_encoders = nn.ModuleList(user_encoders)
        self.repo_encoders = nn.ModuleList(repo_encoders)
        self.interaction = interaction

    def forward(self, users: Tensor, repos: Tensor) -> Tensor:
        """The logit q̂ of each pair of rows. The shapes of `users` and `repos` broadcast."""
        # Input layer (§3.1) and embedding layer (§3.2).
        e_u = self.user_ids(users)  # (D, pairs)
        e_i = self.repo_ids(repos)
        p_u = [encoder(users) for encoder in self.user_encoders]  # eq. 4, 6 and 7; (D, pairs)
        p_i = [encoder(repos) for encoder in self.repo_encoders]
        a_u = concatenate([e_u, *p_u])  # eq. 8; (L, pairs)
        a_i = concatenate([e_i, *p_i])
        # Interaction layer (§3.3).
        return self.interaction(a_u, a_i)  # eq. 9, which for LR-PNCF is eq. 10; (pairs,)

    def probability(self, users: Tensor, repos: Tensor) -> Tensor:
        """The output layer (§3.4): ŷ, the chance that a user likes a repository."""
        return torch.sigmoid(self(users, repos))  # eq. 11


class PreferenceEncoder(nn.Module):
    """One side's vectors of one feature, through a feed-forward network (§3.2)."""

    def __init__(
        self, vectors: sparse.csr_array, layers: nn.ModuleList, activation: nn.Module
    ) -> None:
        super().__init__()
        self.preferences, self.layers = PreferenceVectors(vectors), layers
        self.activation = activation

    def forward(self, ids: Tensor) -> Tensor:
        p, columns = self.preferences(ids.flatten())  # eq. 4 and 6; (Y, distinct vectors)
        for layer in self.layers:
            p = self.activation(layer(p))  # eq. 7; (D, distinct vectors)
        if columns is not None:
            p = take_columns(p, columns)  # (D, ids)
        return p.view(len(p), *ids.shape)


class InnerProduct(nn.Module):
    """LR-PNCF's interaction."""

    def forward(self, a_u: Tensor, a_i: Tensor) -> Tensor:
        return (a_u * a_i).sum(dim=0)  # eq. 10


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """Eq. 12 of the sigmoid of `logits` (eq. 11), in one step, so that it cannot overflow."""
    return nn.functional.binary_cross_entropy_with_logits(logits, labels)
