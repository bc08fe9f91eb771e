"""Rules goals out without visiting states, by pretending that whatever was once possible stays possible."""

from ..condition import Condition, bits
from ..task import Task
from .graph import Edge
from .masks import BeliefState


def may_reach(
    task: Task, openings: list[tuple[Edge, int]], goals: tuple[Condition, ...], known: BeliefState
) -> list[int]:
    """For each goal, a mask that holds at least the dialogues that can reach it through one of the `openings`."""
    public = range(len(known.may_hold), len(task.facts))
    beliefs = BeliefState(known.may_hold + [0] * len(public), known.may_fail + [0] * len(public), known.everyone)
    hold, fail = beliefs.may_hold, beliefs.may_fail

    def widen(side: list[int], facts: int, mask: int) -> None:
        for fact in bits(facts):
            side[fact] |= mask

    # Start from what every opening leaves true or false, so that only the facts that differ are visited each time.
    everyone, always, sometimes = 0, task.public, 0
    for (_, _, node, _), mask in openings:
        everyone, always, sometimes = everyone | mask, always & node.state, sometimes | node.state
    widen(hold, always, everyone)
    widen(fail, task.public & ~sometimes | task.derived, everyone)
    for (_, _, node, _), mask in openings:
        widen(hold, node.state & ~always, mask)
        widen(fail, sometimes & ~node.state, mask)

    before = None
    while before != (hold, fail):
        before = (hold.copy(), fail.copy())
        for stratum in task.strata:
            for fact, condition in stratum.rules:
                widen(hold, fact, beliefs.allows(condition))
        for operator in task.operators:
            if mask := beliefs.allows(operator.precondition):
                widen(hold, operator.add, mask)
                widen(fail, operator.delete, mask)
                for change in operator.changes:
                    applies = mask & beliefs.allows(change.condition)
                    widen(hold, change.add, applies)
                    widen(fail, change.delete, applies)
    return [beliefs.allows(goal) for goal in goals]
