"""Topics, and the sentences that give a reason, on corpora small enough to read."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reprec
from reprec.errors import ConfigError, DataError
from reprec.seren2vec import CollaboratorRanker
from reprec.seren2vec.ranker import terms

PAPERS = [
    ("Ada|Bo", "Neural Sign Language Translation.", "ACL"),
    ("Ada", "Pre-training for sign language translation", "ACL"),
    ("Cy|Bo", "Sign Language Translation Using Glosses", "ACL"),
    ("Di|Ed", "Sign language recognition", "CVPR"),
    ("Flo|Gus", "De-identification of clinical notes", "AMIA"),
    ("Flo", "Clinical notes: an end-to-end view", "AMIA"),
    ("Hal|Ivy", "Language identification at the end of a sentence", "ACL"),
    *[("Max|Ivy", f"Machine translation for language {k}", "ACL") for k in range(12)],
    ("Jo|Max", "Visualisation of Schrödinger queries", "VIS"),
]


@pytest.fixture(scope="module")
def corpus(as_corpus):
    bylines, titles, venues = zip(*PAPERS, strict=True)
    return as_corpus(bylines, title=titles, venue=venues)


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("experts") / "model.reprec"
    CollaboratorRanker().fit(corpus).save(path)
    return reprec.load(path)


def experts(model, topic, **filters):
    return set(model.experts(topic, **filters)["author"])


def test_experts_have_papers_on_the_whole_topic_however_prolific_others_are(model):
    found = model.experts("sign language translation")
    assert found["author"].tolist() == ["Ada", "Bo", "Cy"]
    assert found["matches"].tolist() == [2, 2, 1]
    assert found["titles"][2] == ["Sign Language Translation Using Glosses (ACL 2010)"]
    assert list(found)[:4] == ["rank", "author", "score", "papers"]


@pytest.mark.parametrize(
    ("topic", "people"),
    [
        ("de-identification", {"Flo", "Gus"}),
        ("deidentification", {"Flo", "Gus"}),
        ("identification", {"Hal", "Ivy"}),
        ("end-to-end", {"Flo"}),
        ("pretraining", {"Ada"}),
        ("SCHRODINGER query visualization", {"Jo", "Max"}),
    ],
)
def test_hyphens_plurals_accents_and_spellings(model, topic, people):
    assert experts(model, topic) == people


def test_a_phrase_outranks_its_scattered_words(as_corpus):
    titles = ["Networks for neural recordings", "Neural networks for recordings"]
    model = CollaboratorRanker().fit(as_corpus(["a|b", "x|y"], title=titles))
    assert model.experts("neural networks")["author"].tolist() == list("xyab")


def test_abstracts_match_but_count_less_than_titles(as_corpus):
    texts = {"title": ["Notes", "Coral reefs"], "abstract": ["We map coral reefs.", ""]}
    model = CollaboratorRanker().fit(as_corpus(["a|b", "x|y"], **texts))
    assert model.experts("coral reefs")["author"].tolist() == list("xyab")


@pytest.mark.parametrize(
    ("topic", "cause"),
    [
        ("quantum basketry", "has 'quantum', 'basketry'"),
        ("quantum machine translation", "has 'quantum'"),
        ("clinical translation", "no title or abstract has them together"),
        ("medieval poetry and the history of sign painting", "has 'medieval'"),
        ("of the", "no word to search for"),
        ("", "no word to search for"),
    ],
)
def test_a_topic_that_the_corpus_lacks_says_so(model, topic, cause):
    with pytest.raises(DataError, match=cause):
        model.experts(topic)


def test_a_partial_match_says_what_it_matched(model):
    with pytest.warns(UserWarning, match="The closest has 'sign', 'recognition'"):
        assert experts(model, "clinical sign recognition") == {"Di", "Ed"}
    with pytest.warns(UserWarning, match="No paper has 'GPT'"):
        found = model.experts("GPT for neural de-identification of clinical notes")
    assert found["author"][0] == "Flo"


def test_experts_are_filtered(model):
    assert experts(model, "sign language", min_papers=2, exclude="bo") == {"Ada"}
    assert model.experts("sign language", exclude=model.authors_).empty
    with pytest.raises(ConfigError, match="one text"):
        model.experts(["sign language"])


def test_a_newcomers_titles_are_matched_as_topics_are(model):
    found = model.recommend_for(titles="De-identification", why=True)
    assert set(found["author"]) == {"Flo", "Gus"}
    assert "“De-identification of clinical notes” (AMIA 2010)" in found["reason"][0]


def reason(model, target, author):
    listed = model.recommend(target, 20, include_known=True, why=True)
    return listed.set_index("author")["reason"][author]


def test_a_reason_names_a_coauthor_a_phrase_and_a_paper(model):
    assert reason(model, "Ada", "Cy") == (
        "Like Ada, Cy works on sign language translation, as in "
        "“Sign Language Translation Using Glosses” (ACL 2010). Both have written with Bo."
    )
    assert reason(model, "Ada", "Bo").endswith("They have already written together.")
    assert reason(model, "Ada", "Di").endswith("They share no co-author yet.")


def test_a_reason_names_who_could_introduce_a_stranger(as_corpus):
    model = CollaboratorRanker().fit(as_corpus(["a|b", "b|c", "c|d"], title="", venue="KDD"))
    assert reason(model, "a", "d") == (
        "Like a, d has published in KDD. "
        "They share no co-author yet, but are linked through b and c."
    )


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*"aDé -.:#数据भा\n", "pre-", "non ", "of "]) | st.characters()))
def test_any_text_is_numbered_alike_in_bulk_and_alone(pieces):
    text = "".join(pieces)
    words, _, in_bulk = terms.numbered([text])
    alone = terms.word_numbers(text, terms.Vocabulary(words, "word"))
    assert in_bulk.tolist() == [*alone.tolist(), terms.BREAK]
    assert [text[start:stop] for start, stop in terms.word_spans(text)] == terms.words_in(text)


def test_sentence_vectors_find_a_topic_in_other_words(as_corpus, tmp_path):
    pytest.importorskip("sentence_transformers")
    titles = ["Treating myocardial infarction", "Real-time rendering of hair"]
    corpus = as_corpus(["a|b", "x|y"], title=titles)
    try:
        model = CollaboratorRanker(text_model="sentence-transformers/all-MiniLM-L6-v2").fit(corpus)
    except ConfigError as error:
        pytest.skip(f"the text model cannot be downloaded: {error}")
    assert np.linalg.norm(model.title_vectors_, axis=1) == pytest.approx(1, abs=0.01)
    model.save(tmp_path / "model.reprec")
    model = reprec.load(tmp_path / "model.reprec")
    with pytest.warns(UserWarning, match="closest in meaning"):
        assert experts(model, "heart attack therapy") == {"a", "b"}
    assert model.recommend_for(titles="Drawing fur", n=1)["author"][0] in "xy"
    with pytest.raises(DataError, match="None of the model's 2 papers"):
        model.experts("medieval poetry")
    with pytest.raises(ConfigError, match="cannot be loaded"):
        CollaboratorRanker(text_model=str(tmp_path / "missing")).fit(corpus)


def test_a_model_that_has_written_reasons_can_go_to_another_process(model):
    before = reason(model, "Ada", "Cy")
    assert reason(pickle.loads(pickle.dumps(model)), "Ada", "Cy") == before


def test_a_reason_claims_no_closeness_that_is_not_there_and_cites_briefly(as_corpus):
    long = "5th IEEE International Conference on Learning Representations, ICLR 2010, Toulon"
    corpus = as_corpus(["a|b", "b|c"], title=["Hair", "Coral"], venue=["TOG", long])
    assert reason(CollaboratorRanker().fit(corpus), "a", "c") == (
        "c wrote “Coral” (ICLR 2010), and shares no subject with a. Both have written with b."
    )
