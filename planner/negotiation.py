"""A ground task with two roles: who may say what, who knows what, and what each is after."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..runtime.errors import ForetalkError, Place, did_you_mean
from .condition import Condition, all_of, bits
from .pddl.definition import Definition, changed_fact
from .pddl.grounding import fact_name, ground, resting_on
from .pddl.syntax import Block
from .pddl.vocabulary import atoms
from .task import Act, Task

MAX_PRIVATE_FACTS = 10_000

_COST_UNIT = 1 << 24


class Side(NamedTuple):
    """A role as a domain's author declares it. Each name comes with the place where it stands."""

    name: str
    private: Mapping[str, Place]
    actions: Mapping[str, Place]
    ladder: Sequence[Block]


class Role(NamedTuple):
    name: str
    facts: range
    """The positions of its private facts in the task, in the order of its goal vector."""
    operators: tuple[int, ...]
    ladder: tuple[Condition, ...]

    @property
    def private(self) -> int:
        return (1 << self.facts.stop) - (1 << self.facts.start)


@dataclass(frozen=True)
class Negotiation:
    task: Task
    roles: tuple[Role, Role]
    ends: Condition
    common: int
    """The private facts that hold in every scenario, and that both sides know."""

    @property
    def private_count(self) -> int:
        return self.roles[1].facts.stop

    @cached_property
    def closed_deal(self) -> Condition:
        return all_of([self.task.goal, self.ends])

    @cached_property
    def weights(self) -> list[int]:
        """Each operator's cost as search counts it: a free act weighs next to nothing, so no plan idles."""
        return [operator.cost * _COST_UNIT or 1 for operator in self.task.operators]

    @cached_property
    def numbers(self) -> dict[Act, int]:
        """Each act's position among the task's operators."""
        return {operator.act: number for number, operator in enumerate(self.task.operators)}

    def fact_names(self, facts: int) -> list[str]:
        return [self.task.facts[fact] for fact in bits(facts)]


def negotiate(definition: Definition, sides: tuple[Side, Side], ends: Block) -> Negotiation:
    """Ground a definition for two sides. Refuses any use of a private fact that would give it away."""
    _check_names(definition, sides)
    for side, partner in (sides, sides[::-1]):
        _check_privacy(definition, side, partner, ends)
    counts = _count_private(definition, sides)
    private = [name for side in sides for name in side.private]
    task = ground(definition, private, [ends, *sides[0].ladder, *sides[1].ladder])
    if task.doubts:
        raise ForetalkError(task.doubts[0])
    ended, *rungs = task.conditions
    if ended.holds(task.initial):
        raise ends.place.error(f"'ends-when' {ends} holds at the start, so nobody would speak")

    roles = []
    for side, facts in zip(sides, (range(counts[0]), range(counts[0], sum(counts))), strict=True):
        ladder, rungs = rungs[: len(side.ladder)], rungs[len(side.ladder) :]
        operators = tuple(number for number, each in enumerate(task.operators) if each.act.name in side.actions)
        roles.append(Role(side.name, facts, operators, tuple(ladder or (all_of([task.goal, ended]), ended))))
    initial = set(map(fact_name, definition.initial))
    common = sum(1 << fact for fact in range(sum(counts)) if task.facts[fact] in initial)
    return Negotiation(task, (roles[0], roles[1]), ended, common)


def _check_names(definition: Definition, sides: tuple[Side, Side]) -> None:
    predicates = definition.vocabulary.predicates
    derived = {rule.name for rule in definition.rules}
    for side in sides:
        for name, place in side.actions.items():
            if name not in definition.actions:
                raise place.error(f"unknown action '{name}'{did_you_mean(name, definition.actions)}")
        for name, place in side.private.items():
            if name not in predicates:
                raise place.error(f"unknown predicate '{name}'{did_you_mean(name, predicates)}")
            if name in derived:
                raise place.error(
                    f"'{name}' is derived, so it cannot be drawn; make the facts that it rests on private"
                )
            if side is sides[1] and name in sides[0].private:
                raise place.error(f"'{name}' is private to both roles; give each role a predicate of its own")
    for name, action in definition.actions.items():
        if not any(name in side.actions for side in sides):
            raise action.name.place.error(
                f"no role says action '{name}'; list it under a role's 'says' in dialogue.yaml"
            )


def _check_privacy(definition: Definition, owner: Side, partner: Side, ends: Block) -> None:
    secret = resting_on(definition, owner.private)

    def refuse(condition: Block, user: str, why: str) -> None:
        for atom in atoms(condition):
            if atom.head in secret:
                through = "" if secret[atom.head] == atom.head else f" (through '{atom.head}')"
                raise atom.place.error(
                    f"{user} tests '{secret[atom.head]}'{through}, which is private to {owner.name}; {why}"
                )

    for name, action in definition.actions.items():
        if name in partner.actions:
            refuse(action.precondition, f"{partner.name}'s action '{name}'", "only its owner's actions may test it")
        for effect in action.effects:
            if (fact := changed_fact(effect)).head in secret:
                raise fact.place.error(f"action '{name}' changes '{fact.head}', but private facts never change")
            for condition in effect.conditions:
                refuse(condition, f"an effect of '{name}'", "that would leak it, so write one action for each case")
    refuse(definition.goal, "':goal'", "a deal must be plain to both sides")
    refuse(ends, "'ends-when'", "the end must be plain to both sides")
    for rung in partner.ladder:
        refuse(rung, f"a goal of {partner.name}", "only its owner's goals may test it")


def _count_private(definition: Definition, sides: tuple[Side, Side]) -> list[int]:
    vocabulary = definition.vocabulary
    counts = [0, 0]
    for number, side in enumerate(sides):
        for name, place in side.private.items():
            count = math.prod(len(vocabulary.members(kind)) for _, kind in vocabulary.predicates[name])
            if not count:
                raise place.error(f"'{name}' has no ground facts: the problem has no objects of its types")
            counts[number] += count
            if sum(counts) > MAX_PRIVATE_FACTS:
                raise place.past_limit(
                    f"'{name}' takes the domain past the limit of {MAX_PRIVATE_FACTS:,} private facts"
                )
    return counts
