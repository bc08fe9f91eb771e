"""What everything above this folder knows of a task, whatever its kind."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..planner.task import Act
from ..runtime.errors import ForetalkError, Place, did_you_mean
from .record import FORMAT, Dialogue, GoalRecord, Meta
from .view import Reply, View


class Parameter(NamedTuple):
    name: str
    kind: str
    values: Mapping[str, str]
    """Each value with its usual words. Empty where any text will do."""


class Action(NamedTuple):
    """Something that a role can say or look up."""

    name: str
    parameters: tuple[Parameter, ...]
    examples: tuple[str, ...]
    """Wordings in which `<kind>` stands for a parameter's value. For a look-up, what it does."""


class GoalTable(NamedTuple):
    """A part of a goal that people read best in rows and columns."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Control(NamedTuple):
    """An act that a person on a page picks, and does not type."""

    name: str
    label: str
    """The words on its button."""
    parameters: tuple[Parameter, ...] = ()
    question: str = ""
    """What its parameters answer."""


class Scenarios(Protocol):
    """Scenarios that a user supplied, in the form that their task keeps them."""

    def __len__(self) -> int: ...

    def describe(self) -> dict[str, Any]:
        """What a corpus's description records of them."""
        ...


class Options(NamedTuple):
    """How two planners play."""

    seed: int
    scenarios: Any = None
    """What `Task.read_scenarios` gave. Without them, scenarios are drawn."""
    detours: float = 0.0
    plans: bool = False
    planner: str = "batched"


class Batch(Protocol):
    """Dialogues that two planners have played."""

    @property
    def numbers(self) -> range: ...

    def lines(self, positions: NDArray[np.int64] | None = None) -> Iterator[tuple[bytes, int]]:
        """The JSON Lines of all its dialogues or of those at these positions, in runs, each with its count."""
        ...

    def scenario_keys(self) -> NDArray[np.uint64]:
        """For each dialogue, a well-mixed hash of its scenario."""
        ...

    def act_keys(self) -> NDArray[np.uint64]:
        """For each dialogue, a well-mixed hash of its sequence of moves."""
        ...


class Writer(Protocol):
    """Plays a run's dialogues. It can be pickled, and dialogue i does not depend on its batch."""

    @property
    def widest(self) -> int:
        """The most dialogues that one batch holds."""
        ...

    def check(self) -> None:
        """Raise before a long run if a small sample cannot be finished."""
        ...

    def write(self, numbers: range) -> Iterator[Batch]: ...


class Wrong(Exception):
    """The first label of a dialogue that is not right."""


class Judge(Protocol):
    """Checks records, with no code of the planner or the referee that wrote them."""

    name: str

    def check(self, dialogue: Dialogue) -> None:
        """Raises `Wrong`."""
        ...


class Option(NamedTuple):
    """A reply that the public state allows, as the planner judges it."""

    acts: tuple[Act, ...]
    fault: Literal["violation", "concession", "waste"] | None
    """It breaks the speaker's goal, settles for less than is in reach, or takes more turns. None if it is the best."""
    reason: str
    """The fault in one sentence."""


class Policy(Protocol):
    """A task's planner, as one side of any dialogue. It knows only its views."""

    def reply_batch(self, views: Sequence[View]) -> Sequence[Reply]: ...


class Task(ABC):
    """Two roles, what each may say, and what each is after. A role's number is 0 if it speaks first, or else 1."""

    name: str
    about: str

    @property
    @abstractmethod
    def roles(self) -> tuple[str, str]: ...

    @property
    @abstractmethod
    def files(self) -> dict[str, str]:
        """The texts that the task is built from, by file name."""

    @cached_property
    @abstractmethod
    def vectors(self) -> dict[str, list[str]]:
        """For each role, the fact that each position of its goal vector stands for."""

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256("\0".join(self.files.values()).encode()).hexdigest()

    def role_number(self, role: str) -> int:
        names = [name.lower() for name in self.roles]
        if role.lower() not in names:
            raise ForetalkError(f"domain '{self.name}' has no role '{role}'{did_you_mean(role, self.roles)}")
        return names.index(role.lower())

    def describe(self, command: str, options: dict[str, Any]) -> Meta:
        """The description of a corpus of this task that is still empty."""
        return {
            "format": FORMAT,
            "foretalk": version("foretalk"),
            "command": command,
            "options": options,
            "dialogues": 0,
            "bytes": 0,
            "vectors": self.vectors,
            "domain": {"name": self.name, "hash": self.hash, "files": self.files},
        }

    @abstractmethod
    def introduction(self, role: int) -> str:
        """Who a role is and by what rules it plays, addressed to whoever plays it."""

    @abstractmethod
    def goal_text(self, role: int, goal: GoalRecord) -> str:
        """A goal in plain words, one sentence a line."""

    def goal_tables(self, role: int, goal: GoalRecord) -> tuple[str, list[GoalTable]]:
        """The same goal for a page: the tables that it holds, after the text that is left."""
        return self.goal_text(role, goal), []

    def instruction(self, view: View) -> str | None:
        """What the rules ask of the speaker now, where that is something else than a turn of talk."""
        return None

    def controls(self, view: View) -> list[Control]:
        """The buttons that a page offers the speaker. Where there is an `instruction`, they replace typing."""
        return []

    @abstractmethod
    def actions(self, role: int) -> list[Action]:
        """A role's moves, and its acts about details."""

    @abstractmethod
    def wording(self, role: int, act: Act, variant: int = 0) -> str:
        """Words for an act: the plainest, or for another `variant` any of its wordings."""

    def lookups(self, role: int) -> list[Action]:
        """The look-ups with which a role reads facts that are too many for its goal's text."""
        return []

    def look_up(self, role: int, goal: GoalRecord, name: str, arguments: Mapping[str, str]) -> list[dict[str, str]]:
        """The rows that one of `lookups` gives."""
        raise ForetalkError(f"{self.roles[role]} has no look-up '{name}'")

    def review(self, view: View) -> list[Option]:
        """What could be said at a view, best first: the planner's choices, then replies with each kind of fault."""
        return []

    def frontier(self, goals: Mapping[str, GoalRecord]) -> list[tuple[float, float]] | None:
        """Both roles' scores in each Pareto-optimal deal of a scenario. None if the task has no points."""
        return None

    def offered_scores(self, goals: Mapping[str, GoalRecord], act: Act) -> tuple[float, float] | None:
        """Both roles' scores if an offer were taken. None for an act that is no whole offer."""
        return None

    @abstractmethod
    def read_scenarios(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> Scenarios:
        """From a file's lines: each is a JSON object, or else its text."""

    @abstractmethod
    def writer(self, options: Options) -> Writer:
        """What plays planner against planner."""

    @abstractmethod
    def judge(self, command: str, max_turns: int | None = None) -> Judge:
        """What checks the records that a command wrote: `generate` or `selfplay`."""

    @abstractmethod
    def policy(self) -> Policy:
        """The `planner` agent."""
