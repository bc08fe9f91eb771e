"""A role's goal in plain words."""

from itertools import groupby

from ...planner.pddl.definition import Fact
from ...runtime.memo import Memo
from ..record import GoalRecord
from ..speaking.wording import render
from ..task import GoalTable
from .ground import GroundDomain

_FEWEST_CELLS = 12
"""A predicate of two parameters with this many ground facts is shown as a grid."""


class GoalWords:
    """One sentence a line. A predicate with no entry under `meanings` is listed by its name."""

    def __init__(self, domain: GroundDomain, role: int) -> None:
        self._domain = domain
        self._role = role
        self._script = domain.scripts[role]
        self._facts = domain.world.listed[role]
        self._lines = Memo(self._line)
        self._pairs = [(self._lines[fact, False], self._lines[fact, True]) for fact in self._facts]

    def text(self, goal: GoalRecord, left_out: frozenset[str] = frozenset()) -> str:
        """The lines of the predicates in `left_out` are not given."""
        pairs = zip(self._facts, self._pairs, goal["vector"], strict=True)
        said = [(fact, line) for fact, pair, holds in pairs if (line := pair[holds])]
        others = (tuple(name[1:-1].split()) for name in goal.get("other_facts", ()))
        said += [(fact, line) for fact in others if (line := self._lines[fact, True])]
        lines = [line for fact, line in said if fact[0] not in left_out and self._applies(fact, goal)]
        return "\n".join(lines + self._domain.details.describe(self._role, goal.get("details", {})))

    def tables(self, goal: GoalRecord) -> tuple[str, list[GoalTable]]:
        """A grid for each predicate that is drawn by chance over two parameters, after the text that is left."""
        domain, tables = self._domain, {}
        by_chance = {pool.predicate for pool in domain.world.sources.pools if pool.chance is not None}
        for predicate, group in groupby(zip(self._facts, goal["vector"], strict=True), lambda each: each[0][0]):
            cells = {fact[1:]: "yes" if holds else "no" for fact, holds in group}
            parameters = domain.definition.vocabulary.predicates[predicate]
            if (
                len(parameters) == 2
                and len(cells) >= _FEWEST_CELLS
                and predicate in by_chance - self._script.when.keys()
            ):
                rows, columns = (list(dict.fromkeys(each)) for each in zip(*cells, strict=True))
                header = [str(parameters[0][1]), *(domain.words[each][0] for each in columns)]
                body = [[domain.words[row][0], *(cells[row, column] for column in columns)] for row in rows]
                tables[predicate] = GoalTable(self.meaning(predicate) or _spaced(predicate), header, body)
        return self.text(goal, frozenset(tables)), list(tables.values())

    def meaning(self, predicate: str) -> str:
        """What a true fact says, with `<kind>` for each parameter. Empty if the domain does not tell."""
        if not (template := self._script.meanings.get((predicate, True))):
            return ""
        kinds = [f"<{kind}>" for _, kind in self._domain.definition.vocabulary.predicates[predicate]]
        return render(template, kinds, [[each] for each in kinds], 0).text

    def _applies(self, fact: Fact, goal: GoalRecord) -> bool:
        if fact[0] not in self._script.when:
            return True
        world, parameters = self._domain.world, self._domain.definition.vocabulary.predicates[fact[0]]
        values = {str(variable): arg for (variable, _), arg in zip(parameters, fact[1:], strict=True)}
        secrets = world.sources.secrets(self._role, {world.sources.roles[self._role]: goal})
        return world.rules.tests[self._script.when[fact[0]]](values, world.rules.initial, secrets)

    def _line(self, key: tuple[Fact, bool]) -> str:
        ((predicate, *args), holds), words, meanings = key, self._domain.words, self._script.meanings
        if template := meanings.get((predicate, holds)):
            return render(template, args, [words[arg] for arg in args], 0).text
        if (predicate, not holds) in meanings or (args and not holds):
            return ""
        return f"{_spaced(predicate)}: {', '.join(words[arg][0] for arg in args) or ('yes' if holds else 'no')}"


def _spaced(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")
