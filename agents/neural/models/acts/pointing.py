"""Naming values by where they come from, for tasks whose tables make too many acts to list.

An act such as (offer-time ritz friday 19:00 19:30) becomes (offer-time venue:same date:same time:same time:+1). Facts
and look-ups are named alike, afresh at each step. So the network never meets a value, and any table suits it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations, permutations, product
from typing import cast

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from .....domains.record import Dialogue
from .....domains.task import Task
from .....planner import Act
from .....runtime.memo import Memo
from .grammar import Move, fact_parts
from .steps import labelled_turns, moves_of

Rows = Sequence[Mapping[str, str]]
LookUp = Callable[[str, Mapping[str, str]], Rows]
"""From a look-up's name and arguments to its rows."""

_MOST_STEPS = 3
"""How far along a scale, a goal's facts or a look-up's rows a pointer reaches."""
_LONGEST_SCALE = 2000
_SAMPLE = 400
"""So many dialogues show where each slot's values come from."""
_UNEXPLAINED = 10.0
"""What a value costs, in nats, that a source does not hold."""


class Search(BaseModel, frozen=True):
    """One way in which a role has called a look-up."""

    role: int
    name: str
    parameters: dict[str, str]
    """Each parameter's type."""
    columns: dict[str, str]
    """The types of those of the rows' other columns that hold objects."""


class Pointers(BaseModel, frozen=True):
    """A pointer is `TYPE:same`, `TYPE:+N`, `TYPE:fact/PREDICATE/N` or `TYPE:row/LOOKUP/N`; or `TYPE:new`."""

    types: dict[str, list[str]]
    """By action, the type of each slot."""
    scales: dict[str, list[str]]
    """By type, its values in order."""
    predicates: dict[str, list[str]]
    """Of the private facts, with the type of each object."""
    searches: list[Search]
    sources: dict[str, list[str]] = {}
    """By role's number and action, where each slot's value comes from: a pointer without its last number."""
    facts: list[str] = []

    @cached_property
    def places(self) -> dict[tuple[str, str], int]:
        return {(kind, value): place for kind, values in self.scales.items() for place, value in enumerate(values)}

    @cached_property
    def asked(self) -> dict[tuple[str, ...], list[tuple[int, str]]]:
        """The numbers and predicates of the facts, by their pointers."""
        asked: dict[tuple[str, ...], list[tuple[int, str]]] = {}
        for number, (name, *pointers) in enumerate(map(fact_parts, self.facts)):
            asked.setdefault(tuple(pointers), []).append((number, name))
        return asked

    @classmethod
    def learn(cls, task: Task, dialogues: Sequence[Dialogue]) -> "Pointers":
        """All but the `facts`, which `with_facts` adds."""
        actions = [action for role in (0, 1) for action in task.actions(role) if Act(action.name).kind == "move"]
        values = {each.kind: list(each.values) for action in actions for each in action.parameters}
        type_of = {value: kind for kind, some in values.items() for value in some}
        predicates, searches = dict[str, list[str]](), dict[object, Search]()
        for dialogue in dialogues:
            for name, *objects in (fact_parts(fact) for goal in dialogue["goals"].values() for fact in goal["facts"]):
                predicates.setdefault(name, [type_of.get(each, "") for each in objects])
            for turn in dialogue["turns"]:
                for call in turn.get("calls", ()):
                    given, row = call["arguments"], next(iter(call["rows"]), {})
                    if (key := (turn["role"], call["name"], *sorted(given))) not in searches or not searches[
                        key
                    ].columns:
                        searches[key] = Search(
                            role=task.role_number(turn["role"]),
                            name=call["name"],
                            parameters={name: type_of.get(given[name], "") for name in sorted(given)},
                            columns={name: type_of[v] for name, v in row.items() if v in type_of and name not in given},
                        )
        pointers = cls(
            types={action.name: [each.kind for each in action.parameters] for action in actions},
            scales={kind: some for kind, some in values.items() if len(some) <= _LONGEST_SCALE},
            predicates=predicates,
            searches=list(searches.values()),
        )
        return pointers.model_copy(update={"sources": pointers._sources(task, dialogues)})

    def _sources(self, task: Task, dialogues: Sequence[Dialogue]) -> dict[str, list[str]]:
        """For each slot, the source that names its values in the fewest nats."""
        found = defaultdict[str, defaultdict[tuple[int, str], Counter[str | None]]](lambda: defaultdict(Counter))
        uses = Counter[str]()
        for side, move in (step for dialogue in dialogues for step in self.replay(task, dialogue)):
            uses[key := f"{move.role} {move.name}"] += 1
            for slot, kind in enumerate(self.types.get(move.name, ()) if uses[key] <= _SAMPLE else ()):
                names = [f"fact/{name}/" for name, kinds in self.predicates.items() if kinds == [kind]]
                names += [
                    f"row/{each.name}/"
                    for each in self.searches
                    if each.role == move.role and kind in each.columns.values()
                ]
                for source in dict.fromkeys(f"{kind}:{name}" for name in ("same", *names, "")):
                    found[key][slot, source][side.pointer(source, move.args[slot])] += 1

        def cost(counts: Counter[str | None]) -> float:
            return sum(
                n * (_UNEXPLAINED if name is None else math.log(counts.total() / n)) for name, n in counts.items()
            )

        return {
            key: [
                min((source for at, source in costs if at == slot), key=lambda source: cost(costs[slot, source]))
                for slot in sorted({slot for slot, _ in costs})
            ]
            for key, costs in found.items()
        }

    def with_facts(self, moves: Iterable[Move]) -> "Pointers":
        """Lists what may be worth knowing about the values that these moves point at."""
        facts = {f"({name})" for name, kinds in self.predicates.items() if not kinds}
        own = set[str]()
        for move in moves:
            args = [arg for arg in move.args if not arg.endswith(":new")]
            own.update(arg for arg in args if ":fact/" in arg)
            facts.update(f"({name} {arg})" for name in ("known", "named", "tried") for arg in args)
            tests = {f"fact/{name}": kinds for name, kinds in self.predicates.items() if kinds}
            for number, search in enumerate(self.searches):
                if search.role == move.role:
                    tests[f"rows/{number}/"] = kinds = list(search.parameters.values())
                    tests |= {f"rows/{number}/{column}": [*kinds, kind] for column, kind in search.columns.items()}
            for name, kinds in tests.items():
                fitting = (some for some in permutations(args, len(kinds)) if list(map(_type, some)) == kinds)
                facts.update(f"({' '.join([name, *some])})" for some in fitting)
        facts.update(f"(tried {a} {b})" for a, b in combinations(sorted(own), 2) if _type(a) != _type(b))
        families = sorted({pointer.rpartition("/")[0] for pointer in own})
        facts.update(f"(untried|{a}|{b})" for a, b in combinations(families, 2) if _type(a) != _type(b))
        return self.model_copy(update={"facts": sorted(facts)})

    def replay(self, task: Task, dialogue: Dialogue) -> Iterator[tuple["Side", Move]]:
        """Each step of a record, with its speaker's side as that stands just before it."""
        talk, goals = Talk(self), [dialogue["goals"][role] for role in task.roles]
        sides = [Side(talk, role, goal["facts"], partial(task.look_up, role, goal)) for role, goal in enumerate(goals)]
        for turn in labelled_turns(dialogue, {role: number for number, role in enumerate(task.roles)}):
            for move in moves_of(turn.role, turn.acts):
                yield sides[turn.role], move
                talk.note(move)


