"""What every collaborator model promises."""

import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import reprec
from reprec import seren2vec
from reprec.errors import ConfigError, DataError, NotFittedError, UnknownIdError
from reprec.seren2vec import Corpus
from reprec.seren2vec.settings import MODELS

SMALL = {"dim": 16, "walks": 4, "walk_length": 20, "topic_sweeps": 20}
ODD_IDS = [
    "007",
    "7",
    "7.0",
    "1e3",
    "NA",
    "null",
    "nan",
    "None",
    "9007199254740993",
    "a\tb",
    "Jürgen M",
]


@pytest.fixture(scope="module", params=MODELS)
def make(request):
    small = {k: v for k, v in SMALL.items() if k in MODELS[request.param].model_fields}
    return lambda **more: getattr(seren2vec, request.param)(**small, **more)


@pytest.fixture(scope="module")
def model(make, simulated_split):
    return make().fit(simulated_split.train)


@pytest.fixture(scope="module")
def people(model):
    return model.authors_.names[np.argsort(-model.graph_.degree, kind="stable")[5:8]].tolist()


def coauthors(model, name):
    return set(model.authors_.names[model.graph_.neighbours(model.authors_.rows(name)[0])])


def test_lists_hold_new_people_in_the_order_of_their_scores(model, people):
    best = model.recommend(people[0], 5)
    assert list(best) == ["rank", "author", "score"]
    assert best["rank"].tolist() == [1, 2, 3, 4, 5]
    assert not set(best["author"]) & (coauthors(model, people[0]) | {people[0]})
    assert best["score"].is_monotonic_decreasing
    np.testing.assert_allclose(model.score(people[:1], best["author"])[0], best["score"], atol=1e-5)
    known = set(model.recommend(people[0], 50, include_known=True)["author"])
    assert known & coauthors(model, people[0]) and people[0] not in known


def test_a_list_of_targets(model, people):
    together = model.recommend(people, 3)
    assert list(together) == ["target", "rank", "author", "score"]
    apart = [model.recommend(name, 3)["author"] for name in people]
    assert together["author"].tolist() == pd.concat(apart).tolist()
    assert list(model.recommend([], 3)) == list(together)
    assert np.isfinite(model.score(people, model.authors_)).all()


def test_filters_reasons_newcomers_and_similar(model, people):
    first, second = model.recommend(people[0], 2)["author"]
    assert model.recommend(people[0], 1, exclude=[first, "a stranger"])["author"].tolist() == [
        second
    ]
    area = model.areas_.of(model.authors_.rows(first)[0])[0]
    inside = model.authors_.rows(model.recommend(people[0], 20, area=area)["author"])
    assert len(inside) and all(area in model.areas_.of(row) for row in inside)
    explained = model.recommend(people, 2, why=True)
    assert set(explained["reason_kind"]) <= {"model", "evidence"}
    assert people[0] in explained["reason"][0]
    newcomer = model.recommend_for(coauthors=people[:2], n=4, why=True)
    assert len(newcomer) == 4 and not set(newcomer["author"]) & set(people[:2])
    similar = model.similar(people[0], 3)["author"].tolist()
    assert len(similar) == 3 and people[0] not in similar


def test_mistakes_get_clear_errors(make, model, people, as_corpus):
    with pytest.raises(NotFittedError, match="fit first"):
        make().recommend("a")
    with pytest.raises(UnknownIdError, match=f"Did you mean '{people[0]}'"):
        model.recommend(people[0] + "x")
    with pytest.raises(ConfigError, match="n must be"):
        model.recommend(people[0], 0)
    with pytest.raises(ConfigError, match="sead: unknown setting"):
        make(sead=1)
    with pytest.raises(DataError, match="takes a Corpus"):
        make().fit(pd.DataFrame())
    with pytest.raises(DataError, match="too little"):
        model.fit(as_corpus(["a", "b"]))
    assert len(model.recommend(people[0], 2)) == 2  # the failed fit left it whole


def test_refits_repeat_and_leave_global_state_alone(
    make, model, people, simulated_split, as_corpus
):
    shuffled = Corpus.build(simulated_split.train.to_frame().sample(frac=1, random_state=0))
    other = make().fit(as_corpus(["a|b", "b|c", "c|d"]))
    other.recommend("a")
    before = random.getstate(), np.random.get_state()[1].tolist()  # noqa: NPY002
    other.fit(shuffled)
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    pd.testing.assert_frame_equal(other.recommend(people), model.recommend(people))


def test_a_saved_model_gives_the_same_lists(make, model, people, as_corpus, tmp_path):
    odd = make().fit(as_corpus([f"hub|{name}" for name in ODD_IDS]))
    assert set(ODD_IDS) < set(odd.authors_)
    for fitted, targets in (model, people), (odd, ODD_IDS):
        fitted.save(tmp_path / "model.reprec")
        lists = [
            m.recommend(targets, why=True) for m in (fitted, reprec.load(tmp_path / "model.reprec"))
        ]
        pd.testing.assert_frame_equal(*lists)


def test_graph_models_stay_in_a_component_and_never_pad(make, as_corpus):
    model = make().fit(as_corpus(["a|b", "b|c", "a|c", "c|d", "x|y", "loner"]))
    if isinstance(model, seren2vec.CollaboratorRanker):
        pytest.skip("it reaches other components through topics")
    assert model.recommend("a", 10)["author"].tolist() == ["d"]
    assert model.recommend(["x", "loner"], 10).empty
    assert model.recommend("loner", include_known=True).empty


def test_an_earlier_result_can_be_excluded(model, people):
    first = model.recommend(people[0], 3)
    assert not set(model.recommend(people[0], 3, exclude=first)["author"]) & set(first["author"])


def test_team_mates_are_known_though_their_paper_adds_no_ties(make, as_corpus):
    model = make(max_authors=3).fit(as_corpus(["a|b", "b|c", "b|d", "c|d", "a|c|x|y"]))
    assert model.recommend("a")["author"].tolist() == ["d"]
    assert "c" in set(model.recommend("a", include_known=True)["author"])


def test_filters_hold_of_everyone_listed(model, people):
    filters = {"active_since": 2012, "min_papers": 2, "max_papers": 9, "facts": True}
    own = model.facts_.table(model.authors_.rows(people[0]))["institution"][0]
    for listed in (
        model.recommend(people[0], 30, other_institution=True, **filters),
        model.similar(people[0], 30, other_institution=True, **filters),
        model.recommend_for(coauthors=people[0], n=30, other_institution=own.lower(), **filters),
    ):
        assert len(listed) and listed["papers"].between(2, 9).all()
        assert (listed["last_year"] == 2012).all()
        assert not listed["institution"].isin([own, ""]).any()


def test_the_graph_survives_gexf(model, people, tmp_path):
    nx.write_gexf(model.to_networkx(), tmp_path / "graph.gexf")
    graph = nx.read_gexf(tmp_path / "graph.gexf")
    assert set(graph[people[0]]) == coauthors(model, people[0])
    assert graph.nodes[people[0]]["papers"] > 0 and graph.nodes[people[0]]["areas"]
