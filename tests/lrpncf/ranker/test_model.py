"""RepoRanker as a whole. test_contract.py has what it shares with every model."""

import copy
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec import ConfigError, load
from reprec.lrpncf import EASE, Interactions, RecentKNN, RepoRanker, evaluate, simulate
from reprec.lrpncf.data.slices import take_slice
from reprec.lrpncf.ranker import star_lists
from reprec.lrpncf.ranker.owners import limited_owners, spread_owners
from reprec.lrpncf.ranker.query import People
from reprec.lrpncf.ranker.signals import latent, timeline
from reprec.lrpncf.ranker.star_lists import StarLists

CHEAP = {"rounds": 1, "epochs": 1, "round_users": 20}
AIMS = ["taste", "missing", "next"]


@pytest.fixture(scope="module")
def model(stars):
    return RepoRanker(shortlist=60).fit(stars)


def ndcg(split, **models):
    fitted = {name: model.fit(split.train) for name, model in models.items()}
    rows = evaluate(fitted, split, "full").query("metric == 'ndcg'")
    return rows.set_index("method")["mean"]


def test_what_it_predicts_follows_the_hold_out_and_is_otherwise_taste(stars):
    def predicts(data, **settings):
        return RepoRanker(**CHEAP, signals=[], **settings).fit(data).predicts

    newest = stars.leave_one_out(newest=True)
    assert predicts(stars) == predicts(stars.without_order()) == "taste"
    assert predicts(newest.train) == predicts(stars.cut_at("2017-10-01").train) == "next"
    assert (
        predicts(stars.leave_one_out().train) == predicts(newest.without_order().train) == "missing"
    )
    assert predicts(stars.leave_one_out().train, predict="next") == "next"


def test_without_order_only_the_next_star_is_refused(stars):
    one_date = Interactions.build(stars.to_frame()[["user", "repo"]].assign(time=1e9))
    for data in stars.without_order(), one_date:
        with pytest.raises(ConfigError, match="needs the order"):
            RepoRanker(predict="next").fit(data)
        model = RepoRanker(**CHEAP).fit(data)
        assert len(model.recommend("user1", predict="missing")) == 10
        with pytest.raises(ConfigError, match="needs the order"):
            model.recommend("user1", predict="next")
    with pytest.raises(ConfigError, match='"either" is gone'):
        RepoRanker(predict="either")


def test_the_aim_changes_for_one_query_or_for_good_without_a_refit(model, stars, tmp_path):
    lists = {aim: model.recommend("user1", predict=aim) for aim in AIMS}
    assert len({tuple(found["repo"]) for found in lists.values()}) == 3
    assert model.recommend("user1").equals(lists["taste"])
    assert (
        RepoRanker(shortlist=60, predict="next").fit(stars).recommend("user1").equals(lists["next"])
    )
    model.save(tmp_path / "model")
    opened = load(tmp_path / "model")
    opened.predict = "missing"
    assert opened.recommend("user1").equals(lists["missing"])
    with pytest.raises(ConfigError, match="taste"):
        model.recommend("user1", predict="tasty")


def test_taste_is_more_personal_than_the_other_aims(model):
    def commonest(aim):
        return model.recommend(model.users_, predict=aim)["repo"].value_counts().iloc[0]

    assert commonest("taste") < min(commonest("missing"), commonest("next"))


def test_where_stars_say_nothing_of_a_person_fame_is_not_discounted(model, lists):
    rng, fame = np.random.default_rng(0), 1 / np.arange(1, 201)
    drawn = {f"u{n}": rng.choice(200, 8, False, fame / fame.sum()).astype(str) for n in range(400)}
    taste = RepoRanker(rounds=1).fit(lists(**drawn).without_order()).aims_["taste"]
    assert (taste.discount, taste.by_subject) == (0, False)
    assert model.aims_["taste"].discount > 0


def test_a_word_that_typed_likes_share_draws_their_list(model):
    def about_audio(aim):
        liked = [repo for repo in model.repos_ if "/audio-" in repo][:3]
        found = model.recommend_for(liked, n=150, predict=aim)
        return found["score"][found["repo"].str.contains("/audio-")].sum()

    assert about_audio("taste") > max(about_audio("missing"), 0.9)


