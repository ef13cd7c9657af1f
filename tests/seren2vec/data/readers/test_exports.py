"""The same two papers, as each catalogue exports them."""

import gzip
import json

import pandas as pd
import pytest

from reprec.errors import DataError
from reprec.seren2vec import Corpus
from reprec.seren2vec.data.graph import Graph

WEB_OF_SCIENCE = """\ufeffFN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Aune, I
   van Brekke, K
AF Aune, Ida
   van Brekke, Kai
TI Lichen on
   basalt
SO STONE LETTERS
ID ROCK; GROWTH
C1 [Aune, Ida] Univ Tromso, Dept Biol, Tromso, Norway.
   [van Brekke, Kai] Polar Inst, Oslo, Norway.
PY 2018
DI 10.9999/LICHEN
UT WOS:000001
ER

PT J
AU van Brekke, K
   Orlov, AV
AF van Brekke, Kai
   Orlov, Anton, V
CA Fjord Collaboration
TI "Warm" fjords
SO SEA NOTES
ID ROCK; GROWTH
EA DEC 2022
UT WOS:000002
ER

EF
"""
ADDRESSES = "[Aune, Ida] Univ Tromso, Tromso, Norway; [van Brekke, Kai] Polar Inst, Oslo, Norway"
WEB_OF_SCIENCE_TABS = f"""PT\tAU\tAF\tTI\tSO\tID\tC1\tPY\tDI\tEA\tUT
J\tAune, I; van Brekke, K\tAune, Ida; van Brekke, Kai\tLichen on basalt\tSTONE LETTERS\tROCK\t\
{ADDRESSES}\t2018\t10.9999/lichen\t\tWOS:000001\t
J\tvan Brekke, K; Orlov, AV\tvan Brekke, Kai; Orlov, Anton V.\t"Warm" fjords\tSEA NOTES\tROCK\t\
\t\t\tDEC 2022\tWOS:000002\t
"""
WEB_OF_SCIENCE_BIBTEX = r"""
@article{ WOS:000001,
Author = {Aune, Ida and van Brekke,
   Kai},
Title = {{Lichen on basalt}},
Journal = {{STONE LETTERS}},
Year = {{2018}},
Affiliation = {Aune, I (Corresponding Author), Univ Tromso, Tromso, Norway.
   Aune, Ida, Univ Tromso, Dept Biol, Tromso, Norway.
   van Brekke, Kai, Polar Inst, Oslo, Norway.},
DOI = {{10.9999/lichen}},
}

@article{ WOS:000002,
Author = {van Brekke, Kai and Orlov, Anton, V},
Title = {``Warm{''} fjords},
Journal = {SEA NOTES},
EarlyAccessDate = {DEC 2022},
}
"""
MEDLINE = """
PMID- 11
DP  - 2018 Mar-Apr
TI  - Lichen on
      basalt.
LID - S0000 [pii]
LID - 10.9999/lichen [doi]
FAU - Aune, Ida
AU  - Aune I
AUID- ORCID: 0000-0000-0000-0000
AD  - Department of Biology, University of Tromsø, Tromsø, Norway. Electronic address:
      ida@example.org.
FAU - van Brekke, Kai
AU  - van Brekke K
AD  - Ice Unit, Polar Institute, Oslo, Norway.
FIR - Else, Someone
AD  - Another University, Bergen, Norway.
JT  - Stone letters

PMID- 12
DP  - 2022
TI  - "Warm" fjords.
FAU - van Brekke, Kai
AU  - van Brekke K
FAU - Orlov, Anton V
AU  - Orlov AV
JT  - Sea notes
"""
PUBMED = '''PMID,Title,Authors,Journal/Book,Publication Year,Create Date,DOI
11,Lichen on basalt,"Aune I, van Brekke K.",Stone Lett,2018,2017/12/01,10.9999/lichen
12,"""Warm"" fjords","van Brekke K, Orlov AV.",Sea Notes,2022,2022/01/01,
'''
SCOPUS = '''Authors,Author full names,Author(s) ID,Title,Year,Source title,DOI,Affiliations,\
Authors with affiliations,Source,EID
Aune I.; van Brekke K.,"Aune, Ida (71); van Brekke, Kai (72)",71; 72,Lichen on basalt,2018,\
Stone Letters,10.9999/lichen,"Polar Institute, Oslo; Dept. of Biology, University of Tromsø",\
"Aune I., Dept. of Biology, University of Tromsø, Norway; van Brekke K., Polar Institute, Oslo",\
Scopus,2-s2.0-1
van Brekke K.; Orlov A.V.,"van Brekke, Kai (72); Orlov, Anton V. (73)",72; 73,"""Warm"" fjords",\
2022,Sea Notes,,,,Scopus,2-s2.0-2
'''
SCHOLAR = '''Cites,Authors,Title,Year,Source
4,"I Aune, K van Brekke…",Lichen on basalt,2018,Stone Letters
0,"K van Brekke, AV Orlov, ...","""Warm"" fjords",2022,Sea Notes
'''
RIS = """Provider: a publisher, Inc.

TY  - JOUR
AU  - Aune, Ida; van Brekke, Kai
TI  - Lichen on basalt
JO  - Stone Letters
PY  - 2018
DO  - https://dx.doi.org/10.9999/lichen
ER  -

TY  - JOUR
AU  - van Brekke, Kai
Orlov, Anton V.
TI  - "Warm" fjords
JO  - Sea Notes
PY  -
DA  - 2022/12//
ER  -
"""
BIBLATEX = """% Saved by hand, in 2023. @article{not, an = {entry}}
@article{a, % the first, of two
  author = {family=Aune, given=Ida and family=Brekke, given=Kai, prefix=van, useprefix=true},
  % title = {An old title},
  title = {Lichen on basalt}, journaltitle = {Stone Letters}, date = {2018-03}}
@article{b, author = "Kai van Brekke; Anton V. Orlov", title = {"Warm" fjords},
  abstract = {Up by 5,
  % a year}, journal = {Sea Notes}, year = 2022}
"""
OPENALEX_TABLE = '''id,authorships.author.display_name,authorships.author.id,\
authorships.institutions.display_name,display_name,doi,primary_location.source.display_name,\
publication_year
https://openalex.org/W1,Ida Aune|Kai van Brekke,https://openalex.org/A1|https://openalex.org/A2,\
University of Tromsø|Polar Institute,Lichen on basalt,https://doi.org/10.9999/lichen,\
Stone Letters,2018
https://openalex.org/W2,Kai van Brekke|Anton V. Orlov,https://openalex.org/A2|,|,\
"""Warm"" fjords",,Sea Notes,2022
'''


