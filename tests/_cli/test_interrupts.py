"""Ctrl-C and kill, sent to real processes."""

import json
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

ENDLESS_FIT = """
from reprec.seren2vec.embedding import skipgram
from reprec.seren2vec import DeepWalk, simulate

corpus, train = simulate(500), skipgram.train
def announce(*arguments):
    train(*arguments)
    print("training", flush=True)
skipgram.train = announce
try:
    DeepWalk(dim=1024, walks=5000, threads={threads}).fit(corpus)
except KeyboardInterrupt:
    raise SystemExit(130)
"""
ENDLESS_SAVE = """
import time, safetensors.numpy
from reprec._cli.app import main

def write_forever(arrays, path, metadata):
    assert path.exists()
    print("saving", flush=True)
    time.sleep(600)
safetensors.numpy.save_file = write_forever
main()
"""
# While the file "hang" exists, the second of two fits never ends.
SLOW_MODEL = """
import pathlib, time
import numpy as np

class Slow:
    def __init__(self, number):
        self.number = number

    def fit(self, corpus):
        if pathlib.Path("hang").exists() and pathlib.Path("begun").exists():
            print("hanging", flush=True)
            time.sleep(600)
        pathlib.Path("begun").touch()
        return self

    def score(self, targets, candidates):
        return np.random.default_rng(self.number).random((len(targets), len(candidates)))
"""
CONFIG = """
paper: seren2vec
data: {name: dblp, stand_in: {authors: 300}}
train: [2009, 2012]
test: [2013, 2017]
methods: {A: {model: "slow:Slow", number: 1}, B: {model: "slow:Slow", number: 2}}
"""


def interrupt(command, cue, how, **options):
    """Send a signal once `cue` is printed, and return the exit status and the error output."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background inherits an ignored SIGINT.
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, **pipes, preexec_fn=listen, **options) as process:
        try:
            assert any(cue in line for line in process.stdout)
            process.send_signal(how)
            errors = process.communicate(timeout=60)[1]
            return process.returncode, errors
        finally:
            process.kill()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_fit(threads):
    command = [sys.executable, "-c", ENDLESS_FIT.format(threads=threads)]
    assert interrupt(command, "training", signal.SIGINT)[0] == 130


@pytest.mark.parametrize(("how", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_run_resumes_with_the_same_numbers(tmp_path, how, status):
    (tmp_path / "slow.py").write_text(SLOW_MODEL)
    (tmp_path / "run.yaml").write_text(CONFIG)
    (tmp_path / "hang").touch()
    command = [sys.executable, "-m", "reprec", "run", "--config", "run.yaml", "--jobs", "1"]
    stopped, errors = interrupt(command, "hanging", getattr(signal, how), cwd=tmp_path)
    assert stopped == status and "Traceback" not in errors
    (tmp_path / "hang").unlink()
    for out in "runs", "fresh":
        subprocess.run([*command, "--out", out], cwd=tmp_path, check=True)
    resumed, fresh = (next(tmp_path.glob(f"{out}/run-*")) for out in ("runs", "fresh"))
    jobs = json.loads((resumed / "manifest.json").read_text())["timings"]["jobs"]
    assert sum(not job["cached"] for job in jobs) == 1
    assert (resumed / "results.csv").read_bytes() == (fresh / "results.csv").read_bytes()


def test_sigterm_leaves_no_half_written_file(tmp_path):
    (tmp_path / "stars.csv").write_text("user,repo\na,x\nb,x\nb,y\n")
    command = [sys.executable, "-c", ENDLESS_SAVE, "fit", "repos", "stars.csv", "--model", "PopN"]
    status, _ = interrupt([*command, "--out", "m"], "saving", signal.SIGTERM, cwd=tmp_path)
    assert status == 130 and [path.name for path in tmp_path.iterdir()] == ["stars.csv"]
