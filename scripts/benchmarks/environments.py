"""Peers whose libraries clash with ours. Each runs a worker script in an environment of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from reprec._core import storage

HERE = Path(__file__).resolve().parent
PEERS = Path(os.environ.get("REPREC_PEERS") or HERE.parents[1] / ".cache")
"""Where the environments are kept, and the replies that take long to compute."""
TORCH = "torch==2.13.0"
NEEDS = {
    "recbole": ["recbole==1.2.1", "numpy<2", "pandas<3", "setuptools<80"],
    "rectools": ["rectools[torch]==0.19.0"],
    "lenskit": ["lenskit==2025.8.1"],
}


def ask(
    peer: str, request: dict[str, Any], arrays: dict[str, Any], cache: Path
) -> dict[str, np.ndarray]:
    """The reply of `<peer>_worker.py`. It runs only if `cache` has none for the same input."""
    arrays = {name: np.asarray(values, np.int64) for name, values in arrays.items()}
    folder = cache / f"{peer}-{storage.digest([request, arrays])[:16]}"
    if not (folder / "reply.npz").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "request.json").write_text(json.dumps(request))
        np.savez(folder / "data.npz", **arrays)
        subprocess.run([_python(peer), HERE / f"{peer}_worker.py", folder], check=True)
    return dict(np.load(folder / "reply.npz"))


def _python(peer: str) -> Path:
    """The interpreter of the peer's environment, which is built on first use."""
    python, ready = PEERS / peer / "bin" / "python", PEERS / peer / "ready"
    if not ready.exists():
        print(f"Installing {peer} in {PEERS / peer}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", PEERS / peer], check=True)
        # torch goes first and pinned, so that the peer does not choose a build of its own.
        for needs in [TORCH], [TORCH, *NEEDS[peer]]:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *needs], check=True)
        ready.touch()
    return python
