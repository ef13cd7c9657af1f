"""GitHub's own JSON: GH Archive events, and the API's list of a user's stars."""

import itertools
from functools import lru_cache
from pathlib import Path

from reprec._reading.formats.json_records import Adapter, Record
from reprec._reading.schema import Schema
from reprec._reading.sources import unpacked_name

OTHER_EVENTS = "events other than stars, forks, pushes and pull requests"
EVENTS = {
    "WatchEvent": "star",  # the API's old name for starring
    "ForkEvent": "fork",
    "PushEvent": "contribute",
    "PullRequestEvent": "contribute",
}


def github_rows(path: Path, schema: Schema) -> Adapter:
    """The adapter for one file. A `/starred` list does not name its user: the file's name does."""
    user, positions = unpacked_name(path).stem, itertools.count()

    @lru_cache(64)
    def names_a_user(fields: tuple[str, ...]) -> bool:
        return "user" in schema.match(fields)

    def adapt(record: Record) -> Record | str:
        if "actor" in record and ("payload" in record or isinstance(record["actor"], dict)):
            return _event(record)
        repo = record["repo"] if isinstance(record.get("repo"), dict) else record
        name = repo.get("full_name") or repo.get("nameWithOwner") or repo.get("fullName")
        if not name or names_a_user(tuple(record)):
            return record
        row = {
            "user": user,
            "repo": name,
            "repo_id": _as_text(repo.get("id")),
            "position": next(positions),
            "language": repo.get("language") or repo.get("primaryLanguage"),
        }
        return row | {"time": record["starred_at"]} if "starred_at" in record else row

    return adapt


def _event(event: Record) -> Record | str:
    """A row from the Events API's form (from 2015), or from the older timeline's."""
    if event.get("type") not in EVENTS:
        return OTHER_EVENTS
    actor, repo = event["actor"], event.get("repo") or event.get("repository") or {}
    name = repo if isinstance(repo, str) else repo.get("name")
    if name and "/" not in name and "owner" in repo:
        name = f"{repo['owner']}/{name}"
    return {
        "user": actor.get("login") if isinstance(actor, dict) else actor,
        "repo": None if name == "/" else name,  # a repository that has since been deleted
        "repo_id": None if isinstance(repo, str) else _as_text(repo.get("id")),
        "time": event.get("created_at"),
        "action": EVENTS[event["type"]],
        "language": (event.get("repository") or {}).get("language"),
    }


def _as_text(number: object) -> str | None:
    """A column of text takes less memory than one of Python's numbers."""
    return str(number) if number else None
