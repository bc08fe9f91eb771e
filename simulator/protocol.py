"""What an agent is, and all that it may know."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from ..planner import Act


@dataclass(frozen=True)
class Goal:
    """A role's private facts."""

    facts: tuple[str, ...]
    vector: tuple[int, ...]
    describe: Callable[[tuple[int, ...]], str] = field(repr=False, compare=False)

    @cached_property
    def text(self) -> str:
        """The facts in plain words, one sentence a line."""
        return self.describe(self.vector)


class Turn(NamedTuple):
    """A turn that the referee understood."""

    role: str
    text: str
    act: Act | None
    """What the referee took it to mean. None in a task that has no acts."""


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

    @cached_property
    def options(self) -> tuple[Act, ...]:
        """The acts that the public state and this side's goal allow. Results say whether an agent read this."""
        return self.list_options()

    @cached_property
    def rng(self) -> random.Random:
        """Use this for every random choice, and a run is repeated by its seed."""
        return random.Random(self.luck)


class Agent(Protocol):
    """Either side of a dialogue.

        class Agreeable:
            def reply(self, view):
                return "Yes, that works."

    One object plays many dialogues in step, so keep any state under `view.dialogue_id`. It may also have:

    - `reply_batch(views)`, the fast path: one reply for each view. An exception in a reply's place costs that dialogue.
    - `batch_size`: the most views that one such call gets.
    - `timeout`: the seconds that one call may take, unless the run names a limit.
    - `info`: a dictionary that results record.
    - `trained_on`: the (domain name, seed) of its training corpus, so that a run on the same scenarios is flagged.
    - `knows_options`: true if it works out `view.options` for itself, so that results mark it as if it read them.
    """

    def reply(self, view: View) -> str | Act: ...
