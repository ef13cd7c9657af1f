"""The `github` data set: users' stars of November 2017, and each repository's main language."""

import re
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

from reprec._reading.sources import MAX_RECORD_BYTES, check_size, open_bytes
from reprec.errors import DataError

COMMITS = {
    "d1a68583309092987a88dc45277181cd6335c8f3": "jaimevalero/github-recommendation-engine",
    "e51412fd96eb9d0c67d04868391c318a1311524a": "kaxap/arl",  # 2017-11-28
    "c8843744573e446bc5c39c0eac781e0d6b73acf7": "kaxap/arl",  # 2018-10-04
}
SOURCES = [f"https://github.com/{repo}/archive/{commit}.tar.gz" for commit, repo in COMMITS.items()]
# GitHub may pack an archive differently from one day to the next, so its content is what counts.
COUNTS = {"stars": 1_500_967, "users": 17_459, "repositories": 364_677, "with a language": 21_248}

_STARRED = re.compile(r"(?:^|/)scripts/files/starred/([^/]+)$")
_RANKING = re.compile(r"(?:^|/)README-([^/]+)\.md$")
_NAME_CELL = re.compile(
    r"^\|[^\[\n]*\| *\[[^\]\n]*\]\(https://github\.com/([^)\s]+)\)", re.MULTILINE
)
_LANGUAGES = {
    "CPP": "C++",
    "CSharp": "C#",
    "ObjectiveC": "Objective-C",
    "Node": "JavaScript",
    "JS": "JavaScript",
}


def prepare(copies: list[Path], differs: Callable[[str], None]) -> tuple[list[pd.DataFrame], str]:
    """The tables of stars and languages, and a summary. `differs` is told what is not as pinned.

    `copies` are archives or clones of the sources, or folders of archives, in any order.
    """
    starred: dict[str, list[str]] = {}
    snapshots = []
    for copy in (x for path in copies for x in sorted(path.glob("*.tar.gz")) or [path]):
        rankings = {}
        for name, text in _files(copy, differs):
            if login := _STARRED.search(name):
                starred[login[1]] = text.splitlines()
            elif language := _RANKING.search(name):
                rankings[language[1]] = text
        snapshots += [rankings] if rankings else []
    for found, what in ((starred, "scripts/files/starred/"), (snapshots, "README-<language>.md")):
        if not found:
            raise DataError(f"No copy holds {what}. --from takes all of: {', '.join(SOURCES)}")

    stars = _stars(starred)
    repos = stars["repo"].drop_duplicates().sort_values()
    languages = pd.DataFrame({"repo": repos, "language": repos.str.lower().map(_main(snapshots))})
    languages = languages.dropna()
    sizes = len(stars), stars["user"].nunique(), len(repos), len(languages)
    counts = dict(zip(COUNTS, sizes, strict=True))
    if counts != COUNTS:
        differs(f"The copies give {_spelled(counts)}; the pinned sources give {_spelled(COUNTS)}.")
    return [stars, languages], _spelled(counts)


def _stars(starred: dict[str, list[str]]) -> pd.DataFrame:
    """Logins become pseudonyms that sort as they do: the experiments need no one's name."""
    rows = (
        (f"u{number:05}", repo, position)
        for number, login in enumerate(sorted(starred))
        for position, line in enumerate(starred[login])
        if (repo := line.strip())
    )
    return pd.DataFrame(rows, columns=["user", "repo", "position"]).astype({"repo": "str"})


def _main(snapshots: list[dict[str, str]]) -> dict[str, str]:
    """The language under which each repository is first mentioned, the older snapshot first."""
    first: dict[str, str] = {}
    # The tables gained a column between the two.
    for rankings in sorted(snapshots, key=lambda x: any("LAST COMMIT" in t for t in x.values())):
        for name in sorted(rankings, key=lambda name: f"{name}.md"):
            for repo in _NAME_CELL.findall(rankings[name]):
                first.setdefault(repo.lower(), _LANGUAGES.get(name, name))
    return first


def _files(copy: Path, differs: Callable[[str], None]) -> Iterator[tuple[str, str]]:
    """The name and text of each file that we read. Nothing is unpacked to disk."""
    if copy.is_dir():
        for path in [*copy.glob("README-*.md"), *copy.glob("scripts/files/starred/*")]:
            yield path.as_posix(), path.read_text("utf-8", "replace")
        return
    try:
        with open_bytes(copy) as content, tarfile.open(fileobj=content, mode="r|") as archive:
            commit = archive.pax_headers.get("comment")  # where git records it
            if commit and commit not in COMMITS:
                differs(f"{copy.name} is of the commit {commit}, which is not a pinned one.")
            for member in archive:
                wanted = _STARRED.search(member.name) or _RANKING.search(member.name)
                if wanted and member.isfile() and (file := archive.extractfile(member)):
                    check_size(f"{copy}, {member.name},", member.size, MAX_RECORD_BYTES)
                    yield member.name, file.read().decode(errors="replace")
            content.read(MAX_RECORD_BYTES)  # gzip's own checksum comes last
    except tarfile.TarError as error:
        raise DataError(f"{copy} is cut short or is not a .tar.gz archive ({error}).") from None


def _spelled(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())