def authorship(number, name, *institutions):
    author = {"id": f"https://openalex.org/A{number}", "display_name": name}
    return {"author": author, "institutions": [{"display_name": x} for x in institutions]}


WORKS = [
    {
        "id": "https://openalex.org/W1",
        "doi": "https://doi.org/10.9999/lichen",
        "title": "Lichen on basalt",
        "publication_year": 2018,
        "primary_location": {"source": {"display_name": "Stone Letters"}},
        "authorships": [
            authorship(1, "Ida Aune", "University of Tromsø"),
            authorship(2, "Kai van Brekke", "Polar Institute"),
        ],
    },
    {
        "id": "https://openalex.org/W2",
        "title": '"Warm" fjords',
        "publication_year": 2022,
        "primary_location": {"source": {"display_name": "Sea Notes"}},
        "authorships": [authorship(2, "Kai van Brekke"), authorship(5317838346, "Anton V. Orlov")],
    },
]
KAI = {"given": "Kai", "non-dropping-particle": "van", "family": "Brekke"}
CSL = [
    {
        "id": "a",
        "type": "article-journal",
        "title": "Lichen on basalt",
        "container-title": "Stone Letters",
        "author": [{"given": "Ida", "family": "Aune"}, KAI],
        "issued": {"date-parts": [["2018", 3]]},
    },
    {
        "id": "b",
        "title": ['"Warm" fjords'],
        "container-title": ["Sea Notes"],
        "author": [KAI, {"literal": "Anton V. Orlov"}],
        "editor": [{"family": "Else"}],
        "issued": {"raw": "December 2022"},
    },
]
EXPORTS = {
    "savedrecs.txt": WEB_OF_SCIENCE,
    "savedrecs-tabs.txt": WEB_OF_SCIENCE_TABS,
    "savedrecs.bib": WEB_OF_SCIENCE_BIBTEX,
    "pubmed-set.txt": MEDLINE,
    "pubmed.csv": PUBMED,
    "scopus.csv": SCOPUS,
    "scholar.csv": SCHOLAR,
    "citations.txt": RIS,
    "library.txt": BIBLATEX,
    "openalex.csv": OPENALEX_TABLE,
    "part_000": "\n".join(map(json.dumps, WORKS)),
    "zotero.json": json.dumps(CSL, indent=1),
    "crossref.json": json.dumps({"status": "ok", "message": {"items": CSL}}),
}
SURNAMES = [["Aune", "Brekke"], ["Brekke", "Orlov"]]


def save(folder, name, text=None):
    (folder / name).write_text(text or EXPORTS[name], "utf-8")
    return folder / name


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export(tmp_path, name):
    corpus = Corpus.read(save(tmp_path, name))
    frame = corpus.to_frame()
    assert frame["year"].tolist() == [2018, 2022]
    assert frame["title"].str.replace('[."“”]', "", regex=True).tolist() == [
        "Lichen on basalt",
        "Warm fjords",
    ]
    assert frame["venue"].str[:3].str.lower().tolist() == ["sto", "sea"]
    assert len(corpus.authors) == 3 and not corpus.intake.dropped.total()
    for byline, surnames in zip(frame["authors"], SURNAMES, strict=True):
        assert all(surname in name for name, surname in zip(byline, surnames, strict=True))


