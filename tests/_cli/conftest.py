import json
import sys
import threading
import warnings
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from reprec._cli import app as cli

PLAIN = ["007", "7", "7.0", "1e3", "NA", "null", "nan", "None", "9007199254740993"]
ODD = ["=1+1", "<script>", "a\tb \x1b[2J", "Jürgen"]


@pytest.fixture
def reprec(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder with stars and papers; gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    names = PLAIN + ODD
    ring = [(name, names[(n + step) % 13]) for n, name in enumerate(names) for step in (1, 2, 3)]
    pd.DataFrame(ring, columns=["user", "repo"]).to_csv("stars.csv", index=False)
    languages = pd.DataFrame({"repo": names, "language": ["Go"] * 9 + ["C"] * 4})
    languages.to_csv("languages.csv", index=False)
    papers = pd.DataFrame({"authors": ["|".join(pair) for pair in ring], "year": 2020})
    papers.assign(title=papers.index.map("Graph paper {}".format)).to_csv("papers.csv")

    def reprec(line, *more):
        monkeypatch.setattr(sys, "argv", ["reprec", *line.split(), *more])
        with pytest.raises(SystemExit) as exit_, warnings.catch_warnings():
            cli.main()
        return exit_.value.code, *capsys.readouterr()

    return reprec


@pytest.fixture
def ask(reprec):
    assert reprec("fit repos stars.csv --languages languages.csv --model ease --out r")[0] == 0
    assert reprec("fit collaborators papers.csv --model RWR --out c")[0] == 0

    def ask(line, *more):
        status, out, errors = reprec(line, *more, "--format", "json")
        assert status == 0, errors
        return pd.DataFrame(json.loads(out), dtype=object)

    return ask


class Handler(BaseHTTPRequestHandler):
    """Serves `server.bodies`, with ranges. Each of `server.faults` spoils one answer."""

    def do_GET(self):
        server = self.server
        server.ranges.append(self.headers["Range"])
        fault = server.faults.pop(0) if server.faults else {}
        body = fault.get("body") or server.bodies.get(self.path)
        status = fault.get("status", 200 if body else 404)
        if status == 200 and self.headers["Range"] and not fault.get("ignores_range"):
            status, body = 206, body[int(self.headers["Range"][len("bytes=") : -1]) :]
        body = body if status < 400 else b""
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **fault.get("headers", {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: fault.get("cut_at")])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """A loopback server at `address`, which records the `ranges` that it was asked for."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.faults, server.ranges = {}, [], []
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
