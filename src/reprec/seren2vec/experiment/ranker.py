"""The further tables on `CollaboratorRanker`: its dial, experts and newcomers."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.method_key import MAIN
from reprec._core.statistics import bootstrap, interval, summarise
from reprec._runner.jobs import Runner
from reprec.seren2vec.data.corpus import Corpus, Split
from reprec.seren2vec.embedding.vectors import unit_rows
from reprec.seren2vec.experiment.config import ExperimentConfig
from reprec.seren2vec.experiment.evaluator import Evaluator, Fit
from reprec.seren2vec.experiment.plan import fit_methods, measure_each
from reprec.seren2vec.experiment.ranker_experts import expert_table
from reprec.seren2vec.experiment.ranker_newcomers import newcomer_table
from reprec.seren2vec.ranker.pairs import entries, products
from reprec.seren2vec.serendipity.areas import Areas, labelled_areas
from reprec.seren2vec.wanted import one_each

RANKER = "CollaboratorRanker"


def study(
    config: ExperimentConfig, split: Split, fits: list[Fit], evaluator: Evaluator, runner: Runner
) -> dict[str, pd.DataFrame]:
    """Tables about the first `CollaboratorRanker` among the methods; none without one."""
    main = [fit for fit in fits if fit.method.experiment == MAIN]
    ours = next((fit for fit in main if fit.method.model == RANKER), None)
    if ours is None:
        return {}
    train, others = split.train, [fit for fit in main if fit is not ours]
    swept = [fit for fit in fits[len(main) :] if fit.method.label == ours.method.label]
    dial = [fit for fit in swept if list(fit.method.change) == ["serendipity"]]
    (measures,) = measure_each(train, [config.evaluator], runner)
    labelled, topics = labelled_areas(train), unit_rows(measures.topic_mix)
    areas = labelled if len(labelled.names) else measures.areas
    reach = [_reach(fit, evaluator, topics, areas) for fit in (ours, *dial, *others)]
    tables = {"ranker_reach": pd.concat(reach, ignore_index=True)}

    control = next((fit for fit in others if fit.method.model == "FrequentCoauthors"), None)
    if control:
        filtered = _filtered(ours, train, evaluator, runner)
        tables["ranker_gains"] = _serendipity_ratio(filtered, control, evaluator)
    if config.experts:
        tables["ranker_experts"] = expert_table(ours.method, split, config.experts, runner)
    if config.newcomers:
        count = config.newcomers
        tables["ranker_newcomers"] = newcomer_table(ours.method, train, evaluator, count, runner)
    return tables


def _serendipity_ratio(ours: Fit, control: Fit, evaluator: Evaluator) -> pd.DataFrame:
    """Our serendipity over the control's at the headline length, with a paired interval."""
    k = evaluator.lengths[0]
    values = evaluator.side_by_side({"ours": ours, "theirs": control}, "all", [k])
    serendipity = values.xs(("serendipity", k), axis=1, level=("metric", "k"))
    draws = bootstrap(serendipity, groups=evaluator.communities)
    ratio, low, high = interval(draws["ours"] / draws["theirs"])
    names = {"against": control.method.label, "metric": "serendipity"}
    return pd.DataFrame([{**names, **draws.iloc[0], "ratio": ratio, "low": low, "high": high}])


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
    apart = 1 - np.einsum("ij,ij->i", topics[target], topics[author])
    # A row for each listed pair. Indexing by pairs gives no array when every list is empty.
    listed_one = one_each(author, knows.shape[1])
    hit = entries(evaluator.truth.future[target], listed_one) > 0
    stranger = products(knows[target], knows, listed_one) == 0
    outside = areas.shared(target, author) == 0
    papers = np.bincount(evaluator.truth.train.bylines.indices)
    slots = {"precision": hit, "hits outside own areas": hit & outside}
    listed = {
        "distance": (apart + stranger) / 2,
        "topic distance": apart,
        "no co-author in common": stranger,
        "outside own areas": outside,
        "one-paper authors": papers[author] == 1,
    }
    filled = np.where(lists[:, 0] >= 0, (lists >= 0).sum(axis=1), np.nan)
    values = {
        name: np.bincount(rows, value, len(lists)) / (k if name in slots else filled)
        for name, value in (slots | listed).items()
    }
    found = evaluator.values(fit, "new", [k], ["stranger_hits"])
    values["stranger hits"] = found.to_numpy()[:, 0]
    dial = fit.method.settings.get("serendipity", 0) if fit.method.model == RANKER else np.nan
    summary = summarise(
        pd.DataFrame(values).rename_axis(columns="metric"), groups=evaluator.communities
    )
    return summary.assign(method=fit.method.label, serendipity=float(dial))
