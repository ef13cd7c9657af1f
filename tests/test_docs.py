import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from reprec import lrpncf, seren2vec
from reprec._cli import app as cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PYTHON = r"(?s)```python\n(.*?)```"
COMMAND = r"(?m)^reprec ((?:inspect|fit|recommend|similar|experts) [^>\n]*)"


def having(pattern):
    return [page for page in PAGES if re.search(pattern, page.read_text())]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.fixture
def user_files(tmp_path, monkeypatch):
    """A working folder with the files, and the names in them, that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    stars = lrpncf.simulate(users=60, repos=80).to_frame()[["user", "repo"]]
    repos = stars["repo"].value_counts().index
    stars = stars.replace({"user0": "alice", repos[0]: "facebook/react", repos[1]: "vuejs/vue"})
    stars.to_csv("stars.csv", index=False)
    stars[["repo"]].assign(language="JavaScript").to_csv("languages.csv", index=False)
    Path("alice.json").write_text(json.dumps([{"full_name": "vuejs/vue"}]))
    Path("seen.txt").write_text("facebook/react\n")

    papers = seren2vec.simulate(150).to_frame()
    busiest = papers["authors"].explode().value_counts().index
    named = dict(
        zip(busiest, ["Jiawei Han", "Jian Pei", "Dina Katabi", "Andreas Zeller"], strict=False)
    )
    papers["authors"] = [" and ".join(named.get(x, x) for x in each) for each in papers["authors"]]
    papers.loc[:1, "title"] = "Mining patterns for fault localization"
    papers.to_csv("papers.csv", index=False)
    entry = "@article{{k{0.Index}, author={{{0.authors}}}, title={{{0.title}}}, year={0.year}}}\n"
    Path("papers.bib").write_text("".join(map(entry.format, papers.itertuples())))


@pytest.mark.parametrize("page", having(PYTHON), ids=lambda page: page.name)
def test_the_python_examples_run(page, user_files):
    names = {}
    for block in re.findall(PYTHON, page.read_text()):
        exec(block, names)
    assert names.keys() & {"model", "data"}


@pytest.mark.parametrize("page", having(COMMAND), ids=lambda page: page.name)
def test_the_commands_for_your_own_files_run(page, user_files):
    for line in re.findall(COMMAND, page.read_text()):
        result = CliRunner().invoke(cli.app, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == 0 and result.output, line
