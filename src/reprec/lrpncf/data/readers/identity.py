"""Which repository a name means: one name may have many owners, and one repository many names."""

import pandas as pd

from reprec._reading import cells
from reprec._reading.intake import Intake
from reprec._reading.tables import Table

_FEW_RENAMES = 20
"""Past this, ids that rename most repositories are row numbers or the like, not GitHub's ids."""
_FEW_MOVES = 1
"""A rename changes the owner or the name. Past this, ids that mostly change both are not GitHub's:
each file has numbered its own repositories, or one number stands for all that are unknown."""


def complete_names(table: Table) -> None:
    """Many people own a `dotfiles`: join a bare name to its owner, or refuse to merge namesakes."""
    frame = table.frame
    if "owner" in frame and (bare := ~frame["repo"].str.contains(r"/|^\d+$")).any():
        owners = cells.text(frame["owner"][bare])
        frame.loc[bare, "repo"] = (owners + "/").where(owners != "", "") + frame["repo"][bare]
    if "repo_id" in frame:
        frame["repo_id"] = cells.known(frame["repo_id"]).replace("", None)
        bare = frame[~frame["repo"].str.contains("/")]
        header = table.headers.get("repo_id")
        advice = f"has several ids. Write it as owner/name, or pass --column repo={header}"
        table.refuse(bare.groupby("repo")["repo_id"].transform("nunique") > 1, "repo", advice)
    table.frame = frame.drop(columns="owner", errors="ignore")


def follow_renames(stars: pd.DataFrame, intake: Intake) -> dict[str, str]:
    """Give the rows of each `repo_id` its latest name. Returns the names now out of use."""
    if "repo_id" not in stars:
        return {}
    named = stars.reindex(columns=["repo_id", "repo", "time"])
    names = (
        named.groupby(["repo_id", "repo"], sort=False)["time"].agg(["max", "size"]).reset_index()
    )
    changed = names[names.duplicated("repo_id", keep=False) & names["repo"].str.contains("/")]
    # Without times, the commonest name is taken.
    changed = changed.sort_values(["max", "size", "repo"], na_position="first")
    latest = changed.drop_duplicates("repo_id", keep="last").set_index("repo_id")["repo"]
    earlier = changed[changed.duplicated("repo_id", keep="last")]
    if earlier.empty:
        return {}
    renames_most = len(earlier) > _FEW_RENAMES and 2 * len(changed) > len(names)
    moves = sum(map(_changes_both_parts, earlier["repo"], earlier["repo_id"].map(latest)))
    if renames_most or moves > max(_FEW_MOVES, len(earlier) / 2):
        intake.noted["repository ids with several names, too many to be renames"] += len(latest)
        return {}
    intake.merged["earlier names of a renamed repository"] += len(earlier)
    stars["repo"] = stars["repo_id"].map(latest).fillna(stars["repo"])

    # A name that another repository has taken since stays that one's.
    gone = earlier[earlier["repo"].isin(names["repo"].drop_duplicates(keep=False))]
    renames = dict(zip(gone["repo"], gone["repo_id"].map(latest), strict=True))
    stars["repo"] = renamed(stars["repo"], renames)
    return renames


def _changes_both_parts(earlier: str, later: str) -> bool:
    return set(earlier.lower().split("/")).isdisjoint(later.lower().split("/"))


def renamed(repos: pd.Series, renames: dict[str, str]) -> pd.Series:
    """`repos` with each earlier name replaced by the latest."""
    earlier = repos.isin(list(renames))
    return repos.mask(earlier, repos[earlier].map(renames)) if earlier.any() else repos
