"""The benchmark's step for `ItemKNN.fit`, against LensKit. Both find the same plain cosines."""

from environments import ask
from harness import Options, Step, Timing, once, timed
from repos_peers import star_split, training_pairs
from scipy import sparse

from reprec.lrpncf import ItemKNN, Split
from reprec.lrpncf.metrics import Task

NEIGHBOURS = ItemKNN().neighbours
REPEATS = 5


def ours(options: Options, threads: int) -> Timing:
    split = once(options, star_split)
    model = ItemKNN(shrink=0, asymmetry=0.5, max_repos=None, threads=threads)
    seconds, _ = timed(lambda: model.fit(split.train), REPEATS)
    return Timing(seconds, _ndcg(model, split))


def theirs(options: Options, threads: int) -> Timing:
    """LensKit's neighbours are scored by our model, so that only the fits differ."""
    split = once(options, star_split)
    request = {"threads": threads, "neighbours": NEIGHBOURS, "repeats": REPEATS}
    reply = ask("lenskit", request, {"train": training_pairs(split)}, options.scratch)
    model = ItemKNN(neighbours=1).fit(split.train)
    cells = reply["values"], (reply["rows"], reply["columns"])
    model.neighbours_ = sparse.csr_array(cells, shape=model.neighbours_.shape)
    return Timing(float(reply["seconds"]), _ndcg(model, split), peak_mb=float("nan"))


def _ndcg(model: ItemKNN, split: Split) -> float:
    task = Task.of(split)
    return task.mean(task.full(model).full)


STEPS = [Step("itemknn", "LensKit", ours, theirs, "full NDCG@10")]
