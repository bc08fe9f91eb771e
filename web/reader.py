"""Reading a corpus for the page: once, a slice of time at a request, into an index of its dialogues' tags."""

import os
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

from ..corpus.description import read_meta, task_of
from ..domains.record import Dialogue
from ..domains.task import Task
from ..runtime.errors import ForetalkError
from ..runtime.memo import Memo
from .blocks import Blocks, lines_of
from .filters import Condition, Filter
from .search import Search
from .tags import Outline, Tag, Tagger, outline_of, read_outlines

PAGE = 25
SLICE = 1.0
"""The seconds that one request may spend reading. The next one goes on from there."""


class Block(NamedTuple):
    """What is kept of a block. Sets of its dialogues are whole numbers, in which bit i stands for the ith."""

    first: int
    """The number of its first dialogue. A file's first is 1."""
    size: int
    members: dict[int, int]
    """By the number of each tag that occurs in it."""


class Reader:
    """One thread at a time may use it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if self.path.exists() and not self.path.is_file():
            raise ForetalkError(f"{path}: is not a plain file, and the page must be able to read it more than once")
        self.source = Blocks(self.path)
        self._version = self._stamp()
        self.meta = read_meta(path)
        self.tagger = Tagger()
        self.blocks: list[Block] = []
        self.indexed = 0
        """How many dialogues the blocks hold."""
        self.ended = False
        self.damage: str | None = None
        """Why the file cannot be read past them, if it cannot."""
        self.selection = lru_cache(16)(lambda wanted: Selection(self, wanted))
        self._lines = lru_cache(4)(lambda number: lines_of(self.source.read(number)))
        self.dialogue = lru_cache(8 * PAGE)(self._dialogue)
        while not (self.indexed or self.ended):
            self.read_on()
        if not self.indexed:
            raise ForetalkError(self.damage or f"{path}: holds no dialogues")
        self.dialogue(1)

    def _stamp(self) -> tuple[int, int, int]:
        status = os.stat(self.path)
        return status.st_ino, status.st_size, status.st_mtime_ns

    @property
    def stale(self) -> bool:
        return not self.path.exists() or self._stamp() != self._version

    @property
    def count(self) -> int | None:
        """Without a description, it is known once the end has been reached."""
        return self.indexed if self.ended else self.meta and self.meta["dialogues"]

    @cached_property
    def task(self) -> Task | None:
        with suppress(ForetalkError):  # The dialogues can still be shown, with their goals as facts.
            return task_of(self.path, self.meta, self.dialogue(1))

    def read_on(self) -> None:
        """Index the next block, or find the end."""
        outlines: list[Outline] = []
        try:
            data = self.source.read(len(self.blocks))
            self.ended = not data
            try:
                outlines = read_outlines(data)
            except (ValueError, RecursionError):  # The full decoder takes more, and says better what is wrong.
                for number, line in enumerate(lines_of(data), self.indexed + 1):
                    outlines.append(outline_of(self.source.parse(line, number)))
        except ForetalkError as error:
            self.ended, self.damage = True, str(error)
        if outlines or not self.ended:
            self.blocks.append(Block(self.indexed + 1, len(outlines), self.tagger.members(outlines)))
            self.indexed += len(outlines)

    def block_of(self, number: int) -> int:
        return max(0, bisect_right(self.blocks, number, key=lambda block: block.first) - 1)

    def _dialogue(self, number: int) -> Dialogue:
        """One that has been indexed."""
        lines, first = self._lines(at := self.block_of(number)), self.blocks[at].first
        if len(lines) != self.blocks[at].size and not self.damage:  # Some line is not one whole record.
            for position, line in enumerate(lines):
                self.source.parse(line, first + position)
        return self.source.parse(lines[number - first], number)


class Selection:
    """The dialogues that pass a filter, found a block at a time."""

    def __init__(self, reader: Reader, wanted: Filter) -> None:
        self._reader = reader
        self.search = Search(wanted.text, reader.task) if wanted.text else None
        self._conditions = [self._by_number(each) for each in wanted.conditions]
        self._members: list[int] = []
        self.count = 0
        """How many have been found so far."""
        self.reached = 0
        """How far into the file it has come."""
        self._tally, self._tallied = Counter[int](), 0

    def _by_number(self, condition: Condition) -> Callable[[int], bool]:
        tags = self._reader.tagger.tags
        return Memo[int, bool](lambda number: condition(tags[number])).__getitem__

    @property
    def done(self) -> bool:
        return self._reader.ended and len(self._members) == len(self._reader.blocks)

    def advance(self, enough: Callable[[], bool] = bool) -> None:
        """Go on for a slice of time. Once there is `enough` to show, the rest is worth only a short wait."""
        began, reader = time.monotonic(), self._reader
        while not self.done:
            if len(self._members) == len(reader.blocks):
                reader.read_on()
            if len(self._members) < len(reader.blocks):
                self._select(len(self._members))
            if (spent := time.monotonic() - began) > SLICE or (spent > SLICE / 10 and enough()):
                return

    def _select(self, at: int) -> None:
        source, block = self._reader.source, self._reader.blocks[at]
        members = (1 << block.size) - 1
        for meets in self._conditions:
            members &= reduce(or_, map(block.members.__getitem__, filter(meets, block.members)), 0)
        if self.search and members:
            members = self.search.among(source.read(at), members, lambda line, i: source.parse(line, block.first + i))
        self._members.append(members)
        self.count += members.bit_count()
        self.reached += block.size

    def _numbers(self, at: int) -> list[int]:
        digits = f"{self._members[at]:b}"[::-1]
        return [number for number, digit in enumerate(digits, self._reader.blocks[at].first) if digit == "1"]

    def starting_at(self, start: int) -> Iterator[int]:
        """The numbers that have been found, from this one on."""
        blocks = range(self._reader.block_of(start), len(self._members))
        return (number for at in blocks for number in self._numbers(at) if number >= start)

    def before(self, stop: int) -> Iterator[int]:
        """The numbers that have been found below this one, nearest first."""
        blocks = reversed(range(min(self._reader.block_of(stop) + 1, len(self._members))))
        return (number for at in blocks for number in reversed(self._numbers(at)) if number < stop)

    def tally(self) -> dict[Tag, int]:
        """For each tag, how many of the dialogues found so far have it."""
        for block, members in zip(self._reader.blocks[self._tallied :], self._members[self._tallied :], strict=False):
            for number, tagged in block.members.items():
                self._tally[number] += (tagged & members).bit_count()
        self._tallied = len(self._members)
        return {tag: count for number, tag in enumerate(self._reader.tagger.tags) if (count := self._tally[number])}
