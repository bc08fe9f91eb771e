"""Search and self-play make millions of small objects and few cycles, so collecting as often as usual costs a third."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLD = 50_000


@contextmanager
def rare_collections() -> Iterator[None]:
    """The program's own setting is back afterwards."""
    before = gc.get_threshold()
    if not 0 < before[0] < _THRESHOLD:
        yield
        return
    gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*before)
