"""`reprec fit`: from users' files to a saved model. What can be checked early is checked first."""

import importlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reprec._cli.terminal import note
from reprec._runner.config import model_class, with_overrides
from reprec.errors import ConfigError, did_you_mean

_DATA = {"lrpncf": "Interactions", "seren2vec": "Corpus"}


def fit_and_save(
    paper: str, files: list[Path], name: str, overrides: Iterable[str], out: Path, **options: Any
) -> None:
    """Fit the model `name` of a subpackage on `files`, read with `options`, and save it."""
    models = importlib.import_module(f"reprec.{paper}.settings").MODELS
    name = next((known for known in models if known.lower() == name.lower()), name)
    if name not in models:
        raise ConfigError(
            f"Unknown model {name!r}.{did_you_mean(name, models)} Use one of {', '.join(models)}."
        )
    settings = with_overrides({}, overrides)
    models[name].parse(settings, "--set ")
    _check_out(out.expanduser())

    data = getattr(importlib.import_module(f"reprec.{paper}"), _DATA[paper]).read(*files, **options)
    note(f"{data!r}\n{data.intake}")
    model = model_class(paper, name)(**settings).fit(data)
    model.save(out)
    note(f"Saved {model!r} as {out}. Next: reprec recommend {out} --for ID")


def _check_out(out: Path) -> None:
    """Only an earlier model may be replaced, so a slip in `--out` cannot destroy data."""
    if out.exists() and not (out.is_file() and _is_model_or_empty(out)):
        raise ConfigError(f"--out {out} exists and is not a saved model. Choose another name.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise ConfigError(f"--out {out}: {folder} is not a folder that you can write in.")


def _is_model_or_empty(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(64)
    return not start or start[8:].startswith(b'{"__metadata__":{"reprec"')
