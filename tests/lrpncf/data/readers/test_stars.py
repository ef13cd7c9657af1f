import gzip
import json

import pandas as pd
import pytest

from reprec._core.storage import digest
from reprec.errors import ConfigError, DataError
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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ratings.dat", "5::70::3.5::990000000\n5::71::0::990000001\n6::70::2::990000002\n"),
        ("u.data", "5\t70\t3\t990000000\n5\t71\t0\t990000001\n6\t70\t2\t990000002\n"),
        (
            "ratings.csv",
            "userId,movieId,rating,timestamp\n5,70,3,990000000\n5,71,-1,990000001\n6,70,2,990000002",
        ),
        (
            "ml.inter",
            "user_id:token\titem_id:token\trating:float\ttimestamp:float\n"
            "5\t70\t4.0\t990000000.0\n5\t71\t0\t990000001\n6\t70\t2\t990000002\n",
        ),
    ],
    ids=range(4),
)
def test_ratings_of_movielens_and_recbole(tmp_path, name, text):
    stars, _, intake = read_interactions(save(tmp_path / name, text))
    assert stars.to_numpy().tolist() == [["5", "70", 990000000], ["6", "70", 990000002]]
    assert f"rating of 0 or less (first at {name}" in str(intake)
    assert list(Interactions.read(tmp_path / name, min_rating=3).users) == ["5"]
    assert len(Interactions.read(tmp_path / name, columns={"rating": ""})) == 3


@pytest.mark.parametrize(
    ("labels", "kept"),
    [([1, 0, None], "ac"), ([True, False, True], "ac"), (["0,5", "-1", "0"], "a"), ("bug", "abc")],
)
def test_labels(labels, kept):
    frame = pd.DataFrame({"user": "u", "repo": list("abc"), "label": labels})
    assert list(Interactions.from_frame(frame).repos) == list(kept)


def test_ratings_that_cannot_be_used():
    frame = pd.DataFrame({"user": "u", "repo": list("ab")})
    with pytest.raises(ConfigError, match="needs a rating or label column"):
        Interactions.from_frame(frame, min_rating=4)
    with pytest.raises(DataError, match="row 2: the rating 'good' is not a number"):
        Interactions.from_frame(frame.assign(rating=[4, "good"]))


@pytest.mark.parametrize("text", ["1::Toy Story (1995)::Animation\n", "TY  - JOUR\nER  - \n"])
def test_another_format_is_told_what_is_read(tmp_path, text):
    with pytest.raises(DataError, match=r"Stars are read from .*MovieLens") as refusal:
        read_interactions(save(tmp_path / "x.dat", text))
    assert "user=" not in str(refusal.value)


def test_a_bigquery_export_of_gh_archive(tmp_path):
    text = (
        "type,actor.login,repo.name,repo.id,created_at,action\n"
        "WatchEvent,ada,old/tool,9,2020-01-01 10:00:00 UTC,started\n"
        "PullRequestEvent,bo,new/tool,9,2021-01-01 10:00:00 UTC,opened\n"
        "IssuesEvent,bo,new/tool,9,2021-01-02 10:00:00 UTC,closed\n"
        "PushEvent,tidy[bot],new/tool,9,2021-01-03 10:00:00 UTC,\n"
        "WatchEvent,talbot,new/tool,,2021-01-04 10:00:00 UTC,started\n"
    )
    stars, _, intake = read_interactions(save(tmp_path / "q.csv", text))
    assert stars[["user", "repo", "action"]].to_numpy().tolist() == [
        ["ada", "new/tool", "star"],
        ["bo", "new/tool", "contribute"],
        ["talbot", "new/tool", "star"],
    ]
    assert "1  rows of bots" in str(intake) and "1  earlier names of a renamed" in str(intake)


def test_a_rename_takes_languages_along_and_leaves_a_reused_name_alone():
    rows = [(1, "a/x", 10), (1, "b/x", 20), (None, "a/x", 5), (2, "a/y", 1), (2, "b/y", 2)]
    frame = pd.DataFrame([*rows, (3, "a/y", 30)], columns=["repo_id", "repo", "time"])
    languages = pd.DataFrame({"repo": ["a/x", "a/y"], "language": "Go"})
    stars, written, _ = interactions_from_frame(frame.assign(user="u"), languages)
    assert stars["repo"].tolist() == ["b/x", "b/x", "b/x", "b/y", "b/y", "a/y"]
    assert written["repo"].tolist() == ["b/x", "a/y"]


def test_ids_that_each_file_counts_for_itself_rename_nothing():
    frame = pd.DataFrame({"user": "u", "repo": [f"a/{n}" for n in range(60)]})
    assert len(Interactions.from_frame(frame.assign(repo_id=[*range(30)] * 2)).repos) == 60


def test_position_orders_a_flattened_starred_list():
    births = ["2010-01-01", "2020-01-01"]
    frame = pd.DataFrame({"user": "u", "full_name": ["a/a", "b/b"], "created_at": births})
    data = Interactions.from_frame(frame.assign(position=[0, 1]))
    assert data.pairs["position"].tolist() == [0, 1] and "time" not in data.pairs
    assert "'created_at' was left unread" in str(data.intake)
    chosen = Interactions.from_frame(frame.assign(position=[0, 1]), columns={"time": "created_at"})
    assert chosen.pairs["position"].tolist() == [1, 0] and not chosen.intake.noted.total()


def test_a_time_in_the_future_is_never_the_newest():
    written = ["2020-01-01", "2021-01-01", "2999-01-01", "9999-12-31", "9999-12-31"]
    frame = pd.DataFrame({"user": "u", "repo": list("abcdb"), "time": written})
    data = Interactions.from_frame(frame)
    assert data.pairs["time"].max() == pd.Timestamp("2021-01-01").timestamp()
    assert data.pairs["position"].tolist() == [1, 0, 1, 1]
    assert "2  times in the future" in str(data.intake)


def test_deeply_nested_lists_meet_a_limit(tmp_path):
    text = '{"user": "a", "repo": "b", "language": ' + "[" * 400 + "]" * 400 + "}"
    with pytest.raises(DataError, match="nests too deeply. The limit is 32"):  # noqa: RUF043
        read_interactions(save(tmp_path / "s.json", text))


@pytest.mark.parametrize("ids", [[0, 0, 0, 7], [1, 2, 1, 2]])
def test_ids_of_unrelated_names_rename_nothing(ids):
    frame = pd.DataFrame({"user": "u", "repo": ["a/w", "b/x", "c/y", "d/z"], "repo_id": ids})
    data = Interactions.from_frame(frame)
    assert len(data.repos) == 4 and "too many to be renames" in str(data.intake)
