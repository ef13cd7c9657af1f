"""Where the named data sets live."""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from reprec._core.settings import ONE_OR_MANY, Settings
from reprec.errors import DataError

FILES = {"github": ("stars.csv.gz", "languages.csv"), "dblp": ("papers.csv.gz",)}


class Source(Settings):
    """A config's `data`: a named data set, or the user's own `paths`, which win."""

    name: str | None = None
    paths: Annotated[list[str], ONE_OR_MANY] = Field(default_factory=list)
    columns: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if not self.paths and self.name is None:
            raise ValueError("give `paths:` to your own files, or the `name:` of a data set.")
        return self


def data_folder(name: str) -> Path:
    """The folder of a named data set: under `REPREC_DATA`, by default `./data`."""
    return Path(os.environ.get("REPREC_DATA") or "data").expanduser() / name


def locate(name: str, *, has_stand_in: bool) -> list[Path] | None:
    """The files of a named data set, or None when its simulated stand-in should run.

    Only a data set that was never fetched, under the default folder, has a stand-in.
    """
    paths = [data_folder(name) / file for file in FILES[name]]
    missing = [path for path in paths if not path.is_file()]
    if not missing:
        return paths
    if has_stand_in and missing == paths and not os.environ.get("REPREC_DATA"):
        return None
    raise DataError(f"{missing[0]}: no such file. Run `reprec fetch {name}`, or set REPREC_DATA.")
