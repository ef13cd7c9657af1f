import csv
import gzip
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec._reading import sources, tables
from reprec._reading.schema import Schema
from reprec._reading.table_files import read_tables
from reprec.errors import ConfigError, DataError

SCHEMA = Schema({"user": "user, login", "repo": "repo, full_name"}, required=("user", "repo"))
ROWS = [["ada", "a/b"], ["bo", "c/d"]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="stars.csv", **columns):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_tables(tmp_path / name, SCHEMA.choosing(columns))[0]

    return read


def cells(table):
    return table.frame[["user", "repo"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "user,repo\nada,a/b\nbo,c/d",
        "\ufeffuser,repo\r\nada,a/b\r\nbo,c/d\r\n",
        "user,repo\rada,a/b\rbo,c/d\r",
        "user;repo\nada;a/b\nbo;c/d\n",
        "user\trepo\nada\ta/b\nbo\tc/d\n",
        "user|repo\nada|a/b\nbo|c/d\n",
        '"User", "Full Name"\n"ada", "a/b"\n"bo", "c/d"\n',
        "repo,note,LOGIN \na/b,x,ada\nc/d,y,bo\n",
        "user,repo,\nada,a/b,\n\n  \nbo,c/d,,\n,,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    table = read(text)
    assert cells(table) == ROWS
    assert table.intake.read.total() == 2 and not table.intake.dropped


def test_titles_and_repeated_headers_are_counted(read):
    table = read("Stars, by user\n\nsep=;\nuser;repo\nada;a/b\nuser;repo\nbo;c/d\n")
    assert cells(table) == ROWS
    assert sorted(table.intake.dropped.values()) == [1, 2]
    assert table.intake.read.total() == 5


def test_gzip_and_capitals_in_the_suffix(read):
    assert cells(read(gzip.compress(b"user,repo\nada,a/b\nbo,c/d\n"), "S.CSV.GZ")) == ROWS


def test_a_tsv_file_may_use_quotes_as_letters(read):
    assert cells(read('user\trepo\n"Big" Al\ta/b\n', "s.tsv")) == [['"Big" Al', "a/b"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("login,starred\n", r"no repository column \(found: login, starred\).*repo=starred"),
        ("ada,a/b\n", "needs a header row"),
        ("user,repo,Repo\n", "two columns called 'repo'"),
        ('user,repo\n"a\nb",x\nbo,c,d\n', "line 4: 3 cells"),
        ('user,repo\nada,"a/b\nbo,c/d\n', "line 2: a quote is not closed"),
        ('user,repo\nada,"a/b\nbo,"c/d"\n', "line 2: a quote is not closed"),
        ("user,repo\na,b\nJürgen,a/b\n".encode("latin-1"), "line 3: this is not UTF-8"),
        ("user,repo\n".encode("utf-16"), "not UTF-8"),
        ("user,repo\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_malformed_table_names_the_file_and_the_cause(read, content, message):
    with pytest.raises(DataError, match=f"stars.csv.*{message}"):
        read(content)


@pytest.mark.parametrize("name", ["s.csv.gz", "s.xlsx", "s.parquet", "s.xls"])
def test_a_file_that_is_not_what_its_suffix_says(read, name):
    with pytest.raises(DataError, match=name):
        read("user,repo\nada,a/b\n", name)


def test_a_gzip_file_cut_short(read):
    with pytest.raises(DataError, match="cut short"):
        read(gzip.compress(b"user,repo\n" + b"ada,a/b\n" * 99)[:-9], "s.csv.gz")


def test_choosing_columns(read):
    text = "user,repo,starred\nada,x,a/b\nbo,y,c/d\n"
    assert cells(read(text, repo="starred")) == ROWS
    with pytest.raises(DataError, match="no column 'stared'"):
        read("user,full_name\n", repo="stared")
    with pytest.raises(ConfigError, match="Did you mean 'repo'"):
        read(text, rep="starred")


def test_a_workbook_gives_every_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for rows in ([["Stars"], [], ["user", "repo"], ["007", 7]], [["repo", "login"], ["c/d", "bo"]]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "s.xlsx")
    first, second = read_tables(tmp_path / "s.xlsx", SCHEMA)
    assert cells(first) + cells(second) == [["007", "7"], ["bo", "c/d"]]
    assert first.places.tolist() == [4] and first.intake.noted.total() == 1


def test_parquet_keeps_large_integers_beside_missing_ones(tmp_path):
    users = pd.array([2**53 + 1, None], "Int64")
    pd.DataFrame({"user": users, "repo": ["a", "b"]}).to_parquet(tmp_path / "s.parquet")
    assert cells(read_tables(tmp_path / "s.parquet", SCHEMA)[0]) == [[2**53 + 1, "a"], [None, "b"]]


A, B = ({"user": user, "repo": repo} for user, repo in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        f"{json.dumps(A)}\n\n{json.dumps(B)}",
        json.dumps([A, B], indent=2),
        json.dumps([A]) + json.dumps([B]),
        json.dumps({"meta": {}, "results": [A, B]}),
        json.dumps([A | {"padding": "x" * 3 * sources.CHUNK}, B]),
    ],
    ids=["lines", "array", "pages", "answer", "long"],
)
def test_json_layouts(read, text):
    assert cells(read(text, "s.json")) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{json.dumps(A)}\n{{"user": \n\n oops}}', "line 4: not valid JSON"),
        (f"[{json.dumps(A)},\n", "line 2: the JSON array is not closed"),
        (f"{json.dumps(A)}\n7", "line 2: expected a JSON object"),
        ('{"a":' * 100_000, "nests too deeply"),
        ("[" * 100_000 + "{}", "expected a JSON object"),
        ('{"message": "Not Found"}', "no user column .found: message"),
        (" \n", "is empty"),
    ],
    ids=range(7),
)
def test_malformed_json(read, text, message):
    with pytest.raises(DataError, match=f"s.json.*{message}"):
        read(text, "s.json")


@pytest.mark.parametrize("name", ["s.csv.gz", "s.json.gz"])
def test_a_file_that_unpacks_without_end_is_refused(read, name):
    with pytest.raises(DataError, match="500 times its size"):
        read(gzip.compress(b"user,repo\n" * name.count("csv") + b" " * 2**25), name)


def test_the_limits_on_bytes_and_rows(read, monkeypatch, tmp_path):
    monkeypatch.setattr(tables, "MAX_ROWS", 100)
    with pytest.raises(DataError, match="over 100 rows"):
        read("user,repo\n" + "a,b\n" * 30_000)
    with pytest.raises(DataError, match="the limit"), sources.open_text(tmp_path / "stars.csv", 9):
        pass


@given(
    st.lists(st.tuples(*[st.text('a,;"\t\n é', min_size=1).map("x{}x".format)] * 2)),
    st.sampled_from(",;\t"),
)
def test_what_pandas_writes_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("table") / "s.csv"
    pd.DataFrame(rows, columns=["user", "repo"]).to_csv(path, sep=separator, index=False)
    assert cells(read_tables(path, SCHEMA)[0]) == [list(row) for row in rows]


def test_a_long_cell_is_read_and_the_csv_modules_limit_is_left_alone(read):
    limit = csv.field_size_limit()
    assert cells(read(f"user,repo\nada,{'x' * (limit + 1)}\n")) == [["ada", "x" * (limit + 1)]]
    assert csv.field_size_limit() == limit
