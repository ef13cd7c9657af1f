"""Opening users' files, plain or gzipped, within stated limits."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO, Any

from reprec._core.files import user_path
from reprec._core.progress import progress
from reprec.errors import ConfigError, DataError

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

MAX_STREAMED_BYTES = 32 * 2**30
"""Of a file that is read piece by piece, after unpacking."""
MAX_LOADED_BYTES = 2**30
"""Of a file that its parser takes whole, after unpacking."""
MAX_RECORD_BYTES = 64 * 2**20
MAX_EXPANSION = 500
"""How many times its own size a compressed file may unpack to, once past 16 MB."""
CHUNK = 2**16
_ALWAYS_UNPACKED = 16 * 2**20
"""Small files may well be all repetition."""


def as_paths(paths: Paths) -> list[Path]:
    """One path or many as a list of distinct files. A folder stands for the files in it."""
    files = []
    for given in [paths] if isinstance(paths, str | PathLike) else paths:
        if isinstance(given, list | tuple):  # as from `read([a, b])`
            files += as_paths(given)
            continue
        path = user_path(given)
        if not path.exists():
            raise DataError(f"{path}: no such file.")
        inside = path.glob("[!.]*") if path.is_dir() else [path]
        found = sorted(file for file in inside if file.is_file())
        if not found:
            raise DataError(f"{path} is not a file, nor a folder with files in it.")
        files += found
    if not files:
        raise DataError("No file was named.")
    return list({file.resolve(): file for file in files}.values())


def unpacked_name(path: Path) -> Path:
    """The file's name without `.gz`."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def suffix_of(path: Path) -> str:
    """The suffix that names a file's format.

    >>> suffix_of(Path("data/Stars.CSV.gz"))
    '.csv'
    """
    return unpacked_name(path).suffix.lower()


def check_size(path: Path | str, size: int, limit: int) -> None:
    """Refuse a file whose content, `size` bytes of it so far, is past `limit`."""
    if size > limit:
        raise DataError(
            f"{path} holds over {limit // 2**20:,} MB, the limit for its format. Split it."
        )


def check_unpacked(path: Path, size: int, packed: int, limit: int) -> None:
    """As `check_size`, for content that came out of `packed` bytes."""
    check_size(path, size, limit)
    if size > max(MAX_EXPANSION * packed, _ALWAYS_UNPACKED):
        raise DataError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, save it without compression."
        )


class _Metered(io.RawIOBase):
    """A file's unpacked bytes, which stop at the limits and move a progress bar."""

    def __init__(self, path: Path, file: IO[bytes], limit: int, bar: Any) -> None:
        self._path, self._file, self._limit, self._bar = path, file, limit, bar
        self._content = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._content.read(len(buffer))
        buffer[: len(data)] = data
        self._size += len(data)
        packed = self._file.tell()
        self._bar.update(packed - self._bar.n)
        check_unpacked(self._path, self._size, packed, self._limit)
        return len(data)


@contextmanager
def open_bytes(path: Path, limit: int = MAX_STREAMED_BYTES) -> Iterator[IO[bytes]]:
    """The content of a plain or gzipped file."""
    size = path.stat().st_size
    check_size(path, size, limit)
    try:
        with path.open("rb") as file, progress(f"Reading {path.name}", total=size) as bar:
            yield io.BufferedReader(_Metered(path, file, limit, bar), CHUNK)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{path} is cut short or is not a gzip file ({error}).") from None


@contextmanager
def open_text(
    path: Path, limit: int = MAX_STREAMED_BYTES, *, encoding: str = "utf-8"
) -> Iterator[IO[str]]:
    """The content of a text file, with every kind of line end as a line feed."""
    codec = _codec(encoding)
    try:
        with open_bytes(path, limit) as content:
            yield io.TextIOWrapper(content, encoding=codec)
    except UnicodeError:
        raise encoding_error(path, _first_undecodable_line(path, codec), encoding) from None


def encoding_error(path: Path, line: int, encoding: str) -> DataError:
    """The error for a file that is not in `encoding`."""
    return DataError(
        f"{path}, line {line}: this is not {encoding.upper()} text. Save the file as UTF-8, "
        "or name its encoding: --encoding cp1252 is usual for CSV from Excel on Windows, and "
        "--encoding utf-16 for Web of Science's older exports and PowerShell's output."
    )


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)  # refuses codecs such as "hex" too, which give no text
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise ConfigError(
            f"{encoding!r} is no text encoding. Usual ones are utf-8, cp1252 and utf-16."
        ) from None
    return "utf-8-sig" if name == "utf-8" else name


def _first_undecodable_line(path: Path, codec: str) -> int:
    line = 1
    with open_bytes(path) as content, suppress(UnicodeError):  # UTF-16 without its mark
        text = io.TextIOWrapper(content, encoding=codec, errors="replace")
        while piece := text.read(CHUNK):
            before, undecodable, _ = piece.partition("\N{REPLACEMENT CHARACTER}")
            line += before.count("\n")
            if undecodable:
                break
    return line
