"""Scoring with an interaction that is more than a product, which needs torch."""

from typing import Any

import numpy as np
import torch
from torch import nn

from reprec.lrpncf.pncf.interaction import build_interaction
from reprec.lrpncf.pncf.training import isolated
from reprec.lrpncf.recommender import Rows, Scores

_CACHE_CELLS = 2**20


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
