"""The columns of a table of stars or of languages, and what their cells mean."""

from typing import Any

import pandas as pd

from reprec._reading import cells
from reprec._reading.schema import Schema
from reprec._reading.tables import Table
from reprec.lrpncf.data.readers.github import EVENTS, OTHER_EVENTS

_REPO = (
    "repo, repository, full_name, name_with_owner, repo_full_name, repo_name, repository_name, "
    "item, project, repo_id, repository_id, item_id, project_id"
)
# What tells apart repositories whose names have no owner in them.
_NAMESAKES = {
    "owner": "owner, repo_owner, repository_owner, owner_login",
    "repo_id": "repo_id, repository_id",
}
_LANGUAGE = "language, languages, primary_language, repo_language, lang"
STARS = Schema(
    {
        "user": "user, login, username, user_login, actor_login, actor, stargazer, developer, "
        "user_id, actor_id",
        "repo": _REPO,
        "time": "time, starred_at, timestamp, datetime, date, created_at",
        "position": "position",
        "action": "action, event, event_type, type",
        "language": _LANGUAGE,
        **_NAMESAKES,
    },
    required=("user", "repo"),
)
LANGUAGES = Schema(
    {"repo": _REPO, "language": _LANGUAGE, **_NAMESAKES}, required=("repo", "language")
)
_LIST_MARKS = r"""^\[?\s*['"]|['"]\s*\]?$|^\[\]$"""  # of a Python or JSON list saved as text
_ACTIONS = {
    **dict.fromkeys(["", "star", "stars", "starred", "watch", "watched"], "star"),
    **dict.fromkeys(["fork", "forks", "forked"], "fork"),
    **dict.fromkeys(["contribute", "contributed", "contribution", "commit", "push"], "contribute"),
    "pullrequest": "contribute",
    **{event.lower(): action for event, action in EVENTS.items()},
}


def clean_stars(table: Table) -> pd.DataFrame:
    """The rows with a user and a repository, with typed `time`, `position` and `action`."""
    for name, word in (("user", "user"), ("repo", "repository")):
        table.frame[name] = cells.ids(table, name)
        table.drop(table.frame[name] == "", f"rows without a {word}")
    _complete_names(table)
    if "action" in table.frame:
        _clean_actions(table)
    if "language" in table.frame:
        table.frame["language"] = _languages(table.frame["language"])
    for name, read in (("time", cells.seconds), ("position", _positions)):
        if name in table.frame:
            table.frame[name] = read(table, name)
            table.intake.noted[f"rows without a {name}"] += int(table.frame[name].isna().sum())
    return table.frame


def clean_languages(table: Table) -> pd.DataFrame:
    """The rows of a table of languages that name both a repository and a language."""
    table.frame["repo"] = cells.ids(table, "repo")
    table.drop(table.frame["repo"] == "", "language rows without a repository")
    _complete_names(table)
    table.frame["language"] = _languages(table.frame["language"])
    table.drop(table.frame["language"] == "", "language rows without a language")
    table.intake.merged["repeated language rows"] += int(table.frame.duplicated().sum())
    return language_pairs(table.frame)


def language_pairs(frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each repository and language, from cells that may list several."""
    pairs = frame[["repo", "language"]].dropna().drop_duplicates()
    pairs = pairs.assign(language=pairs["language"].str.split(r"[,;|]", regex=True))
    pairs = pairs.explode("language", ignore_index=True)
    pairs["language"] = cells.text(pairs["language"]).str.replace(_LIST_MARKS, "", regex=True)
    return pairs[pairs["language"] != ""]


def _complete_names(table: Table) -> None:
    """Many people own a `dotfiles`: join a bare name to its owner, or refuse to merge namesakes."""
    frame = table.frame
    if "owner" in frame and (bare := ~frame["repo"].str.contains(r"/|^\d+$")).any():
        owners = cells.text(frame["owner"][bare])
        frame.loc[bare, "repo"] = (owners + "/").where(owners != "", "") + frame["repo"][bare]
    if "repo_id" in frame:
        bare = frame[~frame["repo"].str.contains("/")]
        ids = cells.text(bare["repo_id"]).replace("", None)
        header = table.headers.get("repo_id")
        advice = f"has several ids. Write it as owner/name, or pass --column repo={header}"
        table.refuse(ids.groupby(bare["repo"]).transform("nunique") > 1, "repo", advice)
    table.frame = frame.drop(columns=list(_NAMESAKES), errors="ignore")


def _languages(column: pd.Series) -> pd.Series:
    """As text. GitHub's APIs also give `{"name": "C"}`, or `{"C": bytes, "Go": bytes}`."""

    def as_text(cell: Any) -> Any:
        if isinstance(cell, dict) and "name" in cell:
            return cell["name"]
        return "|".join(str(as_text(x)) for x in cell) if pd.api.types.is_list_like(cell) else cell

    if not isinstance(column.dtype, pd.StringDtype):
        column = pd.Series([*map(as_text, column.tolist())], column.index, object)
    return cells.known(column)


def _positions(table: Table, name: str) -> pd.Series:
    found = cells.known(table.frame[name])
    positions = cells.whole_numbers(found)
    table.refuse((found != "") & positions.isna(), name, "is not a whole number from 0 up")
    return positions


def _clean_actions(table: Table) -> None:
    found = cells.known(table.frame["action"]).str.lower().str.replace(r"[ _-]", "", regex=True)
    actions = found.map(_ACTIONS).astype("str")
    other_event = actions.isna() & found.str.endswith("event")
    header = table.headers.get("action", "action")
    if (
        header.strip().lower() == "type"
        and not (other_event | actions.notna() & (found != "")).any()
    ):
        table.intake.noted[f"rows whose {header!r} was not read: it names no action"] += len(found)
        del table.frame["action"]
        return
    advice = "is not star, fork or contribute. To leave the column unread, pass --column action="
    table.refuse(actions.isna() & ~other_event, "action", f'{advice}""')
    table.intake.noted["rows without an action, taken as stars"] += int((found == "").sum())
    table.frame["action"] = actions
    table.drop(other_event, OTHER_EVENTS)
