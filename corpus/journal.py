"""The output of a long run. It grows in a folder beside its place, with a journal, so that a stopped run can go on."""

import logging
import math
import os
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import orjson
from typing_extensions import TypedDict

from ..domains.pddl.faults import StuckError
from ..domains.record import Meta
from ..runtime.errors import ForetalkError, LimitError, check_count
from ..runtime.files import check_free
from .output import check_corpus_name, format_meta, meta_path
from .reading import parse_json, read_meta
from .splits import part_path

MAX_SHARDS = 10_000

_SAVE_SECONDS = 0.25

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Destination:
    """Where a run's dialogues go, and what may happen to what is there."""

    path: Path
    force: bool = False
    resume: bool = False
    shard_size: int | None = None

    def files(self, n: int, parts: Sequence[str] = ()) -> dict[Path, dict[str, Any]]:
        """Each corpus file, by shard and then by part, with what its description adds to the run's options."""
        check_corpus_name(self.path)
        shards: dict[Path, Any] = {self.path: None}
        if self.shard_size is not None:
            check_count("the size of a shard", self.shard_size, least=1)
            if (count := -(-n // self.shard_size)) > MAX_SHARDS:
                raise LimitError(f"{count:,} shards are past the limit of {MAX_SHARDS:,}; make them larger")
            names = (f"{self.path.stem}-{i:05d}-of-{count:05d}{self.path.suffix}" for i in range(count))
            shards = {self.path.parent / name: {"size": self.shard_size, "number": i} for i, name in enumerate(names)}
        return {
            part_path(path, part) if part else path: {"shard": shard, "part": part}
            for path, shard in shards.items()
            for part in parts or [None]
        }

    def check(self, n: int, parts: Sequence[str] = ()) -> None:
        """Refuse before any work what could not be written after it."""
        paths = list(self.files(n, parts))
        check_free([*paths, *map(meta_path, paths)], self.force or self.resume)


class _State(TypedDict):
    run: dict[str, Any]
    force: bool
    done: int
    sizes: list[tuple[int, int]]
    """The dialogues and bytes of each file, when `done` dialogues had been written."""
    notes: dict[str, Any]
    sealed: bool
    """Whether nothing is left to do but to move the files into place."""


def _identity(meta: Meta) -> dict[str, Any]:
    named = {"command": meta["command"], "version": meta["foretalk"], "domain": meta["domain"]["hash"]}
    return orjson.loads(orjson.dumps({**named, **meta["options"]}))


def _difference(wanted: Mapping[str, Any], found: Mapping[str, Any]) -> str | None:
    for key, value in wanted.items():
        other = found.get(key)
        if isinstance(value, dict) and isinstance(other, dict):
            if inner := _difference(value, other):
                return f"{key} {inner}"
        elif value != other:
            hashed = key in ("domain", "hash", "source")
            return f"{key} has changed" if hashed else f"{key} was {_shown(other)}, and is now {_shown(value)}"
    return None


def _shown(value: Any) -> str:
    return "not set" if value is None else orjson.dumps(value).decode()


class Journal:
    """Takes a run's lines in order. It holds only while its folder is locked."""

    def __init__(self, destination: Destination, folder: Path, meta: Meta, parts: Sequence[str]) -> None:
        self._destination, self._folder, self._meta = destination, folder, meta
        self._n: int = meta["options"]["n"]
        self._files = destination.files(self._n, parts)
        self._parts = len(parts) or 1
        self._open: dict[int, BinaryIO] = {}
        self._written: dict[int, tuple[int, int]] = {}
        self._saved_at = -math.inf
        self._state: _State = {
            "run": {**_identity(meta), "shard size": destination.shard_size},
            "force": destination.force,
            "done": 0,
            "sizes": [(0, 0)] * len(self._files),
            "notes": {},
            "sealed": False,
        }

    @property
    def done(self) -> int:
        """How many of the run's dialogues are safe."""
        return self._state["done"]

    @property
    def notes(self) -> dict[str, Any]:
        """What the run has learnt so far that its descriptions will hold among their options."""
        return self._state["notes"]

    @property
    def counts(self) -> dict[Path, int]:
        return {path: count for path, (count, _) in zip(self._files, self._state["sizes"], strict=True)}

    def saved_files(self) -> Iterator[Path]:
        """Where the dialogues that are done stand now."""
        for number, (path, count) in enumerate(self.counts.items()):
            if count:
                yield staged if (staged := self._folder / f"{number}.lines").exists() else path

    def write(self, lines: bytes, count: int, part: int = 0) -> None:
        """Append `count` whole lines. Between two calls of `reach`, all belong to one shard."""
        number = self.done // (self._destination.shard_size or self._n) * self._parts + part
        if number not in self._open:
            self._open[number] = (self._folder / f"{number}.lines").open("ab")
        self._open[number].write(lines)
        dialogues, size = self._written.get(number) or self._state["sizes"][number]
        self._written[number] = (dialogues + count, size + len(lines))

    def reach(self, done: int, **notes: Any) -> None:
        """Say that the first `done` dialogues have been written."""
        while self._open:
            self._open.popitem()[1].close()
        sizes = [self._written.pop(number, size) for number, size in enumerate(self._state["sizes"])]
        # One assignment, so that an interrupt finds the old state or the new.
        self._state = {**self._state, "done": done, "sizes": sizes, "notes": notes}
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self._save()

    def _save(self) -> None:
        (self._folder / "journal.new").write_bytes(orjson.dumps(self._state))
        (self._folder / "journal.new").replace(self._folder / "journal")
        self._saved_at = time.monotonic()

    def _check_free(self) -> None:
        check_free([*self._files, *map(meta_path, self._files)], self._state["force"])

    def _described(self, added: dict[str, Any], count: int = 0, size: int = 0) -> Meta:
        return {**self._meta, "options": self._meta["options"] | added | self.notes, "dialogues": count, "bytes": size}

    def begin(self) -> None:
        """Take up an earlier run, or find it complete, or clear the way for a new one."""
        destination, journal = self._destination, self._folder / "journal"
        if journal.exists() and destination.resume:
            return self._take_up(parse_json(_State, journal.read_bytes(), journal))
        if journal.exists() and not destination.force:
            raise ForetalkError(
                f"{destination.path}: an unfinished run stands in {self._folder}; "
                "add --resume to go on with it, or --force to start again"
            )
        if not (destination.resume and self._find_complete()):
            self._check_free()
        self.clear()

    def _take_up(self, state: _State) -> None:
        if difference := _difference(self._state["run"], state["run"]):
            raise self._refusal(f"its {difference}")
        self._state = {**state, "force": state["force"] or self._destination.force}
        if state["sealed"]:
            return
        self._check_free()
        for number, (_, size) in enumerate(state["sizes"]):
            staged = self._folder / f"{number}.lines"
            if size > (staged.stat().st_size if staged.exists() else 0):
                raise self._refusal(f"{staged} is shorter than its journal says")
            if staged.exists():
                os.truncate(staged, size)

    def _refusal(self, cause: str) -> ForetalkError:
        return ForetalkError(
            f"{self._destination.path}: cannot resume, as {cause}; "
            "give the earlier run's domain and options, or start again with --force and no --resume"
        )

    def _find_complete(self) -> bool:
        """A run may have been stopped just after its last step."""
        sizes, notes = [], {}
        for path, added in self._files.items():
            found = read_meta(path) if path.exists() else None
            if found is None or found["bytes"] != path.stat().st_size:
                return False
            if difference := _difference(_identity(self._described(added)), _identity(found)):
                if self._destination.force:
                    return False
                raise self._refusal(f"its {difference}")
            sizes.append((found["dialogues"], found["bytes"]))
            notes = found["options"]
        self._state = {**self._state, "done": self._n, "sizes": sizes, "notes": notes, "sealed": True}
        return True

    def finish(self) -> None:
        """Move the files into place. If that is cut short, it can be done again."""
        if not self._state["sealed"]:
            for number, (added, sizes) in enumerate(zip(self._files.values(), self._state["sizes"], strict=True)):
                (self._folder / f"{number}.lines").touch()
                (self._folder / f"{number}.meta").write_bytes(format_meta(self._described(added, *sizes)))
            self._check_free()
            self._state = {**self._state, "sealed": True}
            self._save()
        for number, path in enumerate(self._files):
            lines, meta = self._folder / f"{number}.lines", self._folder / f"{number}.meta"
            described = Path(os.path.realpath(meta_path(path)))
            if lines.exists():
                described.unlink(missing_ok=True)  # An old description must never stand beside a new corpus.
                lines.replace(os.path.realpath(path))
            if meta.exists():
                meta.replace(described)
        self.clear()

    def stop(self, keep: bool) -> str:
        """After a fault. Returns what the user can do next."""
        for file in self._open.values():
            with suppress(OSError):
                file.close()
        if not (keep and self.done):
            self.clear()
            return ""
        with suppress(OSError):  # On a full disk, the journal from a moment ago serves.
            self._save()
        return f"{self.done:,} of {self._n:,} dialogues are kept in {self._folder}; --resume goes on from there"

    def clear(self) -> None:
        for pattern in ("journal", "journal.new", "*.lines", "*.meta"):
            for path in self._folder.glob(pattern):
                path.unlink()


@contextmanager
def locked(folder: Path, owner: object) -> Generator[None]:
    """Keep other runs out of a folder. It is made if need be, and removed again if it is left empty."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(exist_ok=True)
        lock.acquire()
    except Timeout:
        raise ForetalkError(f"{owner}: another run is writing it; wait for that run, or name another output") from None
    except OSError as error:
        raise ForetalkError(f"{owner}: cannot be written: {error.strerror}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / ".lock").unlink()
        lock.release()
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def journalled(destination: Destination, meta: Meta, parts: Sequence[str] = ()) -> Generator[Journal]:
    """The files take their names only if the block succeeds. Until then, nothing that stands there is touched."""
    destination.check(meta["options"]["n"], parts)
    target = Path(os.path.realpath(destination.path))
    folder = target.with_name(f"{target.name[:100]}.partial")
    with locked(folder, destination.path):
        journal = Journal(destination, folder, meta, parts)
        journal.begin()
        try:
            yield journal
            journal.finish()
        except BaseException as error:
            advice = journal.stop(keep=not isinstance(error, StuckError))
            if isinstance(error, OSError):
                problem = f"{destination.path}: cannot be written: {error.strerror}"
                raise ForetalkError(
                    f"{problem}; {advice}, once there is room" if advice else f"{problem}; make room and run it again"
                ) from None
            if advice:
                _log.warning(advice)
            raise
