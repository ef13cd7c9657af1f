"""A report's tables as LaTeX, which compiles under any engine with only the booktabs package."""

import re
from collections.abc import Iterable

from pylatexenc.latexencode import unicode_to_latex

from reprec._runner.report.parts import Cell, Table

_ROWS_ON_A_PAGE = 36
"""A float cannot break, so a longer table continues in another."""
_WRAPPED_FROM = 45
"""A column with an entry of more characters than this is prose, and wraps."""
_SMALL_FROM = 75
"""About this many characters fit a page's width at the normal size."""
_REPLACED = {"|": r"\textbar{}", "−": "--", "↑": r"$\uparrow$", "↓": r"$\downarrow$", '"': "''"}
_ALWAYS_DEFINED = re.compile(
    r"[cvuHrdbijlLoO]|ss|ae|AE|oe|OE|aa|AA|ensuremath|alpha|beta|gamma|text(backslash|ascii"
    r"(tilde|circum)|e[nm]dash|quote(dbl)?(left|right)|times|section|degree|ellipsis)"
)
"""The commands that need no package and no other font encoding."""


def escape(text: str) -> str:
    r"""`text` as LaTeX. A character that the default fonts lack is written as its code point.

    >>> print(escape("my_model & 100% Zoë 李"))
    my\_model \& 100\% Zo{\"e} U+674E
    """
    return "".join(_escape_character(character) for character in text)


def table_source(table: Table, name: str, mark: str = "") -> str:
    """One or more `table` floats, labelled `tab:<name>`. `mark` opens the caption."""
    header, rows = [Cell(str(column)) for column in table.frame.columns], table.rows
    widths = [max(len(cell.text) for cell in column) for column in zip(header, *rows, strict=True)]
    columns = "".join(r"p{0.3\linewidth}" if width > _WRAPPED_FROM else "l" for width in widths)
    is_wide = sum(widths) + 2 * len(widths) > _SMALL_FROM
    caption = escape(f"{mark}. {table.caption}" if mark else table.caption)

    lines = [r"% Needs \usepackage{booktabs}."]
    for start in range(0, max(len(rows), 1), _ROWS_ON_A_PAGE):
        lines += [r"\begin{table}[htbp]", r"\centering"]
        if is_wide:
            lines.append(r"\scriptsize\setlength{\tabcolsep}{3pt}")
        if start == 0:
            lines += [rf"\caption{{{caption}}}", rf"\label{{tab:{name}}}", r"\smallskip"]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", _row(header), r"\midrule"]
        tabular += [_row(row) for row in rows[start : start + _ROWS_ON_A_PAGE]]
        tabular += [r"\bottomrule", r"\end{tabular}"]
        if is_wide:  # if it is still too wide, it then reaches into both margins alike
            tabular = [r"\makebox[\linewidth]{%", *tabular, "}"]
        lines += [*tabular, r"\end{table}"]
    return "\n".join(lines) + "\n"


def document_source(names: Iterable[str]) -> str:
    """A document that shows every table, each of which lies beside it as `<name>.tex`."""
    lines = [r"\documentclass{article}", r"\usepackage[landscape,margin=1cm]{geometry}"]
    lines += [r"\usepackage{booktabs}", r"\begin{document}"]
    lines += [rf"\input{{{name}}}\clearpage" for name in names]
    return "\n".join([*lines, r"\end{document}"]) + "\n"


def _row(cells: list[Cell]) -> str:
    text = " & ".join(map(_cell, cells))
    if text.lstrip().startswith(("[", "*")):  # the line before would take it for its argument
        text = "{}" + text
    return text + r" \\"


def _cell(cell: Cell) -> str:
    text = re.sub(r"(?<![^ \[])-(?=\d)", "$-$", escape(cell.text))  # a minus, and not a hyphen
    return (rf"\textbf{{{text}}}" if cell.best else text) + escape(cell.mark)


def _escape_character(character: str) -> str:
    if character.isspace():
        return " "
    if character in _REPLACED:
        return _REPLACED[character]
    latex = unicode_to_latex(character, unknown_char_warning=False)
    commands = re.findall(r"\\([a-zA-Z]+)", latex)
    if latex.isascii() and latex.isprintable() and all(map(_ALWAYS_DEFINED.fullmatch, commands)):
        return latex if character.isascii() or latex.startswith("{") else f"{{{latex}}}"
    return f"U+{ord(character):04X}"
