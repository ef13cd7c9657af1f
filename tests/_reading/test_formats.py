import csv
import gzip
import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from reprec._reading import sources, tables
from reprec._reading.formats import json_records, read_tables
from reprec._reading.schema import Schema
from reprec.errors import ConfigError, DataError

SCHEMA = Schema({"user": "user, login", "repo": "repo, full_name"}, required=("user", "repo"))
ROWS = [["ada", "a/b"], ["bo", "c/d"]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="stars.csv", encoding="utf-8", **columns):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_tables(tmp_path / name, SCHEMA.choosing(columns), encoding=encoding)[0]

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
        json.dumps([[A], [B]]),
        json.dumps(A) + json.dumps(B) + "\n",
        json.dumps(A, indent=1) + "\n" + json.dumps(B, indent=1),
        json.dumps({"meta": {}, "results": [A, B]}),
        json.dumps([A | {"padding": "x" * 3 * sources.CHUNK}, B]),
    ],
    ids=["lines", "array", "pages", "slurp", "glued", "jq", "answer", "long"],
)
@pytest.mark.parametrize("name", ["s.json", "part_0000"])
def test_json_layouts(read, text, name):
    assert cells(read(text, name)) == ROWS


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("damage", ['{"user": "cy", "re', '{"user": "c{"user": "x"}', "\0\0", "7"])
def test_a_damaged_line_is_counted_and_reading_goes_on(read, place, damage):
    lines = [json.dumps(A), json.dumps(B)]
    lines.insert(place, damage)
    table = read("\n".join(lines), "s.jsonl")
    assert cells(table) == ROWS
    why = f"lines that are not valid JSON (first at s.jsonl, line {place + 1})"
    assert table.intake.dropped == {why: 1} and table.intake.read.total() == 3


@pytest.mark.parametrize("layout", ["[{}, {}]{}", "[{}, {}{}", "[[{}, {}], {}]", "{}\n{}\n{}"])
def test_a_rate_limit_message_is_named(read, layout):
    message = {"message": "API rate limit exceeded for user ID 1.", "documentation_url": "..."}
    table = read(layout.format(*map(json.dumps, [A, B, message])), "s.json")
    assert cells(table) == ROWS and "rate limit" in str(table.intake)


@pytest.mark.parametrize("layout", ["{0}\n{1}", "[{0}, {1}]"])
def test_the_limit_on_a_json_record(read, monkeypatch, layout):
    monkeypatch.setattr(json_records, "MAX_RECORD_BYTES", 2**20)
    within, over = (json.dumps(B | {"x": "x" * size}) for size in (2**20 - 99, 2**20))
    assert cells(read(layout.format(json.dumps(A), within), "s.json")) == ROWS
    with pytest.raises(DataError, match="a JSON record is over 1 MB, which is the limit"):
        read(layout.format(json.dumps(A), over), "s.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'[{json.dumps(A)},\n{{"user": \n\n oops}}]', "line 4: not valid JSON"),
        (f"[{json.dumps(A)},\n", "line 2: the JSON array is not closed"),
        (f"[{json.dumps(A)},\n7]", "line 2: expected a JSON object"),
        ('{"a":' * 100_000, "nests too deeply"),
        ("[" * 900 + "{}" + "]" * 900, "The limit is 2 levels"),
        (f"{json.dumps(A)}\nnot\njson", "most lines are not valid JSON"),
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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "UTF8"])
@pytest.mark.parametrize("text", ["user,repo\nJürgen,a–b\n", '{"user": "Jürgen", "repo": "a–b"}'])
def test_a_named_encoding(read, encoding, text):
    assert cells(read(text.encode(encoding), encoding=encoding)) == [["Jürgen", "a–b"]]


def test_errors_about_encodings_name_the_option(read):
    with pytest.raises(DataError, match="line 2: this is not UTF-8 text.*--encoding cp1252"):  # noqa: RUF043
        read("user,repo\nJürgen,a/b\n".encode("cp1252"))
    with pytest.raises(DataError, match="not UTF-16 text"):
        read("user,repo\nada,a/b\n", encoding="utf-16")
    for name in ("latin-99", "hex"):
        with pytest.raises(ConfigError, match="is no text encoding"):
            read("user,repo\n", encoding=name)


def test_a_quote_in_a_tsv_file_cannot_swallow_a_row(read):
    text = 'user\trepo\ta\tb\tc\td\nada\t"x\t1\t2\t3\t4\nbo\ty"\t1\t2\t3\t4\n'
    assert cells(read(text, "s.tsv")) == [["ada", '"x'], ["bo", 'y"']]


def test_files_put_end_to_end_repeat_their_header_with_its_mark(read):
    assert cells(read('\ufeff"user","repo"\nada,a/b\n\ufeff"user","repo"\nbo,c/d\n')) == ROWS


def test_the_intake_names_no_folder(read, tmp_path):
    intake = str(read("Stars\nuser,repo\nada,a/b\n").intake)
    assert "rows in stars.csv" in intake and "first at stars.csv" in intake
    assert tmp_path.name not in intake


@pytest.mark.parametrize("in_lists", [False, True])
def test_a_tiny_parquet_file_that_stands_for_gigabytes_is_refused(tmp_path, in_lists):
    rows = 5000
    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * rows), ["x" * 2**20])
    column = pa.ListArray.from_arrays([0, rows], repeated) if in_lists else repeated
    table = pa.table({"user": ["a"] * len(column), "repo": column})
    options = {"compression": "zstd", "store_schema": False, "write_statistics": False}
    parquet.write_table(table, tmp_path / "s.parquet", dictionary_pagesize_limit=2**22, **options)
    assert (tmp_path / "s.parquet").stat().st_size < 2000
    with pytest.raises(DataError, match="unpack to over 4 GB, which is the limit"):
        read_tables(tmp_path / "s.parquet", SCHEMA)


@pytest.mark.parametrize("coding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_without_dictionaries(tmp_path, coding):
    table = pa.Table.from_pylist([A, B])
    parquet.write_table(table, tmp_path / "s.pq", use_dictionary=False, column_encoding=coding)
    assert cells(read_tables(tmp_path / "s.pq", SCHEMA)[0]) == ROWS


def test_a_name_that_only_starts_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.csv").touch()
    assert [path.name for path in sources.as_paths("~draft.csv")] == ["~draft.csv"]
