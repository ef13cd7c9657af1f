"""Files that earlier releases stored must open for good. Add to `stored/`; never regenerate it.

An archive holds models, fitted on a few simulated rows, with the lists they then gave. The first of
each format has every model.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import reprec
from reprec._core import storage
from reprec.lrpncf.settings import MODELS as REPO_MODELS
from reprec.seren2vec.settings import MODELS as AUTHOR_MODELS

STORED = Path(__file__).parent / "stored"
ARCHIVES = sorted(path.name for path in STORED.glob("*.zip"))


@pytest.fixture
def folder(archive, tmp_path):
    shutil.unpack_archive(STORED / archive, tmp_path)
    return tmp_path


@pytest.mark.parametrize("archive", ARCHIVES)
def test_every_model_gives_the_lists_it_gave(folder):
    for name, stored in json.loads((folder / "lists.json").read_text()).items():
        lists = reprec.load(folder / f"{name}.reprec").recommend(stored["for"], 3, why=True)
        then = pd.DataFrame(stored["lists"])
        pd.testing.assert_frame_equal(lists[list(then)], then, rtol=1e-4, obj=name)
        assert lists["reason"].str.len().all()


def test_the_current_format_is_stored_for_every_model():
    with zipfile.ZipFile(STORED / f"format-{storage.FORMAT_VERSION}.zip") as archive:
        assert {f"{name}.reprec" for name in REPO_MODELS | AUTHOR_MODELS} <= set(archive.namelist())
