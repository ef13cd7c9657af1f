"""A user's own model in real worker processes, started by the command."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

# -P starts the command as its installed script does, without the working folder on the path.
COMMAND = [sys.executable, "-P", "-m", "reprec", "run", "--config", "run.yaml"]
CONFIG = """
paper: lrpncf
data: {paths: stars.csv}
brief: true
methods: {A: {model: "mine:Mine", number: 1}, B: {model: "mine:Mine", number: 2}}
"""
MODEL = """
import importlib, os, pathlib, time
import numpy as np

class Mine:
    def __init__(self, number):
        self.number = number

    def fit(self, data):
        self.sign = importlib.import_module("helper").SIGN  # no reading of this file would show it
        self.stars = data.matrix.sum(axis=0)
        if pathlib.Path("hang").exists():
            pathlib.Path(f"{os.getpid()}.pid").touch()
            time.sleep(600)

    def score(self, users, repos):
        return np.tile(self.sign * self.stars, (len(users), 1))
"""


@pytest.fixture
def folder(tmp_path):
    pairs = [
        (user, repo) for user in range(40) for repo in range(40) if (user + 1) % (repo + 1) < 2
    ]
    pd.DataFrame(pairs, columns=["user", "repo"]).to_csv(tmp_path / "stars.csv", index=False)
    for name, text in {"run.yaml": CONFIG, "mine.py": MODEL, "helper.py": "SIGN = 1"}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def run(folder, jobs):
    """A's NDCG, and whether any fit came from the cache."""
    subprocess.run([*COMMAND, "--jobs", str(jobs)], cwd=folder, check=True)
    newest = max(folder.glob("runs/run-*/manifest.json"), key=lambda file: file.stat().st_mtime_ns)
    cached = any(job["cached"] for job in json.loads(newest.read_text())["timings"]["jobs"])
    return pd.read_csv(newest.with_name("results.csv"))["mean"][0], cached


def test_workers_run_only_what_the_model_imports_and_an_edit_to_that_is_seen(folder):
    for name in (
        "random",
        "numpy",
        "cupy",
    ):  # the standard library's, an installed one, an absent one
        (folder / f"{name}.py").write_text(f"open('{name}.ran', 'w')")
    first, _ = run(folder, jobs=2)
    assert not list(folder.glob("*.ran"))
    assert run(folder, jobs=1) == (first, True)
    (folder / "helper.py").write_text("SIGN = -1")
    edited, cached = run(folder, jobs=1)
    assert edited < first and not cached


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the processes in /proc")
def test_no_worker_outlives_sigterm(folder):
    def is_running(pid):
        try:
            return "zombie" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False

    def wait_until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    (folder / "hang").touch()
    with subprocess.Popen([*COMMAND, "--jobs", "2"], cwd=folder) as process:
        try:
            wait_until(lambda: len(list(folder.glob("*.pid"))) == 2)
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            started = {file.stem for file in folder.glob("*.pid")}
            started |= set(children.read_text().split()) if children.exists() else set()
            process.terminate()
            assert process.wait(120) == 130
            wait_until(lambda: not any(map(is_running, started)))
        finally:
            process.kill()
            for pid in filter(is_running, (file.stem for file in folder.glob("*.pid"))):
                os.kill(int(pid), signal.SIGKILL)
    assert not list(folder.rglob("*.part"))
