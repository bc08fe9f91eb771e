"""Conditions as Python functions over real objects and a state that is a set of facts.

A condition becomes the source of one expression. Names from the files enter it only through `repr`.
"""

import itertools
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from typing import Any

from ...planner.pddl.definition import Definition, Fact
from ...runtime.memo import Memo
from .facts import changing_predicates
from .formulas import Formula, Formulas, Junction, Literal, Quantifier, free_variables, negated, predicates

State = frozenset[Fact]
"""The facts that hold, of the predicates that actions change."""
Values = Mapping[str, str]
"""By variable, its object."""
Secrets = Callable[[Fact], bool] | None
"""Whether a private fact holds. None stands for knowing none of them: then any test of one may pass."""
Test = Callable[[Values, State, Secrets], bool]
Search = Callable[[Values, State, Secrets], Iterator[tuple[str, ...]]]


class Compiler:
    def __init__(
        self,
        definition: Definition,
        formulas: Formulas,
        fixed: Mapping[str, Container[tuple[str, ...]]],
        drawn: Collection[str],
        hidden: Collection[str],
    ) -> None:
        """`fixed` holds the arguments of the facts that are alike in all scenarios, of which one side alone knows
        the `hidden`. The `drawn` predicates differ by scenario.
        """
        vocabulary = definition.vocabulary
        self.members = Memo[str, dict[str, None]](lambda kind: dict.fromkeys(map(str, vocabulary.members(kind))))
        self.changing = changing_predicates(definition)
        self.tests = Memo(self._test)
        self._formulas = formulas
        self._fixed = fixed
        self._drawn = set(drawn)
        self._secret = {*drawn, *hidden}
        self._deriving: set[Fact] = set()
        self._locals = Memo[str, str](lambda _: f"x{next(self._serial)}", 1 << 62)
        self._serial = itertools.count()
        self._globals: dict[str, Any] = {"named": Memo(self._named, 1 << 8), "derived": self._derived}

    def search(self, variables: Sequence[tuple[str, str]], formula: Formula, result: Sequence[str]) -> Search:
        """Gives `result` for each way to fill the variables so that the formula holds. It tests as early as it can."""
        names = [variable for variable, _ in variables]
        stages: list[list[str]] = [[] for _ in range(len(names) + 1)]
        for part in formula.parts if isinstance(formula, Junction) and formula.every else (formula,):
            last = max((names.index(each) + 1 for each in free_variables(part) if each in names), default=0)
            stages[last].append(f" if {self._source(part)}")
        loops = [" for _ in (0,)", *(self._loop(variable, kind, formula) for variable, kind in variables)]
        clauses = "".join(loop + "".join(tests) for loop, tests in zip(loops, stages, strict=True))
        given = [each for each in (*free_variables(formula), *result) if each.startswith("?") and each not in names]
        return self._function(given, f"({self._tuple(result)}{clauses})")

    def _test(self, formula: Formula) -> Test:
        return self._function(free_variables(formula), self._source(formula))

    def _function(self, given: Sequence[str], source: str) -> Any:
        lines = [f"{self._locals[variable]} = values[{str(variable)!r}]" for variable in dict.fromkeys(given)]
        lines += ["in_state = named[state]"] if "in_state[" in source else []
        exec("\n    ".join(["def function(values, state, secrets):", *lines, f"return {source}"]), self._globals)
        return self._globals.pop("function")

    def _constant(self, value: object) -> str:
        self._globals[name := f"c{next(self._serial)}"] = value
        return name

    def _tuple(self, terms: Sequence[str]) -> str:
        return "(" + "".join(f"{self._locals[t] if t.startswith('?') else repr(str(t))}, " for t in terms) + ")"

    def _named(self, state: State) -> Mapping[str, list[str]]:
        """By type, the objects that a state's facts name."""
        names = sorted({arg for fact in state for arg in fact[1:]})
        return Memo(lambda kind: list(filter(self.members[kind].__contains__, names)))

    def _loop(self, variable: str, kind: str, needed: Formula) -> str:
        among = f"in_state[{str(kind)!r}]" if self.in_state(needed, variable) else self._constant(self.members[kind])
        return f" for {self._locals[variable]} in {among}"

    def in_state(self, formula: Formula, variable: str) -> bool:
        """Whether the formula can hold only if the state names the variable's object."""
        if isinstance(formula, Literal):
            return formula.positive and variable in formula.args and formula.predicate in self.changing
        if isinstance(formula, Quantifier):
            return bool(self.members[formula.kind]) and self.in_state(formula.body, variable)
        return (any if formula.every else all)(self.in_state(part, variable) for part in formula.parts)

    def _source(self, formula: Formula) -> str:
        if isinstance(formula, Literal):
            return self._literal(formula)
        if isinstance(formula, Junction):
            parts = (" and " if formula.every else " or ").join(map(self._source, formula.parts))
            return f"({parts or formula.every})"
        every, variable, kind, body, _ = formula
        loop = self._loop(variable, kind, negated(body) if every else body)
        source, tested = f"{'all' if every else 'any'}({self._source(body)}{loop})", predicates(formula)
        if tested & (self.changing | self._formulas.recursive):
            return source
        # The state plays no part, so a search of a whole table is made only once.
        free = free_variables(formula)
        test, key = self._function(free, source), f"secrets is None, {self._tuple(free)}"
        known = Memo[tuple[bool, tuple[str, ...]], bool](
            lambda key: test(dict(zip(free, key[1], strict=True)), frozenset(), None if key[0] else bool)
        )
        remembered = f"{self._constant(known)}[{key}]"
        return f"({remembered} if secrets is None else {source})" if tested & self._drawn else remembered

    def _literal(self, literal: Literal) -> str:
        name, fact = literal.predicate, self._tuple((literal.predicate, *literal.args))
        secret = name in self._secret
        if name == "=":
            holds = f"len(set({self._tuple(literal.args)})) == 1"
        elif name in self.changing:
            holds = f"{fact} in state"
        elif name in self._formulas.recursive:
            holds, secret = f"derived({fact}, state, secrets)", bool(self._formulas.below(name) & self._secret)
        elif name in self._drawn:
            holds = f"secrets({fact})"
        else:
            holds = f"{self._tuple(literal.args)} in {self._constant(self._fixed[name])}"
        return f"({'secrets is None or ' * secret}{'not ' * (not literal.positive)}{holds})"

    def _derived(self, fact: Fact, state: State, secrets: Secrets) -> bool:
        """Inside its own definition a fact counts as false."""
        if fact in self._deriving:
            return False
        self._deriving.add(fact)
        try:
            for rule in self._formulas.rules[fact[0]]:
                values = {
                    str(name): arg
                    for (name, kind), arg in zip(rule.parameters, fact[1:], strict=True)
                    if arg in self.members[kind]
                }
                if len(values) == len(rule.parameters) and self.tests[self._formulas.body(rule)](
                    values, state, secrets
                ):
                    return True
            return False
        finally:
            self._deriving.remove(fact)
