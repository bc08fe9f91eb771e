"""From the formulas of a definition to ground conditions, with all that never changes folded away."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from ...runtime.errors import LimitError
from ..condition import ALWAYS, MAX_PARTS, NEVER, Condition, all_of, any_of, negate
from .definition import Definition, Fact
from .syntax import Block, Word, as_block

MAX_BINDINGS = 600_000
_MAX_NESTING = 100

PARADOX = "'{}' is derived from its own negation, so it has no meaning"

Binding = dict[str, str]
"""The object that each variable stands for."""
Compiled = Callable[[Binding], Condition]


class _Formula(NamedTuple):
    """A fact, a negation, or a conjunction that holds for some value of a variable. Those say everything."""

    kind: str
    """`fact`, `not`, `and` or `exists`."""
    free: frozenset[str]
    words: Sequence[str] = ()
    """A fact's predicate and arguments, or the variable and its type."""
    parts: Sequence["_Formula"] = ()


def _not(formula: _Formula) -> _Formula:
    return formula.parts[0] if formula.kind == "not" else _Formula("not", formula.free, parts=[formula])


def _conjuncts(formula: _Formula) -> Sequence[_Formula]:
    return formula.parts if formula.kind == "and" else [formula]


def _and(parts: Iterable[_Formula]) -> _Formula:
    flat = [each for part in parts for each in _conjuncts(part)]
    return flat[0] if len(flat) == 1 else _Formula("and", frozenset().union(*(each.free for each in flat)), parts=flat)


def arguments(words: Sequence[str]) -> Callable[[Binding], Fact]:
    """What puts a binding's objects in the place of the variables among some words."""
    plain = [str(word) for word in words]
    if not any(word.startswith("?") for word in plain):
        fixed = tuple(plain)
        return lambda _: fixed
    if len(plain) > 1 and all(word.startswith("?") for word in plain):
        return itemgetter(*plain)
    return lambda binding: tuple(map(binding.get, plain, plain))


