"""The sections that every report has: the methods compared, and any search for settings."""

from dataclasses import replace

import pandas as pd

from reprec._core.method_key import DEFAULT, MAIN, Key
from reprec._core.metric_names import MEANINGS, title
from reprec._runner.figures import search
from reprec._runner.report.opening import headline_rows, measure, usual_ndcg
from reprec._runner.report.parts import ABOVE, BELOW, Cell, Part, Plot, Table
from reprec._runner.report.wide import (
    gain_text,
    mark,
    mean_text,
    names_of,
    p_text,
    references_of,
    wide,
    with_intervals,
)
from reprec._runner.run_folder import RunFolder
from reprec._runner.tuning import best_trials


def comparison(run: RunFolder, protocols: dict[str, str], units: str) -> list[Part]:
    """Every method on every metric. `protocols` explains each; `units` are what is resampled."""
    headline, rows = run.manifest["headline"], run.results
    if not run.config["brief"]:  # the paper's own sections show the other list lengths
        rows = rows[rows["k"] == headline["k"]]
    rows = rows.assign(heading=list(map(title, rows["metric"], rows["k"])), name=names_of(rows))
    parts: list[Part] = [
        f"Intervals are 95%, and resample {units}. A gain is relative to a reference, and paired. "
        "Its interval and p-value are adjusted for the number of methods that are compared with "
        "that reference (Bonferroni). Two methods' own intervals can overlap although one is "
        "better: the gain decides. A gain has no interval where the reference's mean may be 0."
    ]
    meanings = [MEANINGS[metric] for metric in rows["metric"].unique() if metric in MEANINGS]
    if meanings:
        parts.append(" ".join(meanings))

    # Sweeps, and variants on the main split, are compared with a main method, and stand beside it.
    is_main = rows["experiment"] == MAIN
    beside_main = rows.loc[rows["reference"].isin(rows.loc[is_main, "name"]), "experiment"]
    with_main = is_main | rows["experiment"].isin(beside_main)
    for protocol in sorted(protocols, key=lambda name: name != headline["protocol"]):
        is_headline, chosen = protocol == headline["protocol"], rows["protocol"] == protocol
        subject, suffix = f"Protocol “{protocol}”", "" if is_headline else f"-{protocol}"
        main = _tables(rows[chosen & with_main], subject, protocols[protocol], suffix)
        others = _tables(rows[chosen & ~with_main], subject, "on other test data", f"{suffix}-more")
        if is_headline:
            main[:1] = [*_unfolded(main[:1]), *_headline_gains(run)]
            others[:1] = _unfolded(others[:1])
        parts += [*main, *others]
    return parts


def tuning(run: RunFolder, trials: pd.DataFrame) -> list[Part]:
    """Each method's best trial, and all of them."""
    metric = title(run.config["tuning"]["metric"], run.manifest["headline"]["k"])
    every = trials.sort_values(["experiment", "method", "trial"])
    return [
        f"The score is {metric} on validation data. The best of many trials flatters a method, "
        "so it is not a figure to cite.",
        Table("Each method's best trial.", best_trials(trials), name="best-trials"),
        Plot("search", "Every trial, and the best so far.", search(trials, metric)),
        Table("Every trial.", every, folded=True, name="trials"),
    ]


def _tables(rows: pd.DataFrame, subject: str, meaning: str, suffix: str) -> list[Table]:
    """The means, the means with intervals, and the gains. `suffix` ends their files' names."""
    if rows.empty:
        return []
    usual = {"experiment": MAIN, "setting": DEFAULT}
    index = [column for column in Key._fields if (rows[column] != usual.get(column)).any()]
    rows = rows.assign(setting=rows["setting"].replace(DEFAULT, ""))
    compared = rows[(rows["reference"] != "") & (rows["reference"] != rows["name"])]
    references = references_of(compared)
    against = references[0] if len(references) == 1 else "the reference that the gains name"

    notes = [f"{subject}: {meaning}.", "The best is in bold."]
    if rows["p"].notna().any():
        notes.append(f"{ABOVE} and {BELOW}: above and below {against} (adjusted p < 0.05).")
    if "list_ndcg" in set(rows["metric"]):  # a table that is copied into a paper must say so
        notes.append(MEANINGS["list_ndcg"])
    means = wide(rows, [mean_text(row) for row in rows.to_dict("records")], index, "heading")
    intervals = with_intervals(rows, index, "heading", digits=4)
    tables = [
        Table(" ".join(notes), means, folded=True, name=f"results{suffix}"),
        Table(f"{subject}, with 95% intervals.", intervals, folded=True, name=f"intervals{suffix}"),
    ]
    if len(compared):
        caption = f"{subject}: the gain over {against}, with its 95% interval."
        if len(references) > 1:
            index, caption = [*index, "reference"], f"{subject}: gains, with 95% intervals."
        texts = [gain_text(row) for row in compared.to_dict("records")]
        gains = wide(compared, texts, index, "heading")
        tables.append(Table(caption, gains, folded=True, name=f"gains{suffix}"))
    return tables


def _unfolded(tables: list[Table]) -> list[Table]:
    return [replace(table, folded=False) for table in tables]


def _headline_gains(run: RunFolder) -> list[Table]:
    rows = headline_rows(run)
    references = references_of(rows)
    if not references or len(rows) < 2:
        return []
    lines = []
    for row in rows.to_dict("records"):
        mean = Cell(mean_text(row), best=row["mean"] == rows["mean"][0], mark=mark(row))
        lines.append(
            {
                "method": row["name"],
                title(row["metric"], row["k"]): mean,
                "reference": row["reference"],
                "gain [95% interval]": "–" if row["reference"] == row["name"] else gain_text(row),
                "adjusted p": p_text(row["p"]),
            }
        )
    table, caption = pd.DataFrame(lines), f"{measure(run)}, and the paired gain"
    if len(references) == 1:
        table, caption = table.drop(columns="reference"), f"{caption} over {references[0]}"
    return [Table(f"{caption}. {usual_ndcg(run)}".strip(), table, name="headline")]