@pytest.mark.parametrize("hold_out", ["newest", "time"])
def test_it_beats_the_baselines_at_the_next_star(hold_out):
    data = simulate(users=400, repos=300, stars=20, events=hold_out == "time")
    if hold_out == "time":
        split = data.cut_at(data.pairs["time"].quantile(0.95))
    else:
        split = data.leave_one_out(newest=True)
    found = ndcg(split, ours=RepoRanker(), ease=EASE(l2=100), recent=RecentKNN())
    assert found["ours"] > 1.1 * max(found["ease"], found["recent"])


def test_signals_that_the_data_lacks_are_left_out(lists):
    data = lists(u="abcd", v="bcde", w="ace").without_order()
    assert list(RepoRanker().fit(data).signals_) == ["ials"]


def test_the_optional_signals_can_be_added(stars):
    model = RepoRanker(**CHEAP, signals=["ease", "pncf", "fashion"]).fit(stars)
    assert list(model.signals_) == ["ease", "pncf", "fashion"]
    assert len(model.recommend("user1")) == len(model.recommend_for(model.repos_.names[:2])) == 10


def test_with_nothing_to_hide_the_votes_rank_alone(lists):
    model = RepoRanker().fit(lists(u="a", v="ab", w="c"))
    assert model.aims_["taste"].network is None
    found = model.recommend("u", why=True)
    assert found["repo"].tolist() == ["b", "c"] and set(found["reason_kind"]) == {"evidence"}


@pytest.mark.parametrize("aim", AIMS)
def test_users_without_stars_or_order_or_anything_new_are_served(stars, aim):
    table = stars.to_frame()[["user", "repo", "position"]]
    table.loc[table.index % 3 == 0, "position"] = np.nan
    everything = table.drop_duplicates("repo").assign(user="zed")
    data = Interactions.build(table.merge(everything, how="outer"))
    model = RepoRanker(**CHEAP, predict=aim).fit(data.select((data.pairs["user"] != 0).to_numpy()))
    users = [*data.users.names[:3], "zed"]
    assert np.isfinite(model.score(users, data.repos)).all()
    assert model.recommend(users, why=True)["user"].value_counts().tolist() == [10, 10, 10]


@pytest.mark.parametrize("aim", AIMS)
def test_repositories_outside_the_head_are_served(aim, monkeypatch):
    for module in star_lists, latent, timeline:
        monkeypatch.setattr(module, "HEAD", 30)
    model = RepoRanker(rounds=1, predict=aim).fit(simulate(users=60, repos=80))
    assert len(model.signals_["ials"].vectors[0]) == len(model.signals_["timeline"].counts) == 31
    rare = model.repos_.names[model._popularity.argmin()]
    assert len(model.recommend_for(rare, why=True)) == len(model.similar(rare)) == 10


@pytest.mark.parametrize("aim", AIMS)
def test_lists_go_on_past_the_shortlist_whose_scores_add_up_to_one(model, aim):
    found = model.recommend("user1", n=150, predict=aim)
    person = People.members(model.lists_, model.users_.rows("user1"))
    shortlists, rows = (
        model._predicting(aim)._scorer().shortlists(person),
        model.repos_.rows(found["repo"]),
    )
    assert set(rows[:60]) == set(shortlists.repos[0])
    assert found["score"][:60].sum() == pytest.approx(1, abs=1e-5)
    odds = model._predicting(aim)._scorer().log_odds(shortlists, np.int32(rows[None, 60:]))
    assert len(rows) == 150 and (np.diff(odds) <= 1e-4).all()
    later = model.recommend("user1", n=10, exclude=found[:55], predict=aim)
    assert later["repo"].tolist() == found["repo"][55:65].tolist()


@pytest.mark.parametrize("aim", AIMS)
def test_any_number_of_threads_gives_the_same_lists(model, aim, monkeypatch):
    monkeypatch.setattr("reprec._core.ranking._BLOCK_CELLS", 200_000)  # many batches
    users = model.users_.names.tolist()
    one, three = (
        copy.copy(model).set_params(threads=threads).recommend(users, predict=aim)
        for threads in (1, 3)
    )
    assert len(one) == 10 * len(users) and one.equals(three)


@pytest.mark.parametrize("aim", AIMS)
def test_a_newcomers_short_list_is_the_start_of_their_long_one(stars, aim):
    model = RepoRanker(**CHEAP, shortlist=10, predict=aim).fit(stars)
    liked = model.repos_.names[np.argsort(-model._popularity)[:3]].tolist()
    found = model.recommend_for(liked, n=150)
    assert len(found) == 150 and model.recommend_for(liked).equals(found[:10])
    later = model.recommend_for(liked, exclude=found[:95])
    assert later["repo"].tolist() == found["repo"][95:105].tolist()


