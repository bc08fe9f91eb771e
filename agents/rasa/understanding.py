"""Text to acts through a Rasa server's NLU: an intent names an action, and entities name its arguments."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from ...corpus.exports.rasa.names import EITHER, Parameter, intent_name, parameters, plain, tokens
from ...domains import Domain
from ...domains.speaking.wording import Span
from ...language.heard import MAX_TEXT, Heard, Reading
from ...planner.task import Act
from .client import Ask, RasaClient, RasaError, as_message

CONFIDENCE = 0.3
_DISCOUNT = 0.9
"""Rasa does not know the state, so this much of its confidence in actions that are not allowed goes to the rest."""
_REMEMBERED = 1 << 16


class _Intent(BaseModel):
    name: str | None = None
    confidence: float = 0.0


class _Entity(BaseModel):
    entity: str
    role: str | None = None
    value: object
    start: int
    end: int


class _Parse(BaseModel):
    intent: _Intent
    intent_ranking: list[_Intent] = []
    entities: list[_Entity] = []


class _Mention(NamedTuple):
    entity: _Entity
    objects: set[str]
    """Those that it may stand for. None at all if the domain lacks its value."""


class RasaUnderstanding:
    """A server that fails stops the run, since no turn can be judged without it."""

    def __init__(self, domain: Domain, url: str) -> None:
        self._client = RasaClient(url)
        self.name = f"rasa:{self._client.name}"
        actions = domain.definition.actions
        self._actions = {intent_name(action): str(action) for action in actions}
        self._parameters = {name: parameters(action.parameters) for name, action in actions.items()}
        self._names = {name: [variable[1:] for variable, _ in action.parameters] for name, action in actions.items()}
        self._objects: dict[str, set[str]] = {}
        for name, words in domain.words.items():
            for word in (name, *words):
                self._objects.setdefault(_squeezed(word), set()).add(name)
        self._parses: dict[str, _Parse] = {}

        if shown := self._client.domain():
            intents = [
                name for each in shown.get("intents") or () for name in ([each] if isinstance(each, str) else each)
            ]
            if not any(map(self._meant, intents)):
                raise self._client.error(f"none of its intents is an action of the domain '{domain.name}'")

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        if len(self._parses) > _REMEMBERED:
            self._parses = {}
        texts = {each.text: 0 for each in heard if len(each.text) <= MAX_TEXT and as_message(each.text)[0]}
        new = [text for text in texts if text not in self._parses]
        for text, parse in zip(new, self._client.each(self._parse, new) if new else (), strict=True):
            if isinstance(parse, RasaError):
                raise parse
            self._parses[text] = parse
        return [self._reading(self._parses[text], allowed) if text in texts else None for _, text, allowed in heard]

    async def _parse(self, ask: Ask, text: str) -> _Parse:
        message, offset = as_message(text)
        try:
            parse = _Parse.model_validate(await ask("/model/parse", {"text": message}))
        except ValidationError:
            raise self._client.error("the response is not a parsed message") from None
        parse.entities = [each for each in parse.entities if 0 <= each.start < each.end <= len(message)]
        for entity in parse.entities:
            entity.start, entity.end = entity.start + offset, entity.end + offset
        return parse

    def _meant(self, intent: str | None) -> list[str]:
        return [self._actions[name] for name in map(plain, (intent or "").split(EITHER)) if name in self._actions]

    def _reading(self, parse: _Parse, allowed: Mapping[str, Sequence[Act]]) -> Reading | None:
        ranking = [(each, self._meant(each.name)) for each in parse.intent_ranking or [parse.intent]]
        possible = [each for each, actions in ranking if any(map(allowed.get, actions))]
        ruled_out = sum(each.confidence for each, actions in ranking if actions and not any(map(allowed.get, actions)))
        best = max(possible, key=lambda each: each.confidence, default=None)
        if (
            not best
            or best.confidence < CONFIDENCE * (1 - _DISCOUNT * ruled_out)
            or parse.intent.name == "nlu_fallback"
        ):
            return None
        mentions = [_Mention(entity, self._named(str(entity.value))) for entity in parse.entities]
        readings = [
            reading
            for action in self._meant(best.name)
            for act in allowed.get(action, ())
            if (reading := self._fit(act, mentions))
        ]
        return readings[0] if len(readings) == 1 else None

    def _named(self, value: str) -> set[str]:
        found = self._objects.get(_squeezed(value))
        return found or {name for each in value.split(EITHER) for name in self._objects.get(_squeezed(each), ())}

    def _fit(self, act: Act, mentions: list[_Mention]) -> Reading | None:
        """None if the text names values for a parameter, and the act's is not among them."""
        spans = []
        for parameter, name, arg in zip(self._parameters[act.name], self._names[act.name], act.args, strict=True):
            relevant = [each for each in mentions if _is_for(each.entity, parameter)]
            fitting = [Span(name, arg, each.entity.start, each.entity.end) for each in relevant if arg in each.objects]
            if relevant and not fitting:
                return None
            spans += fitting
        return Reading(act, tuple(sorted(spans, key=lambda span: span.start)))


def _squeezed(word: str) -> str:
    """ "6 pm" and "6pm" are one, but "1.5" and "15" are not."""
    return re.sub(r"(?<!\d) | (?!\d)", "", tokens(word))


def _is_for(entity: _Entity, parameter: Parameter) -> bool:
    """A bot that was not exported from Foretalk may name an entity for the parameter, not for its type."""
    name = plain(entity.entity)
    if name == parameter.entity:
        return parameter.alone or entity.role is None or plain(entity.role) == parameter.role
    return name == parameter.role
