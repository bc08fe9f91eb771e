"""A job as it travels to a worker, and what comes back. Process pools and Ray both use it."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from importlib.metadata import version
from typing import Any, NamedTuple

from .errors import ForetalkError
from .garbage import rare_collections

TRIES = 5
"""How often a unit is begun before the loss of its worker ends the run."""


class Failed(NamedTuple):
    """Takes the place of a result, so that the caller gets the error as it was raised."""

    error: Exception


class Packed(NamedTuple):
    release: str
    job: bytes


def pack(job: Callable[..., Any]) -> Packed:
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
    """Run a job on one unit, in a worker."""
    try:
        with rare_collections():
            yield from _unpacked(packed)(unit)
    except (ForetalkError, OSError) as error:
        yield Failed(error)
