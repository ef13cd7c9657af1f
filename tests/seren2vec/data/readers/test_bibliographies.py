import pytest

from reprec.errors import DataError
from reprec.seren2vec.data.readers import read_authors_and_titles, read_papers

BIBTEX = r"""
@string{kdd = "Knowledge Discovery"}
@string{han = {Han, Jiawei}}
@InProceedings{one,
  Author = han # " and M{\"u}ller, J{\"u}rgen and
            Garc{\'\i}a, Jos\'{e} and van der Berg, Jr., Jan and others",
  title = {100% of {DNA} \& \emph{RNA} #1},
  booktitle = "On " # kdd, year = 2010,
}
@article{one, author = {{Barnes and Noble} and {Apple, Inc.} and Ada Lo and Lo, Ada},
  title = {The same key}, date = {2011-05-01}, note = {a}, note = {b}}
@article{broken, author = {Nobody, title = {Lost}, year = 2012}
@inproceedings{child, author = {Bo Li}, title = {Child}, crossref = {parent}}
@proceedings{parent, editor = {Ed Itor}, title = {Volume}, year = {2013}}
article{unmarked, author = {Nobody}, year = 2014}
@misc{soon, author = {Cy Dee}, title = {Soon}, year = {under review}}
"""
RIS = """\ufeffProvider: a library
TY  - JOUR
AU  - Han, Jiawei
AU\xa0 – Pei, Jian
A2  - Itor, Ed
TI  - A title on
two lines

PY  - 2010/05/01/
JO  - Journal
ER  -

TY  - JOUR
AU  - Unfinished, Una
TY  - CONF
A1  - King, Martin, Jr.
T1  - Another
Y1  - 2011
ER  -
TY  - JOUR
AU  - Short, Cut
"""


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    found = read_papers(tmp_path / name)
    papers, intake = found.papers, found.intake
    return papers[["year", "title", "venue", "authors"]].to_numpy().tolist(), intake


def test_bibtex(tmp_path):
    papers, intake = read(tmp_path, "x.bib", BIBTEX)
    names = ("Jiawei Han", "Jürgen Müller", "José García", "Jan van der Berg Jr.")
    assert papers == [
        [2010, "100% of DNA & RNA #1", "On Knowledge Discovery", names],
        [2011, "The same key", "", ("Barnes and Noble", "Apple, Inc.", "Ada Lo")],
        [2013, "Child", "", ("Bo Li",)],
    ]
    assert (intake.read.total(), intake.dropped.total()) == (7, 4)
    assert "2  entries that are not valid BibTeX (first at x.bib, line 12)" in str(intake)


def test_a_newcomers_bibliography_includes_undated_papers(tmp_path):
    read(tmp_path, "x.bib", BIBTEX)
    authors, titles = read_authors_and_titles(tmp_path / "x.bib")
    assert "Cy Dee" in authors and "Soon" in titles


def test_ris(tmp_path):
    papers, intake = read(tmp_path, "x.ris", RIS)
    assert papers == [
        [2010, "A title on two lines", "Journal", ("Jiawei Han", "Jian Pei")],
        [2011, "Another", "", ("Martin King Jr.",)],
    ]
    assert (intake.read.total(), intake.dropped.total()) == (4, 2)


DOUBLING = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.bib", "year,title,authors", "no valid BibTeX entry"),
        ("x.ris", "year,title,authors", "no RIS reference"),
        ("x.bib", DOUBLING, "line 13: @string"),
        ("x.bib", "@misc{k, title = {\\a" + "{" * 2000 + "}" * 2000 + "}}", "nest too deeply"),
    ],
    ids=range(4),
)
def test_refusals(tmp_path, name, text, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, name, text)
