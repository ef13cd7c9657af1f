import os
import subprocess
import sys
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from lxml import html

from reprec._cli.output.text import table_lines


def test_every_format_holds_the_same_list(ask, reprec):
    expected = ask("recommend c --for 007 -n 20 --include-known")["author"].tolist()
    assert {"=1+1", "<script>"} <= set(expected)
    for suffix in "csv", "json", "xlsx", "html", "gexf":
        for _ in "new", "replaced":
            assert reprec(f"recommend c --for 007 -n 20 --include-known --out list.{suffix}")[
                :2
            ] == (0, "")
    shown = [name.replace("\t", "\\t").replace("\x1b", "\\x1b") for name in expected]

    assert pd.read_json("list.json", dtype=False)["author"].tolist() == expected
    written = pd.read_csv("list.csv", dtype="str", keep_default_na=False)["author"]
    assert written.str.removeprefix("'").tolist() == expected

    cells = openpyxl.load_workbook("list.xlsx").active["B"][1:]
    assert [cell.value for cell in cells] == shown
    assert {cell.data_type for cell in cells} == {"s"}

    page = html.parse("list.html")
    assert [cell.text_content() for cell in page.xpath("//td[@class='author']")] == shown
    assert len(page.xpath("//svg//g[@class='listed']")) == len(shown)
    assert all(cell.text for cell in page.xpath("//td[@class='reason']"))
    assert not page.xpath("//script | //*[@src] | //link")

    edges = nx.read_gexf("list.gexf")["007"]
    ranks = {name: edge["rank"] for name, edge in edges.items() if "recommended" in edge["kind"]}
    assert sorted(ranks, key=ranks.get) == shown


def test_repositories_get_a_page_with_a_table_for_each_user_and_no_graph(ask, reprec):
    assert reprec("recommend r --for 007 <script> -n 3 --out lists.html")[0] == 0
    page = html.parse("lists.html")
    assert [x.text_content() for x in page.xpath("//h2")] == ["007", "<script>"]
    assert len(page.xpath("//td[@class='repo']")) == 6
    status, _, errors = reprec("recommend r --for 007 --out lists.gexf")
    assert status == 1 and "lists of authors" in errors and not Path("lists.gexf").exists()


@pytest.mark.parametrize(
    ("out", "message"), [("stars.csv", "not a saved list"), ("list.pdf", "must end in")]
)
def test_out_destroys_no_data(ask, reprec, out, message):
    before = Path("stars.csv").read_bytes()
    status, _, errors = reprec(f"recommend r --all --out {out}")
    assert status == 1 and message in errors and Path("stars.csv").read_bytes() == before


def test_a_long_reason_goes_under_its_row():
    frame = pd.DataFrame({"rank": [1], "repo": ["a/b"], "reason": ["often with my-org/my-repo"]})
    assert table_lines(frame, 40) == ["rank  repo  reason", "   1  a/b   often with my-org/my-repo"]
    narrow = ["rank  repo", "   1  a/b", "      often with", "      my-org/my-repo"]
    assert table_lines(frame, 24) == narrow


@pytest.mark.skipif(sys.platform != "linux", reason="limits a file's size as Linux does")
@pytest.mark.parametrize("form", ["csv", "table"])
def test_output_that_is_cut_short_is_an_error(ask, form):
    import resource

    command = [sys.executable, "-B", "-m", "reprec", "recommend", "r", "--all", "--format", form]
    with Path("out").open("wb") as out:
        run = subprocess.run(
            command,
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert run.returncode == 1 and run.stderr.endswith(b"Error: File too large.\n")


@pytest.mark.parametrize(
    ("name", "text"), [("top.csv", "rank,name\n1,Ada\n"), ("top.json", '[{"rank": 1, "id": 7}]')]
)
def test_a_table_with_ranks_of_its_own_is_not_replaced(ask, reprec, name, text):
    Path(name).write_text(text)
    assert reprec(f"recommend r --all --out {name}")[0] == 1 and Path(name).read_text() == text


@pytest.mark.parametrize("name", ["lists.csv", "lists.json"])
def test_several_lists_or_an_empty_one_are_replaced(ask, reprec, name):
    for query in "r --all", "c --all", "c --for 007 --min-papers 99", "r --for 007":
        assert reprec(f"recommend {query} --out {name}")[0] == 0


@pytest.mark.parametrize("name", ["~seen.csv", "seen.json", "seen.xlsx"])
@pytest.mark.parametrize(("model", "column"), [("r", "repo"), ("c", "author")])
def test_a_saved_list_can_be_excluded_from_the_next(ask, reprec, model, column, name):
    query = f"recommend {model} --for NA"
    whole = ask(f"{query} -n 4")[column].tolist()
    assert reprec(f"{query} -n 2 --why --out {name}")[0] == 0
    assert ask(f"{query} -n 2 --exclude-file {name}")[column].tolist() == whole[2:]


def test_someone_named_twice_gets_one_list(ask):
    assert ask("recommend c --for Jürgen jurgen").equals(ask("recommend c --for Jürgen"))


def test_a_table_of_authors_says_what_its_score_means(reprec):
    assert reprec("fit collaborators papers.csv --out ours")[0] == 0
    for query in "recommend ours --for 007", "recommend ours --like 007 --like-title graph":
        assert "times likelier" in reprec(query)[2]
    for query in "experts ours graph", "recommend ours --like-title graph":
        assert "matching papers" in reprec(query)[2]