class Instantiator:
    """Compiles a formula once, to be grounded for many bindings.

    A derived fact that has no position is written out in place: it rests on private facts, or is a constant.
    """

    def __init__(
        self, definition: Definition, positions: Mapping[Fact, int], true: Collection[Fact], inline: set[str]
    ) -> None:
        """Facts with `positions` can differ, those that are `true` always hold, and the others never do."""
        self._vocabulary = definition.vocabulary
        self._inline = inline
        self._values = dict.fromkeys(true, ALWAYS) | {fact: Condition(1 << at) for fact, at in positions.items()}
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in self._values:
            self._facts[fact[0]].append(fact)
        self._members: dict[str, set[str]] = {}
        self._open: dict[Fact, bool] = {}  # The facts being written out, each with whether it stands negated.
        self._negated = False
        self._cuts = self._parts = self._bindings = 0
        self._owner = Word("", definition.goal.place)
        self._rules: dict[str, list[tuple[list[tuple[str, set[str]]], Compiled]]] = defaultdict(list)
        for rule in definition.rules:
            parameters = [(str(name), self._objects(kind)) for name, kind in rule.parameters]
            self._rules[rule.name].append((parameters, self._compile(self._read(rule.condition), False)))

    def compile(self, conditions: Sequence[Block], owner: Word) -> Compiled:
        """All of these conditions. A limit that they pass is blamed on `owner`."""
        compiled = self._compile(_and(map(self._read, conditions)), False)

        def ground(binding: Binding) -> Condition:
            self._owner = owner
            return compiled(binding)

        return ground

    def rule(self, fact: Fact, owner: Word) -> Condition:
        """When a derived fact holds."""
        self._owner = owner
        return any_of(
            [
                body({name: value for (name, _), value in zip(parameters, fact[1:], strict=True)})
                for parameters, body in self._rules[fact[0]]
                if all(value in members for (_, members), value in zip(parameters, fact[1:], strict=True))
            ]
        )

    def _objects(self, kind: str) -> set[str]:
        if kind not in self._members:
            self._members[kind] = set(map(str, self._vocabulary.members(kind)))
        return self._members[kind]

    def _read(self, block: Block) -> _Formula:
        head = block.head
        if head in ("forall", "exists"):
            declared = list(map(str, as_block(block[1], "variables")))
            body = self._read(as_block(block[2], "a condition"))
            variables = dict(zip(declared[::3], declared[2::3], strict=True))
            return self._exists(variables, body) if head == "exists" else _not(self._exists(variables, _not(body)))
        if head not in ("and", "or", "not", "imply"):
            words = list(map(str, block))
            return _Formula("fact", frozenset(word for word in words if word.startswith("?")), words)
        parts = [self._read(as_block(part, "a condition")) for part in block[1:]]
        if head == "imply":
            return _not(_and([parts[0], _not(parts[1])]))
        return _and(parts) if head == "and" else _not(parts[0]) if head == "not" else _not(_and(map(_not, parts)))

    def _exists(self, variables: dict[str, str], body: _Formula) -> _Formula:
        """Each variable is bound around just the conjuncts that name it, the one with the lightest ones innermost."""
        parts = list(_conjuncts(body))

        def weight(variable: str) -> tuple[int, int]:
            named = [part for part in parts if variable in part.free]
            facts = [part.parts[0] if part.kind == "not" else part for part in named]
            return len(_and(named).free), sum(fact.kind != "fact" or fact.words[0] in self._inline for fact in facts)

        while variables:
            variable = min(variables, key=weight)
            inner = [part for part in parts if variable in part.free]
            bound = _Formula("exists", _and(inner).free - {variable}, (variable, variables.pop(variable)), inner)
            parts = [*(part for part in parts if variable not in part.free), bound]
        return _and(parts)

    def _compile(self, formula: _Formula, negated: bool) -> Compiled:
        if formula.kind == "fact":
            return self._fact(formula.words, negated)
        if formula.kind == "not":
            inner = self._compile(formula.parts[0], not negated)
            return lambda binding: negate(inner(binding))
        parts = [self._compile(part, negated) for part in formula.parts]

        def conjunction(binding: Binding) -> Condition:
            found = []
            for part in parts:
                if (each := part(binding)) is not ALWAYS:
                    if each == NEVER:
                        return NEVER
                    found.append(each)
            return found[0] if len(found) == 1 else all_of(found)

        return conjunction if formula.kind == "and" else self._some(formula, conjunction)

    def _fact(self, words: Sequence[str], negated: bool) -> Compiled:
        fact_of, values = arguments(words), self._values
        if words[0] == "=":
            return lambda binding: ALWAYS if (fact := fact_of(binding))[1] == fact[2] else NEVER
        if words[0] in self._inline:
            return lambda binding: values.get(fact := fact_of(binding)) or self._write_out(fact, negated)
        return lambda binding: values.get(fact_of(binding), NEVER)

    def _some(self, formula: _Formula, body: Compiled) -> Compiled:
        variable = formula.words[0]
        candidates, key_of, known = self._candidates(formula), arguments(sorted(formula.free)), {}

        def some(binding: Binding) -> Condition:
            if (found := known.get(key := key_of(binding))) is None:
                values, cuts, inner = candidates(binding), self._cuts, dict(binding)
                self._bindings += len(values)
                if self._bindings > MAX_BINDINGS:
                    raise self._past(f"takes grounding past the limit of {MAX_BINDINGS:,} combinations of objects")
                cases = []
                for inner[variable] in values:
                    cases.append(body(inner))
                found = any_of(cases)
                if cuts == self._cuts:
                    known[key] = found
            return found

        return some

    def _candidates(self, formula: _Formula) -> Callable[[Binding], Sequence[str]]:
        """The values worth trying for a variable: those with which its most telling fact can hold."""
        variable, kind = formula.words
        facts = [part.words for part in formula.parts if part.kind == "fact"]
        facts = [words for words in facts if words[0] != "=" and words[0] not in self._inline]
        if not facts:
            everything = list(map(str, self._vocabulary.members(kind)))
            return lambda _: everything
        words = max(facts, key=len)
        others = [at for at, word in enumerate(words) if at and word != variable]
        position, members, index = words.index(variable), self._objects(kind), defaultdict[Fact, list[str]](list)
        for fact in self._facts[words[0]]:
            if fact[position] in members:
                index[tuple(fact[at] for at in others)].append(fact[position])
        key_of = arguments([words[at] for at in others])
        return lambda binding: index.get(key_of(binding), ())

    def _write_out(self, fact: Fact, negated: bool) -> Condition:
        """Inside its own definition a fact counts as false, as recursion demands."""
        outer, cuts = self._negated, self._cuts
        if fact in self._open:
            if self._open[fact] != (outer != negated):
                raise self._owner.place.error(PARADOX.format(fact[0]))
            self._cuts += 1
            return NEVER
        if not self._open:
            self._parts = 0
        if len(self._open) > _MAX_NESTING:
            raise self._past(f"passes the limit of {_MAX_NESTING} levels, once written out")
        self._open[fact] = self._negated = outer != negated
        condition = self.rule(fact, self._owner)
        del self._open[fact]
        self._negated = outer
        self._parts += condition.size()
        if self._parts > 4 * MAX_PARTS:
            raise self._past(f"passes the limit of {4 * MAX_PARTS:,} parts, once written out")
        if cuts == self._cuts:
            self._values[fact] = condition
        return condition

    def _past(self, problem: str) -> LimitError:
        what = f"a condition of '{self._owner}'" if self._owner else "this condition"
        return self._owner.place.past_limit(f"{what} {problem}")
