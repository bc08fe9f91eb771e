"""Reading a corpus for the page: only as far as a request needs, and a slice of time at once."""

import os
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from ..corpus.reading import corpus_lines, parse_dialogues, parse_json, read_meta, stored_domain
from ..domains import Domain
from ..domains.record import Dialogue
from ..runtime.errors import ForetalkError, Place
from .filters import Filter
from .plots import Tally

PAGE = 25
SLICE = 1.0
"""The seconds that one request may spend reading. The next one goes on from there."""

K = TypeVar("K")
V = TypeVar("V")
Numbered = tuple[int, Dialogue]
"""Dialogues are numbered from 1."""
_Entry = tuple[int, bytes] | Dialogue
"""A numbered line of JSON that is not parsed yet, or a dialogue from another format."""


class _Recent(Generic[K, V]):
    """The entries that were last used."""

    def __init__(self, limit: int) -> None:
        self.entries = OrderedDict[K, V]()
        self._limit = limit

    def get(self, key: K, make: Callable[[], V]) -> V:
        value = self.entries[key] = self.entries.pop(key) if key in self.entries else make()
        if len(self.entries) > self._limit:
            self.entries.popitem(last=False)
        return value


class _Cursor:
    """A place in the file. It remembers the last few entries, so that a reader can step back."""

    def __init__(self, path: Path) -> None:
        lines = corpus_lines(path)
        first = next(lines, None)
        lines = chain([first] if first else [], lines)
        is_json = first is not None and first[1].lstrip().startswith(b"{")
        self._entries: Iterator[_Entry] = lines if is_json else parse_dialogues(path, lines)
        self._behind = deque[_Entry](maxlen=8 * PAGE)
        self.read = 0

    @property
    def earliest(self) -> int:
        return self.read - len(self._behind) + 1

    def entries(self, start: int) -> Iterator[tuple[int, _Entry]]:
        """From `start`, which is at least `earliest`, or from the first unread one if that comes before it."""
        yield from enumerate(list(self._behind)[start - self.earliest :], start)
        for entry in self._entries:
            self.read += 1
            self._behind.append(entry)
            yield self.read, entry


class Scan:
    """The dialogues from a number on that pass a filter, found a slice at a time."""

    def __init__(self, wanted: Filter, start: int, take: Callable[[Numbered], bool]) -> None:
        """`take` gets each one, and returns whether it has had enough."""
        self.wanted, self.take = wanted, take
        self.next = start
        self.reached = 0
        """How far into the file it has come."""
        self.done = False


class Reader:
    """One thread at a time may use it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if self.path.exists() and not self.path.is_file():
            raise ForetalkError(f"{path}: is not a plain file, and the page must be able to read it more than once")
        self._cursors = [_Cursor(self.path)]
        self._version = self._stamp()
        self.meta = read_meta(path)
        self.count = self.meta and self.meta["dialogues"]
        """Without a description, it is known once the end has been reached."""
        self.acts = set[str]()
        """Those seen so far."""
        self._lists = _Recent[tuple[Filter, int, int], tuple[Scan, list[Numbered]]](16)
        self._tallies = _Recent[Filter, tuple[Scan, Tally]](8)
        self._shown = _Recent[int, Dialogue](20 * PAGE)

    def _stamp(self) -> tuple[int, int, int]:
        status = os.stat(self.path)
        return status.st_ino, status.st_size, status.st_mtime_ns

    @property
    def stale(self) -> bool:
        return not self.path.exists() or self._stamp() != self._version

    @cached_property
    def domain(self) -> Domain | None:
        return stored_domain(self.path, self.meta) if self.meta and self.meta["domain"]["files"] else None

    def find(self, wanted: Filter, start: int, count: int) -> tuple[Scan, list[Numbered]]:
        """Up to `count` dialogues. Unless the scan is done, asking again finds more."""

        def begin() -> tuple[Scan, list[Numbered]]:
            found: list[Numbered] = []
            return Scan(wanted, start, lambda each: found.append(each) or len(found) == count), found

        scan, found = self._lists.get((wanted, start, count), begin)
        self._advance(scan)
        for number, dialogue in found:
            self._shown.get(number, lambda dialogue=dialogue: dialogue)
            self.acts.update(act["name"] for turn in dialogue["turns"] if (act := turn["act"]))
        return scan, found

    def shown(self, number: int) -> Dialogue | None:
        """A dialogue that `find` gave lately."""
        return self._shown.entries.get(number)

    def tally(self, wanted: Filter) -> tuple[Scan, Tally]:
        def begin() -> tuple[Scan, Tally]:
            tally = Tally()
            return Scan(wanted, 1, lambda each: bool(tally.add(each[1]))), tally

        scan, tally = self._tallies.get(wanted, begin)
        self._advance(scan)
        return scan, tally

    def _advance(self, scan: Scan) -> None:
        if scan.done:
            return
        usable = [cursor for cursor in self._cursors if cursor.earliest <= scan.next]
        cursor = max(usable, key=lambda cursor: cursor.read) if usable else _Cursor(self.path)
        self._cursors = [each for each in self._cursors if each is not cursor][-5:]
        self._read(cursor, scan)
        self._cursors.append(cursor)  # Not after an error, which leaves its place unknown.

    def _read(self, cursor: _Cursor, scan: Scan) -> None:
        deadline, name = time.monotonic() + SLICE, str(self.path)
        might_match, matches = scan.wanted.might_match, scan.wanted.matches
        for number, entry in cursor.entries(scan.next):
            if number >= scan.next:
                if isinstance(entry, tuple):
                    dialogue = might_match(entry[1]) and parse_json(Dialogue, entry[1], Place(name, entry[0]))
                else:
                    dialogue = entry
                scan.next = number + 1
                scan.done = bool(dialogue and matches(dialogue) and scan.take((number, dialogue)))
            if scan.done or (not number % 256 and time.monotonic() > deadline):
                scan.reached = number
                return
        if not cursor.read:
            raise ForetalkError(f"{self.path}: holds no dialogues")
        scan.done, scan.reached, self.count = True, cursor.read, cursor.read
