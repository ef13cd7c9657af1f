import json

import networkx as nx
import pandas as pd
import pytest
from scipy import sparse

from reprec._core.storage import digest
from reprec.errors import DataError
from reprec.seren2vec import Corpus
from reprec.seren2vec.data.readers import papers_from_frame, read_papers
from reprec.seren2vec.data.readers.aliases import likely_duplicates
from reprec.seren2vec.data.readers.networks import papers_from_networkx


def table(authors, **more):
    titles = [f"Paper {n}" for n in range(len(authors))]
    return pd.DataFrame({"year": 2010, "title": titles, "authors": authors} | more)


def bylines(read):
    return [list(byline) for byline in read.papers["authors"]]


@pytest.mark.parametrize(
    "cell",
    [
        "Jiawei Han|Jian Pei",
        " Jiawei  Han ; Jian Pei;",
        "Han, Jiawei; Pei, Jian",
        "Jiawei Han and Jian Pei and others",
        "Han, Jiawei and Pei, Jian",
        "Jiawei Han, Jian Pei et al.",
        "Jiawei Han, & Jian Pei",
        "Jiawei Han\nJian Pei",
        "['Jiawei Han', 'Jian Pei']",
        "Jiawei Han|Jian Pei|Han, Jiawei",
        ["Jiawei Han", None, "Jian Pei"],
    ],
)
def test_spellings_of_a_byline(cell):
    assert bylines(papers_from_frame(table([cell]))) == [["Jiawei Han", "Jian Pei"]]


def test_the_column_decides_what_a_comma_means():
    turned = papers_from_frame(table(["Van Gool, Luc J.", "Han, Jiawei"]))
    assert bylines(turned) == [["Luc J. Van Gool"], ["Jiawei Han"]]
    marked = papers_from_frame(table(["J&uuml;rgen|Bo", "Barnes and Noble"]))
    assert bylines(marked) == [["Jürgen", "Bo"], ["Barnes and Noble"]]
    with pytest.raises(DataError, match=r"row 2: the authors .* Put ; between people"):
        papers_from_frame(table(["Han, Jiawei", "Han, Jiawei, Pei, Jian"]))


def test_ids_are_exact_but_for_composition():
    names = ["007", "7", "7.0", "1e3", "NA", "null", "nan", "None", "ada", "Ada", "Jürgen"]
    assert bylines(papers_from_frame(table([*names, "Ju\u0308rgen"]))) == [
        [x] for x in [*names, "Jürgen"]
    ]


@pytest.mark.parametrize("year", [2010.0, "2010.0", "2,010", "2010-05-01", "May 2010", "20100501"])
def test_spellings_of_a_year(year):
    assert papers_from_frame(table(["Ada"], year=[year])).papers["year"].tolist() == [2010]


def test_papers_without_a_year_or_an_author_are_counted():
    frame = table(["Ada", "Ada", "", "Anonymous", "Bo"], year=["", "in press", "Total", 2010, 2010])
    found = papers_from_frame(frame)
    papers, intake = found.papers, found.intake
    assert len(papers) == 1 and sorted(intake.dropped.values()) == [2, 2]
    with pytest.raises(DataError, match="row 1: the year '2O10' is not a year"):
        papers_from_frame(table(["Ada"], year="2O10"))


def test_a_scopus_export_of_today(tmp_path):
    (tmp_path / "scopus.csv").write_text(
        '\ufeff"Authors","Author full names","Author(s) ID","Title","Year","Source title","EID"\n'
        '"Wang W.; Lo A.","Wang, Wei (11); Lo, Ada (33)","11; 33","One","2020","J. A","2-s2.0-1"\n'
        '"Wang W.; Lo A.","Wang, Wei (22); Lo, A. (33)","22; 33","Two","2021","J. B","2-s2.0-2"\n',
        "utf-8",
    )
    read = read_papers(tmp_path / "scopus.csv")
    assert bylines(read) == [["Wei Wang (11)", "Ada Lo"], ["Wei Wang (22)", "Ada Lo"]]
    assert read.papers["venue"].tolist() == ["J. A", "J. B"]


def test_an_older_scopus_export():
    authors = ["Wang W., King M., Jr.", "Wang W.", "[No author name available]"]
    ids = {"Author(s) ID": ["1;2;", "3;", "[No author id available]"]}
    expected = [["Wang W. (1)", "King M. Jr."], ["Wang W. (3)"]]
    assert bylines(papers_from_frame(table(authors, **ids))) == expected
    with pytest.raises(DataError, match="not one for each author"):
        papers_from_frame(table(["Ada|Bo"], author_ids="1"))


