"""Search by pyperplan, one dialogue at a time. It finds the same acts as the batched search, far more slowly."""

from collections.abc import Iterator

from ...runtime.errors import ForetalkError
from ..condition import bits
from ..judge.plans import Judge
from ..judge.strips import Knowledge
from ..negotiation import Negotiation
from .batched import Found
from .graph import Allowed, Graph
from .masks import BeliefState, union
from .sweep import Openings


class PyperplanSearch:
    def __init__(self, negotiation: Negotiation) -> None:
        self._judge = Judge(negotiation, afresh=True)
        if self._judge.obstacle:
            raise ForetalkError(f"pyperplan cannot plan with {self._judge.obstacle}; use the default planner")

    def __call__(self, graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[int]) -> Found:
        choices: dict[int, list[int]] = {}
        for position, (_, mask) in enumerate(openings):
            for dialogue in bits(mask):
                choices.setdefault(dialogue, []).append(position)
        rungs = [0] * len(wanted)
        best = [0] * len(openings)
        found: dict[tuple[int, int], list[int]] = {}
        for dialogue, positions in choices.items():
            knowledge = _knowledge(allowed.beliefs, dialogue)
            for rung, condition in enumerate(graph.ladders[ladder]):
                if not wanted[rung] >> dialogue & 1:
                    continue
                plans = {}
                for position in positions:
                    number, _, node, _ = openings[position][0]
                    rest = []
                    if node.floor > 1 or not self._judge.possible(condition, node.state, knowledge):
                        moves = self._judge.steps(node.state, node.floor, knowledge)
                        rest = self._judge.search(node.state, node.floor, knowledge, condition, moves)
                    if rest is not None:
                        plans[position] = [number, *rest]
                if plans:
                    shortest = min(map(self._judge.weight, plans.values()))
                    rungs[rung] |= 1 << dialogue
                    for position, plan in plans.items():
                        if self._judge.weight(plan) == shortest:
                            best[position] |= 1 << dialogue
                            found[dialogue, plan[0]] = plan
                    break

        def trace(chosen: Openings) -> Iterator[tuple[tuple[int, ...], int]]:
            for edge, mask in chosen:
                yield from ((tuple(found[dialogue, edge.step]), 1 << dialogue) for dialogue in bits(mask))

        return Found(rungs, best, trace)


def _knowledge(beliefs: BeliefState, dialogue: int) -> Knowledge:
    def ruled_out(side: list[int]) -> int:
        return union(1 << fact for fact, mask in enumerate(side) if not mask >> dialogue & 1)

    return Knowledge(true=ruled_out(beliefs.may_fail), false=ruled_out(beliefs.may_hold))
