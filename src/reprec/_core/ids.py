"""String ids and their row numbers."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from reprec.errors import UnknownIdError, did_you_mean

Ids = str | Iterable[str]
_LABELS_SHOWN = 60
"""Known languages or areas that an error lists: about five lines."""


def is_many(values: object) -> TypeGuard[Iterable[Any]]:
    """Whether `values` is a collection; a string is one value, never a sequence of letters."""
    return isinstance(values, Iterable) and not isinstance(values, str)


def as_id(value: object) -> str:
    """The id that `value` names: its text, with accents composed (NFC)."""
    return unicodedata.normalize("NFC", str(value))


def as_ids(values: object) -> list[str]:
    """No id, one or many as a list."""
    if values is None:
        return []
    return [as_id(value) for value in values] if is_many(values) else [as_id(values)]


class Vocabulary:
    """Distinct ids in a fixed order. `kind` ("user", "author") words the errors.

    >>> repos = Vocabulary(["a/b", "c/d"], "repository")
    >>> repos.rows(["c/d"]).tolist(), repos.names[0]
    ([1], 'a/b')
    """

    def __init__(self, names: Iterable[str], kind: str) -> None:
        self.names: NDArray[np.object_] = np.array(list(names), dtype=object)
        self.kind = kind

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return as_id(name) in self._rows

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and np.array_equal(self.names, other.names)

    def __repr__(self) -> str:
        return f"Vocabulary({len(self):,} {self.kind} ids)"

    def find(self, names: object) -> NDArray[np.int64]:
        """The row of each id, or -1 for an unknown one."""
        return np.array([self._rows.get(name, -1) for name in as_ids(names)], dtype=np.int64)

    def labels(self, names: object) -> NDArray[np.int64]:
        """As `rows`, for labels such as languages and areas, whose letter case does not matter."""
        spelling = {name.casefold(): name for name in self}
        names = [x if x in self else spelling.get(x.casefold(), x) for x in as_ids(names)]
        for name in names:
            if name not in self:
                known = ", ".join(self.names[:_LABELS_SHOWN])
                more = ", ..." if len(self) > _LABELS_SHOWN else "."
                raise UnknownIdError(
                    f"Unknown {self.kind} {name!r}.{did_you_mean(name, self)} Known: {known}{more}"
                )
        return self.find(names)

    def rows(self, names: object) -> NDArray[np.int64]:
        """The row of each id. An unknown one raises, with its near matches."""
        names = as_ids(names)
        rows = self.find(names)
        if (rows < 0).any():
            name = names[int(np.argmin(rows))]
            raise UnknownIdError(f"Unknown {self.kind} {name!r}.{did_you_mean(name, self)}")
        return rows
