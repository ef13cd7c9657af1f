"""The columns of a table of stars or of languages, and the headers that people give them."""

import re

from reprec._reading.schema import Export, Headerless, Schema

_REPO = (
    "repo, repository, full_name, name_with_owner, repo_full_name, repo_name, repository_name, "
    "item, project, repo_id, repository_id, item_id, project_id, movie_id"
)
_LANGUAGE = "language, languages, primary_language, repo_language, lang"
_TIME = "time, starred_at, timestamp, datetime, date"
# What tells apart repositories of one name, and shows that one was renamed.
_IDENTITY = {
    "owner": "owner, repo_owner, repository_owner, owner_login",
    "repo_id": "repo_id, repository_id",
}
# In a list of repositories, such as `/starred` made flat, `created_at` is not the time of the star.
_REPOSITORY_LISTS = tuple(
    Export(
        ("created_at", mark),
        {"time": _TIME},
        "rows whose 'created_at' was left unread, as the day the repository was made",
    )
    for mark in ("position", "pushed_at", "stargazers_count")
)
_MOVIELENS = Headerless(
    # With tabs, only numbers for ids and a Unix time show that the columns are these.
    re.compile(
        r"(?=[^:]+::|\d+\t\d+\t[\d.]+\t\d{9,10}\s*$)"
        r"[^:\t]+(?P<separator>::|\t)[^:\t]+(?P=separator)-?\d\d?(\.\d+)?(?P=separator)\d+\s*"
    ),
    ("user", "repo", "rating", "time"),
)

STARS = Schema(
    {
        "user": "user, login, username, user_login, actor_login, actor, stargazer, developer, "
        "user_id, actor_id",
        "repo": _REPO,
        "time": f"{_TIME}, created_at",
        "position": "position",
        "action": "action, event, event_type, type",
        "event": "event, event_type, type",
        "rating": "rating",
        "label": "label",
        "language": _LANGUAGE,
        **_IDENTITY,
    },
    required=("user", "repo"),
    exports=_REPOSITORY_LISTS,
    headerless=_MOVIELENS,
    formats="Stars are read from tables of user and repo (CSV, TSV, xlsx, Parquet, JSON), GH "
    "Archive, GitHub's /starred JSON, MovieLens ratings and RecBole's .inter files.",
)
LANGUAGES = Schema(
    {"repo": _REPO, "language": _LANGUAGE, **_IDENTITY},
    required=("repo", "language"),
    formats="Languages are read from tables of repo and language.",
)
