"""Typed settings: declared once, and shared by a class, the YAML configs and the command line."""

import inspect
import re
import textwrap
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from reprec.errors import ConfigError, did_you_mean


class Settings(BaseModel):
    """An immutable group of settings that refuses keys it does not know."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, defer_build=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if values is None:  # a YAML key with nothing under it
            return {}
        if not isinstance(values, Mapping):
            return values
        for key in values:
            if key not in cls.model_fields:
                hint = did_you_mean(str(key), cls.model_fields)
                hint = hint or f" Known: {', '.join(cls.model_fields) or 'none'}."
                raise PydanticCustomError(
                    "unknown", "unknown setting.{hint}", {"key": key, "hint": hint}
                )
        return values

    @classmethod
    def parse(cls, values: Mapping[str, Any], where: str = "") -> Self:
        """Validate `values`; a fault raises a `ConfigError` that names the key, after `where`."""
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            raise ConfigError(where + _describe(error.errors()[0])) from None


class Seeded(Settings):
    """Settings of anything that draws random numbers."""

    seed: int = Field(0, ge=0, lt=2**31)
    """The same seed, data and machine give the same numbers."""


def _as_list(values: Any) -> Any:
    return [values] if isinstance(values, str | int) else values


Threads = Annotated[int | None, Field(ge=1, le=256)]
"""None is the machine's cores, up to 8."""
ONE_OR_MANY = BeforeValidator(_as_list)
"""Annotates a list that may be written as its single item."""
ASCENDING = AfterValidator(lambda values: sorted(set(values)))
"""Annotates a list whose order and repeats mean nothing."""


def with_parameters(docstring: str, settings: type[Settings]) -> str:
    """A class's `docstring` with a Parameters section that explains each of `settings`."""
    lines = ["Parameters", "----------"]
    for name, field in settings.model_fields.items():
        lines.append(f"{name} : default {field.default!r}")
        lines.append(textwrap.indent(_explanation(settings, name), "    "))
    text = inspect.cleandoc(docstring)
    examples = re.search(r"(?m)^(Attributes|Examples|>>> .*)$", text)
    end = examples.start() if examples else len(text)
    return "\n\n".join([text[:end].rstrip(), "\n".join(lines), text[end:]]).strip()


def _explanation(settings: type[Settings], name: str) -> str:
    """A field's docstring. One that only changes a default keeps that of its base class."""
    for cls in settings.__mro__:
        field = cls.model_fields.get(name) if issubclass(cls, Settings) else None
        if field and field.description:
            return field.description
    return ""


def _describe(fault: ErrorDetails) -> str:
    path = list(fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "unknown":
        path.append(fault["ctx"]["key"])
    elif fault["type"] == "missing":
        message = "this setting is required."
    elif fault["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]}, not {repr(fault['input'])[:80]}."
    return f"{'.'.join(map(str, path))}: {message}" if path else message
