"""Fingerprints of code, so that a cached result dies with the code that made it."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

_NUMERIC_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "torch", "gensim")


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
    return {name: metadata.version(name) for name in _NUMERIC_LIBRARIES}


@cache
def _read_module(name: str) -> tuple[str, list[str]]:
    spec = getattr(sys.modules.get(name), "__spec__", None) or importlib.util.find_spec(name)
    assert spec is not None and spec.origin is not None
    tree, imports = ast.parse(Path(spec.origin).read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and _counts(module := node.module or ""):
            # `from package import name` may name a module, or a class that one defines.
            source = importlib.import_module(module)
            named = [getattr(source, alias.name) for alias in node.names]
            homes = [getattr(x, "__module__", getattr(x, "__name__", "")) for x in named]
            imports += [home for home in (module, *homes) if _counts(home)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports


def _counts(module: str) -> bool:
    return module.partition(".")[0] == "reprec" and ".readers" not in module
