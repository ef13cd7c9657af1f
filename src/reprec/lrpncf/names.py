"""Repositories as people type them: in any letter case, as a URL, or without the owner."""

import re
from functools import cached_property

from reprec._core.lookup import Lookup, folded

_ADDRESS = re.compile(
    r"""(?: \w[\w+]*://[^/]+/ | \w+@[\w.-]+: | (?:www\.|api\.)?github\.com/ )
        (?P<path> [^?\#]+ )""",
    re.VERBOSE | re.IGNORECASE,
)
_CLEAR_LEAD = 5
"""A bare name means its best known repository if that has this many times the stars of the next."""


def plain_name(typed: str) -> str:
    """The `owner/name` in a web, API or clone address. Other text loses only its outer space.

    >>> plain_name("https://github.com/qgis/QGIS/tree/master"), plain_name("git@github.com:a/b.git")
    ('qgis/QGIS', 'a/b')
    """
    address = _ADDRESS.match(typed.strip())
    if not address:
        return typed.strip().strip("/")
    parts = address["path"].strip("/").split("/")
    if "api." in address[0].lower() and parts[0] == "repos":
        parts = parts[1:]
    return "/".join(parts[:2]).removesuffix(".git")


class RepoLookup(Lookup):
    """Finds a repository by its id, its address, or a bare name that has one clear owner."""

    def suggestion(self, name: str) -> str:
        """A sentence with near matches. A wrong or missing owner does not hide the right name."""
        name = plain_name(name)
        whole = super().suggestion(name) if "/" in name else ""
        return whole or self._bare.suggestion(name.rpartition("/")[2])

    def _loose_matches(self, name: str) -> list[int]:
        name = plain_name(name)
        if name in self.ids:
            return self.ids.find(name).tolist()
        rows = super()._loose_matches(name)
        if rows or "/" in name:
            return rows
        rows = sorted(self._bare._loose_matches(name), key=lambda row: -self.prominence[row])
        stars = self.prominence[rows[:2]]
        if len(rows) > 1 and stars[0] >= _CLEAR_LEAD * max(stars[1], 1):
            return rows[:1]
        return rows

    @cached_property
    def _bare(self) -> Lookup:
        return _WithoutOwners(self.ids, self.column, self.prominence)


class _WithoutOwners(Lookup):
    """Compares only what follows the owner."""

    @cached_property
    def _folded_ids(self) -> list[str]:
        return [folded(name.rpartition("/")[2]) for name in self.ids]
