"""Time reprec beside its peers, check that quality is equal, and print ratios and peak memory."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import collaborators
import pandas as pd
import repos
from harness import CPU_TIME, Options, compare

from reprec.errors import ReprecError

STEPS = {step.name: step for step in (*collaborators.STEPS, *repos.STEPS)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--steps", nargs="+", choices=STEPS, default=[k for k, s in STEPS.items() if s.default])
    add("--threads", nargs="+", type=int, default=[1, 2])
    add("--papers", type=Path, help="any file of papers (default: the dblp data set)")
    add("--train", nargs=2, type=int, default=(2010, 2012), metavar="YEAR")
    add("--test", nargs=2, type=int, default=(2013, 2015), metavar="YEAR")
    add("--dim", type=int, default=208, help="skip-gram dimension")
    add("--walks", type=int, default=10, help="walks a node that skip-gram is timed on")
    add("--stars", type=Path, help="any file of stars (default: the paper-sized github slice)")
    add("--languages", type=Path)
    add("--cpu-time", action="store_true", help="on a busy machine: processor time, on one thread")
    add("--keep", type=Path, help="a folder that keeps slow peers' results for the same data")
    given = vars(parser.parse_args())
    steps, thread_counts, rows = given.pop("steps"), given.pop("threads"), []
    if given.pop("cpu_time"):
        os.environ[CPU_TIME], thread_counts = "1", [1]
    keep = given.pop("keep")
    with tempfile.TemporaryDirectory() as scratch:
        options = Options(**given, scratch=keep or Path(scratch))
        options.scratch.mkdir(parents=True, exist_ok=True)
        for name in steps:
            for threads in thread_counts:
                rows.append(compare(STEPS[name], options, threads))
                print(f"{name}, {threads} thread(s): {rows[-1]['ratio']:.1f}x", file=sys.stderr)
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format))
    return 0 if all(row["equal"] for row in rows) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ReprecError as error:
        sys.exit(str(error))
