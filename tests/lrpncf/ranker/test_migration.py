"""Models that 0.2.0 saved keep their aims and their lists, for members and newcomers."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import reprec

ARCHIVE = Path(__file__).parents[2] / "stored" / "format-1-ranker.zip"
MODELS = ["timed", "ordered", "missing", "either", "next-without-order", "no-network"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(ARCHIVE, folder)
    return folder


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("name", MODELS)
def test_it_answers_as_it_did(folder, name, saved_again):
    then = json.loads((folder / "calls.json").read_text())[name]
    model = reprec.load(folder / f"{name}.reprec")
    if saved_again:
        model.save(folder / "again.reprec")
        model = reprec.load(folder / "again.reprec")
    assert model.predicts == then["predicts"]
    for call in then["calls"]:
        found = getattr(model, call["method"])(**call["arguments"])
        expected = pd.DataFrame(call["result"]).astype(found.dtypes)
        pd.testing.assert_frame_equal(
            found, expected, rtol=1e-4, atol=1e-4, obj=str(call["arguments"])
        )


def test_another_aim_needs_a_new_fit(folder, stars):
    model = reprec.load(folder / "timed.reprec")
    assert model.recommend("user0", predict="next").equals(model.recommend("user0"))
    with pytest.raises(reprec.ConfigError, match="Fit it again for 'taste'"):
        model.recommend("user0", predict="taste")
    assert model.fit(stars).predicts == "taste"
