"""Who is who, and which paper is which."""

import itertools

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprec._core.storage import digest, read, write
from reprec.errors import DataError
from reprec.seren2vec import Corpus
from reprec.seren2vec.data.graph import Graph


def corpus(authors, **columns):
    table = {"year": 2010, "title": [f"Paper {n}" for n in range(len(authors))], "authors": authors}
    return Corpus.from_frame(pd.DataFrame(table | columns))


def bylines(corpus):
    frame = corpus.to_frame()
    return dict(zip(frame["title"].str.lower(), frame["authors"].map("; ".join), strict=True))


@pytest.fixture
def mix(tmp_path):
    """Reads files, each given as rows of title, DOI, authors and perhaps their ids."""

    def mix(*files, **options):
        paths = [tmp_path / f"{number}.csv" for number in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            frame = pd.DataFrame(rows).rename(
                columns={0: "title", 1: "doi", 2: "authors", 3: "author_ids"}
            )
            frame.assign(year=2020).to_csv(path, index=False)
        found = Corpus.read(*paths, **options)
        assert digest(found) == digest(Corpus.read(*paths[::-1], **options))
        return found

    return mix


@pytest.mark.parametrize(
    "spellings",
    [
        ["K. L. Moen", "K.L. Moen", "K L MOEN", "Moen, KL", "Moen K.L.", "Moen KL", "K.-L. Moen"],
        ["J. A. Moen", "MOEN, JA", "Moen, JA", "Moen, J. A"],
        ["Ida van Moen", "Van Moen, Ida", "IDA VAN MOEN", "Ida VAN MOEN"],
        ["Zoé T. Bär-Lo", "ZOÉ T BÄR-LO", "Bär-Lo, Zoé T."],
        ["Ada Lo", "ADA Lo", "LO, Ada"],
        ["Yi Li", "LI, YI", "Yi LI"],
        ["A. V. Orlov", "Orlov, A., V"],
        ["I. V. Orlov", "Orlov, IV", "Orlov IV"],
        ["Ana Ruiz-O'Neil", "Ana Ruiz‐O’Neil"],
        ["M. King Jr.", "King, M., Jr.", "King M Jr", "King, Jr., M."],
    ],
)
def test_spellings_of_one_person(spellings):
    found = corpus([f"{name}; Bo Wu" for name in spellings])
    (person,) = set(found.authors) - {"Bo Wu"}
    assert not person.isupper()
    assert {found.spellings.get(name, name) for name in spellings} == {person}


@pytest.mark.parametrize(
    "names",
    [
        ["Sangmin Lee", "Sang Min Lee", "Sang-Min Lee"],
        ["J. Moen", "Jo Moen", "JO Moen", "J. O. P. Moen"],
        ["Jo Moen", "J. O. Moen", "JO MOEN"],
        ["Ron Dale", "Ron Dale Jr."],
        ["Wei Li", "Li Wei"],
        ["José Paz", "Jose Paz"],
        ["ada.lo", "Ada Lo", "Ada.Lo"],
        ["James MA", "James Ma", "Moen K", "Wu B"],  # among PubMed's names, MA is initials
    ],
)
def test_spellings_of_several_people(names):
    assert sorted(corpus(names).authors) == sorted(names)


def test_ids_and_dblp_keep_like_spellings_apart():
    names = ["JongWon Kim", "Jongwon Kim"]
    assert len(corpus(names).authors) == 1
    assert list(corpus(names, author_ids=[1, 2]).authors) == names
    assert list(corpus(names, key=["conf/a/K10", "DBLP:journals/b/K10"]).authors) == names


@pytest.mark.parametrize(
    "ids", [["1;NA", "1;NA"], ["['1', None]", "['1', nan]"], [[1, None], [1.0, float("nan")]]]
)
def test_a_missing_id_is_nobodys(ids):
    assert list(corpus(["Ada; Bo", "Ada; Cy"], author_ids=ids).authors) == ["Ada", "Bo", "Cy"]


def test_a_stray_row_of_ids_is_left_unread():
    found = corpus(["Ada Lo; Bo Li"] * 30, author_ids=["1; 2"] * 29 + ["1"])
    assert list(found.authors) == ["Ada Lo", "Bo Li"] and "1  papers whose author ids" in str(
        found.intake
    )


def test_copies_show_which_spellings_are_one_person(mix):
    found = mix(
        [("Ice", "10.1/A", "Moen J.R.; Müller K."), ("Snow", "", "Moen J.R.; Wu B.")],
        [
            ("ICE!", "https://doi.org/10.1/a", "Moen, Jan R.; Mueller, Kai"),
            ("Rain", "", "Moen, Jan R."),
        ],
        [("[Ice].", "doi:10.1/a", "Moen JR, Muller K; Ice Study Group.")],
    )
    assert bylines(found) == {
        "[ice].": "Jan R. Moen; Kai Mueller; Ice Study Group",
        "snow": "Jan R. Moen; Wu B.",
        "rain": "Jan R. Moen",
    }
    assert found.spellings["Moen JR"] == "Jan R. Moen"
    assert found.spellings["Müller K."] == "Kai Mueller"
    assert found.intake.merged["copies of a paper"] == 2


def test_an_initial_beside_two_names_joins_neither_elsewhere(mix):
    short = [("A", "10.1/a", "Wang, Y."), ("B", "10.1/b", "Wang, Y."), ("C", "", "Wang, Y.")]
    found = mix(short, [("A", "10.1/a", "Wang, Yi"), ("B", "10.1/b", "Wang, Yan")])
    assert bylines(found) == {"a": "Yi Wang", "b": "Yan Wang", "c": "Y. Wang"}
    found = mix(short[::2], [("A", "10.1/a", "Wang, Yi"), ("B", "10.1/b", "Wang, Yan")])
    assert bylines(found) == {"a": "Yi Wang", "b": "Yan Wang", "c": "Y. Wang"}


def test_a_copy_tells_apart_two_like_names_on_one_paper(mix):
    found = mix([("A", "10.1/a", "Wang Y, Wang Y")], [("A", "10.1/a", "Yi Wang; Yan Wang")])
    assert bylines(found) == {"a": "Yi Wang; Yan Wang"}


def test_copies_join_ids_of_two_catalogues_but_never_of_one(mix):
    found = mix(
        [
            ("A", "10.1/a", "Lo A.", "1"),
            ("B", "10.1/b", "Li W.", "2"),
            ("C", "10.1/c", "Li W.", "3"),
        ],
        [("A", "10.1/a", "Ada Lo", "A9"), ("D", "", "Ada M. Lo", "A9")],
        [("B", "10.1/b", "Wei Li"), ("C", "10.1/c", "Wei Li"), ("E", "", "Wei Li")],
    )
    names = bylines(found)
    assert names["a"] == names["d"] == "Ada M. Lo"
    assert (names["b"], names["c"], names["e"]) == ("Li W. (2)", "Li W. (3)", "Wei Li")


@pytest.mark.parametrize(
    ("first", "second", "papers"),
    [
        (("Ice", "", "Lo, A.; Li, B."), ("I-C-E.", "10.1/a", "Bo Li; Ada Lo"), 1),
        (("Glacé <i>x</i>", "", "Ada Lo"), ("Glace x", "", "Ada Lo; Ice Study Group"), 1),
        (("Eis", "10.1/a", "Ada Lo"), ("Ice", "10.1/a", "A. Lo"), 1),
        (("Ice; [Eis]", "", "Lo A."), ("Ice", "", "Ada Lo"), 1),
        (("Ice", "10.1/1&lt;2&gt;3", "Ada Lo"), ("Ice", "doi.org/10.1%2F1%3C2%3E3", "Ada Lo"), 1),
        (("Ice", "10.1/a", "Ada Lo"), ("Ice", "10.1/b", "Ada Lo"), 2),
        (("Ice", "", "Ada Lo"), ("Ice", "", "Ada Lo; Bo Li"), 2),
        (("Editorial", "", "Yi Wang"), ("Editorial", "", "Yan Wang"), 2),
        (("Frozen lakes", "10.1/meeting", "Ada Lo"), ("Hot springs", "10.1/meeting", "Bo Li"), 2),
    ],
)
def test_which_records_are_one_paper(mix, first, second, papers):
    assert len(mix([first], [second])) == papers


def test_a_record_without_a_doi_does_not_bridge_two_dois(mix):
    assert len(mix(*([("Ice", doi, "Ada Lo")] for doi in ("10.1/a", "", "10.1/b")))) == 2


def test_aliases_take_any_spelling_and_help_to_find_copies(mix):
    files = [("Ice", "", "A.B. Lo"), ("Snow", "", "A. B. Lo")], [("Ice", "", "Ada Moen")]
    found = mix(*files, aliases={"Lo, A.B.": "Ada Moen"})
    assert bylines(found) == {"ice": "Ada Moen", "snow": "Ada Moen"}
    assert found.spellings == {"A. B. Lo": "Ada Moen", "A.B. Lo": "Ada Moen"}


def test_spellings_and_institutions_last(tmp_path):
    whole = corpus(
        ["Dale, Ron, Jr.; Bo Li", "Wu, Cy; Bo Li"],
        year=[2010, 2011],
        affiliations=["MIT; ETH", "Oslo University Hospital; NTNU | "],
    )
    assert whole.to_frame()["affiliations"].tolist() == [
        [["MIT"], ["ETH"]],
        [["NTNU", "Oslo University Hospital"], []],
    ]
    again = Corpus.from_frame(whole.to_frame(), aliases=whole.spellings)
    assert again.affiliations.equals(whole.affiliations)
    write(tmp_path / "later", whole.split((2010, 2010), (2011, 2011)).test)
    later = read(tmp_path / "later")
    assert later.spellings == {"Wu, Cy": "Cy Wu"}
    assert list(later.institutions) == ["NTNU", "Oslo University Hospital"]
    assert later.affiliations.to_numpy().tolist() == [[0, 1, 0], [0, 1, 1]]


def test_affiliations_that_do_not_fit_the_byline_are_left_unread():
    found = corpus(["A; B; C"] * 2, affiliations=["MIT", "MIT; ETH"])
    assert found.to_frame()["affiliations"].tolist() == [[["MIT"]] * 3, [[]] * 3]
    assert "1  papers whose affiliations were left unread" in str(found.intake)


def test_one_author_editorials_are_no_coauthorship():
    assert len(corpus(["Ada Lo", "Bo Li"], title="Editorial")) == 2
    assert len(corpus(["Ada Lo", "Bo Li"], title="Editorial", key="NA")) == 2
    titles = ["News", "News", "A", "B", "C"]
    assert Graph.of(corpus(list("vwxyz"), title=titles)).ties.nnz == 0
    table = pd.DataFrame({"year": 2010, "title": titles, "author": list("vwxyz")})
    assert len(Corpus.from_frame(table)) == 4


PEOPLE = list(itertools.product(["Ada", "Anil", "Bo", "Béa"], ["Lo", "van Dam", "O'Neil"]))


@given(st.lists(st.lists(st.sampled_from(PEOPLE), min_size=1, unique=True), min_size=1, max_size=6))
def test_a_second_export_with_initials_changes_no_byline(tmp_path_factory, papers):
    folder = tmp_path_factory.mktemp("exports")
    table = pd.DataFrame({"year": 2020, "title": [f"Paper {n}" for n in range(len(papers))]})
    table["doi"] = [f"10.1/{n}" for n in range(len(papers))]
    full = ["; ".join(f"{last}, {first}" for first, last in byline) for byline in papers]
    short = [", ".join(f"{last} {first[0]}" for first, last in byline) for byline in papers]
    table.assign(authors=full).to_csv(folder / "full.csv")
    table.assign(authors=short).to_csv(folder / "short.csv")
    found = Corpus.read(folder).to_frame()["authors"].tolist()
    assert found == [[" ".join(person) for person in byline] for byline in papers]


@pytest.mark.parametrize(("slip", "name"), [("Yi Chen", "Yi Cheng"), ("Li Wei", "Wei Li")])
def test_one_records_slip_moves_no_other_paper(mix, slip, name):
    found = bylines(mix([("A", "10.1/a", slip), ("B", "", slip)], [("A", "10.1/a", name)]))
    assert found == {"a": name, "b": slip}


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Ruiz A", "Ana Ruiz Paz"),
        ("Sørby K", "Kai Soerby"),
        ("de Paz JR", "de Paz, Joao R"),
        ("van Dam, SR", "Sara R. van Dam"),
        ("Dale RC Jr", "Dale, Ron C Jr"),
        ("Dale RC 3rd", "Dale, Ron C., III"),
    ],
)
def test_a_variant_on_a_shared_paper_holds_for_its_other_papers(mix, short, full):
    rows = [("A", "10.1/a", f"{short}; Wu B"), ("B", "", f"{short}; Wu B")]
    found = bylines(mix(rows, [("A", "10.1/a", f"{full}; Bo Wu")]))
    assert found["a"] == found["b"]


