"""All that one side of a dialogue may know, and what it may reply."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, cast

from ..planner.task import Act
from ..runtime.errors import ForetalkError
from .asides import last_move
from .record import CallRecord, GoalRecord, UsageRecord, WhyRecord


@dataclass(frozen=True)
class Goal:
    """What only one role knows."""

    facts: tuple[str, ...]
    vector: tuple[int, ...]
    describe: Callable[[GoalRecord], str] = field(repr=False, compare=False)
    more: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The further keys of its record, such as `details`, `points` and `walk_away`."""

    @property
    def record(self) -> GoalRecord:
        return cast(GoalRecord, {"facts": list(self.facts), "vector": list(self.vector), **self.more})

    @cached_property
    def text(self) -> str:
        """The goal in plain words, one sentence a line."""
        return self.describe(self.record)


class _Turn(NamedTuple):
    role: str
    text: str
    act: Act | None
    """The last move that the referee read in it, if any."""


class Turn(_Turn):
    """A turn that the referee understood. It unpacks as its role, text and act."""

    @classmethod
    def of(cls, role: str, text: str, acts: Sequence[Act]) -> "Turn":
        turn = cls(role, text, last_move(acts))
        vars(turn)["acts"] = tuple(acts)
        return turn

    @cached_property
    def acts(self) -> tuple[Act, ...]:
        """Its moves, asides and details, in order."""
        return (self.act,) if self.act else ()


@dataclass(frozen=True)
class View:
    role: str
    dialogue_id: str
    """The same throughout a dialogue, and opaque: the seed and the number would give the partner's goal away."""
    goal: Goal
    history: tuple[Turn, ...]
    unclear: tuple[str, ...]
    """This side's texts that were just not understood."""
    luck: int
    """64 random bits for this turn. They seed `rng`."""
    list_options: Callable[[], tuple[Act, ...]] = field(repr=False, compare=False)
    why: tuple[WhyRecord, ...] = ()
    """Why each of `unclear` was not understood."""
    calls: tuple[tuple[int, CallRecord], ...] = ()
    """This side's own look-ups so far, each with the length that the history had when it was made."""

    @cached_property
    def options(self) -> tuple[Act, ...]:
        """The acts that the public state and this side's goal allow. Results say whether an agent read this."""
        return self.list_options()

    @cached_property
    def rng(self) -> random.Random:
        """Use this for every random choice, and a run is repeated by its seed."""
        return random.Random(self.luck)

    def look_up(self, name: str, /, **arguments: str) -> list[dict[str, str]]:
        """The rows that one of this role's look-ups gives. The dialogue loop records the call with the turn."""
        raise ForetalkError(f"{self.role} has no look-ups")


class Speech(NamedTuple):
    """A reply with more than its words. If it names its acts, they count, and the words must not contradict them."""

    text: str
    acts: tuple[Act, ...] = ()
    calls: tuple[CallRecord, ...] = ()
    usage: UsageRecord | None = None


Reply = str | Act | tuple[Act, ...] | Speech
"""Words for the referee to read, acts for it to word, or both."""
