"""From a corpus's dialogues to what the network learns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .....domains.record import Dialogue
from .....domains.task import Task
from .goals import Goals
from .grammar import Move
from .pointing import Pointers
from .scorer import Acts
from .steps import Labelled, labelled_turns, moves_of, told
from .tracker import Step
from .wording import Script


class Example(NamedTuple):
    history: list[Step]
    chosen: list[int]
    """For each step, the move that its speaker chose; 0 where there is none to learn."""
    turn_numbers: list[int]
    goals: np.ndarray
    """[2, F]"""
    known: np.ndarray | None
    """[steps, F]: with pointers, the facts as they stand for each step's speaker."""
    turns: list[tuple[Script, Labelled]]
    outcome: str


def scripted(dialogue: Dialogue, roles: Mapping[str, int]) -> list[tuple[Script, Labelled]]:
    own, known = [dialogue["goals"][role].get("details", {}) for role in roles], dict[str, str]()
    turns = []
    for turn in labelled_turns(dialogue, roles):
        known = {**known, **told(turn.acts)}
        turns.append((Script(turn.role, turn.acts, {**own[turn.role], **known}), turn))
    return turns


def listed_example(dialogue: Dialogue, goals: Goals, acts: Acts) -> Example:
    turns = scripted(dialogue, goals.roles)
    steps = [(step, number) for number, (_, turn) in enumerate(turns) for step in acts.steps([(turn.role, turn.acts)])]
    history, numbers = [step for step, _ in steps], [number for _, number in steps]
    return Example(
        history, [step.said for step in history], numbers, goals.both(dialogue), None, turns, dialogue["outcome"]
    )


def pointing_example(dialogue: Dialogue, goals: Goals, acts: Acts, pointers: Pointers, task: Task) -> Example:
    turns, known = scripted(dialogue, goals.roles), []
    example = Example([], [], [], np.zeros((2, goals.width), np.int8), None, turns, dialogue["outcome"])
    numbers = (number for number, (_, turn) in enumerate(turns) for _ in moves_of(turn.role, turn.acts))
    for (side, move), number in zip(pointers.replay(task, dialogue), numbers, strict=True):
        for step in acts.nearest([side.talk.as_heard(move)]):
            example.history.append(step)
            example.chosen.append(acts.numbers.get(chosen, 0) if (chosen := side.as_chosen(move)) else 0)
            example.turn_numbers.append(number)
            known.append(side.signs())
    return example._replace(known=np.array(known))


def pointed_moves(pointers: Pointers, task: Task, dialogues: Sequence[Dialogue]) -> tuple[list[list[Move]], set[Move]]:
    """Each dialogue's moves as they are heard, and all the moves that were chosen."""
    heard, chosen = list[list[Move]](), set[Move | None]()
    for dialogue in dialogues:
        heard.append([])
        for side, move in pointers.replay(task, dialogue):
            heard[-1].append(side.talk.as_heard(move))
            chosen.add(side.as_chosen(move))
    return heard, {move for move in chosen if move}
