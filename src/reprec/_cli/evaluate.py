"""`reprec evaluate`: the default model, the strong baselines and a user's own, on their files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from reprec._cli import options as opt
from reprec._cli.papers import LRPNCF, SEREN2VEC, Paper
from reprec._core.metric_names import NEED_EXPECTED, RANK_METRICS
from reprec.errors import ConfigError

_MOST_TARGETS = 10_000
"""Each target is scored against every author, and more would hardly narrow the intervals."""


class SplitKind(StrEnum):
    auto = "auto"
    time = "time"
    newest = "newest"
    random = "random"


Models = Annotated[
    opt.Texts, opt.texts("--model", "NAME|module:Class", "A further model. May be repeated.")
]
Reference = Annotated[
    str | None, Option(metavar="NAME", help="Compare with this one. [default: the best baseline]")
]
Metrics = Annotated[
    opt.Texts,
    opt.texts("--metric", "NAME|module:function", "May be repeated. The first gives the outcome."),
]
Lengths = Annotated[
    list[int] | None, Option("-k", min=1, metavar="K", help="A list length. May be repeated.")
]
Trials = Annotated[
    int | None,
    Option("--tune", min=1, metavar="N", help="Tune each baseline on validation, in N trials."),
]


def repos(
    files: opt.Files,
    models: Models = None,
    reference: Reference = None,
    metrics: Metrics = None,
    lengths: Lengths = None,
    split: Annotated[
        SplitKind, Option(help="What to hold out; auto takes the soundest that the data allows.")
    ] = SplitKind.auto,
    cut: Annotated[
        str | None, Option(metavar="DATE", help="Test on all from this date on.")
    ] = None,
    splits: Annotated[int, Option(min=1, metavar="N", help="Pool this many split seeds.")] = 1,
    core: Annotated[int | None, Option(min=1, metavar="K", help="Keep only the k-core.")] = None,
    trials: Trials = None,
    languages: opt.Languages = None,
    min_rating: opt.MinRating = None,
    columns: opt.Columns = None,
    encoding: opt.Encoding = "utf-8",
    overrides: opt.Overrides = None,
    out: opt.RunsOut = Path("runs"),
    jobs: opt.Jobs = None,
) -> None:
    """Compare recommenders of repositories, or of any items, on your own stars or ratings."""
    if cut is not None and split not in (SplitKind.auto, SplitKind.time):
        raise ConfigError(f"--cut makes a time cut, which is not --split {split}.")
    data = _data(files, columns, encoding) | {
        "languages": languages and str(languages),
        "min_rating": min_rating,
        "slice": core and {"core": core},
    }
    hold_out = {"hold_out": "time" if cut else split.value, "cut": cut, "seed": list(range(splits))}
    usual = ["ndcg", "recall", "precision", "mrr", "map", "coverage", "novelty", "commonest"]
    config = _comparison(LRPNCF, models, reference, metrics or usual, trials)
    config |= {"data": data, "split": hold_out, "seeds": [0], "top_k": lengths or [10]}
    if trials:
        config["tuning"]["protocol"] = "full"
    _run(LRPNCF, config, overrides, out, jobs)


def collaborators(
    files: opt.Files,
    models: Models = None,
    reference: Reference = None,
    metrics: Metrics = None,
    lengths: Lengths = None,
    train: Annotated[
        str | None, Option(metavar="FIRST-LAST", help="Years to learn from. [default: all earlier]")
    ] = None,
    test: Annotated[
        str | None, Option(metavar="FIRST-LAST", help="Years to test on. [default: the last]")
    ] = None,
    trials: Trials = None,
    aliases: opt.Aliases = None,
    columns: opt.Columns = None,
    encoding: opt.Encoding = "utf-8",
    overrides: opt.Overrides = None,
    out: opt.RunsOut = Path("runs"),
    jobs: opt.Jobs = None,
) -> None:
    """Compare recommenders of collaborators on your own papers."""
    usual = ["precision", "recall", "ndcg", "mrr", "map", "stranger_hits", "coverage", "commonest"]
    config = _comparison(SEREN2VEC, models, reference, metrics or usual, trials)
    if config["headline"]["metric"].lower() in NEED_EXPECTED:
        config["headline"]["protocol"] = "all"
    config |= {
        "data": _data(files, columns, encoding) | {"aliases": aliases and str(aliases)},
        "train": opt.year_range(train, "--train"),
        "test": opt.year_range(test, "--test"),
        "lengths": lengths or [5],
        "targets": _MOST_TARGETS,
    }
    _run(SEREN2VEC, config, overrides, out, jobs)


def _data(files: list[Path], columns: opt.Texts, encoding: str) -> dict[str, Any]:
    paths = [str(file) for file in files]
    return {"paths": paths, "columns": opt.column_names(columns), "encoding": encoding}


def _comparison(
    paper: Paper, models: opt.Texts, reference: str | None, metrics: list[str], trials: int | None
) -> dict[str, Any]:
    """The keys of a config that compares `models` with the default model and the baselines."""
    baselines = paper.module("experiment.search_spaces").BASELINES
    labels: dict[str, str] = {}
    for name in *(models or ()), paper.default_model, *baselines:
        _add_label(labels, name, paper)
    if reference is not None and reference not in labels.values():
        reference = _add_label(labels, reference, paper)
    config: dict[str, Any] = {
        "methods": {label: {"model": model} for model, label in labels.items()},
        "reference": reference,
        "metrics": metrics,
        "headline": {"metric": metrics[0]},
        "brief": True,
    }
    if trials:
        spaces = {label: space for label, space in baselines.items() if space}
        config["tuning"] = {"trials": trials, "spaces": spaces, "then_test": True}
        if metrics[0].lower() in RANK_METRICS:  # the baselines then aim at what they are judged by
            config["tuning"]["metric"] = metrics[0].lower()
    return config


def _add_label(labels: dict[str, str], typed: str, paper: Paper) -> str:
    """Give a model a label in `labels`: its class's name, unless another model has that."""
    model = paper.model_name(typed)
    short = model.replace(":", ".").rpartition(".")[2]
    is_taken = paper.model_name(short) in paper.models or short in labels.values()
    return labels.setdefault(model, model if is_taken else short)


def _run(
    paper: Paper, values: dict[str, Any], overrides: opt.Texts, out: Path, jobs: int | None
) -> None:
    from reprec._cli.experiments import run_experiment
    from reprec._runner.config import with_overrides

    config = paper.config_type.parse(with_overrides(values, overrides or ()))
    run_experiment(config, "evaluate", out, jobs=jobs, with_table=True)
