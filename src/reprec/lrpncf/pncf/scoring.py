"""Scoring with an interaction that is more than a product, which needs torch."""

from typing import Any

import numpy as np
import torch

from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.pncf.interaction import build_interaction
from reprec.lrpncf.pncf.layers import take_columns
from reprec.lrpncf.pncf.training import isolated

_TILE_CELLS = 2**19
"""Pairs times width in one tile: 2 MB, so that a layer's output is still cached for the next."""
_TILE_REPOS = 8192
"""The widest tile. A large catalogue is cut up, so that a tile still holds several users."""


def interact(
    interaction: Any,
    weights: dict[str, np.ndarray],
    users: Scores,
    repos: Scores,
    candidates: Rows | None = None,
) -> Scores:
    """The logits of each row of `users` for its own row of `candidates`, or for all `repos`."""
    width = users.shape[1]
    columns = len(repos) if candidates is None else candidates.shape[1]
    tile_repos = min(columns, _TILE_REPOS)
    tile_users = max(_TILE_CELLS // (tile_repos * width), 1)
    scores = torch.empty(len(users), columns, dtype=torch.float32)
    with isolated(), torch.no_grad():
        module = build_interaction(interaction, width).eval()
        module.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
        user_columns = torch.from_numpy(users).T.contiguous()
        repo_columns = torch.from_numpy(repos).T.contiguous()
        for top in range(0, len(users), tile_users):
            down = slice(top, top + tile_users)
            for left in range(0, columns, tile_repos):
                across = slice(left, left + tile_repos)
                if candidates is None:
                    tile = repo_columns[:, None, across]
                else:
                    tile = take_columns(repo_columns, torch.tensor(candidates[down, across]).long())
                scores[down, across] = module(user_columns[:, down, None], tile)
    return scores.numpy()
