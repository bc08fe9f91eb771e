"""Files that grow in a scratch folder, with a journal of how far they are whole, so that a stopped run can go on."""

import math
import os
import time
from collections.abc import Generator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import orjson
from typing_extensions import TypedDict

from .decoding import encode_json, parse_json
from .errors import ForetalkError
from .files import move, sync, unwritable

_SAVE_SECONDS = 0.25


class Size(NamedTuple):
    items: int = 0
    bytes: int = 0


class _State(TypedDict):
    run: dict[str, Any]
    force: bool
    done: int
    sizes: list[Size]
    """Of each file, when `done` items had been written."""
    notes: dict[str, Any]
    sealed: bool
    """Whether nothing is left to do but to move the files into place."""


class CannotResume(Exception):
    """The message ends the sentence "cannot resume, as"."""


def check_same_run(wanted: Mapping[str, Any], found: Mapping[str, Any], within: str = "its") -> None:
    """Raise `CannotResume` at the first setting in `wanted` that an earlier run had otherwise."""
    for key, value in wanted.items():
        other = found.get(key)
        if isinstance(value, dict) and isinstance(other, dict):
            check_same_run(value, other, f"{within} {key}")
        elif value != other and key in ("domain", "hash", "source"):
            raise CannotResume(f"{within} {key} has changed")
        elif value != other:
            was, now = ("not set" if each is None else orjson.dumps(each).decode() for each in (other, value))
            raise CannotResume(f"{within} {key} was {was}, and is now {now}")


class Journal:
    """A run's numbered files, which it appends to in order. It holds only while its folder is locked."""

    def __init__(self, folder: Path, run: dict[str, Any], files: int, force: bool) -> None:
        """`run` is all that decides the output, as JSON values."""
        self.folder = folder
        self._open: dict[int, BinaryIO] = {}
        self._written: dict[int, Size] = {}
        self._saved_at = -math.inf
        sizes = [Size()] * files
        self._state: _State = {"run": run, "force": force, "done": 0, "sizes": sizes, "notes": {}, "sealed": False}

    @property
    def done(self) -> int:
        """How many of the run's items are safe."""
        return self._state["done"]

    @property
    def notes(self) -> dict[str, Any]:
        """What the run last gave to `reach`."""
        return self._state["notes"]

    def staged(self, number: int, ending: str = "lines") -> Path:
        return self.folder / f"{number}.{ending}"

    def append(self, number: int, data: bytes, items: int) -> None:
        if number not in self._open:
            self._open[number] = self.staged(number).open("ab")
        self._open[number].write(data)
        before = self._written.get(number) or self._state["sizes"][number]
        self._written[number] = Size(before.items + items, before.bytes + len(data))

    def reach(self, done: int, **notes: Any) -> None:
        """Say that the first `done` items have been written."""
        while self._open:
            self._open.popitem()[1].close()
        sizes = [self._written.pop(number, size) for number, size in enumerate(self._state["sizes"])]
        # One assignment, so that an interrupt finds the old state or the new.
        self._state = {**self._state, "done": done, "sizes": sizes, "notes": notes}
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        new = self.folder / "journal.new"
        new.write_bytes(encode_json({**self._state, "sizes": list(map(tuple, self._state["sizes"]))}))
        if self._state["sealed"]:
            sync(new)
            move(new, self.folder / "journal")
        else:  # Waiting for the disk would slow the run, and `take_up` notices files that fell behind.
            new.replace(self.folder / "journal")
        self._saved_at = time.monotonic()

    def is_begun(self) -> bool:
        """Whether the folder holds an earlier run."""
        return (self.folder / "journal").exists()

    def take_up(self) -> None:
        """Go back to where the earlier run last saved. Raises `CannotResume`."""
        state = parse_json(_State, (self.folder / "journal").read_bytes(), self.folder / "journal")
        check_same_run(self._state["run"], state["run"])
        self._state = {**state, "force": state["force"] or self._state["force"]}
        for number, size in enumerate([] if state["sealed"] else state["sizes"]):
            staged = self.staged(number)
            if size.bytes > (staged.stat().st_size if staged.exists() else 0):
                raise CannotResume(f"{staged} is shorter than its journal says")
            if staged.exists():
                os.truncate(staged, size.bytes)

    def stop(self, keep: bool) -> bool:
        """After a fault. Returns whether there is work to go on from."""
        for file in self._open.values():
            with suppress(OSError):
                file.close()
        if not (keep and self.done):
            self.clear()
            return False
        with suppress(OSError):  # On a full disk, the journal from a moment ago serves.
            self.save()
        return True

    def clear(self) -> None:
        for pattern in ("journal", "journal.new", "*.lines", "*.meta", "*.converted"):
            for path in self.folder.glob(pattern):
                path.unlink()


@contextmanager
def locked(folder: Path, owner: object) -> Generator[None]:
    """Keep other runs out of a folder. It is made if need be, and removed again if it is left empty."""
    from filelock import FileLock, Timeout

    folder = folder.absolute()
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(exist_ok=True)
        lock.acquire()
    except Timeout:
        raise ForetalkError(f"{owner}: another run is writing it; wait for that run, or name another output") from None
    except OSError as error:
        raise unwritable(owner, error) from None
    try:
        yield
    finally:
        with suppress(OSError):  # While it is held, so that no other run locks a file that is about to vanish.
            (folder / ".lock").unlink()
        lock.release()  # On Windows, which deletes no open file, this deletes it.
        with suppress(OSError):
            folder.rmdir()
