"""The scenarios of object division: drawn by the rules of the public data, or supplied."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any

from ...planner.chance import streams
from ...runtime.errors import ForetalkError, Place
from .division import COUNTS, ITEMS, VALUES, Scenario, join_sides, parse_side, recorded_scenario, worth

ITEMS_IN_ALL = range(5, 8)
TOTAL = 10


@cache
def all_scenarios() -> tuple[Scenario, ...]:
    """Each side's total is TOTAL, every item is worth something to someone, and some item is to both."""
    scenarios = []
    for counts in product(COUNTS, repeat=len(ITEMS)):
        if sum(counts) in ITEMS_IN_ALL:
            valuations = [values for values in product(VALUES, repeat=len(ITEMS)) if worth(counts, values) == TOTAL]
            scenarios += (
                Scenario(counts, (first, second))
                for first, second in product(valuations, repeat=2)
                if all(map(max, first, second)) and any(map(min, first, second))
            )
    return tuple(scenarios)


def draw_scenarios(seed: int, numbers: range) -> list[Scenario]:
    """For each of these dialogues, any of all the scenarios, evenly."""
    scenarios = all_scenarios()
    return [scenarios[luck % len(scenarios)] for luck in streams(seed, "division", numbers).tolist()]


class DivisionScenarios:
    """A file laid out like the data's selfplay.txt, or dialogues whose goals are used again."""

    def __init__(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> None:
        self._rows = list(_paired(entries))

    def __len__(self) -> int:
        return len(self._rows)

    def describe(self) -> dict[str, Any]:
        """What a corpus's description records of them."""
        return {"count": len(self), "hash": hashlib.sha256(repr(list(map(tuple, self._rows))).encode()).hexdigest()}

    def take(self, numbers: range) -> list[Scenario]:
        """The file starts again once it is used up."""
        return [self._rows[number % len(self)] for number in numbers]


def _paired(entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> Iterator[Scenario]:
    sides, last = [], None
    for last, entry in entries:
        if not isinstance(entry, str):
            yield recorded_scenario({"id": "", "goals": {}, **entry}, last.file)
            continue
        try:
            sides.append(parse_side(entry))
            if len(sides) == 2:
                yield join_sides(*sides)
                sides = []
        except ForetalkError as error:
            raise last.error(str(error)) from None
    if sides and last:
        raise last.error("the second side's line is missing; a scenario is two lines")
