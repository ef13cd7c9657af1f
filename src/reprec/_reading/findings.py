"""What `reprec inspect` finds in files, without being told which kind of data they hold."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reprec._reading.intake import Intake
from reprec._reading.schema import MissingColumnError, Schema, UnknownFormatError
from reprec.errors import ConfigError


@dataclass(frozen=True)
class Findings:
    """The size of the data, and the account of its rows."""

    kind: str
    counts: dict[str, int]
    intake: Intake
    details: dict[str, Any] = field(default_factory=dict)
    """Any of `years`, `columns` and `likely_duplicates`."""

    def as_json(self) -> dict[str, Any]:
        """Plain values, without the reasons that nothing was counted under."""
        account = {name: dict(+reasons) for name, reasons in vars(self.intake).items()}
        return {"kind": self.kind, "counts": self.counts, **account, **self.details}


@dataclass(frozen=True)
class DataKind:
    """One kind of data that files may hold."""

    name: str
    schema: Schema
    options: tuple[str, ...]
    """The keywords of `inspect`, beside `columns` and `encoding`."""
    inspect: Callable[..., Findings]
    is_side_table: bool = False
    """It only goes with another kind, so it is tried last."""


def inspect_files(
    kinds: Iterable[DataKind],
    paths: list[Path],
    columns: Mapping[str, str],
    encoding: str,
    options: Mapping[str, Any],
) -> Findings:
    """Read `paths` as the first of `kinds` that fits them. An option that is None is not given."""
    kinds = sorted(kinds, key=lambda kind: kind.is_side_table)
    given = {name: value for name, value in options.items() if value is not None}
    complaints: list[tuple[DataKind, MissingColumnError]] = []
    for kind in kinds:
        if given.keys() <= set(kind.options) and columns.keys() <= kind.schema.names.keys():
            try:
                return kind.inspect(paths, columns=columns, encoding=encoding, **given)
            except MissingColumnError as complaint:
                complaints.append((kind, complaint))
    if not complaints:
        uses = (_use_of(kind) for kind in kinds if not kind.is_side_table)
        raise ConfigError(f"These options do not go together. {' '.join(uses)}")
    closest = max((complaint for _, complaint in complaints), key=lambda x: x.matched)
    if isinstance(closest, UnknownFormatError):
        formats = (kind.schema.formats for kind, _ in complaints if not kind.is_side_table)
        raise UnknownFormatError(closest.problem, " ".join(formats))
    raise closest


def _use_of(kind: DataKind) -> str:
    flags = "".join(f"--{name.replace('_', '-')}, " for name in kind.options)
    return f"{kind.name.capitalize()} take {flags}and --column for {', '.join(kind.schema.names)}."
