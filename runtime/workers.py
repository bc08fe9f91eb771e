"""Running units of work in this process, in several, or on Ray. Results come in the units' order, each once."""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .errors import ForetalkError
from .garbage import rare_collections

U = TypeVar("U")
R = TypeVar("R")

MAX_WORKERS = 1024
TRIES = 5
"""How often a unit is begun before the loss of its worker ends the run."""

_SMALLEST_UNIT = 64
_UNITS_PER_WORKER = 8
_CLUSTER = 16
"""The workers that a cluster is taken to have when units are cut."""


class Failed(NamedTuple):
    """Takes the place of a result, so that the caller gets the error as it was raised."""

    error: Exception


def work(
    job: Callable[[U], R], units: Iterable[U], workers: int | None = None, ray: str | None = None
) -> Generator[R, None, None]:
    """`job(unit)` for each unit. Job and units are pickled for other processes, which may share no disk with this."""
    return stream(partial(_alone, job), units, workers, ray)


def _alone(job: Callable[[U], R], unit: U) -> list[R]:
    return [job(unit)]


def stream(
    job: Callable[[U], Iterable[R]], units: Iterable[U], workers: int | None = None, ray: str | None = None
) -> Generator[R, None, None]:
    """As `work`, for a job that gives several results for a unit.

    `ray` is a cluster's address, or `local` for a new one. With it, `workers` caps the units that run at once.
    """
    check_workers(workers)
    if not spread(workers, ray):
        with rare_collections():
            yield from chain.from_iterable(map(job, units))
        return
    if ray is None:
        results = _in_processes(_packed(job), iter(units), workers or 1)
    else:
        from .cluster import on_ray

        results = on_ray(_packed(job), iter(units), workers, ray)
    with closing(results):
        for result in results:
            if isinstance(result, Failed):
                raise result.error
            yield result


def spread(workers: int | None, ray: str | None) -> bool:
    """Whether the work leaves this process."""
    return ray is not None or workers not in (None, 1)


def check_workers(workers: int | None) -> None:
    if workers is not None and not (isinstance(workers, int) and 1 <= workers <= MAX_WORKERS):
        raise ForetalkError(f"the number of workers must be from 1 to {MAX_WORKERS:,}, not {workers!r}")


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
    return min(most, max(_SMALLEST_UNIT, count // ((workers or _CLUSTER) * _UNITS_PER_WORKER)))


class Packed(NamedTuple):
    release: str
    job: bytes


def _packed(job: Callable[..., Any]) -> Packed:
    import cloudpickle

    try:
        return Packed(version("foretalk"), cloudpickle.dumps(job))
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        raise ForetalkError(
            f"the job cannot be sent to workers: {error}; give an agent as a class or a SPEC, for each worker to build"
        ) from None


@lru_cache(1)
def _unpacked(packed: Packed) -> Callable[[Any], Iterable[Any]]:
    """A worker keeps its job, and with it the job's caches, from one unit to the next."""
    if packed.release != version("foretalk"):
        raise ForetalkError(f"a worker has Foretalk {version('foretalk')}, not {packed.release}; install the same one")
    return pickle.loads(packed.job)


def results_of(packed: Packed, unit: Any) -> Iterator[Any]:
    """What a worker does with a unit."""
    try:
        with rare_collections():
            yield from _unpacked(packed)(unit)
    except (ForetalkError, OSError) as error:
        yield Failed(error)


def _in_processes(packed: Packed, units: Iterator[Any], workers: int) -> Generator[Any, None, None]:
    """Results come back through scratch files that are written over and over: a pipe would cost a third of the gain."""
    from loky import BrokenProcessPool, ProcessPoolExecutor

    with tempfile.TemporaryDirectory(prefix="foretalk-", ignore_cleanup_errors=True) as scratch:
        Path(scratch, "job").write_bytes(pickle.dumps(packed))
        pending = deque((unit, Path(scratch, str(slot))) for slot, unit in enumerate(islice(units, 2 * workers)))
        losses = 0
        while pending:
            pool = ProcessPoolExecutor(
                min(workers, len(pending)),
                initializer=_serve,
                initargs=(os.getpid(), scratch),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            try:
                futures = deque(pool.submit(_into_file, *each) for each in pending)
                while pending:
                    count, slot = futures.popleft().result(), pending[0][1]
                    with slot.open("rb") as file:
                        for _ in range(count):
                            yield pickle.load(file)
                    pending.popleft()
                    losses = 0
                    for unit in islice(units, 1):
                        pending.append((unit, slot))
                        futures.append(pool.submit(_into_file, unit, slot))
            except BrokenProcessPool:
                losses += 1
                if losses == TRIES:
                    raise ForetalkError(
                        f"a worker died {TRIES} times on the same work; it may be out of memory, so try fewer workers"
                    ) from None
            finally:
                pool.shutdown(kill_workers=True)


def _serve(parent: int, scratch: str) -> None:
    """Ctrl-C is the parent's to handle, and standard output is for its results. A worker outlives no parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@lru_cache(1)
def _job_in(path: Path) -> Packed:
    return pickle.loads(path.read_bytes())


def _into_file(unit: Any, slot: Path) -> int:
    count = 0
    try:
        slot.touch()
        with slot.open("r+b") as file:
            for count, result in enumerate(results_of(_job_in(slot.with_name("job")), unit), 1):  # noqa: B007
                pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
    except OSError as error:
        raise ForetalkError(f"{slot.parent}: cannot be written: {error.strerror}; set TMPDIR to another") from None
    return count
