"""Everything that a speaker could say at one point, sorted by how the planner judges it."""

from typing import NamedTuple

from .chance import streams
from .choice import take_turn
from .condition import bits
from .dialogues import Dialogues
from .search.batched import batched_search
from .search.graph import Allowed

_TIES = 16
"""How many times the planner's choice is drawn."""


class Review(NamedTuple):
    """A turn is given as operator numbers."""

    best: list[tuple[int, ...]]
    rung: int
    """The one that the best turns aim at."""
    violations: list[int]
    """Operators that the public state allows and the speaker's own facts do not."""
    concessions: list[tuple[int, int | None]]
    """Operators after which only a worse rung is in reach, each with that rung or None."""
    wastes: list[int]
    """Operators that keep the rung in reach, but only at a higher cost."""


def review(dialogue: Dialogues, speaker: int) -> Review | None:
    """For a batch of one. None if it is not that role's move, or if it can reach no rung."""
    if not dialogue.holding(speaker):
        return None
    (node,), graph, operator_of = dialogue.at, dialogue.graph, dialogue.graph.negotiation.operator_of
    choices = take_turn(dialogue.copies(_TIES), speaker, streams(0, "review", range(_TIES)))
    if choices[0].stuck:
        return None
    turns: list[tuple[int, ...]] = [()] * _TIES
    for _, edge, mask in (each for choice in choices for each in choice.taken):
        for position in bits(mask):
            turns[position] += (operator_of(edge.step),)
    rung = next(rung for rung, mask in enumerate(choices[0].rungs) if mask)

    alone, edges = Allowed(dialogue.known_to(speaker)), graph.edges(node)
    violations = [edge.step for edge in edges if edge.step == operator_of(edge.step) and not alone[edge.guard]]
    edges = [edge for edge in edges if alone[edge.guard]]
    height = len(graph.ladders[speaker])
    only = [int(each == rung) for each in range(height)]
    cheapest = batched_search(graph, [(edge, 1) for edge in edges], speaker, alone, only).best
    fine = {operator_of(edge.step) for edge, mask in zip(edges, cheapest, strict=True) if mask}.union(
        turn[0] for turn in turns
    )
    others = [edge for edge in edges if edge.step == operator_of(edge.step) and edge.step not in fine]
    each = dialogue.copies(len(others))  # One for each opening.
    openings = [(edge, 1 << position) for position, edge in enumerate(others)]
    found = batched_search(graph, openings, speaker, Allowed(each.known_to(speaker)), [each.everyone] * height)
    reach = {position: reached for reached, mask in enumerate(found.rungs) for position in bits(mask)}
    reached = [(edge.step, reach.get(position)) for position, edge in enumerate(others)]
    concessions = [(number, worse) for number, worse in reached if worse is None or worse > rung]
    wastes = [number for number, same in reached if same == rung]
    return Review(list(dict.fromkeys(turns)), rung, violations, concessions, wastes)
