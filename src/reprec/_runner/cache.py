"""Finished jobs on disk, each under a digest of its code and its arguments."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reprec._core import storage
from reprec._runner.outside import is_unchanged
from reprec.errors import DataError

Entry = dict[str, Any]
"""A job's `result` and what it `spent`; if it ran a user's code, also that code's `stamps`."""


@dataclass(frozen=True)
class Cache:
    """A folder that is always safe to delete."""

    folder: Path

    def get(self, key: str) -> Entry | None:
        """The entry, or None if it is absent, fails its checksum, or its code has been edited."""
        try:
            entry = storage.read(self.folder / key)
        except DataError:
            return None
        if "stamps" in entry and not is_unchanged(entry["stamps"]):
            return None
        return entry

    def put(self, key: str, entry: Entry) -> None:
        """Store the entry, whole or not at all."""
        storage.write(self.folder / key, entry)
