"""Checking every label of a corpus."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..domains import DomainLike, Task, load_domain
from ..domains.bargain.division import NAME as DIVISION
from ..domains.bargain.division_domain import Division
from ..domains.record import Dialogue, Meta
from ..domains.task import Judge, Wrong
from ..runtime.errors import ForetalkError, Place
from ..runtime.lines import file_kind
from ..runtime.progress import progress_bar
from ..runtime.workers import work
from .output import meta_path
from .reading import corpus_lines, parse_json, read_meta, stored_domain

MAX_PROBLEMS = 20

_UNIT_BYTES = 200_000

Lines = list[tuple[int, bytes]]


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


@dataclass
class _Verify:
    """The job of a worker."""

    name: str
    domain: Task
    meta: Meta | None

    @cached_property
    def _replay(self) -> Judge:
        max_turns = self.meta and self.meta["options"].get("max_turns")
        return self.domain.judge(self.meta["command"] if self.meta else "generate", max_turns or None)

    def __call__(self, lines: Lines) -> Verdict:
        verdict = Verdict(self._replay.name, len(lines))
        for number, line in lines:
            place = Place(self.name, number)
            dialogue = parse_json(Dialogue, line, place)
            verdict.turns += len(dialogue["turns"])
            try:
                self._replay.check(dialogue)
            except Wrong as problem:
                verdict.wrong += 1
                verdict.problems.append(f"{place}: {dialogue['id']}: {problem}")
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


def _domain_of(path: str | Path, meta: Meta | None) -> Task:
    if meta is None:
        if not Path(path).exists():
            raise ForetalkError(f"{path}: no such file")
        lack = "it holds no description" if file_kind(path) == "parquet" else f"{meta_path(path)} is missing"
        raise ForetalkError(f"{path}: {lack}; name the domain with --domain")
    if meta["domain"]["files"]:
        return stored_domain(path, meta)
    if (meta["domain"]["name"], meta["command"]) != (DIVISION, "selfplay"):
        raise ForetalkError(f"{path}: holds imported dialogues, whose labels are not Foretalk's to verify")
    return Division()


def verify(
    path: str | Path,
    domain: DomainLike | None = None,
    *,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Verdict:
    """Check every label of a corpus, against `domain` or else the copy of the domain in its description."""
    meta = read_meta(path)
    job = _Verify(str(path), _domain_of(path, meta) if domain is None else load_domain(domain), meta)
    verdict = Verdict("none")
    with (
        progress_bar(progress, meta and meta["dialogues"]) as advance,
        closing(work(job, _units(path), workers, ray)) as verdicts,
    ):
        for each in verdicts:
            verdict.add(each)
            advance(each.dialogues)
    if not verdict.dialogues and not (meta and meta["dialogues"] == 0):
        raise ForetalkError(f"{path}: holds no dialogues")
    return verdict
