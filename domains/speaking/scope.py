"""What the names in templates stand for: parameters, details, forms and phrases."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ...planner.pddl.vocabulary import Typed
from ...runtime.errors import Place, did_you_mean
from ..details.rules import Details
from .templates import DETAIL, Choice, Form, Part, Slot, Template, by_details, parse

MAX_PHRASE_DEPTH = 10
MAX_PARTS = 100_000
"""The most parts that a phrase may have once the phrases in it are written out."""

STOCK = Place("the built-in wording", 1)

Parameters = tuple[tuple[str, str], ...]
"""The name and the type of each."""


def named(parameters: Typed) -> Parameters:
    return tuple((variable[1:], str(kind)) for variable, kind in parameters)


@cache
def stock(name: str) -> dict[str, Any]:
    return yaml.load((Path(__file__).parent / "stock" / f"{name}.yaml").read_bytes(), yaml.CBaseLoader)


class Written(NamedTuple):
    text: str
    place: Place


class Scope:
    def __init__(
        self, phrases: Mapping[str, Sequence[Written]], details: Details, forms: Mapping[str, Mapping[str, Form]]
    ) -> None:
        """`forms` is by type and name."""
        self._phrases, self._details, self._forms = phrases, details, forms
        self._parsed: dict[tuple[str, Parameters | None], Choice] = {}
        self._sizes: dict[Choice, int] = {}
        self._open: list[str] = []

    def template(
        self, written: Written, owner: str, parameters: Parameters = (), extra: Mapping[str, Part] | None = None
    ) -> Template:
        """`extra` gives further names."""
        resolve = partial(self._resolve, parameters)
        return parse(written.text, lambda name: (extra or {}).get(name) or resolve(name), owner, written.place)

    def plain(self, text: str, parameters: Typed, owner: str, place: Place) -> Template:
        """A template of an action or a predicate, with the wordings that name a detail left out."""
        template = by_details(self.template(Written(text, place), owner, named(parameters))).get(frozenset())
        if template is None:
            raise place.error(f"template \"{text}\" of '{owner}': only templates under 'says' can name a detail")
        return template

    def detail_slot(self, name: str) -> Slot:
        return Slot(name, DETAIL, self._details.by_name[name].kind)

    def _resolve(self, parameters: Parameters, name: str) -> Part:
        names = [each for each, _ in parameters]
        value, _, form = (name, "", "") if name in names else name.partition(".")
        if value in names:
            position = len(names) - 1 - names[::-1].index(value)  # Of several moves, the last that has it.
            slot = Slot(value, position, parameters[position][1])
        elif value in self._details.by_name:
            slot = self.detail_slot(value)
        elif name in self._phrases or name in stock("phrases"):
            return self._phrase(name, parameters)
        else:
            others = [*self._details.by_name, *self._phrases]
            hint = did_you_mean(value, names + others) if names or others else "; it has none"
            raise LookupError(f"'{value}' is not one of its parameters{', a detail or a phrase' * bool(others)}{hint}")
        forms = self._forms.get(slot.kind, {})
        if form and form not in forms:
            raise LookupError(f"'{slot.kind}' has no column or form '{form}'{did_you_mean(form, forms)}")
        return slot._replace(form=forms[form]) if form else slot

    def _phrase(self, name: str, parameters: Parameters) -> Choice:
        if found := self._parsed.get((name, None)) or self._parsed.get((name, parameters)):
            return found
        if name in self._open:
            raise LookupError(f"phrase '{name}' uses itself")
        texts = self._phrases.get(name) or [Written(text, STOCK) for text in stock("phrases")[name]]
        if len(self._open) == MAX_PHRASE_DEPTH:
            raise texts[0].place.past_limit(f"phrases nest deeper than the limit of {MAX_PHRASE_DEPTH}")
        self._open.append(name)
        resolve = partial(self._resolve, parameters)
        phrase = Choice(tuple(parse(text, resolve, name, place, blank=True) for text, place in texts))
        self._open.pop()
        if self._size(phrase) > MAX_PARTS:
            raise texts[0].place.past_limit(f"phrase '{name}' grows past the limit of {MAX_PARTS:,} parts")
        self._parsed[name, parameters if phrase.slots else None] = phrase
        return phrase

    def _size(self, choice: Choice) -> int:
        if choice not in self._sizes:
            parts = (part for option in choice.options for part in option)
            self._sizes[choice] = sum(self._size(part) if isinstance(part, Choice) else 1 for part in parts)
        return self._sizes[choice]
