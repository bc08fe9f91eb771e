"""A ground planning task."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from ..runtime.memo import Memo
from .condition import Condition, FactSet


class _Derived:
    """What an act works out once, since self-play asks at every turn."""

    __slots__ = ("_hash", "kind")
    _hash: int
    kind: str
    """`move` for an action of the domain, or else what stands before the name's colon: `aside` or `detail`."""


@dataclass(frozen=True, slots=True)
class Act(_Derived):
    """An action with its arguments: something that a side can say."""

    name: str
    args: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "args", (self.args,) if isinstance(self.args, str) else tuple(self.args))
        is_move = not str(self.name).startswith(("aside:", "detail:"))
        object.__setattr__(self, "kind", "move" if is_move else self.name.rpartition(":")[0])
        object.__setattr__(self, "_hash", hash((self.name, self.args)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Act"], tuple[str, tuple[str, ...]]]:
        """A string's hash differs between processes."""
        return type(self), (self.name, self.args)

    def __str__(self) -> str:
        return f"({' '.join((self.name, *self.args))})"


class Change(NamedTuple):
    """A conditional effect."""

    condition: Condition
    add: FactSet
    delete: FactSet


class Operator(NamedTuple):
    """What an act needs and does. A fact that it both adds and deletes ends up true."""

    act: Act
    precondition: Condition
    add: FactSet
    delete: FactSet
    changes: tuple[Change, ...]
    cost: int


class Stratum(NamedTuple):
    """Derived facts, each a bit with its condition, that depend on earlier strata and, if recursive, on each other."""

    rules: tuple[tuple[FactSet, Condition], ...]
    recursive: bool

    def inputs(self) -> FactSet:
        return reduce(or_, (condition.mentioned() for _, condition in self.rules))

    def derive(self, state: FactSet) -> FactSet:
        """The state with those of these facts that follow from it."""
        while True:
            before = state
            for fact, condition in self.rules:
                if condition.holds(state):
                    state |= fact
            if before == state or not self.recursive:
                return state


@dataclass(frozen=True)
class Task:
    facts: tuple[str, ...]
    """Private facts come first. They are never set in a state: conditions test them, and nothing changes them."""
    private: FactSet
    operators: tuple[Operator, ...]
    strata: tuple[Stratum, ...]
    derived: FactSet
    initial: FactSet
    goal: Condition
    conditions: tuple[Condition, ...]
    """The further conditions that were grounded with the task, in the order given."""
    doubts: tuple[str, ...]
    """What the files say about costs that PDDL lets a planner pass over."""
    atoms: tuple[tuple[str, ...], ...]
    """Each of `facts` as its predicate and arguments."""

    @cached_property
    def public(self) -> FactSet:
        return (1 << len(self.facts)) - 1 ^ self.private

    @cached_property
    def predicates(self) -> dict[str, FactSet]:
        """Each predicate's facts."""
        facts: dict[str, FactSet] = {}
        for position, (name, *_) in enumerate(self.atoms):
            facts[name] = facts.get(name, 0) | 1 << position
        return facts

    def apply(self, operator: Operator, state: FactSet) -> FactSet:
        add, delete = operator.add, operator.delete
        for change in operator.changes:
            if change.condition.holds(state):
                add, delete = add | change.add, delete | change.delete
        return self.derive(state & ~delete | add)

    def derive(self, state: FactSet) -> FactSet:
        """The state with exactly the derived facts that follow from its other facts."""
        state &= ~self.derived
        for inputs, derived in self._derivations:
            state |= derived[state & inputs]
        return state

    @cached_property
    def _derivations(self) -> list[tuple[FactSet, Memo[FactSet, FactSet]]]:
        """For each stratum, the facts that it tests, and what it derives from each of their combinations so far."""
        return [(stratum.inputs(), Memo(stratum.derive, 1 << 13)) for stratum in self.strata]
