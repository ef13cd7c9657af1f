import csv
import io
import json
import subprocess
import sys

import pytest

IDS = ["007", "7", "7.0", "1e3", "NA", "null", "nan", "None", "9007199254740993"]
ODD = ["=1+1", "<script>", "a\tb \x1b[2J", "Jürgen"]


def test_ids_stay_exact_from_file_to_json(ask):
    for model, who, what in (("r", "user", "repo"), ("c", "target", "author")):
        lists = ask(f"recommend {model} --all")
        assert set(lists[who]) == set(lists[what]) == {*IDS, *ODD}


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(ask, reprec):
    rows = csv.DictReader(io.StringIO(reprec("recommend r --all --format csv")[1]))
    assert {row["repo"] for row in rows} == {*IDS, "'=1+1", *ODD[1:]}
    table = reprec("recommend r --all --why")[1]
    assert "a\\tb \\x1b[2J" in table and not {"\x1b", "\t"} & set(table)


def test_a_new_process_gives_the_same_lists_without_the_data(ask, tmp_path):
    expected = ask("recommend r --for", "Ju\u0308rgen", ODD[2])
    (tmp_path / "stars.csv").unlink()
    line = ["recommend", "r", "--for", "Jürgen", "--for", ODD[2], "--format", "json"]
    program = [sys.executable, "-c", "from reprec._cli.app import main; main()"]
    out = subprocess.run([*program, *line], capture_output=True, check=True).stdout
    assert json.loads(out) == expected.to_dict("records")


def test_filters(ask, tmp_path):
    (tmp_path / "seen.txt").write_text("<script>\n\nunknown\n")
    lists = ask("recommend r --for 007 --language c --exclude =1+1 Jürgen --exclude-file seen.txt")
    assert lists["repo"].tolist() == [ODD[2]]
    assert "7" not in set(ask("recommend c --for 007")["author"])
    assert "7" in set(ask("recommend c --for 007 --include-known")["author"])


def test_newcomers(ask, tmp_path):
    (tmp_path / "me.json").write_text(json.dumps([{"full_name": x} for x in ("7", "NA", "x/y")]))
    liked = ask("recommend r --like 7 NA -n 3 --why")
    assert len(liked) == 3 and not {"7", "NA"} & set(liked["repo"]) and liked["reason"].all()
    assert ask("recommend r --like-file me.json -n 3 --why").equals(liked)
    assert set(ask("recommend r --like-language C -n 4")["repo"]) == set(ODD)
    (tmp_path / "me.json").write_text('[{"full_name": "x/y", "language": "C"}]')
    assert set(ask("recommend r --like-file me.json -n 4")["repo"]) == set(ODD)
    (tmp_path / "me.txt").write_text("7\nNA\n")
    (tmp_path / "me.bib").write_text("@misc{k, author = {Me and 7 and NA}, title = {Graphs}}")
    for file in ("me.txt", "me.bib"):
        assert ask("recommend c --like 7 NA").equals(ask("recommend c --like-file", file))


def test_an_exclusion_file_is_counted_and_may_be_an_earlier_list(ask, reprec, tmp_path):
    (tmp_path / "seen.csv").write_text(reprec("recommend r --for 007 --format csv")[1])
    _, out, errors = reprec("recommend r --for 007 --exclude-file seen.csv --format json")
    assert json.loads(out) == [] and "knows 10 of the 10 ids" in errors


def test_a_tilde_that_the_shell_left_means_the_home_folder(ask, reprec, tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "me.txt").write_text("7\nNA\n")
    assert ask("recommend r --like-file=~/me.txt").equals(ask("recommend r --like 7 NA"))
    assert "should hold `key: value` lines" in reprec("run --config=~/me.txt")[2]
    assert f"{tmp_path} is not a finished run" in reprec("report ~")[2]


def test_a_name_may_be_typed_with_the_surname_first(reprec, tmp_path):
    (tmp_path / "p.csv").write_text("year,title,authors\n2020,A,Ada Lo|Bo\n2020,B,Bo|Cy Li|Di Wu\n")
    reprec("fit collaborators p.csv --model RWR --out c")
    _, out, errors = reprec("recommend c --for", "Lo, Ada", "--exclude", "Li, Cy", "Di Wo")
    assert "Di Wu" in out and "Cy Li" not in out and "Did you mean 'Di Wu'" in errors


