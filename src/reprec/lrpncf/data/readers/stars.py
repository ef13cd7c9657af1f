"""What the cells of a table of stars mean, and which rows are no stars."""

import numpy as np
import pandas as pd

from reprec._reading import cells, times
from reprec._reading.tables import Table
from reprec.lrpncf.data.readers.github import EVENTS, OTHER_EVENTS
from reprec.lrpncf.data.readers.identity import complete_names
from reprec.lrpncf.data.readers.languages import language_cells

_ACTIONS = {
    # "started" is what GitHub's WatchEvent calls it.
    **dict.fromkeys(["", "star", "stars", "starred", "started", "watch", "watched"], "star"),
    **dict.fromkeys(["fork", "forks", "forked"], "fork"),
    **dict.fromkeys(["contribute", "contributed", "contribution", "commit", "push"], "contribute"),
    "pullrequest": "contribute",
    **{event.lower(): action for event, action in EVENTS.items()},
}
_BOT_MARK = "[bot]"
_UNMARKED_BOTS = ["dependabot", "github-actions", "Copilot"]
"""GitHub's own, which some of its data shows without the mark."""
_YES_OR_NO = {"true": "1", "yes": "1", "false": "0", "no": "0"}
RATINGS = ("rating", "label")


def clean_stars(table: Table, min_rating: float | None) -> pd.DataFrame:
    """The rows in which a person likes a repository, with typed `time`, `position` and `action`."""
    cells.check_nesting(table)
    for name, word in (("user", "user"), ("repo", "repository")):
        table.frame[name] = cells.ids(table, name)
        table.drop(table.frame[name] == "", f"rows without a {word}")
    users = table.frame["user"]
    table.drop(users.str.endswith(_BOT_MARK) | users.isin(_UNMARKED_BOTS), "rows of bots")
    complete_names(table)
    if "action" in table.frame:
        _clean_actions(table)
    _drop_dislikes(table, min_rating)
    if "language" in table.frame:
        table.frame["language"] = language_cells(table.frame["language"])
    for name, read in (("time", times.seconds), ("position", _positions)):
        if name in table.frame:
            table.frame[name] = read(table, name)
            table.intake.noted[f"rows without a {name}"] += int(table.frame[name].isna().sum())
    return table.frame.drop(columns=["event", *RATINGS], errors="ignore")


def _positions(table: Table, name: str) -> pd.Series:
    found = cells.known(table.frame[name])
    positions = cells.whole_numbers(found)
    table.refuse((found != "") & positions.isna(), name, "is not a whole number from 0 up")
    return positions


def _drop_dislikes(table: Table, min_rating: float | None) -> None:
    """A rating or label of 0 or less is no star. `min_rating` is the bar for the first of these."""
    for name in RATINGS:
        if name not in table.frame:
            continue
        ratings = _ratings(table, name)
        if min_rating is not None:
            table.drop(~(ratings >= min_rating), f"rows without a {name} of {min_rating:g} or more")
            min_rating = None
        else:
            table.intake.noted[f"rows without a number as {name}, kept"] += int(
                ratings.isna().sum()
            )
            table.drop(ratings <= 0, f"rows with a {name} of 0 or less")


def _ratings(table: Table, name: str) -> pd.Series:
    """As numbers. A column with none at all, such as labels of issues, is about other things."""
    codes, found = pd.factorize(cells.known(table.frame[name]))
    distinct = (
        pd.Series(found).str.normalize("NFKC").str.lower().replace(_YES_OR_NO).str.replace(",", ".")
    )
    values = cells.numbers(distinct.str.replace("\N{MINUS SIGN}", "-"))
    if values.notna().any():
        wrong = pd.Series((values.isna() & (distinct != "")).to_numpy()[codes], table.frame.index)
        advice = f'is not a number. To leave the column unread, pass --column {name}=""'
        table.refuse(wrong, name, advice)
    return pd.Series(values.to_numpy(np.float64)[codes], table.frame.index)


def _clean_actions(table: Table) -> None:
    found = _action_words(table.frame["action"])
    if "event" in table.frame:  # GH Archive's type, beside a payload's action such as "opened"
        events = _action_words(table.frame["event"])
        found = found.mask(events.str.endswith("event"), events)
    actions = found.map(_ACTIONS).astype("str")
    other_event = actions.isna() & found.str.endswith("event")
    names_an_action = other_event | (actions.notna() & (found != ""))
    header = table.headers.get("action", "action")
    if header.strip().lower() == "type" and not names_an_action.any():
        table.intake.noted[f"rows whose {header!r} was not read: it names no action"] += len(found)
        del table.frame["action"]
        return
    advice = "is not star, fork or contribute. To leave the column unread, pass --column action="
    table.refuse(actions.isna() & ~other_event, "action", f'{advice}""')
    table.intake.noted["rows without an action, taken as stars"] += int((found == "").sum())
    table.frame["action"] = actions
    table.drop(other_event, OTHER_EVENTS)


def _action_words(column: pd.Series) -> pd.Series:
    return cells.known(column).str.lower().str.replace(r"[ _-]", "", regex=True)
