"""The goal vector of `dealornodeal`, for agents that play it."""

from collections.abc import Sequence
from itertools import compress

from ..domains.bargain.division import FACTS, ITEMS, Numbers, side_of


def goal_vector(counts: Sequence[int], values: Sequence[int]) -> tuple[int, ...]:
    """The vector of a side that has these counts of books, hats and balls, and these values for them."""
    numbers = {"count": counts, "value": values}
    held = {f"({kind} {item} {n})" for kind, each in numbers.items() for item, n in zip(ITEMS, each, strict=True)}
    return tuple([int(fact in held) for fact in FACTS])


def goal_numbers(vector: Sequence[int]) -> tuple[Numbers, Numbers]:
    """The counts and the values that a goal vector stands for."""
    return side_of(list(compress(FACTS, vector)) if len(vector) == len(FACTS) else [])