@pytest.mark.parametrize(
    "name",
    [x for x in EXPORTS if x.startswith(("savedrecs", "pubmed-set", "scopus", "openalex", "part"))],
)
def test_each_authors_institution(tmp_path, name):
    first, second = Corpus.read(save(tmp_path, name)).to_frame()["affiliations"]
    assert first in (
        [["Univ Tromso"], ["Polar Inst"]],
        [["University of Tromsø"], ["Polar Institute"]],
    )
    assert second == [[], []]


def test_all_exports_together_are_two_papers_by_three_people(tmp_path):
    corpus = Corpus.read([save(tmp_path, name) for name in EXPORTS])
    assert corpus.to_frame()["authors"].tolist() == [
        ["Ida Aune", "Kai van Brekke"],
        ["Kai van Brekke", "Anton V. Orlov"],
    ]
    assert len(corpus.institutions) == 2 and corpus.spellings["Orlov AV"] == "Anton V. Orlov"


def test_an_institution_has_one_name_across_catalogues(tmp_path):
    other = save(tmp_path, "a.csv", "year,title,authors,institution\n2001,A,B,University of Tromsø")
    assert len(Corpus.read(save(tmp_path, "savedrecs.txt"), other).institutions) == 2


@pytest.mark.parametrize("name", ["savedrecs.txt", "savedrecs-tabs.txt", "part_000", "library.txt"])
def test_other_encodings_and_gzip(tmp_path, name):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(EXPORTS[name].replace("\n", "\r\n").encode("utf-16")))
    assert len(Corpus.read(path, encoding="utf-16")) == 2
    with pytest.raises(DataError, match="--encoding utf-16"):
        Corpus.read(path)


def test_keywords_are_no_key(tmp_path):
    text = "PT\tAF\tTI\tID\tPY\nJ\tAune, Ida\tNews\tROCK\t2020\nJ\tWu, Bo\tNews\tROCK\t2020\n"
    text += "J\tLo, Ada; Li, Cy\tIce\tROCK\t2020\n"
    assert len(Corpus.read(save(tmp_path, "x.txt", text))) == 3


def test_a_record_without_full_names_has_its_short_ones(tmp_path):
    text = "AU\tAF\tTI\tPY\nAune, I\tAune, Ida\tA\t2020\nWu, B; Li, C\t\tB\t1990\n"
    assert list(Corpus.read(save(tmp_path, "x.txt", text)).authors) == ["B Wu", "C Li", "Ida Aune"]


def test_a_table_that_quotes_a_tagged_format_is_a_table(tmp_path):
    text = 'year,title,authors,note\n2020,Ice,Ada,"cite as\n@article{a,\nTY  - JOUR"\n'
    assert list(Corpus.read(save(tmp_path, "x.csv", text)).authors) == ["Ada"]


def test_an_export_that_was_cut_short_is_counted(tmp_path):
    corpus = Corpus.read(save(tmp_path, "x.ciw", WEB_OF_SCIENCE.partition("EA DEC")[0]))
    assert len(corpus) == 1 and "without their closing ER line" in str(corpus.intake)


@pytest.mark.parametrize("save_as", ["to_parquet", "to_csv"])
def test_openalex_works_that_went_through_pandas(tmp_path, save_as):
    path = tmp_path / f"works.{save_as[3:]}"
    getattr(pd.DataFrame(WORKS), save_as)(path)
    frame = Corpus.read(path).to_frame()
    assert frame.loc[0, ["authors", "affiliations"]].tolist() == [
        ["Ida Aune", "Kai van Brekke"],
        [["University of Tromsø"], ["Polar Institute"]],
    ]


def test_openalex_ids_that_are_nobodys_and_bylines_that_it_cut(tmp_path):
    people = [authorship(5317838346, "Ada Lo"), authorship(5317838346, "Bo Li")]
    cut = WORKS[0] | {"authorships": people, "is_authors_truncated": True}
    corpus = Corpus.read(save(tmp_path, "w.jsonl", f"{json.dumps(cut)}\n{json.dumps(WORKS[1])}"))
    assert len(corpus.authors) == 4 and "byline was cut short" in str(corpus.intake)
    assert set(corpus.authors.names[Graph.of(corpus).nodes]) == {"Kai van Brekke", "Anton V. Orlov"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.xml", "<PubmedArticleSet><PubmedArticle/></PubmedArticleSet>"),
        ("x.txt", '<?xml version="1.0"?><xml><records/></xml>'),
        ("x.enw", "%0 Journal Article\n%A Aune, Ida\n%D 2018\n"),
        ("x.json", '{"search-results": {"entry": []}}'),
        ("x.json", '{"title": "Ice", "creators": []}'),
        ("x.pdf", "%PDF"),
    ],
)
def test_a_format_that_is_not_read_is_told_what_to_export(tmp_path, name, text):
    with pytest.raises(DataError, match="Export it as RIS or BibTeX"):
        Corpus.read(save(tmp_path, name, text))
