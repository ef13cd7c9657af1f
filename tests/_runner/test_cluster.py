"""A real Dask scheduler and two workers on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from reprec._cli.experiments import load_config, run_experiment
from reprec._runner.config import shipped_configs

distributed = pytest.importorskip("distributed")

# Its first fit kills the worker that runs it, midway through the experiment.
FATAL = """
import os, pathlib, signal
import numpy as np

class Fatal:
    def fit(self, data):
        if (fuse := pathlib.Path("../fuse")).exists():
            fuse.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return self

    def score(self, rows, columns):
        return np.zeros((len(rows), len(columns)))
"""
RUNS = {
    "dblp": ["data.stand_in.authors=300", "lengths=5", "portrait=false", "evaluator_seeds=1",
             "methods={Seren2vec: {dim: 8, walks: 2}, RWR: , Fatal: {model: 'fatal:Fatal'}}"],
    "github": ["data.stand_in={users: 80, repos: 200}", "seeds=[0, 1]", "dims=8", "epochs=2",
               "claims=false", "methods={LRPNCF: , EASE: }"],
}  # fmt: skip


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    (tmp_path / "workers").mkdir()
    (tmp_path / "user").mkdir()
    (tmp_path / "fatal.py").write_text(FATAL)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path / "user")
    found = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        for role in ["scheduler", "--port", "0"], worker, worker:
            command = [sys.executable, "-m", "dask", *role, *local, "--scheduler-file", found]
            process = subprocess.Popen(command, cwd=tmp_path / "workers", stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        for _ in range(600):
            if found.exists() and found.stat().st_size:
                break
            time.sleep(0.1)
        with distributed.Client(
            json.loads(found.read_text())["address"], set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
            yield client


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(cluster, tmp_path):
    configs = {name: load_config(shipped_configs()[name], sets) for name, sets in RUNS.items()}
    here = [run_experiment(c, name, tmp_path / "here", jobs=1) for name, c in configs.items()]
    (tmp_path / "fuse").touch()
    address = cluster.scheduler.address
    there = [
        run_experiment(c, name, tmp_path / "there", scheduler=address)
        for name, c in configs.items()
    ]
    assert len(cluster.nthreads()) == 1
    for one, other in zip(here, there, strict=True):
        assert (one / "results.csv").read_bytes() == (other / "results.csv").read_bytes()
