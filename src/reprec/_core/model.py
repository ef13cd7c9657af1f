"""What every model shares: settings in the constructor, learned state, and saving."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from reprec._core import storage
from reprec._core.files import user_path
from reprec._core.migrations import migrate
from reprec._core.migrations.saved import SavedModel
from reprec._core.settings import Settings, with_parameters
from reprec.errors import ConfigError, NotFittedError

S = TypeVar("S", bound=Settings)


class Model(Generic[S]):
    """Keyword arguments are the fields of `settings_type`. Learned attributes end in `_`."""

    settings_type: ClassVar[type[Settings]] = Settings
    _query_settings: ClassVar[tuple[str, ...]] = ()
    """The settings that only affect answers, and so may change after `fit`."""
    _draws: ClassVar[bool] = True
    """Whether `seed` matters. An experiment fits a model that draws nothing only once."""

    def __init__(self, **settings: Any) -> None:
        self.settings: S = self._parse(settings)

    def __init_subclass__(cls) -> None:
        """Make `help` and a notebook's tooltip show each setting, its default and its meaning."""
        super().__init_subclass__()
        parameters = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default)
            for name, field in cls.settings_type.model_fields.items()
        ]
        cls.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        cls.__doc__ = with_parameters(cls.__doc__ or "", cls.settings_type)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The model's settings, as in scikit-learn.

        Parameters
        ----------
        deep
            Ignored: no model holds another as a setting.

        Returns
        -------
        dict
            Each setting's value by its name.

        Examples
        --------
        >>> from reprec.lrpncf import IALS
        >>> IALS(dim=32).get_params()["dim"]
        32
        """
        return dict(self.settings)

    def set_params(self, **changes: Any) -> Self:
        """Change settings, as in scikit-learn.

        A fitted model forgets its fit, unless the changes only affect answers, as `predict` and
        `serendipity` do.

        Parameters
        ----------
        **changes
            New values, by the names of the settings. They are checked at once.

        Returns
        -------
        Model
            This model.

        Examples
        --------
        >>> from reprec.lrpncf import IALS
        >>> IALS().set_params(dim=32)
        IALS(dim=32)
        """
        before = self.settings
        self.settings = self._parse(dict(before) | changes)
        changed = {name for name, value in self.settings if value != getattr(before, name)}
        if changed.difference(self._query_settings):
            self._forget_fit()
        return self

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to one file, which `reprec.load` opens without the data.

        Parameters
        ----------
        path
            The file. It is replaced only once the new one is complete.

        Examples
        --------
        >>> from reprec.lrpncf import PopN, simulate
        >>> PopN().fit(simulate(users=50, repos=80)).save("popular.reprec")
        """
        package = ".".join(type(self).__module__.split(".")[:2])
        saved = {"package": package, "model": type(self).__name__, "state": self._state()}
        storage.write(user_path(path), saved)

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params())

    def __repr__(self) -> str:
        changed = self.settings.model_dump(exclude_defaults=True)
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in changed.items())})"

    def __getattr__(self, name: str) -> Any:
        if self._is_setting(name):
            return getattr(self.settings, name)
        if _is_learned(name):
            self._check_fitted()
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._is_setting(name):
            super().__setattr__(name, value)
        elif self._learned() and name not in self._query_settings:
            raise ConfigError(
                f"{name} cannot change after fit. Call set_params({name}=...), and fit again."
            )
        else:
            self.set_params(**{name: value})

    def _is_setting(self, name: str) -> bool:
        return name in self.settings_type.model_fields and "settings" in vars(self)

    def _parse(self, settings: dict[str, Any]) -> S:
        return cast(S, self.settings_type.parse(settings, f"{type(self).__name__}: "))

    def _learned(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if _is_learned(name)}

    def _check_fitted(self) -> None:
        if not self._learned():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _forget_fit(self) -> None:
        """Drop the learned attributes, and what was cached from them."""
        for name in list(vars(self)):
            if _is_learned(name) or isinstance(getattr(type(self), name, None), cached_property):
                del vars(self)[name]

    @contextmanager
    def _refitting(self) -> Iterator[None]:
        """Forget an earlier fit; a failed fit leaves the model as it was."""
        before = dict(vars(self))
        self._forget_fit()
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _state(self) -> dict[str, Any]:
        """Settings and learned attributes, as values that `storage` can hold."""
        self._check_fitted()
        return {"settings": self.settings.model_dump(mode="json"), "learned": self._learned()}

    @classmethod
    def _from_state(cls, state: dict[str, Any], **parts: Any) -> Self:
        """The model that `state` describes. `parts` are constructor arguments no file can hold."""
        model = cls(**(state["settings"] | parts))
        vars(model).update({k: v for k, v in state["learned"].items() if _is_learned(k)})
        return model

    @classmethod
    def _from_saved(cls, saved: SavedModel, version: int, **parts: Any) -> Self:
        """The model that a file of format `version` held."""
        migrate(saved, version, [base.__name__ for base in cls.__mro__])
        state = {"settings": saved.settings, "learned": storage.build(saved.learned)}
        return cls._from_state(state, **parts)


def _is_learned(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
