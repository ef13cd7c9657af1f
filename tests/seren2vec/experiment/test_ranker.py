from types import SimpleNamespace

import numpy as np
import pytest

from reprec._cli.experiments import find_config, load_config, run_experiment
from reprec._runner.jobs import Runner
from reprec._runner.report import RunFolder
from reprec.seren2vec import CollaboratorRanker, FrequentCoauthors, Split
from reprec.seren2vec.data.graph import Graph
from reprec.seren2vec.evaluation.experts import author_found
from reprec.seren2vec.evaluation.lists import top_lists
from reprec.seren2vec.experiment import ranker, ranker_newcomers
from reprec.seren2vec.experiment.plan import fit_methods
from reprec.seren2vec.experiment.run import load


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranker")
    changes = [
        "data.stand_in.authors=400",
        "sweeps.dial={methods: [CollaboratorRanker], grid: {serendipity: [1]}}",
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("REPREC_DATA", raising=False)
        patch.chdir(folder)
        config = load_config(find_config("dblp-ranker"), changes)
        return RunFolder(run_experiment(config, "ranker", folder, jobs=1)), load(config).data


def test_the_tables_agree_with_the_main_results(finished):
    run, _ = finished
    rows = run.results.query("experiment == 'main' and protocol == 'new' and metric == 'precision'")
    precision = rows.set_index("method")["mean"]
    reach = (
        run.table("ranker_reach").fillna(0).set_index(["method", "serendipity", "metric"])["mean"]
    )
    assert reach["RWR", 0, "precision"] == pytest.approx(precision["RWR"])
    assert reach["AdamicAdar", 0, "no co-author in common"] == 0
    assert reach["CollaboratorRanker", 1, "distance"] > reach["CollaboratorRanker", 0, "distance"]
    assert reach["CollaboratorRanker", 1, "no co-author in common"] == 1
    assert reach["CollaboratorRanker", 1, "one-paper authors"] == 0
    assert reach["AdamicAdar", 0, "stranger hits"] == 0
    experts = run.table("ranker_experts").set_index("method")
    assert experts["commonest"]["CollaboratorRanker"] < experts["commonest"]["The most prolific"]
    assert "Author found" in (run.path / "report.html").read_text(encoding="utf-8")
    assert (run.path / "figures" / "ranker-dial.png").exists()
    assert "FILTERED" in (run.path / "report.html").read_text(encoding="utf-8")


def test_the_filtered_figure_is_that_of_a_model_with_the_filter(finished):
    run, data = finished
    control, ours = FrequentCoauthors().fit(data.train), CollaboratorRanker().fit(data.train)
    evaluator, graph = data.evaluator.using(expected=control.expected_), control.graph_
    scores = ours._score_rows(np.arange(len(graph)))
    scores[graph.matrix(control.expected_).nonzero()] = -np.inf
    rows = data.train.authors.rows
    filtered = SimpleNamespace(score=lambda left, right: scores[np.ix_(rows(left), rows(right))])
    lists = top_lists(filtered, data.train.authors, graph, evaluator.targets, 5)["all"]
    direct = evaluator.truth.values(lists, evaluator.targets, "all", [5])["serendipity", 5].mean()
    reported = run.table("ranker_gains").query("metric == 'serendipity'")["ours"].item()
    assert reported == pytest.approx(direct)


def test_newcomers_are_unknown_to_the_model_and_meet_no_former_coauthor(simulated_split):
    train = simulated_split.train
    graph = Graph.of(train)
    people = graph.nodes[::40]
    for lists in ranker_newcomers.list_for_newcomers({}, train, graph, people, 5).values():
        assert (lists >= 0).any() and not np.isin(lists, people).any()
        for person, listed in zip(people, lists, strict=True):
            assert not set(listed) & set(graph.neighbours(person))


@pytest.mark.parametrize("name", ["dblp-ranker-dial", "dblp-ranker-ablation"])
def test_the_other_configs_change_only_the_ranker(name):
    swept = [method for method in load_config(find_config(name)).all_methods() if method.change]
    assert {method.model for method in swept} == {"CollaboratorRanker"}


@pytest.mark.filterwarnings("error")
def test_a_corpus_in_which_nobody_is_new_gives_no_warning(tmp_path):
    papers, path = tmp_path / "papers.csv", tmp_path / "tiny.yaml"
    papers.write_text("year,title,authors\n2010,Graph mining,a|b|c\n2011,Graph search,a|b\n")
    path.write_text(
        f"paper: seren2vec\ndata: {{paths: ['{papers}']}}\nmethods: {{CollaboratorRanker: }}"
    )
    config, runner = load_config(path, []), Runner(tmp_path / "cache")
    data = load(config).data
    evaluator, split = data.evaluator, Split(data.train, data.test)
    graph, targets = evaluator.truth.graph, evaluator.targets
    fits = fit_methods(config.all_methods(), [0], data.train, graph, targets, 5, runner)
    reach = ranker.study(config, split, fits, evaluator, runner)["ranker_reach"]
    means = reach.set_index("metric")["mean"]
    assert means["precision"] == 0 and np.isnan(means["distance"])


def test_author_found_on_a_worked_case(as_corpus):
    papers = [
        (2010, "a|b", "Graph mining"),
        (2010, "c|d", "Hair rendering"),
        (2011, "a|x", "Graph mining"),
        (2011, "b", "Hair rendering"),
        (2011, "c", "Quantum basketry"),
        (2011, "x|y", "Graph mining by newcomers"),
        (2012, "d", "Hair rendering, a year later"),
    ]
    years, bylines, titles = zip(*papers, strict=True)
    split = as_corpus(bylines, years, titles).split((2010, 2010), (2011, 2012))
    found = author_found(CollaboratorRanker().fit(split.train), split)
    expected = {"Graph mining": True, "Hair rendering": False, "Quantum basketry": False}
    assert found.to_dict() == expected
