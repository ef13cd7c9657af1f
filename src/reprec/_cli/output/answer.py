"""What a query gives, in the shape that each kind of output needs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from reprec._cli.terminal import harmless

_OWNERS = ("user", "target")
"""The column that says whose list a row is in, where there are several lists."""


@dataclass(frozen=True)
class Answer:
    """One or more lists, and what they answer."""

    title: str
    lists: pd.DataFrame
    targets: list[str]
    """Whom the lists are for; for a newcomer, whom or what they like."""
    score_meaning: str = ""
    network_around: Callable[[list[str], list[str]], Any] | None = None
    """Gives the co-author graph around targets and listed authors, for a model that has one."""

    def flat(self) -> pd.DataFrame:
        """The lists with plain cells, for a spreadsheet. A score's arithmetic is left to JSON."""
        flat = self.lists.drop(columns="factors", errors="ignore")
        if "titles" in flat:
            flat["titles"] = flat["titles"].map("\n".join).astype("str")
        return flat

    def readable(self) -> pd.DataFrame:
        """The lists as a person reads them: years as a span, and nothing meant for programs."""
        shown = self.flat().drop(columns="reason_kind", errors="ignore")
        if "first_year" in shown:
            spans = map(_span, shown["first_year"], shown.pop("last_year"))
            shown = shown.assign(first_year=list(spans)).rename(columns={"first_year": "active"})
        return shown.assign(score=_to_one_precision(shown["score"]))

    def by_target(self, lists: pd.DataFrame) -> Iterator[tuple[str, list[str], pd.DataFrame]]:
        """Each list of `lists` with its owner's name ("" if it is the only one) and its targets."""
        owner = next((name for name in _OWNERS if name in lists), None)
        if owner is None:
            yield "", self.targets, lists
            return
        for name, rows in lists.groupby(owner, sort=False):
            yield name, [name], rows.drop(columns=owner)


def cell_text(value: Any) -> str:
    """A cell of a table that a person reads."""
    return "" if pd.isna(value) else harmless(str(value))


def _to_one_precision(scores: pd.Series) -> list[str]:
    """The same decimals for all, enough for three digits of a typical score."""
    sizes = scores.abs()
    typical = sizes[(sizes > 0) & (sizes < math.inf)].median()
    decimals = 0 if pd.isna(typical) else max(2 - math.floor(math.log10(typical)), 0)
    return [f"{score:.{decimals}f}" for score in scores]


def _span(first: Any, last: Any) -> str:
    if pd.isna(first):
        return ""
    return str(first) if first == last else f"{first}-{last}"
