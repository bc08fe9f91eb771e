"""The rules that every kind of task shares: who speaks next, asides, unclear turns and the turn limit."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from ..domains import asides
from ..domains.record import CallRecord, Dialogue, GoalRecord, Meta, Outcome, TurnRecord, UsageRecord, dialogue_id
from ..domains.view import Reply, Speech, Turn
from ..planner import Act
from ..runtime.memo import Memo
from .episode import Episode, Payoff, Said
from .personas import Personas
from .scoring import Frontier, Verdict, weigh

DEFAULT_SEED = 1_000_003
"""Unlike the generator's, so that a model is not tested on the scenarios that it learnt from."""
TRAINING_SEED = 2_000_003
"""The environments' default, unlike that of any command."""
MAX_TURNS = 40

E = TypeVar("E", bound=Episode)


def as_speech(reply: Reply) -> Speech:
    """Any reply as words and acts. One of the two may be empty."""
    if isinstance(reply, str):
        return Speech(reply)
    if isinstance(reply, Speech):
        return reply
    return Speech("", (reply,) if isinstance(reply, Act) else reply)


_speeches = Memo(as_speech, 1 << 12)


def _runs_of(numbers: Iterable[int]) -> Iterator[range]:
    """Ascending numbers, as the fewest ranges."""
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        members = [number for _, number in run]
        yield range(members[0], members[-1] + 1)


class Rehearsal(NamedTuple):
    """Dialogues that two planners have played in bulk."""

    numbers: range
    endings: NDArray[np.int64]
    """[dialogues, figures]. Dialogues with equal rows have the same verdict and measures."""
    is_usual: NDArray[np.bool_]
    """False for those that a referee would end otherwise, as by the turn limit."""
    lines: Callable[[NDArray[np.int64]], Iterable[tuple[bytes, int]]]
    """The generator's `Batch.lines`."""


