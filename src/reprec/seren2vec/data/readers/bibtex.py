"""BibTeX and BibLaTeX files."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import bibtexparser
from bibtexparser import model
from bibtexparser.middlewares import names
from pylatexenc import latex2text

from reprec._reading.sources import MAX_LOADED_BYTES, open_text
from reprec._reading.tables import Rows, Table
from reprec.errors import DataError
from reprec.seren2vec.data.readers.bylines import joined
from reprec.seren2vec.data.readers.names import comma_parts, in_order, may_be_two
from reprec.seren2vec.data.readers.papers import year_in

_COLUMNS = ["key", "authors", "year", "title", "venue", "abstract"]
_LATEX = latex2text.LatexNodes2Text()
MAX_GROWTH = 10_000
"""Characters that @string definitions, which can double each other, may add to one field."""

# Entries that the parser sets aside are counted in the intake report instead.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_bibtex(path: Path) -> Table:
    """The entries in `path`. One that cannot be parsed is counted, with its line."""
    with open_text(path, MAX_LOADED_BYTES) as text:
        blocks = bibtexparser.parse_string(text.read(), parse_stack=[]).blocks
    table, strings, entries = Table(str(path)), dict[str, str](), []
    for found in blocks:
        # A repeated key or field sets a block aside, though it has been parsed.
        block = found
        while getattr(block, "ignore_error_block", None):
            block = block.ignore_error_block  # type: ignore[attr-defined]
        line = (found.start_line or 0) + 1
        if isinstance(block, model.String):
            with _limits(path, line):
                strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, model.Entry):
            fields = {field.key.lower(): field.value for field in reversed(block.fields)}
            entries.append((line, block.key, fields))
        elif isinstance(block, model.ParsingFailedBlock) or _is_lost_entry(block):
            table.skip(line, "entries that are not valid BibTeX")
    if not entries:
        raise DataError(f"{path} has no valid BibTeX entry.\n{table.intake}".strip())
    parents = {key.lower(): fields for _, key, fields in entries}

    def rows() -> Rows:
        for line, key, own in entries:
            with _limits(path, line):
                parent = parents.get(_value(own.get("crossref", ""), strings).lower(), {})
                inherited = {k: parent[k] for k in ("year", "date", "booktitle") if k in parent}
                row = _row(key, inherited | own, strings)
            yield line, row

    table.fill(rows(), _COLUMNS)
    table.count_read("entries")
    return table


@contextmanager
def _limits(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise DataError(f"{path}, line {line}: the braces nest too deeply.") from None
    except OverflowError:
        problem = f"@string definitions may add at most {MAX_GROWTH:,} characters to a field"
        raise DataError(f"{path}, line {line}: {problem}.") from None


def _is_lost_entry(block: model.Block) -> bool:
    """Text between entries is a comment, and so is an entry that has lost its @ or its brace."""
    return isinstance(block, model.ImplicitComment) and bool(
        re.search(r"(?m)^ *(@\w+|\w+ *\{[^\s,]+,)", block.comment)
    )


def _row(key: str, fields: dict[str, str], strings: dict[str, str]) -> list[object]:
    def first(*keys: str) -> str:
        return next((_value(fields[name], strings) for name in keys if name in fields), "")

    # Split before decoding, which removes the braces that keep {Barnes and Noble} whole.
    byline = names.split_multiple_persons_names(" ".join(first("author").split()))
    byline = [name for written in byline for name in _people(written)]
    texts = first("title"), first("booktitle", "journal", "journaltitle"), first("abstract")
    return [key, joined(map(_person, byline)), year_in(first("year", "date")), *map(_decode, texts)]


def _value(raw: str, strings: dict[str, str]) -> str:
    """The text of a field: its parts between `#`, each in braces, in quotes or a @string's name."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'\\.|[{}"#]', raw if "#" in raw else ""):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and depth == 0
        if mark[0] == "#" and depth == 0 and not quoted:
            parts.append(raw[start : mark.start()].strip())
            start = mark.end()
    parts.append(raw[start:].strip())
    texts = [x[1:-1] if x.startswith(("{", '"')) else strings.get(x.lower(), x) for x in parts]
    if sum(map(len, texts)) > len(raw) + MAX_GROWTH:
        raise OverflowError
    return "".join(texts)


def _people(name: str) -> list[str]:
    """Bylines typed with ; or with commas alone, where BibTeX wants `and`, are several people."""
    if ";" in name and not re.search(r"\\;|&\w+;|\{[^}]*;", name):
        return name.split(";")
    parts = comma_parts(name) if may_be_two(name) and not name.startswith("{") else []
    return parts if len(parts) > 2 else [name]


@lru_cache(2**16)
def _person(name: str) -> str:
    if all(part.count("{") == part.count("}") for part in name.split(",")):  # no comma in braces
        return _decode(name)
    parts = names.parse_single_name_into_parts(name, strict=False)
    return in_order(_decode(" ".join([*parts.first, *parts.von, *parts.last, *parts.jr])))


@lru_cache(2**12)
def _decode(latex: str) -> str:
    if re.search(r"[\\$~]|--|``|''", latex):
        # In a bibliography, a bare % is no comment and a bare & no column.
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # a command cut short
            return " ".join(_LATEX.latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)).split())
    return " ".join(latex.replace("{", "").replace("}", "").split())
