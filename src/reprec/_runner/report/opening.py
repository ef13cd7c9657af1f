"""What a report opens with, for a reader who knows nothing of the run: words, and one figure."""

import math
from pathlib import Path
from typing import Any

import pandas as pd

from reprec._core.method_key import MAIN
from reprec._core.metric_names import LOWER_IS_BETTER, title
from reprec._runner.figures import ranked_methods
from reprec._runner.models import is_own
from reprec._runner.report.parts import ABOVE, BELOW, Part, Plot
from reprec._runner.report.wide import gain_text, mark, mean_text, names_of, p_text, references_of
from reprec._runner.run_folder import RunFolder, why_no_verdict

_WHERE = {
    "full": "",
    "sampled": " among sampled candidates",
    "new": " for new collaborators",
    "all": " with known co-authors included",
    "paper": " under the paper's protocol",
}
_FILES_NAMED = 3
"""More would crowd a title."""


def data_name(run: RunFolder) -> str:
    """The files or the data set that the run read."""
    data = run.config["data"]
    if run.manifest["simulated"]:
        return "simulated data"
    if len(data["paths"]) > _FILES_NAMED:
        return f"{len(data['paths'])} files"
    return ", ".join(Path(path).name for path in data["paths"]) or f"the {data['name']} data"


def opening(run: RunFolder) -> list[Part]:
    """The data, the split and the outcome, and every method on the headline metric."""
    data, rows = run.manifest["data"], headline_rows(run)
    parts: list[Part] = [f"{data['description']} {data['split']}".strip()]
    if len(run.claims) and not why_no_verdict(run.manifest):
        parts.append(_claims_sentence(run.claims))
    parts.append(outcome_text(run))
    if run.config["tuning"] and not run.only_searched:
        parts.append(f"Tuned on validation data: {', '.join(run.config['tuning']['spaces'])}.")
    elif run.config["brief"] and not run.config["tuning"]:
        parts.append("This run tuned no method: each has its given settings, or else its defaults.")
    if len(rows):
        caption = f"{measure(run)}: each method's mean, with its 95% interval."
        parts.append(Plot("outcome", caption, ranked_methods(rows, measure(run))))
    return parts


def measure(run: RunFolder) -> str:
    """The headline in words, such as "Precision@5 for new collaborators"."""
    headline = run.manifest["headline"]
    return title(headline["metric"], headline["k"]) + _WHERE[headline["protocol"]]


def headline_rows(run: RunFolder) -> pd.DataFrame:
    """The main methods on the headline metric, best first, each with `name`, `own` and `place`."""
    rows = run.results[run.results["experiment"] == MAIN]
    for column, value in run.manifest["headline"].items():
        rows = rows[rows[column] == value]
    rows = rows.merge(run.methods.reset_index(names="place"))
    rows["name"] = names_of(rows)
    rows["own"] = rows["model"].map(is_own)
    lowest_first = run.manifest["headline"]["metric"] in LOWER_IS_BETTER
    return rows.sort_values("mean", ascending=lowest_first, kind="stable", ignore_index=True)


def outcome_text(run: RunFolder) -> str:
    """The outcome, with any caveat on its metric, as the report and the terminal give it."""
    return f"{outcome_sentence(run)} {usual_ndcg(run)}".strip()


def outcome_sentence(run: RunFolder) -> str:
    """What the run found, in plain words. It is about the user's own method, or else the first."""
    if run.only_searched:
        return "This run searched for settings. Its figures are on validation data."
    rows = headline_rows(run)
    if not len(rows):
        return "No method of the main experiment could run on this data."
    best = rows.iloc[0]
    compared = rows[rows["reference"].isin(rows["name"]) & (rows["reference"] != rows["name"])]
    if compared.empty:
        if len(rows) == 1:
            return f"{best['name']} has {mean_text(best)} on {measure(run)}."
        return f"The best on {measure(run)} is {best['name']}, with {mean_text(best)}."

    subject = _subject(rows, compared)
    reference = rows[rows["name"] == subject["reference"]].iloc[0]
    sentence = _comparison(run, subject, reference)
    if best["mean"] not in (subject["mean"], reference["mean"]):
        sentence += f" The best of all is {best['name']}, with {mean_text(best)}."
    return sentence


def usual_ndcg(run: RunFolder) -> str:
    """A sentence, where the headline is an NDCG that differs from the usual one; else nothing."""
    headline = run.manifest["headline"]
    if headline["metric"] != "ndcg" or "list_ndcg" not in set(run.results["metric"]):
        return ""
    ours, usual = title("ndcg", headline["k"]), title("list_ndcg", headline["k"])
    return f"{ours} ranks each test item on its own here. The usual one is {usual} (list_ndcg)."


def short_table(run: RunFolder) -> pd.DataFrame:
    """The headline for a terminal: each method, best first, with its gain and p-value."""
    rows, headline = headline_rows(run), run.manifest["headline"]
    records = rows.to_dict("records")
    table = pd.DataFrame({"method": rows["name"]})
    table[title(headline["metric"], headline["k"])] = [mean_text(row) for row in records]
    if references := references_of(rows):
        is_reference = rows["reference"] == rows["name"]
        gains = pd.Series([gain_text(row) for row in records])
        over = f"gain over {references[0]}" if len(references) == 1 else "gain"
        table[f"{over} [95% interval]"] = gains.mask(is_reference, "–")
        table["adjusted p"] = rows["p"].map(p_text)
    return table


def _subject(rows: pd.DataFrame, compared: pd.DataFrame) -> Any:
    """The user's best method, else the first; if that is the reference, the best of the others."""
    for chosen in compared["own"], compared["place"] == rows["place"].min():
        if chosen.any():
            return compared[chosen].iloc[0]
    return compared.iloc[0]


def _comparison(run: RunFolder, subject: Any, reference: Any) -> str:
    ours, theirs = subject["name"], reference["name"]
    figures = f"{mean_text(subject)} against {mean_text(reference)}"
    reason = why_no_verdict(run.manifest)
    if reason or math.isnan(subject["p"]):
        no_verdict = f" No verdict: {reason}." if reason else ""
        return f"On {measure(run)}, {ours} has {figures} for {theirs}.{no_verdict}"

    better, worse = (BELOW, ABOVE) if subject["metric"] in LOWER_IS_BETTER else (ABOVE, BELOW)
    findings = {better: "is better than", worse: "is worse than", "": "cannot be told apart from"}
    if not math.isnan(subject["gain"]):
        figures += f", or {subject['gain']:+.0%}"
    p = p_text(subject["p"])
    evidence = f"adjusted p {p}" if p.startswith("<") else f"adjusted p = {p}"
    if not math.isnan(subject["gain_low"]):
        bounds = f"{subject['gain_low']:+.0%} to {subject['gain_high']:+.0%}"
        evidence = f"95% interval {bounds}, {evidence}"
    return f"{ours} {findings[mark(subject)]} {theirs} on {measure(run)}: {figures} ({evidence})."


def _claims_sentence(claims: pd.DataFrame) -> str:
    """Of the first protocol, which is the one that a paper's verdicts stand on."""
    judged = claims[claims["protocol"] == claims["protocol"].iloc[0]]
    counts = [f"{count} {verdict}" for verdict, count in judged["verdict"].value_counts().items()]
    return f"The paper's claims, in {len(judged)} checks: {', '.join(counts)}."