def test_an_initial_does_not_choose_between_a_name_and_a_longer_one(mix):
    short = [("A", "10.1/a", "Wang Y"), ("B", "", "Wang Y")]
    found = mix(short, [("A", "10.1/a", "Yi Wang"), ("C", "", "Yi-Ming Wang")])
    assert bylines(found) == {"a": "Yi Wang", "b": "Wang Y", "c": "Yi-Ming Wang"}


@pytest.mark.parametrize(("namesakes", "meant"), [(2, "Yi Wang"), (3, "Wang Y")])
def test_initials_of_a_common_surname_need_a_coauthor(mix, namesakes, meant):
    short = [("A", "10.1/a", "Wang Y; Lo A"), ("B", "", "Wang Y; Lo A"), ("C", "", "Wang Y; Wu B")]
    others = "; ".join(["Bo Wang", "Di Wang", "Li Wang"][:namesakes])
    found = bylines(mix(short, [("A", "10.1/a", "Yi Wang; Ada Lo"), ("D", "", others)]))
    assert found["a"] == found["b"] == "Yi Wang; Ada Lo"
    assert found["c"] == f"{meant}; Wu B"


def test_two_names_in_one_byline_are_two_people(mix):
    twice = [("A", "10.1/a", "Wang Y"), ("B", "", "Wang Y; Wang Y")]
    assert bylines(mix(twice, [("A", "10.1/a", "Yi Wang")]))["b"] == "Wang Y"
    family = [("A", "10.1/a", "Ron Dale"), ("B", "", "Ron Dale; Ron Dale Jr.")]
    assert (
        bylines(mix(family, [("A", "10.1/a", "Dale, Ron, Jr.")]))["b"] == "Ron Dale; Ron Dale Jr."
    )


