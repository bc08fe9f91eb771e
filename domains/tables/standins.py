"""The task that the planner searches in place of the whole tables.

A large type keeps only a few stand-in objects, which each scenario binds to its shortlist of real ones. What is known
of them becomes facts that are drawn for the scenario. A quantifier also covers the objects off the shortlist, through
one more drawn fact, so every precondition means just what it does over the whole tables.
"""

import copy
import dataclasses
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from ...planner.pddl.definition import Definition, Schema
from ...planner.pddl.syntax import Block, Word
from ...planner.pddl.vocabulary import Effect, Vocabulary
from ..pddl.facts import changing_predicates
from ..pddl.formulas import (
    FALSE,
    TRUE,
    Formula,
    Formulas,
    Junction,
    Literal,
    Quantifier,
    as_pddl,
    free_variables,
    join,
    literals,
    negated,
    predicates,
    replace_literals,
)


class Elsewhere(NamedTuple):
    """A drawn predicate: some object off the shortlist satisfies `exists`, whose free variables are its parameters."""

    exists: Quantifier
    variables: list[str]


class StandIns:
    def __init__(self, definition: Definition, formulas: Formulas, kinds: Collection[str]) -> None:
        """`kinds` are the types that have shortlists."""
        self._real = definition
        self._formulas = formulas
        self._kinds = kinds
        self._changing = changing_predicates(definition)
        self._changing |= {name for name in formulas.recursive if formulas.below(name) & self._changing}
        real = definition.vocabulary
        self.large = {above for kind in kinds for above in real.ancestors(kind)}
        """The types that have a shortlisted one below them, or are one."""
        self.vocabulary = Vocabulary()
        self.vocabulary.parents = real.parents
        self.vocabulary.functions = real.functions
        self.vocabulary.predicates = copy.copy(real.predicates)
        self.elsewhere: dict[str, Elsewhere] = {}
        self.pinned: dict[str, None] = {}
        """The objects of shortlisted types that the PDDL names. They are on every shortlist, as themselves."""
        self.tested: set[str] = set()
        self._actions = {name: self._action(action) for name, action in definition.actions.items()}
        self._goal = self.condition(definition.goal, {})
        self._rules = [rule for rule in definition.rules if formulas.recursive]
        for name in formulas.recursive:
            for each in sorted({name} | formulas.below(name)):
                if self.is_large(each):
                    raise formulas.rules[name][0].name.place.error(
                        f"'{name}' is derived from itself, which cannot be done over a shortlisted type; "
                        "for an order, give the scale `facts: {NAME: less}`"
                    )
        for fact in definition.initial:
            if fact[0] in self._changing:
                self._pin(fact[1:])
        for fact in definition.values:
            self._pin(fact[1:])

    def is_large(self, predicate: str) -> bool:
        return any(kind in self.large for _, kind in self.vocabulary.predicates[predicate])

    def condition(self, condition: Block, kinds: Mapping[str, str]) -> Block:
        """The same condition for the planner. `kinds` gives its free variables' types."""
        formula = self._formulas.read(condition)
        self._pin([arg for literal in literals(formula) for arg in literal.args])
        self.tested |= predicates(formula)
        return as_pddl(self._cover(formula, kinds), condition.place)

    def definition(
        self, sizes: Mapping[str, int], fixed: Mapping[str, Collection[tuple[str, ...]]], drawn: Collection[str]
    ) -> Definition:
        """Call it once all conditions are read. `fixed` adds to `:init`, and the `drawn` predicates stay open."""
        real, objects = self._real, self.vocabulary.objects
        for name, kind in real.vocabulary.objects.items():
            if kind not in self._kinds or name in self.pinned:
                objects[name] = kind
        for kind, size in sizes.items():
            room = sum(each == kind and name not in self.pinned for name, each in real.vocabulary.objects.items())
            objects.update((f"{kind}#{number + 1}", kind) for number in range(min(size, room)))
        initial = {fact: place for fact, place in real.initial.items() if fact[0] not in drawn}
        initial |= {(name, *args): real.goal.place for name, facts in fixed.items() for args in sorted(facts)}
        initial = {fact: place for fact, place in initial.items() if all(arg in objects for arg in fact[1:])}
        return dataclasses.replace(
            real, vocabulary=self.vocabulary, actions=self._actions, rules=self._rules, initial=initial, goal=self._goal
        )

    def _pin(self, names: Collection[str]) -> None:
        objects = self._real.vocabulary.objects
        self.pinned.update((str(name), None) for name in names if objects.get(name) in self._kinds)

    def _action(self, action: Schema) -> Schema:
        kinds = {str(variable): kind for variable, kind in action.parameters}
        for term in action.cost_terms:
            if any(kinds.get(str(arg)) in self.large for arg in term[1:]):
                raise term.place.error(f"the cost {term} cannot depend on an object of a shortlisted type")
        effects = [self._effect(effect, kinds) for effect in action.effects]
        return action._replace(precondition=self.condition(action.precondition, kinds), effects=effects)

    def _effect(self, effect: Effect, kinds: Mapping[str, str]) -> Effect:
        changed = self._formulas.read(effect.literal)
        assert isinstance(changed, Literal)
        self._pin(changed.args)
        guard = join(True, map(self._formulas.read, effect.conditions))
        for variable, kind in effect.variables:
            if changed.positive and kind in self.large and self._off_list(guard, variable) != FALSE:
                raise changed.place.error(
                    f"this effect would set '{changed.predicate}' for every {kind}, but the planner has only a "
                    "shortlist of them; record the opposite fact, for those that the dialogue has named"
                )
        inner = {**kinds, **{str(variable): kind for variable, kind in effect.variables}}
        return effect._replace(conditions=[self.condition(each, inner) for each in effect.conditions])

    def _off_list(self, formula: Formula, variable: str) -> Formula:
        """What is left of a formula if the variable is off the shortlist, where no fact that changes holds of it."""

        def replace(literal: Literal) -> Formula:
            if variable in literal.args and literal.predicate in self._changing:
                return FALSE if literal.positive else TRUE
            return literal

        return replace_literals(formula, replace)

    def _cover(self, formula: Formula, kinds: Mapping[str, str]) -> Formula:
        if isinstance(formula, Literal):
            return formula
        if isinstance(formula, Junction):
            return join(formula.every, (self._cover(part, kinds) for part in formula.parts))
        if formula.every:
            return negated(self._cover(negated(formula), kinds))
        formula = self._guarded_first(formula)
        listed = formula._replace(body=self._cover(formula.body, {**kinds, formula.variable: formula.kind}))
        if formula.kind not in self.large or (rest := self._off_list(formula.body, formula.variable)) == FALSE:
            return listed
        return join(False, [listed, *self._beyond(formula._replace(body=rest), kinds)])

    def _guarded_first(self, formula: Quantifier) -> Quantifier:
        """In a run of `exists`, the variables that the public state pins down go outermost."""
        run, body = [], formula
        while isinstance(body, Quantifier) and not body.every:
            run.append(body)
            body = body.body
        run.sort(key=lambda each: each.kind in self.large and self._off_list(body, each.variable) != FALSE)
        for each in reversed(run[1:]):
            body = each._replace(body=body)
        return run[0]._replace(body=body)

    def _beyond(self, exists: Quantifier, kinds: Mapping[str, str]) -> Iterator[Formula]:
        """Conditions of which one holds just if an object off the shortlist satisfies the body."""
        body, place = exists.body, exists.place
        if isinstance(body, Junction) and not body.every and predicates(body) & self._changing:
            for part in body.parts:
                yield from self._beyond(exists._replace(body=part), kinds)
            return
        parts = body.parts if isinstance(body, Junction) and body.every else (body,)
        inside = join(True, [part for part in parts if exists.variable in free_variables(part)])
        outside = [self._cover(part, kinds) for part in parts if exists.variable not in free_variables(part)]
        for name in sorted(predicates(inside) & (self._changing | self._formulas.recursive)):
            raise place.error(
                f"this searches every {exists.kind} by '{name}', which changes during a dialogue. Make the values "
                f"that it searches for parameters of the action, and test '{name}' outside the quantifier"
            )
        variables = free_variables(lifted := exists._replace(body=inside))
        name = Word(f"other-{exists.kind.strip('()').split()[-1]}#{len(self.elsewhere) + 1}", place)
        self.elsewhere[name] = Elsewhere(lifted, variables)
        self.vocabulary.predicates[name] = [(Word(each, place), kinds[each]) for each in variables]
        yield join(True, [Literal(name, tuple(variables), True, place), *outside])
