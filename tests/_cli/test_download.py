import gzip
import zlib

import pytest
import requests

from reprec._cli import download
from reprec.errors import DataError

TEXT = bytes(range(256)) * 4
PACKED = gzip.compress(TEXT)


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(download.time, "sleep", pauses.append)
    return pauses


@pytest.fixture
def get(server, tmp_path, pauses):
    def get(name, body, *faults):
        server.bodies[f"/{name}"], server.faults = body, list(faults)
        with requests.Session() as session:
            download.download(session, f"{server.address}/{name}", tmp_path / name)
        return (tmp_path / name).read_bytes()

    return get


def test_a_cut_download_goes_on_where_it_stopped_however_often(get, server):
    assert get("file", TEXT, *[{"cut_at": 100}] * 9) == TEXT
    assert server.ranges == [None, *(f"bytes={start}-" for start in range(100, 1000, 100))]


def test_it_starts_again_if_the_server_takes_no_ranges(get):
    assert get("file", TEXT, {"cut_at": 100}, {"ignores_range": True}) == TEXT


def test_it_waits_as_long_as_the_server_asks(get, pauses):
    busy = {"status": 429, "headers": {"Retry-After": 7}}
    assert get("file", TEXT, busy, {"status": 503}) == TEXT
    assert pauses == [7, 2]


@pytest.mark.parametrize(
    ("fault", "tries"),
    [
        ({"status": 503}, 6),
        ({"status": 403}, 1),
        ({"status": 429, "headers": {"Retry-After": 3600}}, 1),
        ({"cut_at": 100, "ignores_range": True}, 6),
    ],
)
def test_it_gives_up_when_waiting_cannot_help(get, server, fault, tries):
    with pytest.raises(DataError, match="Could not download"):
        get("file", TEXT, *[fault] * 20)
    assert len(server.ranges) == tries


@pytest.mark.parametrize(
    ("name", "sent", "file"),
    [("a.bib", PACKED, TEXT), ("a.gz", PACKED, PACKED), ("a.gz", gzip.compress(PACKED), PACKED)],
    ids=["encoded", "mislabelled", "encoded twice"],
)
def test_a_content_encoding_changes_no_byte_of_the_file(get, name, sent, file):
    encoded = {"headers": {"Content-Encoding": "gzip"}}
    assert get(name, sent, encoded | {"cut_at": 50}, encoded) == file


def test_deflate_is_undone_too_and_damage_is_named(get):
    deflated = {"headers": {"Content-Encoding": "deflate"}}
    assert get("file", zlib.compress(TEXT), deflated) == TEXT
    with pytest.raises(DataError, match="damaged gzip"):
        get("file", TEXT, {"headers": {"Content-Encoding": "gzip"}})


@pytest.mark.parametrize("next_answer", [{}, {"status": 416}], ids=["plain range", "no range"])
def test_a_cut_encoded_answer_is_not_continued_by_other_bytes(get, server, next_answer):
    encoded = {"body": PACKED, "headers": {"Content-Encoding": "gzip"}, "cut_at": 50}
    assert get("file", TEXT, encoded, next_answer) == TEXT
    assert server.ranges == [None, "bytes=50-", None]
