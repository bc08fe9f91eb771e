"""From a line of JSON to a checked record, at speed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
import orjson
from typing_extensions import get_type_hints, is_typeddict

from ..domains.record import Dialogue, GoalRecord
from ..runtime.decoding import parse_json
from ..runtime.errors import Place

_decode = msgspec.json.Decoder(Dialogue).decode

fields_of = cache(get_type_hints)
"""The type of each key of a part of the record."""


def choices_of(hint: Any) -> tuple[Any, ...]:
    """The types that a union joins, or else the one type."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def parse_dialogue(line: bytes, path: str, number: int, whole: bool = True) -> Dialogue:
    """The record on this line of this file. Unless it is `whole`, keys that Foretalk does not know may be left out."""
    try:
        dialogue = _decode(
            line
        )  # It drops unknown keys, so the line is read again if the record does not give it back.
        return dialogue if not whole or line.startswith(orjson.dumps(dialogue)) else msgspec.json.decode(line)
    except (ValueError, RecursionError, orjson.JSONEncodeError):
        with suppress(ValueError, RecursionError, orjson.JSONEncodeError):
            line = orjson.dumps(_unpadded(msgspec.json.decode(line), Dialogue))
        return parse_json(Dialogue, line, Place(path, number))  # Slower, but its errors are plainer.


def parse_lines(path: str, lines: Iterable[tuple[int, bytes]], whole: bool = True) -> Iterator[Dialogue]:
    return (parse_dialogue(line, path, number, whole) for number, line in lines)


def _unpadded(value: Any, hint: Any) -> Any:
    """Undo what tables do to a record: they write null for a key that it lacks, and floats for whole numbers."""
    kind = choices_of(hint)[0]
    if isinstance(value, dict) and (is_typeddict(kind) or get_origin(kind) is dict):
        hints = fields_of(kind) if is_typeddict(kind) else dict.fromkeys(value, get_args(kind)[1])
        required = getattr(kind, "__required_keys__", ())
        return {
            key: _unpadded(inner, hints.get(key))
            for key, inner in value.items()
            if inner is not None or key not in hints or key in required or NoneType in choices_of(hints[key])
        }
    if isinstance(value, list) and get_origin(kind) is list:
        return [_unpadded(each, get_args(kind)[0]) for each in value]
    return int(value) if kind is int and isinstance(value, float) and value.is_integer() else value


def _goal_fault(goal: GoalRecord, names: Sequence[str]) -> str | None:
    """How a goal disagrees with the facts that a task's vector stands for, if it does. It may hold further facts."""
    facts, vector = goal["facts"], goal["vector"]
    if len(vector) != len(names):
        return f"its vector has {len(vector):,} places, not {len(names):,}"
    marked = set(compress(names, vector))
    if missing := sorted(marked.difference(facts)):
        return f"its vector says {missing[0]}, which its facts lack"
    others = set(facts) - marked
    unmarked = sorted(others.intersection(names)) if others else []
    return f"its facts hold {unmarked[0]}, which its vector denies" if unmarked else None


def goals_fault(dialogue: Dialogue, vectors: Mapping[str, Sequence[str]]) -> str | None:
    """The end of a sentence about a dialogue whose goals are not of the task that has these `vectors`."""
    goals = dialogue["goals"]
    for role, names in vectors.items():
        if (goal := goals.get(role)) is None or len(goals) != len(vectors):
            return f"does not have the domain's roles, {' and '.join(vectors)}"
        vector = goal["vector"]
        if (len(vector) != len(names) or [*compress(names, vector)] != goal["facts"]) and (
            fault := _goal_fault(goal, names)
        ):
            return f"gives '{role}' a goal that does not fit the domain: {fault}"
    return None
