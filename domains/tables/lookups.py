"""The look-ups with which a side reads a table, or facts that are too many to list."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from ...planner.pddl.definition import Fact
from ...planner.search.masks import Flags, Numbers
from ...planner.task import Act
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.memo import Memo
from ..pddl.facts import Facts, Objects, Relation, distinct_columns
from ..pddl.pools import Pool
from ..task import Action, Parameter
from .catalog import Catalog
from .names import object_name
from .shortlists import first_distinct

ROWS_A_PAGE = 5
PAGE = "page"

_MOST_ANSWERS = 200
_LONGEST_CELL = 80
"""A column with longer cells, such as a description, is left out of the rows."""


class Lookup(ABC):
    """`parameters` gives each one's type by its name."""

    def __init__(self, name: str, objects: Objects, parameters: dict[str, str], tests: Iterable[str]) -> None:
        self.name = name
        self.objects = objects
        self.parameters = parameters
        self.tests = set(tests)
        """An act whose precondition tests one of these predicates needs the look-up."""
        self._heads = Memo(self._head, 1 << 13)

    @abstractmethod
    def wanted(self, on_table: Mapping[str, list[str]], named: Mapping[str, list[str]]) -> list[dict[str, str]]:
        """The arguments of each call that an act needs, from its state's objects and its own, by type."""

    @abstractmethod
    def answers(self, facts: Facts, arguments: Mapping[str, Numbers], shortlist: Numbers | None) -> list[bytes]:
        """For each dialogue, the rows as JSON with commas between them."""

    @abstractmethod
    def about(self) -> str: ...

    def calls(self, facts: Facts, arguments: Mapping[str, Numbers], shortlist: Numbers | None) -> list[bytes]:
        """For each dialogue, the JSON of a `CallRecord`."""
        first, case = distinct_columns(table := np.array([*arguments.values(), np.zeros(facts.size, np.int64)]))
        cases = table[:, first].T.tolist()
        heads = np.array([self._heads[tuple(zip(arguments, each, strict=False))] for each in cases], np.object_)
        rows = self.answers(facts, arguments, shortlist)
        return list(map(b"%b%b]}".__mod__, zip(heads[case].tolist(), rows, strict=True)))

    def _head(self, arguments: tuple[tuple[str, int], ...]) -> bytes:
        given = {str(name): self.objects.names[value] for name, value in arguments}
        return orjson.dumps({"name": str(self.name), "arguments": given, "rows": []})[:-2]

    def action(self, words: Mapping[str, Sequence[str]]) -> Action:
        members = self.objects.vocabulary.members
        parameters = [
            Parameter(name, kind, {str(each): words[each][0] for each in members(kind)})
            for name, kind in self.parameters.items()
        ]
        return Action(self.name, tuple(parameters), (self.about(),))

    def read_arguments(
        self, given: Mapping[str, str], spellings: Mapping[str, Mapping[str, str]]
    ) -> dict[str, Numbers]:
        """`spellings` gives, for each type, the object that each `object_name` of a word or a name stands for."""
        arguments = {}
        for name, text in given.items():
            if name not in self.parameters:
                raise ForetalkError(f"'{self.name}' has no argument '{name}'{did_you_mean(name, self.parameters)}")
            known, key = spellings[self.parameters[name]], object_name(str(text))
            if key not in known:
                raise ForetalkError(f"'{text}' is no {self.parameters[name]}{did_you_mean(key, known)}")
            arguments[name] = self.objects.array([known[key]])
        return arguments


