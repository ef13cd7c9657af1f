"""Fingerprints of code, so that a cached result dies with the code that made it."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

_NUMERIC_LIBRARIES = (
    *("numpy", "scipy", "numba", "scikit-learn"),
    *("torch", "gensim", "sentence-transformers"),
)


def code_fingerprint(modules: Iterable[str]) -> str:
    """A digest of `modules`, of the reprec modules they import, and of library versions.

    Comments and docstrings do not count. Nor do the readers: data is keyed by its content.
    """
    pending, digests = list(modules), {}
    while pending:
        name = pending.pop()
        if name not in digests:
            digests[name], imports = _read_module(name)
            pending.extend(imports)
    return hashlib.sha256(repr((sorted(digests.items()), versions())).encode()).hexdigest()


@cache
def versions() -> dict[str, str]:
    """The installed version of each library whose arithmetic reaches our results."""
    found = {}
    for name in _NUMERIC_LIBRARIES:
        with suppress(metadata.PackageNotFoundError):  # not all are required
            found[name] = metadata.version(name)
    return found


@cache
def _read_module(name: str) -> tuple[str, list[str]]:
    """A digest of one module's code, and the modules of ours that it imports."""
    spec = getattr(sys.modules.get(name), "__spec__", None) or importlib.util.find_spec(name)
    assert spec is not None and spec.origin is not None
    tree = ast.parse(Path(spec.origin).read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None  # a docstring
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = []
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module and _counts(node.module):
            imports += [home for home in _homes(node.module, node.names) if _counts(home)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports


def _homes(module: str, names: list[ast.alias]) -> list[str]:
    """The modules that `from module import names` draws on. A package's names lie in others."""
    spec = importlib.util.find_spec(module)
    if spec is None or spec.submodule_search_locations is None:
        return [module]
    homes = [module]
    for alias in names:
        package = importlib.__import__(module, fromlist=[alias.name])
        value = getattr(package, alias.name)
        homes.append(getattr(value, "__module__", getattr(value, "__name__", "")))
    return homes


def _counts(module: str) -> bool:
    return module.partition(".")[0] == "reprec" and ".readers" not in module
