"""The author's PDDL, applied to the real objects without grounding it. No code of the search is used."""

from collections.abc import Collection, Container, Iterator, Mapping
from typing import NamedTuple

from ...planner.negotiation import Side
from ...planner.pddl.definition import Definition, Schema
from ...planner.pddl.syntax import Block
from ...planner.task import Act
from ...runtime.memo import Memo
from .compiling import Compiler, Search, Secrets, State, Test, Values
from .formulas import Formula, Formulas, Junction, Literal, join, negated


class _Action(NamedTuple):
    variables: list[str]
    kinds: list[str]
    precondition: Formula
    test: Test
    arguments: Search
    """Those of each act whose precondition holds."""
    added: list[Search]
    """The facts of each effect."""
    deleted: list[Search]


class Rules(Compiler):
    def __init__(
        self,
        definition: Definition,
        formulas: Formulas,
        sides: tuple[Side, Side],
        ends: Block,
        fixed: Mapping[str, Container[tuple[str, ...]]],
        hidden: Collection[str],
    ) -> None:
        super().__init__(definition, formulas, fixed, [name for side in sides for name in side.private], hidden)
        self.sides = sides
        self.names = list(map(str, definition.actions))
        self.initial: State = frozenset(fact for fact in definition.initial if fact[0] in self.changing)
        self.actions = Memo[str, _Action](lambda name: self._action(definition.actions[name]))
        self.after = Memo(self._after, 1 << 15)
        """By a state and an act, the next state."""
        ended, deal = formulas.read(ends), formulas.read(definition.goal)
        self.ended, self.deal = self.tests[ended], self.tests[deal]
        default = [join(True, [deal, ended]), ended]
        self.ladders = [[self.tests[rung] for rung in [*map(formulas.read, side.ladder)] or default] for side in sides]

    def permits(self, act: Act, state: State, secrets: Secrets) -> bool:
        action = self.actions[act.name]
        if len(act.args) != len(action.kinds):
            return False
        typed = all(arg in self.members[kind] for arg, kind in zip(act.args, action.kinds, strict=True))
        return typed and action.test(self._values(act), state, secrets)

    def acts(self, name: str, state: State, secrets: Secrets) -> Iterator[Act]:
        """Each act of an action whose precondition holds."""
        return (Act(name, args) for args in self.actions[name].arguments({}, state, secrets))

    def has_act(self, name: str, state: State, secrets: Secrets) -> bool:
        return next(self.actions[name].arguments({}, state, secrets), None) is not None

    def broken(self, act: Act, state: State, secrets: Secrets) -> str | None:
        """A private literal that makes an act's precondition fail, where the public state alone would allow it."""
        action, values = self.actions[act.name], self._values(act)
        if action.test(values, state, secrets) or not action.test(values, state, None):
            return None

        def to_blame(part: Formula, values: Values) -> bool:
            return self.tests[part](values, state, None) and not self.tests[part](values, state, secrets)

        formula = action.precondition
        while not isinstance(formula, Literal):
            if isinstance(formula, Junction):
                formula = next(part for part in formula.parts if to_blame(part, values))
            else:
                tried = ({**values, formula.variable: each} for each in self.members[formula.kind])
                values, formula = next(each for each in tried if to_blame(formula.body, each)), formula.body
        name = f"({' '.join([formula.predicate, *(values.get(arg, arg) for arg in formula.args)])})"
        return name if formula.positive else f"(not {name})"

    def _values(self, act: Act) -> Values:
        return dict(zip(self.actions[act.name].variables, act.args, strict=True))

    def _after(self, key: tuple[State, Act]) -> State:
        state, act = key
        action, values = self.actions[act.name], self._values(act)
        kept = state.difference(*[facts(values, state, None) for facts in action.deleted])
        return kept.union(*[facts(values, state, None) for facts in action.added])

    def _action(self, schema: Schema) -> _Action:
        added, deleted = [], []
        for variables, conditions, literal in schema.effects:
            guard, changed = join(True, map(self._formulas.read, conditions)), self._formulas.read(literal)
            assert isinstance(changed, Literal)
            needed = guard if changed.positive else join(True, [guard, negated(changed)])
            (added if changed.positive else deleted).append(
                self.search(variables, needed, (changed.predicate, *changed.args))
            )
        names, kinds = [str(name) for name, _ in schema.parameters], [kind for _, kind in schema.parameters]
        precondition = self._formulas.read(schema.precondition)
        arguments = self.search(schema.parameters, precondition, names)
        return _Action(names, kinds, precondition, self.tests[precondition], arguments, added, deleted)
