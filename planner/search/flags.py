"""Flags: public facts that record a dialogue's history and are never deleted, such as "this day was refused"."""

import dataclasses

from ..condition import Condition, FactSet, all_of, bits, negate
from ..negotiation import Negotiation
from .masks import union

_MOST_OPENED = 200
_MOST_PARTS = 500_000


def find_flags(negotiation: Negotiation) -> FactSet:
    """The flags that only preconditions and rungs test, directly or through derived facts that are not recursive."""
    task = negotiation.task
    tests = [negotiation.ends, task.goal, *(each.condition for operator in task.operators for each in operator.changes)]
    barred = union(condition.mentioned() for condition in tests)
    for stratum in reversed(task.strata):
        barred |= union(
            condition.mentioned() for fact, condition in stratum.rules if stratum.recursive or fact & barred
        )
    deleted = union(each.delete for operator in task.operators for each in (operator, *operator.changes))
    flags = task.public & ~(task.derived | barred | deleted)
    # Every node would have an edge for each act that only a flag opens.
    if sum(bool(operator.precondition.true & flags) for operator in task.operators) > _MOST_OPENED:
        flags &= ~union(operator.precondition.true for operator in task.operators)
    return flags


def with_flags_written_out(negotiation: Negotiation, flags: FactSet) -> Negotiation | None:
    """The same negotiation with each derived fact that rests on a flag written out. None if that is too long."""
    task = negotiation.task
    rules: dict[int, Condition] = {}
    resting = parts = 0

    def written_out(condition: Condition) -> Condition:
        nonlocal parts
        true, false, unless = condition
        if parts > _MOST_PARTS or not condition.mentioned() & resting:
            return condition
        whole = all_of(
            [
                Condition(true & ~resting, false & ~resting),
                *(rules[fact] for fact in bits(true & resting)),
                *(negate(rules[fact]) for fact in bits(false & resting)),
                *(negate(written_out(part)) for part in unless),
            ]
        )
        parts += whole.size()
        return whole

    for fact, condition in (rule for stratum in task.strata for rule in stratum.rules):
        if condition.mentioned() & (flags | resting):
            rules[fact.bit_length() - 1] = written_out(condition)
            resting |= fact
    strata = (each._replace(rules=tuple(rule for rule in each.rules if not rule[0] & resting)) for each in task.strata)
    operators = tuple(each._replace(precondition=written_out(each.precondition)) for each in task.operators)
    first, second = (role._replace(ladder=tuple(map(written_out, role.ladder))) for role in negotiation.roles)
    task = dataclasses.replace(task, operators=operators, strata=tuple(each for each in strata if each.rules))
    return None if parts > _MOST_PARTS else dataclasses.replace(negotiation, task=task, roles=(first, second))