class FactLookup(Lookup):
    """Given all of a looked-up predicate's arguments but one, it lists that one's values for which the fact holds."""

    def __init__(self, pool: Pool) -> None:
        typed, kinds = pool.objects.vocabulary.predicates[pool.predicate], pool.objects.kinds(pool.predicate)
        declared = {str(name)[1:]: kind for (name, _), kind in zip(typed, kinds, strict=True)}
        if len(set(kinds)) == len(kinds) and not any(" " in kind for kind in kinds):
            declared = {kind: kind for kind in kinds}
        few = [name for name, kind in declared.items() if len(pool.objects.members[kind]) <= _MOST_ANSWERS]
        self._order = list(declared)
        self._listed = few[-1] if few and len(declared) > 1 else None
        parameters = {name: kind for name, kind in declared.items() if name != self._listed}
        super().__init__(pool.predicate, pool.objects, parameters, [pool.predicate])
        self._values = pool.objects.members[declared[self._listed]] if self._listed else np.zeros(1, np.int64)
        names = pool.objects.names
        rows = [
            b"," + orjson.dumps({self._listed: names[each]} if self._listed else {"holds": "yes"})
            for each in self._values
        ]
        self._chunks = Memo[int, bytes](
            lambda key: b"".join(row for bit, row in enumerate(rows[key // 256 * 8 :][:8]) if key >> bit & 1)
        )

    def about(self) -> str:
        given = " and ".join(self.parameters)
        if self._listed is None:
            return f"Gives one row if '{self.name}' holds of this {given}, or else none."
        return f"Lists each {self._listed} for which '{self.name}' holds, for one {given}."

    def wanted(self, on_table: Mapping[str, list[str]], named: Mapping[str, list[str]]) -> list[dict[str, str]]:
        values = (named[kind] or on_table[kind] for kind in self.parameters.values())
        return [dict(zip(self.parameters, each, strict=True)) for each in itertools.product(*values)]

    def answers(self, facts: Facts, arguments: Mapping[str, Numbers], shortlist: Numbers | None) -> list[bytes]:
        if missing := [name for name in self.parameters if name not in arguments]:
            raise ForetalkError(f"'{self.name}' needs the argument '{missing[0]}'")
        args = [self._values[:, None] if name == self._listed else arguments[name] for name in self._order]
        holds = np.broadcast_to(facts.relations[self.name](args), (len(self._values), facts.size))
        keys = np.packbits(holds, axis=0, bitorder="little") + 256 * np.arange(math.ceil(len(holds) / 8))[:, None]
        chunks = [map(self._chunks.__getitem__, row) for row in keys.tolist()]
        return [rows[1:] for rows in map(b"".join, zip(*chunks, strict=True))]


class TableLookup(Lookup):
    """Lists the rows of a table that have the given values."""

    def __init__(self, kind: str, objects: Objects, catalog: Catalog, relations: Mapping[str, Relation]) -> None:
        predicates, cells = catalog.tables[kind].facts, catalog.cells[kind]
        self.kind = kind
        self._links: dict[str, tuple[str, str]] = {}  # By parameter, its predicate and its column.
        parameters = {}
        for predicate, columns in predicates.items():
            if len(kinds := objects.kinds(predicate)) == 2 and len(columns) == 1:
                name = columns[0] if kinds[1] in (kind, *parameters) else str(kinds[1])
                self._links[name], parameters[name] = (predicate, columns[0]), kinds[1]
        super().__init__(f"find-{kind}", objects, {**parameters, kind: kind}, predicates)
        self._cells = {
            name: each for name, each in cells.items() if max(map(len, each.values()), default=0) <= _LONGEST_CELL
        }
        self._rows = Memo(self._row, 1 << 18)
        self._first_pages = Memo(self._first_page)
        self._relations = relations
        self._values: dict[str, dict[str, list[str]]] = {name: {} for name in self._links}  # By parameter and row.
        for name, (predicate, _) in self._links.items():
            for row, value in catalog.facts[predicate]:
                self._values[name].setdefault(row, []).append(value)

    def about(self) -> str:
        return (
            f"Lists each {self.kind} that has the values given, {ROWS_A_PAGE} to a page. Any argument may be left out."
        )

    def action(self, words: Mapping[str, Sequence[str]]) -> Action:
        action = super().action(words)
        return action._replace(parameters=(*action.parameters, Parameter(PAGE, "number", {})))

    def wanted(self, on_table: Mapping[str, list[str]], named: Mapping[str, list[str]]) -> list[dict[str, str]]:
        """A search goes by what the partner has asked for. With no such values, the row that the act names is read."""
        for known in (on_table, named):
            if values := {name: known[self.parameters[name]] for name in self._links if known[self.parameters[name]]}:
                return [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
            if known is on_table and on_table[self.kind]:
                return [{self.kind: row} for row in on_table[self.kind]]
        return [{}]

    def page(self, arguments: Mapping[str, Numbers], number: int) -> list[dict[str, str]]:
        rows = self._matches(arguments)[(number - 1) * ROWS_A_PAGE :][:ROWS_A_PAGE]
        return [orjson.loads(self._rows[row][1:]) for row in rows.tolist()]

    def _matches(self, arguments: Mapping[str, Numbers]) -> Numbers:
        rows = arguments.get(self.kind, self.objects.members[self.kind])
        for name, value in arguments.items():
            rows = rows[self._matching({name: value}, rows)]
        return rows

    def _first_page(self, arguments: tuple[tuple[str, int], ...]) -> list[int]:
        rows = self._matches({name: np.array([value]) for name, value in arguments})[:ROWS_A_PAGE].tolist()
        return rows + [-1] * (ROWS_A_PAGE - len(rows))

    def _matching(self, arguments: Mapping[str, Numbers], rows: Numbers) -> Flags:
        holds = np.ones(rows.shape, np.bool_)
        for name, value in arguments.items():
            holds = holds & (
                rows == value if name == self.kind else self._relations[self._links[name][0]]([rows, value])
            )
        return holds

    def answers(self, facts: Facts, arguments: Mapping[str, Numbers], shortlist: Numbers | None) -> list[bytes]:
        """A page of matching rows: those of the shortlist, and the table's first."""
        assert shortlist is not None
        first, case = distinct_columns(table := np.array([*arguments.values(), np.zeros(facts.size, np.int64)]))
        keys = [tuple(zip(arguments, each, strict=False)) for each in table[:, first].T.tolist()]
        listed = np.where(self._matching(arguments, shortlist), shortlist, -1)
        rows = first_distinct([listed, np.array(list(map(self._first_pages.__getitem__, keys)))[case].T], ROWS_A_PAGE)
        rows.sort(axis=0)
        pieces = [map(self._rows.__getitem__, each) for each in rows.tolist()]
        return [each[1:] for each in map(b"".join, zip(*pieces, strict=True))]

    def _row(self, number: int) -> bytes:
        if number < 0:
            return b""
        row = self.objects.names[number]
        linked = {name: ", ".join(sorted(values[row])) for name, values in self._values.items() if row in values}
        taken = {self.kind, *self._links, *(column for _, column in self._links.values())}
        others = {column: cells[row] for column, cells in self._cells.items() if row in cells and column not in taken}
        return b"," + orjson.dumps({self.kind: row, **linked, **others})


class Call(NamedTuple):
    lookup: Lookup
    arguments: tuple[tuple[str, str], ...]


def needed_calls(
    lookups: Sequence[Lookup], act: Act, tested: set[str], state: Iterable[Fact], members: Mapping[str, set[str]]
) -> list[Call]:
    """The look-ups before an act whose precondition tests the `tested` predicates. `members` is by type."""
    lookups = [lookup for lookup in lookups if lookup.tests & tested]
    kinds = {kind for lookup in lookups for kind in lookup.parameters.values()}
    standing = [arg for fact in sorted(state) if fact[0] in tested for arg in fact[1:]] if lookups else []
    on_table, named = (
        {kind: [each for each in dict.fromkeys(names) if each in members[kind]] for kind in kinds}
        for names in (standing, act.args)
    )
    return [Call(lookup, tuple(each.items())) for lookup in lookups for each in lookup.wanted(on_table, named)]
