"""An identity is an author id or, for names without one, the normal form of the name."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from reprec.seren2vec.data.readers.matching import Words, fullness


@dataclass(frozen=True)
class Identity:
    """What is needed to compare one identity with another."""

    name: str
    words: Words
    id: str
    authority: str
    """Who vouches that this is one person, and not that authority's other people; or ""."""

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """Higher for what says more about who is meant."""
        accents = not self.name.isascii()
        return bool(self.authority), fullness(self.words), accents, self.name, self.id


def settled_keys(forms: pd.DataFrame) -> pd.Series:
    """Each form's key, once the other names have settled what one name leaves open."""
    keys, others = forms["key"], forms["other_key"]
    # `JO SMITH` is whichever of Jo Smith and J. O. Smith the papers have; if both, neither.
    doubtful = others != ""
    if doubtful.any():
        sure = keys[~doubtful]
        as_initials, as_word = doubtful & others.isin(sure), keys.isin(sure)
        keys = keys.mask(as_initials, others).mask(as_initials & as_word, forms["name"])
    # DBLP has told `JongWon Kim` from `Jongwon Kim`.
    exact = pd.DataFrame({"key": keys, "name": forms["name"]})[forms["from_dblp"]]
    exact = exact[exact["key"].duplicated(keep=False)].drop_duplicates()
    contested = exact["name"][exact["key"].duplicated(keep=False)]
    return (
        keys.mask(forms["name"].isin(contested), "\1" + forms["name"]) if len(contested) else keys
    )


def commonest_names(forms: pd.DataFrame) -> pd.DataFrame:
    """One row for each identity. A name in capitals is taken only if there is no other."""
    several = forms["identity"].duplicated(keep=False)
    spellings = forms[several]
    spellings = spellings.assign(
        named=spellings["name"] != "",
        mixed_case=~spellings["name"].str.contains(r"\p{Lu}{3}") & ~spellings["name"].str.isupper(),
        count=spellings.groupby(["identity", "name"])["count"].transform("sum"),
        length=spellings["name"].str.len(),
    )
    best_first = ["named", "from_dblp", "mixed_case", "count", "length", "name", "compared"]
    spellings = spellings.sort_values(best_first, ascending=[False] * 5 + [True] * 2)
    table = pd.concat([forms[~several], spellings.drop_duplicates("identity")])
    return table.set_index("identity").sort_index()[["name", "compared", "id", "from_dblp"]]
