import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    """Serves `server.bodies`, with ranges. Each of `server.faults` spoils one answer."""

    def do_GET(self):
        server = self.server
        server.ranges.append(self.headers["Range"])
        fault = server.faults.pop(0) if server.faults else {}
        body = server.bodies.get(self.path)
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
