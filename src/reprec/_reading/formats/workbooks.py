"""Excel workbooks."""

import warnings
import zipfile
from pathlib import Path
from typing import IO

from reprec._reading import sources
from reprec._reading.formats.grid import fill_from_grid
from reprec._reading.schema import MissingColumnError, Schema
from reprec._reading.tables import Table


def read_workbook(path: Path, file: IO[bytes], schema: Schema) -> list[Table]:
    """The table of each sheet that has the needed columns."""
    import openpyxl

    unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
    sources.check_unpacked(path, unpacked, path.stat().st_size, sources.MAX_LOADED_BYTES)
    tables, complaints = [], []
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            cells = (["" if x is None else str(x) for x in row] for row in sheet.values)
            table = Table.of(path, unit="row", part=f"sheet {sheet.title}")
            try:
                tables.append(fill_from_grid(table, enumerate(cells, 1), schema))
            except MissingColumnError as complaint:
                complaints.append(complaint)
    if not tables:
        raise max(complaints, key=lambda complaint: complaint.matched)
    tables[0].intake.noted["sheets that were not read: they lack the columns"] += len(complaints)
    return tables
