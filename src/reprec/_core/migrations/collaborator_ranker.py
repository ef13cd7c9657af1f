"""Collaborator models of format 1, which held no facts about authors and no papers."""

import numpy as np
from scipy import sparse

from reprec._core.ids import Vocabulary
from reprec._core.migrations.saved import SavedModel
from reprec._core.storage import Record

_MEASURES = "walk shared words venues areas output freshness coauthors team known papers step"
"""What the weights of format 1 stood for, in order."""


def add_unknown_facts(saved: SavedModel) -> None:
    """Give any collaborator model the facts of a corpus that said nothing."""
    if "authors_" not in saved.learned:  # the base of the repository models has the same name
        return
    unknown = dict.fromkeys(["papers", "first_year", "last_year", "institutions", "affiliations"])
    no_teams = sparse.csr_array((len(saved.learned["authors_"]), 0), dtype=np.float32)
    fields = {**unknown, "large_teams": no_teams, "spellings": {}}
    saved.learned["facts_"] = Record("seren2vec.Facts", fields)


def update_ranker(saved: SavedModel) -> None:
    """Keep a `CollaboratorRanker`'s weights, and stand in for what it did not store.

    It has no weights for strangers, so its member's weights rank those too.
    """
    learned, profiles = saved.learned, saved.learned["profiles_"].fields
    authors, weights = len(learned["authors_"]), learned["weights_"]
    del weights["titles"]
    for record in weights.values():
        record.fields["measures"] = _MEASURES.split()
    weights["strangers"] = weights["member"]

    for name in "own_venues", "wide_venues", "institutions":
        profiles[name] = sparse.csr_array((authors, 0), dtype=np.float32)
    profiles["venue_lift"] = sparse.csr_array((0, 0), dtype=np.float32)
    # This ratio is proportional to an author's papers, and someone will have written just one.
    papers = profiles["traits"]["output"] / profiles["traits"]["freshness"]
    profiles["traits"]["written"] = np.round(papers / papers.min())

    learned["papers_"] = _one_paper_each(profiles["vocabulary"], profiles["own_words"])
    learned["crowding_"] = np.zeros(authors, np.float32)
    learned["validation_gain_"] = learned["title_vectors_"] = None


def _one_paper_each(words: Vocabulary, own_words: sparse.csr_array) -> Record:
    """An untitled paper for each author with all of their words, for titles to be matched with."""
    authors = own_words.shape[0]
    fields = {
        "words": words,
        "pairs": np.zeros(0, np.int64),
        "postings": own_words.T.tocsr(),
        "begins": np.zeros(len(words), np.float16),
        "ends": np.zeros(len(words), np.float16),
        "bylines": sparse.eye_array(authors, dtype=np.float32, format="csr"),
        "recency": np.ones(authors, np.float32),
        "year": np.zeros(authors, np.int32),
        "venue": np.zeros(authors, np.int32),
        "venues": Vocabulary([""], "venue"),
        "titles": None,
        "title_starts": np.zeros(0, np.int64),
    }
    return Record("seren2vec.Papers", fields)
