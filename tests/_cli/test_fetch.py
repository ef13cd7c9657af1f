import gzip
import hashlib
import io
import tarfile

import pytest

from reprec._cli.fetch import fetch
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
            member.size = len(text.encode())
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


def entry(key, title, venue="KDD", year=2010, kind="inproceedings"):
    fields = {"title": title, "year": year, "booktitle": venue, "author": "Jürgen and Lo 0001"}
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return f"@{kind}{{{key},\n{lines}\n}}\n"


FROZEN = {
    "conf/kdd.bib": entry("conf/kdd/A10", "DL-$elect &amp; co")
    + entry("conf/kdd/B10", "A workshop paper", "KDD Workshop")
    + entry("conf/kdd/C16", "Too late", year=2016)
    + entry("conf/kdd/D10", "Message from the Chairs")
    + entry("conf/kdd/X10a", "Sponsors"),
    "conf/imc.bib": entry("conf/imc/E07", "Misfiled", "Internet Measurement Comference", 2007),
}
FROZEN_TABLE = [
    "key,year,venue,area,title,authors",
    "conf/imc/E07,2007,IMC,Computer Networks,Misfiled,Jürgen|Lo 0001",
    "conf/kdd/A10,2010,KDD,Data Mining,DL-$elect & co,Jürgen|Lo 0001",
]


def repository_list(*rows):
    lines = [f'{n},https://api.github.com/repos/{name},"{sizes}"' for n, name, sizes in rows]
    return "\n".join(["id,url,language_dictionary", *lines]).encode()


LISTS = {
    "/OriginData2010/Repository_List.csv": repository_list(
        (1, "e/f", {"go": 1}), (2, "a/b", {"go": 2})
    ),
    "/OriginData/Repository_List.csv": repository_list((1, "a/B", {"shell": 3, "c": 40})),
}


def fetch_data(name, copies, verify=True, **options):
    fetch(name, copies, unverified=not verify, **options)


@pytest.fixture
def served(server, tmp_path, monkeypatch):
    """The bodies that a loopback server gives in place of the pinned sources, by path."""
    frozen = {f"/{name}": text.encode() for name, text in FROZEN.items()}
    stars = {f"/{number}.tar.gz": ARCHIVES[number] for number in (2, 1, 0)} | LISTS
    server.bodies.update({"/dblp.xml.gz": DBLP, **frozen, **stars})
    table = "".join(f"{line}\n" for line in FROZEN_TABLE).encode()
    monkeypatch.setenv("REPREC_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(dblp, "SOURCES", [server.address + path for path in frozen])
    monkeypatch.setattr(dblp, "FROZEN_SHA256", hashlib.sha256(table).hexdigest())
    monkeypatch.setattr(dblp, "LATEST_SOURCES", [f"{server.address}/dblp.xml.gz"])
    monkeypatch.setattr(dblp, "LATEST_MD5", hashlib.md5(DBLP).hexdigest())
    monkeypatch.setattr(github, "SOURCES", [server.address + path for path in stars])
    monkeypatch.setattr(github, "COUNTS", dict(zip(github.COUNTS, [3, 2, 3, 2, 1], strict=True)))
    return server.bodies


def written(tmp_path):
    files = (path for path in (tmp_path / "data").rglob("*") if path.is_file())
    unpack = {".gz": gzip.decompress, ".csv": bytes}
    return {x.name: unpack[x.suffix](x.read_bytes()).decode().splitlines() for x in files}


def test_the_frozen_dump_gives_one_table_by_download_or_archive(served, tmp_path):
    fetch_data("dblp", [])
    assert written(tmp_path) == {"papers.csv.gz": FROZEN_TABLE}
    (tmp_path / "dump.tar.gz").write_bytes(archive(dblp.FROZEN_COMMIT, FROZEN))
    fetch_data("dblp", [str(tmp_path / "dump.tar.gz")], force=True)
    assert written(tmp_path) == {"papers.csv.gz": FROZEN_TABLE}


def test_the_real_dump_gives_the_published_table(real_data, tmp_path, monkeypatch):
    dump = real_data / "dblp/upstream/dblp-2016-bib.tar.gz"
    if not dump.exists():
        pytest.skip("the data folder has no copy of the dump")
    monkeypatch.setenv("REPREC_DATA", str(tmp_path))
    fetch_data("dblp", [str(dump)])
    table = gzip.decompress((tmp_path / "dblp/papers.csv.gz").read_bytes())
    assert hashlib.sha256(table).hexdigest() == dblp.FROZEN_SHA256


def test_the_latest_dump_keeps_the_main_tracks_of_the_listed_venues(served, tmp_path):
    fetch_data("dblp", [], latest=True)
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
        "languages-all.csv": ["repo,language,bytes", "A/b,c,40", "A/b,shell,3"],
    }


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("/dblp.xml.gz", b"<!DOCTYPE html><p>Are you a robot?", "web page"),
        ("/dblp.xml.gz", DBLP + b"\0", "checksum"),
        ("/conf/imc.bib", b"@", "published table"),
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
        fetch_data("github" if "tar" in path else "dblp", [], latest="xml" in path)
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
