"""The Seren2vec experiment: load the corpus, run every fit, and make the tables."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reprec._core import storage
from reprec._core.statistics import judge as judge_claims
from reprec._reading.intake import Intake
from reprec._runner import datasets
from reprec._runner.config import build_model
from reprec._runner.jobs import Runner
from reprec._runner.runs import Loaded, Outcome
from reprec.errors import ConfigError
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.data.simulation import simulate
from reprec.seren2vec.evaluation.metrics import Yardstick, choose_targets, future_ties
from reprec.seren2vec.experiment import portrait, ranker, tables
from reprec.seren2vec.experiment.claims import claims
from reprec.seren2vec.experiment.config import ExperimentConfig, combinations
from reprec.seren2vec.experiment.plan import expected_sets, fit_arms, measure_each
from reprec.seren2vec.experiment.tables import Fit, Judge
from reprec.seren2vec.settings import MeasureSettings

PUBLISHED_DIGEST = "09608318d3a538dfb8144363afc0648da27e00107f2636e1a6d73e1fdf0642b0"


@dataclass(frozen=True)
class Prepared:
    """The training papers, and the judges that hold all that is known of the test years."""

    train: Corpus
    judge: Judge
    other_tests: dict[str, Judge]
    portrait_author: int


def load(config: ExperimentConfig) -> Loaded:
    """Read and split the corpus."""
    for arm in config.arms():
        build_model("seren2vec", arm.label, arm.model, arm.settings)
    corpus, stands_in_for = _read(config)
    limit, split = config.evaluator.max_authors, corpus.split(config.train, config.test)
    train, graph = split.train, Graph.of(split.train, limit)
    targets = choose_targets(graph, config.targets)
    judge = Judge(Yardstick(graph, future_ties(split, graph, limit)), targets, config.lengths)
    other_tests = {
        f"test-{first}-{last}": judge.using(
            future=future_ties(corpus.split(config.train, (first, last)), graph, limit)
        )
        for first, last in config.other_tests
    }
    author = portrait.typical_author(train, judge)
    if config.portrait_author is not None:
        author = int(train.authors.rows(config.portrait_author)[0])
        if author not in targets:
            raise ConfigError(
                f"portrait_author: {config.portrait_author!r} is not among the targets."
            )
    crowds, loners = np.diff(train.bylines.indptr) > limit, graph.degree == 0
    notes = {
        f"training papers with over {limit} authors, which add no ties": int(crowds.sum()),
        "training authors with no co-author, who are outside the graph": int(loners.sum()),
    }
    unused = {
        "papers outside the training and test years": len(corpus) - len(train) - len(split.test)
    }
    summary = (
        f"Training {config.train[0]}-{config.train[1]}: {len(train):,} papers, "
        f"{len(graph.nodes):,} authors with a co-author ({graph.in_largest.sum():,} in the largest "
        f"component), {graph.ties.nnz // 2:,} pairs.\n"
        f"Test {config.test[0]}-{config.test[1]}: {len(split.test):,} papers, "
        f"{len(targets):,} targets.\n"
        f"{corpus.intake + Intake(dropped=Counter(unused), noted=Counter(notes))}"
    )
    digest, prepared = storage.digest(corpus), Prepared(train, judge, other_tests, author)
    return Loaded(prepared, digest, summary, stands_in_for, digest == PUBLISHED_DIGEST)


def _read(config: ExperimentConfig) -> tuple[Corpus, str | None]:
    data = config.data
    options = {"columns": data.columns or None, "aliases": data.aliases}
    if data.paths:
        last = max(years[1] for years in (config.test, *config.other_tests))
        return Corpus.read(*data.paths, years=(config.train[0], last), **options), None
    found = datasets.locate("dblp", has_stand_in=data.stand_in is not None)
    if found is None:
        return simulate(**dict(data.stand_in or {})), "dblp"
    return Corpus.read(*found, **options), None


def run(config: ExperimentConfig, data: Prepared, runner: Runner) -> Outcome:
    """Fit every arm on the training papers, and judge its lists."""
    train, graph, arms = data.train, data.judge.yardstick.graph, config.arms()
    seeds = range(config.evaluator.seed, config.evaluator.seed + config.evaluator_seeds)
    evaluators = [config.evaluator.model_copy(update={"seed": seed}) for seed in seeds]
    expected = expected_sets(train, graph, evaluators, runner)
    judges = [data.judge.using(expected=edges) for edges in expected]
    judge = judges[0]
    other_tests = {name: j.using(expected=expected[0]) for name, j in data.other_tests.items()}

    lists = fit_arms(arms, train, graph, judge.targets, max(config.lengths), runner)
    fits = [Fit(*pair) for pair in zip(arms, lists, strict=True)]
    main = {fit.arm.label: fit for fit in fits if fit.arm.experiment == "main"}
    more = {
        "arms": tables.arm_table(arms),
        "per_target": tables.per_target(list(main.values()), judge, train.authors),
    }
    if len(fits) > len(main):
        more["gains"] = tables.gains(fits, judge)
    elif len(main) > 1:
        more["order_changes"] = tables.order_changes(main, judge)
    if len(judges) > 1:
        more["evaluator_spread"] = tables.evaluator_spread(main, judges)
    more |= ranker.study(config, train, fits, judge, runner)
    if config.portrait:
        more |= portrait.portrait(fits[0], train, judge, data.portrait_author, runner)
    if config.topic_search:
        more["topic_search"] = _search_topics(config, train, runner)
    verdicts = judge_claims(claims(config.claims, fits, judge))
    return Outcome(tables.results(fits, judge, other_tests), verdicts, more)


def _search_topics(config: ExperimentConfig, train: Corpus, runner: Runner) -> pd.DataFrame:
    points = combinations(config.topic_search)
    measures = measure_each(train, [MeasureSettings.parse(point) for point in points], runner)
    rows = [point | portrait.area_fit(train, m) for point, m in zip(points, measures, strict=True)]
    return pd.DataFrame(rows).sort_values("agreement", ascending=False)
