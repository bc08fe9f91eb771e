"""The shape of dialogue.yaml."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ...runtime.errors import ForetalkError
from ..document import QUOTE_HINT, Document
from ..sections import Section, Text, Texts, UnknownKey, listed, shorthand


def _bounds(value: Any) -> Any:
    value = listed(value)
    return value * 2 if isinstance(value, list) and len(value) == 1 else value


_FactSet = Annotated[list[Text], BeforeValidator(listed, json_schema_input_type=Text | list[Text])]
_Count = Annotated[int, Field(ge=0)]
_Range = Annotated[list[_Count], Field(min_length=1, max_length=2)]


class PoolSpec(Section):
    """How the facts of a private predicate are drawn. Give exactly one key."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1, "maxProperties": 1})

    chance: float | None = Field(None, ge=0, le=1, allow_inf_nan=False, description="Each fact holds with this chance.")
    pick: Annotated[_Range, BeforeValidator(_bounds, json_schema_input_type=_Count | _Range)] | None = Field(
        None, description="This many facts hold, or a number from low to high."
    )
    one_of: Annotated[list[_FactSet], Field(min_length=1), BeforeValidator(listed)] | None = Field(
        None, description="One of these sets holds. An item is a fact's arguments, separated by spaces."
    )

    @model_validator(mode="after")
    def _one_way(self) -> "PoolSpec":
        if len(self.model_fields_set) != 1:
            raise ValueError("give exactly one of 'chance', 'pick' and 'one-of'")
        return self


class MeaningSpec(Section):
    true: Text = Field("", description="What a role is told for each fact that holds.")
    false: Text = Field("", description="What it is told for each fact that does not.")


_Meaning = Annotated[MeaningSpec, shorthand("true", str | MeaningSpec)]
_KeepsFloor = Annotated[
    dict[str, Texts | None],
    BeforeValidator(
        lambda value: value if isinstance(value, dict) else dict.fromkeys(map(str, listed(value))),
        json_schema_input_type=Texts | dict[str, Texts | None],
    ),
]


class ScaleSpec(Section):
    values: Texts = Field(description="Such as '1 to 10' or '12:00 to 22:00 by 30', or a list of values in order.")
    today: Text | None = Field(None, description="The date from which 'tomorrow' and 'next Friday' count.")
    facts: dict[str, Text] = Field(
        {}, description="Predicates, each with 'less', 'at-most', 'next', 'within N', or the values that it holds of."
    )


class RoleSpec(Section):
    about: Text = Field("", description="Who this role is, addressed to whoever plays it.")
    private: dict[str, PoolSpec] = Field({}, description="The predicates that only this role knows.")
    meanings: dict[str, _Meaning] = Field({}, description="Private predicates in plain words; {d} stands for ?d.")
    goals: Texts | None = Field(None, description="PDDL conditions, best first. Default: a deal and the end; the end.")
    says: dict[str, Texts] = Field(min_length=1, description="This role's actions, each with its templates.")
    keeps_floor: _KeepsFloor = Field(
        {}, description="Actions after which this role may go on: a list, or each with the actions that may follow it."
    )
    examples: dict[str, Texts] = Field({}, description="Further templates that are understood but never generated.")


class DialogueSpec(Section):
    """A Foretalk domain's roles, private facts and wording."""

    model_config = ConfigDict(title="dialogue.yaml")

    about: Text = Field("", description="One sentence on what the domain is about.")
    ends_when: str = Field(description="A PDDL condition. Where it holds, nobody speaks again.")
    roles: dict[str, RoleSpec] = Field(
        description="Exactly two. The first speaks first.", json_schema_extra={"minProperties": 2, "maxProperties": 2}
    )
    scales: dict[str, Annotated[ScaleSpec, shorthand("values", Texts | ScaleSpec)]] = Field(
        {}, description="Ordered values. A scale that has a PDDL type's name gives that type its objects."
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
    if isinstance(cause, UnknownKey):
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
