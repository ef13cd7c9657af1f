"""A ranker that 0.2.0 saved, beside what 0.2.0 answered. Never regenerate the archive."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import reprec
from reprec.errors import ConfigError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    shutil.unpack_archive(Path(__file__).parent / "saved-by-0.2.0.zip", folder)
    return folder


@pytest.fixture(scope="module")
def then(folder):
    return json.loads((folder / "answers.json").read_text())


@pytest.fixture(scope="module", params=["as it was", "saved again"])
def model(request, folder):
    model = reprec.load(folder / "CollaboratorRanker.reprec")
    if request.param == "saved again":
        model.save(folder / "again.reprec")
        return reprec.load(folder / "again.reprec")
    return model


def test_its_lists_are_the_same(model, then):
    people = then["people"]
    now = {
        "default": model.recommend(people, 5),
        "known": model.recommend(people, 5, include_known=True),
        "area": model.recommend(people, 5, area="Data Mining"),
        "coauthors": model.recommend_for(coauthors=people[:2]),
        "both": model.recommend_for(coauthors=people[:2], titles=["Wireless sensor energy"]),
        "similar": model.similar(people, 5),
    }
    for name, lists in now.items():
        pd.testing.assert_frame_equal(lists, pd.DataFrame(then[name]), rtol=1e-4, obj=name)


def test_it_still_places_a_newcomer_by_titles(model, then):
    found = model.recommend_for(titles=["Wireless sensor energy"], n=5, why=True)
    assert len(found) == 5 and set(found["author"]) <= set(then["wireless"])
    assert found["reason"].str.contains("“(?:wireless|sensor|energy)”").all()


def test_its_dial_still_turns(model, then):
    papers = pd.Series(then["papers"], model.authors_.names)
    found = model.with_serendipity(1).recommend(then["people"], 3, why=True)
    assert len(found) == 3 * len(then["people"]) and papers[found["author"]].min() >= 3
    assert found["reason"].str.contains("share no co-author yet").all()


def test_only_new_questions_ask_for_a_refit(model, then):
    with pytest.raises(ConfigError, match="fit it again"):
        model.experts("wireless sensor")
    for filters in {"min_papers": 2}, {"active_since": 2012}, {"other_institution": True}:
        with pytest.raises(ConfigError, match="must be fitted again"):
            model.recommend(then["people"][0], **filters)
