"""A `RepoRanker` of format 1, as today's model with one aim and today's shortcuts turned off.

It had a row for every repository in each signal, heard every peer, read every stargazer's list,
and took no votes from its signals. Inputs that the network has gained since get the weight 0.
"""

from typing import Any

import numpy as np
from scipy import sparse

from reprec._core.migrations.saved import SavedModel
from reprec._core.storage import Record

_TAG_SIGNALS = ("language", "owner", "name")
_EVERY_STARGAZER = 10**15
_BASE_INPUTS = 5
_INPUTS_ADDED = {"base": 1, "timeline": 22, **dict.fromkeys(_TAG_SIGNALS, 1)}
"""In format 2, after those that the signal had."""


def as_its_one_aim(saved: SavedModel) -> None:
    """Keep what it predicted, and its lists and scores."""
    learned = saved.learned
    old, network = learned["signals_"].fields, learned.pop("network_")
    lists, signals = old["lists"], old["fitted"]
    forecast = lists.fields.pop("forecast")
    if network is not None:
        _add_inputs(network.fields, _input_counts(signals, forecast))
    for name, signal in signals.items():
        _update_signal(name, signal, lists.fields)
    aim = {
        "forecast": forecast,
        "signals": list(signals),
        "voters": [],
        "peers": len(lists.fields["starts"]) - 1,
        "newcomer_depth": 1,
        "network": network,
        "in_shares": False,
    }
    name = "next" if forecast else learned.get("aim_", "missing")
    learned.update(lists_=lists, signals_=signals, aim_=name)
    learned["aims_"] = {name: Record("lrpncf.Aim", aim)}
    if saved.settings["predict"] != name or name == "either":
        saved.settings["predict"] = "auto"


def _input_counts(signals: dict[str, Record], forecast: bool) -> dict[str, int]:
    """How many inputs each signal gave the network, in their order."""
    views = 3 if forecast else 1
    counts = {"ease": min(views, 2) + 1, "pncf": 1, "fashion": 2, "timeline": 11}
    counts |= dict.fromkeys(_TAG_SIGNALS, views + 1)
    if "ials" in signals:
        counts["ials"] = (views + 4) * len(signals["ials"].fields["vectors"])
    if "sequence" in signals:
        counts["sequence"] = len(signals["sequence"].fields["half_lives"])
    return {"base": _BASE_INPUTS} | {name: counts[name] for name in signals}


def _add_inputs(network: dict[str, Any], counts: dict[str, int]) -> None:
    ends = np.cumsum(list(counts.values()))
    places = np.repeat(ends, [_INPUTS_ADDED.get(name, 0) for name in counts])
    for field in "direct", "hidden":
        network[field] = np.insert(network[field], places, 0, axis=-1)


def _update_signal(name: str, signal: Record, lists: dict[str, Any]) -> None:
    fields, own_rows = signal.fields, np.arange(lists["catalogue"], dtype=np.int32)
    if name in _TAG_SIGNALS:
        fields["leaders"] = sparse.csr_array(fields["tags"].shape[::-1], dtype=np.float32)
    elif name == "ials":
        fields.update(rows=own_rows, vectors=[_with_zero_row(each) for each in fields["vectors"]])
    elif name == "timeline":
        fields.update(rows=own_rows, counts=_with_zero_row(fields["counts"]))
        fields["clock"] = np.zeros(len(lists["repos"]), np.float32)
        fields["bursts"] = np.zeros((2, len(fields["counts"])), np.float32)
    elif name == "sequence":
        channels = {
            "half_lives": fields["half_lives"],
            "by_offset": fields["by_distance"],
            "trusts": fields["by_likeness"],
            "visits": _EVERY_STARGAZER,
        }
        signal.fields = dict.fromkeys(
            ("for_next", "for_missing"), Record("lrpncf.Channels", channels)
        )


def _with_zero_row(table: np.ndarray) -> np.ndarray:
    return np.pad(table, [(0, 1), (0, 0)])
