"""The `github` data set: users' stars of November 2017, and the repositories' languages."""

import ast
import io
import re
from pathlib import Path

import pandas as pd

from reprec._reading.archives import Differs, source_files
from reprec.errors import DataError

FILES = ("stars.csv.gz", "languages.csv", "languages-all.csv")
COMMITS = {
    "d1a68583309092987a88dc45277181cd6335c8f3": "jaimevalero/github-recommendation-engine",
    "e51412fd96eb9d0c67d04868391c318a1311524a": "kaxap/arl",  # 2017-11-28
    "c8843744573e446bc5c39c0eac781e0d6b73acf7": "kaxap/arl",  # 2018-10-04
}
STUDY_COMMIT = "bc0806a95c73462c8cb822959a5bbc985acb2f0e"
_STUDY = f"https://raw.githubusercontent.com/baltsers/multi-lang-github-study/{STUDY_COMMIT}"
SOURCES = [
    *(f"https://github.com/{repo}/archive/{commit}.tar.gz" for commit, repo in COMMITS.items()),
    *(f"{_STUDY}/Data/OriginData{year}/Repository_List.csv" for year in ["", *range(2010, 2020)]),
]
# GitHub may pack an archive differently from one day to the next, so its content is what counts.
COUNTS = {
    "stars": 1_500_967,
    "users": 17_459,
    "repositories": 364_677,
    "with a main language": 21_248,
    "with all their languages": 14_688,
}

_STARRED = "scripts/files/starred/*"
_RANKING = "README-*.md"
_REPOSITORY_LIST = "Data/OriginData*/Repository_List.csv"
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


def prepare(copies: list[Path], differs: Differs) -> tuple[dict[str, pd.DataFrame], str]:
    """The tables of stars and languages by their files' names, and a summary.

    `copies` are archives, clones or files of the sources, or folders of archives, in any order.
    Without the study's repository lists, the table of all languages is left out.
    """
    starred, snapshots, repository_lists = _read_sources(copies, differs)
    for found, what in ((starred, _STARRED), (snapshots, _RANKING)):
        if not found:
            raise DataError(f"No copy holds {what}. --from takes all of: {', '.join(SOURCES[:3])}")

    stars = _stars(starred)
    repos = stars["repo"].drop_duplicates().sort_values()
    main = pd.DataFrame(
        {"repo": repos, "language": repos.str.lower().map(_main_languages(snapshots))}
    )
    tables = [stars, main.dropna()]
    if repository_lists:
        tables.append(_all_languages(repos, repository_lists))

    sizes = [len(stars), stars["user"].nunique(), *(table["repo"].nunique() for table in tables)]
    counts = dict(zip(COUNTS, sizes, strict=False))
    if not counts.items() <= COUNTS.items():
        differs(f"The copies give {_spelled(counts)}; the pinned sources give {_spelled(COUNTS)}.")
    return dict(zip(FILES, tables, strict=False)), _spelled(counts)


def _read_sources(
    copies: list[Path], differs: Differs
) -> tuple[dict[str, list[str]], list[dict[str, str]], list[str]]:
    """Each login's stars; each snapshot's ranking of each language; the study's lists, in order."""
    starred, snapshots, repository_lists = {}, [], {}
    patterns, commits = [_STARRED, _RANKING, _REPOSITORY_LIST], [*COMMITS, STUDY_COMMIT]
    for given in copies:
        for copy in sorted(given.glob("*.tar.gz")) or [given]:
            rankings = {}
            for path, text in source_files(copy, patterns, commits, differs):
                if path.match(_STARRED):
                    starred[path.name] = text.splitlines()
                elif path.match(_RANKING):
                    rankings[path.stem.removeprefix("README-")] = text
                else:
                    repository_lists[path.parent.name, path.name] = text
            if rankings:
                snapshots.append(rankings)
    return starred, snapshots, [repository_lists[name] for name in sorted(repository_lists)]


def _stars(starred: dict[str, list[str]]) -> pd.DataFrame:
    """Logins become pseudonyms that sort as they do: the experiments need no one's name."""
    rows = (
        (f"u{number:05}", repo, position)
        for number, login in enumerate(sorted(starred))
        for position, line in enumerate(starred[login])
        if (repo := line.strip())
    )
    return pd.DataFrame(rows, columns=["user", "repo", "position"]).astype({"repo": "str"})


def _main_languages(snapshots: list[dict[str, str]]) -> dict[str, str]:
    """The language under which each repository is first mentioned, the older snapshot first."""
    first: dict[str, str] = {}
    # The tables gained a column between the two.
    for rankings in sorted(snapshots, key=lambda x: any("LAST COMMIT" in t for t in x.values())):
        for name in sorted(rankings, key=lambda name: f"{name}.md"):
            for repo in _NAME_CELL.findall(rankings[name]):
                first.setdefault(repo.lower(), _LANGUAGES.get(name, name))
    return first


def _all_languages(repos: pd.Series, repository_lists: list[str]) -> pd.DataFrame:
    """`repo`, `language` and `bytes` of `repos`. The first row of an id or of a name counts."""
    ids, sizes = set(), {}
    try:
        for text in repository_lists:
            listed = pd.read_csv(io.StringIO(text), dtype="str")[
                ["id", "url", "language_dictionary"]
            ]
            for number, url, languages in listed.dropna().itertuples(index=False):
                name = url.partition("/repos/")[2].lower()
                if number not in ids and name not in sizes:
                    ids.add(number)
                    sizes[name] = dict(ast.literal_eval(languages))
    except (KeyError, SyntaxError, TypeError, ValueError) as error:
        raise DataError(f"A copy of Repository_List.csv cannot be read ({error}).") from None
    rows = [(repo, *pair) for repo in repos for pair in sorted(sizes.get(repo.lower(), {}).items())]
    return pd.DataFrame(rows, columns=["repo", "language", "bytes"])


def _spelled(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())
