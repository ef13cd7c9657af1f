"""Files that earlier releases stored must open for good. Add to `stored/`; never regenerate it.

An archive holds models, fitted on a few simulated rows, with the lists they then gave. The first of
each format has every model, and a run folder of each experiment.
"""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import reprec
from reprec._cli.experiments import build_report
from reprec.lrpncf.settings import MODELS as REPO_MODELS
from reprec.seren2vec.settings import MODELS as AUTHOR_MODELS

STORED = Path(__file__).parent / "stored"
ARCHIVES = sorted(path.name for path in STORED.glob("*.zip"))
WITH_RUNS = [name for name in ARCHIVES if name.count("-") == 1]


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


@pytest.mark.parametrize("archive", WITH_RUNS)
@pytest.mark.parametrize("run", ["github", "dblp"])
def test_a_run_folder_gives_its_report(folder, run):
    page = build_report(folder / run).read_text()
    assert all(method in page for method in pd.read_csv(folder / run / "results.csv")["method"])


def test_the_current_format_is_stored_for_every_model():
    with zipfile.ZipFile(STORED / f"format-{1}.zip") as archive:
        assert {f"{name}.reprec" for name in REPO_MODELS | AUTHOR_MODELS} <= set(archive.namelist())


@pytest.mark.parametrize("archive", WITH_RUNS[:1])
def test_a_run_folder_of_no_known_paper_is_refused(folder):
    manifest = folder / "dblp" / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b'"seren2vec"', b'"other"'))
    with pytest.raises(reprec.DataError, match="paper is not lrpncf or seren2vec"):
        build_report(manifest.parent)
