"""`reprec fetch`: the only code that touches the network.

A subpackage's `prepare` module names its pinned `SOURCES`, and turns copies of them into tables.
"""

import importlib
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

from reprec._cli.terminal import note
from reprec._core.files import atomic
from reprec._core.progress import progress
from reprec._reading.sources import CHUNK, check_size
from reprec._runner.datasets import FILES, data_folder
from reprec.errors import ConfigError, DataError

MAX_DOWNLOAD_BYTES = 8 * 2**30
_PREPARED_BY = {"github": "reprec.lrpncf.data.prepare", "dblp": "reprec.seren2vec.data.prepare"}
_PATIENCE = 60  # seconds of silence


def fetch_data(name: str, copies: list[str], *, verify: bool = True, force: bool = False) -> None:
    """Prepare the data set `name` from its pinned sources, or from `copies` (paths or addresses).

    The data set's files appear only once all of them are verified and written.
    """
    if name not in FILES:
        raise ConfigError(f"There is no data set {name!r}. Choose {' or '.join(FILES)}.")
    folder = data_folder(name)
    present = [file for file in FILES[name] if (folder / file).exists()]
    if present and not force:
        message = f"{folder} already holds {' and '.join(present)}. Pass --force to replace it."
        if copies or len(present) < len(FILES[name]):
            raise ConfigError(message)
        return note(message)
    recipe = importlib.import_module(_PREPARED_BY[name])
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Beside the data, since the system's temporary folder may be small or held in memory.
    with tempfile.TemporaryDirectory(prefix=".fetch-", dir=folder.parent) as scratch:
        paths = [
            _obtain(source, Path(scratch) / str(number))
            for number, source in enumerate(copies or recipe.SOURCES)
        ]
        tables, summary = recipe.prepare(paths, _refuse if verify else _tolerate)
    with ExitStack() as stack:
        for file, table in zip(FILES[name], tables, strict=True):
            packing = {"method": "gzip", "compresslevel": 6} if file.endswith(".gz") else None
            part = stack.enter_context(atomic(folder / file))
            table.to_csv(part, index=False, lineterminator="\n", compression=packing)
    note(f"{summary}\nSaved in {folder}.")


def _refuse(difference: str) -> None:
    raise DataError(f"{difference} Nothing was written. To use it anyway, pass --no-verify.")


def _tolerate(difference: str) -> None:
    note(f"Not verified: {difference}")


def _obtain(source: str, folder: Path) -> Path:
    if not source.startswith(("http://", "https://")):
        path = Path(source).expanduser()
        if not path.exists():
            raise DataError(f"{source}: no such file.")
        return path
    folder.mkdir()
    name = Path(urlsplit(source).path).name.lstrip(".") or "download"
    note(f"Downloading {source}")
    _download(source, folder / name)
    with (folder / name).open("rb") as file:
        start = file.read(1024).lower()
    if b"<html" in start or b"<!doctype html" in start:
        raise DataError(
            f"{source} answered with a web page, perhaps a check for robots, in place of the data. "
            "Download it in a browser, and pass the file with --from."
        )
    return folder / name


def _download(address: str, path: Path) -> None:
    import requests

    try:
        with requests.get(address, stream=True, timeout=_PATIENCE) as answer:
            answer.raise_for_status()
            size = answer.headers.get("Content-Length", "")
            total = int(size) if size.isdecimal() else None
            with path.open("wb") as file, progress(path.name[:30], total=total) as bar:
                for chunk in answer.iter_content(CHUNK):
                    bar.update(file.write(chunk))
                    check_size(address, file.tell(), MAX_DOWNLOAD_BYTES)
    except requests.RequestException as error:
        raise DataError(
            f"Could not download {address} ({error}). Try again, or pass a copy with --from."
        ) from None
