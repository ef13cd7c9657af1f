"""The sections that every report has: the methods compared, or a search for settings."""

import pandas as pd

from reprec._core.method_key import DEFAULT, MAIN, Key
from reprec._core.metric_names import MEANINGS, title
from reprec._runner.figures import search
from reprec._runner.report.opening import headline_rows, measure
from reprec._runner.report.parts import ABOVE, BELOW, Cell, Part, Plot, Table
from reprec._runner.report.wide import gain_text, mark, number, p_text, wide, with_intervals
from reprec._runner.run_folder import RunFolder
from reprec._runner.tuning import best_trials


def comparison(run: RunFolder, protocols: dict[str, str], units: str) -> list[Part]:
    """Every method on every metric. `protocols` explains each; `units` are what is resampled."""
    headline = run.manifest["headline"]
    rows = run.results if run.config["brief"] else run.results[run.results["k"] == headline["k"]]
    rows = rows.assign(heading=list(map(title, rows["metric"], rows["k"])))
    parts: list[Part] = [
        f"Intervals are 95%, and resample {units}. A gain is relative to a reference, on the same "
        "users. Its interval and p-value are adjusted for the number of methods that are compared "
        "with that reference (Bonferroni). Two methods' own intervals can overlap although one is "
        "better: the paired gain decides."
    ]
    explained = [name for name in rows["metric"].unique() if name in MEANINGS]
    if meanings := [MEANINGS[name] for name in explained if name != "list_ndcg"]:
        parts.append(" ".join(meanings))
    for protocol in sorted(protocols, key=lambda name: name != headline["protocol"]):
        chosen, first = rows[rows["protocol"] == protocol], protocol == headline["protocol"]
        if len(chosen):
            means, *details = _tables(chosen, protocol, protocols[protocol], first)
            parts += [means, *(_headline_gains(run) if first else []), *details]
    return parts


def tuning(run: RunFolder, trials: pd.DataFrame) -> list[Part]:
    """Each method's best trial, and all of them."""
    metric = title(run.config["tuning"].get("metric", "ndcg"), run.manifest["headline"]["k"])
    every = trials.sort_values(["experiment", "method", "trial"])
    return [
        f"The score is {metric} on validation data. The best of many trials flatters a method, "
        "so it is not a figure to cite.",
        Table("Each method's best trial.", best_trials(trials), name="best-trials"),
        Plot("search", "Every trial, and the best so far.", search(trials, metric)),
        Table("Every trial.", every, folded=True, name="trials"),
    ]


def _tables(rows: pd.DataFrame, protocol: str, meaning: str, first: bool) -> list[Table]:
    """The means, the means with intervals, and the gains, under one protocol."""
    varying = {"experiment": MAIN, "setting": DEFAULT}
    index = [name for name in Key._fields if (rows[name] != varying.get(name)).any()]
    rows = rows.assign(setting=rows["setting"].replace(DEFAULT, ""))
    references = rows.loc[rows["reference"] != "", "reference"].unique()
    against = references[0] if len(references) == 1 else "its reference"
    legend = "The best is in bold."
    if "list_ndcg" in set(rows["metric"]):  # a table that is copied into a paper must say so
        legend = f"{MEANINGS['list_ndcg']} {legend}"
    if rows["p"].notna().any():
        legend += f" {ABOVE} and {BELOW}: above and below {against} (adjusted p < 0.05)."

    means = wide(rows, [number(mean) for mean in rows["mean"]], index, "heading")
    intervals = with_intervals(rows, index, "heading", 4)
    suffix = "" if first else f"-{protocol}"
    tables = [
        Table(f"Protocol “{protocol}”: {meaning}. {legend}", means, not first, f"results{suffix}"),
        Table(f"Protocol “{protocol}”, with 95% intervals.", intervals, True, f"intervals{suffix}"),
    ]
    compared = rows[(rows["reference"] != "") & ~_is_reference(rows)]
    if len(compared):
        texts = [gain_text(row) for row in compared.to_dict("records")]
        index += [] if len(references) == 1 else ["reference"]
        caption = f"Protocol “{protocol}”: the gain over {against}, with its 95% interval."
        tables.append(
            Table(caption, wide(compared, texts, index, "heading"), True, f"gains{suffix}")
        )
    return tables


def _is_reference(rows: pd.DataFrame) -> pd.Series:
    return (rows["gain"] == 0) & rows["p"].isna() & rows["gain_low"].isna()


def _headline_gains(run: RunFolder) -> list[Table]:
    rows = headline_rows(run)
    if (rows["reference"] == "").all() or len(rows) < 2:
        return []
    lines = []
    for place, row in enumerate(rows.to_dict("records")):
        is_reference = row["reference"] == row["name"]
        lines.append(
            {
                "method": row["name"],
                title(row["metric"], row["k"]): Cell(number(row["mean"]), place == 0, mark(row)),
                "reference": row["reference"],
                "gain [95% interval]": "–" if is_reference else gain_text(row),
                "adjusted p": p_text(row["p"]),
            }
        )
    table, caption = pd.DataFrame(lines), f"{measure(run)}, and the paired gain"
    references = rows.loc[rows["reference"] != "", "reference"].unique()
    if len(references) == 1:
        table, caption = table.drop(columns="reference"), f"{caption} over {references[0]}"
    return [Table(f"{caption}.", table, name="headline")]
