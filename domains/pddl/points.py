"""What a deal is worth to each side."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from ...planner.pddl.definition import Definition
from ...planner.pddl.syntax import Block, Word, read_block
from ...planner.pddl.vocabulary import atoms
from ...runtime.errors import Place
from ..tables.scales import read_amount
from .compiling import Search, Secrets, State
from .facts import changing_predicates
from .formulas import Formula, Formulas, predicates
from .rules import Rules

Score = int | float

_TERM = re.compile(r"\s*([-+]?)\s*(?:(\d+(?:\.\d+)?)\s*\*?\s*)?(\?[^\s*+]+)?\s*")


class Award(NamedTuple):
    """For each way in which the condition holds, a side gets the sum of the terms."""

    variables: list[tuple[str, str]]
    condition: Formula
    terms: list[tuple[Decimal, str | None]]
    """Each a factor, and the variable whose object's number it multiplies."""


class Points:
    def __init__(
        self, definition: Definition, formulas: Formulas, private: tuple[Iterable[str], Iterable[str]]
    ) -> None:
        """`private` holds the predicates that only each role knows."""
        self._definition = definition
        self._formulas = formulas
        self._private = [set(each) for each in private]
        self._numbers: dict[str, Decimal] = {}
        self.awards: tuple[list[Award], list[Award]] = ([], [])
        self._searches: dict[tuple[int, int], Search] = {}
        self.tested: set[str] = set()

    def __bool__(self) -> bool:
        return any(self.awards)

    def add(self, role: int, condition: str, amount: str, place: Place) -> None:
        vocabulary, block = self._definition.vocabulary, read_block(condition, place)
        kinds = dict(_open_variables(block, vocabulary.predicates))
        scope = {name: (Word(name, place), kind) for name, kind in kinds.items()}
        formula = self._formulas.read(checked := vocabulary.condition(block, scope))
        tested = predicates(formula).union(*(self._formulas.below(atom.head) for atom in atoms(checked)))
        for name in sorted(tested & self._private[1 - role]):
            raise place.error(f"a side's points cannot depend on '{name}', which only its partner knows")
        terms = list(_terms(amount, place))
        for _, variable in terms:
            if variable and variable not in kinds:
                raise place.error(f"'{variable}' does not stand in {block}; put spaces round '-' and '+'")
            for name in vocabulary.members(kinds[variable]) if variable else ():
                self._numbers[name] = _number(name, place)
        self.awards[role].append(Award(list(kinds.items()), formula, terms))
        self.tested |= tested

    def score(self, role: int, rules: Rules, state: State, secrets: Secrets) -> Score:
        """What a deal that is closed in this state gives a role."""
        total = Decimal(0)
        for number, (variables, condition, terms) in enumerate(self.awards[role]):
            names = [name for name, _ in variables]
            if (role, number) not in self._searches:
                self._searches[role, number] = rules.search(variables, condition, names)
            for found in self._searches[role, number]({}, state, secrets):
                total += sum(
                    factor * (self._numbers[found[names.index(name)]] if name else 1) for factor, name in terms
                )
        return int(total) if total == int(total) else float(total)

    def deal(self, state: State) -> dict[str, str]:
        """The facts that the dialogue has settled and that points depend on, by predicate."""
        deal = {}
        for name in sorted(self.tested & changing_predicates(self._definition)):
            held = sorted(" ".join(fact[1:]) or "yes" for fact in state if fact[0] == name)
            deal[name] = ", ".join(held) or ("none" if self._definition.vocabulary.predicates[name] else "no")
        return deal


def pareto_optimal(scores: Iterable[tuple[Score, Score]]) -> list[tuple[float, float]]:
    """Those that no other beats for both sides, by rising first score."""
    frontier: list[tuple[float, float]] = []
    for first, second in sorted(set(scores), reverse=True):
        if not frontier or second > frontier[-1][1]:
            frontier.append((first, second))
    return frontier[::-1]


def _open_variables(
    block: Block, declared: Mapping[str, list[tuple[Word, str]]], bound: frozenset[str] = frozenset()
) -> Iterator[tuple[str, str]]:
    """The variables that no quantifier declares, each with the type of a parameter that it stands for."""
    if block.head in ("forall", "exists") and len(block) > 1:
        bound |= set(map(str, block[1]))
    for item, (_, kind) in zip(block[1:], declared.get(block.head, ()), strict=False):
        if isinstance(item, Word) and item.startswith("?") and item not in bound:
            yield str(item), kind
    for item in block:
        if isinstance(item, Block):
            yield from _open_variables(item, declared, bound)


def _terms(amount: str, place: Place) -> Iterator[tuple[Decimal, str | None]]:
    text, at = amount.lower(), 0
    while at < len(text) or not at:
        term = _TERM.match(text, at)
        if not (term and (term[2] or term[3]) and (term[1] or not at)):
            raise place.error(f"'{amount}' is no amount; write a number, or a sum such as '?q - ?p' or '2 * ?n + 5'")
        yield Decimal(term[1] + (term[2] or "1")), term[3]
        at = term.end()


def _number(name: str, place: Place) -> Decimal:
    """A scale's value, or else the one number in a name such as `p120`."""
    if amount := read_amount(name):
        return amount.number
    if len(found := re.findall(r"\d+(?:\.\d+)?", name)) != 1:
        raise place.error(f"'{name}' counts in these points, so it must be a scale's value or have a name like p120")
    return Decimal(found[0])
