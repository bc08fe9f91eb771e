"""Running units of work in this process, in several, or on Ray. Results come in the units' order, each once."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple, TypeVar, cast

from .errors import ForetalkError
from .garbage import rare_collections
from .jobs import Failed, pack

U = TypeVar("U")
R = TypeVar("R")

MAX_WORKERS = 1024

_SMALLEST_UNIT = 64
_UNITS_PER_WORKER = 8
_CLUSTER = 16
"""The workers that a cluster is taken to have when units are cut."""


class Advance(NamedTuple):
    """Among a job's results: this many further items are done. It moves the progress bar."""

    items: int


def work(
    job: Callable[[U], R], units: Iterable[U], workers: int | None = None, ray: str | None = None
) -> Generator[R, None, None]:
    """`job(unit)` for each unit. Job and units are pickled for other processes, which may share no disk with this."""
    return stream(partial(_alone, job), units, workers, ray)


def _alone(job: Callable[[U], R], unit: U) -> list[R]:
    return [job(unit)]


def stream(
    job: Callable[[U], Iterable[R | Advance]],
    units: Iterable[U],
    workers: int | None = None,
    ray: str | None = None,
    advance: Callable[[int], object] = lambda _: None,
) -> Generator[R, None, None]:
    """As `work`, for a job that gives several results for a unit. Each `Advance` among them goes to `advance` instead.

    `ray` is a cluster's address, or `local` for a new one. With it, `workers` caps the units that run at once.
    """
    workers = check_workers(workers)
    results: Generator[Any, None, None]
    if ray is not None:
        from .cluster import on_ray

        results = on_ray(pack(job), iter(units), workers, ray)
    elif spread(workers, ray):
        from .pool import in_processes

        results = in_processes(pack(job), iter(units), workers or 1)
    else:
        results = _here(job, units)
    with closing(results):
        for result in results:
            if isinstance(result, Failed):
                raise result.error
            if isinstance(result, Advance):
                advance(result.items)
            else:
                yield cast(R, result)


def _here(job: Callable[[U], Iterable[R]], units: Iterable[U]) -> Generator[R, None, None]:
    with rare_collections():
        yield from chain.from_iterable(map(job, units))


def spread(workers: int | None, ray: str | None) -> bool:
    """Whether the work leaves this process."""
    return ray is not None or workers not in (None, 1)


def check_workers(workers: int | None) -> int | None:
    if workers is not None and not (isinstance(workers, Integral) and 1 <= workers <= MAX_WORKERS):
        raise ForetalkError(f"the number of workers must be from 1 to {MAX_WORKERS:,}, not {workers!r}")
    return workers and int(workers)


def cut(numbers: range, size: int, boundary: int | None = None) -> Iterator[range]:
    """Runs of at most `size` numbers that cover these. None crosses a multiple of `size` or of `boundary`."""
    start = numbers.start
    while start < numbers.stop:
        stop = min(numbers.stop, *(start + step - start % step for step in (size, boundary or size)))
        yield range(start, stop)
        start = stop


def unit_size(count: int, workers: int | None, ray: str | None, most: int) -> int:
    """For `count` items, a size of unit with which no worker stands idle for long."""
    if not spread(workers, ray):
        return most
    return min(most, max(_SMALLEST_UNIT, int(count // ((workers or _CLUSTER) * _UNITS_PER_WORKER))))
