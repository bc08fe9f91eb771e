"""The author's PDDL, interpreted over the whole tables without grounding it. No code of the search is used."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...planner.negotiation import Side
from ...planner.pddl.definition import Definition, Fact
from ...planner.pddl.syntax import Block
from ...planner.task import Act
from ...runtime.memo import Memo
from .facts import changing_predicates
from .formulas import Formula, Formulas, Junction, Literal, Quantifier, free_variables, join, negated, predicates

State = frozenset[Fact]
"""The facts that hold, of the predicates that actions change."""
Values = dict[str, str]
"""By variable."""
Secrets = Callable[[Fact], bool] | None
"""Whether a private fact holds. None stands for knowing none of them: then any test of one may pass."""
Test = Callable[[Values, State, Secrets], bool]


class _Effect(NamedTuple):
    variables: list[tuple[str, str]]
    guard: Formula
    test: Test
    literal: Literal


class _Action(NamedTuple):
    parameters: list[tuple[str, str]]
    precondition: Formula
    test: Test
    effects: list[_Effect]


class Rules:
    def __init__(
        self,
        definition: Definition,
        formulas: Formulas,
        sides: tuple[Side, Side],
        ends: Block,
        fixed: Callable[[Fact], bool],
        hidden: Collection[str],
    ) -> None:
        """`fixed` tests the facts that are alike in all scenarios. The `hidden` ones of them are known to one side."""
        self.sides = sides
        self._formulas = formulas
        self._fixed = fixed
        self._members = Memo[str, dict[str, None]](
            lambda kind: dict.fromkeys(map(str, definition.vocabulary.members(kind)))
        )
        self._changing = changing_predicates(definition)
        self._drawn = {name for side in sides for name in side.private}
        self._secret = self._drawn | set(hidden)
        self.tests = Memo(self._compile)
        self._plans = Memo(self._plan)
        self._deriving: set[Fact] = set()
        self.initial: State = frozenset(fact for fact in definition.initial if fact[0] in self._changing)
        self.actions: dict[str, _Action] = {}
        for name, action in definition.actions.items():
            effects = []
            for variables, conditions, literal in action.effects:
                guard, changed = join(True, map(formulas.read, conditions)), formulas.read(literal)
                assert isinstance(changed, Literal)
                effects.append(_Effect([(str(v), kind) for v, kind in variables], guard, self.tests[guard], changed))
            precondition = formulas.read(action.precondition)
            parameters = [(str(variable), kind) for variable, kind in action.parameters]
            self.actions[str(name)] = _Action(parameters, precondition, self.tests[precondition], effects)
        ended, deal = formulas.read(ends), formulas.read(definition.goal)
        self.ended, self.deal = self.tests[ended], self.tests[deal]
        default = [join(True, [deal, ended]), ended]
        self.ladders = [[self.tests[rung] for rung in [*map(formulas.read, side.ladder)] or default] for side in sides]

    def permits(self, act: Act, state: State, secrets: Secrets) -> bool:
        action = self.actions[act.name]
        if len(act.args) != len(action.parameters):
            return False
        typed = all(arg in self._members[kind] for arg, (_, kind) in zip(act.args, action.parameters, strict=True))
        return typed and action.test(self._values(act), state, secrets)

    def acts(self, name: str, state: State, secrets: Secrets) -> Iterator[Act]:
        """Each act of an action whose precondition holds."""
        action = self.actions[name]
        for values in self.matches(action.parameters, action.precondition, {}, state, secrets):
            yield Act(name, tuple([values[variable] for variable, _ in action.parameters]))

    def apply(self, act: Act, state: State) -> State:
        given = self._values(act)
        added, deleted = set(), set()
        for variables, guard, _, literal in self.actions[act.name].effects:
            needed = guard if literal.positive else join(True, [guard, negated(literal)])
            for values in self.matches(variables, needed, given, state, None):
                (added if literal.positive else deleted).add(_fact(literal, values))
        return state - deleted | added

    def broken(self, act: Act, state: State, secrets: Secrets) -> str | None:
        """A private literal that makes an act's precondition fail, where the public state alone would allow it."""
        formula, values = self.actions[act.name].precondition, self._values(act)

        def to_blame(part: Formula, values: Values) -> bool:
            return self.tests[part](values, state, None) and not self.tests[part](values, state, secrets)

        if not to_blame(formula, values):
            return None
        while not isinstance(formula, Literal):
            if isinstance(formula, Junction):
                formula = next(part for part in formula.parts if to_blame(part, values))
            else:
                tried = ({**values, formula.variable: each} for each in self._members[formula.kind])
                values, formula = next(each for each in tried if to_blame(formula.body, each)), formula.body
        name = f"({' '.join(_fact(formula, values))})"
        return name if formula.positive else f"(not {name})"

    def matches(
        self, variables: Sequence[tuple[str, str]], formula: Formula, given: Values, state: State, secrets: Secrets
    ) -> Iterator[Values]:
        """Each way to give the variables objects so that the formula holds. A part is tested as soon as it can be."""
        stages, anchors = self._plans[tuple(variables), formula]
        values = dict(given)

        def extend(depth: int) -> Iterator[Values]:
            if not all(test(values, state, secrets) for test in stages[depth]):
                return
            if depth == len(variables):
                yield dict(values)
                return
            variable, kind = variables[depth]
            for each in self._candidates(kind, anchors[depth], state):
                values[variable] = each
                yield from extend(depth + 1)

        return extend(0)

    def _plan(self, key: tuple[tuple[tuple[str, str], ...], Formula]) -> tuple[list[list[Test]], list[set[str] | None]]:
        """The tests that can be made once each number of variables has objects, and each variable's anchors."""
        names, formula = [variable for variable, _ in key[0]], key[1]
        stages: list[list[Test]] = [[] for _ in range(len(names) + 1)]
        for part in formula.parts if isinstance(formula, Junction) and formula.every else (formula,):
            last = max((names.index(each) + 1 for each in free_variables(part) if each in names), default=0)
            stages[last].append(self.tests[part])
        return stages, [self._anchors(formula, name) for name in names]

    def _values(self, act: Act) -> Values:
        return {variable: arg for (variable, _), arg in zip(self.actions[act.name].parameters, act.args, strict=True)}

    def _anchors(self, formula: Formula, variable: str) -> set[str] | None:
        """Predicates that change, of which one must name the variable's object if the formula is to hold."""
        if isinstance(formula, Literal):
            tied = formula.positive and variable in formula.args and formula.predicate in self._changing
            return {formula.predicate} if tied else None
        if isinstance(formula, Quantifier):
            return self._anchors(formula.body, variable)
        found = [self._anchors(part, variable) for part in formula.parts]
        if formula.every:
            return next((each for each in found if each is not None), None)
        return None if None in found else {name for each in found for name in each or ()}

    def _candidates(self, kind: str, anchors: set[str] | None, state: State) -> Collection[str]:
        members = self._members[kind]
        if anchors is None:
            return members
        return sorted({arg for fact in state if fact[0] in anchors for arg in fact[1:] if arg in members})

    def _compile(self, formula: Formula) -> Test:
        if isinstance(formula, Literal):
            return self._literal(formula)
        if isinstance(formula, Quantifier):
            return self._quantifier(formula)
        tests, every = [self.tests[part] for part in formula.parts], formula.every

        def junction(values: Values, state: State, secrets: Secrets) -> bool:
            for test in tests:
                if test(values, state, secrets) != every:
                    return not every
            return every

        return junction

    def _literal(self, literal: Literal) -> Test:
        name, positive, fixed = literal.predicate, literal.positive, self._fixed
        if name == "=":
            return lambda values, *_: (len(set(_fact(literal, values)[1:])) == 1) == positive
        if name in self._changing:
            return lambda values, state, _: (_fact(literal, values) in state) == positive
        if name in self._formulas.recursive:
            secret = bool(self._formulas.below(name) & self._secret)
            return lambda values, state, secrets: (
                (secret and secrets is None) or self._derived(_fact(literal, values), state, secrets) == positive
            )
        if name in self._drawn:
            return lambda values, _, secrets: secrets is None or secrets(_fact(literal, values)) == positive
        if name in self._secret:
            return lambda values, _, secrets: secrets is None or fixed(_fact(literal, values)) == positive
        return lambda values, *_: fixed(_fact(literal, values)) == positive

    def _derived(self, fact: Fact, state: State, secrets: Secrets) -> bool:
        """Inside its own definition a fact counts as false."""
        if fact in self._deriving:
            return False
        self._deriving.add(fact)
        try:
            return any(
                self.tests[self._formulas.body(rule)](
                    dict(zip((str(v) for v, _ in rule.parameters), fact[1:], strict=True)), state, secrets
                )
                for rule in self._formulas.rules[fact[0]]
                if all(arg in self._members[kind] for arg, (_, kind) in zip(fact[1:], rule.parameters, strict=True))
            )
        finally:
            self._deriving.remove(fact)

    def _quantifier(self, formula: Quantifier) -> Test:
        every, variable, kind, body, _ = formula
        test, anchors = self.tests[body], self._anchors(negated(body) if every else body, variable)

        def quantifier(values: Values, state: State, secrets: Secrets) -> bool:
            for each in self._candidates(kind, anchors, state):
                values[variable] = each
                if test(values, state, secrets) != every:
                    return not every
            return every

        if predicates(formula) & (self._changing | self._formulas.recursive):
            return quantifier
        # The state plays no part, so a search of a whole table is made only once.
        free, alike = free_variables(formula), not predicates(formula) & self._drawn
        known: dict[tuple[object, ...], bool] = {}

        def remembered(values: Values, state: State, secrets: Secrets) -> bool:
            if secrets is not None and not alike:
                return quantifier(values, state, secrets)
            key = (secrets is None, *[values[each] for each in free])
            if key not in known:
                if len(known) > 1 << 16:
                    known.clear()
                known[key] = quantifier(values, state, secrets)
            return known[key]

        return remembered


def _fact(literal: Literal, values: Mapping[str, str]) -> Fact:
    return (literal.predicate, *[values.get(arg, arg) for arg in literal.args])
