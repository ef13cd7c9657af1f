"""The benchmark's steps for `RepoRanker.fit`, against RecTools' SASRec trained to convergence.

Each user's newest pair is the test, and the one before it chooses SASRec's epoch. Both sides see
the training pairs alone. Times are processor time, so give `--threads 1`.
"""

import sys
import time
from dataclasses import dataclass
from functools import partial

import numpy as np
from environments import PEERS, ask
from harness import Options, Step, Timing, once

from reprec._runner.datasets import data_folder
from reprec.lrpncf import Interactions, RepoRanker, Split, simulate
from reprec.lrpncf.metrics import Task

SASREC = {
    "n_factors": 64,
    "n_blocks": 2,
    "n_heads": 2,
    "dropout_rate": 0.5,
    "session_max_len": 30,
    "lr": 0.003,
    "batch_size": 128,
}
"""The usual size and dropout for Amazon Beauty, where 98% of the histories fit in 30 steps."""
PATIENCE, MAX_EPOCHS = 5, 200


@dataclass(frozen=True)
class Vectors:
    """SASRec at its best epoch, as a model that can be evaluated."""

    train: Interactions
    users: np.ndarray
    repos: np.ndarray

    def score(self, users, repos) -> np.ndarray:
        rows, columns = self.train.users.rows(users), self.train.repos.rows(repos)
        return self.users[rows] @ self.repos[columns].T


def newest_split(options: Options) -> Split:
    """The user's file, or Amazon Beauty, with each user's newest pairs held out."""
    stars, languages = options.stars, options.languages
    if not stars:
        folder = data_folder("beauty")
        stars, languages = folder / "events.csv.gz", folder / "attributes.csv.gz"
    return Interactions.read(stars, languages=languages).leave_one_out(newest=True)


def ours(options: Options, threads: int) -> Timing:
    split = once(options, newest_split)
    RepoRanker(predict="next").fit(simulate(events=True))  # compiles
    start = time.process_time()
    model = RepoRanker(predict="next").fit(split.train)
    return Timing(time.process_time() - start, _test_ndcg(model, split))


def theirs(with_attributes: bool, options: Options, threads: int) -> Timing:
    """The time of the epochs up to the best one, without that of validating them."""
    split = once(options, newest_split)
    reply = ask("rectools", *sasrec_input(split, with_attributes, threads), cache=PEERS)
    for seconds, ndcg in zip(reply["seconds"], reply["validation"], strict=True):
        print(f"SASRec after {seconds:.0f} s: validation NDCG@10 {ndcg:.4f}", file=sys.stderr)
    model = Vectors(split.train, reply["user_vectors"], reply["repo_vectors"])
    seconds = float(reply["seconds"][reply["validation"].argmax()])
    return Timing(seconds, _test_ndcg(model, split), peak_mb=float("nan"))


def sasrec_input(split: Split, with_attributes: bool, threads: int) -> tuple[dict, dict]:
    """The request and the arrays for rectools_worker.py."""
    oldest_first = split.train.pairs.sort_values(["user", "position"], ascending=[True, False])
    attributes = np.column_stack(split.train.repo_languages.nonzero())
    arrays = {
        "shape": split.train.matrix.shape,
        "train": oldest_first[["user", "repo"]],
        "validation": split.validation.pairs[["user", "repo"]],
        "attributes": attributes if with_attributes else attributes[:0],
    }
    return {"threads": threads, "patience": PATIENCE, "epochs": MAX_EPOCHS, "peer": SASREC}, arrays


def _test_ndcg(model, split: Split) -> float:
    task = Task.of(split)
    return task.mean(task.full(model).full)


STEPS = [
    Step(name, "RecTools SASRec", ours, partial(theirs, attributes), "full NDCG@10", default=False)
    for name, attributes in {"sasrec": False, "sasrec-attributes": True}.items()
]
