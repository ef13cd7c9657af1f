import gzip
import json

import pandas as pd
import pytest

from reprec._core.storage import digest
from reprec.errors import DataError
from reprec.lrpncf import Interactions
from reprec.lrpncf.data.readers import (
    interactions_from_frame,
    read_interactions,
    read_repos_and_languages,
)


def save(path, text):
    path.write_text(text, "utf-8")
    return path


def test_every_row_is_kept_or_counted(tmp_path):
    text = (
        "login,item,event\nada,a/b,Starred\nada,a/b,fork\n,c/d,star\nTotal,,\nbo,a/b,IssuesEvent\n"
    )
    data = Interactions.read(save(tmp_path / "s.csv", text))
    intake = data.intake
    assert (len(data), intake.merged.total(), intake.dropped.total()) == (1, 1, 3)
    assert intake.read.total() == 5
    assert "rows without a user (first at" in str(intake) and "s.csv, line 4)" in str(intake)
    assert "'login' as user" in str(intake)


def test_ids_that_differ_in_case_stay_apart_and_are_noted():
    stars, _, intake = interactions_from_frame(pd.DataFrame({"user": ["Ada", "ada"], "repo": "x"}))
    assert stars["user"].tolist() == ["Ada", "ada"] and "letter case" in str(intake)


def test_the_order_of_rows_and_files_changes_nothing(tmp_path):
    rows = [f"u{i % 5},r{i % 7},2024-01-{1 + i % 20:02},fork" for i in range(60)]
    files = [
        save(tmp_path / f"{n}.csv", "\n".join(["user,repo,time,action", *part]))
        for n, part in enumerate([rows, rows[:20][::-1], rows[20:][::-1]])
    ]
    assert digest(Interactions.read(files[0])) == digest(Interactions.read(files[2], files[1]))


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [("action", "unstar", "not star, fork"), ("position", "-1", "whole"), ("time", "x", "date")],
)
def test_a_bad_cell_names_its_line_and_the_column_can_be_left_out(tmp_path, column, cell, message):
    path = save(tmp_path / "s.csv", f"user,repo,{column}\nada,a/b,\n\nbo,c/d,{cell}\n")
    with pytest.raises(DataError, match=f"s.csv, line 4: the {column} '{cell}' .*{message}"):
        read_interactions(path)
    assert list(read_interactions(path, columns={column: ""})[0]) == ["user", "repo"]


def test_a_type_column_about_something_else_is_left_unread():
    frame = pd.DataFrame({"user": ["ada"], "repo": ["a/b"], "type": ["Organization"]})
    stars, _, intake = interactions_from_frame(frame)
    assert list(stars) == ["user", "repo"] and "'type' was not read" in str(intake)


def test_languages_from_their_own_table_and_from_the_stars(tmp_path):
    stars = save(tmp_path / "s.csv", "user,starred,language\nada,a,Go\nbo,b,\n")
    text = "repo,lang\na,C; go\nb,\"['Go', 'C++']\"\nb,Go\nb,Go\nc,null\n"
    _, pairs, intake = read_interactions(stars, save(tmp_path / "l.csv", text), {"repo": "starred"})
    assert sorted(map(tuple, pairs.to_numpy())) == [
        ("a", "C"),
        ("a", "Go"),
        ("b", "C++"),
        ("b", "Go"),
    ]
    assert intake.dropped.total() == 1


@pytest.mark.parametrize("cell", [["C", "Go"], {"C": 9, "Go": 1}, [{"name": "C"}, {"name": "Go"}]])
def test_languages_as_the_apis_give_them(cell):
    frame = pd.DataFrame({"user": ["ada"], "repo": ["a/b"], "languages": [cell]})
    assert interactions_from_frame(frame)[1]["language"].tolist() == ["C", "Go"]


