"""Stars and languages from users' files. The formats are described in docs/formats.md."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from reprec._reading import cells
from reprec._reading.intake import Intake
from reprec._reading.schema import Schema
from reprec._reading.sources import Paths, as_paths
from reprec._reading.table_files import read_tables
from reprec._reading.tables import Table, joint_intake, table_from_frame
from reprec.lrpncf.data.readers.github import github_rows
from reprec.lrpncf.data.readers.stars import (
    LANGUAGES,
    STARS,
    clean_languages,
    clean_stars,
    language_pairs,
)

Columns = Mapping[str, str] | None


def read_interactions(
    paths: Paths,
    languages: Paths | pd.DataFrame | None = None,
    columns: Columns = None,
    min_rating: float | None = None,
    encoding: str = "utf-8",
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    """The stars in `paths`, the repositories' languages, and the account of every row.

    The stars have `user` and `repo`, and where the data has them `time` (seconds since 1970),
    `position` (0 is the newest) and `action`. A pair may repeat. `columns` maps our names for
    columns to the files' own.
    """
    files, schema = as_paths(paths), _star_schema(columns, languages)
    language_tables = _language_tables(languages, columns)
    tables = [
        table for path in files for table in read_tables(path, schema, github_rows(path, schema))
    ]
    return _combine(tables, language_tables)


def interactions_from_frame(
    frame: pd.DataFrame,
    languages: Paths | pd.DataFrame | None = None,
    columns: Columns = None,
    min_rating: float | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    """As `read_interactions`, from a table in memory."""
    table = table_from_frame(frame, _star_schema(columns, languages))
    return _combine([table], _language_tables(languages, columns))


def read_languages(paths: Paths, columns: Columns = None) -> tuple[pd.DataFrame, Intake]:
    """A table of languages on its own."""
    return _combine([], _language_tables(paths, columns))[1:]


def read_repos_and_languages(path: Path) -> tuple[list[str], list[str]]:
    """What one person's table or `/starred` list names; the newest repository comes first."""
    tables = read_tables(path, replace(STARS, required=("repo",)), github_rows(path, STARS))
    for table in tables:
        table.frame["user"] = path.name
    stars, written, _ = _combine(tables, [])
    for name, ascending in (("position", True), ("time", False)):
        if name in stars:
            stars = stars.sort_values(name, ascending=ascending, kind="stable")
    return stars["repo"].unique().tolist(), written["language"].unique().tolist()


def _star_schema(columns: Columns, languages: object) -> Schema:
    schema = STARS.choosing(columns)
    if languages is None:
        return schema
    return replace(schema, chosen={k: v for k, v in schema.chosen.items() if k != "language"})


def _language_tables(languages: Paths | pd.DataFrame | None, columns: Columns) -> list[Table]:
    chosen = {k: v for k, v in (columns or {}).items() if k in LANGUAGES.names}
    # A header chosen for the stars' repositories may be the one here too, but need not be.
    repo = f"{chosen.pop('repo', '')},{LANGUAGES.names['repo']}"
    schema = replace(LANGUAGES, names={**LANGUAGES.names, "repo": repo}, chosen=chosen)
    if languages is None:
        return []
    if isinstance(languages, pd.DataFrame):
        return [table_from_frame(languages, schema, "the table of languages")]
    return [table for path in as_paths(languages) for table in read_tables(path, schema)]


def _combine(
    star_tables: list[Table], language_tables: list[Table]
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    empty = pd.DataFrame({"user": [], "repo": [], "language": []}, dtype="str")
    stars = pd.concat([*map(clean_stars, star_tables)] or [empty], ignore_index=True)
    pairs = [language_pairs(stars if "language" in stars else empty)]
    pairs += map(clean_languages, language_tables)
    intake = joint_intake(star_tables) + joint_intake(language_tables)
    if "action" in stars:
        stars["action"] = stars["action"].fillna("star")
    for name, word in (("user", "users"), ("repo", "repositories")):
        distinct = stars[name].drop_duplicates()
        twins = len(distinct) - distinct.str.lower().nunique()
        intake.noted[f"{word} that differ from another only in letter case, kept apart"] += twins
    kept = ["user", "repo"]
    kept += [k for k in ("time", "position", "action") if k in stars and stars[k].notna().any()]
    written = pd.concat(pairs, ignore_index=True).astype("str")
    written["language"] = cells.one_spelling(written["language"], intake, "language")
    return stars[kept], written.drop_duplicates(ignore_index=True), intake
