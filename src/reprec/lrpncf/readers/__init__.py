"""Stars and languages from users' files."""

from collections.abc import Iterable, Mapping
from os import PathLike

import pandas as pd

from reprec.intake import Intake
from reprec.tables import as_paths, read_table


def read_interactions(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    languages: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    """The stars in `paths`, the languages in the file `languages`, and the account of both."""
    frame = pd.concat(map(read_table, as_paths(paths)), ignore_index=True)
    return interactions_from_frame(frame, read_table(languages) if languages else None, columns)


def interactions_from_frame(
    frame: pd.DataFrame,
    languages: pd.DataFrame | None = None,
    columns: Mapping[str, str] | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    """As `read_interactions`, from tables in memory."""
    frame = frame.rename(columns={theirs: ours for ours, theirs in (columns or {}).items()})
    kinds = {"user": "str", "repo": "str", "time": "float64", "position": "float64"}
    kinds = {name: kind for name, kind in (kinds | {"action": "str"}).items() if name in frame}
    if languages is None:
        languages = pd.DataFrame({"repo": [], "language": []})
    languages = languages[["repo", "language"]].astype("str").drop_duplicates(ignore_index=True)
    intake = Intake()
    intake.read["rows"] = len(frame)
    return frame[list(kinds)].astype(kinds).reset_index(drop=True), languages, intake
