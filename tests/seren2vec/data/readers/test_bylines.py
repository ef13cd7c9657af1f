"""Bylines as people and other programs really write them."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
        (["A\xa0Lo,\xa0B\xa0Li"], [["A Lo", "B Li"]]),
        (["[101, 102]"], [["101", "102"]]),
        (
            ["A; B", "Ada Lo and Cy Ng", "Di Xu\nEd Oz"],
            [["A", "B"], ["Ada Lo", "Cy Ng"], ["Di Xu", "Ed Oz"]],
        ),
        (["Ada\nLo; Li,\nBo"], [["Ada Lo", "Bo Li"]]),
        (["Lo A, Li B; Ice and Snow Study Group."], [["Lo A", "Li B", "Ice and Snow Study Group"]]),
        (["Lo A., Sari, Tuti, Li B."], [["Lo A.", "Sari", "Tuti", "Li B."]]),
        (["Lo, A., Sari, Li, B."], [["A. Lo", "Sari", "B. Li"]]),
        (["A Lo, B Li…", "Lo, null; null Wu"], [["A Lo", "B Li"], ["Lo", "Wu"]]),
        (["Apple, Inc.; Council, Ada"], [["Apple, Inc.", "Ada Council"]]),
        (["Ministry of Health and Social Care"], [["Ministry of Health and Social Care"]]),
        (["Ada Lo and ATLAS Collaboration"], [["Ada Lo", "ATLAS Collaboration"]]),
        (["张三, 李四, 王五"], [["张三", "李四", "王五"]]),
        (["Ian McKay Lo", "Ana DeLuca Li"], [["Ian McKay Lo"], ["Ana DeLuca Li"]]),
    ],
)
def test_no_person_is_invented(written, read):
    assert bylines(written) == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Ada Lo, PhD", ["Ada Lo"]),
        ("Ada Lo Ph.D.; Li, Bo, MSc", ["Ada Lo", "Bo Li"]),
        ("Ada Lo, PhD, Bo Li, MD, PhD", ["Ada Lo", "Bo Li"]),
        ("Ada Lo, PhD, RN, Cy Wu, and Bo Li, M.D.", ["Ada Lo", "Cy Wu", "Bo Li"]),
        (["Ada Lo, PhD", "Bo Li, Jr., MD"], ["Ada Lo", "Bo Li Jr."]),
        ("Lo, A., PhD, Li, B., MSc", ["A. Lo", "B. Li"]),
        ("Lo, PhD, Ada", ["Ada Lo"]),
        ("Ada B. Lo, MD", ["Ada B. Lo"]),
        ("Lo, MD; Garcia Paz, M.D.; Noy, Ph. D.", ["MD Lo", "M.D. Garcia Paz", "Ph. D. Noy"]),
        ("van Dam, MD, PhD", ["MD van Dam"]),
        ("Lo MD, Li B", ["Lo MD", "Li B"]),
        ("Ada Lo; Polar Network of PhD", ["Ada Lo", "Polar Network of PhD"]),
    ],
)
def test_degrees_are_dropped_and_initials_are_not(written, read):
    assert bylines([written]) == [read]
    assert bylines([written, "Oz, Ed", "Oz, Di", "Oz, Al"])[0] == read


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Ada Lo / Bo Li / Cy Wu", ["Ada Lo", "Bo Li", "Cy Wu"]),
        ("Lo, Ada / Li, B.", ["Ada Lo", "B. Li"]),
        ("Ada Lo, PhD / Bo Li; Cy Wu", ["Ada Lo", "Bo Li", "Cy Wu"]),
        ("Ada Lo/Bo Li", ["Ada Lo/Bo Li"]),
        ("WHO / UNICEF", ["WHO / UNICEF"]),
        ("Ada Lo / Moen University", ["Ada Lo / Moen University"]),
        ("Ivan Petrov / Иван Петров", ["Ivan Petrov / Иван Петров"]),
    ],
)
def test_a_spaced_slash_parts_only_whole_names(written, read):
    assert bylines([written]) == [read]


@pytest.mark.parametrize(
    "cell",
    [
        "['Ada Lo' \"Bo O'Li\"]",
        "['Ada Lo'\n \"Bo O'Li\"]",
        "[np.str_('Ada Lo'), np.str_(\"Bo O'Li\")]",
        "('Ada Lo', None, 'Bo O\\'Li')",
        'c("Ada Lo", "Bo O\'Li")',
        '["\\u0041da Lo", null, "Bo O\'Li"]',
        "[{'id': 'A', 'name': 'Ada Lo'}, {'id': None, 'name': \"Bo O'Li\"}]",
        "[{'name': 'Ada Lo'}\n {'name': \"Bo O'Li\"}]",
        [{"given": "Ada", "family": "Lo"}, {"display_name": "Bo O'Li"}],
    ],
)
def test_lists_as_programs_save_them(cell):
    assert bylines([cell]) == [["Ada Lo", "Bo O'Li"]]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("['Ada Lo' ... 'Bo Li']", "not a list that we can read"),
        ("['Ada Lo', 'Bo", "not a list that we can read"),
        ("[{'who': 'Ada Lo'}]", "not a list that we can read"),
        ("[" * 900 + "]" * 900, "not a list that we can read"),
        ([["Ada", "Lo"]], "not a list that we can read"),
        ("Ada MoenBo LiCy Wu", "run together"),
        ("Lo, Ada, Li, B.", "Put ; between people"),
    ],
    ids=range(7),
)
def test_an_unclear_byline_is_refused(cell, message):
    with pytest.raises(DataError, match=f"row 1: the authors .*{message}"):
        bylines([cell])


GIVEN = st.sampled_from(["Ada", "Jean-Luc", "Mary Ann", "Łucja", "J. R.", "Bo K."])
FAMILY = st.sampled_from(["Lo", "van der Berg", "O'Neil", "Núñez-Paz", "McKay", "Anderson", "Null"])
PEOPLE = st.lists(st.tuples(GIVEN, FAMILY), min_size=1, max_size=5, unique=True)


@given(
    st.lists(PEOPLE, min_size=1, max_size=4),
    st.sampled_from(["{0} {1}", "{1}, {0}"]),
    st.sampled_from(["; ", ";", "|", " and ", " & ", "\n"]),
)
def test_a_byline_is_read_back_however_it_is_written(papers, form, between):
    papers += [[(first, f"Oz{x}") for first in ("Ed", "Di") for x in "abcdefghijk"]]  # plain commas
    written = [between.join(form.format(*person) for person in byline) for byline in papers]
    found = Corpus.from_frame(pd.DataFrame({"year": 2010, "title": "", "authors": written}))
    expected = [[" ".join(person) for person in byline] for byline in papers]
    assert sorted(found.to_frame()["authors"]) == sorted(expected)


PIECES = [
    *",;|.&\n'\"[]{}()-… ",
    " and ",
    "Ada",
    "Lo",
    "J",
    "JR",
    "Jr.",
    "et al.",
    "Group",
    "李",
    "7",
]


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1, max_size=4))
def test_any_text_gives_tidy_names_or_a_refusal(written):
    try:
        found = bylines([*written, "Zed"])
    except DataError as refusal:
        assert "the table, row" in str(refusal)
    else:
        assert all(name and name == " ".join(name.split()) for byline in found for name in byline)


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
