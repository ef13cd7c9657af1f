"""Run folders as they are received: stored by an earlier release, cut short, or with links."""

import html
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from reprec import DataError
from reprec._cli.experiments import build_report, run_experiment
from reprec._runner.run_folder import RunFolder
from reprec.lrpncf import simulate
from reprec.lrpncf.experiment.config import ExperimentConfig

STORED = Path(__file__).parents[1] / "stored"
FIGURES = {
    "github": {"outcome", "figure3-hr", "figure4-ndcg", "learning", "protocols", "breakdown"},
    "dblp": {
        "outcome",
        "ranker-dial",
        "scores",
        "map",
        "neighbourhood",
    },
}


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(STORED / "format-1.zip", tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    private = tmp_path_factory.mktemp("private")
    simulate(users=50, repos=60).to_frame().to_csv(private / "stars.csv", index=False)
    values = {"data": {"paths": str(private / "stars.csv")}, "methods": {"EASE": {}, "PopN": {}}}
    return run_experiment(ExperimentConfig.parse(values | {"brief": True}), "new", private, jobs=1)


@pytest.fixture
def new(made, tmp_path):
    return Path(shutil.copytree(made, tmp_path / "received"))


def table_text(report):
    """What the cells of the page's tables say, which a section that is left out would lose."""
    cells = re.findall(r"<td[^>]*>(.*?)</td>", report.read_text("utf-8"))
    return html.unescape(re.sub(r"</?b>", "", "\n".join(cells)))


@pytest.mark.parametrize("run", ["github", "dblp"])
def test_a_run_of_the_first_format_rebuilds_whole(old, run):
    results, claims = (pd.read_csv(old / run / f"{name}.csv") for name in ("results", "claims"))
    shown = table_text(build_report(old / run))
    headline = results[results["k"] == results["k"].min()]
    for mean, low, high in headline[["mean", "low", "high"]].dropna().to_numpy():
        assert f"{mean:.4f} [{low:.4f}, {high:.4f}]" in shown
    assert len(claims) and all(claim in shown for claim in claims["claim"])
    assert {file.stem for file in (old / run).glob("figures/*.png")} >= FIGURES[run]
    figures = {
        "github": {"seeds": "high"},
        "dblp": {
            "topics": "share",
            "order_changes": "another order",
            "evaluator_spread": "max",
            "ranker_gains": "ours",
            "ranker_reach": "mean",
            "neighbourhood": "step",
        },
    }
    for name, column in figures[run].items():
        values = pd.read_parquet(old / run / "tables" / f"{name}.parquet")[column].dropna()
        assert f"{values.iloc[0]:.4f}" in shown, name


def test_the_first_format_keeps_its_gains_and_coverage(old):
    results = RunFolder(old / "github").results
    gains, arms = (pd.read_parquet(old / f"github/tables/{n}.parquet") for n in ("gains", "arms"))
    assert len(gains) and results["gain_low"].dropna().tolist() == gains["low"].tolist()
    assert results.query("metric == 'coverage'")["mean"].tolist() == arms["coverage"].tolist()


def test_the_first_format_names_a_method_by_its_label(old):
    shutil.unpack_archive(STORED / "runs/format-1.zip", old)
    run = RunFolder(old / "sweep")
    rows = run.results.query("protocol == 'all' and metric == 'precision'").set_index("experiment")
    main, swept = rows.loc["main"].set_index("method"), rows.loc["short"]
    assert list(main.index) == ["walk", "AdamicAdar"] and set(main["setting"]) == {"default"}
    assert swept[["method", "setting", "reference"]].tolist() == ["walk", "restart=0.9", "walk"]
    assert swept["gain"] == pytest.approx(swept["mean"] / main["mean"]["walk"] - 1)
    assert "restart=0.9" in table_text(build_report(old / "sweep"))
    assert (old / "sweep/figures/sweep-1.png").exists()


def test_a_search_and_variants_of_the_first_format_rebuild(tmp_path):
    shutil.unpack_archive(STORED / "runs/format-1.zip", tmp_path)
    shown = table_text(build_report(tmp_path / "tuning"))
    trials = pd.read_parquet(tmp_path / "tuning/tables/trials.parquet")
    assert all(f"{score:.4f}" in shown for score in trials["ndcg"])
    shown = table_text(build_report(tmp_path / "variants"))
    gains = pd.read_parquet(tmp_path / "variants/tables/gains.parquet")
    assert all(f"{gain:+.1%}" in shown for gain in gains["mean"])
    assert (tmp_path / "variants/figures/gains2.png").exists()


@pytest.mark.parametrize("run", ["variants", "sweep"])
def test_a_run_of_the_second_format_rebuilds(tmp_path, run):
    shutil.unpack_archive(STORED / "runs/format-2.zip", tmp_path)
    shown = table_text(build_report(tmp_path / run))
    results = pd.read_csv(tmp_path / run / "results.csv").dropna(subset="gain_low")
    assert len(results) and all(f"{gain:+.1%}" in shown for gain in results["gain"])


def test_no_absolute_path_is_passed_on(made, old):
    for name in "manifest.json", "report.html":
        text = (made / name).read_text("utf-8")
        assert "stars.csv" in text and made.parent.name not in text
    manifest = json.loads((old / "dblp/manifest.json").read_text())
    manifest["config"]["data"]["aliases"] = "/home/ada/aliases.csv"
    manifest["data"]["summary"] += "\n  read   9  rows in /home/ada/my data/papers.csv"
    (old / "dblp/manifest.json").write_text(json.dumps(manifest))
    shown = json.dumps(RunFolder(old / "dblp").manifest)
    assert "rows in papers.csv" in shown and "/home" not in shown


@pytest.mark.parametrize(
    "links", [("figures/outcome.png", "latex/results.tex", "report.html"), ("figures", "latex")]
)
def test_a_report_is_written_through_no_link(new, tmp_path, links):
    outside = Path(shutil.copytree(new, tmp_path / "outside"))
    for file in filter(Path.is_file, outside.rglob("*")):
        file.write_text("mine")
    for name in links:
        (new / name).rename(tmp_path / name.replace("/", "-"))
        (new / name).symlink_to(outside / name)
    assert "PopN" in table_text(build_report(new))
    assert {file.read_bytes() for file in outside.rglob("*") if file.is_file()} == {b"mine"}


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
@pytest.mark.parametrize("name", ["results.csv", "tables/per_user.parquet", "manifest.json"])
def test_a_cut_file_is_a_clear_error(new, old, name, share):
    for folder in new, old / "github":
        content = (folder / name).read_bytes()
        (folder / name).write_bytes(content[: int(share * len(content))])
        with pytest.raises(DataError, match=r"cut short|not a finished run"):
            build_report(folder)


def test_a_table_that_lost_whole_rows_or_is_gone_is_a_clear_error(new, old):
    (new / "tables/seeds.parquet").unlink()
    (old / "dblp/tables/arms.parquet").unlink()
    lines = (old / "github/results.csv").read_bytes().splitlines(keepends=True)
    (old / "github/results.csv").write_bytes(b"".join(lines[:4]))
    for folder in new, old / "dblp", old / "github":
        with pytest.raises(DataError, match="missing"):
            build_report(folder)


@pytest.mark.parametrize(
    ("text", "other", "message"),
    [('"lrpncf"', '"other"', "paper is not lrpncf or"), ('"format": 2', '"format": 9', "Upgrade")],
)
def test_a_run_of_an_unknown_paper_or_format_is_refused(new, text, other, message):
    manifest = new / "manifest.json"
    manifest.write_text(manifest.read_text("utf-8").replace(text, other), "utf-8")
    with pytest.raises(DataError, match=message):
        build_report(new)
