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
from reprec.seren2vec.data.readers.affiliations import unordered
from reprec.seren2vec.data.readers.list_cells import joined, joined_lists
from reprec.seren2vec.data.readers.names import VERBATIM
from reprec.seren2vec.data.readers.rows import year_in

_COLUMNS = ["key", "doi", "authors", "year", "title", "venue", "abstract", "affiliations"]
_NAME_PARTS = ("given", "prefix", "family", "suffix")
_CORRESPONDING = re.compile(r"\((?:Corresponding|Reprint) Author\)", re.IGNORECASE)
_LATEX = latex2text.LatexNodes2Text()
MAX_GROWTH = 10_000
"""Characters that @string definitions, which can double each other, may add to one field."""

# Entries that the parser sets aside are counted in the intake report instead.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read_bibtex(path: Path, encoding: str) -> Table:
    """The entries in `path`. One that cannot be parsed is counted, with its line."""
    with open_text(path, MAX_LOADED_BYTES, encoding=encoding) as text:
        blocks = bibtexparser.parse_string(_without_comments(text.read()), parse_stack=[]).blocks
    table, strings, entries = Table.of(path), dict[str, str](), []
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
            fields = {_field_name(field.key): field.value for field in reversed(block.fields)}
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


def _without_comments(text: str) -> str:
    """Blank out `%` comments between entries and between fields. In a value, % is a character."""
    if not re.search(r"(?m)(?:^|[,}])[ \t]*%", text):
        return text
    pieces, start, depth, quoted = [], 0, 0, False
    for mark in re.finditer(r'(?m)\\.|^[ \t]*@(?=\w+ *[{(])|[{}"%]', text):
        if mark.start() < start:
            continue
        sign = mark[0][-1] if not mark[0].startswith("\\") else ""
        if sign == "@":  # an entry with a brace too many does not spoil the next
            depth, quoted = 0, False
        elif sign in ("{", "}"):
            depth += 1 if sign == "{" else -1
        elif sign == '"' and depth == 1:
            quoted = not quoted
        elif sign == "%" and depth <= 1 and not quoted and text[mark.start() - 1] in " \t\n,}":
            pieces.append(text[start : mark.start()])
            end = text.find("\n", mark.start())
            start = end if end >= 0 else len(text)
    return "".join([*pieces, text[start:]])


def _field_name(key: str) -> str:
    """Web of Science has written `Early Access Date` and `EarlyAccessDate`."""
    return key.lower().replace(" ", "").replace("-", "")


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
    written = names.split_multiple_persons_names(" ".join(first("author").split()))
    byline = [_person(name) for name in written]
    doi = re.sub(r"[\\{}]", "", first("doi"))
    year = year_in(first("year", "date")) or year_in(first("earlyaccessdate"))
    texts = first("title"), first("booktitle", "journal", "journaltitle"), first("abstract")
    affiliations = _affiliations(first("affiliation", "affiliations"), byline)
    return [key, doi, joined(byline), year, *map(_decode, texts), affiliations]


def _affiliations(latex: str, byline: list[str]) -> str:
    """Web of Science has lines of `Lo, Ada; Li, Bo, Address`. Scopus only lists addresses."""
    if not latex:
        return ""
    places: dict[str, list[str]] = {name: [] for name in byline}
    for line in latex.splitlines():
        if _CORRESPONDING.search(line):
            continue
        *people, last = _decode(line).split("; ")
        parts = last.split(", ")
        for length in (3, 2, 1):  # of the last name, in parts between commas
            if (name := ", ".join(parts[:length])) in places and parts[length:]:
                for person in places.keys() & {*people, name}:
                    places[person].append(parts[length])
                break
    if any(places.values()):
        return joined_lists(places[name] for name in byline)
    return "" if _CORRESPONDING.search(latex) else unordered(_decode(latex).split(";"), len(byline))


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


@lru_cache(2**16)
def _person(name: str) -> str:
    """One entry of a byline. Unless braces or BibLaTeX's keys fix it, it may still be several."""
    if re.match(r"(?:family|given|prefix) *=", name):
        parts = {key.strip(): text for key, _, text in (x.partition("=") for x in name.split(","))}
        return VERBATIM + _decode(" ".join(parts.get(key, "") for key in _NAME_PARTS))
    if not re.search(r"\{[^{}]*(?:[,;&]| and | / )[^{}]*\}", name):
        return _decode(name)
    found = names.parse_single_name_into_parts(name, strict=False)
    return VERBATIM + _decode(" ".join([*found.first, *found.von, *found.last, *found.jr]))


@lru_cache(2**12)
def _decode(latex: str) -> str:
    if re.search(r"[\\$~]|--|``|''", latex):
        # In a bibliography, a bare % is no comment and a bare & no column.
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # a command cut short
            return " ".join(_LATEX.latex_to_text(re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)).split())
    return " ".join(latex.replace("{", "").replace("}", "").split())
