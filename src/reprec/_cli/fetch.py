"""`reprec fetch`: download a real data set, verify it and prepare its tables.

A paper's `data.prepare` module names its pinned sources, and turns copies of them into tables.
"""

import tempfile
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import Annotated
from urllib.parse import urlsplit

from typer import Argument, Option

from reprec._cli import options as opt
from reprec._cli.papers import PAPERS
from reprec._cli.terminal import note
from reprec._core.files import atomic, user_path
from reprec.errors import ConfigError, DataError

_GZIP = {"method": "gzip", "compresslevel": 6}  # 9 takes thrice as long, and saves 1%


def fetch(
    name: Annotated[str, Argument(metavar="github|dblp", help="The data set.")],
    copies: Annotated[
        opt.Texts, opt.texts("--from", "FILE...", "Copies that you have, or a mirror's addresses.")
    ] = None,
    latest: Annotated[
        bool, Option("--latest", help="dblp: a recent dump (1.1 GB), which reaches to 2017.")
    ] = False,
    unverified: Annotated[
        bool, Option("--no-verify", help="Take copies that are not the pinned version.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace what was fetched before.")] = False,
) -> None:
    """Download and prepare a real data set.

    It is saved under REPREC_DATA, by default ./data.
    """
    from reprec._runner.datasets import data_folder

    papers = {paper.data_set: paper for paper in PAPERS.values()}
    if name not in papers:
        raise ConfigError(f"There is no data set {name!r}. Choose {' or '.join(papers)}.")
    recipe, folder = papers[name].module("data.prepare"), data_folder(name)
    if latest and (copies or not hasattr(recipe, "LATEST_SOURCES")):
        raise ConfigError("--latest goes with dblp, and without --from.")
    present = [file for file in recipe.FILES if (folder / file).exists()]
    if present and not force:
        message = f"{folder} already holds {', '.join(present)}. Pass --force to replace it."
        if copies or latest:
            raise ConfigError(message)
        if absent := [file for file in recipe.FILES if file not in present]:
            message += f" That also brings {', '.join(absent)}."
        return note(message)

    sources = copies or (recipe.LATEST_SOURCES if latest else recipe.SOURCES)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Beside the data, since the system's temporary folder may be small or held in memory.
    with tempfile.TemporaryDirectory(prefix=".fetch-", dir=folder.parent) as scratch:
        paths = _obtain(sources, Path(scratch))
        tables, summary = recipe.prepare(paths, _tolerate if unverified else _refuse)
    with ExitStack() as stack:  # the files appear only once all of them are written
        for file, table in tables.items():
            part = stack.enter_context(atomic(folder / file))
            compression = _GZIP if file.endswith(".gz") else None
            table.to_csv(part, index=False, lineterminator="\n", compression=compression)
    note(f"{summary}\nSaved in {folder}.")


def _obtain(sources: list[str], scratch: Path) -> list[Path]:
    """A local path for each source. Those that are addresses are downloaded into `scratch`."""
    import requests

    from reprec._cli.download import download

    paths = []
    with requests.Session() as session:
        for number, source in enumerate(sources, 1):
            if source.startswith(("http://", "https://")):
                path = scratch / str(number) / _local_name(source)
                path.parent.mkdir(parents=True)
                note(f"Downloading {number} of {len(sources)}: {source}")
                download(session, source, path)
            else:
                path = user_path(source)
                if not path.exists():
                    raise DataError(f"{source}: no such file.")
            paths.append(path)
    return paths


def _local_name(address: str) -> Path:
    """An address's last folder and file: files of one name are told apart by their folder."""
    parts = PurePosixPath(urlsplit(address).path).parts[1:][-2:]
    return Path(*(part.replace("\\", "_").lstrip(".") or "_" for part in parts or ["download"]))


def _refuse(difference: str) -> None:
    raise DataError(f"{difference} Nothing was written. To use it anyway, pass --no-verify.")


def _tolerate(difference: str) -> None:
    note(f"Not verified: {difference}")
