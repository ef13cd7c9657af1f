"""What the readers hand to `Corpus.build`."""

from dataclasses import dataclass, field

import pandas as pd

from reprec._reading.intake import Intake

TEXT_COLUMNS = ["key", "title", "venue", "area", "abstract"]
AFFILIATION_COLUMNS = ["paper", "author", "institution"]


@dataclass(frozen=True)
class CleanPapers:
    """Each paper once, and each person under one id."""

    papers: pd.DataFrame
    """An integer `year`, `authors` as sequences of distinct ids, and any of `TEXT_COLUMNS`."""
    intake: Intake = field(default_factory=Intake)
    spellings: dict[str, str] = field(default_factory=dict)
    """Every other spelling that was read, and the id that it stands for."""
    affiliations: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=AFFILIATION_COLUMNS)
    )
    """A `paper` by its label in `papers`, an `author` of it, and the name of an `institution`."""
