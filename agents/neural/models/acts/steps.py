"""From a turn's acts to the steps that the network follows, and back.

Asides change nothing, so they are no steps. A detail's step holds the detail's name but not its value, which is
copied when the step is said. So a name that no corpus holds is told and read back like any other.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .....domains import asides
from .....domains.record import Dialogue, TurnRecord, act_records, recorded_act
from .....planner import Act
from .grammar import Move

Details = Mapping[str, str]


class Labelled(NamedTuple):
    """A turn of the corpus that was understood."""

    role: int
    acts: tuple[Act, ...]
    record: TurnRecord


def labelled_turns(dialogue: Dialogue, roles: Mapping[str, int]) -> list[Labelled]:
    return [
        Labelled(roles[turn["role"]], tuple(map(recorded_act, acts)), turn)
        for turn in dialogue["turns"]
        if (acts := act_records(turn))
    ]


def label(act: Act) -> str:
    """An act's name, with the detail that it is about."""
    return f"{act.name} {act.args[0]}" if act.args and act.kind == "detail" else act.name


def values(act: Act) -> tuple[str, ...]:
    """The arguments that its label does not hold."""
    return act.args[1:] if act.kind == "detail" else act.args


def moves_of(role: int, acts: Iterable[Act]) -> list[Move]:
    return [Move(role, label(act), act.args if act.kind == "move" else ()) for act in acts if act.kind != "aside"]


def told(acts: Iterable[Act]) -> dict[str, str]:
    """The latest value of each detail that has been told."""
    return {act.args[0]: act.args[1] for act in acts if act.name in (asides.TELL, asides.CORRECT) and len(act.args) > 1}


def act_of(move: Move, details: Details) -> Act | None:
    """None if the move tells or reads back a detail that is not among `details`."""
    if not move.is_detail:
        return Act(move.name, move.args)
    name, _, detail = move.name.partition(" ")
    if name == asides.ASK:
        return Act(name, (detail,))
    return Act(name, (detail, details[detail])) if detail in details else None


def owed(heard: Sequence[Act], own: Details) -> list[Act]:
    """What the partner's last turn calls for first: an answer to its question, and putting its read-backs right."""
    wrong = [
        act.args[0]
        for act in heard
        if act.name == asides.READ_BACK and act.args[0] in own and act.args[1:] != (own[act.args[0]],)
    ]
    answer = [asides.ANSWER] if asides.QUESTION in heard else []
    return [*answer, *(Act(asides.CORRECT, (detail, own[detail])) for detail in wrong)]
