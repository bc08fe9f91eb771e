"""Which dialogues a reader wants to see."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from ..runtime.errors import MAX_NUMBER
from .pages import Refusal
from .tags import KINDS, NUMERIC, Tag

MAX_SEARCH = 200

MARKS = {"violation": "A violation", "unclear": "An unclear turn", "detour": "A detour"}
FEASIBLE = {"yes": "Feasible", "no": "Not feasible"}

Condition = Callable[[Tag], bool]
"""A dialogue meets it if any of its tags does."""


def whole_number(query: Mapping[str, str], name: str) -> int | None:
    text = query.get(name, "").strip()
    if text and not (re.fullmatch("[0-9]{1,19}", text) and int(text) <= MAX_NUMBER):
        raise Refusal(400, f"'{name}' must be a whole number, not '{text[:30]}'.")
    return int(text) if text else None


class Has(NamedTuple):
    """What one bar of a plot counts: the tags of a kind and an owner, with a value from `low` to `high`."""

    kind: str
    owner: str
    low: str | float
    high: str | float

    @classmethod
    def parse(cls, text: str) -> "Has":
        """From KIND/OWNER/VALUE, or KIND/OWNER/LOW/HIGH."""
        try:
            kind, owner, *values = map(unquote, text.split("/"))
            ends = [int(x) if x.isdecimal() else float(x) for x in values] if kind in NUMERIC else values
            if kind in KINDS and len(ends) in (1, 2):
                return cls(kind, owner, ends[0], ends[-1])
        except ValueError:
            pass
        raise Refusal(400, f"'has' must be like act/server/thank or score/buyer/0/5, not '{text[:60]}'.")

    def __str__(self) -> str:
        parts = self[:3] if self.low == self.high else self
        return "/".join(quote(str(part), safe=":") for part in parts)

    @property
    def words(self) -> str:
        value = self.low if self.low == self.high else f"{self.low} to {self.high}"
        return KINDS[self.kind].format(owner=self.owner, value=value)

    def covers(self, tag: Tag) -> bool:
        return tag[:2] == self[:2] and self.low <= tag.value <= self.high


@dataclass(frozen=True)
class Filter:
    """A dialogue must meet every field that is set. Letter case matters only in `has`."""

    text: str = ""
    outcome: str = ""
    act: str = ""
    mark: str = ""
    feasible: str = ""
    agent: str = ""
    shortest: int | None = None
    longest: int | None = None
    has: tuple[Has, ...] = ()

    @classmethod
    def from_query(cls, query: Mapping[str, str], has: Sequence[str] = ()) -> "Filter":
        texts: dict[str, Any] = {name: query.get(name, "").strip().lower() for name in _CHOICES}
        for name, known in (("mark", MARKS), ("feasible", FEASIBLE)):
            if texts[name] and texts[name] not in known:
                raise Refusal(400, f"'{name}' must be one of: {', '.join(known)}.")
        if len(text := query.get("text", "").strip()) > MAX_SEARCH:
            raise Refusal(400, f"A search may hold at most {MAX_SEARCH} characters.")
        lengths: dict[str, Any] = {name: whole_number(query, name) for name in ("shortest", "longest")}
        return cls(text, **texts, **lengths, has=tuple(dict.fromkeys(map(Has.parse, has))))

    @property
    def query(self) -> list[tuple[str, str]]:
        single = [(each.name, getattr(self, each.name)) for each in fields(self) if each.name != "has"]
        pairs = [*single, *(("has", each) for each in self.has)]
        return [(name, str(value)) for name, value in pairs if value not in ("", None)]

    def narrowed(self, has: Has) -> "Filter":
        """This filter, for only those dialogues that a bar counts. The form's own fields are used where they can be."""
        if has.kind == "outcome" and str(has.low).islower():
            return replace(self, outcome=str(has.low))
        if has.kind == "length":
            return replace(self, shortest=int(has.low), longest=int(has.high))
        return self if has in self.has else replace(self, has=(*self.has, has))

    def without(self, has: Has) -> "Filter":
        return replace(self, has=tuple(each for each in self.has if each != has))

    @cached_property
    def conditions(self) -> list[Condition]:
        """All but the search."""
        conditions: list[Condition] = [each.covers for each in self.has]
        conditions += (_named(kind, value) for kind in _CHOICES if (value := getattr(self, kind)))
        if (self.shortest, self.longest) != (None, None):
            conditions.append(
                Has("length", "", self.shortest or 0, math.inf if self.longest is None else self.longest).covers
            )
        return conditions


_CHOICES = ("outcome", "act", "mark", "feasible", "agent")
"""The fields that name a value of the kind of tag of the same name, whoever owns it."""


def _named(kind: str, value: str) -> Condition:
    return lambda tag: tag.kind == kind and tag.value.lower() == value
