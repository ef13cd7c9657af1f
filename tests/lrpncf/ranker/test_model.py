"""RepoRanker as a whole. test_contract.py has what it shares with every model."""

import numpy as np
import pytest

from reprec import ConfigError, load
from reprec.lrpncf import EASE, Interactions, ItemKNN, RepoRanker, Trending, evaluate, simulate
from reprec.lrpncf.data.slices import take_slice
from reprec.lrpncf.experiment.ranker_newcomers import Newcomers
from reprec.lrpncf.ranker.lists import StarLists
from reprec.lrpncf.ranker.reasons import star_effects

CHEAP = {"rounds": 1, "epochs": 1, "round_users": 20}


@pytest.fixture(scope="module")
def model(stars):
    return RepoRanker(rounds=2, shortlist=100).fit(stars)


def ndcg(split, **models):
    fitted = {name: model.fit(split.train) for name, model in models.items()}
    rows = evaluate(fitted, split, "full").query("metric == 'ndcg'")
    return rows.set_index("method")["mean"]


def test_what_it_predicts_follows_the_data_and_the_hold_out(stars):
    def predicts(data, **settings):
        return RepoRanker(**CHEAP, signals=[], **settings).fit(data).predicts

    assert predicts(stars) == predicts(stars.leave_one_out(newest=True).train) == "next"
    assert predicts(stars.leave_one_out().train) == "missing"
    one_date = Interactions.build(stars.to_frame()[["user", "repo"]].assign(time=1e9))
    assert predicts(stars.without_order()) == predicts(one_date) == "either"
    assert predicts(stars, predict="missing") == "missing"
    assert predicts(stars.leave_one_out().train, predict="next") == "next"
    assert predicts(stars.without_order(), predict="next") == "next"
    assert predicts(stars.leave_one_out(newest=True).without_order().train) == "next"


@pytest.mark.parametrize("hold_out", ["newest", "time"])
def test_it_beats_the_baselines_at_the_next_star(hold_out):
    data = simulate(users=400, repos=300, stars=20, events=hold_out == "time")
    if hold_out == "time":
        split = data.cut_at(data.pairs["time"].quantile(0.95))
    else:
        split = data.leave_one_out(newest=True)
    found = ndcg(split, ours=RepoRanker(), ease=EASE(l2=100), trending=Trending())
    assert found["ours"] > 1.1 * max(found["ease"], found["trending"])


def test_signals_that_the_data_lacks_are_left_out(lists):
    data = lists(u="abcd", v="bcde", w="ace").without_order()
    assert list(RepoRanker().fit(data).signals_.fitted) == ["ease", "ials", "fashion"]


def test_with_nothing_to_hide_the_peers_vote_alone(lists):
    model = RepoRanker().fit(lists(u="a", v="ab", w="c"))
    assert model.network_ is None
    found = model.recommend("u", why=True)
    assert found["repo"].tolist() == ["b", "c"] and set(found["reason_kind"]) == {"evidence"}


def test_users_without_stars_or_without_order_are_served(stars):
    table = stars.to_frame()[["user", "repo", "position"]]
    data = Interactions.build(table.assign(position=table["position"].mask(table.index % 3 == 0)))
    model = RepoRanker(**CHEAP).fit(data.select((data.pairs["user"] != 0).to_numpy()))
    assert np.isfinite(model.score(data.users.names[:3], data.repos)).all()
    assert len(model.recommend(data.users.names[0], why=True)) == 10


def test_lists_go_on_past_the_shortlist(model):
    found = model.recommend("user1", n=150)
    poll = model.signals_.poll(model.signals_.lists.member(model.users_.rows("user1")[0]))
    rows = model.repos_.rows(found["repo"])
    assert set(rows[:100]) == set(poll.shortlist(100, poll.person.repos))
    assert len(rows) == 150 and (np.diff(poll.votes[rows[100:]]) <= 1e-7).all()


def test_a_newcomers_order_matters_only_for_the_next_star(model, stars):
    liked = model.repos_.names[np.argsort(-model._popularity)[:8]].tolist()
    missing = RepoRanker(**CHEAP).fit(stars.without_order())
    for fitted, same in (model, False), (missing, True):
        one, other = (fitted.recommend_for(order)["score"] for order in (liked, liked[::-1]))
        assert np.allclose(one, other, atol=1e-3) == same


def test_a_stated_language_draws_a_newcomers_list(model):
    def in_rust(**stated):
        rows = model.repos_.rows(model.recommend_for(model.repos_.names[:1], **stated)["repo"])
        return model.repo_languages_[rows][:, model.languages_.rows("Rust")].sum()

    assert in_rust(languages="rust") > in_rust()


