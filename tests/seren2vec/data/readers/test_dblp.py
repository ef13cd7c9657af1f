import gzip
import subprocess
import sys

import pytest

from reprec.errors import DataError
from reprec.seren2vec.data.readers import read_papers

HEAD = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n'
RECORDS = """
<article key="j/1"><author>J&uuml;rgen Zo\xeb</author><author>Jun Zhu</author>
<title>On <i>k</i>-means &amp; H<sub>2</sub>O.</title><year>2010</year></article>
<inproceedings key="c/2"><editor>Ed Itor</editor><author>Jun Zhu 0001</author>
<author>Jun Zhu 0002</author><author>A. Lo</author><title>Two</title><year>2011</year>
</inproceedings>
<novelty key="n/3"><author>Not Here</author><year>1999</year></novelty>
<proceedings key="c/all"><editor>Ed Itor</editor><title>All</title><year>2011</year></proceedings>
<www key="homepages/1"><author>Ada Lo</author><author>A. Lo</author><title>Home Page</title></www>
<www key="www/spec"><author>Ada Lo</author><author>Jun Zhu</author><title>A standard</title></www>
"""


def save(tmp_path, body, head=HEAD, name="dblp.xml"):
    content = f"{head}<dblp>{body}</dblp>".encode("latin-1")
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    return tmp_path / name


@pytest.mark.parametrize("name", ["dblp.xml", "dblp.xml.gz"])
@pytest.mark.parametrize("dtd", [None, '<!ENTITY uuml "never read">'])
def test_records(tmp_path, name, dtd):
    if dtd:
        (tmp_path / "dblp.dtd").write_text(dtd)
    found = read_papers(save(tmp_path, RECORDS, name=name))
    papers, intake = found.papers, found.intake
    assert papers[["year", "title", "authors"]].to_numpy().tolist() == [
        [2010, "On k-means & H2O.", ("Jürgen Zoë", "Jun Zhu")],
        [2011, "Two", ("Jun Zhu 0001", "Jun Zhu 0002", "Ada Lo")],
    ]
    assert (intake.read.total(), intake.dropped.total()) == (6, 4)


def test_no_record_is_lost_between_chunks(tmp_path):
    record = (
        '<article key="{0}"><author>A{0}</author><author>&Ouml;</author><year>2010</year></article>'
    )
    papers = read_papers(save(tmp_path, "\n".join(map(record.format, range(5000))))).papers
    assert papers["authors"].tolist() == [(f"A{n}", "Ö") for n in range(5000)]


def test_withdrawn_papers_preprints_and_shared_names(tmp_path):
    def paper(key, title, year, publtype=""):
        fields = f"<author>Wei Li</author><title>{title}</title><year>{year}</year>"
        return f'<article key="{key}" publtype="{publtype}">{fields}</article>'

    records = [
        paper("j/1", "Ice.", 2011),
        paper("corr/1", "ICE", 2010, "informal"),
        paper("corr/2", "Snow.", 2010, "informal"),
        paper("j/2", "Rain.", 2010, "withdrawn"),
        '<www key="homepages/1" publtype="disambiguation"><author>Wei Li</author></www>',
    ]
    found = read_papers(save(tmp_path, "".join(records)))
    assert found.papers["key"].tolist() == ["j/1", "corr/2"]
    assert (found.intake.read.total(), found.intake.dropped.total()) == (5, 3)
    assert "1  names under which DBLP has not yet told" in str(found.intake)


def test_one_persons_export(tmp_path):
    (tmp_path / "me.xml").write_text(
        '<dblpperson><person key="homepages/1"><author>Ada</author></person><r><article key="k">'
        "<author>Ada</author><author>Bo</author><year>2020</year></article></r></dblpperson>"
    )
    assert read_papers(tmp_path / "me.xml").papers["authors"].tolist() == [("Ada", "Bo")]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("\n<article><author>A</title></article>", "line 4: not valid XML"),
        ("\n\n<article><author>&nosuch;</author></article>", "line 5: .*nosuch"),
        ("<article><author>&nosuch;</author></article>" + "<www/>" * 50_000, "line 3: .*nosuch"),
        ("<article>" + "<i>" * 300, "The limit is 256 levels"),
        (f"<article><title>{'x' * 11_000_000}</title></article>", "over 10 MB, which is the limit"),
        ("<article><author>A</author><year>x</year></article>", "line 3: the year 'x'"),
    ],
    ids=range(6),
)
def test_malformed_xml(tmp_path, body, message):
    with pytest.raises(DataError, match=f"dblp.xml.*{message}"):
        read_papers(save(tmp_path, body))


def test_other_xml(tmp_path):
    (tmp_path / "x.xml").write_text("<records><article/></records>")
    with pytest.raises(DataError, match="not DBLP"):
        read_papers(tmp_path / "x.xml")


def test_entities_neither_read_files_nor_multiply(tmp_path):
    (tmp_path / "private").write_text("private words")
    local = f'<!ENTITY e9 SYSTEM "{(tmp_path / "private").as_uri()}">'
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    body = "<article><author>&e9;</author><year>2010</year></article>"
    for definitions in (local, f'<!ENTITY e0 "ha">{nested}', f'<!ENTITY e9 "{"x" * 101}">'):
        with pytest.raises(DataError) as refusal:
            read_papers(save(tmp_path, body, f"<!DOCTYPE dblp [{definitions}]>"))
        assert "private words" not in str(refusal.value)
    short = save(tmp_path, body, '<!DOCTYPE dblp [<!ENTITY e9 "&#252;">]>')
    assert read_papers(short).papers["authors"].tolist() == [("ü",)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_memory_stays_flat_while_unwanted_records_stream_by(tmp_path):
    person = '<www key="homepages/1"><author>Ada</author><title>Home Page</title></www>\n'
    program = """
import re, sys
from reprec.seren2vec.data.readers import read_papers
for path in sys.argv[1:]:
    read_papers(path)
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    paths = [save(tmp_path, RECORDS + person * n, name=f"{n}.xml") for n in (1, 200_000)]
    run = subprocess.run([sys.executable, "-c", program, *paths], capture_output=True, check=True)
    small, large = map(int, run.stdout.split())
    assert large - small < 20_000  # kB; the whole tree would take over 150,000
