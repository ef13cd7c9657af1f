"""The strong baselines that `reprec evaluate repos` runs, and the spaces that tune them.

The ranges are wide, to hold the best settings on small and on large data. PopN has none.
"""

from typing import Any

BASELINES: dict[str, dict[str, Any]] = {
    "RecentKNN": {
        "half_life": {"low": 1, "high": 1000},
        "history_half_life": {"low": 0.5, "high": 100},
        "trend_half_life": {"low": 0.1, "high": 100},
        "trend_power": {"low": 0, "high": 1, "log": False},
    },
    "EASE": {"l2": {"low": 5, "high": 10_000}},
    "IALS": {
        "dim": {"choices": [16, 32, 64, 128, 256]},
        "l2": {"low": 1, "high": 300},
        "confidence": {"low": 1, "high": 40},
    },
    "ItemKNN": {
        "neighbours": {"choices": [20, 100, 300, 1000]},
        "shrink": {"low": 0.5, "high": 200},
        "asymmetry": {"low": 0.2, "high": 1, "log": False},
    },
    "Trending": {
        "half_life": {"low": 0.1, "high": 1000},
        "half_life_days": {"low": 1, "high": 1000},
    },
    "PopN": {},
}
