"""What every export reads: one domain's dialogues, seen from one role's side."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

from ...domains import Domain, DomainLike, load_domain
from ...domains.bargain import division
from ...domains.bargain.division_domain import describe_values
from ...domains.record import Dialogue, TurnRecord
from ...domains.speaking.goals import describe_goal
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.memo import Memo
from ..reading import read, read_meta, stored_domain

_FINISHED = ("agreed", "disagreed", "unlabelled")
"""Such a dialogue with no act at all was never labelled, rather than never understood."""


class Source:
    """A corpus that is read once. `role` is the assistant, bot or system: the second role unless one is named."""

    def __init__(self, path: str | Path, role: str | None = None, domain: DomainLike | None = None) -> None:
        self.path = Path(path)
        self.meta = read_meta(path)
        self.count = 0
        """The dialogues read so far."""
        self.advance: Callable[[int], object] = lambda _: None
        self._rest = read(path)
        first = next(self._rest, None)
        if first is None:
            raise ForetalkError(f"{path}: holds no dialogues")
        self._first = first
        self._given = None if domain is None else load_domain(domain)
        self.name = first["domain"]
        self.roles = self._roles()
        if self._given and self._given.roles != self.roles:
            raise ForetalkError(f"{path}: its roles are not those of the domain '{self._given.name}'")
        named = [each for each in self.roles if role is not None and each.lower() == role.lower()]
        if role is not None and not named:
            raise ForetalkError(f"{path}: has no role '{role}'{did_you_mean(role, self.roles)}")
        self.role = named[0] if named else self.roles[1]
        self.partner = self.roles[1 - self.roles.index(self.role)]
        self._texts = Memo(self._describe)

    def _roles(self) -> tuple[str, str]:
        """In the order of speaking, which a tool that sorts keys does not keep in `goals`."""
        goals, turns = self._first["goals"], self._first["turns"]
        if len(goals) != 2:
            raise ForetalkError(f"{self.path}: dialogue '{self._first['id']}' must have goals for exactly two roles")
        first, second = sorted(goals, key=lambda role: bool(turns) and role != turns[0]["role"])
        return first, second

    @cached_property
    def domain(self) -> Domain | None:
        """The PDDL domain, if it is known."""
        if self._given is None and self.meta and self.meta["domain"]["files"]:
            return stored_domain(self.path, self.meta)
        return self._given

    def __iter__(self) -> Iterator[Dialogue]:
        roles = self._first["goals"].keys()
        for dialogue in chain([self._first], self._rest):
            if dialogue["domain"] != self.name or dialogue["goals"].keys() != roles:
                raise self.fault(dialogue, f"is not of the domain '{self.name}'; export one domain at a time")
            for turn in dialogue["turns"]:
                if turn["role"] not in roles:
                    raise self.fault(dialogue, f"has a turn of '{turn['role']}', who has no goal")
            self.count += 1
            self.advance(1)
            yield dialogue

    def fault(self, dialogue: Dialogue, problem: str) -> ForetalkError:
        return ForetalkError(f"{self.path}: dialogue '{dialogue['id']}' {problem}")

    def goal_text(self, dialogue: Dialogue, role: str) -> str:
        """A side's goal as an agent gets it in self-play, or else its facts. Empty if the side has no private facts."""
        goal = dialogue["goals"][role]
        if self.domain is None and self.name != division.NAME:
            text = "\n".join(goal["facts"])
        else:
            try:
                text = self._texts[role, tuple(goal["vector"])]
            except (ValueError, ForetalkError):
                raise self.fault(dialogue, f"gives '{role}' a goal vector that does not fit the domain") from None
        return text or ("None of your private facts holds." if goal["vector"] else "")

    def _describe(self, goal: tuple[str, tuple[int, ...]]) -> str:
        role, vector = goal
        if self.domain is None:
            return describe_values(vector)
        return describe_goal(self.domain, self.domain.role_number(role), vector)


def heard_turns(dialogue: Dialogue) -> list[TurnRecord]:
    """The turns that the partner heard. The sides alternate in them, since a text that was not understood has no reply.

    Where a side does speak twice, its texts are joined and keep the first act. Knowledge-base results, which only
    dialog bAbI has, go in front of the text that they precede.
    """
    turns = dialogue["turns"]
    heard: list[TurnRecord] = []
    for turn in [turn for turn in turns if turn["act"]] or (turns if dialogue["outcome"] in _FINISHED else []):
        if "results" in turn:
            text, turn = "\n".join([*turn["results"], turn["text"]]), turn.copy()
            turn["text"], turn["spans"] = text, []
        if heard and heard[-1]["role"] == turn["role"]:
            heard[-1] = {**heard[-1], "text": f"{heard[-1]['text']}\n{turn['text']}"}
        else:
            heard.append(turn)
    return heard
