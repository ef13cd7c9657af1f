"""The torch module against the paper's equations, and as a fitted or loaded model holds it."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy import special
from sklearn.base import clone

import reprec
from reprec.lrpncf import GMF, LRPNCF, PNCF, NeuMF


class Scaled(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.ones(()))

    def forward(self, users, repos):
        return self.scale * (users * repos).sum(1)


def array(tensor):
    return tensor.detach().numpy()


def assert_network_scores_as_the_model(model):
    users, repos = torch.arange(len(model.users_)), torch.arange(len(model.repos_))
    logits = array(model.network_(users[:, None], repos[None]))
    assert np.allclose(logits, model.score(model.users_, model.repos_), atol=1e-5)


def by_the_equations(ids, encoder, preferences, rows):
    p = preferences[rows].T  # eq. 6
    for layer in encoder.layers:
        p = np.maximum(array(layer.weight) @ p + array(layer.bias)[:, None], 0)  # eq. 7
    return np.vstack([array(ids(torch.tensor(rows))), p])  # eq. 8


@pytest.mark.parametrize("width", [5, 300], ids=["dense", "sparse"])
@pytest.mark.parametrize("rows", [[4, 0], [0, 1, 2, 3, 4, 5, 5, 0]], ids=["few", "repeated"])
def test_forward_is_equations_6_to_11(stars, width, rows):
    three = np.random.default_rng(0).random((3, width)).round(1)
    of_users, of_repos = (three[np.arange(size) % 3] for size in stars.matrix.shape)
    model = PNCF(dim=16, epochs=1)
    model.fit(stars, user_features={"x": of_users}, repo_features={"x": of_repos})
    network, users, repos = model.network_, rows, rows[::-1]
    a_u = by_the_equations(network.user_ids, network.user_encoders[0], of_users, users)
    a_i = by_the_equations(network.repo_ids, network.repo_encoders[0], of_repos, repos)
    expected = special.expit((a_u * a_i).sum(axis=0))  # eq. 10 and 11
    chances = network.probability(torch.tensor(users), torch.tensor(repos))
    assert array(chances) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "model",
    [LRPNCF(), LRPNCF(shared_encoder=True), LRPNCF(interaction="mlp"), GMF(), NeuMF()],
    ids=repr,
)
def test_a_loaded_model_has_the_network_of_the_kept_epoch(split, model, tmp_path):
    model.set_params(epochs=4, learning_rate=0.1).fit(split.train, split.validation)
    assert_network_scores_as_the_model(model)
    model.save(tmp_path / "model")
    assert_network_scores_as_the_model(reprec.load(tmp_path / "model"))


def test_a_feature_of_one_side_faces_a_free_vector(stars):
    ages = np.arange(len(stars.users))[:, None] / 100
    assert_network_scores_as_the_model(LRPNCF(epochs=2).fit(stars, user_features={"age": ages}))


@pytest.mark.parametrize("name", ["LRPNCF", "PNCF", "GMF", "NeuMF"])
def test_a_model_of_format_1_has_a_network(name, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "stored" / "format-1.zip") as archive:
        model = reprec.load(archive.extract(f"{name}.reprec", tmp_path))
    assert_network_scores_as_the_model(model)
    model.save(tmp_path / "again")
    assert_network_scores_as_the_model(reprec.load(tmp_path / "again"))


@pytest.mark.parametrize("shared", [True, False])
def test_an_encoder_is_shared_only_on_request(stars, shared):
    network = LRPNCF(epochs=1, shared_encoder=shared).fit(stars).network_
    assert (network.user_encoders[0].layers is network.repo_encoders[0].layers) == shared


def test_the_network_follows_each_epoch_and_needs_a_fit(stars):
    LRPNCF(epochs=2).fit(stars, after_epoch=assert_network_scores_as_the_model)
    with pytest.raises(reprec.NotFittedError):
        _ = LRPNCF().network_


def test_an_own_interaction_is_a_parameter_like_any_other(stars):
    module = Scaled()
    model = clone(PNCF(interaction=module, epochs=1)).set_params(dim=4).fit(stars)
    assert model.get_params()["interaction"] is module
    assert_network_scores_as_the_model(model)
    model.set_params(interaction=Scaled())
    with pytest.raises(reprec.NotFittedError):
        model.recommend("user1")
    assert model.set_params(interaction="mlp").get_params()["interaction"] == "mlp"
