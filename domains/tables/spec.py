"""The sections of dialogue.yaml that give tables and scales."""

from typing import Annotated

from pydantic import Field

from ..sections import Section, Shorthand, Text, Texts


class TableSpec(Section):
    file: Text = Field(description="A CSV, JSON or JSON Lines file in the domain's folder.")
    name: Text | None = Field(
        None, description="The column that names a row, or a text such as '{name} in {area}'. Default: 'name'."
    )
    facts: dict[str, Texts] = Field(
        {}, description="Predicates, each with the columns that give its arguments after the row itself."
    )
    known_to: Text | None = Field(None, description="The only role that can see the table. Default: both.")
    separator: Text | None = Field(None, description="What stands between several values in one cell, such as '/'.")


class ScaleSpec(Section):
    values: Texts = Field(description="Such as '1 to 10' or '12:00 to 22:00 by 30', or a list of values in order.")
    today: Text | None = Field(None, description="The date from which 'tomorrow' and 'next Friday' count.")
    facts: dict[str, Text] = Field(
        {}, description="Predicates, each with 'less', 'at-most', 'next', 'within N', or the values that it holds of."
    )


class TableSections(Section):
    tables: dict[str, Annotated[TableSpec, Shorthand("file")]] = Field(
        {}, description="By PDDL type: each row is an object of it. Under any other name, a table gives only facts."
    )
    scales: dict[str, Annotated[ScaleSpec, Shorthand("values")]] = Field(
        {}, description="Ordered values. A scale that has a PDDL type's name gives that type its objects."
    )
    shortlists: dict[str, Annotated[int, Field(ge=1)]] = Field(
        {}, description="By type, how many of its objects the planner thinks of in one dialogue."
    )
