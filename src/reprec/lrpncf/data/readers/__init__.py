"""Stars and languages from users' files. The formats are described in docs/formats.md."""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from reprec._reading import cells
from reprec._reading.formats import read_tables
from reprec._reading.intake import Intake
from reprec._reading.schema import Schema
from reprec._reading.sources import Paths, as_paths
from reprec._reading.tables import Table, joint_intake, table_from_frame
from reprec.errors import ConfigError
from reprec.lrpncf.data.readers.columns import LANGUAGES, STARS
from reprec.lrpncf.data.readers.github import github_rows
from reprec.lrpncf.data.readers.identity import follow_renames, renamed
from reprec.lrpncf.data.readers.languages import clean_languages, language_pairs
from reprec.lrpncf.data.readers.stars import RATINGS, clean_stars

Columns = Mapping[str, str] | None
Languages: TypeAlias = Paths | pd.DataFrame | None


def read_interactions(
    paths: Paths,
    languages: Languages = None,
    columns: Columns = None,
    min_rating: float | None = None,
    encoding: str = "utf-8",
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    """The stars in `paths`, the repositories' languages, and the account of every row.

    The stars have `user` and `repo`, and where the data has them `time` (seconds since 1970),
    `position` (0 is the newest) and `action`. A pair may repeat. The options are those of
    `Interactions.read`.
    """
    files, schema = as_paths(paths), _star_schema(columns, languages)
    language_tables = _language_tables(languages, columns, encoding)
    tables = [
        table
        for path in files
        for table in read_tables(path, schema, github_rows(path, schema), encoding)
    ]
    return _combine(tables, language_tables, min_rating)


def interactions_from_frame(
    frame: pd.DataFrame,
    languages: Languages = None,
    columns: Columns = None,
    min_rating: float | None = None,
    encoding: str = "utf-8",
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    """As `read_interactions`, from a table in memory."""
    table = table_from_frame(frame, _star_schema(columns, languages))
    return _combine([table], _language_tables(languages, columns, encoding), min_rating)


def read_languages(
    paths: Paths, columns: Columns = None, encoding: str = "utf-8"
) -> tuple[pd.DataFrame, Intake]:
    """A table of languages on its own."""
    _, pairs, intake = _combine([], _language_tables(paths, columns, encoding))
    return pairs, intake


def read_repos_and_languages(
    path: Path, encoding: str = "utf-8", as_written: bool = False
) -> tuple[list[str], list[str]]:
    """What one person's table or `/starred` list names; the newest repository comes first.

    `as_written` gives every repository in the file, also those that are rated 0, as exclusions do.
    """
    schema = replace(STARS, required=("repo",))
    if as_written:
        schema = schema.choosing(dict.fromkeys([*RATINGS, "action", "event"], ""))
    tables = read_tables(path, schema, github_rows(path, STARS), encoding)
    for table in tables:
        table.frame["user"] = path.name
    stars, written, _ = _combine(tables, [])
    for name, ascending in (("position", True), ("time", False)):
        if name in stars:
            stars = stars.sort_values(name, ascending=ascending, kind="stable")
    return stars["repo"].unique().tolist(), written["language"].unique().tolist()


def _star_schema(columns: Columns, languages: Languages) -> Schema:
    """With a table of languages, a header chosen for `language` is that table's."""
    schema = STARS.choosing(columns)
    if languages is None:
        return schema
    return replace(schema, chosen={k: v for k, v in schema.chosen.items() if k != "language"})


def _language_tables(languages: Languages, columns: Columns, encoding: str) -> list[Table]:
    if languages is None:
        return []
    chosen = {k: v for k, v in (columns or {}).items() if k in LANGUAGES.names}
    # A header chosen for the stars' repositories may be the one here too, but need not be.
    repo = f"{chosen.pop('repo', '')},{LANGUAGES.names['repo']}"
    schema = replace(LANGUAGES, names={**LANGUAGES.names, "repo": repo}, chosen=chosen)
    if isinstance(languages, pd.DataFrame):
        return [table_from_frame(languages, schema, "the table of languages")]
    paths = as_paths(languages)
    return [table for path in paths for table in read_tables(path, schema, encoding=encoding)]


def _combine(
    star_tables: list[Table], language_tables: list[Table], min_rating: float | None = None
) -> tuple[pd.DataFrame, pd.DataFrame, Intake]:
    _check_min_rating(min_rating, star_tables)
    empty = pd.DataFrame({"user": [], "repo": [], "language": []}, dtype="str")
    frames = [clean_stars(table, min_rating) for table in star_tables]
    stars = pd.concat(frames or [empty], ignore_index=True)
    own_pairs = [clean_languages(table) for table in language_tables]
    intake = joint_intake(star_tables) + joint_intake(language_tables)

    renames = follow_renames(stars, intake)
    if "action" in stars:
        stars["action"] = stars["action"].fillna("star")
    for name, word in (("user", "users"), ("repo", "repositories")):
        distinct = stars[name].drop_duplicates()
        twins = len(distinct) - distinct.str.lower().nunique()
        intake.noted[f"{word} that differ from another only in letter case, kept apart"] += twins
    kept = ["user", "repo"]
    kept += [k for k in ("time", "position", "action") if k in stars and stars[k].notna().any()]

    pairs = [language_pairs(stars if "language" in stars else empty), *own_pairs]
    written = pd.concat(pairs, ignore_index=True).astype("str")
    written["repo"] = renamed(written["repo"], renames)
    written["language"] = cells.one_spelling(written["language"], intake, "language")
    return stars[kept], written.drop_duplicates(ignore_index=True), intake


def _check_min_rating(min_rating: float | None, tables: list[Table]) -> None:
    if min_rating is None:
        return
    if not isinstance(min_rating, Real) or not math.isfinite(min_rating):
        raise ConfigError(f"min_rating should be a number, not {min_rating!r}.")
    if not any(name in table.frame for table in tables for name in RATINGS):
        raise ConfigError(
            "--min-rating needs a rating or label column. Name yours with --column rating=NAME."
        )
