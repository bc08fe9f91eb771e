"""A ground task with two roles: who may say what, who knows what, and what each is after."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..runtime.errors import ForetalkError, Place, did_you_mean
from .condition import Condition, FactSet, all_of, bits
from .pddl.definition import Definition, changed_fact
from .pddl.grounding import fact_name, ground, resting_on
from .pddl.syntax import Block
from .pddl.vocabulary import atoms
from .task import Act, Task

MAX_PRIVATE_FACTS = 10_000

_COST_UNIT = 1 << 24


class KeepsFloor(NamedTuple):
    """Says that a speaker may go on after an action, in the same turn."""

    place: Place
    then: Sequence[str] | None = None
    """The actions that may follow it. None stands for all of the speaker's."""


class Side(NamedTuple):
    """A role as a domain's author declares it. Each name comes with the place where it stands."""

    name: str
    private: Mapping[str, Place]
    actions: Mapping[str, Place]
    ladder: Sequence[Block]
    keeps_floor: Mapping[str, KeepsFloor] = {}


class Role(NamedTuple):
    name: str
    facts: range
    """The positions of its private facts in the task, in the order of its goal vector."""
    operators: tuple[int, ...]
    ladder: tuple[Condition, ...]

    @property
    def private(self) -> FactSet:
        return (1 << self.facts.stop) - (1 << self.facts.start)


class Floor(NamedTuple):
    """Who holds the floor, and what the turn so far lets them say. Floors 0 and 1 begin the roles' turns."""

    speaker: int
    operators: tuple[int, ...]


@dataclass(frozen=True)
class Negotiation:
    """A dialogue is a sequence of steps. A step is an operator's number if the turn ends with that operator, and
    that number plus the count of operators if the speaker goes on.
    """

    task: Task
    roles: tuple[Role, Role]
    ends: Condition
    common: FactSet
    """The private facts that hold in every scenario, and that both sides know."""
    shared: range
    """The positions of the facts that are drawn for each scenario and known to both sides. They follow the roles'."""
    floors: tuple[Floor, ...]
    keeps_floor: tuple[dict[int, int], dict[int, int]]
    """For each role, the operators after which it may go on, each with the floor that it then holds."""

    @property
    def private_count(self) -> int:
        """How many facts are drawn for a scenario, the shared ones included."""
        return self.shared.stop

    @cached_property
    def closed_deal(self) -> Condition:
        return all_of([self.task.goal, self.ends])

    @cached_property
    def weights(self) -> list[int]:
        """Each step's cost as search counts it.

        A free act weighs next to nothing, so no plan idles. Going on adds 1 to the cost, as a prompt by the partner
        would: where the partner could only prompt, the two ways tie, and a corpus has both.
        """
        ending = [operator.cost * _COST_UNIT or 1 for operator in self.task.operators]
        return ending + [weight + _COST_UNIT for weight in ending]

    def operator_of(self, step: int) -> int:
        return step % len(self.task.operators)

    def going_on(self, operator: int) -> int:
        """The step that says an operator and keeps the floor."""
        return operator + len(self.task.operators)

    def floor_after(self, speaker: int, step: int) -> int:
        goes_on, operator = divmod(step, len(self.task.operators))
        return self.keeps_floor[speaker][operator] if goes_on else 1 - speaker

    @cached_property
    def numbers(self) -> dict[Act, int]:
        """Each act's position among the task's operators."""
        return {operator.act: number for number, operator in enumerate(self.task.operators)}

    def fact_names(self, facts: FactSet) -> list[str]:
        return [self.task.facts[fact] for fact in bits(facts)]


def negotiate(definition: Definition, sides: tuple[Side, Side], ends: Block, shared: Sequence[str] = ()) -> Negotiation:
    """Ground a definition for two sides. Refuses any use of a private fact that would give it away.

    The facts of the `shared` predicates are drawn for each scenario like private ones, but both sides know them.
    """
    drawn = (sides[0].private, sides[1].private, dict.fromkeys(shared, definition.goal.place))
    _check_names(definition, sides, drawn)
    _check_shared(definition, drawn[2], ends)
    for side, partner in (sides, sides[::-1]):
        _check_privacy(definition, side, partner, ends)
    counts = _count_drawn(definition, drawn)
    private = [name for predicates in drawn for name in predicates]
    task = ground(definition, private, [ends, *sides[0].ladder, *sides[1].ladder])
    if task.doubts:
        raise ForetalkError(task.doubts[0])
    ended, *rungs = task.conditions
    if ended.holds(task.initial):
        raise ends.place.error(f"'ends-when' {ends} holds at the start, so nobody would speak")

    roles = []
    *owned, known = (range(*ends) for ends in itertools.pairwise((0, *itertools.accumulate(counts))))
    for side, facts in zip(sides, owned, strict=True):
        ladder, rungs = rungs[: len(side.ladder)], rungs[len(side.ladder) :]
        operators = tuple(number for number, each in enumerate(task.operators) if each.act.name in side.actions)
        roles.append(Role(side.name, facts, operators, tuple(ladder or (all_of([task.goal, ended]), ended))))
    initial = set(map(fact_name, definition.initial))
    common = sum(1 << fact for fact in range(sum(counts)) if task.facts[fact] in initial)
    return Negotiation(task, (roles[0], roles[1]), ended, common, known, *_floors(task, sides, roles))


