"""Facts, filters, names and the picture's graph, which all models share, on worked cases."""

import networkx as nx
import pandas as pd
import pytest

import reprec
from reprec.errors import ConfigError, UnknownIdError
from reprec.seren2vec import RWR, Corpus

PAPERS = [
    (2010, "Han, Jürgen|Bo Li", "MIT|MIT"),
    (2011, "Bo Li|Cy Ng|O. P. Renn", "MIT|MIT|ETH"),
    (2011, "Cy Ng|Bo Li", "MIT|MIT"),
    (2013, "Cy Ng|Di Wu", "EPFL|"),
    (2013, "Ron Daniel, Jr.|Di Wu", "UCL|"),
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    frame = pd.DataFrame(PAPERS, columns=["year", "authors", "affiliations"])
    path = tmp_path_factory.mktemp("facts") / "model.reprec"
    RWR().fit(Corpus.from_frame(frame.assign(title=list("abcde")))).save(path)
    return reprec.load(path)


def listed(model, **filters):
    return set(model.recommend("Jürgen Han", **filters)["author"])


def test_facts_give_the_latest_institution(model):
    facts = model.recommend("Jürgen Han", facts=True).set_index("author").iloc[:, 2:]
    assert facts.loc["Cy Ng"].tolist() == [3, 2011, 2013, "EPFL"]
    assert facts.loc["Di Wu"].tolist() == [2, 2013, 2013, ""]


def test_each_filter(model):
    assert listed(model, other_institution=True) == {"O. P. Renn", "Ron Daniel Jr."}
    assert listed(model, other_institution=["eth", "UCL"]) == {"Cy Ng"}
    assert listed(model, active_since=2012) == {"Cy Ng", "Di Wu", "Ron Daniel Jr."}
    assert listed(model, min_papers=2, max_papers=2) == {"Di Wu"}


def test_a_target_without_an_institution_is_named(model):
    with pytest.raises(ConfigError, match="no paper gives an institution for 'Di Wu'"):
        model.recommend("Di Wu", other_institution=True)
    with pytest.warns(UserWarning, match="No list for 'Di Wu'"):
        lists = model.recommend(["Di Wu", "Bo Li"], other_institution=True)
    assert set(lists["target"]) == {"Bo Li"}
    with pytest.raises(ConfigError, match="needs the name of an institution"):
        model.recommend_for(coauthors="Bo Li", other_institution=True)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"active_since": 2020}, "papers end in 2013"),
        ({"min_papers": "3"}, "whole number"),
        ({"min_papers": 3, "max_papers": 2}, "is above max_papers"),
    ],
)
def test_filters_that_make_no_sense(model, filters, message):
    with pytest.raises(ConfigError, match=message):
        listed(model, **filters)


@pytest.mark.parametrize("name", ["other_institution", "active_since", "min_papers", "max_papers"])
def test_a_bare_graph_serves_no_filter(name):
    model = RWR().fit(Corpus.from_networkx(nx.path_graph("abc")))
    assert list(model.recommend("a", facts=True)) == ["rank", "author", "score"]
    with pytest.raises(ConfigError, match="This model cannot"):
        model.recommend("a", **{name: True if name == "other_institution" else 1})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("jurgen han", "Jürgen Han"),
        ("HAN, JURGEN", "Jürgen Han"),
        ("Li, Bo", "Bo Li"),
        ("Ron Daniel, Jr.", "Ron Daniel Jr."),
        ("O P RENN", "O. P. Renn"),
        ("Renn, O.P.", "O. P. Renn"),
    ],
)
def test_names_as_people_type_them(model, typed, meant):
    assert set(model.recommend([typed])["target"]) == {meant}


def test_unknown_coauthors_are_left_out_unless_none_is_known(model):
    with pytest.warns(UserWarning, match="Left out 1 of 2"):
        some = model.recommend_for(coauthors=["Bo Li", "Nobody"])
    pd.testing.assert_frame_equal(some, model.recommend_for(coauthors="Bo Li"))
    with pytest.raises(UnknownIdError):
        model.recommend_for(coauthors="Nobody")


def test_the_network_around_a_list_links_it_to_the_target(model):
    graph = model._network_around("Jürgen Han", ["Di Wu"])
    roles = {"Jürgen Han": "target", "Bo Li": "link", "Cy Ng": "link", "Di Wu": "listed"}
    assert dict(graph.nodes(data="role")) == roles
    assert graph["Bo Li"]["Cy Ng"]["weight"] == 2
    assert set(model._network_around([], ["Di Wu", "Cy Ng"]).edges) == {("Cy Ng", "Di Wu")}
