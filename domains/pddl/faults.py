"""Dialogues that a domain cannot finish, with the transcript that shows why."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ...planner.condition import FactSet, bits
from ...planner.pddl.grounding import fact_name
from ...planner.play import Played
from ...runtime.errors import HopelessError
from ..record import TurnRecord
from ..transcript import format_goals, format_turn
from .encoding import Encoder
from .ground import GroundDomain

_MOST_FACTS = 20
_SHOWN_TURNS = 7


class Fault(NamedTuple):
    kind: str
    """`dead end` or `endless loop`."""
    message: str


class StuckError(HopelessError):
    """A dialogue that ran into a dead end or an endless loop."""


def first_faults(domain: GroundDomain, played: Played, encoder: Encoder, seed: int) -> list[Fault]:
    """The batch's first dead end and first endless loop, if it has them."""
    kinds = (("dead end", played.dead_ends), ("endless loop", played.endless))
    return [
        Fault(kind, _describe(domain, played, encoder, seed, kind, int(np.argmax(flags))))
        for kind, flags in kinds
        if flags.any()
    ]


def goal_facts(domain: GroundDomain, played: Played, dialogue: int) -> dict[str, list[str]]:
    """Each role's private facts in one dialogue of a batch."""
    return {role: played.drawn.goals(number)[dialogue]["facts"] for number, role in enumerate(domain.roles)}


def fact_names(domain: GroundDomain, played: Played, dialogue: int, facts: FactSet) -> list[str]:
    """The planner's facts, with the real objects that their stand-ins have in one dialogue."""
    atoms, drawn = domain.negotiation.task.atoms, played.drawn
    real = (lambda name: drawn.real(name, dialogue)) if drawn.bound else str
    return [fact_name((atoms[fact][0], *map(real, atoms[fact][1:]))) for fact in bits(facts)]


def _describe(domain: GroundDomain, played: Played, encoder: Encoder, seed: int, kind: str, dialogue: int) -> str:
    negotiation, acts = domain.negotiation, played.turns_of(dialogue)
    task = negotiation.task
    states = [task.initial]  # Before each turn, and after the last.
    for turn in acts:
        states.append(reduce(lambda state, number: task.apply(task.operators[number], state), turn, states[-1]))
    turns = next(encoder.records(played, [dialogue]))["turns"] if acts else []
    if kind == "dead end":
        speaker = len(acts) % 2
        hint = " The planner sees only each shortlist: a longer one under 'shortlists' may help." * played.drawn.bound
        ladder = "; ".join(domain.scripts[speaker].goals)
        why = (
            f"{domain.roles[speaker]} is to speak, but can reach none of its goals ({ladder}). "
            f"Give it an act for this case, or a last goal that it can always reach.{hint}\n"
            f"  public facts: {' '.join(_some(fact_names(domain, played, dialogue, states[-1]))) or 'none'}"
        )
    else:
        # Show the dialogue until the position that it ends in has come round for the third time.
        returns = [turn for turn in range(len(acts) % 2, len(states), 2) if states[turn] == states[-1]]
        moving = [position for position, turn in enumerate(turns) if turn["act"]]
        turns = turns[: moving[min(returns[2] if len(returns) > 2 else 40, len(moving)) - 1] + 1]
        why = (
            f"... and still no end after {len(acts)} turns. Each side keeps hoping for an act that the other never "
            "says: let a refusal test the private fact behind it, or record in the state that it was asked."
        )
    title = f"{kind} in domain '{domain.name}' (seed {seed}, dialogue {played.numbers[dialogue]}):"
    return f"{title}\n{excerpt(goal_facts(domain, played, dialogue), turns)}\n\n  {why}"


def _some(facts: list[str]) -> list[str]:
    return facts if len(facts) <= _MOST_FACTS else [*facts[:_MOST_FACTS], f"... {len(facts) - _MOST_FACTS:,} more"]


def excerpt(goals: dict[str, list[str]], turns: list[TurnRecord]) -> str:
    """A transcript that fits on a screen: the first facts of each goal, and the first and last turns."""
    lines = [f"  {format_turn(turn, max(map(len, goals)))}" for turn in turns]
    if len(lines) > 2 * _SHOWN_TURNS + 1:
        lines[_SHOWN_TURNS:-_SHOWN_TURNS] = [f"  ... {len(lines) - 2 * _SHOWN_TURNS} more turns"]
    return "\n".join([*format_goals({role: _some(facts) for role, facts in goals.items()}), "", *lines])
