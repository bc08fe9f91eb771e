"""What a domain's actions, objects and facts are called in a Rasa project."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

START = "foretalk_start"
"""The intent that asks a bot to speak first."""
EITHER = "+"
"""Joins the names of actions, or of objects, that share a wording."""
THEN = "__"
"""Joins the names of the acts of one turn."""

_RESERVED = ("back", "restart", "session_start", "out_of_scope", "nlu_fallback", START)
_WORD = re.compile(r"\w+")


class Parameter(NamedTuple):
    """An action's parameter is an entity, named for its type, in a role, named for the parameter."""

    entity: str
    role: str
    alone: bool
    """Whether the action has no other of this type, so that the role need not be recognised."""


def parameters(typed: Sequence[tuple[str, str]]) -> list[Parameter]:
    """From each parameter's name and type."""
    kinds = Counter(kind for _, kind in typed)
    return [Parameter(plain(kind), plain(name.removeprefix("?")), kinds[kind] == 1) for name, kind in typed]


def plain(name: str) -> str:
    """A name that means nothing special to Rasa. PDDL names stay as they are."""
    return re.sub(r"[^\w-]", "_", name.lower())


def intent_name(action: str) -> str:
    return plain(action) + "_" * (plain(action) in _RESERVED)


def goal_slot(fact: str) -> str:
    """`(table-free t11)` gives `goal.table-free.t11`."""
    return ".".join(["goal", *map(plain, fact.strip("()").split())])


def detail_slot(name: str, is_own: bool) -> str:
    """A detail of the bot's goal, which is set before the dialogue, or one that the partner tells."""
    return f"{'goal' if is_own else 'heard'}.detail.{plain(name)}"


def tokens(text: str) -> str:
    """All that the project's tokenizer keeps of a text."""
    return " ".join(_WORD.findall(text.lower())) or text.strip()
