"""Progress bars with time remaining, on standard error."""

import multiprocessing
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} elapsed, {remaining} left{postfix}"


def progress(
    label: str, items: Iterable[Any] | None = None, *, total: float | None = None, delay: float = 2
) -> tqdm:
    """A bar over `items`, or one to `update` up to `total`. Quick work never shows one."""
    live = sys.stderr.isatty() or "ipykernel" in sys.modules
    worker = multiprocessing.current_process().name.rpartition("-")[2]
    return tqdm(
        items,
        desc=label,
        total=total,
        bar_format=_FORMAT,
        leave=False,
        delay=delay if live else 10 * delay,
        mininterval=0.2 if live else 30,  # a log file gets an occasional line
        maxinterval=60,
        smoothing=0,
        position=int(worker) if live and worker.isdigit() else None,
    )
