"""Lists as an Excel workbook, in which users' text is never a formula."""

from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from reprec._cli.output.answer import Answer
from reprec._cli.terminal import harmless, harmless_lines
from reprec.errors import ConfigError

MAX_ROWS = 2**20 - 1
"""What a sheet of Excel holds under its header."""
_WIDEST = 70
"""Characters in a column, beyond which its text wraps."""
_WRAPPED = Alignment(wrap_text=True, vertical="top")


def write_workbook(answer: Answer, path: Path) -> None:
    """One sheet, with a frozen header that filters."""
    lists = answer.flat()
    if len(lists) > MAX_ROWS:
        raise ConfigError(f"A sheet holds {MAX_ROWS:,} rows, not {len(lists):,}. Save as .csv.")
    book = Workbook(write_only=True)
    book.properties.creator, book.properties.title = "reprec", harmless(answer.title)
    sheet = book.create_sheet("Lists")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(lists.shape[1])}{len(lists) + 1}"
    for number, (name, column) in enumerate(lists.items(), 1):
        texts = [name, *(cell for cell in column if isinstance(cell, str))]
        width = min(max(map(len, texts)), _WIDEST) + 4  # room for the filter's arrow
        sheet.column_dimensions[get_column_letter(number)].width = width

    header = [_cell(sheet, name) for name in lists]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in lists.astype(object).itertuples(index=False):
        sheet.append([_cell(sheet, value) for value in row])
    book.save(path)


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, harmless_lines(value))
        cell.data_type = "s"  # openpyxl would take "=1+1" for a formula
    else:
        cell = WriteOnlyCell(sheet, None if pd.isna(value) else value)
    cell.alignment = _WRAPPED
    return cell
