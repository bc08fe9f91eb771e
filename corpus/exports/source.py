"""What every export reads: one domain's dialogues, seen from one role's side."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from operator import itemgetter
from pathlib import Path

import orjson

from ...domains.folders import TaskLike, load_task
from ...domains.record import ActRecord, Dialogue, SpanRecord, TurnRecord, act_records
from ...domains.task import Task
from ...runtime.errors import ForetalkError, did_you_mean
from ..decoding import parse_dialogue
from ..description import read_meta, task_of
from ..reading import Lines, checked, corpus_lines, is_public_format, parse_dialogues

_REMEMBERED = 1 << 14
_FINISHED = ("agreed", "disagreed", "unlabelled")
"""Such a dialogue with no act at all was never labelled, rather than never understood."""


class Source:
    """A corpus that is read once. `role` is the assistant, bot or system: the second role unless one is named."""

    def __init__(
        self, path: str | Path, role: str | None = None, domain: TaskLike | None = None, *, whole: bool = True
    ) -> None:
        self.path = Path(path)
        self.meta = read_meta(path)
        self.count = 0
        """The dialogues read so far."""
        self.left_out = "they have no turn that this format can use"
        """Why a format writes fewer dialogues than it reads."""
        self.advance: Callable[[int], object] = lambda _: None
        self._given = None if domain is None else load_task(domain)
        self._line = 0, b""
        self._rest = checked(path, parse_dialogues(path, self._noting(corpus_lines(path)), whole), self._given)
        first = next(self._rest, None)
        if first is None:
            raise ForetalkError(f"{path}: holds no dialogues")
        self._first = first
        self.name = first["domain"]
        self.roles = self._given.roles if self._given else self._roles()
        named = [each for each in self.roles if role is not None and each.lower() == role.lower()]
        if role is not None and not named:
            raise ForetalkError(f"{path}: has no role '{role}'{did_you_mean(role, self.roles)}")
        self.role = named[0] if named else self.roles[1]
        self.partner = self.roles[1 - self.roles.index(self.role)]
        self._texts: dict[tuple[str, bytes], str] = {}

    def _noting(self, lines: Lines) -> Lines:
        for self._line in lines:
            yield self._line

    def _roles(self) -> tuple[str, str]:
        """In the order of speaking, which a tool that sorts keys does not keep in `goals`."""
        goals, turns = self._first["goals"], self._first["turns"]
        if len(goals) != 2:
            raise ForetalkError(f"{self.path}: dialogue '{self._first['id']}' must have goals for exactly two roles")
        first, second = sorted(goals, key=lambda role: bool(turns) and role != turns[0]["role"])
        return first, second

    @cached_property
    def task(self) -> Task | None:
        """The corpus's task, if it is known."""
        return self._given or task_of(self.path, self.meta, self._first)

    def __iter__(self) -> Iterator[Dialogue]:
        roles, speaker = set(self.roles), itemgetter("role")
        for dialogue in chain([self._first], self._rest):
            if dialogue["domain"] != self.name or dialogue["goals"].keys() != roles:
                raise self.fault(dialogue, f"is not of the domain '{self.name}'; export one domain at a time")
            if not roles.issuperset(map(speaker, dialogue["turns"])):
                stranger = min(set(map(speaker, dialogue["turns"])) - roles)
                raise self.fault(dialogue, f"has a turn of '{stranger}', who has no goal")
            self.count += 1
            self.advance(1)
            yield dialogue

    def json_lines(self) -> Iterator[bytes]:
        """Each record as JSON, with all its keys even if it was not read `whole`. This way it is encoded only once."""
        is_json = not is_public_format(self._line[1])
        for dialogue in self:
            line = orjson.dumps(dialogue, option=orjson.OPT_APPEND_NEWLINE)
            if is_json and line != self._line[1]:
                whole = parse_dialogue(self._line[1], str(self.path), self._line[0])
                line = orjson.dumps(whole, option=orjson.OPT_APPEND_NEWLINE)
            yield line

    def fault(self, dialogue: Dialogue, problem: str) -> ForetalkError:
        return ForetalkError(f"{self.path}: dialogue '{dialogue['id']}' {problem}")

    def goal_text(self, dialogue: Dialogue, role: str) -> str:
        """A side's goal as an agent gets it in self-play, or else its facts. Empty if the side has no private facts."""
        goal = dialogue["goals"][role]
        if (text := self._texts.get(key := (role, orjson.dumps(goal)))) is None:
            if len(self._texts) > _REMEMBERED:
                self._texts.clear()
            try:
                text = self.task.goal_text(self.task.role_number(role), goal) if self.task else "\n".join(goal["facts"])
            except (ValueError, LookupError, ForetalkError):
                raise self.fault(dialogue, f"gives '{role}' a goal that does not fit the domain") from None
            text = self._texts[key] = text or ("None of your private facts holds." if goal["vector"] else "")
        return text


def heard_turns(dialogue: Dialogue) -> list[TurnRecord]:
    """The turns that the partner heard. The sides alternate in them, since a text that was not understood has no reply.

    Where a side does speak twice, its turns are joined. A turn's `results` go in front of its text.
    """
    turns = dialogue["turns"]
    understood = [turn for turn in turns if turn["act"] or turn.get("acts")]
    heard: list[TurnRecord] = []
    speaker = None
    for turn in understood or (turns if dialogue["outcome"] in _FINISHED else []):
        if results := turn.get("results"):
            turn = _joined({**turn, "text": "\n".join(results), "spans": []}, turn, [])
        if turn["role"] == speaker:
            heard[-1] = _joined(heard[-1], turn, act_records(heard[-1]))
        else:
            heard.append(turn)
            speaker = turn["role"]
    return heard


def _joined(first: TurnRecord, second: TurnRecord, first_acts: list[ActRecord]) -> TurnRecord:
    """One turn with both texts, each on its line, and the spans of both."""
    shift = len(first["text"]) + 1
    spans: list[SpanRecord] = [
        {**span, "start": span["start"] + shift, "end": span["end"] + shift} for span in second["spans"]
    ]
    turn = first | second
    turn["text"], turn["spans"] = f"{first['text']}\n{second['text']}", [*first["spans"], *spans]
    if first_acts:
        turn["act"], turn["acts"] = second["act"] or first["act"], [*first_acts, *act_records(second)]
        if "calls" in first:
            turn["calls"] = [*first["calls"], *second.get("calls", ())]
    return turn
