"""What `reprec inspect` says about stars and about languages."""

from pathlib import Path

from reprec._reading.findings import DataKind, Findings
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.readers import Columns, read_interactions, read_languages
from reprec.lrpncf.data.readers.columns import LANGUAGES, STARS


def _inspect_stars(
    paths: list[Path],
    columns: Columns,
    encoding: str,
    languages: Path | None = None,
    min_rating: float | None = None,
) -> Findings:
    stars, written, intake = read_interactions(paths, languages, columns, min_rating, encoding)
    sizes = [0, 0, 0, 0]
    if len(stars):  # with no row left, the account of why is what matters
        data = Interactions.build(stars, written, intake)
        sizes = [len(data), len(data.users), len(data.repos), len(data.languages)]
        intake = data.intake
    counts = dict(zip(("pairs", "users", "repositories", "languages"), sizes, strict=True))
    return Findings("interactions", counts, intake, {"columns": list(stars.columns)})


def _inspect_languages(paths: list[Path], columns: Columns, encoding: str) -> Findings:
    pairs, intake = read_languages(paths, columns, encoding)
    repos, languages = pairs.nunique().tolist()
    counts = {"pairs": len(pairs), "repositories": repos, "languages": languages}
    return Findings("languages", counts, intake)


KINDS = (
    DataKind("stars", STARS, ("languages", "min_rating"), _inspect_stars),
    DataKind("languages", LANGUAGES, (), _inspect_languages, is_side_table=True),
)
