"""The files of `--like-file` and `--exclude-file`: lists of ids, in any format that we read."""

from pathlib import Path

import pandas as pd

from reprec._cli.papers import Paper
from reprec._cli.terminal import note
from reprec._core.files import unescaped, user_path
from reprec._core.lookup import Lookup, some_of
from reprec.errors import DataError


def read_likes(
    path: Path, paper: Paper, items: Lookup, encoding: str
) -> tuple[list[str], list[str]]:
    """The ids in a newcomer's file that the model knows, and its languages or titles."""
    listed, traits = _listed(path, paper, encoding)
    return _known(listed, items, path), traits


def read_exclusions(path: Path, paper: Paper, items: Lookup, encoding: str) -> list[str]:
    """The ids in a file that the model knows. It may be an earlier list of ours."""
    return _known(_listed(path, paper, encoding, as_written=True)[0], items, path)


def _listed(
    path: Path, paper: Paper, encoding: str, as_written: bool = False
) -> tuple[list[str], list[str]]:
    path = user_path(path)
    if not path.is_file():
        raise DataError(f"{path}: no such file.")
    from reprec._reading.formats import plain_list  # most queries name no file

    if (entries := plain_list(path, encoding)) is not None:
        return entries, []
    return getattr(paper.module("data.readers"), paper.likes_reader)(path, encoding, as_written)


def _known(listed: list[str], items: Lookup, path: Path) -> list[str]:
    """Our own CSV has an apostrophe before what a spreadsheet would run, which is taken off."""
    plain = unescaped(pd.Series(listed, dtype="str"))
    names = [x if x in items.ids else y for x, y in zip(listed, plain, strict=True)]
    known = [name for name in names if items.matches(name)]
    unknown = sorted(set(names) - set(known))
    left_out = f" Left out: {some_of(unknown)}." if unknown else ""
    note(f"The model knows {len(known):,} of the {len(listed):,} ids in {path}.{left_out}")
    return known
