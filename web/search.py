"""Searching all the text that a dialogue's page shows."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import msgspec

from ..domains.record import Dialogue, GoalRecord
from ..domains.task import Task
from ..runtime.memo import Memo
from .blocks import lines_of
from .transcript import Passage, goal_passages, passages

_PLAIN = {
    **dict.fromkeys(range(0x300, 0x370)),  # Accents, once they are apart from their letters.
    **dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'"),
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    **dict.fromkeys(range(0x2010, 0x2015), "-"),
}
_BEFORE, _AFTER = 30, 160
_FIRST_GOALS = 2_000
"""These are all put in words, for the sentences that do not depend on a fact."""


def fold(text: str) -> str:
    """Without what a reader overlooks: letter case, accents, and the shapes of quotes and dashes."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)


class Excerpt(NamedTuple):
    """A part of a passage, around what was found in it."""

    label: str
    before: str
    found: str = ""
    after: str = ""


class _Retold(msgspec.Struct, gc=False):
    """The parts of a record that the page puts in words of its own."""

    goals: dict[str, msgspec.Raw]
    human: Any = None
    splits: Any = None


_read_retold = msgspec.json.Decoder(_Retold).decode_lines
_read_goal = msgspec.json.Decoder(GoalRecord).decode


class _GoalSearch:
    """Tells whether a goal, put in words, holds a text.

    That takes long, and a goal's words come from the task's files, from its own record, or from what Foretalk says
    of its facts. So while some word of the text is in neither the files nor any goal so far, only those goals are
    put in words that could bring it.
    """

    def __init__(self, text: str, task: Task) -> None:
        self._text, self._task = text, task
        files = fold("\0".join(task.files.values()))
        self._unseen = {word for word in re.findall("[a-z]+", text) if word not in files}
        self._worded = 0
        self._ever: dict[str, set[str]] = {}
        self._always: dict[str, set[str]] = {}
        """By role, the facts that some goal has had, and that all have."""
        self.holds = Memo(self._holds, 1 << 15)

    def _holds(self, key: tuple[str, bytes]) -> bool:
        role, written = key
        goal = _read_goal(written)
        facts = {*goal["facts"], *goal.get("other_facts", ())}
        ever, always = self._ever.setdefault(role, set()), self._always.setdefault(role, set(facts))
        is_familiar = self._worded > _FIRST_GOALS and always <= facts <= ever
        if is_familiar and self._unseen and not _may_hold(written, map(str.encode, self._unseen)):
            return False
        ever |= facts
        always &= facts
        self._worded += 1
        words = fold("\0".join([passage.text for passage in goal_passages(self._task, role, goal)]))
        self._unseen = {word for word in self._unseen if word not in words}
        return self._text in words


def _may_hold(json: bytes, words: Iterable[bytes]) -> bool:
    """False only if some word is surely not written in it."""
    if not json.isascii() or (b"\\" in json and b"\\u" in json):
        return True
    return all(map(json.lower().__contains__, words))


class Search:
    def __init__(self, text: str, task: Task | None) -> None:
        self._text, self._task = fold(text), task
        self._words = re.findall(b"[a-z0-9]+", self._text.encode(errors="replace"))
        self._goals = task and _GoalSearch(self._text, task)

    def among(self, block: bytes, members: int, parse: Callable[[bytes, int], Dialogue]) -> int:
        """Those of a block's `members` that hold the text. `parse` takes a line and its position."""
        try:
            records = _read_retold(block)
            found, task = self._among_goals(records, members), None
            is_plain = not any(record.human or record.splits for record in records)
        except (ValueError, RecursionError):  # Only the full decoder can read its goals.
            found, task, is_plain = 0, self._task, False
        if is_plain and not _may_hold(block, self._words):
            return found
        left = members & ~found
        for position, line in enumerate(lines_of(block)):
            if left >> position & 1 and (not is_plain or _may_hold(line, self._words)):
                found |= self._is_in(parse(line, position), task) << position
        return found

    def _is_in(self, dialogue: Dialogue, task: Task | None) -> bool:
        if self._text in fold("\0".join([turn["text"] for turn in dialogue["turns"]])):
            return True
        return self._text in fold("\0".join([passage.text for passage in passages(dialogue, task)]))

    def _among_goals(self, records: list[_Retold], members: int) -> int:
        if self._goals is None:
            return 0
        found, in_goal = 0, self._goals.holds
        for position, record in enumerate(records):
            for role, goal in record.goals.items() if members >> position & 1 else ():
                if in_goal[role, bytes(goal)]:
                    found |= 1 << position
        return found

    def excerpts(self, dialogue: Dialogue) -> Iterator[tuple[Passage, Excerpt]]:
        for passage in passages(dialogue, self._task):
            text = passage.text
            if (at := fold(text).find(self._text)) >= 0:
                ends = list(accumulate(len(fold(letter)) for letter in text))
                start = sum(end <= at for end in ends)
                stop = max(start + 1, sum(end <= at + len(self._text) for end in ends))
                before = text[:start] if start <= _BEFORE else f"…{text[start - _BEFORE : start]}"
                yield passage, Excerpt(passage.label, before, text[start:stop], text[stop : stop + _AFTER])