def test_gh_archive_hours_of_both_generations(tmp_path):
    def event(kind, **fields):
        return json.dumps(
            {"type": kind, "created_at": "1970-01-01T00:01:00Z", "payload": {}} | fields
        )

    new = {"actor": {"login": "ada"}, "repo": {"name": "a/b"}}
    old = {"actor": "bo", "repository": {"owner": "c", "name": "d", "language": "C"}}
    kinds = ["WatchEvent", "ForkEvent", "PushEvent", "PullRequestEvent", "IssuesEvent"]
    lines = [*(event(kind, **new) for kind in kinds), event("WatchEvent", **old)]
    (tmp_path / "h.json.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    stars, languages, intake = read_interactions(tmp_path / "h.json.gz")
    assert stars["action"].tolist() == ["star", "fork", "contribute", "contribute", "star"]
    assert stars.iloc[-1].tolist() == ["bo", "c/d", 60, "star"]
    assert languages.to_numpy().tolist() == [["c/d", "C"]] and intake.dropped.total() == 1


def test_a_folder_of_starred_lists(tmp_path):
    repos = [{"full_name": "z/new", "language": "Go", "created_at": "2001"}, {"full_name": "a/old"}]
    save(tmp_path / "007.json", json.dumps(repos))
    save(
        tmp_path / "bo.json", json.dumps([{"starred_at": "1970-01-02T00:00:00Z", "repo": repos[0]}])
    )
    save(tmp_path / "nobody.json", "[]")
    stars, languages, _ = read_interactions(tmp_path)
    assert stars.fillna(-1).to_numpy().tolist() == [
        ["007", "z/new", -1, 0],
        ["007", "a/old", -1, 1],
        ["bo", "z/new", 86_400, 0],
    ]
    assert languages.to_numpy().tolist() == [["z/new", "Go"]]
    assert read_repos_and_languages(tmp_path / "007.json") == (["z/new", "a/old"], ["Go"])


def test_one_persons_table_comes_newest_first(tmp_path):
    path = save(tmp_path / "mine.csv", "repo,date\nold,2020-01-01\nnew,2021-01-01\n")
    assert read_repos_and_languages(path)[0] == ["new", "old"]


def test_the_callers_frame_is_left_alone():
    frame = pd.DataFrame({"user": [" ada", None], "repo": [1, 2]}).set_index("repo")
    before = frame.copy()
    assert interactions_from_frame(frame)[0].to_numpy().tolist() == [["ada", "1"]]
    pd.testing.assert_frame_equal(frame, before)


def test_the_github_data(real_data):
    folder = real_data / "github"
    stars, languages, intake = read_interactions(folder / "stars.csv.gz", folder / "languages.csv")
    assert (len(stars), *stars[["user", "repo"]].nunique()) == (1_500_967, 17_459, 364_677)
    assert languages.nunique().tolist() == [21_248, 27] and not intake.dropped.total()


def test_json_records_that_name_their_user_are_no_starred_list(tmp_path):
    (tmp_path / "a.json").write_text(
        '[{"who": "a", "full_name": "x/y"}, {"who": "b", "full_name": "x/z"}]'
    )
    stars = read_interactions(tmp_path / "a.json", columns={"user": "who"})[0]
    assert stars.to_numpy().tolist() == [["a", "x/y"], ["b", "x/z"]]


def test_repositories_with_one_bare_name_stay_apart():
    table = pd.DataFrame({"user": ["a", "b"], "repo_name": "dotfiles"})
    stars = interactions_from_frame(table.assign(owner=["x", "y"]))[0]
    assert stars["repo"].tolist() == ["x/dotfiles", "y/dotfiles"]
    with pytest.raises(DataError, match="several ids.*--column repo=repo_id"):  # noqa: RUF043
        interactions_from_frame(table.assign(repo_id=[1, 2]))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["2019-01-02", "2024"], "2024-01-01"),
        (["13/01/2020", "2020/2/4 10:00 AM"], "2020-02-04 10:00"),
    ],
)
def test_mixed_spellings_of_dates(written, meant):
    stars = interactions_from_frame(
        pd.DataFrame({"user": "a", "repo": ["x", "y"], "time": written})
    )[0]
    assert stars["time"][1] == pd.Timestamp(meant).timestamp()
