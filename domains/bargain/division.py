"""The rules of object division: two sides share out books, hats and balls, and each knows only its own values."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, product
from operator import mul
from typing import Any, NamedTuple

from ...planner import Act
from ...runtime.errors import ForetalkError

NAME = "dealornodeal"
ROLES = ("first", "second")
ITEMS: tuple[str, ...] = ("book", "hat", "ball")
COUNTS = range(1, 5)
VALUES = range(11)

_BITS = [(kind, item, n) for kind, span in (("count", COUNTS), ("value", VALUES)) for item in ITEMS for n in span]
FACTS = tuple(f"({kind} {item} {n})" for kind, item, n in _BITS)
"""What each position of a goal vector stands for: the count of each item, then its value to this side."""

SELECTION = "<selection>"
NO_DEAL = "no deal"
SAY, SELECT = Act("say"), Act("select")
"""Talk is free text, so these are the only acts: any spoken turn, and the one that ends the talk."""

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


def goal_vector(counts: Sequence[int], values: Sequence[int]) -> tuple[int, ...]:
    numbers = {"count": dict(zip(ITEMS, counts, strict=True)), "value": dict(zip(ITEMS, values, strict=True))}
    return tuple([int(numbers[kind][item] == n) for kind, item, n in _BITS])


def goal_numbers(vector: Sequence[int]) -> tuple[Numbers, Numbers]:
    """The counts and the values that a goal vector stands for."""
    held = list(compress(_BITS, vector))
    if len(vector) != len(_BITS) or [bit[:2] for bit in held] != list(product(("count", "value"), ITEMS)):
        raise ForetalkError(f"a goal has {len(_BITS)} facts, of which one count and one value hold for each item")
    numbers = tuple(n for _, _, n in held)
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

    def scores(self, split: Sequence[int]) -> tuple[int, int]:
        """By role, when the first takes `split` and the second the rest."""
        return worth(split, self.values[0]), worth(rest(self.counts, split), self.values[1])

    def best_scores(self) -> frozenset[tuple[int, int]]:
        """The Pareto-optimal scores: no other division is better for one side and as good for the other."""
        best: list[tuple[int, int]] = []
        for scores in sorted(map(self.scores, possible_splits(self.counts)), reverse=True):
            if not best or scores[1] > best[-1][1]:
                best.append(scores)
        return frozenset(best)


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


def recorded_scenario(dialogue: Mapping[str, Any], path: object) -> Scenario:
    """The scenario of a record from the file `path`."""
    try:
        return _scenario(dialogue["goals"])
    except ForetalkError as error:
        raise ForetalkError(f"{path}: dialogue {dialogue['id']!r}: {error}") from None


def _scenario(goals: Mapping[str, Any]) -> Scenario:
    if set(goals) != set(ROLES):
        raise ForetalkError(f"is not a dialogue of {NAME}, whose roles are {' and '.join(ROLES)}")
    sides = [goal_numbers(goals[role]["vector"]) for role in ROLES]
    for role in ROLES:
        if set(goals[role]["facts"]) != set(compress(FACTS, goals[role]["vector"])):
            raise ForetalkError(f"the facts and the vector of '{role}' disagree")
    return join_sides(*sides)
