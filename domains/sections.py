"""What the sections of a task's YAML file are built from."""

from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import CoreSchema

from ..runtime.errors import ForetalkError, did_you_mean
from .document import QUOTE_HINT, Document

M = TypeVar("M", bound=BaseModel)


def listed(value: Any) -> Any:
    """One string may stand for a list."""
    return [value] if isinstance(value, str) else value


def bounds(value: Any) -> Any:
    """One number may stand for `[low, high]`."""
    value = listed(value)
    return value * 2 if isinstance(value, list) and len(value) == 1 else value


class Shorthand:
    """Marks a section that may be written as just the value of one of its keys."""

    def __init__(self, key: str) -> None:
        self._key = key

    def __get_pydantic_core_schema__(self, section: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        expand = BeforeValidator(lambda value: value if isinstance(value, dict) else {self._key: value})
        return expand.__get_pydantic_core_schema__(section, handler)

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        """`json_schema_input_type` could say the same, but some releases of pydantic fail where it names a model."""
        section = handler(schema)
        return {"anyOf": [handler.resolve_ref_schema(section)["properties"][self._key], section]}


# Editors read 17:30, 017 and no as numbers or booleans, so the schema lets those stand for words.
Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
_Some = Annotated[list[Text], Field(min_length=1)]
Texts = Annotated[_Some, BeforeValidator(listed, json_schema_input_type=Text | _Some)]


class _UnknownKey(ValueError):
    """Its arguments are the key, and a hint at the right one."""


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, alias_generator=lambda name: name.replace("_", "-")
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        """A key with nothing after it counts as absent."""
        if not isinstance(data, dict):
            return data
        known = [str(field.alias) for field in cls.model_fields.values()]
        for key in data:
            if key not in known:
                raise _UnknownKey(key, did_you_mean(key, known))
        return {key: value for key, value in data.items() if value is not None}


_EXPECTED = {
    "model_type": "expected keys with values, such as 'key: value'",
    "dict_type": "expected keys with values, such as 'key: value'",
    "list_type": "expected text, or a list",
    "string_type": "expected text",
}


def validate(model: type[M], document: Document) -> M:
    """A document's content as a model. The first mistake is raised with its line."""
    try:
        return model.model_validate(document.data)
    except ValidationError as errors:
        raise _explain(errors.errors()[0], document) from None


def _explain(error: Any, document: Document) -> ForetalkError:
    path, found, cause = error["loc"], error["input"], error.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        return document.place(*path, cause.args[0]).error(f"unknown key '{cause.args[0]}'{cause.args[1]}")
    if not path and found is None:
        return document.place().error("the file is empty")
    name = ".".join(part for part in path if isinstance(part, str)) or "the file"
    if error["type"] == "missing":
        return document.place(*path).error(f"'{name}' is missing")
    if found is None or (error["type"] == "too_short" and not found):
        return document.place(*path).error(f"'{name}' is empty")
    message = str(cause or _EXPECTED.get(error["type"], error["msg"].replace("Input should be", "expected")))
    if isinstance(found, str):
        message += f", found '{found}'"
    elif isinstance(found, dict) and error["type"] in ("string_type", "list_type"):
        message += f". {QUOTE_HINT}"
    return document.place(*path).error(f"'{name}': {message}")