@pytest.mark.parametrize("aim", AIMS)
def test_a_newcomers_order_matters_only_for_the_next_star(model, aim):
    liked = model.repos_.names[np.argsort(-model._popularity)[:8]].tolist()
    one, other = (
        model.recommend_for(order, why=True, predict=aim) for order in (liked, liked[::-1])
    )
    assert one.equals(other) == (aim != "next")


@pytest.mark.parametrize("languages", [(), ["Go"]])
def test_under_taste_no_owner_fills_a_list(stars, languages):
    table, tidy = stars.to_frame()[["user", "repo", "position"]], [f"tidy/r{n}" for n in range(15)]
    for fan in range(30):
        for place, repo in enumerate(np.random.default_rng(fan).permutation(tidy)[:10]):
            table.loc[len(table)] = f"fan{fan}", repo, place
    written = stars.to_frame()[["repo"]].drop_duplicates()[:9].assign(language="Go")
    model = RepoRanker(rounds=1).fit(Interactions.build(table, written))

    def tidy_ones(aim):
        found = model.recommend_for(tidy[:3], languages, predict=aim)
        return found["repo"].isin(tidy).sum()

    assert tidy_ones("missing") > 5 and 2 <= tidy_ones("taste") <= 3


@given(st.lists(st.integers(0, 3), min_size=1, max_size=40), st.randoms())
def test_an_owner_has_three_places_a_page_and_keeps_its_order(few, random):
    owners = [*few, *range(10, 50)]
    scores = -np.arange(len(owners), dtype=np.float32)
    slots = np.array(random.sample(range(len(owners)), len(owners)))
    spread = spread_owners(scores[None, slots], np.array(owners)[None, slots])[0]
    ranked = slots[np.argsort(-spread, kind="stable")]
    for pages in 1, 2:
        assert max(Counter(owners[k] for k in ranked[: 10 * pages]).values()) <= 3 * pages
    for owner in set(few):
        assert (np.diff([k for k in ranked if owners[k] == owner]) > 0).all()


def test_ids_without_an_owner_and_the_owner_of_most_are_not_limited():
    owners = limited_owners(["1", "2", "a/x", "A/y", *(f"acme/{n}" for n in range(6))])
    assert owners[2] == owners[3] and len(set(owners)) == 9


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
    model = RepoRanker(rounds=1, predict="next")
    model.fit(stars.select(((user != 0) & (repo != 0)).to_numpy()))
    member = model.recommend(stars.users.names[0], why=True)
    newcomer = model.recommend_for(stars.repos.names[0], why=True)
    assert member["repo"].equals(newcomer["repo"]) and set(member["reason_kind"]) == {"evidence"}
    lately = model.repos_.names[np.argsort(-model.lists_.prior(forecast=True))[:20]]
    assert member["repo"].isin(lately).sum() >= 8


def test_tied_stars_are_not_dated_by_their_names(lists):
    table = lists(**{f"u{n}": "abcdefgh" for n in range(400)}).to_frame()
    lately = StarLists.of(Interactions.build(table.assign(position=0))).prior(forecast=True)
    assert lately.max() < 1.3 * lately.min()


def test_the_catalogue_does_not_give_held_out_stars_away():
    data = simulate(users=40, repos=2000)  # most repositories have one star
    train = data.leave_one_out().train
    model = RepoRanker(rounds=1).fit(train)
    rows = model.repos_.rows(model.recommend(train.users)["repo"])
    assert (model._popularity == 0).sum() > 20 and model._popularity[rows].all()


def test_on_real_stars_it_beats_the_best_baseline_at_both_aims(real_data):
    folder = real_data / "github"
    data = Interactions.read(folder / "stars.csv.gz", languages=folder / "languages.csv")
    data = take_slice(data, with_language=True, repos=1500, users=1500)
    split = data.leave_one_out(newest=True).for_validation()
    found = ndcg(split, ours=RepoRanker(), recent=RecentKNN())
    assert found["ours"] > 1.2 * found["recent"]
    found = ndcg(data.leave_one_out().for_validation(), ours=RepoRanker(), ease=EASE(l2=200))
    assert found["ours"] > found["ease"]
