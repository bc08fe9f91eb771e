"""What the choice of an act asks of a search, and the default search."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from .graph import Allowed, Graph, Node
from .guided import guided_paths
from .masks import DialogueSet
from .sweep import NOWHERE, GraphTooLarge, Openings, sweep


class Found(NamedTuple):
    rungs: list[DialogueSet]
    """For each rung, the dialogues whose best reachable rung it is."""
    best: list[DialogueSet]
    """For each opening, the dialogues in which it begins a cheapest plan for that rung."""
    plans: Callable[[Openings], Iterator[tuple[tuple[int, ...], DialogueSet]]]
    """Given one of those openings for each dialogue: whole plans, as steps, with their dialogues."""


class Search(Protocol):
    def __call__(
        self, graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[DialogueSet]
    ) -> Found:
        """Plan for each dialogue's first reachable rung among those that `wanted` (a mask a rung) gives it."""
        ...


def batched_search(graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[DialogueSet]) -> Found:
    try:
        rungs, ends, useful = sweep(graph, openings, ladder, allowed, wanted, while_small=graph.keeps_history)
    except GraphTooLarge:
        rungs, ends, useful = guided_paths(graph, openings, ladder, allowed, wanted)

    def plans(chosen: Openings) -> Iterator[tuple[tuple[int, ...], DialogueSet]]:
        pending: list[tuple[tuple[int, ...], Node, int, DialogueSet]]
        pending = [((number,), node, weight, mask) for (number, _, node, weight), mask in chosen]
        while pending:
            plan, node, cost, mask = pending.pop()
            if arrived := mask & ends.get(cost, NOWHERE).get(node, 0):
                yield plan, arrived
                mask ^= arrived
            for number, guard, target, weight in (node.edges or ()) if mask else ():
                if onward := mask & useful.get(cost + weight, NOWHERE).get(target, 0) & allowed[guard]:
                    pending.append(((*plan, number), target, cost + weight, onward))
                    mask ^= onward

    best = [mask & useful.get(weight, NOWHERE).get(node, 0) for (_, _, node, weight), mask in openings]
    return Found(rungs, best, plans)
