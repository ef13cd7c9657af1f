"""The command line's shared options, and the reading of their values."""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from reprec.errors import ConfigError


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def texts(name: str, metavar: str, explanation: str) -> Any:
    """An option that may be repeated."""
    return Option(name, metavar=metavar, help=explanation)


Texts = list[str] | None
Files = Annotated[list[Path], Argument(metavar="FILE...", help="Data files, or folders of them.")]
Overrides = Annotated[Texts, texts("--set", "KEY=VALUE", "Change a setting. May be repeated.")]
Columns = Annotated[Texts, texts("--column", "OURS=YOURS", "Name a column, as in repo=starred.")]
Languages = Annotated[Path | None, Option(metavar="FILE", help="A table of repo and language.")]
Aliases = Annotated[Path | None, Option(metavar="FILE", help="A table of alias and name.")]
Years = Annotated[str | None, Option(metavar="FIRST-LAST", help="Read only these years' papers.")]
Encoding = Annotated[str, Option(metavar="NAME", help="Of text files, such as cp1252 or utf-16.")]
MinRating = Annotated[
    float | None, Option(metavar="NUMBER", help="The lowest rating that counts as a star.")
]
ModelName = Annotated[str, Option(metavar="NAME", help="The model's class, such as EASE or RWR.")]
ModelOut = Annotated[Path, Option(metavar="MODEL", help="The file to save the model in.")]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file from `reprec fit`.")]
Count = Annotated[int, Option("-n", min=1, metavar="N", help="The length of each list.")]
OutputFormat = Annotated[Format, Option("--format", help="How to print the lists.")]
Language = Annotated[Texts, texts("--language", "NAME...", "Only repositories in these.")]
Area = Annotated[Texts, texts("--area", "NAME...", "Only authors in these areas.")]
Exclude = Annotated[Texts, texts("--exclude", "ID...", "Never list these.")]
ExcludeFile = Annotated[Path | None, Option(metavar="FILE", help="Nor those in this file.")]


class ListsCommand(TyperCommand):
    """A command whose `ID...` options take every value up to the next option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        greedy = {x.opts[0] for x in self.params if (x.metavar or "").endswith("...")}
        spread, option = list[str](), None
        for arg in args:
            if arg.startswith("-"):
                option = arg
            elif option in greedy and spread[-1] != option:
                spread.append(option)
            spread.append(arg)
        # With options before the model's file, that file would be taken for one more id.
        return super().parse_args(ctx, args if args and args[0].startswith("-") else spread)


def column_names(columns: Iterable[str] | None) -> dict[str, str]:
    """The values of `--column` as a mapping."""
    chosen = {}
    for column in columns or ():
        ours, equals, theirs = column.partition("=")
        if not equals:
            raise ConfigError(f"--column {column}: write it as OURS=YOURS, such as repo=starred.")
        chosen[ours.strip().lower()] = theirs
    return chosen


def year_range(years: str | None) -> tuple[int, int] | None:
    """The value of `--years` as a first and a last year.

    >>> year_range("2010-2012"), year_range("2020")
    ((2010, 2012), (2020, 2020))
    """
    if years is None:
        return None
    found = re.fullmatch(r"(\d{1,4})(?:\s*[-–:]\s*(\d{1,4}))?", years.strip())
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise ConfigError(f"--years {years}: write it as FIRST-LAST, such as 2010-2012.")
    return int(found[1]), int(found[2] or found[1])
