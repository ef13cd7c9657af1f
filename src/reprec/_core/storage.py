"""Nested arrays, tables and JSON values in one safetensors file. Reading runs no code.

Beside its arrays a file holds an outline, in JSON, and a SHA-256 of both.
"""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import safetensors.numpy
from safetensors import SafetensorError, safe_open
from scipy import sparse

from reprec._core.files import atomic
from reprec._core.ids import Vocabulary
from reprec._core.settings import Settings
from reprec.errors import DataError

FORMAT_VERSION = 2
_FIRST_WITH_CHECKSUM = 2
_OUTLINE = "header.json"
_CHECKSUM = "sha256"
T = TypeVar("T")

_CLASSES: dict[str, type] = {}
_TAGS: dict[type, str] = {}
_STORED_NAMES: dict[type, dict[str, str]] = {}


@dataclasses.dataclass
class Record:
    """A stored dataclass that is not built yet: its tag, and its fields by their stored names."""

    tag: str
    fields: dict[str, Any]


def storable(tag: str, stored_as: Mapping[str, str] | None = None) -> Callable[[type[T]], type[T]]:
    """Let a dataclass be stored under `tag`, which stays when the class is moved or renamed.

    After renaming a field, map its new name to the stored one in `stored_as`. A field that is left
    out of comparisons (an intake report, say) is not part of the content, and is not stored.
    """

    def register(cls: Any) -> type[T]:
        names = [field.name for field in dataclasses.fields(cls) if field.init and field.compare]
        _CLASSES[tag], _TAGS[cls] = cls, tag
        _STORED_NAMES[cls] = {name: (stored_as or {}).get(name, name) for name in names}
        return cls

    return register


def write(path: Path, value: Any) -> None:
    """Store `value` atomically."""
    arrays = _flatten(value)
    arrays[_CHECKSUM] = np.frombuffer(_checksum(arrays), np.uint8)
    try:
        with atomic(path) as scratch:
            safetensors.numpy.save_file(arrays, scratch, {"reprec": str(FORMAT_VERSION)})
    except SafetensorError as error:  # such as a full disk
        raise OSError(f"{path} could not be written: {error}") from None


def read(path: Path) -> Any:
    """The value that `write` stored."""
    return build(read_plain(path)[0])


def digest(value: Any) -> str:
    """A SHA-256 of the content of anything that `write` can store."""
    return _checksum(_flatten(value)).hex()


def read_plain(path: Path) -> tuple[Any, int]:
    """What a file holds, with a `Record` for each dataclass, and the version of its format."""
    if not path.is_file():
        raise DataError(f"{path}: no such file.")
    try:
        # A mapped file would stay in memory beside the arrays copied from it.
        with safe_open(path, "numpy", backend="pread") as file:
            version = int((file.metadata() or {})["reprec"])
            if version <= FORMAT_VERSION:
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
                _verify(arrays, version)
                return _decode(json.loads(arrays[_OUTLINE].tobytes()), arrays), version
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise DataError(f"{path} is cut short, damaged, or was not saved by reprec.") from None
    raise DataError(
        f"{path} is in format {version}, and this reprec reads up to format {FORMAT_VERSION}. "
        "Upgrade reprec. If no newer one saved it, the file is damaged."
    )


def build(value: Any) -> Any:
    """`value` with each `Record` turned into its dataclass."""
    match value:
        case list():
            return [build(item) for item in value]
        case tuple():
            return tuple(build(item) for item in value)
        case dict():
            return {key: build(item) for key, item in value.items()}
        case Record(tag, fields):
            cls = _CLASSES[tag]
            names = {stored: name for name, stored in _STORED_NAMES[cls].items()}
            return cls(**{names[stored]: build(item) for stored, item in fields.items()})
    return value


def _verify(arrays: dict[str, np.ndarray], version: int) -> None:
    if version == 1 and _CHECKSUM not in arrays:
        return
    stated = arrays.pop(_CHECKSUM).tobytes()
    if version < _FIRST_WITH_CHECKSUM or stated != _checksum(arrays):
        raise ValueError("The content does not match its checksum.")


def _checksum(arrays: Mapping[str, np.ndarray]) -> bytes:
    state = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        state.update(f"{name}{array.dtype}{array.shape}".encode())
        state.update(array.data)
    return state.digest()


def _flatten(value: Any) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    outline = json.dumps(_encode(value, arrays)).encode()
    return {**arrays, _OUTLINE: np.frombuffer(outline, np.uint8)}


def _encode(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [_encode(item, arrays) for item in value]
        case tuple():
            return {"tuple": _encode(list(value), arrays)}
        case dict() if all(isinstance(key, str) for key in value):
            return {"dict": {key: _encode(item, arrays) for key, item in value.items()}}
        case np.ndarray() if value.dtype.kind in "OU":
            return {"objects": value.tolist()}
        case np.ndarray():
            name = str(len(arrays))
            arrays[name] = np.asarray(value, order="C")
            return {"array": name}
        case Vocabulary():
            return {"vocabulary": {"names": value.names.tolist(), "kind": value.kind}}
        case Settings():
            return _encode(value.model_dump(mode="json"), arrays)
        case sparse.csr_array():
            parts = [value.data, value.indices, value.indptr, list(value.shape)]
            return {"csr": _encode(parts, arrays)}
        case pd.DataFrame():
            columns = {name: column.to_numpy() for name, column in value.items()}
            numbered = value.index.equals(pd.RangeIndex(len(value)))
            index = None if numbered else value.index.to_numpy()
            return {"frame": _encode([columns, index, value.index.name], arrays)}
    cls = type(value)
    if cls not in _TAGS:
        raise TypeError(f"A {cls.__name__} cannot be stored.")
    fields = {stored: getattr(value, name) for name, stored in _STORED_NAMES[cls].items()}
    return {_TAGS[cls]: _encode(fields, arrays)}


def _decode(node: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if isinstance(node, list):
        return [_decode(item, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    ((tag, body),) = node.items()
    match tag:
        case "array":
            return arrays[body]
        case "objects":
            return np.array(body, dtype=object)
        case "vocabulary":
            return Vocabulary(**body)
        case "dict":
            return {key: _decode(item, arrays) for key, item in body.items()}
        case "tuple":
            return tuple(_decode(body, arrays))
        case "csr":
            *parts, shape = _decode(body, arrays)
            matrix = sparse.csr_array(tuple(parts), shape=tuple(shape))
            matrix.check_format()  # kernels trust these indices
            return matrix
        case "frame":
            columns, index, name = _decode(body, arrays)
            return pd.DataFrame(columns, index=index).rename_axis(name)
    return Record(tag, _decode(body, arrays))