def test_each_stated_language_has_a_place_in_a_newcomers_list(model):
    stated = model.languages_.rows(["JavaScript", "Rust"])
    rows = model.repos_.rows(model.recommend_for(languages=["JavaScript", "Rust"])["repo"])
    counts = model.repo_languages_[rows][:, stated].sum(axis=0)
    assert counts.sum() == 10 and counts.min() >= 3


def test_someone_with_no_known_star_gets_what_is_starred_lately(stars):
    user, repo = stars.pairs["user"], stars.pairs["repo"]
    model = RepoRanker(rounds=1).fit(stars.select(((user != 0) & (repo != 0)).to_numpy()))
    lately = model.repos_.names[np.argsort(-model.signals_.lists.fresh, kind="stable")[:10]]
    member = model.recommend(stars.users.names[0], why=True)
    newcomer = model.recommend_for(stars.repos.names[0], why=True)
    for found in member, newcomer:
        assert found["repo"].tolist() == lately.tolist()
        assert set(found["reason_kind"]) == {"evidence"}


def test_tied_stars_are_not_dated_by_their_names(lists):
    table = lists(**{f"u{n}": "abcdefgh" for n in range(400)}).to_frame()
    fresh = StarLists.of(Interactions.build(table.assign(position=0)), True).fresh
    assert fresh.max() < 1.3 * fresh.min()


def test_a_reason_names_the_star_that_the_score_depends_on_most(stars):
    model = RepoRanker(rounds=1).fit(stars.without_order())
    liked = model.repos_.names[np.argsort(-model._popularity)[10:15]].tolist()
    best = model.recommend_for(liked, n=1, why=True).iloc[0]
    row, none = model.repos_.rows([best["repo"]]), np.array([], int)
    poll = model.signals_.poll(model.signals_.lists.newcomer(model.repos_.rows(liked)))
    rivals = poll.shortlist(200, poll.person.repos)

    def log_odds(history):
        scores = model._score_newcomer(model.repos_.rows(history), none)
        return scores[row[0]] - np.log(np.exp(scores[rivals]).sum())

    falls = [log_odds(liked) - log_odds(np.delete(liked, k)) for k in range(5)]
    assert star_effects(poll, model.network_, row)[:, 0] == pytest.approx(falls, abs=1e-3)
    assert best["reason"].startswith(f"because you starred {liked[np.argmax(falls)]}")
    assert best["reason_kind"] == "model"


def test_pncf_can_be_added(stars):
    model = RepoRanker(**CHEAP, signals=["pncf"]).fit(stars)
    assert list(model.signals_.fitted) == ["pncf"]
    assert len(model.recommend("user1")) == len(model.recommend_for(model.repos_.names[:2])) == 10


def test_measured_newcomers_are_unknown_to_the_model_that_scores_them(stars):
    made = Newcomers("EASE", stars=2).fit(stars)
    for user in "user1", "user2", "user3":
        inner = made.models[made.folds[stars.users.rows(user)[0]]]
        assert user not in inner.users_
        newest = stars.to_frame().query("user == @user").nsmallest(2, "position")["repo"]
        expected = inner.recommend_for(newest)
        assert made.score(user, expected["repo"])[0] == pytest.approx(expected["score"])
    with pytest.raises(ConfigError, match="set `stars` or `languages`"):
        Newcomers()


def test_a_model_that_goes_by_fashion_is_saved_and_explains_itself(stars, tmp_path):
    model = RepoRanker(predict="next").fit(stars.without_order())
    model.save(tmp_path / "model")
    opened, found = load(tmp_path / "model"), model.recommend("user1", why=True)
    assert opened.predicts == "next" and opened.recommend("user1", why=True).equals(found)
    assert "model" in set(found["reason_kind"])


def test_on_real_stars_it_foresees_the_next_with_order_and_without(real_data):
    folder = real_data / "github"
    data = Interactions.read(folder / "stars.csv.gz", languages=folder / "languages.csv")
    data = take_slice(data, with_language=True, repos=1500, users=1500)
    split = data.leave_one_out(newest=True).for_validation()
    found = ndcg(split, ours=RepoRanker(rounds=1, shortlist=500), trending=Trending())
    assert found["ours"] > 1.3 * found["trending"]
    found = ndcg(split.without_order(), ours=RepoRanker(), knn=ItemKNN(asymmetry=0.64))
    assert found["ours"] > 1.1 * found["knn"]


def test_the_catalogue_does_not_give_held_out_stars_away():
    data = simulate(users=40, repos=2000)  # most repositories have one star
    train = data.leave_one_out().train
    model = RepoRanker(rounds=1).fit(train)
    rows = model.repos_.rows(model.recommend(train.users)["repo"])
    assert (model._popularity == 0).sum() > 20 and model._popularity[rows].all()
