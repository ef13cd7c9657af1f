"""What every model shares: settings in the constructor, learned state, and `save` and `load`."""

import importlib
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from reprec._core import storage
from reprec._core.settings import Settings
from reprec.errors import DataError, NotFittedError

S = TypeVar("S", bound=Settings)
_PACKAGES = ("reprec.lrpncf", "reprec.seren2vec")


class Model(Generic[S]):
    """Keyword arguments are the fields of `settings_type`. Learned attributes end in `_`."""

    settings_type: ClassVar[type[Settings]] = Settings

    def __init__(self, **settings: Any) -> None:
        self.settings: S = self.settings_type.parse(settings, f"{type(self).__name__}: ")  # type: ignore[assignment]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # So that `help` and a notebook's tooltip list the settings and their defaults.
        cls.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default)
                for name, field in cls.settings_type.model_fields.items()
            ]
        )

    def __repr__(self) -> str:
        changed = self.settings.model_dump(exclude_defaults=True)
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in changed.items())})"

    def __getattr__(self, name: str) -> Any:
        if _is_learned(name) and not self._learned():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def _learned(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if _is_learned(name)}

    @contextmanager
    def _refitting(self) -> Iterator[None]:
        """Forget an earlier fit and what was cached from it; a failed fit leaves it as it was."""
        before = dict(vars(self))
        for name in before:
            if _is_learned(name) or isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def state(self) -> dict[str, Any]:
        """Settings and learned attributes, as values that `reprec._core.storage` can hold."""
        if not self._learned():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return {"settings": self.settings.model_dump(mode="json"), "learned": self._learned()}

    @classmethod
    def from_state(cls, state: dict[str, Any], **parts: Any) -> Self:
        """The model that `state` describes. `parts` are constructor arguments no file can hold."""
        model = cls(**(state["settings"] | parts))
        vars(model).update({k: v for k, v in state["learned"].items() if _is_learned(k)})
        return model

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to one file, which `reprec.load` opens without the data."""
        cls = type(self)
        package = ".".join(cls.__module__.split(".")[:2])
        saved = {"package": package, "model": cls.__name__, "state": self.state()}
        storage.write(Path(path).expanduser(), saved)


def load(path: str | PathLike[str], cls: type[Model[Any]] | None = None, **parts: Any) -> Any:
    """Open a saved model. Nothing in the file is run.

    A file holds no code, so pass your own subclass as `cls`, and your own torch module under the
    name you gave it in the constructor.
    """
    stored = storage.Stored(Path(path).expanduser())
    try:
        saved = stored.tree["dict"]
        if cls is None:
            if saved["package"] not in _PACKAGES:
                raise DataError(
                    f"{path} holds a {saved['model']}, which is not part of reprec. "
                    f"Pass its class: reprec.load(path, {saved['model']})."
                )
            cls = getattr(importlib.import_module(saved["package"]), saved["model"])
        return cls.from_state(stored.decode(saved["state"]), **parts)
    except (KeyError, TypeError, AttributeError) as error:
        raise DataError(f"{path} is not a model that this reprec can open ({error!r}).") from None


def _is_learned(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
