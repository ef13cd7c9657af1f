"""Making a network from settings, and moving its weights to and from a model's plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from reprec.errors import ConfigError
from reprec.lrpncf.factors import initial_vectors
from reprec.lrpncf.pncf.architecture import Architecture
from reprec.lrpncf.pncf.features import Feature
from reprec.lrpncf.pncf.interaction import build_interaction
from reprec.lrpncf.pncf.layers import Dense, Embedding
from reprec.lrpncf.pncf.network import PNCFNetwork, PreferenceEncoder

_ACTIVATIONS = {"relu": nn.ReLU, "leaky_relu": nn.LeakyReLU}


def new_network(
    architecture: Architecture, users: int, repos: int, init: str, seed: int
) -> PNCFNetwork:
    """A network before training. `seed` draws its embeddings, and torch's generator its layers."""
    rng = np.random.default_rng(seed)

    def embedding(ids: int, width: int) -> Embedding:
        return Embedding(initial_vectors(rng, ids, width, init))

    user_ids = embedding(users, architecture.id_width)
    repo_ids = embedding(repos, architecture.id_width)
    user_encoders, repo_encoders = [], []
    for feature in architecture.features:
        for_users, for_repos = _encoders(feature, architecture)
        # Facing a feature of the other side alone, a free vector learns a taste for it.
        user_encoders.append(for_users or embedding(users, architecture.id_width))
        repo_encoders.append(for_repos or embedding(repos, architecture.id_width))
    interaction = build_interaction(architecture.interaction, architecture.width)
    return PNCFNetwork(user_ids, repo_ids, user_encoders, repo_encoders, interaction)


@torch.no_grad()
def learned_arrays(network: PNCFNetwork) -> dict[str, Any]:
    """A copy of what `network` has learned, as the attributes of a model."""
    user_parts, repo_parts = _parts(network)
    return {
        "user_vectors_": _every_vector(user_parts, network.user_ids),
        "repo_vectors_": _every_vector(repo_parts, network.repo_ids),
        "encoders_": {name: _as_array(value) for name, value in _encoder_weights(network).items()},
        "interaction_": {
            name: _as_array(value) for name, value in network.interaction.state_dict().items()
        },
    }


@torch.no_grad()
def restored_network(architecture: Architecture, learned: dict[str, Any]) -> PNCFNetwork:
    """The network whose `learned_arrays` these are."""
    sides = learned["user_vectors_"], learned["repo_vectors_"]
    network = new_network(architecture, len(sides[0]), len(sides[1]), init="normal", seed=0)
    for parts, vectors in zip(_parts(network), sides, strict=True):
        for part, own in zip(parts, np.split(vectors, len(parts), axis=1), strict=True):
            if isinstance(part, Embedding):
                part.weight.copy_(torch.tensor(own).T)
    for name, weight in _encoder_weights(network).items():
        weight.copy_(torch.tensor(learned["encoders_"][name]))
    weights = {name: torch.tensor(value) for name, value in learned["interaction_"].items()}
    network.interaction.load_state_dict(weights)
    return network.eval()


def _encoders(feature: Feature, architecture: Architecture) -> list[PreferenceEncoder | None]:
    """The users' and the repositories' encoder of `feature`; None for a side without it."""
    sides = feature.users, feature.repos
    widths = {vectors.shape[1] for vectors in sides if vectors is not None}
    if architecture.shared_encoder and len(widths) > 1:
        raise ConfigError("shared_encoder needs a feature to have the same columns on both sides.")
    encoders: list[PreferenceEncoder | None] = []
    dim, layers = architecture.id_width, None
    for vectors in sides:
        if vectors is None:
            encoders.append(None)
            continue
        if layers is None or not architecture.shared_encoder:
            inputs = [vectors.shape[1]] + [dim] * (architecture.layers - 1)
            layers = nn.ModuleList(Dense(width, dim) for width in inputs)
        encoders.append(PreferenceEncoder(vectors, layers, _ACTIVATIONS[architecture.activation]()))
    return encoders


def _parts(network: PNCFNetwork) -> tuple[list[nn.Module], list[nn.Module]]:
    """The modules that eq. 8 joins, for users and for repositories."""
    return [network.user_ids, *network.user_encoders], [network.repo_ids, *network.repo_encoders]


def _every_vector(parts: Sequence[nn.Module], ids: Embedding) -> np.ndarray:
    rows = torch.arange(ids.weight.shape[1], device=ids.weight.device)
    return torch.cat([part(rows) for part in parts]).T.contiguous().cpu().numpy()


def _encoder_weights(network: PNCFNetwork) -> dict[str, nn.Parameter]:
    """By side, feature, layer and kind: "users.0.2.bias". Stored files hold these names."""
    weights: dict[str, nn.Parameter] = {}
    for side, encoders in ("users", network.user_encoders), ("repos", network.repo_encoders):
        for number, encoder in enumerate(encoders):
            if isinstance(encoder, PreferenceEncoder):
                weights.update(encoder.layers.named_parameters(prefix=f"{side}.{number}"))
    return weights


def _as_array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().cpu().numpy().copy()
