import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from reprec import lrpncf, seren2vec
from reprec._cli.evaluate import _comparison
from reprec._cli.papers import PAPERS

OWN = """
import numpy as np

class Flat:
    def fit(self, data):
        pass

    def score(self, users, repos):
        return np.zeros((len(users), len(repos)))

EASE = Flat

def listed(recommended, relevant):
    return len(recommended)
"""
FAULTY = """
import numpy as np

class Sound:
    def fit(self, data):
        pass

    def score(self, users, repos):
        return np.zeros((len(users), len(repos)))

class Typo(Sound):
    def fit(self, data):
        self.stars = data.matrx

class NotANumber(Sound):
    def score(self, users, repos):
        return np.full((len(users), len(repos)), np.nan)

class Silent(Sound):
    def score(self, users, repos):
        pass

class Needy(Sound):
    def __init__(self, depth):
        pass

instance = Sound()

def fiftieth(recommended, relevant):
    return recommended[50]
"""


@pytest.fixture
def ratings(reprec):
    """A file shaped as MovieLens's, and a module of the user's beside it."""
    frame = lrpncf.simulate(users=100, repos=200, stars=15, events=True).to_frame()
    users, items = (pd.factorize(frame[name])[0] for name in ("user", "repo"))
    rows = zip(users, items, frame["time"].astype(int), strict=True)
    Path("ratings.dat").write_text("".join(f"{u}::{i}::5::{time}\n" for u, i, time in rows))
    Path("my_flat.py").write_text(OWN)


def only_run():
    (folder,) = Path("runs").glob("evaluate-*")
    return folder, pd.read_csv(folder / "results.csv")


def test_ratings_and_an_own_model_give_a_latex_table_with_significance(reprec, ratings):
    own = "--model my_flat:Flat --model my_flat:EASE --metric ndcg --metric my_flat:listed"
    status, out, errors = reprec(f"evaluate repos ratings.dat {own} --reference recentknn --jobs 1")
    assert status == 0, errors
    assert "A time cut" in out and "gain over RecentKNN" in out
    assert re.search(r"(?m)^Flat .* RecentKNN on NDCG@10: .*adjusted p", out)
    folder, results = only_run()
    assert {"RepoRanker", "EASE", "my_flat:EASE", "IALS"} < set(results["method"])
    assert set(results.query("metric == 'listed'")["mean"]) == {10}
    table = (folder / "latex/results.tex").read_text()
    assert table.count("arrow$") - 2 == (results["p"] < 0.05).sum() > 0  # two are in the caption
    assert f"LaTeX: {folder / 'latex/results.tex'}" in out
    for text in out, (folder / "latex/headline.tex").read_text():
        assert "The usual one is List NDCG@10" in text
    assert r"my\_flat:EASE" in table and r"\toprule" in table
    assert "<h1>Recommending repositories: Flat and" in (folder / "report.html").read_text("utf-8")


def test_a_bibliography_gives_its_verdict_on_new_collaborators(reprec):
    papers = seren2vec.simulate(800).to_frame()
    entries = [
        f"@article{{p{number}, author={{{' and '.join(authors)}}}, title={{{title}}}, year={year}}}"
        for number, (authors, title, year) in enumerate(papers[["authors", "title", "year"]].values)
    ]
    Path("library.bib").write_text("\n".join(entries))
    status, out, errors = reprec("evaluate collaborators library.bib --jobs 1")
    assert status == 0, errors
    sentence = out.splitlines()[-3]
    assert sentence.startswith("CollaboratorRanker ") and "adjusted p" in sentence
    assert "Precision@5 for new collaborators" in sentence and "Test years 20" in out
    folder, results = only_run()
    assert {"RecentRWR", "RWR", "AdamicAdar"} < set(results["method"])
    assert "Seren2vec" not in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("repos stars.csv --model EAS", "Did you mean 'EASE'"),
        ("repos stars.csv --reference nowhere:Model", "cannot import the model"),
        ("repos stars.csv --metric ndgc", "Did you mean 'ndcg'"),
        ("repos stars.csv --split time", "needs a time"),
        ("repos stars.csv --split random --cut 2020-01-01", "--cut makes a time cut"),
        ("repos stars.csv --reference LRPNCF", "pass --languages"),
        ("repos stars.csv --core 9", "9-core"),
        ("collaborators papers.csv", "two years or more"),
        ("collaborators papers.csv --test soon", "--test soon"),
    ],
)
def test_a_mistake_is_named_before_any_fit(reprec, line, message):
    status, _, errors = reprec(f"evaluate {line}")
    assert status == 1 and message in errors and not Path("runs").exists()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (
            "--model faulty:Typo",
            r'Typo failed:\n  File ".*faulty.py", line 13, in fit\n.*data.matrx',
        ),
        ("--model ./faulty.py:Typo", "no attribute 'matrx'"),
        ("--model faulty:NotANumber", "NotANumber: The model gave NaN"),
        ("--model faulty:Silent", "Silent.score returned nothing"),
        ("--model faulty:Needy", "Making Needy .*\n.* argument: 'depth'"),
        ("--model faulty:instance", "must be a class"),
        ("--model faulty:typo", "Did you mean 'Typo'"),
        ("--model faulty.py", "Write it as module:Name"),
        ("--model lacking:Model", "lacking.py.*\n.*import absent\n.*No module named 'absent'"),
        ("--model json:Model", "an installed module has the name of json.py"),
        ("--metric faulty:fiftieth", r"(?s)recommended\[50\].*IndexError"),
        ("--metric faulty:instance", "not a function"),
    ],
)
def test_a_mistake_in_own_code_is_shown_before_any_other_fit(reprec, monkeypatch, option, message):
    monkeypatch.delitem(sys.modules, "faulty", raising=False)
    Path("faulty.py").write_text(FAULTY)
    Path("lacking.py").write_text("import absent\n")
    Path("json.py").write_text("class Model: ...\n")
    status, _, errors = reprec(f"evaluate repos stars.csv --jobs 1 {option}")
    assert status == 1 and re.search(message, errors), errors
    assert "_runner" not in errors and not list(Path("runs").glob(".cache/reprec/*"))


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
def test_every_baselines_search_space_is_valid(paper):
    values = _comparison(paper, None, None, ["MRR"], trials=2) | {"data": {"paths": "x.csv"}}
    config = paper.config_type.parse(values)
    assert config.tuning.then_test and len(config.tuning.spaces) == len(config.methods) - 2
    assert config.tuning.metric == config.headline_metric == "mrr"
