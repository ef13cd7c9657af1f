"""`reprec fit`: from users' files to a saved model. What can be checked early is checked first."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reprec._cli import options as opt
from reprec._cli.papers import LRPNCF, SEREN2VEC, Paper
from reprec._cli.terminal import note
from reprec.errors import ConfigError, did_you_mean


def repos(
    files: opt.Files,
    out: opt.ModelOut,
    languages: opt.Languages = None,
    model: opt.ModelName = LRPNCF.default_model,
    overrides: opt.Overrides = None,
    columns: opt.Columns = None,
) -> None:
    """Learn from stars which repositories to recommend."""
    reading = {"languages": languages, "columns": opt.column_names(columns)}
    fit_and_save(LRPNCF, files, model, overrides or (), out, **reading)


def collaborators(
    files: opt.Files,
    out: opt.ModelOut,
    aliases: opt.Aliases = None,
    years: opt.Years = None,
    model: opt.ModelName = SEREN2VEC.default_model,
    overrides: opt.Overrides = None,
    columns: opt.Columns = None,
) -> None:
    """Learn from papers which people to recommend."""
    span, chosen = opt.year_range(years), opt.column_names(columns)
    reading = {"aliases": aliases, "years": span, "columns": chosen}
    fit_and_save(SEREN2VEC, files, model, overrides or (), out, **reading)


def fit_and_save(
    paper: Paper, files: list[Path], name: str, overrides: Iterable[str], out: Path, **options: Any
) -> None:
    """Fit the model `name` of a subpackage on `files`, read with `options`, and save it."""
    from reprec._runner.config import with_overrides

    models = paper.module("settings").MODELS
    name = next((known for known in models if known.lower() == name.lower()), name)
    if name not in models:
        raise ConfigError(
            f"Unknown model {name!r}.{did_you_mean(name, models)} Use one of {', '.join(models)}."
        )
    settings = with_overrides({}, overrides)
    models[name].parse(settings, "--set ")
    _check_out(out.expanduser())

    data = paper.public(paper.data_class).read(*files, **options)
    note(f"{data!r}\n{data.intake}")
    model = paper.public(name)(**settings).fit(data)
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
