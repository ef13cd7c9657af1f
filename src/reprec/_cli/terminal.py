"""Printing users' text, so that it stays text in a terminal, a spreadsheet or a JSON parser."""

import io
import json
import re
import sys
from contextlib import suppress
from typing import Any

# What a terminal would obey, what would turn the rest of a line from right to left, and what XML
# cannot hold.
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def harmless(text: str) -> str:
    r"""`text` with its control characters spelled out.

    >>> print(harmless("a\tb\x1b[2J"))
    a\tb\x1b[2J
    """
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def harmless_lines(text: str) -> str:
    """As `harmless`, but line breaks stay."""
    return "\n".join(map(harmless, text.split("\n")))


def say(text: str) -> None:
    """Print a result on standard output."""
    print(harmless_lines(text), flush=True)


def note(text: str) -> None:
    """Tell the user something on standard error, apart from the results."""
    print(harmless_lines(text), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Print JSON in plain ASCII, from which any parser gets every id back exactly."""
    print(json.dumps(value, indent=2, allow_nan=False), flush=True)


def prepare_stdout() -> None:
    """Print what the terminal's encoding lacks as escapes, and never lose the end of the output."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    # Under PYTHONUNBUFFERED a short write, as to a full disk, would pass without an error.
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        buffered = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115
        sys.stdout = io.TextIOWrapper(buffered, sys.stdout.encoding, line_buffering=True)
    sys.stdout.reconfigure(errors="backslashreplace")


def abandon_stdout_if_broken() -> None:
    """Python would otherwise fail on it again at exit, with a second message."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