class Referee(ABC, Generic[E]):
    """Referees one run. A subclass knows a kind of task: its scenarios, what a turn means, and what a deal is."""

    def __init__(self, domain: Any, seed: int, max_turns: int) -> None:
        self.domain = domain
        self.roles: tuple[str, str] = domain.roles
        self.seed = seed
        self.max_turns = max_turns
        self.personas: Personas | None = None
        """Set it before any dialogue begins, and the user has a persona in each."""

    @abstractmethod
    def episodes(self, numbers: range) -> list[E]:
        """These dialogues of the run, not yet begun."""

    @abstractmethod
    def options(self, episode: E) -> Callable[[], tuple[Act, ...]]:
        """What lists the speaker's options. An agent can reach it, so it must hold nothing of the partner's goal."""

    @abstractmethod
    def judge(self, episodes: Sequence[E], speeches: Sequence[Speech]) -> None:
        """Judge one speech in each dialogue, and pass it to `note`.

        Words alone are read. Acts alone are worded. Where there are both, the acts count, and words that contradict
        them are a violation. Only `episode.mover` may make a move.
        """

    @abstractmethod
    def repeat(self, episode: E, said: Said) -> None:
        """Apply the acts of a turn that has been read already, and pass it to `note`.

        It keeps its labels, and gains `broke` if it goes against the speaker's goal.
        """

    def readings(self, episode: E, text: str) -> list[Said]:
        """What the speaker may have meant by a text, likeliest first. Nothing is committed."""
        return []

    @abstractmethod
    def describe(self, options: dict[str, Any]) -> Meta:
        """The description of this run's transcripts."""

    def payoffs(self, episode: E) -> tuple[Payoff, Payoff]:
        """How a finished dialogue came out for each role. Records, results and rewards are made from this."""
        return Payoff(), Payoff()

    def frontier(self, episode: E) -> Frontier | None:
        """`Task.frontier` of the dialogue's scenario. A subclass may know a quicker way."""
        return self.domain.frontier(self.goal_records(episode))

    def measures(self, episode: E) -> dict[str, float]:
        """Further figures of this kind of task, for a finished dialogue. NaN stands for one that does not apply."""
        return {}

    def rehearsals(self, numbers: range) -> Iterable[Rehearsal] | None:
        """These dialogues between two planners, if the generator plays them turn for turn as self-play does."""
        return None

    def cut_short(self, episode: E, outcome: Outcome) -> Outcome:
        """The outcome of a dialogue that has run out of tries (`unclear`) or of turns (`timeout`)."""
        return outcome

    def episode(self, number: int) -> E:
        return self.begin(range(number, number + 1))[0]

    def begin(self, scenarios: Sequence[int]) -> list[E]:
        """A dialogue for each of these numbers, in any order. A number that comes again is a further trial."""
        episodes = self.episodes(scenarios) if isinstance(scenarios, range) else self._scattered(scenarios)
        if self.personas:
            self.personas.assign(episodes)
        return episodes

    def _scattered(self, scenarios: Sequence[int]) -> list[E]:
        places = defaultdict[int, list[int]](list)
        for position, number in enumerate(scenarios):
            places[number].append(position)
        begun: dict[int, E] = {}
        for trial in range(max(map(len, places.values()))):
            for run in _runs_of(sorted(number for number, positions in places.items() if len(positions) > trial)):
                for episode in self.episodes(run):
                    episode.trial = trial
                    begun[places[episode.number][trial]] = episode
        return [begun[position] for position in range(len(scenarios))]

    def hear(self, episodes: Sequence[E], replies: Sequence[Reply]) -> None:
        """Judge the speaker's reply in each dialogue."""
        speeches = [reply if type(reply) is Speech else _speeches[reply] for reply in replies]
        if self.personas:
            rest = []
            for episode, speech in zip(episodes, speeches, strict=True):
                if speech.acts and not speech.text and (said := self.personas.act_out(episode, speech.acts)):
                    self.repeat(episode, said)
                else:
                    rest.append((episode, speech))
            episodes, speeches = [episode for episode, _ in rest], [speech for _, speech in rest]
        self.judge(episodes, speeches)

    def note(self, episode: E, said: Said, outcome: Outcome | None = None, mover: int | None = None) -> None:
        """Add a turn, with the outcome if it ends the dialogue.

        `mover` is the role that makes the next move: by default the partner after a move, and else the same as before.
        After a move it speaks, so a move keeps the floor if `mover` is its speaker. After a turn with no move the
        partner speaks. A turn that was not understood is tried again, unless it only had to answer an aside.
        """
        if not said.understood and episode.answering and said.text.strip():
            said = Said(said.speaker, said.text, (asides.ANSWER,), read="model")
        episode.turns.append(said)
        if said.understood:
            if said.turn is None:
                said.turn = Turn.of(self.roles[said.speaker], said.text, said.acts)
            episode.history += (said.turn,)
            if episode.unclear:
                episode.unclear = episode.why = ()
            if said.act is not None:
                episode.speaker = episode.mover = 1 - said.speaker if mover is None else mover
            else:
                if said.speaker == episode.mover and all(act.kind == "aside" for act in said.acts):
                    episode.waste()
                episode.speaker, episode.mover = 1 - said.speaker, episode.mover if mover is None else mover
        elif episode.misunderstand(said.text, said.why):
            outcome = self.cut_short(episode, "unclear")
        if outcome is None and len(episode.turns) >= self.max_turns:
            outcome = self.cut_short(episode, "timeout")
        episode.outcome = outcome

    def fail(self, episode: E, cause: str) -> None:
        """End a dialogue whose speaker raised, hung or returned nonsense."""
        episode.outcome = "error"
        episode.error = {"role": self.roles[episode.speaker], "cause": cause}

    def restore(self, episode: E, record: Dialogue) -> None:
        """Bring a dialogue that has not begun to where its record ends, with no agent and no reader."""
        self._repeat(episode, record)
        if "error" in record:
            self.fail(episode, record["error"]["cause"])

    def _repeat(self, episode: E, record: Dialogue) -> None:
        for turn in record["turns"]:
            said = Said.from_record(self.roles.index(turn["role"]), turn)
            if said.understood:
                self.repeat(episode, said)
            else:
                self.note(episode, said)

    def annotate(self, episode: E, calls: tuple[CallRecord, ...], usage: UsageRecord | None) -> None:
        """Add the speaker's look-ups and usage to the turn that it has just made."""
        if (calls or usage) and episode.turns and episode.said[-1] is episode.turns[-1]:
            episode.turns[-1] = replace(episode.turns[-1], calls=calls, usage=usage)

    def verdict(self, episode: E) -> Verdict:
        """The scores, rewards and first fault of a finished dialogue."""
        if episode.verdict is None:
            if episode.outcome == "agreed":  # Over a large table, a side can find a deal that no planner tried.
                episode.feasible = True
            payoffs = self.payoffs(episode)
            episode.verdict = weigh(episode, payoffs, None if payoffs[0].score is None else self.frontier(episode))
        return episode.verdict

    def line(self, episode: E) -> bytes:
        """Its record, as a line of JSON."""
        return orjson.dumps(self.record(episode), option=orjson.OPT_APPEND_NEWLINE)

    def goal_records(self, episode: E) -> dict[str, GoalRecord]:
        return {self.roles[0]: episode.goals[0].record, self.roles[1]: episode.goals[1].record}

    def turn_records(self, episode: E) -> list[TurnRecord]:
        return [said.record(self.roles[said.speaker]) for said in episode.turns]

    def record(self, episode: E) -> Dialogue:
        """The dialogue's record. While it goes on, its outcome is `unlabelled`, and `restore` takes it all the same.

        Records share their turns. `Loop.record` gives one that can be changed.
        """
        number = f"{episode.number}t{episode.trial + 1}" if episode.trial else episode.number
        record: Dialogue = {
            "id": dialogue_id(self.domain.name, self.seed, number),
            "domain": self.domain.name,
            "goals": self.goal_records(episode),
            "turns": self.turn_records(episode),
            "outcome": episode.outcome or "unlabelled",
            "feasible": episode.feasible or episode.outcome == "agreed",
        }
        if episode.error:
            record["error"] = episode.error
        if episode.outcome:
            (opener, answerer), verdict = self.roles, self.verdict(episode)
            first, second = verdict.payoffs
            if first.ladder or second.ladder:
                record["rungs"] = {opener: first.rung, answerer: second.rung}
            if first.score is not None and second.score is not None:
                record["scores"] = {opener: first.score, answerer: second.score}
            record["rewards"] = {opener: verdict.rewards[0], answerer: verdict.rewards[1]}
        return record
