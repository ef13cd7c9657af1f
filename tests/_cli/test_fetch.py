import gzip
import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from reprec._cli.download import fetch_data
from reprec.errors import ConfigError, DataError
from reprec.lrpncf.data import prepare as github
from reprec.seren2vec.data import prepare as dblp


def record(tag, key, venue, year=2010):
    field = "journal" if tag == "article" else "booktitle"
    return (
        f'<{tag} key="{key}"><author>J&uuml;rgen</author><author>A. Lo</author>'
        f"<title>On {key}.</title><year>{year}</year><{field}>{venue}</{field}></{tag}>"
    )


RECORDS = [
    record("inproceedings", "conf/eccv/A", "ECCV (8)"),
    record("inproceedings", "conf/eccv/B", "ECCV Workshops (1)"),
    record("inproceedings", "conf/kdd/C", "KDD", 1999),
    record("inproceedings", "conf/other/D", "KDD"),
    record("article", "journals/pvldb/E", "Proc. VLDB Endow."),
    record("inproceedings", "journals/jmlr/F", "AISTATS"),
    '<www key="homepages/1"><author>Ada Lo</author><author>A. Lo</author></www>',
]
DBLP = gzip.compress(f'<!DOCTYPE dblp SYSTEM "dblp.dtd"><dblp>{"".join(RECORDS)}</dblp>'.encode())


def archive(commit, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", pax_headers={"comment": commit}) as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"root-{commit}/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def ranking(*repos, header="|STARS|NAME|"):
    rows = (
        f"| 9 | [x](https://github.com/{x}) | like [y](https://github.com/e/f) |" for x in repos
    )
    return "\n".join([header, *rows])


STARS = {
    f"scripts/files/starred/{k}": v for k, v in {"zed": "c/d\nA/b\n", "al": "", "bo": "e/f"}.items()
}
OLD = {"README-CPP.md": ranking("a/B"), "README-Go.md": ranking("a/b")}
NEW = {"README-JS.md": ranking("a/b", "c/d", "not/starred", header="|LAST COMMIT|NAME/PLACE|")}
ARCHIVES = [archive(*pair) for pair in zip(github.COMMITS, [STARS, OLD, NEW], strict=True)]


@pytest.fixture
def served(tmp_path, monkeypatch):
    """What a loopback server answers in place of each pinned source: body and stated length."""
    bodies = {"/dblp.xml.gz": DBLP, **{f"/{n}.tar.gz": x for n, x in enumerate(ARCHIVES)}}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = bodies.get(self.path)
            body, missing = body if isinstance(body, tuple) else (body, 0)
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body or b"") + missing))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        addresses = [f"http://127.0.0.1:{server.server_port}{path}" for path in bodies]
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("REPREC_DATA", str(tmp_path / "data"))
        monkeypatch.setattr(dblp, "SOURCES", addresses[:1])
        monkeypatch.setattr(dblp, "MD5", hashlib.md5(DBLP).hexdigest())
        monkeypatch.setattr(github, "SOURCES", addresses[:0:-1])
        monkeypatch.setattr(github, "COUNTS", dict(zip(github.COUNTS, [3, 2, 3, 2], strict=True)))
        yield bodies
        server.shutdown()


def written(tmp_path):
    files = (path for path in (tmp_path / "data").rglob("*") if path.is_file())
    unpack = {".gz": gzip.decompress, ".csv": bytes}
    return {x.name: unpack[x.suffix](x.read_bytes()).decode().splitlines() for x in files}


def test_dblp_keeps_the_main_tracks_of_the_listed_venues(served, tmp_path):
    fetch_data("dblp", [])
    assert written(tmp_path) == {
        "papers.csv.gz": [
            "key,year,venue,area,title,authors",
            "conf/eccv/A,2010,ECCV,Artificial Intelligence,On conf/eccv/A,Jürgen|Ada Lo",
            "journals/pvldb/E,2010,VLDB,Data Mining,On journals/pvldb/E,Jürgen|Ada Lo",
        ]
    }


def test_github_has_pseudonyms_and_the_first_language_mentioned(served, tmp_path):
    fetch_data("github", [])
    assert written(tmp_path) == {
        "stars.csv.gz": ["user,repo,position", "u00001,e/f,0", "u00002,c/d,0", "u00002,A/b,1"],
        "languages.csv": ["repo,language", "A/b,C++", "c/d,JavaScript"],
    }


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/dblp.xml.gz", b"<!DOCTYPE html><p>Are you a robot?", "web page"),
        ("/dblp.xml.gz", DBLP + b"\0", "checksum"),
        ("/dblp.xml.gz", (DBLP[:50], 99), "Could not download"),
        ("/1.tar.gz", None, "404"),
        ("/1.tar.gz", b"<html>Sign in</html>", "web page"),
        ("/0.tar.gz", ARCHIVES[0][:-30], "cut short"),
        ("/0.tar.gz", archive("f" * 40, STARS), "not a pinned one"),
        ("/0.tar.gz", archive("", STARS | {"scripts/files/starred/x": "a/b"}), "4 stars"),
        ("/0.tar.gz", ARCHIVES[1], "No copy holds scripts"),
    ],
    ids=range(9),
)
def test_a_failure_writes_nothing(served, tmp_path, path, body, message):
    served[path] = body
    with pytest.raises(DataError, match=message):
        fetch_data("dblp" if "dblp" in path else "github", [])
    assert not list((tmp_path / "data").iterdir())


def test_another_snapshot_needs_no_verify_and_replacing_needs_force(served, tmp_path):
    served.clear()
    copy = tmp_path / "dblp.xml"
    copy.write_bytes(gzip.decompress(DBLP))
    with pytest.raises(DataError, match="--no-verify"):
        fetch_data("dblp", [str(copy)])
    fetch_data("dblp", [str(copy)], verify=False)
    before = written(tmp_path)
    fetch_data("dblp", [])
    with pytest.raises(ConfigError, match="--force"):
        fetch_data("dblp", [str(copy)], verify=False)
    with pytest.raises(DataError, match="404"):
        fetch_data("dblp", [], force=True)
    assert written(tmp_path) == before and len(before["papers.csv.gz"]) == 3


def test_github_from_a_folder_of_archives_and_a_clone(served, tmp_path):
    served.clear()
    (tmp_path / "clone/scripts/files/starred").mkdir(parents=True)
    for name, text in STARS.items():
        (tmp_path / "clone" / name).write_text(text)
    for number in (1, 2):
        (tmp_path / f"{number}.tar.gz").write_bytes(ARCHIVES[number])
    fetch_data("github", [str(tmp_path), str(tmp_path / "clone")])
    assert len(written(tmp_path)["stars.csv.gz"]) == 4
