"""What a report says, and that its LaTeX compiles."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from reprec._core.comparison import CELL, result_rows
from reprec._core.method_key import Key
from reprec._core.statistics import CLAIM_COLUMNS
from reprec._runner.figures import COLOURS, ranked_methods
from reprec._runner.models import Method
from reprec._runner.outcome import Outcome, methods_table
from reprec._runner.report import Table, latex, with_intervals
from reprec._runner.report.opening import headline_rows, outcome_sentence
from reprec._runner.run_folder import RunFolder, write_run

NOISE = np.tile([-0.01, 0.01], 50)


@pytest.fixture
def run(tmp_path):
    """A run in which `Mine` has the mean `level`, the reference 0.2, and `Top` 0.9."""

    def run(level, metric="ndcg", **marks):
        figures = {"Top": 0.9 + NOISE, "Mine": level + NOISE, "Base": 0.2 - NOISE}
        methods = [Method("main", n, "my:Mine" if n == "Mine" else n, {}) for n in figures]
        cell = pd.MultiIndex.from_tuples([("full", metric, 10)], names=CELL)
        values = {m.key: pd.DataFrame(figures[m.label], columns=cell) for m in methods}
        results = result_rows(values, dict.fromkeys(values, Key("main", "Base")))
        claims = pd.DataFrame(
            [["It wins", "full", "", 0, 1, 1, 1, "reproduced"]], None, CLAIM_COLUMNS
        )
        manifest = {"quick": False, "simulated": False, "enough_data": True} | marks
        manifest["config"] = {"paper": "lrpncf", "tuning": None}
        manifest["headline"] = {"protocol": "full", "metric": metric, "k": 10}
        outcome = Outcome(results, {"methods": methods_table(methods)}, claims)
        return RunFolder(write_run(tmp_path, "run", outcome, manifest))

    return run


def test_the_outcome_is_about_the_users_own_method(run):
    assert outcome_sentence(run(0.3)) == (
        "Mine is better than Base on NDCG@10: 0.3000 against 0.2000, or +50% (95% interval +47% to "
        "+53%, adjusted p < 0.001). The best of all is Top, with 0.9000."
    )
    assert outcome_sentence(run(0.1)).startswith("Mine is worse than Base")
    assert outcome_sentence(run(0.201)).startswith("Mine cannot be told apart from Base")
    assert outcome_sentence(run(0.1, "commonest")).startswith("Mine is better than Base")


@pytest.mark.parametrize(
    ("marks", "reason"),
    [({"quick": True}, "quick run"), ({"enough_data": False}, "too little data")],
)
def test_some_runs_give_no_verdict(run, marks, reason):
    assert run(0.3).claims["verdict"].tolist() == ["reproduced"]
    unsure = run(0.3, **marks)
    assert unsure.claims["verdict"].tolist() == [f"none: {reason}"]
    assert f"No verdict: {reason}." in outcome_sentence(unsure)


def test_the_users_own_method_stands_out_in_the_figure(run):
    (axes,) = ranked_methods(headline_rows(run(0.3)), "NDCG@10").axes
    labels = [
        label.get_text() for label in axes.get_yticklabels() if label.get_color() == COLOURS[0]
    ]
    assert labels == ["Mine"]


@pytest.mark.parametrize(("metric", "bold"), [("ndcg", "Top"), ("commonest", "Mine")])
def test_latex_has_the_best_in_bold_and_marks_significance(run, metric, bold):
    table = Table("", with_intervals(run(0.1, metric).results, ["method"], "metric"))
    lines = {line.split(" & ")[0]: line for line in latex.table_source(table, "t").splitlines()}
    assert [name for name, line in lines.items() if "textbf" in line] == [bold]
    assert (
        "uparrow" in lines["Top"] and "downarrow" in lines["Mine"] and "arrow" not in lines["Base"]
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_any_names_compile_and_stay_text(tmp_path):
    names = ["[x]", "*y", r"\input{absent}", "a_b & 5% #1 $x^2$ ~{", "tab\tand\n\nlines", "李 🙂"]
    letters = "".join(map(chr, [*range(0x530), *range(0x2000, 0x2300)]))
    names += [letters[start : start + 50] for start in range(0, len(letters), 50)]
    tables = {
        "odd": Table(" ".join(names[:6]), pd.DataFrame({"[na_me]": names, "gain": -0.5})),
        "empty": Table("Nothing.", pd.DataFrame({"a": []})),
    }
    for name, table in tables.items():
        (tmp_path / f"{name}.tex").write_text(latex.table_source(table, name), "ascii")
    (tmp_path / "all.tex").write_text(latex.document_source(tables))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
