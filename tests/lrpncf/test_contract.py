"""What every model promises."""

import json
import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import reprec
from reprec import ConfigError, DataError, NotFittedError, ReprecError, UnknownIdError, lrpncf
from reprec._core.storage import digest
from reprec.lrpncf import Interactions, evaluate
from reprec.lrpncf.factors import FactorModel
from reprec.lrpncf.settings import MODELS

ODD = [
    "007",
    "7",
    "7.0",
    "1e3",
    "NA",
    "null",
    "nan",
    "None",
    "9007199254740993",
    "a b\tc",
    "Jürgen",
]
each_model = pytest.mark.parametrize("name", MODELS)


def make(name, epochs=2, **settings):
    fields = MODELS[name].model_fields
    small = {"epochs": epochs, "batch_size": 512, "dim": 8} | settings
    return getattr(lrpncf, name)(**{key: value for key, value in small.items() if key in fields})


@pytest.fixture(scope="module", params=MODELS)
def model(request, split):
    return make(request.param, epochs=15).fit(split.train)


@pytest.fixture(scope="module")
def odd():
    rows = [(user, ODD[(at + step) % 11]) for at, user in enumerate(ODD) for step in range(8)]
    languages = pd.DataFrame({"repo": ODD, "language": ["C", "Go"] * 5 + ["C"]})
    return Interactions.build(pd.DataFrame(rows, columns=["user", "repo"]), languages)


def test_it_beats_chance(model, split):
    assert evaluate({"model": model}, split)["low"][0] > 10 / 101


def test_a_list_is_the_best_unseen_scores(model, split):
    scores = pd.Series(model.score("user1", model.repos_)[0], model.repos_.names)
    unseen = scores.drop(split.train.to_frame().query("user == 'user1'")["repo"])
    found = model.recommend("user1", n=5)
    assert list(found) == ["rank", "repo", "score"]
    assert found["rank"].tolist() == [1, 2, 3, 4, 5]
    assert found["score"].tolist() == pytest.approx(unseen.nlargest(5).tolist(), rel=1e-5)
    assert found["score"].tolist() == pytest.approx(unseen[found["repo"]].tolist(), rel=1e-5)


def test_many_users_at_once(model):
    lists = model.recommend(["user2", "user1"], n=3)
    assert lists["user"].tolist() == ["user2"] * 3 + ["user1"] * 3
    assert lists["repo"][3:].tolist() == model.recommend("user1", n=3)["repo"].tolist()
    assert list(model.recommend([], why=True)) == [*lists, "reason", "reason_kind"]


def test_candidates_score_as_rows_do(model):
    if not isinstance(model, FactorModel):
        pytest.skip("It scores whole rows only.")
    users, candidates = np.array([3, 1]), np.array([[5, 0, 9], [2, 2, 7]], np.int32)
    expected = np.take_along_axis(model._score_rows(users), candidates, axis=1)
    assert model._score_candidates(users, candidates) == pytest.approx(expected, abs=1e-5)


def test_filters(model):
    best = model.recommend("user1", n=3)["repo"].tolist()
    assert model.recommend("user1", n=2, exclude=[best[0], "no/such"])["repo"].tolist() == best[1:]
    rows = model.repos_.rows(model.recommend("user1", language="python")["repo"])
    assert len(rows) == model.repo_languages_[rows][:, model.languages_.rows("Python")].sum() == 10


def test_reasons_name_only_what_the_user_starred(model, split):
    own = set(split.train.to_frame().query("user == 'user1'")["repo"])
    found = model.recommend("user1", why=True)
    named = set(found["reason"].str.findall(r"owner\d+/\w+-\d+").sum())
    assert set(found["reason_kind"]) <= {"model", "evidence"}
    assert named <= own and bool(named) == model._personal


def test_newcomers(model, split):
    task_users = split.test.to_frame()[["user", "repo"]].values[:60]
    histories = split.train.to_frame().groupby("user")["repo"].agg(list)
    hits = 0
    for user, wanted in task_users:
        found = set(model.recommend_for(histories[user], n=20)["repo"])
        assert len(found) == 20 and not found & set(histories[user])
        hits += wanted in found
    assert hits > 60 * 20 / len(model.repos_)
    rows = model.repos_.rows(model.recommend_for(languages=["Java"], n=3, why=True)["repo"])
    assert model.repo_languages_[rows][:, model.languages_.rows("Java")].sum() == 3
    with pytest.warns(UserWarning, match="1 of 2 as unknown: .no.such"):
        model.recommend_for([model.repos_.names[0], "no/such"])


