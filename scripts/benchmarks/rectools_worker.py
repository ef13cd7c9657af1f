"""RecTools' SASRec with cross-entropy. It runs in RecTools' own environment, without reprec.

python rectools_worker.py FOLDER reads `request.json` and `data.npz` there, and writes `reply.npz`.
"""

import json
import logging
import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from pytorch_lightning import Callback, Trainer, seed_everything
from rectools import Columns
from rectools.dataset import Dataset
from rectools.models import SASRecModel
from rectools.models.nn.transformers.lightning import TransformerLightningModule
from scipy import sparse

USERS_AT_ONCE = 512


class WithoutPadding(TransformerLightningModule):
    """RecTools' own softmax loss, computed only where there is a target.

    RecTools scores every item at every padded position too, and then ignores those scores. On
    short histories that is most of its time, which would flatter us.
    """

    def training_step(self, batch, batch_idx):
        items = self.torch_model.item_model.get_all_embeddings()
        real = batch["y"] != 0
        states = self.torch_model.encode_sessions(batch, items)[real]
        return torch.nn.functional.cross_entropy(states @ items.T, batch["y"][real])


class Curve(Callback):
    """Records validation NDCG@10 against training time, and stops when it no longer rises."""

    def __init__(self, data, patience):
        self.data, self.patience = data, patience
        self.seconds, self.validation, self.best = [], [], {}
        users, repos = data["train"].T
        self.seen = sparse.csr_array((np.ones(len(users)), (users, repos)), tuple(data["shape"]))

    def on_train_epoch_start(self, trainer, module):
        self.start = time.process_time()

    def on_train_epoch_end(self, trainer, module):
        self.seconds.append(time.process_time() - self.start)
        users, repos = self.vectors(module)
        self.validation.append(self.ndcg(users, repos))
        best_epoch = int(np.argmax(self.validation)) + 1
        if best_epoch == len(self.validation):
            self.best = {"user_vectors": users, "repo_vectors": repos}
        trainer.should_stop = len(self.validation) - best_epoch >= self.patience
        spent, ndcg = sum(self.seconds), self.validation[-1]
        print(f"SASRec: {spent:.0f} s, validation NDCG@10 {ndcg:.4f}", file=sys.stderr, flush=True)

    @torch.no_grad()
    def vectors(self, module):
        """Each user's state after their history, and each repository's vector, by our rows."""
        preparator, network = module.data_preparator, module.torch_model.eval()
        rows = preparator.item_id_map.to_internal.reindex(range(self.data["shape"][1]))
        tokens = rows.fillna(0).to_numpy(np.int64)  # 0 pads, and stands for one never trained on
        users, repos = self.data["train"].T
        newer = np.searchsorted(users, users, side="right") - 1 - np.arange(len(users))
        recent = newer < preparator.session_max_len
        histories = np.zeros((self.data["shape"][0], preparator.session_max_len), np.int64)
        histories[users[recent], -1 - newer[recent]] = tokens[repos[recent]]
        items = network.item_model.get_all_embeddings()
        states = [
            network.encode_sessions({"x": part}, items)[:, -1].clone()
            for part in torch.from_numpy(histories).split(USERS_AT_ONCE)
        ]
        network.train()
        return torch.cat(states).numpy(), items[tokens].numpy()

    def ndcg(self, user_vectors, repo_vectors):
        """NDCG@10 of the validation pairs, among all the repositories that a user lacks."""
        gains, pairs = [], self.data["validation"]
        for start in range(0, len(pairs), USERS_AT_ONCE):
            users, repos = pairs[start : start + USERS_AT_ONCE].T
            scores = user_vectors[users] @ repo_vectors.T
            scores[self.seen[users].nonzero()] = -np.inf
            rank = np.count_nonzero(scores >= scores[np.arange(len(users)), repos, None], axis=1)
            gains.append((rank <= 10) / np.log2(rank + 1))
        return np.concatenate(gains).mean()


def dataset(data):
    """The training pairs, oldest first for each user, and any attributes of the repositories."""
    pairs = pd.DataFrame(data["train"], columns=Columns.UserItem)
    pairs[Columns.Datetime] = pd.to_datetime(np.arange(len(pairs)), unit="s")
    pairs[Columns.Weight] = 1
    if not len(data["attributes"]):
        return Dataset.construct(pairs)
    attributes = pd.DataFrame(data["attributes"], columns=["id", "value"]).assign(feature="kind")
    attributes = attributes[attributes["id"].isin(pairs[Columns.Item])]
    return Dataset.construct(pairs, item_features_df=attributes, cat_item_features=["kind"])


def main():
    os.chdir(sys.argv[1])
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    request, data = json.loads(Path("request.json").read_text()), dict(np.load("data.npz"))
    torch.set_num_threads(request["threads"])
    torch.set_flush_denormal(True)  # tiny chances in the softmax would otherwise slow it down
    seed_everything(0)
    curve = Curve(data, request["patience"])

    def trainer():
        quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
        return Trainer(
            accelerator="cpu",
            max_epochs=request["epochs"],
            callbacks=[curve],
            enable_checkpointing=False,
            **quiet,
        )

    model = SASRecModel(
        loss="softmax",
        lightning_module_type=WithoutPadding,
        get_trainer_func=trainer,
        **request["peer"],
    )
    model.fit(dataset(data))
    # RecTools trains with a copy of the trainer, and so of its callbacks.
    curve = next(each for each in model.fit_trainer.callbacks if isinstance(each, Curve))
    np.savez(
        "reply.npz", seconds=np.cumsum(curve.seconds), validation=curve.validation, **curve.best
    )


if __name__ == "__main__":
    main()
