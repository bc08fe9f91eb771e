"""The shape of dialogue.yaml."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema, model_validator

from ...runtime.errors import ForetalkError, did_you_mean
from ..document import QUOTE_HINT, Document


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _bounds(value: Any) -> Any:
    value = _listed(value)
    return value * 2 if isinstance(value, list) and len(value) == 1 else value


# Editors read 17:30, 017 and no as numbers or booleans, so the schema lets those stand for words.
Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
_Some = Annotated[list[Text], Field(min_length=1)]
Texts = Annotated[_Some, BeforeValidator(_listed, json_schema_input_type=Text | _Some)]
_FactSet = Annotated[list[Text], BeforeValidator(_listed, json_schema_input_type=Text | list[Text])]
_Count = Annotated[int, Field(ge=0)]
_Range = Annotated[list[_Count], Field(min_length=1, max_length=2)]


class _Section(BaseModel):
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
                raise _UnknownKey(key, did_you_mean(key, known))
        return {key: value for key, value in data.items() if value is not None}


class _UnknownKey(ValueError):
    pass


class PoolSpec(_Section):
    """How the facts of a private predicate are drawn. Give exactly one key."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1, "maxProperties": 1})

    chance: float | None = Field(None, ge=0, le=1, allow_inf_nan=False, description="Each fact holds with this chance.")
    pick: Annotated[_Range, BeforeValidator(_bounds, json_schema_input_type=_Count | _Range)] | None = Field(
        None, description="This many facts hold, or a number from low to high."
    )
    one_of: Annotated[list[_FactSet], Field(min_length=1), BeforeValidator(_listed)] | None = Field(
        None, description="One of these sets holds. An item is a fact's arguments, separated by spaces."
    )

    @model_validator(mode="after")
    def _one_way(self) -> "PoolSpec":
        if len(self.model_fields_set) != 1:
            raise ValueError("give exactly one of 'chance', 'pick' and 'one-of'")
        return self


class MeaningSpec(_Section):
    true: Text = Field("", description="What a role is told for each fact that holds.")
    false: Text = Field("", description="What it is told for each fact that does not.")


_Meaning = Annotated[
    MeaningSpec,
    BeforeValidator(
        lambda value: {"true": value} if isinstance(value, str) else value, json_schema_input_type=str | MeaningSpec
    ),
]


class RoleSpec(_Section):
    about: Text = Field("", description="Who this role is, addressed to whoever plays it.")
    private: dict[str, PoolSpec] = Field({}, description="The predicates that only this role knows.")
    meanings: dict[str, _Meaning] = Field({}, description="Private predicates in plain words; {d} stands for ?d.")
    goals: Texts | None = Field(None, description="PDDL conditions, best first. Default: a deal and the end; the end.")
    says: dict[str, Texts] = Field(min_length=1, description="This role's actions, each with its templates.")
    examples: dict[str, Texts] = Field({}, description="Further templates that are understood but never generated.")


class DialogueSpec(_Section):
    """A Foretalk domain's roles, private facts and wording."""

    model_config = ConfigDict(title="dialogue.yaml")

    about: Text = Field("", description="One sentence on what the domain is about.")
    ends_when: str = Field(description="A PDDL condition. Where it holds, nobody speaks again.")
    roles: dict[str, RoleSpec] = Field(
        description="Exactly two. The first speaks first.", json_schema_extra={"minProperties": 2, "maxProperties": 2}
    )
    words: dict[str, Texts] = Field({}, description="The ways to say each object. Default: its name.")


def dialogue_schema() -> dict[str, Any]:
    """The JSON Schema of dialogue.yaml, for editors."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **DialogueSpec.model_json_schema()}


_EXPECTED = {
    "model_type": "expected keys with values, such as 'key: value'",
    "dict_type": "expected keys with values, such as 'key: value'",
    "list_type": "expected text, or a list",
    "string_type": "expected text",
}


def read_spec(document: Document) -> DialogueSpec:
    try:
        spec = DialogueSpec.model_validate(document.data)
    except ValidationError as errors:
        raise _explain(errors.errors()[0], document) from None
    if len(spec.roles) != 2:
        raise document.place("roles").error(
            f"'roles' needs exactly two roles, but has: {', '.join(spec.roles) or 'none'}"
        )
    return spec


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
