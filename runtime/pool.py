"""Units of work in a pool of processes on this machine."""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from .errors import ForetalkError
from .jobs import TRIES, Packed, results_of


def in_processes(packed: Packed, units: Iterator[Any], workers: int) -> Generator[Any, None, None]:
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
