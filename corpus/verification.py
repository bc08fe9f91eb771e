"""Checking every label of a corpus."""

from array import array
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..domains.folders import TaskLike, load_task
from ..domains.record import Dialogue, Meta
from ..domains.task import Judge, Task, Wrong
from ..runtime.errors import ForetalkError, Place
from ..runtime.lines import file_kind
from ..runtime.memo import Memo
from ..runtime.progress import progress_bar
from ..runtime.workers import work
from .decoding import parse_dialogue
from .description import meta_path, read_meta, stored_domain
from .reading import check_described, corpus_lines

MAX_PROBLEMS = 20

_UNIT_BYTES = 200_000
_SELF_PLAYED = frozenset(("rungs", "rewards", "error", "statements"))
"""Keys of a record that only self-play writes."""

Lines = list[tuple[int, bytes]]
"""Each with its number."""


@dataclass
class Verdict:
    judge: str
    dialogues: int = 0
    turns: int = 0
    wrong: int = 0
    """The number of dialogues with a problem."""
    problems: list[str] = field(default_factory=list)
    """The first problem of each of the first wrong dialogues."""

    @property
    def ok(self) -> bool:
        return not self.wrong

    def add(self, other: "Verdict") -> None:
        self.judge = other.judge
        self.dialogues += other.dialogues
        self.turns += other.turns
        self.wrong += other.wrong
        self.problems += other.problems[: MAX_PROBLEMS - len(self.problems)]


class _Checked(NamedTuple):
    verdict: Verdict
    ids: bytes
    """Eight bytes of hash for each dialogue's id."""
    wrong: list[int]
    """The positions of the wrong dialogues in the unit."""


@dataclass
class _Verify:
    """The job of a worker."""

    path: str
    task: Task
    meta: Meta | None

    @cached_property
    def _judges(self) -> Memo[str, Judge]:
        """By the command that wrote a record."""
        return Memo(partial(self.task.judge, max_turns=(self.meta and self.meta["options"].get("max_turns")) or None))

    def _command(self, dialogue: Dialogue) -> str:
        if self.meta:
            return self.meta["command"]
        return "generate" if _SELF_PLAYED.isdisjoint(dialogue) else "selfplay"

    def __call__(self, lines: Lines) -> _Checked:
        verdict, ids, wrong = Verdict("none", len(lines)), [], []
        for position, (number, line) in enumerate(lines):
            dialogue = parse_dialogue(line, self.path, number, whole=False)
            judge = self._judges[self._command(dialogue)]
            verdict.judge = judge.name
            verdict.turns += len(dialogue["turns"])
            ids.append(blake2b(dialogue["id"].encode(), digest_size=8).digest())
            try:
                judge.check(dialogue)
            except Wrong as problem:
                wrong.append(position)
                verdict.problems.append(f"{Place(self.path, number)}: {dialogue['id']}: {problem}")
        verdict.wrong = len(wrong)
        return _Checked(verdict, b"".join(ids), wrong)


def _repeats(path: str | Path, ids: bytearray, wrong: "array[int]", judge: str) -> Verdict:
    """Counts as wrong each dialogue that has an earlier one's id, unless its position is among `wrong` already."""
    _, firsts, groups = np.unique(np.frombuffer(ids, np.uint64), return_index=True, return_inverse=True)
    repeats = np.setdiff1d(np.flatnonzero(firsts[groups] != np.arange(len(groups))), wrong)
    earlier = {int(position): int(firsts[groups[position]]) for position in repeats[:MAX_PROBLEMS]}
    verdict, numbers = Verdict(judge, wrong=len(repeats)), dict.fromkeys(earlier.values(), 0)
    # A pipe cannot be read again, so its repeats are only counted.
    for position, (number, line) in enumerate(corpus_lines(path) if earlier and Path(path).is_file() else ()):
        if position in numbers:
            numbers[position] = number
        if position in earlier:
            id, first = parse_dialogue(line, str(path), number)["id"], numbers[earlier.pop(position)]
            verdict.problems.append(f"{Place(str(path), number)}: {id}: it repeats the id of line {first}")
            if not earlier:
                break
    return verdict


def _units(path: str | Path) -> Iterator[Lines]:
    lines, size = [], 0
    for line in corpus_lines(path):
        lines.append(line)
        size += len(line[1])
        if size >= _UNIT_BYTES:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def _stored_task(path: str | Path, meta: Meta | None) -> Task:
    if not Path(path).exists():
        raise ForetalkError(f"{path}: no such file")
    if meta is None:
        lack = "it holds no description" if file_kind(path) == "parquet" else f"{meta_path(path)} is missing"
        raise ForetalkError(f"{path}: {lack}; name the domain with --domain")
    for number, line in islice(corpus_lines(path), 1):
        check_described(path, meta, parse_dialogue(line, str(path), number))
    if not (task := stored_domain(path, meta)):
        raise ForetalkError(f"{path}: holds imported dialogues, whose labels are not Foretalk's to verify")
    return task


def verify(
    path: str | Path,
    domain: TaskLike | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Verdict:
    """Check every label of a corpus, against `domain` or else the copy of the domain in its description."""
    meta = read_meta(path)
    job = _Verify(str(path), _stored_task(path, meta) if domain is None else load_task(domain), meta)
    verdict, ids, wrong = Verdict("none"), bytearray(), array("q")
    with (
        progress_bar(progress, meta and meta["dialogues"]) as advance,
        closing(work(job, _units(path), workers, ray)) as units,
    ):
        for checked in units:
            ids += checked.ids
            wrong.extend(verdict.dialogues + position for position in checked.wrong)
            verdict.add(checked.verdict)
            advance(checked.verdict.dialogues)
    if not np.diff(np.sort(np.frombuffer(ids, np.uint64))).all():
        verdict.add(_repeats(path, ids, wrong, verdict.judge))
    if not verdict.dialogues and not (meta and meta["dialogues"] == 0):
        raise ForetalkError(f"{path}: holds no dialogues")
    return verdict
