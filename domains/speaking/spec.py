"""The sections of dialogue.yaml that concern wording, details and personas."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from ..sections import Section, Text, Texts
from .personas import TRAITS

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class DetailSpec(Section):
    """A value that one side knows, and that the plan need not search over."""

    of: Text = Field(description="The role that knows it.")
    source: Text | list[Text] | None = Field(
        None, alias="from", description="A type, TYPE.column, a scale such as '1 to 10', or a list of values."
    )
    fake: Text = Field("", description="The Faker method that makes its values, such as first_name.")
    locale: Texts = Field(["en_US"], description="Faker's locales.")
    needed_by: Texts = Field([], description="The actions that cannot be said until it has been told.")
    called: Text = Field("", description="What people call it. Default: its name.")
    weights: dict[str, Weight] = Field({}, description="How likely each value is. Default: 1.")

    @model_validator(mode="after")
    def _one_source(self) -> "DetailSpec":
        if bool(self.source) == bool(self.fake):
            raise ValueError("give exactly one of 'from' and 'fake'")
        return self


def _evenly(value: Any) -> Any:
    values = [value] if isinstance(value, str) else value
    return dict.fromkeys(map(str, values), 1) if isinstance(values, list) else values


def _all_traits(value: Any) -> Any:
    if isinstance(value, str) and value.lower() != "all":
        raise ValueError("write 'all', or name what is drawn, as in {caller: {manner: [plain, terse]}}")
    return TRAITS if isinstance(value, str) else value


_Trait = Annotated[dict[str, Weight], BeforeValidator(_evenly, json_schema_input_type=Texts | dict[str, Weight])]
_Persona = Annotated[dict[str, _Trait], BeforeValidator(_all_traits, json_schema_input_type=str | dict[str, _Trait])]
_Personas = Annotated[
    dict[str, _Persona],
    BeforeValidator(
        lambda value: {"*": _all_traits(value)} if isinstance(value, str) else value,
        json_schema_input_type=str | dict[str, _Persona],
    ),
]


class WordingSections(Section):
    details: dict[str, DetailSpec] = Field({}, description="Values such as a party size, a name or a phone number.")
    personas: _Personas = Field({}, description="'all', or for each role 'all' or the traits that it draws.")
    phrases: dict[str, Texts] = Field({}, description="Named pieces that templates share; {name} stands for one.")
    forms: dict[str, dict[str, dict[str, Texts]]] = Field(
        {}, description="By type, form and value (or 'any', with {it} for its words), what {d.form} says."
    )


def spec_actions(says: Iterable[str]) -> list[str]:
    """The keys of `says` that name an action. The others word asides, details, or a move in the middle of a turn."""
    return [key for key in says if not key.startswith(("aside:", "detail:")) and len(key.split()) < 2]
