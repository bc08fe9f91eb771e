"""Running many dialogues in batches that are as wide as memory allows. No result depends on the width."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from .errors import LimitError

T = TypeVar("T")

WIDEST = 1 << 15
MASK_BYTES = 48_000_000
"""What the masks of one search, or of one batch's history, may take."""

_FIRST = 64


class TooWide(LimitError):
    """A batch needs too much. For a batch of one dialogue, this is the domain's fault."""


def in_batches(count: int, work: Callable[[int, int], T], widest: int = WIDEST) -> Iterator[T]:
    """Yield `work(start, stop)` over ranges that cover `count` items in order, narrowing them whenever it must."""
    start, width = 0, min(_FIRST, widest)
    while start < count:
        stop = min(start + width, count)
        try:
            result = work(start, stop)
        except TooWide:
            if stop - start == 1:
                raise
            widest = (stop - start) // 2
            width = max(1, widest // 32)
            continue
        yield result
        start, width = stop, min(width * 8, widest)
