"""`reprec.load`. It sits above both papers, since a file may hold a model of either."""

from os import PathLike
from typing import Any

from reprec._cli.papers import PAPERS
from reprec._core import storage
from reprec._core.files import user_path
from reprec._core.migrations.saved import SavedModel
from reprec._core.model import Model
from reprec.errors import DataError


def load(path: str | PathLike[str], cls: type[Model[Any]] | None = None, **parts: Any) -> Any:
    """Open a model that this or any earlier release saved. Nothing in the file is run.

    Parameters
    ----------
    path
        A file from a model's `save`, or from `reprec fit`.
    cls
        The model's class, if it is a subclass of your own.
    **parts
        Code that no file can hold, by its name in the constructor: `interaction=module`.

    Returns
    -------
    Model
        The fitted model.

    Examples
    --------
    >>> from reprec.lrpncf import PopN, simulate
    >>> PopN().fit(simulate(users=50, repos=80)).save("popular.reprec")
    >>> load("popular.reprec")
    PopN()
    """
    content, version = storage.read_plain(user_path(path))
    try:
        saved = SavedModel(content["package"], content["model"], **content["state"])
        return (cls or _our_class(saved, path))._from_saved(saved, version, **parts)
    except (KeyError, TypeError, AttributeError) as error:
        raise DataError(f"{path} is not a model that this reprec can open ({error!r}).") from None


def _our_class(saved: SavedModel, path: object) -> type[Model[Any]]:
    for paper in PAPERS.values():
        if saved.package == paper.package:
            return paper.public(saved.name)
    raise DataError(
        f"{path} holds a {saved.name}, which is not part of reprec. "
        f"Pass its class: reprec.load(path, {saved.name})."
    )
