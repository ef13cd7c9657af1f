"""Nested arrays, tables and JSON values in one safetensors file. Reading runs no code."""

import dataclasses
import hashlib
import json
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

FORMAT_VERSION = 1
_HEADER = "header.json"
_RECORDS: dict[str, type] = {}
T = TypeVar("T")


def storable(cls: type[T]) -> type[T]:
    """Let a dataclass be stored, by its name and its constructor's fields."""
    _RECORDS[_tag(cls)] = cls
    return cls


def _tag(cls: type) -> str:
    """Both subpackages have a `Split`. The file is left out, so that a class may move."""
    return ".".join([*cls.__module__.split(".")[1:2], cls.__name__])


def write(path: Path, value: Any) -> None:
    """Store `value` atomically."""
    content = safetensors.numpy.save(_flatten(value), {"reprec": str(FORMAT_VERSION)})
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def digest(value: Any) -> str:
    """A SHA-256 of the content of anything that `write` can store."""
    state = hashlib.sha256()
    for array in _flatten(value).values():
        state.update(f"{array.dtype}{array.shape}".encode())
        state.update(array.data)
    return state.hexdigest()


class Stored:
    """An opened file. `tree` is its JSON outline; `decode` builds any part of that."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.is_file():
            raise DataError(f"{path}: no such file.")
        try:
            with safe_open(path, "numpy") as file:
                version = int((file.metadata() or {})["reprec"])
                if version > FORMAT_VERSION:
                    raise DataError(
                        f"{path} is in format {version}, and this reprec reads up to format "
                        f"{FORMAT_VERSION}. Upgrade reprec."
                    )
                self._arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            self.tree = json.loads(self._arrays[_HEADER].tobytes())
        except (SafetensorError, KeyError, UnicodeDecodeError, json.JSONDecodeError):
            raise DataError(f"{path} is cut short, damaged, or was not saved by reprec.") from None

    def decode(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.decode(item) for item in node]
        if not isinstance(node, dict):
            return node
        ((tag, body),) = node.items()
        match tag:
            case "array":
                return self._arrays[body]
            case "objects":
                return np.array(body, dtype=object)
            case "vocabulary":
                return Vocabulary(**body)
            case "dict":
                return {key: self.decode(item) for key, item in body.items()}
            case "tuple":
                return tuple(self.decode(body))
            case "csr":
                *parts, shape = self.decode(body)
                try:
                    matrix = sparse.csr_array(tuple(parts), shape=tuple(shape))
                    matrix.check_format()  # kernels trust these indices
                except ValueError:
                    raise DataError(f"{self._path} is damaged.") from None
                return matrix
            case "frame":
                columns, index, name = self.decode(body)
                return pd.DataFrame(columns, index=index).rename_axis(name)
            case _:
                return _RECORDS[tag](**self.decode(body))


def read(path: Path) -> Any:
    """The value that `write` stored."""
    stored = Stored(path)
    return stored.decode(stored.tree)


def _flatten(value: Any) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    header = json.dumps(_encode(value, arrays)).encode()
    return {**arrays, _HEADER: np.frombuffer(header, np.uint8)}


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
    if _RECORDS.get(tag := _tag(type(value))) is not type(value):
        raise TypeError(f"A {type(value).__name__} cannot be stored.")
    # A field left out of comparisons (an intake report, say) is not part of the content.
    fields = dataclasses.fields(_RECORDS[tag])
    names = [field.name for field in fields if field.init and field.compare]
    return {tag: _encode({name: getattr(value, name) for name in names}, arrays)}
