"""PDDL conditions in negation normal form, with derived predicates written out."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ...planner.pddl.definition import Definition, Rule
from ...planner.pddl.syntax import Block, Word, as_block
from ...planner.pddl.vocabulary import atoms
from ...runtime.errors import Place

MAX_LITERALS = 20_000


class Literal(NamedTuple):
    """A fact or its negation. An argument that starts with `?` is a variable. `=` counts as a predicate."""

    predicate: str
    args: tuple[str, ...]
    positive: bool
    place: Place


class Junction(NamedTuple):
    """`and` if `every`, or else `or`."""

    every: bool
    parts: tuple["Formula", ...]


class Quantifier(NamedTuple):
    """`forall` if `every`, or else `exists`."""

    every: bool
    variable: str
    kind: str
    body: "Formula"
    place: Place


Formula = Literal | Junction | Quantifier

TRUE = Junction(True, ())
FALSE = Junction(False, ())


def join(every: bool, parts: Iterable[Formula]) -> Formula:
    """A junction with its constant parts folded away."""
    flat: list[Formula] = []
    for part in parts:
        if isinstance(part, Junction) and part.every == every:
            flat += part.parts
        elif isinstance(part, Junction) and not part.parts:
            return part
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else Junction(every, tuple(flat))


def literals(formula: Formula) -> Iterator[Literal]:
    if isinstance(formula, Literal):
        yield formula
    else:
        for part in formula.parts if isinstance(formula, Junction) else (formula.body,):
            yield from literals(part)


def predicates(formula: Formula) -> set[str]:
    return {literal.predicate for literal in literals(formula)} - {"="}


def free_variables(formula: Formula) -> list[str]:
    """In the order in which they first stand."""
    if isinstance(formula, Literal):
        return list(dict.fromkeys(arg for arg in formula.args if arg.startswith("?")))
    if isinstance(formula, Quantifier):
        return [each for each in free_variables(formula.body) if each != formula.variable]
    return list(dict.fromkeys(each for part in formula.parts for each in free_variables(part)))


def replace_literals(formula: Formula, replace: Callable[[Literal], Formula]) -> Formula:
    """Types are taken to have objects, so a quantifier over a constant is that constant."""
    if isinstance(formula, Literal):
        return replace(formula)
    if isinstance(formula, Junction):
        return join(formula.every, (replace_literals(part, replace) for part in formula.parts))
    body = replace_literals(formula.body, replace)
    return body if body in (TRUE, FALSE) else formula._replace(body=body)


def negated(formula: Formula) -> Formula:
    if isinstance(formula, Literal):
        return formula._replace(positive=not formula.positive)
    if isinstance(formula, Junction):
        return Junction(not formula.every, tuple(map(negated, formula.parts)))
    return formula._replace(every=not formula.every, body=negated(formula.body))


def as_pddl(formula: Formula, place: Place) -> Block:
    if isinstance(formula, Junction):
        if formula == FALSE:
            return Block([Word("not", place), as_pddl(TRUE, place)], place)
        head = Word("and" if formula.every else "or", place)
        return Block([head, *(as_pddl(part, place) for part in formula.parts)], place)
    place = formula.place
    if isinstance(formula, Quantifier):
        declared = Block([Word(each, place) for each in (formula.variable, "-", formula.kind)], place)
        head = Word("forall" if formula.every else "exists", place)
        return Block([head, declared, as_pddl(formula.body, place)], place)
    atom = Block([Word(each, place) for each in (formula.predicate, *formula.args)], place)
    return atom if formula.positive else Block([Word("not", place), atom], place)


class Formulas:
    """Reads the checked conditions of one definition. A predicate that is derived from itself stays a literal."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self.rules: dict[str, list[Rule]] = {}
        for rule in definition.rules:
            self.rules.setdefault(rule.name, []).append(rule)
        self.recursive = {name for name in self.rules if name in self.below(name)}
        self._serial = itertools.count()
        self._room = 0
        self._bodies: dict[int, Formula] = {}

    def below(self, name: str) -> set[str]:
        """Every predicate that a derived one rests on."""
        found: set[str] = set()
        pending = [name]
        for each in pending:
            tested = {atom.head for rule in self.rules.get(each, ()) for atom in atoms(rule.condition)}
            pending += tested - found
            found |= tested
        return found

    def read(self, condition: Block) -> Formula:
        self._room = MAX_LITERALS
        return self._read(condition, {}, True)

    def body(self, rule: Rule) -> Formula:
        if id(rule) not in self._bodies:
            self._bodies[id(rule)] = self.read(rule.condition)
        return self._bodies[id(rule)]

    def _read(self, block: Block, names: Mapping[str, str], positive: bool) -> Formula:
        head = block.head
        if head in ("and", "or", "not", "imply"):
            parts = [as_block(part, "a condition") for part in block[1:]]
            signs = [positive != (head == "not" or (head == "imply" and not at)) for at in range(len(parts))]
            read = (self._read(part, names, sign) for part, sign in zip(parts, signs, strict=True))
            return join((head == "and") == positive, read)
        if head in ("forall", "exists"):
            declared = list(map(str, block[1]))
            fresh = {name: f"{name.partition(';')[0]};f{next(self._serial)}" for name in declared[::3]}
            formula = self._read(as_block(block[2], "a condition"), {**names, **fresh}, positive)
            for name, kind in reversed(list(zip(fresh.values(), declared[2::3], strict=True))):
                formula = Quantifier((head == "forall") == positive, name, kind, formula, block.place)
            return formula
        args = tuple(names.get(str(arg), str(arg)) for arg in block[1:])
        if head in self.rules and head not in self.recursive:
            return join(not positive, (self._rule(rule, args, positive) for rule in self.rules[head]))
        self._room -= 1
        if self._room < 0:
            raise block.place.past_limit(f"a condition, once written out, passes the limit of {MAX_LITERALS:,} facts")
        return Literal(str(head), args, positive, block.place)

    def _rule(self, rule: Rule, args: tuple[str, ...], positive: bool) -> Formula:
        """A rule whose parameter has a narrower type than the predicate's holds only for objects of that type."""
        names = {str(name): arg for (name, _), arg in zip(rule.parameters, args, strict=True)}
        parts = [self._read(rule.condition, names, positive)]
        declared = self._definition.vocabulary.predicates[rule.name]
        for (_, kind), (_, widest), arg in zip(rule.parameters, declared, args, strict=True):
            if kind != widest:
                other, place = f"?other;f{next(self._serial)}", rule.name.place
                parts.append(Quantifier(not positive, other, kind, Literal("=", (other, arg), positive, place), place))
        return join(positive, parts)
