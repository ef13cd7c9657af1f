"""Run folders of format 1 (reprec 0.2.0), brought to today's format as they are read."""

import re
from typing import Any

import pandas as pd

from reprec._core.comparison import CELL, GAIN_COLUMNS
from reprec._core.method_key import DEFAULT, MAIN, Key
from reprec._runner.private_paths import without_folders

Tables = dict[str, pd.DataFrame]
_KEY = list(Key._fields)
_AS_GAIN = {"mean": "gain", "low": "gain_low", "high": "gain_high"}
_FOLDERS = re.compile(r"(?<= in )(?:/|[A-Z]:\\).*[/\\]")
"""Before a file's name, in a line such as "100 rows in /home/ada/stars.csv"."""


def from_format_1(manifest: dict[str, Any], tables: Tables) -> dict[str, Any]:
    """Change `tables` in place, and return the new manifest. Format 1 had no p-values."""
    config, data = manifest["config"], manifest["data"]
    if config["paper"] == "lrpncf":
        headline = {"protocol": "full", "metric": "ndcg", "k": config["top_k"][0]}
        _repository_tables(tables, config)
    else:
        headline = {"protocol": "new", "metric": "precision", "k": config["lengths"][0]}
        _collaborator_tables(tables, config)
    results = tables["results"]
    results = results.reindex(columns=results.columns.union(["reference", *GAIN_COLUMNS], False))
    tables["results"] = results.assign(reference=results["reference"].astype("str").fillna(""))
    if "trials" not in tables:
        _check_rows(tables)

    lines = _FOLDERS.sub("", data["summary"]).splitlines()
    intake = [line for line in lines if line.startswith(" ")]
    sentences = [line for line in lines if not line.startswith(" ")]
    data = data | {"summary": "\n".join(lines), "intake": "\n".join(intake)}
    data |= {"description": " ".join(sentences), "split": ""}
    config = {"title": None, "brief": False, "tuning": None} | config
    added = {"config": config, "data": data, "headline": headline, "enough_data": True, "rows": {}}
    return without_folders(manifest | added)


def _check_rows(tables: Tables) -> None:
    """Format 1 kept no count of its rows, but each method's last are as many, under "paper"."""
    last_rows = tables["results"].query("protocol == 'paper'").groupby(_KEY).size()
    if len(last_rows) < len(tables["methods"]) or last_rows.nunique() > 1:
        raise ValueError("results.csv is cut short")


def _repository_tables(tables: Tables, config: dict[str, Any]) -> None:
    """Gains and coverage had tables of their own, and a trial's score was its `ndcg`."""
    results = tables["results"]
    if config["tuning"]:
        config["tuning"] |= {"metric": "ndcg", "then_test": False}
        tables["trials"] = tables["trials"].rename(columns={"ndcg": "score"})
        tables["methods"] = results[_KEY].assign(model=results["method"])
        return
    arms, gains = tables.pop("arms"), tables.pop("gains")
    tables["methods"] = arms[[*_KEY, "model"]]
    coverage = arms[[*_KEY, "k"]].assign(protocol="full", metric="coverage", mean=arms["coverage"])
    results = pd.concat([results, coverage], ignore_index=True)
    if len(gains):
        first = arms[arms["method"] == config["reference"]].drop_duplicates("experiment")
        names = {key[0]: Key(*key).name for key in first[_KEY].to_numpy()}
        gains = gains.assign(k=config["top_k"][0], reference=gains.pop("against").map(names))
        results = results.merge(gains.rename(columns=_AS_GAIN), "left", [*_KEY, *CELL])
    tables["results"] = results


def _collaborator_tables(tables: Tables, config: dict[str, Any]) -> None:
    """`method` was the class and not the label, and a sweep's gains were differences."""
    arms = tables.pop("arms")
    arms["point"] = arms["point"].replace("", DEFAULT)
    names = arms.drop(columns="experiment").drop_duplicates()
    results = tables["results"].merge(names, on=["method", "setting"])
    results["method"], results["setting"] = results.pop("label"), results.pop("point")
    models = [(config["methods"][label] or {}).get("model", label) for label in arms["label"]]
    tables["methods"] = arms[["experiment", "label", "point"]].set_axis(_KEY, axis=1)
    tables["methods"]["model"] = models

    if "gains" in tables:
        gains = tables.pop("gains").rename(columns={"label": "method", "point": "setting"})
        unchanged = results.loc[results["experiment"] == MAIN, ["method", *CELL, "mean"]]
        gains = gains.merge(unchanged.rename(columns={"mean": "unchanged"}))
        unchanged_mean = gains.pop("unchanged")
        for column in _AS_GAIN:
            gains[column] /= unchanged_mean.where(unchanged_mean > 0)
        gains = gains.rename(columns=_AS_GAIN).assign(reference=gains["method"])
        results = results.merge(gains, "left", [*_KEY, *CELL])
    tables["results"] = results
