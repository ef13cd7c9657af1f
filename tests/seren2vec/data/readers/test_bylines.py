"""Bylines as people and other programs really write them."""

import pandas as pd
import pytest

from reprec.errors import DataError
from reprec.seren2vec import Corpus


def bylines(authors, **columns):
    table = {"year": 2010, "title": [f"Paper {n}" for n in range(len(authors))], "authors": authors}
    return Corpus.from_frame(pd.DataFrame(table | columns)).to_frame()["authors"].tolist()


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["Cy Wu; Di Xu", "Ada Lo, Bo Li"], [["Cy Wu", "Di Xu"], ["Ada Lo", "Bo Li"]]),
        (["Wu, Cy; Xu, Di", "Van Dam, Jan Willem"], [["Cy Wu", "Di Xu"], ["Jan Willem Van Dam"]]),
        (["Ada Lo; Bo Li; and Cy Wu"], [["Ada Lo", "Bo Li", "Cy Wu"]]),
        (["Ada Lo; Bo Li; ...", "Cy Wu; …"], [["Ada Lo", "Bo Li"], ["Cy Wu"]]),
        (["Lo, A., Li, B., ... Wu, C."], [["A. Lo", "B. Li", "C. Wu"]]),
        (["Smith J, Lee K.", "Lee K, Smith J."], [["Smith J", "Lee K"], ["Lee K", "Smith J"]]),
        (["A;B", "张三\uff1b李四、王五\uff0c赵六"], [["A", "B"], ["张三", "李四", "王五", "赵六"]]),
        (["[101, 102]"], [["101", "102"]]),
    ],
)
def test_no_person_is_invented(written, read):
    assert bylines(written) == read


@pytest.mark.parametrize("byline", ["Ada Lo, Bo Li, Cy Wu", "Ada Lo; Bo Li and Cy Wu"])
def test_bibtex_typed_without_and(tmp_path, byline):
    (tmp_path / "a.bib").write_text(f"@article{{a, author={{{byline}}}, title={{T}}, year=2010}}")
    assert list(Corpus.read([tmp_path / "a.bib"]).authors) == ["Ada Lo", "Bo Li", "Cy Wu"]


def test_a_row_for_each_author():
    titles = ["A", "B", "A", "B"]
    assert bylines(list("wxyz"), title=titles) == [["w", "y"], ["x", "z"]]
    assert bylines(["w", "x|z", "y"], title=titles[:3], key=[1, 2, 1]) == [["w", "y"], ["x", "z"]]
    assert bylines(["w", "x|z", "y"], title=titles[:3]) == [["w"], ["y"], ["x", "z"]]


def test_a_table_without_titles_is_read_once_the_user_says_so():
    table = pd.DataFrame({"year": [2010], "authors": "a|b"})
    with pytest.raises(DataError, match='To do without, pass --column title=""'):
        Corpus.from_frame(table)
    assert list(Corpus.from_frame(table, columns={"title": ""}).authors) == ["a", "b"]


def test_a_column_for_each_author_is_refused():
    with pytest.raises(DataError, match="over several columns"):
        Corpus.from_frame(pd.DataFrame({"year": [1], "title": "T", "author": "a", "Author 2": "b"}))


def test_a_crowd_is_noted_and_a_missing_area_is_none():
    table = {"year": [2010], "title": "T", "authors": "|".join(map(str, range(150))), "area": "N/A"}
    corpus = Corpus.from_frame(pd.DataFrame(table))
    assert "over 100 authors" in str(corpus.intake) and corpus.papers["area"][0] == ""
