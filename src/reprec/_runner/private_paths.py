"""Keeping the names of a user's folders out of a run, which is made to be passed on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reprec._core.files import user_path


def without_folders(manifest: dict[str, Any], *folders: Path) -> dict[str, Any]:
    """`manifest` with each absolute path of its config, or under `folders`, cut to a name.

    >>> without_folders({"config": {"paths": ["/home/ada/a.csv"]}, "read": "3 in /home/ada/a.csv"})
    {'config': {'paths': ['a.csv']}, 'read': '3 in a.csv'}
    """
    names = {}
    for text in _texts(manifest["config"]):
        path = user_path(text)
        if path.is_absolute() and path.name:
            names[text] = names[str(path)] = path.name
    for folder in folders:
        if folder.is_absolute() and folder.name:
            names[str(folder)] = folder.name
    return _shortened(manifest, sorted(names.items(), key=lambda pair: -len(pair[0])))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _shortened(value: Any, names: list[tuple[str, str]]) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item, names) for item in value]
    if isinstance(value, str):
        for path, name in names:
            value = value.replace(path, name)
    return value
