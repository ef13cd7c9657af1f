"""Typed settings: declared once, and shared by a class, the YAML configs and the command line."""

from collections.abc import Mapping
from typing import Any, Self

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
        for key in values if isinstance(values, Mapping) else ():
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


ONE_OR_MANY = BeforeValidator(_as_list)
"""Annotates a list that may be written as its single item."""
ASCENDING = AfterValidator(lambda values: sorted(set(values)))
"""Annotates a list whose order and repeats mean nothing."""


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
