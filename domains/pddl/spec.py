"""The shape of dialogue.yaml."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from ..document import Document
from ..sections import Section, Shorthand, Text, Texts, bounds, listed, validate
from ..speaking.spec import WordingSections
from ..tables.spec import TableSections

_FactSet = Annotated[list[Text], BeforeValidator(listed, json_schema_input_type=Text | list[Text])]
_Count = Annotated[int, Field(ge=0)]
_Range = Annotated[list[_Count], Field(min_length=1, max_length=2)]


class PoolSpec(Section):
    """How the facts of a private predicate are drawn. Give exactly one of 'chance', 'pick' and 'one-of'."""

    model_config = ConfigDict(
        json_schema_extra={"oneOf": [{"required": [key]} for key in ("chance", "pick", "one-of")]}
    )

    chance: float | None = Field(None, ge=0, le=1, allow_inf_nan=False, description="Each fact holds with this chance.")
    pick: Annotated[_Range, BeforeValidator(bounds, json_schema_input_type=_Count | _Range)] | None = Field(
        None, description="This many facts hold, or a number from low to high."
    )
    one_of: Annotated[list[_FactSet], Field(min_length=1), BeforeValidator(listed)] | None = Field(
        None, description="One of these sets holds. An item is a fact's arguments, separated by spaces."
    )
    neighbours: bool = Field(False, description="The picked objects follow one another, as on their scale.")
    when: str | None = Field(None, description="A PDDL condition. Where it fails, no fact is drawn.")
    weights: dict[str, Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]] = Field(
        {}, description="Values or PDDL conditions, each with a factor on the chance or weight of the facts that fit."
    )

    @model_validator(mode="after")
    def _one_way(self) -> "PoolSpec":
        if len(self.model_fields_set & {"chance", "pick", "one_of"}) != 1:
            raise ValueError("give exactly one of 'chance', 'pick' and 'one-of'")
        return self


class MeaningSpec(Section):
    true: Text = Field("", description="What a role is told for each fact that holds.")
    false: Text = Field("", description="What it is told for each fact that does not.")
    when: str | None = Field(None, description="A condition on the role's own facts. Where it fails, nothing is told.")


_Meaning = Annotated[MeaningSpec, Shorthand("true")]
_KeepsFloor = Annotated[
    dict[str, Texts | None],
    BeforeValidator(
        lambda value: value if isinstance(value, dict) else dict.fromkeys(map(str, listed(value))),
        json_schema_input_type=Texts | dict[str, Texts | None],
    ),
]


class RoleSpec(Section):
    # Editors see one file at a time, and `says` may stand in a wording file.
    model_config = ConfigDict(json_schema_extra={"required": []})

    about: Text = Field("", description="Who this role is, addressed to whoever plays it.")
    private: dict[str, PoolSpec] = Field({}, description="The predicates that only this role knows.")
    meanings: dict[str, _Meaning] = Field({}, description="Private predicates in plain words; {d} stands for ?d.")
    goals: Texts | None = Field(None, description="PDDL conditions, best first. Default: a deal and the end; the end.")
    points: dict[str, Text] = Field(
        {}, description="Conditions on a deal and this role's own facts, each with its worth, such as '?q - ?p'."
    )
    says: dict[str, Texts] = Field(min_length=1, description="This role's actions, each with its templates.")
    keeps_floor: _KeepsFloor = Field(
        {}, description="Actions after which this role may go on: a list, or each with the actions that may follow it."
    )
    examples: dict[str, Texts] = Field({}, description="Further templates that are understood but never generated.")


class DialogueSpec(TableSections, WordingSections):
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


def read_spec(document: Document) -> DialogueSpec:
    spec = validate(DialogueSpec, document)
    if len(spec.roles) != 2:
        raise document.place("roles").error(
            f"'roles' needs exactly two roles, but has: {', '.join(spec.roles) or 'none'}"
        )
    return spec