@pytest.mark.parametrize(("other", "meant"), [("Yan Wang", "Wang Y"), ("Bo Wang", "Yi Wang")])
def test_initials_join_an_id_only_if_they_can_mean_nobody_else(mix, other, meant):
    found = mix(
        [("A", "10.1/a", "Wang Y.", "1")],
        [("A", "10.1/a", "Yi Wang"), ("B", "", other)],
        [("C", "", "Wang Y")],
    )
    assert bylines(found) == {"a": "Yi Wang", "b": other, "c": meant}


def test_files_that_each_number_their_own_authors_are_refused(mix):
    first = [("A", "", "Ada Lo; Bo Li", "1;2")]
    with pytest.raises(DataError, match=r"'1' is 'Ada Lo' in .*0\.csv, but 'Cy Ng' in .*1\.csv"):
        mix(first, [("B", "", "Cy Ng; Di Wu", "1;2")])
    assert len(mix(first, [("B", "", "Cy Ng; Di Wu", "1;2")], columns={"author_ids": ""})) == 2
    assert len(mix(first, [("B", "", "A. Moen; B. Li", "1;2")]).authors) == 2  # a new surname


@pytest.mark.parametrize(
    ("written", "people"),
    [
        ("[Ada Lo, Bo Li]", "Ada Lo; Bo Li"),
        ("Dale, Ron C Jr; Lo, Ada 3rd", "Ron C Dale Jr; Ada Lo 3rd"),
        ("Ron Dale, JR; Lo, Ada II", "Ron Dale JR; Ada II Lo"),
        ("Lo A, Li B; Ice and Snow Collaborators", "Lo A; Li B; Ice and Snow Collaborators"),
        ("Ada Lo and Snow Study Group", "Ada Lo; Snow Study Group"),
        ("Office of Ice,; Lo, Ada", "Office of Ice; Ada Lo"),
    ],
)
def test_bylines_as_catalogues_write_them(written, people):
    assert bylines(corpus([written])) == {"paper 0": people}
