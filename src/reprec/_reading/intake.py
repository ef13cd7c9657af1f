"""The account of what was read, merged and dropped, and why."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Intake:
    """No row leaves the data without being counted here. `str` gives the report."""

    read: Counter[str] = field(default_factory=Counter)
    """Rows or records found in each source."""
    merged: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    noted: Counter[str] = field(default_factory=Counter)
    """Rows that are kept, but of which a user should know."""

    def __add__(self, other: "Intake") -> "Intake":
        return Intake(*(vars(self)[name] + counts for name, counts in vars(other).items()))

    def __str__(self) -> str:
        return "\n".join(
            f"  {name:<8}{count:>11,}  {reason}"
            for name, counts in vars(self).items()
            for reason, count in counts.items()
            if count
        )