def _type(pointer: str) -> str:
    return pointer.partition(":")[0]


class Talk:
    """What has been named in a dialogue so far. Both sides know it."""

    def __init__(self, pointers: Pointers) -> None:
        self.pointers = pointers
        self.held: dict[str, str] = {}
        """The latest value of each type."""
        self.named: set[tuple[str, str]] = set()
        self.groups: list[set[str]] = []
        """The types of each move that named any."""
        self.tried: list[dict[str, str]] = []
        """What was held before and after each move that named several values."""

    def typed(self, move: Move) -> list[tuple[str, str]]:
        return list(zip(self.pointers.types.get(move.name, ()), move.args, strict=False))

    def as_heard(self, move: Move) -> Move:
        """The move as someone who knows neither goal sees it: which of its values are new."""
        return move._replace(
            args=tuple(f"{k}:{'same' if self.held.get(k) == v else 'new'}" for k, v in self.typed(move))
        )

    def note(self, move: Move) -> None:
        if typed := self.typed(move):
            before, self.held = self.held, self.held | dict(typed)
            self.named.update(typed)
            self.groups.append({kind for kind, _ in typed})
            self.tried += [before, self.held] if len(typed) > 1 else []


class Side:
    """What the pointers stand for to one role."""

    def __init__(self, talk: Talk, role: int, facts: Iterable[str], look_up: LookUp) -> None:
        self.talk, self._role, self._look_up = talk, role, look_up
        self._pointers = talk.pointers
        self._facts = dict.fromkeys(tuple(fact_parts(fact)) for fact in facts)
        self._rows: dict[object, Rows] = {}
        self._signs: dict[int, NDArray[np.int8]] = {}

    def _search(self, search: Search, values: Sequence[str]) -> Rows:
        if (key := (search.name, *search.parameters, *values)) not in self._rows:
            self._rows[key] = self._look_up(search.name, dict(zip(search.parameters, values, strict=True)))
        return self._rows[key]

    def _listed(self, kind: str, source: str, name: str) -> list[str]:
        """The objects of its facts, or of the rows that the look-up gives for the last move that asked for it."""
        if source == "fact":
            return [fact[1] for fact in self._facts if fact[0] == name]
        if not any(each.role == self._role for each in self._pointers.searches):
            return []
        held = self.talk.held
        ways = [each for each in self._pointers.searches if (each.role, each.name) == (self._role, name)]
        ways = [each for each in ways if held.keys() >= set(each.parameters.values())]
        fitting = (
            [each for each in ways if group >= set(each.parameters.values())] for group in self.talk.groups[::-1]
        )
        ways = next(filter(None, fitting), ways)
        search = max(ways, key=lambda each: len(each.parameters), default=None)
        if search is None:
            return []
        column = next((name for name, each in search.columns.items() if each == kind), "")
        return [
            row[column] for row in self._search(search, [held[k] for k in search.parameters.values()]) if column in row
        ]

    def value(self, pointer: str) -> str | None:
        kind, _, where = pointer.partition(":")
        held = self.talk.held.get(kind)
        if where in ("same", "new"):
            return held if where == "same" else None
        if "/" in where:
            source, name, number = where.split("/")
            return next(iter(self._listed(kind, source, name)[int(number) :]), None)
        place, scale = self._pointers.places.get((kind, held or "")), self._pointers.scales.get(kind, [])
        return scale[place + int(where)] if place is not None and 0 <= place + int(where) < len(scale) else None

    def pointer(self, source: str, value: str) -> str | None:
        """The pointer of this source that stands for the value now, if there is one."""
        if source.endswith("same"):
            pointers = [source]
        elif source.endswith("/"):
            pointers = [f"{source}{number}" for number in range(_MOST_STEPS)]
        else:
            pointers = [f"{source}{number:+}" for number in range(-_MOST_STEPS, _MOST_STEPS + 1)]
        return next((each for each in pointers if self.value(each) == value), None)

    def as_chosen(self, move: Move) -> Move | None:
        """The move in pointers, or None if its speaker could not have found its values by them."""
        sources = self._pointers.sources.get(f"{move.role} {move.name}", [])
        args = tuple(filter(None, map(self.pointer, sources, move.args)))
        return move._replace(args=args) if len(args) == len(move.args) else None

    def signs(self) -> NDArray[np.int8]:
        """[facts]: 1 for each that holds now, and else -1."""
        if (now := len(self.talk.groups)) not in self._signs:
            signs = self._signs[now] = np.full(len(self._pointers.facts), -1, np.int8)
            values = Memo(self.value)
            for pointers, facts in self._pointers.asked.items():
                if None not in (found := [values[each] for each in pointers]):
                    signs[[number for number, name in facts if self._holds(name, pointers, cast(list[str], found))]] = 1
        return self._signs[now]

    def _holds(self, name: str, pointers: Sequence[str], values: Sequence[str]) -> bool:
        if name.startswith("untried|"):  # Whether two of its facts make a pair that has not been tried.
            families = [family.partition(":fact/") for family in name.split("|")[1:]]
            pairs = product(*([(kind, each) for each in self._listed(kind, "fact", p)] for kind, _, p in families))
            return any({**self.talk.held, **dict(pair)} not in self.talk.tried for pair in pairs)
        if not pointers or name.startswith("fact/"):
            return (name.removeprefix("fact/"), *values) in self._facts
        if name.startswith("rows/"):
            _, number, column = name.split("/")
            search = self._pointers.searches[int(number)]
            rows = self._search(search, values[: len(search.parameters)]) if search.role == self._role else ()
            return any(not column or row.get(column) == values[-1] for row in rows)
        typed = list(zip(map(_type, pointers), values, strict=True))
        if name == "tried":
            return {**self.talk.held, **dict(typed)} in self.talk.tried
        return name == "known" or typed[0] in self.talk.named
