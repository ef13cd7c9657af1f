"""The tables that judge `CollaboratorRanker`: its gains, its dial, and newcomers."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.statistics import bootstrap, interval, summarise
from reprec._runner.jobs import Runner
from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.experiment.config import ExperimentConfig
from reprec.seren2vec.experiment.plan import fit_arms, measure_each
from reprec.seren2vec.experiment.ranker_newcomers import newcomer_table
from reprec.seren2vec.experiment.tables import Fit, Judge
from reprec.seren2vec.ranker.pairs import compact, products
from reprec.seren2vec.serendipity.areas import Areas, labelled_areas, unit_rows

RANKER = "CollaboratorRanker"


def study(
    config: ExperimentConfig, train: Corpus, fits: list[Fit], judge: Judge, runner: Runner
) -> dict[str, pd.DataFrame]:
    """Tables about the first `CollaboratorRanker` among the methods; none without one."""
    main = [fit for fit in fits if fit.arm.experiment == "main"]
    ours = next((fit for fit in main if fit.arm.model == RANKER), None)
    if ours is None:
        return {}
    others = [fit for fit in main if fit is not ours]
    swept = [fit for fit in fits[len(main) :] if fit.arm.label == ours.arm.label]
    gains = [_ratio(ours, other, judge, "new", "precision") for other in others]
    gains += [
        _ratio(fit, ours, judge, protocol, "precision")
        for fit in swept
        for protocol in ("new", "all")
    ]
    gains += [
        _ratio(_filtered(ours, train, judge, runner), other, judge, "all", "serendipity")
        for other in others
        if other.arm.model == "FrequentCoauthors"
    ]
    (measures,) = measure_each(train, [config.evaluator], runner)
    labelled, topics = labelled_areas(train), unit_rows(measures.topic_mix)
    areas = labelled if len(labelled.names) else measures.areas
    dial = [fit for fit in swept if list(fit.arm.change) == ["serendipity"]]
    reach = [_reach(fit, judge, topics, areas) for fit in (ours, *dial, *others)]
    tables = {"ranker_reach": pd.concat(reach, ignore_index=True)}
    if gains:
        tables["ranker_gains"] = pd.DataFrame(gains)
    if config.newcomers:
        tables["ranker_newcomers"] = newcomer_table(
            ours.arm, train, judge, config.newcomers, runner
        )
    return tables


def _ratio(fit: Fit, base: Fit, judge: Judge, protocol: str, metric: str) -> dict[str, object]:
    """`fit`'s metric over `base`'s at the headline length, with a paired interval."""
    k = judge.lengths[0]
    values = judge.side_by_side({"fit": fit, "base": base}, protocol, [k])
    draws = bootstrap(values.xs((metric, k), axis=1, level=("metric", "k")))
    ratio = dict(zip(("ratio", "low", "high"), interval(draws["fit"] / draws["base"]), strict=True))
    names = {"experiment": fit.arm.experiment, "point": fit.arm.point, "against": base.arm.label}
    means = {"ours": draws["fit"][0], "theirs": draws["base"][0]}
    return {**names, "protocol": protocol, "metric": metric, **means, **ratio}


def _filtered(ours: Fit, train: Corpus, judge: Judge, runner: Runner) -> Fit:
    """Our `all` lists less the evaluator's expected set, as `FrequentCoauthors` filters its own."""
    graph, expected, targets = judge.yardstick.graph, judge.yardstick.expected, judge.targets
    barred = graph.matrix(expected)[targets]
    depth = judge.lengths[0] + int(barred.sum(axis=1).max())
    lists = fit_arms([ours.arm], train, graph, targets, depth, runner)[0]["all"]
    cells = np.repeat(np.arange(len(targets)), depth), np.maximum(lists, 0).ravel()
    dropped = barred[cells].reshape(lists.shape) > 0
    order = np.argsort(dropped, axis=1, kind="stable")
    return replace(ours, lists={"all": np.take_along_axis(np.where(dropped, -1, lists), order, 1)})


def _reach(fit: Fit, judge: Judge, topics: NDArray[np.floating], areas: Areas) -> pd.DataFrame:
    """How far the `new` lists reach, by the evaluator's topics and not by any model's own."""
    k, knows = judge.lengths[0], judge.yardstick.graph.matrix()
    lists = fit.lists["new"][:, :k]
    rows, places = np.nonzero(lists >= 0)
    target, author = judge.targets[rows], lists[rows, places]
    hit = judge.yardstick.future[target, author] > 0
    apart = 1 - np.einsum("ij,ij->i", topics[target], topics[author])
    pairs = compact(sparse.coo_array((np.ones(len(rows)), (target, author)), knows.shape))
    pairs.data = products(knows, knows, pairs)  # only the listed pairs: a hub has too many others
    stranger = pairs[target, author] == 0
    outside = areas.shared(target, author) == 0
    slots = {"precision": hit, "hits outside own areas": hit & outside}
    listed = {
        "distance": (apart + stranger) / 2,
        "topic distance": apart,
        "no co-author in common": stranger,
        "outside own areas": outside,
    }
    filled = np.where(lists[:, 0] >= 0, (lists >= 0).sum(axis=1), np.nan)
    values = {
        name: np.bincount(rows, value, len(lists)) / (k if name in slots else filled)
        for name, value in (slots | listed).items()
    }
    dial = fit.arm.settings.get("serendipity", 0) if fit.arm.model == RANKER else np.nan
    summary = summarise(pd.DataFrame(values).rename_axis(columns="metric"))
    return summary.assign(method=fit.arm.label, serendipity=float(dial))