def test_openalex_and_aminer(tmp_path):
    def authorship(number, name):
        return {"author": {"id": f"https://openalex.org/A{number}", "display_name": name}}

    work = {
        "id": "https://openalex.org/W1",
        "publication_year": 2020,
        "title": "One",
        "primary_location": {"source": {"display_name": "J. A"}},
        "abstract_inverted_index": {"b": [1], "a": [0, 2]},
        "authorships": [
            authorship(1, "Wei Li"),
            authorship(2, "Wei Li"),
            authorship(9999999999, "X"),
        ],
    }
    records = [
        work,
        work | {"id": None, "title": None, "authorships": [authorship(9999999999, "Y")]},
        work | {"authorships": []},
        {"id": "v10", "year": 2004, "title": "Two", "authors": ["Ada Lo"], "venue": "B"},
        {"id": 12, "year": 2005, "authors": [{"name": "Bo", "id": 5}], "venue": {"raw": "C"}},
        {"id": "no year", "title": "Three", "authors": ["Cy"]},
    ]
    (tmp_path / "w.jsonl").write_text("\n".join(map(json.dumps, records)))
    found = read_papers(tmp_path / "w.jsonl")
    papers, intake = found.papers, found.intake
    assert bylines(found) == [["Wei Li (A1)", "Wei Li (A2)", "X"], ["Y"], ["Ada Lo"], ["Bo"]]
    assert papers["venue"].tolist() == ["J. A", "J. A", "B", "C"]
    assert papers.loc[0, "abstract"] == "a b a" and intake.dropped.total() == 2
    assert len(read_papers(tmp_path / "w.jsonl", years=(2004, 2005)).papers) == 2


def test_copies_are_merged_but_editorials_are_not(tmp_path):
    frame = table(["Ada|Bo"] * 3, title="Editorial", key=["a", "b", "b"])
    frame.to_csv(tmp_path / "one.csv", index=False)
    frame[:1].assign(key="other", title="EDITORIAL.").to_parquet(tmp_path / "two.parquet")
    found = read_papers(tmp_path)
    papers, intake = found.papers, found.intake
    assert len(papers) == 2 and intake.merged["copies of a paper"] == 2


def test_the_order_of_rows_changes_nothing():
    spellings = ["A. Lo|Bo", "Ada Lo|Bo", "Ann Lo|Bo", "Cy|Bo", "Cy|Bo"]
    frame = table(spellings, author_ids=["1|2"] * 3 + ["3|4"] * 2, area=["AI", "ai", "", "x", "X"])
    digests = {digest(Corpus.from_frame(frame.sample(frac=1, random_state=n))) for n in range(4)}
    assert len(digests) == 1


def test_initials_are_merged_only_through_aliases(tmp_path):
    frame = table(["J. Han|Bo", "Jiawei Han|Han, J.", "JW Han"])
    assert len(Corpus.from_frame(frame).authors) == 4
    (tmp_path / "a.csv").write_text('alias,name\nJW Han,J. Han\n"Han, J.",Jiawei Han\nZed,Z\n')
    read = papers_from_frame(frame, aliases=tmp_path / "a.csv")
    assert bylines(read) == [["Jiawei Han", "Bo"], ["Jiawei Han"], ["Jiawei Han"]]
    assert read.intake.noted["aliases that match no author"] == 1
    with pytest.raises(DataError, match="circle"):
        papers_from_frame(frame, aliases={"a": "b", "b": "a"})


def test_likely_duplicates():
    names = [
        "Philip Yu",
        "Philip S. Yu",
        "Jurgen Ott",
        "Jürgen Ott",
        "Ott J.",
        "Al Yu",
        "Yu PS",
        "Al Yu 0001",
    ]
    assert likely_duplicates(names) == [
        ("Jurgen Ott", "Jürgen Ott"),
        ("Ott J.", "Jurgen Ott"),
        ("Ott J.", "Jürgen Ott"),
        ("Philip Yu", "Philip S. Yu"),
        ("Yu PS", "Philip S. Yu"),
    ]


def test_a_networkx_graph():
    graph = nx.MultiDiGraph(
        [(1, 2, {"w": 2}), (1, 2), (2, 1, {"w": 3}), (3, 3), (2, 4, {"w": 0.5})]
    )
    found = papers_from_networkx(graph, "w")
    papers, intake = found.papers, found.intake
    assert papers[["authors", "weight"]].to_numpy().tolist() == [
        [("1", "2"), 3],
        [("2", "4"), 0.5],
        [("3",), 1],
    ]
    assert (intake.merged.total(), intake.dropped.total()) == (2, 1)
    with pytest.raises(DataError, match="negative"):
        papers_from_networkx(nx.Graph([(1, 2, {"weight": -1})]))


def test_the_dblp_data(real_data):
    corpus = Corpus.read(real_data / "dblp" / "papers.csv.gz", years=(2010, 2012))
    pairs = sparse.triu(corpus.wrote @ corpus.wrote.T, 1)
    assert (len(corpus), len({*pairs.row, *pairs.col}), pairs.nnz) == (32_679, 46_535, 127_527)
