"""What every kind of task shares: a dialogue in progress, and the rules on unclear turns and the turn limit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from ..domains.record import MAX_UNCLEAR, Dialogue, ErrorRecord, Meta, Outcome, TurnRecord, dialogue_id, turn_record
from ..domains.speaking.wording import Span
from ..domains.view import Goal, Turn
from ..planner import Act

DEFAULT_SEED = 1_000_003
"""Unlike the generator's, so that a model is not tested on the scenarios that it learnt from."""
MAX_TURNS = 40


class Said(NamedTuple):
    """A turn as the referee records it."""

    speaker: int
    text: str
    act: Act | None = None
    spans: tuple[Span, ...] = ()
    understood: bool = True
    violation: bool = False


class Episode:
    """A dialogue in progress. It holds both goals, so no agent ever gets it."""

    def __init__(self, number: int, goals: tuple[Goal, Goal], feasible: bool) -> None:
        self.number = number
        self.goals = goals
        self.feasible = feasible
        self.speaker = 0
        self.turns: list[Said] = []
        self.history: tuple[Turn, ...] = ()
        self.unclear: tuple[str, ...] = ()
        self.outcome: Outcome | None = None
        self.error: ErrorRecord | None = None

    @property
    def length(self) -> int:
        """The turns that results count."""
        return len(self.turns)

    @property
    def said(self) -> list[Said]:
        """All that the referee judged, whether or not it was a turn."""
        return self.turns

    def misunderstand(self, text: str) -> Outcome | None:
        """Count a try that was not understood. Returns the outcome if it was the last."""
        self.unclear += (text,)
        return "unclear" if len(self.unclear) == MAX_UNCLEAR else None


E = TypeVar("E", bound=Episode)


class Referee(ABC, Generic[E]):
    """Referees one run. A subclass knows a kind of task: its scenarios, what a turn means, and what a deal is."""

    def __init__(self, domain: Any, seed: int, max_turns: int) -> None:
        self.domain = domain
        self.roles: tuple[str, str] = domain.roles
        self.seed = seed
        self.max_turns = max_turns

    @abstractmethod
    def episodes(self, numbers: range) -> list[E]:
        """These dialogues of the run, not yet begun."""

    def episode(self, number: int) -> E:
        return self.episodes(range(number, number + 1))[0]

    @abstractmethod
    def _repeat(self, episode: E, record: Dialogue) -> None:
        """Judge a transcript's turns again, each as it was read."""

    def restore(self, episode: E, record: Dialogue) -> None:
        """Bring a dialogue that has not begun to where its transcript ends, with no agent and no understanding."""
        self._repeat(episode, record)
        if "error" in record:
            self.fail(episode, record["error"]["cause"])

    @abstractmethod
    def options(self, episode: E) -> Callable[[], tuple[Act, ...]]:
        """What lists the speaker's options. An agent can reach it, so it must hold nothing of the partner's goal."""

    @abstractmethod
    def hear(self, episodes: Sequence[E], replies: Sequence[str | Act]) -> None:
        """Judge one reply in each dialogue, and pass it to `note`."""

    @abstractmethod
    def measures(self, episode: E) -> dict[str, float]:
        """This kind of task's own figures for a finished dialogue. NaN stands for one that does not apply."""

    @abstractmethod
    def describe(self, options: dict[str, Any]) -> Meta:
        """The description of this run's transcripts."""

    def note(self, episode: E, said: Said, outcome: Outcome | None = None) -> None:
        """Add a turn, with the outcome if it ends the dialogue."""
        episode.turns.append(said)
        if said.understood:
            episode.history += (Turn(self.roles[said.speaker], said.text, said.act),)
            episode.unclear = ()
            episode.speaker = 1 - said.speaker
        else:
            outcome = episode.misunderstand(said.text) or outcome
        episode.outcome = outcome or ("timeout" if len(episode.turns) >= self.max_turns else None)

    def fail(self, episode: E, cause: str) -> None:
        """End a dialogue whose speaker raised, hung or returned nonsense."""
        episode.outcome = "error"
        episode.error = {"role": self.roles[episode.speaker], "cause": cause}

    def turn_records(self, episode: E) -> list[TurnRecord]:
        turns = []
        for said in episode.turns:
            turns.append(turn_record(self.roles[said.speaker], said.text, said.act, said.spans))
            if said.violation:
                turns[-1]["violation"] = True
        return turns

    def record(self, episode: E) -> Dialogue:
        assert episode.outcome is not None
        goals = zip(self.roles, episode.goals, strict=True)
        record: Dialogue = {
            "id": dialogue_id(self.domain.name, self.seed, episode.number),
            "domain": self.domain.name,
            "goals": {role: goal.record for role, goal in goals},
            "turns": self.turn_records(episode),
            "outcome": episode.outcome,
            "feasible": episode.feasible,
        }
        if episode.error:
            record["error"] = episode.error
        return record
