"""What the sections of a task's YAML file are built from."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from ..runtime.errors import did_you_mean


def listed(value: Any) -> Any:
    """One string may stand for a list."""
    return [value] if isinstance(value, str) else value


def shorthand(key: str, kind: Any) -> BeforeValidator:
    """Lets a section be written as the value of one of its keys. `kind` is all that editors should then accept."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict) else {key: value}, json_schema_input_type=kind
    )


# Editors read 17:30, 017 and no as numbers or booleans, so the schema lets those stand for words.
Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
_Some = Annotated[list[Text], Field(min_length=1)]
Texts = Annotated[_Some, BeforeValidator(listed, json_schema_input_type=Text | _Some)]


class UnknownKey(ValueError):
    """Its arguments are the key, and a hint at the right one."""


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, alias_generator=lambda name: name.replace("_", "-"))

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        """A key with nothing after it counts as absent."""
        if not isinstance(data, dict):
            return data
        known = [str(field.alias) for field in cls.model_fields.values()]
        for key in data:
            if key not in known:
                raise UnknownKey(key, did_you_mean(key, known))
        return {key: value for key, value in data.items() if value is not None}
