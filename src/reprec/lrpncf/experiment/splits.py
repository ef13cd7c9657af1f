"""From a config's `split` to the splits themselves, and to a sentence that says what they are."""

from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.comparison import MIN_USERS
from reprec._core.storage import storable
from reprec.errors import DataError
from reprec.lrpncf.data.interactions import Interactions, Split
from reprec.lrpncf.experiment.config import HoldOut

_TEST_SHARE = 0.2
"""Of the pairs, the newest that an automatic time cut tests on: the usual 80 to 20."""
_DAY = 86_400
_DAYS_TO_ROUND = 100
"""Over a span this long, moving a cut to midnight changes little, and it is easier to cite."""


@storable("lrpncf.LeakedProfiles")
@dataclass(frozen=True, eq=False, repr=False)
class LeakedProfiles(Interactions):
    """A control: training pairs, with language profiles that have seen the held-out pairs."""

    profiles: sparse.csr_array = field(kw_only=True)

    @property
    def user_languages(self) -> sparse.csr_array:
        return self.profiles


def soundest(data: Interactions, hold_out: HoldOut) -> tuple[HoldOut, str]:
    """`hold_out` with "auto" and the date of a cut settled, and why there is no cut, if so."""
    if hold_out.hold_out == "time" and hold_out.cut is None:
        if "time" not in data.pairs:
            raise DataError(
                "A time cut needs a time on every row. Hold out the newest star instead."
            )
        return hold_out.model_copy(update={"cut": _late_moment(data)}), ""
    if hold_out.hold_out != "auto":
        return hold_out, ""
    if "time" not in data.pairs:
        reason = "The data has no times"
    elif data.pairs["time"].isna().any():
        reason = "Some rows have no time"
    else:
        by_time = hold_out.model_copy(update={"hold_out": "time", "cut": _late_moment(data)})
        try:
            if _tested_users(_split(data, by_time, 0)) >= MIN_USERS:
                return by_time, ""
        except DataError:  # nobody has stars on both sides of the cut
            pass
        reason = f"Under {MIN_USERS} users have stars on both sides of a late date"
    has_order = data.ordered and data.pairs["position"].max() > 0
    kind = "newest" if has_order else "random"
    return hold_out.model_copy(update={"hold_out": kind}), f"{reason}, so there is no time cut."


def make_splits(data: Interactions, hold_out: HoldOut) -> list[Split]:
    """One split for each seed of `hold_out`, which is not "auto"."""
    return [_split(data, hold_out, seed) for seed in hold_out.seed]


def with_languages(split: Split, data: Interactions, languages: str) -> Split:
    """`split`, or a control of it in which the languages are "shuffled" or "leaked"."""
    if languages == "shuffled":
        dealt = np.random.default_rng(split.seed).permutation(len(data.repos))
        return replace(split, train=replace(split.train, repo_languages=data.repo_languages[dealt]))
    if languages == "leaked":
        parts = {part.name: getattr(split.train, part.name) for part in fields(split.train)}
        return replace(split, train=LeakedProfiles(**parts, profiles=data.user_languages))
    return split


def describe(hold_out: HoldOut, split: Split) -> str:
    """What was held out, for a reader who knows nothing of the run."""
    if hold_out.hold_out == "time":
        end = f"until {hold_out.until}" if hold_out.until else "on"
        text = (
            f"A time cut: models learn from before {hold_out.cut}, and are tested from then {end}."
        )
    elif hold_out.hold_out == "newest":
        text = "Each user's newest star is held out; other users' later stars remain in training."
    else:
        text = "A random star of each user is held out."
    tested, users = _tested_users(split), len(split.train.users)
    text += f" That tests {tested:,} of the {users:,} users."
    if hold_out.hold_out == "time" and tested < users / 2:
        text += _why_so_few(split)
    if len(hold_out.seed) > 1:
        text += f" Each user's results are averaged over {len(hold_out.seed)} splits"
        text += (
            "." if hold_out.hold_out == "random" else ", which differ only where times are tied."
        )
    if hold_out.part == "validation":
        text += " The results are on validation pairs."
    if not hold_out.keep_order:
        text += " No model sees the order."
    return text


def _why_so_few(split: Split) -> str:
    """Many people rate all at once when they join, so that few are on both sides of any date."""
    newcomers = int((~_has_pairs(split.train) & _has_pairs(split.test)).sum())
    text = " The others have too few stars on one side of the cut"
    if newcomers:
        text += f" ({newcomers:,} only came after it)"
    return f"{text}; the split `newest` tests nearly everyone."


def _split(data: Interactions, hold_out: HoldOut, seed: int) -> Split:
    if hold_out.hold_out == "time":
        split = data.cut_at(
            hold_out.cut, seed, until=hold_out.until, min_history=hold_out.min_history
        )
    else:
        split = data.leave_one_out(seed, newest=hold_out.hold_out == "newest")
    if hold_out.part == "validation":
        split = split.for_validation()
    return split if hold_out.keep_order else split.without_order()


def _late_moment(data: Interactions) -> str:
    times = data.pairs["time"]
    moment = pd.Timestamp(int(times.quantile(1 - _TEST_SHARE, "higher")), unit="s")
    if times.quantile(0.9) - times.quantile(0.1) >= _DAYS_TO_ROUND * _DAY:
        return f"{moment:%Y-%m-%d}"
    return f"{moment:%Y-%m-%d %H:%M:%S}"


def _tested_users(split: Split) -> int:
    return int((_has_pairs(split.train) & _has_pairs(split.test)).sum())


def _has_pairs(part: Interactions) -> NDArray[np.bool_]:
    return np.diff(part.matrix.indptr) > 0
