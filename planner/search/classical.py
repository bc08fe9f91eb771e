"""An optimal planner for classical tasks: uniform-cost search over the facts that matter to the goal."""

import dataclasses
import heapq
import logging
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ...runtime.errors import LimitError
from ...runtime.source import read_source
from ..condition import bits
from ..pddl.definition import read_definition
from ..pddl.grounding import ground
from ..task import Act, Operator, Task
from .successors import Successors

MAX_STATES = 1_000_000


class Plan(NamedTuple):
    acts: list[Act]
    cost: int


def plan(domain: str | Path, problem: str | Path, *, max_states: int = MAX_STATES) -> Plan | None:
    """A cheapest plan for two PDDL files, or None if there is none."""
    task = ground(read_definition(read_source(domain), read_source(problem)))
    for doubt in task.doubts:
        logging.getLogger(__name__).warning(doubt)
    try:
        return solve(relevant_part(task), max_states=max_states)
    except LimitError as error:
        raise LimitError(f"{problem}: {error}") from None


def solve(task: Task, *, max_states: int = MAX_STATES) -> Plan | None:
    """A cheapest plan for a ground task. A state counts once towards `max_states` for each 1,000 facts it has."""
    expand = Successors(task, range(len(task.operators))).expand
    costs = [operator.cost for operator in task.operators]
    cheapest = min(costs, default=0)
    uniform = cheapest == max(costs, default=0)  # Then the first way to a state is a cheapest one.
    wanted, reached = task.goal.true, task.goal.holds
    limit = max_states // (1 + len(task.facts) // 1000)

    best = {task.initial: 0}
    parents: dict[int, int] = {}
    layers = {0: [task.initial]}
    levels = [0]
    goal = task.initial if reached(task.initial) else None
    while levels:
        level = heapq.heappop(levels)
        for state in layers[level]:  # Free acts add to this list while it is read.
            if goal is not None and best[goal] <= level + cheapest:
                return _trace(task, expand, best, parents, goal)
            if not uniform and best[state] != level:
                continue
            for index, after in expand(state):
                if after in best and (uniform or best[after] <= level + costs[index]):
                    continue
                cost = best[after] = level + costs[index]
                parents[after] = state
                if cost in layers:
                    layers[cost].append(after)
                else:
                    layers[cost] = [after]
                    heapq.heappush(levels, cost)
                if after & wanted == wanted and reached(after) and (goal is None or cost < best[goal]):
                    goal = after
            if len(best) > limit:
                raise LimitError(
                    f"the search passed the limit of {limit:,} states; no plan costs less than {level + cheapest}. "
                    "Raise --max-states if memory allows"
                )
        del layers[level]
    return None if goal is None else _trace(task, expand, best, parents, goal)


def _trace(
    task: Task, expand: Callable[[int], list[tuple[int, int]]], best: dict[int, int], parents: dict[int, int], goal: int
) -> Plan:
    acts = []
    state = goal
    while state in parents:
        steps = (task.operators[index] for index, after in expand(parents[state]) if after == state)
        acts.append(min(steps, key=lambda operator: operator.cost).act)
        state = parents[state]
    return Plan(acts[::-1], best[goal])


def relevant_part(task: Task) -> Task:
    """The task without the facts that cannot influence the goal, and without operators that repeat another."""
    links = [(operator.add | operator.delete, operator.precondition.mentioned()) for operator in task.operators]
    for operator in task.operators:
        for condition, add, delete in operator.changes:
            links.append((add | delete, operator.precondition.mentioned() | condition.mentioned()))
    links += [(fact, condition.mentioned()) for stratum in task.strata for fact, condition in stratum.rules]
    causes: dict[int, int] = defaultdict(int)  # For each fact, those that decide whether it changes.
    for changed, tested in links:
        for fact in bits(changed):
            causes[fact] |= tested
    relevant = task.goal.mentioned()
    pending = list(bits(relevant))
    for fact in pending:
        pending += bits(causes[fact] & ~relevant)
        relevant |= causes[fact]

    distinct: dict[tuple[object, ...], Operator] = {}
    for act, precondition, add, delete, changes, cost in task.operators:
        kept = tuple(each for each in changes if (each.add | each.delete) & relevant)
        # An effect that only restates the precondition changes nothing.
        if kept or (add & ~precondition.true | delete & ~add & ~precondition.false) & relevant:
            operator = Operator(act, precondition, add & relevant, delete & relevant, kept, cost)
            distinct.setdefault(operator[1:], operator)
    cut = (each._replace(rules=tuple(rule for rule in each.rules if rule[0] & relevant)) for each in task.strata)
    strata = tuple(stratum for stratum in cut if stratum.rules)
    return dataclasses.replace(task, operators=tuple(distinct.values()), strata=strata, initial=task.initial & relevant)
