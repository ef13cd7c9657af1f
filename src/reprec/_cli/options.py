"""The command line's shared options, and the reading of their values."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from reprec.errors import ConfigError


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
RunsOut = Annotated[Path, Option(metavar="DIR", help="Each run gets a new folder in here.")]
Jobs = Annotated[
    int | None, Option(min=1, metavar="N", help="Fits at once. [default: cores, to 8]")
]


def column_names(columns: Iterable[str] | None) -> dict[str, str]:
    """The values of `--column` as a mapping."""
    chosen = {}
    for column in columns or ():
        ours, equals, theirs = column.partition("=")
        if not equals:
            raise ConfigError(f"--column {column}: write it as OURS=YOURS, such as repo=starred.")
        chosen[ours.strip().lower()] = theirs
    return chosen


def year_range(years: str | None, option: str = "--years") -> tuple[int, int] | None:
    """The value of `option` as a first and a last year.

    >>> year_range("2010-2012"), year_range("2020")
    ((2010, 2012), (2020, 2020))
    """
    if years is None:
        return None
    found = re.fullmatch(r"(\d{1,4})(?:\s*[-–:]\s*(\d{1,4}))?", years.strip())
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise ConfigError(f"{option} {years}: write it as FIRST-LAST, such as 2010-2012.")
    return int(found[1]), int(found[2] or found[1])
