"""RecBole's side of a benchmark. It runs in RecBole's own environment, and never imports reprec.

python recbole_worker.py FOLDER reads `request.json` and `data.npz` there, and writes `reply.npz`.
"""

import json
import logging
import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import torch
from recbole.config import Config
from recbole.data import create_dataset, data_preparation
from recbole.model.general_recommender import NeuMF
from recbole.trainer import Trainer
from recbole.utils import init_seed
from recbole.utils.case_study import full_sort_topk

USERS_AT_ONCE = 1  # RecBole's fastest among 1, 4, 16 and 64


class Peer:
    """RecBole's NeuMF in the shape of ours, or its GMF half alone, on our training pairs."""

    def __init__(self, data, model, dim, batch_size, learning_rate, weight_decay, seed=0):
        Path("stars").mkdir(exist_ok=True)
        # Only the first part trains. The others give every user and repository an id.
        users, repos = data["shape"]
        ids = np.arange(max(users, repos))
        every_id = np.column_stack([ids % users, ids % repos])
        header = "user_id:token\titem_id:token"
        for part, pairs in {"train": data["train"], "valid": every_id, "test": every_id}.items():
            np.savetxt(f"stars/stars.{part}.inter", pairs, "%d", "\t", header=header, comments="")
        settings = {
            "data_path": ".",
            "benchmark_filename": ["train", "valid", "test"],
            "use_gpu": False,
            "mf_embedding_size": dim,
            "mlp_embedding_size": 2 * dim,
            "mlp_hidden_size": [2 * dim, dim],
            "mlp_train": model == "NeuMF",
            "dropout_prob": 0.0,
            "train_batch_size": batch_size,
            "learning_rate": learning_rate,
            "weight_decay": weight_decay,
        }
        config = Config("NeuMF", "stars", config_dict=settings)
        init_seed(seed, reproducibility=True)
        dataset = create_dataset(config)
        self.batches, _, self.test = data_preparation(config, dataset)
        self.model = NeuMF(config, self.batches.dataset)
        self.trainer = Trainer(config, self.model)
        self.users = dataset.token2id("user_id", [str(row) for row in range(users)])
        self.repos = dataset.token2id("item_id", [str(row) for row in range(repos)])

    def epoch(self):
        self.trainer._train_epoch(self.batches, 0)  # one turn of the loop in its `fit`

    def top_10(self):
        for start in range(0, len(self.users), USERS_AT_ONCE):
            full_sort_topk(self.users[start : start + USERS_AT_ONCE], self.model, self.test, 10)

    @torch.no_grad()
    def logits(self, users, candidates):
        pairs = np.broadcast_arrays(self.users[users, None], self.repos[candidates])
        logits = self.model.eval()(*(torch.tensor(side.ravel()) for side in pairs))
        return logits.view(candidates.shape).numpy()


def train(peer, data, epochs, patience):
    """The fastest epoch, and the test candidates' logits at the best epoch on validation."""
    best, waited, times = {"validation": -1.0}, 0, []
    while len(times) < epochs and waited < patience:
        times.append(seconds(peer.epoch))
        logits = peer.logits(data["validation_users"], data["validation"])
        above = (logits[:, 1:] >= logits[:, :1]).sum(axis=1)
        ndcg, waited = np.mean((above < 10) / np.log2(above + 2)), waited + 1
        if ndcg > best["validation"]:
            waited = 0
            best = {"validation": ndcg, "logits": peer.logits(data["test_users"], data["test"])}
    return {**best, "epoch": min(times), "fit": sum(times)}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main():
    os.chdir(sys.argv.pop())  # RecBole reads the command line, and leaves logs where it runs
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    request, data = json.loads(Path("request.json").read_text()), dict(np.load("data.npz"))
    torch.set_num_threads(request["threads"])
    peer = Peer(data, **request["peer"])
    reply = train(peer, data, request["epochs"], patience=20)
    reply["top_10"] = min(seconds(peer.top_10) for _ in range(2))
    status = Path("/proc/self/status")
    peak = status.read_text().partition("VmHWM:")[2].split()[0] if status.exists() else "nan"
    np.savez("reply.npz", peak_mb=round(float(peak) / 1024, 0), **reply)


if __name__ == "__main__":
    main()
