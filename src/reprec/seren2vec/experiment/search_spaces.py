"""The strong baselines that `reprec evaluate collaborators` runs, and the spaces that tune them.

The ranges are wide, to hold the best settings in any field. AdamicAdar has none.
"""

from typing import Any

BASELINES: dict[str, dict[str, Any]] = {
    "RecentRWR": {
        "restart": {"low": 0.05, "high": 0.9},
        "half_life": {"low": 0.5, "high": 10},
        "sharing": {"low": 0, "high": 1.5, "log": False},
        "output_power": {"low": 0, "high": 1, "log": False},
    },
    "RWR": {"restart": {"low": 0.05, "high": 0.9}},
    "AdamicAdar": {},
}
