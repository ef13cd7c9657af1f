"""Files that earlier releases stored must open for good. Add to `stored/`; never regenerate it.

Each archive holds every model, fitted on a few simulated rows, with the lists it then gave, and a
run folder of each experiment.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import reprec
from reprec import storage
from reprec.lrpncf.settings import MODELS as REPO_MODELS
from reprec.report import build_report
from reprec.seren2vec.settings import MODELS as AUTHOR_MODELS

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module", params=sorted(STORED.glob("*.zip")), ids=lambda path: path.stem)
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(folder)
    return folder


def test_every_model_gives_the_lists_it_gave(folder):
    for name, stored in json.loads((folder / "lists.json").read_text()).items():
        lists = reprec.load(folder / f"{name}.reprec").recommend(stored["for"], 3, why=True)
        then = pd.DataFrame(stored["lists"])
        pd.testing.assert_frame_equal(lists[list(then)], then, rtol=1e-4, obj=name)
        assert lists["reason"].str.len().all()


@pytest.mark.parametrize("run", ["github", "dblp"])
def test_a_run_folder_gives_its_report(folder, run):
    page = build_report(folder / run).read_text()
    assert all(method in page for method in pd.read_csv(folder / run / "results.csv")["method"])


def test_the_current_format_is_stored_for_every_model():
    with zipfile.ZipFile(STORED / f"format-{storage.FORMAT_VERSION}.zip") as archive:
        assert {f"{name}.reprec" for name in REPO_MODELS | AUTHOR_MODELS} <= set(archive.namelist())


def test_a_run_folder_of_no_known_paper_is_refused(folder, tmp_path):
    manifest = shutil.copytree(folder / "dblp", tmp_path / "run") / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b'"seren2vec"', b'"other"'))
    with pytest.raises(reprec.DataError, match="paper is not lrpncf or seren2vec"):
        build_report(manifest.parent)
