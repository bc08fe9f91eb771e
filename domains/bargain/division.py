"""The rules of object division: two sides share out books, hats and balls, and each knows only its own values."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from operator import mul
from typing import NamedTuple

from ...planner import Act
from ...runtime.errors import ForetalkError

NAME = "dealornodeal"
ROLES = ("first", "second")
ITEMS: tuple[str, ...] = ("book", "hat", "ball")
COUNTS = range(1, 5)
VALUES = range(11)
ITEMS_IN_ALL = range(5, 8)
TOTAL = 10

_BITS = [(kind, item, n) for kind, span in (("count", COUNTS), ("value", VALUES)) for item in ITEMS for n in span]
FACTS = tuple(f"({kind} {item} {n})" for kind, item, n in _BITS)
"""What each position of a goal vector stands for: the count of each item, then its value to this side."""
_POSITIONS = {fact: position for position, fact in enumerate(FACTS)}
_KINDS = list(product(("count", "value"), ITEMS))

SELECTION = "<selection>"
NO_DEAL = "no deal"
SAY, SELECT = Act("say"), Act("select")
"""Talk is free text, so a turn's `act` is one of these: any spoken turn, and the one that ends the talk."""
PROPOSE, TAKE, REFUSE = "propose", "take", Act("no-deal")
"""Acts that stand in for text. The arguments of the first two are the speaker's own numbers of ITEMS."""

Numbers = tuple[int, ...]
"""One number for each of ITEMS."""

_SPLIT = re.compile(r"[\s,]+".join(rf"{item}s?\s*=\s*([0-9]{{1,6}})" for item in ITEMS), re.IGNORECASE)


def format_split(counts: Sequence[int]) -> str:
    """The statement of what the speaker itself takes, as in `book=1 hat=0 ball=2`."""
    return " ".join(f"{item}={count}" for item, count in zip(ITEMS, counts, strict=True))


def parse_split(text: str) -> Numbers | None:
    """The counts in a statement. None for any other text, NO_DEAL included."""
    match = _SPLIT.fullmatch(text.strip())
    return tuple(map(int, match.groups())) if match else None


def side_of(facts: Sequence[str]) -> tuple[Numbers, Numbers]:
    """The counts and the values that a goal's facts give."""
    held = [_BITS[position] for position in sorted(_POSITIONS.get(fact, 0) for fact in facts)]
    if [bit[:2] for bit in held] != _KINDS or not _POSITIONS.keys() >= set(facts):
        raise ForetalkError(f"a goal has {len(_BITS)} facts, of which one count and one value hold for each item")
    numbers = tuple([n for _, _, n in held])
    return numbers[: len(ITEMS)], numbers[len(ITEMS) :]


def worth(split: Sequence[int], values: Sequence[int]) -> int:
    return sum(map(mul, split, values))


def possible_splits(counts: Numbers) -> list[Numbers]:
    """All that one side could take."""
    return list(product(*(range(count + 1) for count in counts)))


def rest(counts: Numbers, split: Sequence[int]) -> Numbers:
    """What a split leaves for the partner."""
    return tuple([count - taken for count, taken in zip(counts, split, strict=True)])


class Scenario(NamedTuple):
    counts: Numbers
    values: tuple[Numbers, Numbers]
    """By role."""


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


def parse_side(text: str) -> tuple[Numbers, Numbers]:
    """The counts and the values in the data's `1 4 4 1 1 2`: a count and a value for each item in turn."""
    words = text.split()
    if len(words) != 2 * len(ITEMS) or not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        raise ForetalkError(f"expected a count and a value for each of {', '.join(ITEMS)}, not '{text.strip()[:60]}'")
    counts, values = tuple(map(int, words[::2])), tuple(map(int, words[1::2]))
    for kind, numbers, span in (("count", counts, COUNTS), ("value", values, VALUES)):
        for item, n in zip(ITEMS, numbers, strict=True):
            if n not in span:
                raise ForetalkError(f"a {item}'s {kind} must be from {span[0]} to {span[-1]}, not {n}")
    return counts, values


def join_sides(first: tuple[Numbers, Numbers], second: tuple[Numbers, Numbers]) -> Scenario:
    """The scenario in which the roles have these counts and values."""
    if first[0] != second[0]:
        raise ForetalkError(f"the two sides' counts differ: {format_split(first[0])} and {format_split(second[0])}")
    return Scenario(first[0], (first[1], second[1]))
