"""What a model that learns from acts counts in its corpus, before it has any weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...data import Data
from ..base import Schema
from ..sides import has_acts
from . import grammar
from .examples import Example, pointed_moves, scripted
from .goals import Stakes
from .needs import find_needs
from .pointing import Pointers
from .scorer import Inventory
from .steps import moves_of
from .wording import Wording

_MOST_LISTED = 4000
_MOST_POINTED = 1000
"""So many dialogues show where values come from."""
_MOST_WORDED = 20_000
"""The wording is counted in so many turns."""


def _distinct_acts(data: Data) -> int:
    turns = (turn for dialogue in data.train for turn in dialogue["turns"])
    return len({(turn["role"], act["name"], *act["args"]) for turn in turns if (act := turn["act"])})


def needs_pointers(data: Data) -> bool:
    """Where a role looks facts up, or the acts are very many. Offers are weighed by their points, and so are listed."""
    if data.task is None:
        return False
    has_points = any("points" in goal for goal in data.train[0]["goals"].values())
    return any(map(data.task.lookups, (0, 1))) or (not has_points and _distinct_acts(data) > _MOST_LISTED)


def can_be_counted(data: Data) -> bool:
    return has_acts(data) and (needs_pointers(data) or _distinct_acts(data) <= grammar.MOST_MOVES)


def count_schema(data: Data, min_count: int) -> Schema:
    roles = {role: number for number, role in enumerate(data.roles)}
    turns = [scripted(dialogue, roles) for dialogue in data.train]
    steps = [[moves_of(turn.role, turn.acts) for _, turn in each] for each in turns]
    extra: dict[str, Any] = {"several": any(len(turn) > 1 for each in steps for turn in each)}
    names = dict[str, str]()
    if data.task and needs_pointers(data):
        pointers = Pointers.learn(data.task, data.train[:_MOST_POINTED])
        heard, chosen = pointed_moves(pointers, data.task, data.train)
        inventory = Inventory.of_pointers(heard, chosen)
        extra["pointers"] = pointers.with_facts(chosen).model_dump()
        parameters = (each for role in (0, 1) for action in data.task.actions(role) for each in action.parameters)
        names = {value: words for each in parameters for value, words in each.values.items()}
    else:
        inventory = Inventory.learn([[move for turn in each for move in turn] for each in steps], data.source)
        extra["stakes"] = Stakes.learn(data.train).model_dump()
    wording, tokens = Wording.learn([turn for each in turns for turn in each][:_MOST_WORDED], names, min_count)
    extra |= {"acts": inventory.model_dump(mode="json"), "wording": wording.model_dump()}
    return Schema(domain=data.domain, vectors=data.vectors, tokens=tokens, extra=extra)


def count_needs(examples: Sequence[Example], moves: Sequence[grammar.Move], facts: Sequence[str]) -> NDArray[np.int8]:
    """[moves, facts], as `find_needs` gives them. With pointers, each step has a goal of its own."""
    said = np.concatenate([each.chosen for each in examples])
    broke = np.array([each.turns[n][1].record.get("violation", False) for each in examples for n in each.turn_numbers])
    if known := [each.known for each in examples if each.known is not None]:
        owners, signs = np.arange(len(said)), np.concatenate(known)[:, None].repeat(2, 1)
    else:
        owners = np.repeat(np.arange(len(examples)), [len(each.history) for each in examples])
        signs = np.array([each.goals[:, : len(facts)] for each in examples], np.int8)
    return find_needs(moves, facts, np.stack([said, owners], 1)[~broke & (said > 0)], signs)
