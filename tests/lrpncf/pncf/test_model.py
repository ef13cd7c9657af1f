import numpy as np
import pandas as pd
import pytest
import torch
from scipy import special

import reprec
from reprec import ConfigError, DataError, ReprecError
from reprec.lrpncf import BPRMF, GMF, LRPNCF, PNCF, NeuMF, evaluate
from reprec.lrpncf.pncf.features import action_feature, language_feature
from reprec.lrpncf.pncf.training import ranking_loss

FAST = {"epochs": 15, "batch_size": 512, "learning_rate": 0.02}


class Bilinear(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.matrix = torch.nn.Parameter(torch.eye(8))

    def forward(self, users, repos):
        return ((users @ self.matrix) * repos).sum(1, keepdim=True)


def test_the_language_vector_keeps_the_commonest(stars):
    counts = language_feature(stars, 2).repos.sum(axis=0)
    assert sorted(counts) == sorted(stars.repo_languages.sum(axis=0))[-2:]


def test_actions_are_shares(stars):
    expected = stars.pairs.groupby("user")[["star", "fork", "contribute"]].mean()
    assert action_feature(stars).users.toarray() == pytest.approx(expected.to_numpy())


def test_losses_on_a_worked_case():
    logits, p = torch.tensor([[2.0], [1.0], [-1.0]]), special.expit
    expected = {
        "bce": -np.log([p(2), 1 - p(1), 1 - p(-1)]).mean(),
        "bpr": -np.log([p(1), p(3)]).mean(),
        "softmax": -np.log(special.softmax([2, 1, -1])[0]),
    }
    assert {kind: ranking_loss(kind, logits).item() for kind in expected} == pytest.approx(expected)


def test_neumf_is_a_weighted_product_plus_a_tower(stars):
    model = NeuMF(dim=4, epochs=2).fit(stars)
    user, repo, w = model.user_vectors_[3], model.repo_vectors_[7], model.interaction_
    hidden = np.concatenate([user[4:], repo[4:]])
    for layer in "first", "second":
        hidden = np.maximum(w[f"mlp.{layer}.weight"] @ hidden + w[f"mlp.{layer}.bias"], 0)
    product = (user[:4] * repo[:4]) @ w["product.weight"] + w["product.bias"]
    expected = product + w["mlp.output"] @ hidden
    assert model._score_rows(np.arange(20))[3, 7] == pytest.approx(expected, abs=1e-6)


def test_gmf_is_lrpncf_without_the_encoder(stars):
    settings = GMF(epochs=2).settings.model_dump()
    plain, bare = GMF(**settings).fit(stars), LRPNCF(features=[], **settings).fit(stars)
    assert np.array_equal(plain.user_vectors_, bare.user_vectors_)
    assert LRPNCF(**settings).fit(stars).user_vectors_.shape[1] == 2 * settings["dim"]


@pytest.mark.parametrize(
    "settings",
    [
        {"interaction": "weighted"},
        {"interaction": "mlp"},
        {"loss": "bpr"},
        {"loss": "softmax", "negatives": 4},
        {"features": ["languages", "actions"], "shared_encoder": True, "init": "uniform"},
    ],
    ids=str,
)
def test_every_option_learns(split, settings):
    model = PNCF(**FAST, **settings).fit(split.train)
    sampled, full = (
        evaluate({"": model}, split, each, negatives=999) for each in ("sampled", "full")
    )
    assert sampled["low"][0] > 2 * 10 / len(model.repos_)
    assert sampled["mean"].tolist() == pytest.approx(full["mean"].tolist(), abs=0.006)


def test_a_feature_table_reaches_repositories_that_nobody_has(stars):
    topic = pd.Series(stars.repos.names).str.extract(r"/(\w+)-")[0]
    new = np.arange(len(topic)) % 5 == 0
    train = stars.select(~new[stars.pairs["repo"]])
    table = pd.DataFrame({"repo": stars.repos.names, "topic": topic})
    model = PNCF(**FAST).fit(train, repo_features={"topic": table})
    scores = model.score(stars.users, stars.repos.names[new])
    scores, liked = scores - scores.mean(axis=0), stars.matrix.toarray()[:, new] > 0
    assert scores[liked].mean() > 0.5 * scores.std()


def test_bad_features_are_refused(stars, lists):
    with pytest.raises(DataError, match="names no user"):
        PNCF().fit(stars, user_features={"team": pd.DataFrame({"id": ["x"], "team": ["y"]})})
    with pytest.raises(DataError, match="for each of 200 ids"):
        PNCF().fit(stars, user_features={"age": np.ones((3, 1))})
    with pytest.raises(ConfigError, match="the data has none"):
        LRPNCF().fit(lists(u="ab", v="a"))
    with pytest.raises(ConfigError, match="`action` column"):
        PNCF(features=["actions"]).fit(lists(u="ab", v="a"))


def test_an_own_interaction_is_trained_on_a_copy_and_passed_to_load(stars, tmp_path):
    module = Bilinear()
    model = PNCF(interaction=module, epochs=2).fit(stars)
    assert torch.equal(module.matrix, torch.eye(8))
    assert not np.array_equal(model.interaction_["module.matrix"], np.eye(8))
    model.save(tmp_path / "model")
    with pytest.raises(ConfigError, match="interaction=module"):
        reprec.load(tmp_path / "model")
    loaded = reprec.load(tmp_path / "model", interaction=Bilinear())
    pd.testing.assert_frame_equal(loaded.recommend("user1"), model.recommend("user1"))


def test_validation_keeps_the_best_epoch(split):
    settings = {"learning_rate": 0.1, "l2": 0, "dim": 32}
    kept = GMF(epochs=20, **settings).fit(split.train, validation=split.validation)
    assert kept.epoch_ == kept.history_["validation"].idxmax() + 1 < 20
    stopped = GMF(epochs=kept.epoch_, **settings).fit(split.train)
    assert np.array_equal(kept.repo_vectors_, stopped.repo_vectors_)


@pytest.mark.parametrize("cls", [GMF, BPRMF])
def test_divergence_raises_and_leaves_no_model(stars, cls):
    model = cls(learning_rate=1e30, epochs=5)
    with pytest.raises(ReprecError, match="diverged"):
        model.fit(stars)
    with pytest.raises(reprec.NotFittedError):
        model.recommend("user1")


def test_a_missing_device_is_a_clear_error(stars):
    with pytest.raises(ConfigError, match="cuda:99 is not available"):
        GMF(device="cuda:99").fit(stars)
