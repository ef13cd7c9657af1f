"""Reading and splitting the corpus of a config, before any long work."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from reprec._core import storage
from reprec._core.statistics import latest
from reprec._reading.intake import Intake
from reprec._runner.datasets import Loaded
from reprec.errors import ConfigError, DataError
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.data.simulation import simulate
from reprec.seren2vec.evaluation.communities import communities
from reprec.seren2vec.evaluation.ground_truth import GroundTruth, future_ties
from reprec.seren2vec.evaluation.metrics import choose_targets
from reprec.seren2vec.experiment.catalogue import CATALOGUE
from reprec.seren2vec.experiment.config import ExperimentConfig, Years
from reprec.seren2vec.experiment.evaluator import Evaluator
from reprec.seren2vec.experiment.portrait import typical_author

_TEST_SHARE = 0.2
"""Of the papers, the least that the default test years hold: the usual 80 to 20."""


@dataclass(frozen=True)
class Prepared:
    """The training papers, and the evaluators that hold all that is known of the test years."""

    train: Corpus
    test: Corpus
    evaluator: Evaluator
    other_tests: dict[str, Evaluator]
    validation: Evaluator
    """What a search is scored by. If its winners are then tested, it knows only training years."""
    portrait_author: int


def load(config: ExperimentConfig) -> Loaded:
    """Read and split the corpus."""
    for method in config.all_methods():
        CATALOGUE.build(method)
    corpus, stands_in_for = _read(config)
    train_years, test_years = choose_years(corpus, config.train, config.test)
    split, limit = corpus.split(train_years, test_years), config.evaluator.max_authors
    validation = evaluator = _evaluator(config, split)
    train, graph, targets = split.train, evaluator.truth.graph, evaluator.targets
    if config.tuning and config.tuning.then_test:
        if train.years[0] == train.years[1]:
            raise DataError("Tuning needs two training years or more: the last is for validation.")
        validation = _evaluator(config, train.split(*choose_years(train, None, None)))
    other_tests = {}
    for first, last in config.other_tests:
        future = future_ties(corpus.split(train_years, (first, last)), graph, limit)
        other_tests[f"test-{first}-{last}"] = evaluator.using(future=future)
    prepared = Prepared(
        train, split.test, evaluator, other_tests, validation, _portrayed(config, evaluator)
    )

    crowds, loners = np.diff(train.bylines.indptr) > limit, graph.degree == 0
    unused = len(corpus) - len(train) - len(split.test)
    noted = {
        f"training papers with over {limit} authors, which add no ties": int(crowds.sum()),
        "training authors with no co-author, who are outside the graph": int(loners.sum()),
    }
    dropped = {"papers outside the training and test years": unused}
    intake = corpus.intake + Intake(dropped=Counter(dropped), noted=Counter(noted))
    description = (
        f"Training years {_span(train_years)}: {len(train):,} papers, {len(graph.nodes):,} authors "
        f"with a co-author ({graph.in_largest.sum():,} in the largest component), "
        f"{graph.ties.nnz // 2:,} pairs."
    )
    held_out = (
        f"Test years {_span(test_years)}: {len(split.test):,} papers. Lists for {len(targets):,} "
        "authors are checked against whom they wrote with then."
    )
    return Loaded(
        prepared, storage.digest(corpus), description, held_out, str(intake), stands_in_for
    )


def choose_years(corpus: Corpus, train: Years | None, test: Years | None) -> tuple[Years, Years]:
    """The training and the test years, where those that are not given follow from the corpus."""
    years = corpus.papers["year"]
    first, last = corpus.years
    if test is None and train is not None:
        test = train[1] + 1, max(last, train[1] + 1)
    if test is None:
        if first == last:
            raise DataError(
                f"All papers are from {first}. To test a model takes two years or more."
            )
        start = max(int(years.quantile(1 - _TEST_SHARE, "higher")), int(years[years > first].min()))
        test = start, max(start, int(latest(years)))
    return train or (min(first, test[0] - 1), test[0] - 1), test


def _read(config: ExperimentConfig) -> tuple[Corpus, str | None]:
    """The corpus, and the name of the data set if this is its stand-in."""
    source = config.data
    files = source.find("papers")
    if files is None:
        return simulate(**dict(source.stand_in or {})), source.name
    years = None
    if source.paths and config.train and config.test:  # a whole dump need not be held in memory
        years = config.train[0], max(last for _, last in (config.test, *config.other_tests))
    corpus = Corpus.read(
        *files["papers"],
        columns=source.columns or None,
        aliases=source.aliases,
        years=years,
        encoding=source.encoding,
    )
    return corpus, None


def _evaluator(config: ExperimentConfig, split: Split) -> Evaluator:
    truth = GroundTruth.of(split, config.evaluator.max_authors)
    targets = choose_targets(truth.graph, config.targets)
    return Evaluator(truth, targets, config.lengths, communities(truth.graph)[targets])


def _portrayed(config: ExperimentConfig, evaluator: Evaluator) -> int:
    if config.portrait_author is None:
        return typical_author(evaluator)
    author = int(evaluator.truth.train.authors.rows(config.portrait_author)[0])
    if author not in evaluator.targets:
        raise ConfigError(f"portrait_author: {config.portrait_author!r} is not among the targets.")
    return author


def _span(years: Years) -> str:
    return str(years[0]) if years[0] == years[1] else f"{years[0]}-{years[1]}"
