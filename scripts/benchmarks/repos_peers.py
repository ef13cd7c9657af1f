"""The peers of the repository models, RecBole and implicit, on our split and our candidates."""

import numpy as np
from environments import ask
from harness import Options, once
from scipy import sparse
from threadpoolctl import threadpool_limits

from reprec._cli.experiments import find_config, load_config
from reprec._runner import datasets
from reprec.lrpncf import IALS, Interactions, Split
from reprec.lrpncf.data.slices import take_slice
from reprec.lrpncf.metrics import Task

IMPLICIT_BPR = {"learning_rate": 0.01, "regularization": 0.001}  # its best on validation


def star_split(options: Options) -> Split:
    """Leave-one-out on the user's file, or on the paper-sized slice."""
    if options.stars:
        return Interactions.read(options.stars, languages=options.languages).leave_one_out()
    stars, languages = datasets.locate("github", has_stand_in=False)
    return paper_sized(Interactions.read(stars, languages=languages)).leave_one_out()


def paper_sized(data: Interactions) -> Interactions:
    """The slice that the `github` config takes."""
    return take_slice(data, **dict(load_config(find_config("github")).data.slice))


def training_pairs(split: Split) -> np.ndarray:
    """A row for each training pair: the user's row number, and the repository's."""
    return split.train.pairs[["user", "repo"]].to_numpy()


def recbole(options: Options, threads: int, epochs: int, **peer) -> dict[str, float]:
    """The reply of recbole_worker.py, with `ndcg` on the test pairs. Equal requests run once."""
    split = once(options, star_split)
    test, validation = Task.of(split), Task.of(split, "validation")
    arrays = {
        "shape": split.train.matrix.shape,
        "train": training_pairs(split),
        "validation_users": validation.users,
        "validation": validation.candidates,
        "test_users": test.users,
        "test": test.candidates,
    }
    request = {"threads": threads, "epochs": epochs, "peer": peer}
    reply = ask("recbole", request, arrays, options.scratch)
    ndcg = test.mean(test.among_candidates(reply.pop("logits")))
    return {name: float(value) for name, value in reply.items()} | {"ndcg": ndcg}


def fit_implicit(name: str, split: Split, epochs: int, threads: int, after_epoch=None):
    """implicit's "BPRMF" or "IALS", at the size of ours. Its IALS has the same objective."""
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.cpu.bpr import BayesianPersonalizedRanking

    shared = {"iterations": epochs, "num_threads": threads, "random_state": 0}
    ours = IALS().settings
    with threadpool_limits(1, "blas"):  # as implicit asks; it has threads of its own
        if name == "IALS":
            model = AlternatingLeastSquares(ours.dim, ours.l2, ours.confidence, **shared)
        else:
            model = BayesianPersonalizedRanking(8, **IMPLICIT_BPR, **shared)
        callback = after_epoch and (lambda *_: after_epoch(model))
        model.fit(sparse.csr_matrix(split.train.matrix), show_progress=False, callback=callback)
    return model


def implicit_ndcg(model, task: Task) -> float:
    """Sampled NDCG@10 of one of implicit's models."""
    users, columns = model.user_factors[task.users], task.candidates.T
    scores = [np.einsum("ij,ij->i", users, model.item_factors[column]) for column in columns]
    return task.mean(task.among_candidates(np.column_stack(scores)))


def implicit_curve(options: Options, name: str) -> dict[str, np.ndarray]:
    """NDCG on `validation` and on `test` after each of implicit's epochs."""
    split, rows = once(options, star_split), []
    tasks = Task.of(split, "validation"), Task.of(split)

    def watch(model) -> None:
        rows.append([implicit_ndcg(model, task) for task in tasks])

    fit_implicit(name, split, 15 if name == "IALS" else 100, 1, watch)
    return dict(zip(("validation", "test"), np.array(rows).T, strict=True))
