"""What a corpus says of each author, and which authors a query's filters let through."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from reprec._core.ids import Ids, Vocabulary, as_ids
from reprec._core.lookup import Lookup
from reprec._core.storage import storable
from reprec.errors import ConfigError
from reprec.seren2vec.data.corpus import Corpus


@storable("seren2vec.Facts")
@dataclass(frozen=True, eq=False)
class Facts:
    """A row for each author. What the data did not say is None."""

    papers: NDArray[np.int32] | None
    first_year: NDArray[np.int32] | None
    last_year: NDArray[np.int32] | None
    institutions: Vocabulary | None
    affiliations: sparse.csr_array | None
    """Authors × institutions. The largest in a row is the one given most in the latest year."""
    large_teams: sparse.csr_array
    """Authors × the papers with too many authors to add ties: 1 where the author wrote it."""
    spellings: dict[str, str]
    """Each other spelling that was read, and the author whom it names."""

    @classmethod
    def of(cls, corpus: Corpus, max_authors: int) -> "Facts":
        """The facts of `corpus`. A bare graph, whose "papers" are edges of year 0, has few."""
        bylines, years = corpus.bylines, corpus.papers["year"].to_numpy(np.int32)
        sizes = np.diff(bylines.indptr)
        papers = first_year = last_year = None
        if years.any():
            by_author = pd.Series(np.repeat(years, sizes)).groupby(bylines.indices)
            papers, first_year, last_year = (
                by_author.agg(summary).to_numpy(np.int32) for summary in ("size", "min", "max")
            )
        has_institutions = len(corpus.affiliations) > 0
        return cls(
            papers,
            first_year,
            last_year,
            corpus.institutions if has_institutions else None,
            _affiliations(corpus) if has_institutions else None,
            bylines[sizes > max_authors].sign().astype(np.float32).T.tocsr(),
            dict(corpus.spellings),
        )

    def table(self, authors: NDArray[np.integer]) -> pd.DataFrame:
        """`papers`, `first_year`, `last_year` and `institution` of `authors`, as far as known."""
        known = {"papers": self.papers, "first_year": self.first_year, "last_year": self.last_year}
        table = pd.DataFrame(index=range(len(authors)))
        for name, values in known.items():
            if values is not None:
                table[name] = values[authors].astype(np.int64)
        if self.institutions is not None and self.affiliations is not None:
            own = self.affiliations[authors]
            latest = self.institutions.names[own.argmax(axis=1)] if len(authors) else []
            table["institution"] = pd.array(np.where(np.diff(own.indptr), latest, ""), dtype="str")
        return table

    def team_mates(self, authors: NDArray[np.int64]) -> sparse.csr_array:
        """`authors` × all authors: above 0 for those who share a paper that added no ties."""
        if not self.large_teams.nnz:
            return sparse.csr_array((len(authors), self.large_teams.shape[0]), dtype=np.float32)
        return self.large_teams[authors] @ self._team_members

    def passing(
        self,
        other_institution: bool | Ids,
        active_since: int | None,
        min_papers: int | None,
        max_papers: int | None,
    ) -> NDArray[np.bool_]:
        """For each author, whether they pass the filters that do not depend on the target."""
        passing = np.ones(self.large_teams.shape[0], bool)
        if active_since is not None:
            last_year = _served(self.last_year, "active_since", active_since)
            if active_since > last_year.max():
                raise ConfigError(
                    f"Nobody is active since {active_since}: the model's papers end in "
                    f"{last_year.max()}."
                )
            passing &= last_year >= active_since
        if min_papers is not None:
            passing &= _served(self.papers, "min_papers", min_papers) >= min_papers
        if max_papers is not None:
            passing &= _served(self.papers, "max_papers", max_papers) <= max_papers
        if min_papers is not None and max_papers is not None and min_papers > max_papers:
            raise ConfigError(f"min_papers, {min_papers}, is above max_papers, {max_papers}.")
        if other_institution:
            # Someone whose institution is not known cannot be shown to be at another one.
            passing &= np.diff(self._staff_and_names[0].indptr) > 0
        if other_institution and other_institution is not True:
            affiliations, names = self._staff_and_names
            passing &= affiliations[:, names.rows(as_ids(other_institution))].sum(axis=1) == 0
        return passing

    def colleagues(self, targets: NDArray[np.int64]) -> sparse.csr_array:
        """`targets` × all authors: above 0 for those who ever gave one of their institutions."""
        return self._staff_and_names[0][targets] @ self._staff

    def with_institution(self, targets: NDArray[np.int64], names: Vocabulary) -> NDArray[np.int64]:
        """The `targets` for whom "another institution" has a meaning. The rest are reported."""
        known = np.diff(self._staff_and_names[0].indptr)[targets] > 0
        if known.all():
            return targets
        first, others = names.names[targets[~known][0]], int((~known).sum()) - 1
        who = f"{first!r} and {others:,} more" if others else repr(first)
        if not known.any():
            raise ConfigError(
                f"other_institution cannot be applied: no paper gives an institution for {who}. "
                "Name the institution to leave out instead."
            )
        warnings.warn(f"No list for {who}: no paper gives their institution.", stacklevel=3)
        return targets[known]

    @cached_property
    def _team_members(self) -> sparse.csr_array:
        return self.large_teams.T.tocsr()

    @cached_property
    def _staff(self) -> sparse.csr_array:
        return self._staff_and_names[0].T.tocsr()

    @cached_property
    def _staff_and_names(self) -> tuple[sparse.csr_array, Lookup]:
        if self.institutions is None or self.affiliations is None:
            raise ConfigError(
                "This model cannot filter by institution: it holds none. Fit it on papers that "
                "give affiliations. A model that reprec 0.2.0 saved must be fitted again."
            )
        staff = np.bincount(self.affiliations.indices, minlength=len(self.institutions))
        return self.affiliations, Lookup(self.institutions, "institution", staff)


def _served(fact: NDArray[np.int32] | None, option: str, value: object) -> NDArray[np.int32]:
    """The `fact` that a filter needs, once the filter's `value` is checked."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 0:
        raise ConfigError(f"{option} must be a whole number of at least 0, not {value!r}.")
    if fact is None:
        raise ConfigError(
            f"This model cannot apply {option}: it holds no counts or years of papers. Fit it on "
            "papers and not a bare graph. A model that reprec 0.2.0 saved must be fitted again."
        )
    return fact


def _affiliations(corpus: Corpus) -> sparse.csr_array:
    """Authors × institutions: a rank by the last year it was given, then by how often."""
    given = corpus.affiliations
    given = given.assign(year=corpus.papers["year"].to_numpy()[given["paper"]])
    summary = given.groupby(["author", "institution"])["year"].agg(["max", "size"]).reset_index()
    rank = summary.groupby(["max", "size"]).ngroup().to_numpy(np.float32) + 1
    shape = len(corpus.authors), len(corpus.institutions)
    return sparse.csr_array((rank, (summary["author"], summary["institution"])), shape)
