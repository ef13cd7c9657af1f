"""Each baseline against a direct computation."""

import numpy as np
import pandas as pd
import pytest
import torch

from reprec.lrpncf import BPRMF, EASE, IALS, LRMF, Interactions, ItemKNN, PopN, Trending
from reprec.lrpncf.baselines.bpr import _descend


def everything(model):
    return model.score(model.users_, model.repos_)


def test_popularity_counts_every_user(lists):
    assert PopN().fit(lists(u="a", v="a", w="ab")).score("u", ["a", "b"]).tolist() == [[3, 1]]


def test_a_count_is_given_as_the_reason(lists):
    data = lists(u="a", v="ab", w="abc").without_order()
    reasons = [model.fit(data).recommend("u", why=True)["reason"] for model in (PopN(), Trending())]
    assert reasons[0].tolist() == ["2 users starred it", "1 user starred it"]
    assert reasons[1][0] == "2.0 stars, weighted by recency"


def test_trending_halves_by_position_or_by_days(lists):
    data = lists(u="ab", v="cab")
    assert everything(Trending(half_life=1).fit(data))[0].tolist() == [1.5, 0.75, 1]
    assert everything(Trending().fit(data.without_order()))[0].tolist() == [2, 2, 1]
    timed = pd.DataFrame({"user": ["u", "v"], "repo": ["a", "b"], "time": [0, 4 * 86_400]})
    model = Trending(half_life_days=2).fit(Interactions.build(timed))
    assert everything(model)[0].tolist() == [0.25, 1]


def test_one_mistyped_date_does_not_make_every_other_star_old():
    table = pd.DataFrame({"user": range(60), "repo": ["a", "b", "b"] * 20, "time": 1.5e9})
    table.loc[0, "time"] = 4.5e9
    assert everything(Trending().fit(Interactions.from_frame(table)))[0].tolist() == [20, 40]


def test_ease_is_a_ridge_regression_on_the_other_repositories(stars, monkeypatch):
    monkeypatch.setattr("reprec._core.ranking._BLOCK_CELLS", 5000)
    x, model = stars.matrix.toarray().astype(float), EASE(l2=20).fit(stars)
    assert model.exact_
    for repo in 0, 57, 150:
        others = np.delete(x, repo, axis=1)
        gram = others.T @ others + 20 * np.eye(others.shape[1])
        expected = others @ np.linalg.solve(gram, others.T @ x[:, repo])
        assert everything(model)[:, repo] == pytest.approx(expected, abs=1e-4)


def test_ease_past_its_limit_is_close_and_says_so(stars):
    unseen, errors = stars.matrix.toarray() == 0, []
    exact = everything(EASE(l2=100).fit(stars))[unseen]
    for limit in 40, 80, 160:
        rough = EASE(l2=100, exact_limit=limit).fit(stars)
        assert not rough.exact_ and rough.precision_.shape == (limit, limit)
        errors.append(np.linalg.norm(everything(rough)[unseen] - exact) / np.linalg.norm(exact))
    assert errors[0] > errors[1] > errors[2] and errors[2] < 0.05


def test_ials_reaches_the_weighted_least_squares_solution(stars):
    model = IALS(dim=6, l2=3, confidence=5, epochs=60).fit(stars)
    x, users, repos = stars.matrix.toarray(), model.user_vectors_, model.repo_vectors_
    errors = (1 + 4 * x) * (x - users @ repos.T)
    assert errors @ repos == pytest.approx(3 * users, abs=0.02)
    assert errors.T @ users == pytest.approx(3 * repos, abs=0.2)
    loss = (errors * (x - users @ repos.T)).sum() + 3 * ((users**2).sum() + (repos**2).sum())
    assert model.history_["loss"].iloc[-1] == pytest.approx(loss / len(stars), rel=1e-3)
    assert model._fold_in(stars.matrix) == pytest.approx(users, abs=1e-3)


def test_ials_is_the_same_on_any_number_of_threads(stars, monkeypatch):
    monkeypatch.setattr("reprec.lrpncf.baselines.ials._ROWS_AT_ONCE", 7)
    one, three = (IALS(dim=8, threads=threads).fit(stars) for threads in (1, 3))
    assert np.array_equal(one.user_vectors_, three.user_vectors_)


@pytest.mark.parametrize("model", [ItemKNN(), EASE(), EASE(exact_limit=50), IALS(dim=8)], ids=repr)
def test_reasons_of_the_model_add_up_to_its_scores(stars, model):
    history, repos = stars.matrix[[4]], np.arange(30)
    parts = model.fit(stars)._contributions(history.indices, repos)
    assert parts.sum(axis=0) == pytest.approx(model._score_histories(history)[0, repos], abs=1e-5)


def test_bpr_steps_follow_autograd_also_when_rows_repeat():
    rng = np.random.default_rng(0)
    ours = [rng.normal(size=shape).astype(np.float32) for shape in ((2, 4), (3, 4), (3,))]
    users, repos, biases = theirs = [torch.tensor(part, requires_grad=True) for part in ours]
    triples, optimiser = [(0, 1, 2), (0, 1, 2), (1, 2, 0)], torch.optim.SGD(theirs, 0.1)
    for u, i, j in triples:
        margin = users[u] @ (repos[i] - repos[j]) + biases[i] - biases[j]
        size = sum((part**2).sum() for part in (users[u], repos[[i, j]], biases[[i, j]]))
        optimiser.zero_grad()
        (0.05 / 2 * size - torch.nn.functional.logsigmoid(margin)).backward()
        optimiser.step()
    _descend(np.array(triples, np.int32), *ours, np.float32(0.1), np.float32(0.05))
    for mine, expected in zip(ours, theirs, strict=True):
        assert mine == pytest.approx(expected.detach().numpy(), abs=1e-5)


def test_lrmf_is_bprmf_with_a_pull_between_users(stars):
    settings = BPRMF(epochs=20).settings.model_dump()
    plain = BPRMF(**settings).fit(stars).user_vectors_
    free, pulled = (LRMF(language_weight=w, **settings).fit(stars).user_vectors_ for w in (0, 1))
    assert np.array_equal(free, plain)
    assert pulled.std(axis=0).sum() < 0.5 * plain.std(axis=0).sum()


def test_only_the_most_starred_vectors_are_similar(stars, monkeypatch):
    monkeypatch.setattr("reprec.lrpncf.factors._MAX_SIMILAR_REPOS", 20)
    common = stars.repos.names[np.argsort(-stars.matrix.sum(axis=0), kind="stable")[:20]]
    found = IALS(dim=8, l2=1).fit(stars).similar(common[0], n=50)
    assert set(found["repo"]) == set(common[1:])
