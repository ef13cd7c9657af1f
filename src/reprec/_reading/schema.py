"""Finding the columns we need under the names that people give them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

from reprec.errors import ConfigError, DataError, did_you_mean

_WORDS = {"repo": "repository"}
_RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")
_LONGEST_HEADER = 200
_HEADERS_SHOWN = 30
_SHOWN_LENGTH = 40


class MissingColumnError(DataError):
    """A table lacks a needed column. `matched` says how many of our columns it does have."""

    matched = 0


class UnknownFormatError(MissingColumnError):
    """A file is in none of the `formats` that we read. `problem` says what was found instead."""

    def __init__(self, problem: str, formats: str = "") -> None:
        super().__init__(f"{problem} {formats}".strip())
        self.problem = problem


@dataclass(frozen=True)
class Export:
    """A program's table, in which some headers do not mean what they usually do."""

    marks: tuple[str, ...]
    """Headers that together show it."""
    names: Mapping[str, str]
    """These take the place of the schema's own."""
    note: str = ""
    """What the intake says about its rows."""


@dataclass(frozen=True)
class Headerless:
    """A well-known table that comes without a header."""

    first_row: re.Pattern[str]
    """Its group `separator` is what stands between the cells."""
    header: tuple[str, ...]


@dataclass(frozen=True)
class Schema:
    """The columns of one kind of table."""

    names: Mapping[str, str]
    """For each of our columns, the headers that mean it, best first, between commas."""
    required: tuple[str, ...]
    chosen: Mapping[str, str] = field(default_factory=dict)
    """The user's own header for a column. An empty one leaves the column unread."""
    lists: tuple[str, ...] = ()
    """Columns whose cells are lists, which must not run on into an `author 2`."""
    dispensable: tuple[str, ...] = ()
    """Required columns that the user may say a table does not have."""
    exports: tuple[Export, ...] = ()
    headerless: Headerless | None = None
    formats: str = ""
    """A sentence on the formats that are read, for a file that is in none of them."""

    def choosing(self, columns: Mapping[str, str] | None) -> Self:
        """This schema with the user's `columns`: our name to their header."""
        for name in columns or {}:
            if name not in self.names:
                raise ConfigError(
                    f"There is no column called {name!r} to choose.{did_you_mean(name, self.names)}"
                    f" Write it as OURS=YOURS, where ours is one of {', '.join(self.names)}."
                )
        return replace(self, chosen=dict(columns or {}))

    def export_of(self, header: Sequence[object]) -> Export | None:
        """The first of `exports` that `header` shows, unless the user has chosen its columns."""
        keys = {_key(str(cell)) for cell in header}
        for export in self.exports:
            overruled = export.names.keys() <= self.chosen.keys()
            if keys.issuperset(map(_key, export.marks)) and not overruled:
                return export
        return None

    def match(self, header: Sequence[object]) -> dict[str, int]:
        """The place in `header` of each of our columns that it has."""
        texts = [str(cell) for cell in header]
        keys = [_key(text) for text in texts]
        export = self.export_of(header)
        names = {**self.names, **export.names} if export else self.names
        places = {n: texts.index(text) for n, text in self.chosen.items() if text and text in texts}
        for name in sorted(names, key=lambda name: name not in self.chosen):
            for key in self._keys(name, names):
                if name not in places and key in keys and keys.index(key) not in places.values():
                    places[name] = keys.index(key)
        return places

    def lacks(self, places: Mapping[str, int]) -> list[str]:
        """The columns that are required or were chosen, and are not in `places`."""
        chosen = [name for name, header in self.chosen.items() if header]
        waived = [name for name in self.dispensable if self.chosen.get(name) == ""]
        return [name for name in (*self.required, *chosen) if name not in (*places, *waived)]

    def locate(self, header: Sequence[object], source: str) -> dict[str, int]:
        """As `match`, but a missing or repeated column is an error about `source`."""
        places = self.match(header)
        if self.lacks(places):
            raise self.complaint([header], source)
        keys = [_key(str(cell)) for cell in header]
        for name, place in places.items():
            picked = name in self.chosen and list(header).count(self.chosen[name]) == 1
            if keys.count(keys[place]) > 1 and not (picked or self.export_of(header)):
                raise DataError(f"{source} has two columns called {header[place]!r}. Remove one.")
            if name in self.lists and f"{keys[place]}2" in keys and name not in self.chosen:
                raise DataError(
                    f"{source} spreads its {name} over several columns, from {header[place]!r} on. "
                    "Put them in one, with ; between them."
                )
        return places

    def complaint(
        self, headers: Iterable[Sequence[object]], source: str, *, are_fields: bool = False
    ) -> MissingColumnError:
        """The error for a table whose header is at best one of `headers`.

        `are_fields` says that these are names for certain, as in JSON, and not a first row of data.
        """
        header = max(headers, key=lambda cells: (len(self.match(cells)), len(cells) > 1))
        places = self.match(header)
        name = self.lacks(places)[0]
        texts = [str(cell).strip()[:_SHOWN_LENGTH] for cell in header[:_HEADERS_SHOWN]]
        unused = [text for place, text in enumerate(texts) if text and place not in places.values()]
        found = f"(found: {', '.join(filter(None, texts))})"
        lacking = f"{source} has no {_WORDS.get(name, name)} column {found}."
        error: MissingColumnError
        if self.chosen.get(name):
            error = MissingColumnError(f"{source} has no column {self.chosen[name]!r} {found}.")
        elif not places:
            problem = (
                f"{lacking} A table needs a header row, and --column OURS=YOURS names its columns."
            )
            error = UnknownFormatError(problem, self.formats)
        else:
            theirs = unused[0] if len(unused) == 1 else "NAME"
            message = f'{lacking} Rename one to "{name}", or pass --column {name}={theirs}.'
            if name in self.dispensable:
                message += f' To do without, pass --column {name}="".'
            if are_fields or len(self.lacks(places)) > 1:  # it may be another program's format
                message += f" {self.formats}"
            error = MissingColumnError(message.strip())
        error.matched = len(places)
        return error

    def _keys(self, name: str, names: Mapping[str, str]) -> list[str]:
        if name not in self.chosen:
            known = names[name].split(",")
        else:  # of several files, some may already use our name
            known = [self.chosen[name], name] if self.chosen[name] else []
        return [key for header in known if (key := _key(header))]


def _key(header: str) -> str:
    """`Full Name`, `full_name`, `fullName` and RecBole's `full_name:token` are one header."""
    return _short_key(header[:_LONGEST_HEADER])


@lru_cache(4096)
def _short_key(header: str) -> str:
    text = unicodedata.normalize("NFKC", header).casefold().strip()
    return re.sub(r"[^\w,;|\t]|_", "", _RECBOLE_TYPE.sub("", text))
