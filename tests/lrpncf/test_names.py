"""Repositories and users as people type them."""

import pytest

from reprec import ConfigError, UnknownIdError
from reprec.lrpncf import PopN


@pytest.fixture(scope="module")
def model(lists):
    famous = {f"fan{n}": ["facebook/react", "qgis/QGIS"] for n in range(10)}
    return PopN().fit(
        lists(
            **famous,
            Ada=["0102/react-start", "fork/react", "a/tool", "b/tool", "x/Same", "x/same"],
            bo=["a/tool", "tool2", "z/tool2"],
        )
    )


@pytest.mark.parametrize(
    "typed",
    [
        "qgis/qgis",
        " QGIS ",
        "qgis/QGIS/",
        "github.com/qgis/QGIS",
        "https://www.github.com/QGIS/qgis/tree/master/src?tab=readme#top",
        "https://github.com/qgis/QGIS.git",
        "git@github.com:qgis/QGIS.git",
        "https://api.github.com/repos/qgis/QGIS",
    ],
)
def test_every_form_finds_the_repository(model, typed):
    assert model.recommend_for(typed).equals(model.recommend_for("qgis/QGIS"))
    assert "qgis/QGIS" not in set(model.recommend("bo", exclude=typed)["repo"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("react", "facebook/react"), ("tool2", "tool2"), ("https://github.com/x/Same", "x/Same")],
)
def test_an_exact_id_or_a_clear_owner_wins(model, typed, meant):
    assert model.repos_.names[model._items.rows(typed)] == [meant]


@pytest.mark.parametrize("typed", ["tool", "X/SAME"])
def test_an_ambiguous_name_is_an_error(model, typed):
    with pytest.raises(UnknownIdError, match="ambiguous"):
        model.recommend_for(typed)


@pytest.mark.parametrize("typed", ["reactt", "facebok/react", "https://github.com/meta-org/react"])
def test_near_matches_prefer_the_well_known(model, typed):
    with pytest.raises(UnknownIdError, match="Did you mean 'facebook/react'"):
        model.recommend_for(typed)


def test_users_are_found_in_any_case_and_strangers_are_told_what_to_do(model):
    assert model.recommend(["ada"], n=1)["user"].tolist() == ["Ada"]
    with pytest.raises(UnknownIdError, match="--like-file"):
        model.recommend("stranger")


def test_an_earlier_result_can_be_excluded(model):
    first, both = model.recommend("bo", n=2), model.recommend("bo", n=4)
    assert model.recommend("bo", n=2, exclude=first)["repo"].tolist() == both["repo"][2:].tolist()


def test_only_the_ranker_takes_predict(model):
    with pytest.raises(ConfigError, match="only to a RepoRanker"):
        model.recommend("bo", predict="next")
