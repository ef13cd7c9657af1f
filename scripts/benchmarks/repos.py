"""The benchmark's steps for the repository models: against RecBole, and against implicit."""

from functools import partial

import repos_neighbours
import repos_sasrec
from harness import Options, Step, Timing, once, timed
from repos_peers import fit_implicit, implicit_curve, implicit_ndcg, recbole, star_split

from reprec import lrpncf
from reprec.lrpncf.metrics import Task

SHAPE = {"dim": 8, "batch_size": 4096, "learning_rate": 0.005}
L2, EPOCHS = 0.8, 12
NEAR_BEST = 0.99
"""Both sides train until they have this share of implicit's best NDCG on validation."""
RECBOLE_GRID = {
    "GMF": [(0.005, 0), (0.005, 0.1), (0.005, 0.8)],
    "NeuMF": [(0.001, 0), (0.001, 0.5), (0.003, 0.8)],
}
"""Learning rates and penalties from which validation chooses for RecBole, in the quality steps."""


def our_neural(name: str, work: str, options: Options, threads: int) -> Timing:
    """An "epoch" or every user's "top_10", with RecBole's shape, rate and penalty."""
    split, cls = once(options, star_split), getattr(lrpncf, name)
    model = cls(**SHAPE, l2=L2, layer_l2=L2, epochs=EPOCHS, min_steps=1, max_steps=1_000_000)
    model.fit(split.train, split.validation)
    if work == "epoch":
        seconds, _ = timed(partial(model._trainer(split.train).epoch, 1), EPOCHS)
    else:
        seconds, _ = timed(lambda: model.recommend(model.users_, n=10), 2)
    task = Task.of(split)
    return Timing(seconds, task.mean(task.sampled(model)))


def their_neural(name: str, work: str, options: Options, threads: int) -> Timing:
    decay = L2 / len(once(options, star_split).train)
    reply = recbole(options, threads, EPOCHS, model=name, weight_decay=decay, **SHAPE)
    return Timing(reply[work], reply["ndcg"], reply["peak_mb"])


def our_time_to_target(name: str, options: Options, threads: int) -> Timing:
    split, target = once(options, star_split), _target(name, options)
    make = _maker(name, threads)
    curve = make().fit(split.train, split.validation).history_["validation"].to_numpy()
    seconds, model = timed(lambda: make(epochs=_epochs_to(curve, target)).fit(split.train), 3)
    task = Task.of(split, "validation")
    return Timing(seconds, task.mean(task.sampled(model)))


def their_time_to_target(name: str, options: Options, threads: int) -> Timing:
    split = once(options, star_split)
    epochs = _epochs_to(once(options, implicit_curve, name)["validation"], _target(name, options))
    seconds, model = timed(lambda: fit_implicit(name, split, epochs, threads), 3)
    return Timing(seconds, implicit_ndcg(model, Task.of(split, "validation")))


def our_best(name: str, options: Options, threads: int) -> Timing:
    """A whole fit with the class's defaults, and its NDCG on the test pairs."""
    split, task = once(options, star_split), Task.of(once(options, star_split))
    make = _maker(name, threads)
    make(epochs=1).fit(split.train, split.validation)
    seconds, model = timed(lambda: make().fit(split.train, split.validation))
    return Timing(seconds, task.mean(task.sampled(model)))


def their_best(name: str, options: Options, threads: int) -> Timing:
    """The peer's fit that is best on validation, and its NDCG on the test pairs."""
    split = once(options, star_split)
    if name not in RECBOLE_GRID:
        curve = once(options, implicit_curve, name)
        best = int(curve["validation"].argmax())
        seconds, _ = timed(lambda: fit_implicit(name, split, best + 1, threads), 2)
        return Timing(seconds, curve["test"][best])
    grid = [
        {"learning_rate": rate, "weight_decay": l2 / len(split.train)}
        for rate, l2 in RECBOLE_GRID[name]
    ]
    replies = [recbole(options, threads, 100, model=name, **SHAPE | each) for each in grid]
    reply = max(replies, key=lambda reply: reply["validation"])
    return Timing(reply["fit"], reply["ndcg"], reply["peak_mb"])


def _maker(name: str, threads: int):
    """The model's class, with `threads` filled in if it takes them."""
    cls = getattr(lrpncf, name)
    return partial(cls, threads=threads) if "threads" in cls.settings_type.model_fields else cls


def _target(name: str, options: Options) -> float:
    return NEAR_BEST * once(options, implicit_curve, name)["validation"].max()


def _epochs_to(curve, target: float) -> int:
    """The first epoch that reaches `target`; failing that the best, which the quality shows."""
    return int((curve >= min(target, curve.max())).argmax()) + 1


def _neural(step: str, ours: str, theirs: str, work: str) -> Step:
    sides = partial(our_neural, ours, work), partial(their_neural, theirs, work)
    return Step(step, f"RecBole {theirs}", *sides, f"NDCG@10, {EPOCHS} epochs")


def _named(step: str, name: str, ours, theirs, quality: str, **more) -> Step:
    peer = f"RecBole {name}" if name in RECBOLE_GRID else "implicit"
    return Step(step, peer, partial(ours, name), partial(theirs, name), quality, **more)


STEPS = [
    _neural("gmf-epoch", "GMF", "GMF", "epoch"),
    _neural("lrpncf-epoch", "LRPNCF", "NeuMF", "epoch"),
    _neural("neumf-epoch", "NeuMF", "NeuMF", "epoch"),
    _neural("neumf-top10", "NeuMF", "NeuMF", "top_10"),
    *(
        _named(name.lower(), name, our_time_to_target, their_time_to_target, "validation NDCG@10")
        for name in ("BPRMF", "IALS")
    ),
    *(
        _named(f"{name.lower()}-quality", name, our_best, their_best, "test NDCG@10", default=False)
        for name in ("BPRMF", "IALS", "GMF", "NeuMF")
    ),
    *repos_neighbours.STEPS,
    *repos_sasrec.STEPS,
]