def test_the_serendipity_dial_turns_without_a_refit(ask, reprec):
    assert reprec("fit collaborators papers.csv --out ours")[0] == 0
    plain, turned = (ask(f"recommend ours --for 007 --serendipity {x}") for x in (0, 0.5))
    assert plain.equals(ask("recommend ours --for 007"))
    # The ring has no strangers, and everyone else's score falls with the dial.
    assert turned["score"].tolist() == pytest.approx((plain["score"] / 2).tolist(), rel=1e-5)
    assert "only to a CollaboratorRanker" in reprec("recommend c --for 007 --serendipity 1")[2]


def test_similar(ask):
    assert set(ask("similar r 7 -n 2")["repo"]) == {"007", "7.0"}
    assert len(ask("similar c 7 -n 2 --exclude 007")) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("recommend r --for Jorgen", "Did you mean 'Jürgen'"),
        ("recommend c --for Jorgen", "Did you mean 'Jürgen'"),
        ("recommend r", "--for ID"),
        ("recommend r --all --like 7", "--for ID"),
        ("recommend r --all --area AI", "--area does not apply"),
        ("recommend r --all --not-at MIT", "--not-at does not apply"),
        ("recommend r --like-title Graphs", "--like-title does not apply"),
        ("recommend c --like 7 --like-language Go", "--like-language does not apply"),
        ("recommend c --like 7 --other-institution", "Name it with --not-at"),
        ("recommend c --for 7 --predict next", "only to a RepoRanker"),
        ("recommend stars.csv --all", "not saved by reprec"),
        ("recommend r --like-file nothing.txt", "nothing.txt: no such file"),
    ],
)
def test_a_bad_question_gets_one_message(ask, reprec, line, message):
    status, out, errors = reprec(line)
    assert (status, out, errors.count("\n")) == (1, "", 1) and message in errors


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit repos absent.csv --model EASE --out m", "absent.csv: no such file"),
        ("fit repos absent.csv --model ESAE --out m", "Did you mean 'EASE'"),
        ("fit repos absent.csv --model GMF --set dims=3 --out m", "dims: unknown setting"),
        ("fit repos stars.csv --model EASE --out stars.csv", "not a saved model"),
        ("fit repos absent.csv --model EASE --out .", "not a saved model"),
        ("fit repos absent.csv --model EASE --out stars.csv/m", "not a folder"),
        ("fit repos papers.csv --model EASE --out m", "no user column"),
        ("fit collaborators papers.csv --years 1990 --model RWR --out m", "outside 1990-1990"),
        ("inspect stars.csv --column repo", "OURS=YOURS"),
        ("inspect papers.csv --years 2012-2010", "FIRST-LAST"),
        ("fetch imdb", "github or dblp"),
        ("run --config absent.yaml", "no such config"),
        ("report .", "not a finished run"),
    ],
)
def test_a_bad_command_says_why_and_changes_no_file(reprec, tmp_path, line, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, errors = reprec(line)
    assert status == 1 and message in errors
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_saved_model_may_be_replaced(ask, reprec):
    assert reprec("fit repos stars.csv --model PopN --out r")[0] == 0


def test_inspect_finds_the_kind_of_data(reprec, tmp_path):
    def counts(line):
        return list(json.loads(reprec(f"inspect {line} --json")[1])["counts"].values())

    assert counts("stars.csv --languages languages.csv") == [39, 13, 13, 2]
    assert counts("languages.csv") == [13, 13, 2]
    assert counts("papers.csv") == [39, 13, 13]
    (tmp_path / "few.csv").write_text("year,title,authors\n2020,A,J. Han|Jiawei Han\n,B,Bo\n")
    report = reprec("inspect few.csv")[1]
    assert (
        "J. Han  ~  Jiawei Han" in report and "without a year (first at few.csv, line 3" in report
    )
    assert counts("few.csv --years 1990") == [0, 0, 0]
    (tmp_path / "few.csv").write_text("year,title,people\n")
    assert "--column authors=people" in reprec("inspect few.csv")[2]


def test_ctrl_c_exits_quietly(reprec, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("reprec._cli.fit.fit_and_save", interrupt)
    assert reprec("fit repos stars.csv --out m") == (130, "", "")


@pytest.mark.parametrize(
    "line",
    [
        "--help",
        "run --config github --set nosuch=1",
        "run --config dblp --set nosuch=1",
        "fit repos x --set nosuch=1 --out m",
        "fit collaborators x --set nosuch=1 --out m",
    ],
)
def test_help_and_config_errors_import_nothing_heavy(line):
    program = """
import atexit, sys
atexit.register(lambda: print("loaded:", {"numpy", "pandas", "torch"} & set(sys.modules)))
from reprec._cli.app import main
main()
"""
    run = subprocess.run([sys.executable, "-c", program, *line.split()], capture_output=True)
    assert b"loaded: set()" in run.stdout
    assert line == "--help" or b"nosuch: unknown setting" in run.stderr
