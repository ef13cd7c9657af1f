"""Parquet files. A tiny one can stand for gigabytes, so the size is found before unpacking."""

from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from reprec._reading.schema import Schema
from reprec._reading.tables import Table, check_rows
from reprec.errors import DataError

MAX_UNPACKED_BYTES = 4 * 2**30
"""Of the columns that are read."""
_BYTES_A_VALUE = 8
"""A number's, or those of the place where a text starts."""
_BATCH = 65_536
_CAUTIOUS_BATCH = 16
"""Rows at a time where a text may be stored as "like the one before", whatever its length."""


def read_parquet(path: Path, file: IO[bytes], schema: Schema) -> Table:
    """The columns of `schema` in a Parquet file."""
    from pyarrow import parquet

    stored = parquet.ParquetFile(file)
    check_rows(str(path), stored.metadata.num_rows)
    names = stored.schema_arrow.names
    places = schema.locate(names, str(path))
    wanted = [names[place] for place in places.values()]
    _check_unpacked_size(path, file, stored.metadata, wanted)
    frame = stored.read(wanted).to_pandas(ignore_metadata=True, integer_object_nulls=True)

    table = Table.of(path, unit="row")
    table.frame = frame[wanted].set_axis(list(places), axis=1)
    table.headers = dict(zip(places, wanted, strict=True))
    table.count_read("rows")
    table.note_export(schema.export_of(names))
    return table


def _check_unpacked_size(path: Path, file: IO[bytes], metadata: Any, wanted: list[str]) -> None:
    from pyarrow import parquet

    def check(size: int) -> None:
        if size > MAX_UNPACKED_BYTES:
            raise DataError(
                f"The columns of {path} unpack to over {MAX_UNPACKED_BYTES >> 30} GB, which is "
                "the limit. Take a part."
            )

    prefixes = tuple(f"{name}." for name in wanted)
    numbers = pages = 0
    texts, delta_coded = set(), set()
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for place in range(group.num_columns):
            chunk = group.column(place)
            if f"{chunk.path_in_schema}.".startswith(prefixes):
                width = max(_BYTES_A_VALUE, metadata.schema.column(place).length)
                numbers += chunk.num_values * width
                pages += chunk.total_uncompressed_size
                if chunk.physical_type == "BYTE_ARRAY":
                    texts.add(chunk.path_in_schema)
                if any(encoding.startswith("DELTA") for encoding in chunk.encodings):
                    delta_coded.add(chunk.path_in_schema)
    check(max(numbers, pages))

    # Read as dictionaries, repeated texts are measured without being repeated.
    measured = parquet.ParquetFile(file, read_dictionary=sorted(texts - delta_coded))
    batch_size = _CAUTIOUS_BATCH if texts & delta_coded else _BATCH
    size = numbers
    for batch in measured.iter_batches(batch_size, columns=wanted):
        size += sum(map(_text_bytes, batch.columns))
        check(size)


def _text_bytes(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type) and _is_text(values.dictionary):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(_text_bytes, values.flatten()))
    if pa.types.is_nested(values.type):
        return _text_bytes(values.values)
    return values.nbytes if _is_text(values) else 0


def _is_text(values: pa.Array) -> bool:
    return values.type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
