"""Remembering the scenarios that a model learnt from, so that results can tell them from new ones."""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping

import orjson

from ...domains.record import Dialogue, GoalRecord

_KEY_BYTES = 8
_NO_PART = ("persona", "style", "vector")


def _key(goals: Mapping[str, GoalRecord]) -> bytes:
    """A hash of what the sides know. How they talk, their persona and style, is no part of a scenario."""
    known = {
        role: {key: value for key, value in goal.items() if key not in _NO_PART} | {"facts": sorted(goal["facts"])}
        for role, goal in goals.items()
    }
    return hashlib.blake2b(orjson.dumps(known, option=orjson.OPT_SORT_KEYS), digest_size=_KEY_BYTES).digest()


def pack_scenarios(dialogues: Iterable[Dialogue]) -> str:
    """The hashes of the dialogues' scenarios, as text for a model's card."""
    return b64encode(b"".join(sorted({_key(dialogue["goals"]) for dialogue in dialogues}))).decode()


class Seen:
    """Called with both roles' goals, it says whether that scenario is among the packed ones."""

    def __init__(self, packed: str) -> None:
        keys = b64decode(packed)
        self._keys = {keys[start : start + _KEY_BYTES] for start in range(0, len(keys), _KEY_BYTES)}

    def __call__(self, goals: Mapping[str, GoalRecord]) -> bool:
        return _key(goals) in self._keys
