"""The shape of bargain.yaml."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

from ..document import Document
from ..sections import Section, Text, Texts, bounds, listed, validate

FILE = "bargain.yaml"
MAX_POINTS = 10**9

Number = Annotated[
    Decimal, Field(ge=-(10**15), le=10**15, decimal_places=6, allow_inf_nan=False), WithJsonSchema({"type": "number"})
]
Points = Annotated[
    Decimal,
    Field(ge=-MAX_POINTS, le=MAX_POINTS, decimal_places=2, allow_inf_nan=False),
    WithJsonSchema({"type": "number"}),
]
_Gain = Annotated[Points, Field(ge=0)]
_Count = Annotated[int, Field(ge=1)]


def _drawn(kind: Any) -> Any:
    """A value, or the two bounds between which it is drawn."""
    pair = Annotated[list[kind], Field(min_length=1, max_length=2)]
    return Annotated[pair, BeforeValidator(bounds, json_schema_input_type=kind | pair)]


_Gains, _Counts, _Texts = _drawn(_Gain), _drawn(_Count), _drawn(Text)
_Tables = Annotated[list[dict[str, Points]], Field(min_length=1)]


class IssueSpec(Section):
    """Give `values`, or `from` and `to`, or `divide`."""

    values: Annotated[list[Text], Field(min_length=2)] | None = Field(None, description="The values, in order.")
    first: Number | None = Field(None, validation_alias="from", alias="from", description="The lowest number.")
    to: Number | None = Field(None, description="The highest number.")
    step: Annotated[Number, Field(gt=0)] = Field(Decimal(1), description="The distance between two numbers.")
    divide: _Counts | None = Field(None, description="How many items there are to divide, or [fewest, most].")  # pyright: ignore[reportInvalidTypeForm]
    called: Texts | None = Field(None, description="The ways to name the issue. Default: its name.")
    say: Texts | None = Field(None, description="The ways to state a value, such as '{value} remote day(s)'.")
    words: dict[str, Texts] = Field({}, description="Further words for a value, which are understood.")

    @model_validator(mode="after")
    def _one_kind(self) -> "IssueSpec":
        given = self.model_fields_set - {"called", "say", "words"}
        if given not in ({"values"}, {"divide"}, {"first", "to"}, {"first", "to", "step"}):
            raise ValueError("give 'values', or 'from' and 'to' (and perhaps 'step'), or 'divide'")
        return self


class PointsSpec(Section):
    """What an issue is worth to a role. Its worst value is worth 0, unless a table says otherwise."""

    wants: Texts | None = Field(None, description="high, low, any, or a value. From a list, one is drawn.")
    each: _Gains | None = Field(None, description="Points for each step or item, or [least, most].")  # pyright: ignore[reportInvalidTypeForm]
    worth: _Gains | None = Field(None, description="Points for the best value, or [least, most].")  # pyright: ignore[reportInvalidTypeForm]
    table: (
        Annotated[
            _Tables,
            BeforeValidator(
                lambda value: [value] if isinstance(value, dict) else value,
                json_schema_input_type=dict[str, Points] | _Tables,
            ),
        ]
        | None
    ) = Field(None, description="The points of every value. From a list of tables, one is drawn.")

    @model_validator(mode="after")
    def _one_way(self) -> "PointsSpec":
        if self.each and self.worth:
            raise ValueError("give 'each' or 'worth', not both")
        if self.table and len(self.model_fields_set) > 1:
            raise ValueError("a 'table' holds the points themselves, so it takes no 'wants', 'each' or 'worth'")
        return self


class RoleSpec(Section):
    about: Text = Field("", description="Who this role is, addressed to whoever plays it.")
    points: dict[str, PointsSpec] = Field({}, description="By issue.")
    priorities: Annotated[list[_Gain], BeforeValidator(listed)] | None = Field(
        None, description="Points for each step or item, dealt at random to the issues that have none."
    )
    walk_away: _Texts = Field(  # pyright: ignore[reportInvalidTypeForm]
        ["0", "0"],
        description="Points with no deal, or [least, most]. 30% is that far from the worst deal to the best.",
    )
    styles: Texts | None = Field(None, description="The planner's styles to draw from. Default: all.")
    reasons: dict[str, Texts] = Field({}, description="By issue, why this role needs it.")
    says: dict[str, Texts] = Field({}, description="This role's templates, in place of the shared ones.")


class BargainSpec(Section):
    """A Foretalk bargain: its issues, each role's points, and wording."""

    model_config = ConfigDict(title=FILE)

    name: Text = Field(description="One word, which begins each dialogue's id.")
    about: Text = Field("", description="One sentence on what the bargain is about.")
    issues: dict[str, IssueSpec] = Field(min_length=1)
    roles: dict[str, RoleSpec] = Field(
        description="Exactly two. The first speaks first.", json_schema_extra={"minProperties": 2, "maxProperties": 2}
    )
    turns: int = Field(20, ge=4, le=200, description="The planner walks away rather than talk for longer.")
    says: dict[str, Texts] = Field({}, description="Templates by act, in place of the built-in ones.")


def bargain_schema() -> dict[str, Any]:
    """The JSON Schema of bargain.yaml, for editors."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **BargainSpec.model_json_schema()}


def read_spec(document: Document) -> BargainSpec:
    spec = validate(BargainSpec, document)
    if len({name.lower() for name in spec.roles if name.strip()}) != 2 or len(spec.roles) != 2:
        names = ", ".join(spec.roles) or "none"
        raise document.place("roles").error(f"'roles' needs exactly two different roles, but has: {names}")
    return spec
