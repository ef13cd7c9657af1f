"""A config's data: the user's own files, a named data set, or that set's simulated stand-in."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from reprec._core.files import user_path
from reprec._core.settings import ONE_OR_MANY, Settings
from reprec.errors import DataError

DATA_SETS = {
    "github": {"stars": "stars.csv.gz", "languages": "languages.csv"},
    "dblp": {"papers": "papers.csv.gz"},
}
"""What `reprec fetch` prepares: each data set's files, by what they hold."""
PUBLISHED_DIGESTS = {
    "github": "49cac91cfbc0df1d",
    "github, all languages": "e8866133563ced0f",
    "activity": "6c1e40e05fd8a497",
    "beauty": "bad9c04c50073353",
    "dblp": "76ed211d1a79876b",
}
"""How the digest begins of each data set behind the figures in the docs, as read."""


class Source(Settings):
    """A config's `data`: a named data set, or the user's own `paths`, which win."""

    name: str | None = Field(None, pattern=r"^[\w-]+$")
    """A folder under `REPREC_DATA`."""
    files: dict[str, str] = Field(default_factory=dict)
    """The names of files in that folder, by what they hold, in place of the usual ones."""
    stand_in: Settings | None = None
    """The size of the simulated data that runs until the data set is fetched."""
    paths: Annotated[list[str], ONE_OR_MANY] = Field(default_factory=list)
    columns: dict[str, str] = Field(default_factory=dict)
    encoding: str = "utf-8"

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if not self.paths and self.name is None:
            raise ValueError("give `paths:` to your own files, or the `name:` of a data set.")
        return self

    def _check_files(self, main: str, *others: str) -> None:
        """`files` may only name these parts, and a data set of the user's needs `main`."""
        for part in self.files:
            if part not in (main, *others):
                raise ValueError(f"files.{part}: unknown. Known: {', '.join((main, *others))}.")
        if not self.paths and main not in DATA_SETS.get(self.name or "", {}) | self.files:
            raise ValueError(f"{self.name!r} is not a data set of {main}. Give `files.{main}`.")

    def find(self, main: str) -> dict[str, list[Path]] | None:
        """The files to read, by what they hold (`paths` hold `main`), or None for the stand-in."""
        if self.paths or self.name is None:
            return {main: [user_path(path) for path in self.paths]}
        files = DATA_SETS.get(self.name, {}) | self.files
        found = locate(self.name, has_stand_in=self.stand_in is not None, files=files)
        if found is None:
            return None
        return {part: [path] for part, path in zip(files, found, strict=True)}


@dataclass(frozen=True)
class Loaded:
    """An experiment's data, read, checked and split, before any long work."""

    data: Any
    digest: str
    description: str
    """A sentence on the size of the data."""
    split: str
    """A sentence on what is held out."""
    intake: str
    """What was read, merged and dropped."""
    stands_in_for: str | None = None
    """The named data set, when this is its simulated stand-in."""

    @property
    def summary(self) -> str:
        """What a run prints first."""
        return "\n".join(filter(None, [self.description, self.intake, self.split]))

    @property
    def published(self) -> bool:
        return self.digest.startswith(tuple(PUBLISHED_DIGESTS.values()))


def data_folder(name: str) -> Path:
    """The folder of a named data set: under `REPREC_DATA`, by default `./data`."""
    return user_path(os.environ.get("REPREC_DATA") or "data") / name


def locate(
    name: str, *, has_stand_in: bool, files: Mapping[str, str] | None = None
) -> list[Path] | None:
    """The `files` of a named data set, or None when its simulated stand-in should run.

    Only a data set that was never fetched, under the default folder, has a stand-in.
    """
    paths = [data_folder(name) / file for file in (files or DATA_SETS[name]).values()]
    missing = [path for path in paths if not path.is_file()]
    if not missing:
        return paths
    if has_stand_in and missing == paths and not os.environ.get("REPREC_DATA"):
        return None
    remedy = f"Run `reprec fetch {name}`" if name in DATA_SETS else "Put it there"
    raise DataError(f"{missing[0]}: no such file. {remedy}, or set REPREC_DATA.")


def simulated_notice(name: str) -> str:
    """What a run on a stand-in says first and last."""
    return (
        f"SIMULATED DATA: the {name} data set has not been fetched, so these numbers say nothing "
        f"about the paper. Get the real data with: reprec fetch {name}"
    )
