"""A role's acts and look-ups as the functions of a chat API."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from ...domains.task import Action, Parameter
from ...planner.task import Act

WORDS = "say"
"""The argument that holds a turn's own words. Many servers give no content beside a call."""
MAX_VALUES = 60
"""A longer list of a parameter's values is cut in a prompt, and left out of a schema."""

_LONGEST_NAME = 60


class ToolCall(NamedTuple):
    name: str
    arguments: Mapping[str, Any]

    @classmethod
    def parse(cls, name: object, arguments: object) -> "ToolCall":
        """From a response's `function`. Arguments that are no JSON object count as none."""
        try:
            found = orjson.loads(arguments) if isinstance(arguments, str) else arguments
        except orjson.JSONDecodeError:
            found = None
        return cls(str(name), found if isinstance(found, dict) else {})

    def message(self, identifier: str) -> dict[str, Any]:
        function = {"name": self.name, "arguments": orjson.dumps(self.arguments).decode()}
        return {"id": identifier, "type": "function", "function": function}

    def __str__(self) -> str:
        return f"{self.name} {orjson.dumps(self.arguments).decode()}"


class Toolbox:
    """One role's functions. Their names are the actions', as far as the chat APIs allow the characters."""

    def __init__(self, actions: Sequence[Action], lookups: Sequence[Action]) -> None:
        self.lookups = {each.name: each for each in lookups}
        self._actions: dict[str, Action] = {}
        for action in actions:
            name = re.sub(r"[^A-Za-z0-9_-]", "_", action.name)[:_LONGEST_NAME]
            while name in self._actions or name in self.lookups:
                name += "_"
            self._actions[name] = action
        self._names = {action.name: name for name, action in self._actions.items()}
        words = {"type": "string", "description": "What you say to the other side, in your own words."}
        self.schemas = [
            *(_schema(name, each, " ".join(each.examples), {}) for name, each in self.lookups.items()),
            *(
                _schema(name, each, f"Say something like: {' / '.join(each.examples[:2])}", {_words_key(each): words})
                for name, each in self._actions.items()
            ),
        ]

    def calls(self, acts: Sequence[Act], text: str) -> list[ToolCall]:
        """A call for each act that has a function. The last one carries the text."""
        named = [(self._names[act.name], act) for act in acts if act.name in self._names]
        calls = []
        for position, (name, act) in enumerate(named, 1):
            action = self._actions[name]
            arguments = {each.name: value for each, value in zip(action.parameters, act.args, strict=False)}
            calls.append(ToolCall(name, arguments | ({_words_key(action): text} if position == len(named) else {})))
        return calls

    def act(self, call: ToolCall) -> tuple[Act, str]:
        """The act that a call names, and its words. A wrong call gives an act that the referee refuses."""
        action = self._actions.get(call.name)
        if action is None:
            return Act(call.name), ""
        values = [_value(each, call.arguments.get(each.name)) for each in action.parameters]
        return Act(action.name, tuple(values)), str(call.arguments.get(_words_key(action)) or "")


def _words_key(action: Action) -> str:
    key = WORDS
    while any(each.name == key for each in action.parameters):
        key += "_"
    return key


def _value(parameter: Parameter, given: object) -> str:
    """A value by its name or its words, in any case."""
    text = "" if given is None else str(given).strip()
    if text in parameter.values:
        return text
    folded = text.casefold()
    return next((value for value, words in parameter.values.items() if folded in (value, words.casefold())), text)


def _schema(name: str, action: Action, description: str, more: dict[str, Any]) -> dict[str, Any]:
    properties = {each.name: _property(each) for each in action.parameters}
    parameters = {"type": "object", "properties": properties | more, "required": list(properties) if more else []}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _property(parameter: Parameter) -> dict[str, Any]:
    values = parameter.values
    if not 0 < len(values) <= MAX_VALUES:
        some = "; ".join(list(values.values())[:3])
        return {"type": "string", "description": f"The {parameter.kind}" + (f", such as: {some}" if some else "")}
    meanings = "; ".join(f"{value} is {words}" for value, words in values.items() if value != words)
    return {"type": "string", "enum": list(values), "description": f"The {parameter.kind}. {meanings}".strip()}