def test_similar(model):
    repo = model.repos_.names[model._popularity.argmax()]
    if model._personal:
        found = model.similar(repo, 5)
        assert len(found) == 5 and repo not in set(found["repo"])
    else:
        with pytest.raises(ReprecError, match="only counts stars"):
            model.similar(repo)


def test_mistakes_get_clear_errors(model, lists):
    with pytest.raises(UnknownIdError, match="Did you mean 'user1"):
        model.recommend("usr1")
    with pytest.raises(UnknownIdError, match="no/such"):
        model.recommend_for(["no/such"])
    with pytest.raises(ConfigError, match="at least one"):
        model.recommend_for()
    with pytest.raises(ConfigError, match="whole number"):
        model.recommend("user1", n=0)
    with pytest.raises(NotFittedError):
        type(model)().recommend("user1")
    with pytest.raises(DataError, match="from_frame"):
        type(model)().fit(pd.DataFrame())
    if model._personal:
        with pytest.raises(DataError, match="too small"):
            type(model)().fit(lists(u="ab"))


@each_model
def test_a_short_list_is_not_padded(name, odd):
    assert len(make(name).fit(odd).recommend("007", n=10)) == 3


@each_model
def test_fitting_again_forgets_the_first_data(name, stars, odd):
    used = make(name).fit(stars)
    used.recommend("user1", why=True)
    found = used.fit(odd).recommend("7", why=True)
    pd.testing.assert_frame_equal(found, make(name).fit(odd).recommend("7", why=True))


@each_model
def test_the_test_pairs_do_not_reach_training(name, stars):
    split = stars.leave_one_out(newest=True)
    swapped, unseen = stars.pairs.copy(), stars.matrix.toarray().argmin(axis=1)
    newest = swapped["position"].eq(0) & swapped["user"].isin(split.test.pairs["user"])
    swapped.loc[newest, "repo"] = unseen[swapped["user"][newest]].astype(np.int32)
    swapped = replace(stars, pairs=swapped.sort_values(["user", "repo"], ignore_index=True))
    other = swapped.leave_one_out(newest=True)
    assert not other.test.pairs.equals(split.test.pairs)
    one, two = (make(name).fit(each.train, each.validation)._state() for each in (split, other))
    assert digest(one) == digest(two)


@each_model
def test_the_seed_decides_and_global_state_is_left_alone(name, stars):
    def state():
        legacy = np.random.get_state()[1].tobytes()  # noqa: NPY002
        return random.getstate(), legacy, torch.get_rng_state().tolist(), torch.get_num_threads()

    scores, threads = [], torch.get_num_threads()
    for seed, count in (0, 1), (0, 2), (1, 2):
        torch.set_num_threads(count)
        before = state()
        scores.append(make(name, seed=seed).fit(stars)._score_rows(np.arange(9)).tobytes())
        assert state() == before
    torch.set_num_threads(threads)
    assert scores[0] == scores[1]
    assert (scores[0] != scores[2]) == ("epochs" in MODELS[name].model_fields)


def test_another_process_loads_the_same_lists_and_fits_the_same_model(tmp_path, odd):
    expected = {}
    for name in MODELS:
        fitted = make(name).fit(odd)
        fitted.save(tmp_path / name)
        expected[name] = fitted.recommend(ODD, why=True).values.tolist()
    script = """if True:
        import json, sys, reprec
        from reprec.lrpncf import LRPNCF, simulate
        from reprec._core.storage import digest
        lists = {}
        for name in sorted(sys.argv[1:], key=lambda name: name == "NeuMF"):
            assert "torch" not in sys.modules
            model = reprec.load(name)
            lists[name] = model.recommend(json.loads(%r), why=True).values.tolist()
        print(json.dumps([lists, digest(LRPNCF(epochs=2).fit(simulate(50, 50))._state())]))
    """ % json.dumps(ODD)  # noqa: UP031
    done = subprocess.run(
        [sys.executable, "-c", script, *MODELS],
        cwd=tmp_path,
        env=os.environ | {"PYTHONHASHSEED": "123"},
        stdout=subprocess.PIPE,
        check=True,
    )
    here = digest(lrpncf.LRPNCF(epochs=2).fit(lrpncf.simulate(50, 50))._state())
    assert json.loads(done.stdout) == [expected, here]


def test_a_truncated_file_is_a_clear_error(model, tmp_path):
    path = tmp_path / "model.reprec"
    model.save(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(DataError, match="cut short"):
        reprec.load(path)


@each_model
def test_data_with_nothing_left_to_recommend_is_refused(name, lists):
    with pytest.raises(DataError, match="Every user has every repository"):
        make(name).fit(lists(u="abc", v="abc", w="cab"))
