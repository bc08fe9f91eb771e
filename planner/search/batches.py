"""Running many dialogues in batches that are as wide as memory allows. No result depends on the width."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ...runtime.errors import LimitError

T = TypeVar("T")

WIDEST = 1 << 15
MASK_BYTES = 48_000_000
"""What the masks of one search, or of one batch's history, may take."""

_FIRST = 256


class TooWide(LimitError):
    """A batch needs too much. For a batch of one dialogue, this is the domain's fault."""


class Batches:
    """Starts narrow, widens while that works, and remembers how wide is too wide."""

    def __init__(self, widest: int = WIDEST) -> None:
        self._widest = widest
        self._width = min(_FIRST, widest)

    def run(self, count: int, work: Callable[[int, int], T]) -> Iterator[T]:
        """Yield `work(start, stop)` over ranges that cover `count` items in order."""
        start = 0
        while start < count:
            stop = min(start + self._width, count)
            try:
                result = work(start, stop)
            except TooWide:
                if stop - start == 1:
                    raise
                self._widest = (stop - start) // 2
                self._width = max(1, self._widest // 32)
                continue
            yield result
            self._width = max(self._width, min((stop - start) * 8, self._widest))
            start = stop
