"""Collaborator models of format 1, which held no facts about authors and no papers."""

import numpy as np
from scipy import sparse

from reprec._core.migrations.saved import SavedModel
from reprec._core.storage import Record


def add_unknown_facts(saved: SavedModel) -> None:
    """Give any collaborator model the facts of a corpus that said nothing."""
    if "authors_" not in saved.learned:  # the base of the repository models has the same name
        return
    unknown = dict.fromkeys(["papers", "first_year", "last_year", "institutions", "affiliations"])
    no_teams = sparse.csr_array((len(saved.learned["authors_"]), 0), dtype=np.float32)
    fields = {**unknown, "large_teams": no_teams, "spellings": {}}
    saved.learned["facts_"] = Record("seren2vec.Facts", fields)
