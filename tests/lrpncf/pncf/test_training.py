"""The optimiser against torch's own, and encoders that die in training."""

import copy

import numpy as np
import pytest
import torch

from reprec.lrpncf import LRPNCF, NeuMF
from reprec.lrpncf.pncf.adam import Adam, Group


def test_adam_steps_as_torchs_does_on_the_penalised_loss():
    generator = torch.Generator().manual_seed(0)
    ours = [torch.randn(3, 2, generator=generator, requires_grad=True) for _ in range(2)]
    theirs = copy.deepcopy(ours)
    mine = Adam([Group(ours[:1], decay=0.3), Group(ours[1:], decay=0.1, pull=2)], 0.05)
    oracle = torch.optim.Adam(theirs, 0.05, foreach=False)
    for _ in range(20):
        mine.step((ours[0].T @ ours[1]).sin().sum())
        first, second = theirs
        penalty = 0.3 * first.square() + 0.1 * second.square() + 2 * (second - 1).square()
        oracle.zero_grad()
        ((first.T @ second).sin().sum() + penalty.sum() / 2).backward()
        oracle.step()
    torch.testing.assert_close(ours, theirs)


def test_neumf_keeps_its_product_under_a_decay_that_would_remove_it(stars):
    settings = {"epochs": 10, "learning_rate": 0.02, "l2": 50}
    held, free = (NeuMF(**settings, **more).fit(stars) for more in ({}, {"product_l2": 0}))
    assert held.interaction_["product.weight"].min() > 0.8
    assert np.abs(free.interaction_["product.weight"]).max() < 0.2


def test_a_unit_lives_where_it_varies(stars):
    model = LRPNCF(dim=4, epochs=2, activation="leaky_relu").fit(stars)
    assert model.history_["live_units"].iloc[-1] == model.live_units_.loc["languages", "both"]
    model.user_vectors_[:, 4:] = np.outer(np.arange(len(stars.users)), [1, 1, 1, 0]) + 5
    model.repo_vectors_[:, 4:] = np.outer(np.arange(len(stars.repos)), [0, 0, 1, 1])
    assert model.live_units_.loc["languages"].to_dict() == {"users": 3, "repos": 2, "both": 1}


def test_a_dead_encoder_is_reported(stars):
    with pytest.warns(UserWarning, match="encoder of 'languages' is dead"):
        model = LRPNCF(epochs=15, learning_rate=0.02, layer_l2=1e6).fit(stars)
    assert model.live_units_.loc["languages", "both"] == 0
