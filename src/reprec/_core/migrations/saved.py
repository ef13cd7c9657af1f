"""What a model's file holds, before any class is built from it."""

from dataclasses import dataclass
from typing import Any


@dataclass
class SavedModel:
    """The `package` and `name` of a model's class, its `settings`, and its `learned` attributes."""

    package: str
    name: str
    settings: dict[str, Any]
    learned: dict[str, Any]
    """Arrays, tables and other plain values; a dataclass is still a `storage.Record`."""
