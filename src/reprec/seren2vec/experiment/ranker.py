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
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit
from reprec.seren2vec.experiment.plan import fit_methods, measure_each
from reprec.seren2vec.experiment.ranker_newcomers import newcomer_table
from reprec.seren2vec.ranker.pairs import compact, products
from reprec.seren2vec.serendipity.areas import Areas, labelled_areas, unit_rows

RANKER = "CollaboratorRanker"


def study(
    config: ExperimentConfig, train: Corpus, fits: list[Fit], evaluator: Evaluator, runner: Runner
) -> dict[str, pd.DataFrame]:
    """Tables about the first `CollaboratorRanker` among the methods; none without one."""
    main = [fit for fit in fits if fit.method.experiment == "main"]
    ours = next((fit for fit in main if fit.method.model == RANKER), None)
    if ours is None:
        return {}
    others = [fit for fit in main if fit is not ours]
    swept = [fit for fit in fits[len(main) :] if fit.method.label == ours.method.label]
    gains = [_ratio(ours, other, evaluator, "new", "precision") for other in others]
    gains += [
        _ratio(fit, ours, evaluator, protocol, "precision")
        for fit in swept
        for protocol in ("new", "all")
    ]
    gains += [
        _ratio(_filtered(ours, train, evaluator, runner), other, evaluator, "all", "serendipity")
        for other in others
        if other.method.model == "FrequentCoauthors"
    ]
    (measures,) = measure_each(train, [config.evaluator], runner)
    labelled, topics = labelled_areas(train), unit_rows(measures.topic_mix)
    areas = labelled if len(labelled.names) else measures.areas
    dial = [fit for fit in swept if list(fit.method.change) == ["serendipity"]]
    reach = [_reach(fit, evaluator, topics, areas) for fit in (ours, *dial, *others)]
    tables = {"ranker_reach": pd.concat(reach, ignore_index=True)}
    if gains:
        tables["ranker_gains"] = pd.DataFrame(gains)
    if config.newcomers:
        tables["ranker_newcomers"] = newcomer_table(
            ours.method, train, evaluator, config.newcomers, runner
        )
    return tables


def _ratio(
    fit: Fit, base: Fit, evaluator: Evaluator, protocol: str, metric: str
) -> dict[str, object]:
    """`fit`'s metric over `base`'s at the headline length, with a paired interval."""
    k = evaluator.lengths[0]
    values = evaluator.side_by_side({"fit": fit, "base": base}, protocol, [k])
    draws = bootstrap(
        values.xs((metric, k), axis=1, level=("metric", "k")), groups=evaluator.communities
    )
    ratio = dict(zip(("ratio", "low", "high"), interval(draws["fit"] / draws["base"]), strict=True))
    names = {
        "experiment": fit.method.experiment,
        "point": fit.method.setting,
        "against": base.method.label,
    }
    means = {"ours": draws["fit"][0], "theirs": draws["base"][0]}
    return {**names, "protocol": protocol, "metric": metric, **means, **ratio}


def _filtered(ours: Fit, train: Corpus, evaluator: Evaluator, runner: Runner) -> Fit:
    """Our `all` lists less the evaluator's expected set, as `FrequentCoauthors` filters its own."""
    graph, expected, targets = evaluator.truth.graph, evaluator.truth.expected, evaluator.targets
    barred = graph.matrix(expected)[targets]
    depth = evaluator.lengths[0] + int(barred.sum(axis=1).max())
    lists = fit_methods([ours.method], [], train, graph, targets, depth, runner)[0].lists["all"]
    cells = np.repeat(np.arange(len(targets)), depth), np.maximum(lists, 0).ravel()
    dropped = barred[cells].reshape(lists.shape) > 0
    order = np.argsort(dropped, axis=1, kind="stable")
    kept = np.take_along_axis(np.where(dropped, -1, lists), order, 1)
    return replace(ours, by_seed=[{"all": kept}])


def _reach(
    fit: Fit, evaluator: Evaluator, topics: NDArray[np.floating], areas: Areas
) -> pd.DataFrame:
    """How far the `new` lists reach, by the evaluator's topics and not by any model's own."""
    k, knows = evaluator.lengths[0], evaluator.truth.graph.matrix()
    lists = fit.lists["new"][:, :k]
    rows, places = np.nonzero(lists >= 0)
    target, author = evaluator.targets[rows], lists[rows, places]
    hit = evaluator.truth.future[target, author] > 0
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
    dial = fit.method.settings.get("serendipity", 0) if fit.method.model == RANKER else np.nan
    summary = summarise(
        pd.DataFrame(values).rename_axis(columns="metric"), groups=evaluator.communities
    )
    return summary.assign(method=fit.method.label, serendipity=float(dial))
