"""Actions that say the same thing at different points of a dialogue, such as a first offer and a later one."""

from itertools import permutations

from ...domains import Domain
from ...planner.condition import bits
from ...planner.task import Operator, Task


def objects_of(fact: str) -> set[str]:
    return set(fact[1:-1].split()[1:])


def find_synonyms(domain: Domain, role: int) -> dict[str, list[str]]:
    """For each of a role's actions, the others that mean the same for all the arguments that both take."""
    task = domain.negotiation.task
    decisive = task.goal.mentioned() | domain.negotiation.ends.mentioned()
    by_args: dict[tuple[str, ...], list[Operator]] = {}
    for number in domain.negotiation.roles[role].operators:
        by_args.setdefault(task.operators[number].act.args, []).append(task.operators[number])
    alike: dict[tuple[str, str], bool] = {}
    for operators in by_args.values():
        for one, other in permutations(operators, 2):
            pair = one.act.name, other.act.name
            alike[pair] = alike.get(pair, True) and _means_the_same(task, one, other, decisive)
    actions = domain.scripts[role].says
    return {action: [other for other in actions if alike.get((action, other))] for action in actions}


def _means_the_same(task: Task, one: Operator, other: Operator, decisive: int) -> bool:
    """Whether they need the same private facts and make the same facts true of their arguments.

    One of them may also keep a record that the other does not, such as that the speaker has moved, unless that
    is among the `decisive` facts, on which a deal or the end depends.
    """
    needs = [[facts & ~task.public for facts in each.precondition.polarity()] for each in (one, other)]
    shared, differing = one.add & other.add, one.add ^ other.add

    def is_about_arguments(facts: int) -> bool:
        return any(objects_of(task.facts[fact]).intersection(one.act.args) for fact in bits(facts))

    return (
        needs[0] == needs[1]
        and shared in (one.add, other.add)
        and is_about_arguments(shared)
        and not is_about_arguments(differing)
        and not differing & decisive
    )
