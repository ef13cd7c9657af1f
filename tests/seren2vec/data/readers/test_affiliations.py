"""Institutions from addresses."""

import json

import pandas as pd
import pytest

from reprec.seren2vec import Corpus
from reprec.seren2vec.data.readers.affiliations import institutions_in


def affiliations(**columns):
    table = pd.DataFrame({"Year": [2020], "Title": "Ice", "EID": "2-s2.0-1", **columns})
    frame = Corpus.from_frame(table).to_frame()
    return frame["affiliations"][0] if "affiliations" in frame else None


@pytest.mark.parametrize(
    ("address", "institution"),
    [
        ("Dept of Ice, Moen State University, University Park, PA", "Moen State University"),
        ("Fjord Hospital, 55 University Avenue, Toronto", "Fjord Hospital"),
        ("Polar Institute, College Station, TX, USA", "Polar Institute"),
        ("Dept of Ice, University of California, Davis, CA", "University of California Davis"),
        ("Ice Lab, University College London, London", "University College London"),
        ("Clinical Instructor, Fjord Medical City, Norway.", "Fjord Medical City"),
        ("Fjord Hospital, Lab Manager, Oslo", "Fjord Hospital"),
        ("Professor of Clinical Law at the Polar Institute, Oslo", "Polar Institute"),
        ("Hospital Professor Edgard Santos, Salvador, Brazil", "Hospital Professor Edgard Santos"),
    ],
)
def test_an_address_gives_its_employer_and_no_street_or_town(address, institution):
    assert institutions_in(address) == (institution,)


@pytest.mark.parametrize(
    "addresses",
    [
        "van Dam, Jan R., Acme, Delft; Sunarno, Univ Bali, Indonesia",
        "van Dam, J.R., Acme, Delft; Sunarno, Univ Bali, Indonesia",
        "van Dam J.R., Acme, Delft; Sunarno, Univ Bali, Indonesia",
    ],
)
def test_no_part_of_a_name_is_taken_for_an_address(addresses):
    columns = {"Authors": "van Dam, Jan R.; Sunarno", "Authors with affiliations": addresses}
    assert affiliations(**columns) == [["Acme"], ["Univ Bali"]]


@pytest.mark.parametrize(
    "given",
    [
        "Clinical Instructor; Research Fellow, Acme",
        [["Clinical Instructor"], ["Research Fellow, Acme"]],
    ],
)
def test_a_job_title_is_no_institution(given):
    assert affiliations(Authors="Lo A.; Li B.", author_affiliations=[given]) == [[], ["Acme"]]
    assert affiliations(Authors="Lo A.", author_affiliations=[[["Clinical Instructor"]]]) is None


def test_the_list_of_scopus_is_not_in_the_authors_order():
    authors = "Lo A.; Li B."
    assert affiliations(Authors=authors, Affiliations="Univ Oslo, Norway; MIT, USA") is None
    assert affiliations(Authors=authors, Affiliations="Univ Oslo, Norway") == [["Univ Oslo"]] * 2


def test_crossref_has_whole_addresses_and_markup(tmp_path):
    address = {"name": "Department of Ice, University of Oslo, Oslo, Norway"}
    item = {
        "title": ["H<sub>2</sub>O &amp; <i>Vibrio</i> at p<0.1"],
        "abstract": "<jats:title>Aim</jats:title><jats:p>Cold <jats:bold>sea</jats:bold></jats:p>",
        "issued": {"date-parts": [[2020]]},
        "author": [{"given": "Ada", "family": "Lo", "affiliation": [address]}],
    }
    (tmp_path / "works.json").write_text(json.dumps([item]))
    paper = Corpus.read(tmp_path / "works.json").to_frame().iloc[0]
    assert (paper["title"], paper["abstract"]) == ("H2O & Vibrio at p<0.1", "Aim Cold sea")
    assert paper["affiliations"] == [["University of Oslo"]]
