"""Ground conditions over sets of facts."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..runtime.errors import LimitError

MAX_PARTS = 50_000

FactSet = int
"""Bit i stands for the task's fact i. A state is the set of the facts that hold."""


def bits(mask: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Condition(NamedTuple):
    """All of `true` hold, none of `false` do, and none of the conditions in `unless` does.

    That one shape says everything: "a or b" is "unless neither a nor b".
    """

    true: FactSet = 0
    false: FactSet = 0
    unless: tuple["Condition", ...] = ()

    def holds(self, state: FactSet) -> bool:
        if state & self.true != self.true or state & self.false:
            return False
        for part in self.unless:  # noqa: SIM110 (a generator would double the time)
            if part.holds(state):
                return False
        return True

    def given(self, known: FactSet, state: FactSet) -> "Condition":
        """What is left to test once the facts in `known` have the values that they have in `state`."""
        true, false = self.true & known, self.false & known
        if state & true != true or state & false:
            return NEVER
        left = []
        for part in self.unless:
            if (each := part.given(known, state)) is not NEVER:
                if each == ALWAYS:
                    return NEVER
                left.append(negate(each))
        rest = Condition(self.true ^ true, self.false ^ false)
        return all_of([rest, *left]) if left else rest

    def polarity(self) -> tuple[FactSet, FactSet]:
        """The facts whose truth helps the condition to hold, and those whose falsity does."""
        true, false = self.true, self.false
        for part in self.unless:
            harms, helps = part.polarity()
            true, false = true | helps, false | harms
        return true, false

    def mentioned(self) -> FactSet:
        true, false = self.polarity()
        return true | false

    def size(self) -> int:
        return 1 + sum(part.size() for part in self.unless)


ALWAYS = Condition()
NEVER = Condition(unless=(ALWAYS,))


def negate(condition: Condition) -> Condition:
    true, false, unless = condition
    if not (true or false or unless):
        return NEVER
    if not true | false and len(unless) == 1:
        return unless[0]
    if not unless and (true | false).bit_count() == 1:
        return Condition(false, true)
    return Condition(unless=(condition,))


def all_of(parts: Iterable[Condition]) -> Condition:
    true = false = 0
    unless: list[Condition] = []
    for part in parts:
        true |= part.true
        false |= part.false
        unless += part.unless
    if true & false or ALWAYS in unless:
        return NEVER
    return Condition(true, false, tuple(unless))


def any_of(parts: Iterable[Condition]) -> Condition:
    return negate(all_of(map(negate, parts)))


def untangle(condition: Condition) -> Condition:
    """An equal condition in which no two conjuncts want opposite values of one fact.

    Such a condition can hold exactly when each of its conjuncts can, so one pass over it tells whether
    what is known rules it out. Each clash is removed by splitting into the two cases of that fact.
    """
    budget = MAX_PARTS

    def visit(condition: Condition) -> Condition:
        nonlocal budget
        while condition.unless:
            conjuncts = [condition._replace(unless=()), *(Condition(unless=(part,)) for part in condition.unless)]
            wanted = unwanted = clashes = 0
            for conjunct in conjuncts:
                true, false = conjunct.polarity()
                clashes |= true & unwanted | false & wanted
                wanted, unwanted = wanted | true, unwanted | false
            if not clashes:
                break
            fact = clashes & -clashes
            tangled = all_of(each for each in conjuncts if each.mentioned() & fact)
            cases = any_of(all_of([Condition(value, fact ^ value), tangled.given(fact, value)]) for value in (fact, 0))
            condition = all_of([cases, *(each for each in conjuncts if not each.mentioned() & fact)])
            if (budget := budget - cases.size()) < 0:
                raise LimitError(f"its test of private facts splits into more than the limit of {MAX_PARTS:,} parts")
        inner = (
            all_of([part._replace(unless=()), *(negate(visit(each)) for each in part.unless)])
            for part in condition.unless
        )
        return all_of([condition._replace(unless=()), *map(negate, inner)])

    return visit(condition)
