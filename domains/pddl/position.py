"""Where one dialogue stands, for whoever follows it move by move."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...planner.task import Act


class Position(ABC):
    """A public state with its scenario. It never changes, and its acts name the real objects."""

    __slots__ = ()

    @property
    @abstractmethod
    def speaker(self) -> int:
        """The role that makes the next move."""

    @property
    @abstractmethod
    def ended(self) -> bool: ...

    @property
    @abstractmethod
    def deal(self) -> bool: ...

    @property
    @abstractmethod
    def allowed(self) -> Mapping[str, Sequence[Act]]:
        """The moves that the public state allows, by action. Equal states share one mapping."""

    @abstractmethod
    def allows(self, act: Act) -> bool:
        """Whether a move is among `allowed`."""

    @abstractmethod
    def after(self, act: Act) -> "Position":
        """Where the dialogue stands if a turn ends with this allowed move."""

    @abstractmethod
    def going_on(self, act: Act) -> "Position | None":
        """Where it stands if another move follows this allowed one in the same turn. None if none may."""

    @abstractmethod
    def broken(self, act: Act) -> str | None:
        """For an allowed move, a literal that it needs and that the speaker's facts deny. None if they permit it."""

    def take(self, act: Act) -> "tuple[Position, int, bool] | None":
        """For a turn of one option: where it leads, who moves next, and whether that is `ended` or `stuck`."""
        if not self.allows(act) or self.broken(act):
            return None
        after = self.after(act)
        return after, after.speaker, after.ended or after.stuck

    @abstractmethod
    def lister(self) -> Callable[[], tuple[Act, ...]]:
        """What lists the `options`. It holds none of the partner's facts, so an agent may be given it."""

    def options(self) -> tuple[Act, ...]:
        """The allowed moves that the speaker's facts permit."""
        return self.lister()()

    @property
    @abstractmethod
    def stuck(self) -> bool:
        """Whether there is no option."""

    @abstractmethod
    def rungs(self) -> dict[str, int | None]:
        """For each role, the first rung of its ladder that holds."""

    @abstractmethod
    def outcome_fields(self) -> dict[str, Any]:
        """The record's `deal` and `scores` if the dialogue stops here. Empty in a domain with no points."""
