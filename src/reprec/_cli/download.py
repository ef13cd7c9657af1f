"""Downloading one file: the only code that touches the network."""

import time
from collections.abc import Generator
from contextlib import closing
from http import HTTPStatus
from pathlib import Path

import requests
import urllib3

from reprec._cli.terminal import note
from reprec._core.files import atomic
from reprec._core.progress import progress
from reprec._reading.sources import CHUNK, check_size
from reprec.errors import DataError

MAX_DOWNLOAD_BYTES = 8 * 2**30
"""Seven times DBLP's whole dump."""
_TIMEOUT = 60
"""Seconds of silence after which a connection counts as cut."""
_TRIES = 6
"""Tries in a row that bring nothing new. The pauses between them add up to half a minute."""
_FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 600
"""A server that asks for a longer wait, in seconds, is better tried another time."""
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
_GZIP_MAGIC = b"\x1f\x8b"


def download(session: requests.Session, address: str, path: Path) -> None:
    """Save what is at `address`, trying again after a failure, and going on where it was cut."""
    transfer, failures, furthest = _Transfer(session, address, path), 0, 0
    while True:
        try:
            transfer.resume()
            break
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            failures = 1 if transfer.received > furthest else failures + 1
            furthest = max(furthest, transfer.received)
            pause = _pause_after(error, failures)
            if pause is None:
                raise DataError(
                    f"Could not download {address} ({error}). "
                    "Try again, or pass a copy with --from."
                ) from None
            note(f"The download of {path.name} stopped. Trying again in {pause:.0f} s.")
            time.sleep(pause)
    if transfer.content_encoding != "identity":
        _undo_encoding(address, path, transfer.content_encoding)
    _refuse_web_page(address, path)


class _Transfer:
    """The bytes of one answer exactly as they are sent, so that a range can continue them."""

    def __init__(self, session: requests.Session, address: str, path: Path) -> None:
        self.session, self.address, self.path = session, address, path
        self.received, self.content_encoding, self.version = 0, "identity", ""

    def resume(self) -> None:
        """Get the rest, or all of it if the server takes no ranges or has another version now."""
        headers = {"Accept-Encoding": "identity"}
        if self.received:
            headers["Range"] = f"bytes={self.received}-"
            if self.version:
                headers["If-Range"] = self.version
        with self.session.get(
            self.address, headers=headers, stream=True, timeout=_TIMEOUT
        ) as answer:
            if self.received and self._is_another_piece(answer):
                self.received = 0
                return self.resume()
            answer.raise_for_status()
            if answer.status_code != HTTPStatus.PARTIAL_CONTENT:
                self.received, self.content_encoding = 0, _encoding_of(answer)
                self.version = answer.headers.get("ETag", "")
            return self._save(answer)

    def _is_another_piece(self, answer: requests.Response) -> bool:
        """A server that compresses as it sends may take a range of the plain file, or refuse it."""
        if answer.status_code == HTTPStatus.PARTIAL_CONTENT:
            return _encoding_of(answer) != self.content_encoding
        return answer.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE

    def _save(self, answer: requests.Response) -> None:
        length = answer.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        mode = "ab" if self.received else "wb"
        with self.path.open(mode) as file, progress(self.path.name, total=total) as bar:
            while chunk := answer.raw.read1(CHUNK, decode_content=False):
                self.received += file.write(chunk)
                bar.update(len(chunk))
                check_size(self.address, self.received, MAX_DOWNLOAD_BYTES)


def _encoding_of(answer: requests.Response) -> str:
    return answer.headers.get("Content-Encoding", "").lower() or "identity"


def _pause_after(error: Exception, failures: int) -> float | None:
    """The seconds to wait before another try, or None if there should be none."""
    if failures >= _TRIES or isinstance(error, ValueError | requests.exceptions.SSLError):
        return None
    pause = _FIRST_PAUSE * 2 ** (failures - 1)
    if isinstance(error, requests.HTTPError) and error.response is not None:
        if error.response.status_code not in _WORTH_RETRYING:
            return None
        try:
            pause = urllib3.Retry().get_retry_after(error.response.raw) or pause
        except urllib3.exceptions.InvalidHeader:
            return pause
    return pause if pause <= _LONGEST_PAUSE else None


def _undo_encoding(address: str, path: Path, encoding: str) -> None:
    """Some servers also call a plain `.gz` file gzip-encoded. That one stays as it was sent."""
    try:
        with closing(_decoded(path, encoding)) as chunks:
            if path.suffix == ".gz" and not next(chunks, b"").startswith(_GZIP_MAGIC):
                return
        with atomic(path) as scratch, scratch.open("wb") as file:
            for chunk in _decoded(path, encoding):
                file.write(chunk)
                check_size(address, file.tell(), MAX_DOWNLOAD_BYTES)
    except urllib3.exceptions.DecodeError:
        raise DataError(f"{address} sent damaged {encoding} data. Try again.") from None


def _decoded(path: Path, encoding: str) -> Generator[bytes, None, None]:
    with path.open("rb") as sent:
        answer = urllib3.HTTPResponse(sent, {"Content-Encoding": encoding}, preload_content=False)
        yield from answer.stream(CHUNK, decode_content=True)


def _refuse_web_page(address: str, path: Path) -> None:
    with path.open("rb") as file:
        start = file.read(1024).lower()
    if b"<html" in start or b"<!doctype html" in start:
        raise DataError(
            f"{address} answered with a web page, perhaps a check for robots, in place of the "
            "data. Download it in a browser, and pass the file with --from."
        )