def _floors(
    task: Task, sides: tuple[Side, Side], roles: list[Role]
) -> tuple[tuple[Floor, ...], tuple[dict[int, int], dict[int, int]]]:
    floors = [Floor(speaker, role.operators) for speaker, role in enumerate(roles)]
    keeps: tuple[dict[int, int], dict[int, int]] = ({}, {})
    for speaker, (side, role) in enumerate(zip(sides, roles, strict=True)):
        names = {number: task.operators[number].act.name for number in role.operators}
        for action, (_, then) in side.keeps_floor.items():
            floor = Floor(speaker, tuple(number for number, name in names.items() if then is None or name in then))
            if floor not in floors[2:]:
                floors.append(floor)
            position = floors.index(floor, 2)
            keeps[speaker].update((number, position) for number, name in names.items() if name == action)
    return tuple(floors), keeps


def _check_names(definition: Definition, sides: tuple[Side, Side], drawn: Sequence[Mapping[str, Place]]) -> None:
    predicates = definition.vocabulary.predicates
    derived = {rule.name for rule in definition.rules}
    for side in sides:
        for name, place in side.actions.items():
            if name not in definition.actions:
                raise place.error(f"unknown action '{name}'{did_you_mean(name, definition.actions)}")
        for name, (place, then) in side.keeps_floor.items():
            for each in (name, *(then or ())):
                if each not in side.actions:
                    raise place.error(f"'{each}' is not an action of {side.name}{did_you_mean(each, side.actions)}")
    for position, own in enumerate(drawn):
        for name, place in own.items():
            if name not in predicates:
                raise place.error(f"unknown predicate '{name}'{did_you_mean(name, predicates)}")
            if name in derived:
                raise place.error(
                    f"'{name}' is derived, so it cannot be drawn; make the facts that it rests on private"
                )
            if position == 1 and name in drawn[0]:
                raise place.error(f"'{name}' is private to both roles; give each role a predicate of its own")
            if position == 2 and (name in drawn[0] or name in drawn[1]):
                raise place.error(f"'{name}' cannot be both private and known to both roles")
    for name, action in definition.actions.items():
        if not any(name in side.actions for side in sides):
            raise action.name.place.error(
                f"no role says action '{name}'; list it under a role's 'says' in dialogue.yaml"
            )


def _check_shared(definition: Definition, shared: Mapping[str, Place], ends: Block) -> None:
    """All scenarios have one graph of states, so only preconditions and ladders may test what is drawn."""
    drawn = resting_on(definition, shared)
    effects = [effect for action in definition.actions.values() for effect in action.effects]
    tests = [condition for effect in effects for condition in effect.conditions]
    for condition in (definition.goal, ends, *tests, *map(changed_fact, effects)):
        for atom in atoms(condition):
            if atom.head in drawn:
                raise atom.place.error(
                    f"'{drawn[atom.head]}' differs between scenarios, so it may stand only in preconditions and in "
                    "a role's goals; write one action for each case"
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


def _count_drawn(definition: Definition, drawn: Sequence[Mapping[str, Place]]) -> list[int]:
    vocabulary = definition.vocabulary
    counts = [0] * len(drawn)
    for number, own in enumerate(drawn):
        for name, place in own.items():
            count = math.prod(len(vocabulary.members(kind)) for _, kind in vocabulary.predicates[name])
            if not count:
                raise place.error(f"'{name}' has no ground facts: the problem has no objects of its types")
            counts[number] += count
            if sum(counts) > MAX_PRIVATE_FACTS:
                raise place.past_limit(
                    f"'{name}' takes the domain past the limit of {MAX_PRIVATE_FACTS:,} private facts"
                )
    return counts
