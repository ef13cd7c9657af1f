"""`reprec fit`: from users' files to a saved model. What can be checked early is checked first."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reprec._cli import options as opt
from reprec._cli.papers import LRPNCF, SEREN2VEC, Paper
from reprec._cli.terminal import note
from reprec._core.files import user_path
from reprec.errors import ConfigError, did_you_mean

_MODEL_HEADER = b'{"__metadata__":{"reprec"'


def repos(
    files: opt.Files,
    out: opt.ModelOut,
    languages: opt.Languages = None,
    min_rating: opt.MinRating = None,
    model: opt.ModelName = LRPNCF.default_model,
    overrides: opt.Overrides = None,
    columns: opt.Columns = None,
    encoding: opt.Encoding = "utf-8",
) -> None:
    """Learn from stars which repositories to recommend."""
    reading = {
        "languages": languages,
        "min_rating": min_rating,
        "columns": opt.column_names(columns),
        "encoding": encoding,
    }
    fit_and_save(LRPNCF, files, model, overrides or (), out, reading)


def collaborators(
    files: opt.Files,
    out: opt.ModelOut,
    aliases: opt.Aliases = None,
    years: opt.Years = None,
    model: opt.ModelName = SEREN2VEC.default_model,
    overrides: opt.Overrides = None,
    columns: opt.Columns = None,
    encoding: opt.Encoding = "utf-8",
) -> None:
    """Learn from papers which people to recommend."""
    span, chosen = opt.year_range(years), opt.column_names(columns)
    reading = {"aliases": aliases, "years": span, "columns": chosen, "encoding": encoding}
    fit_and_save(SEREN2VEC, files, model, overrides or (), out, reading)


def fit_and_save(
    paper: Paper,
    files: list[Path],
    name: str,
    overrides: Iterable[str],
    out: Path,
    reading: dict[str, Any],
) -> None:
    """Fit the model `name` on `files`, read with the keywords `reading`, and save it."""
    from reprec._runner.config import with_overrides

    models, name = paper.models, paper.model_name(name)
    if name not in models:
        raise ConfigError(
            f"Unknown model {name!r}.{did_you_mean(name, models)} Use one of {', '.join(models)}."
        )
    settings = with_overrides({}, overrides)
    models[name].parse(settings, "--set ")
    _check_out(user_path(out))

    data = paper.public(paper.data_class).read(*files, **reading)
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
        length = file.read(8)  # of the header, with which a safetensors file starts
        return not length or file.read(len(_MODEL_HEADER)) == _MODEL_HEADER
