"""The referee of a PDDL domain: it reads each turn as an act, and checks that act against the speaker's goal."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from ..domains import Domain
from ..domains.pddl.run import Run
from ..domains.pddl.scenarios import Scenarios
from ..domains.record import Dialogue, Meta, Outcome, recorded_act
from ..domains.speaking.wording import Span, Utterance, Wording, wording_luck
from ..domains.view import Goal
from ..language.understanding import BuiltinUnderstanding, Heard, Understanding
from ..planner import Act
from ..planner.condition import ALWAYS, Condition
from ..planner.play import Played
from ..planner.search.graph import Graph, Node
from ..planner.search.masks import pack
from ..runtime.memo import Memo
from .referee import MAX_TURNS, Episode, Referee, Said


class Situation:
    """What a public state allows its speaker."""

    def __init__(self, graph: Graph, node: Node) -> None:
        operators = graph.negotiation.task.operators
        self.node = node
        self.moves = {
            operators[number].act: (guard.condition, target) for number, guard, target, _ in graph.edges(node)
        }
        self.guards = tuple((act, guard) for act, (guard, _) in self.moves.items())
        self.always_open = any(guard == ALWAYS for _, guard in self.guards)
        self.allowed: dict[str, list[Act]] = {}
        for act in self.moves:
            self.allowed.setdefault(act.name, []).append(act)


def _options(guards: tuple[tuple[Act, Condition], ...], facts: int) -> tuple[Act, ...]:
    return tuple([act for act, guard in guards if guard.holds(facts)])


class DomainEpisode(Episode):
    facts: tuple[int, int]
    """Each role's private facts."""
    situation: Situation
    planners_turns: float
    """How long two planners take to close a deal in this scenario, or NaN if they close none."""


class DomainReferee(Referee[DomainEpisode]):
    domain: Domain

    def __init__(
        self,
        domain: Domain,
        seed: int,
        max_turns: int = MAX_TURNS,
        scenarios: Scenarios | None = None,
        understanding: Understanding | None = None,
    ) -> None:
        super().__init__(domain, seed, max_turns)
        self._run = Run(domain, seed, scenarios)
        self._understanding = understanding or BuiltinUnderstanding(domain)
        self._wording = Wording(domain)
        self._utterances = Memo[int, Utterance](lambda wording: self._wording.say(wording)[2])
        self._situations = Memo(partial(Situation, domain.graph), 1 << 12)
        self._speakable = [frozenset(role.operators) for role in domain.negotiation.roles]

    def describe(self, options: dict[str, Any]) -> Meta:
        scenarios = self._run.scenarios and self._run.scenarios.describe()
        more = {"scenarios": scenarios, "understanding": self._understanding.name}
        return self.domain.describe("selfplay", {**options, **more})

    def episodes(self, numbers: range) -> list[DomainEpisode]:
        return [episode for played in self._run.batches(numbers) for episode in self._episodes(played)]

    def _repeat(self, episode: DomainEpisode, record: Dialogue) -> None:
        self.domain.graph.trim()
        for turn in record["turns"]:
            spans = tuple(Span(span["param"], span["value"], span["start"], span["end"]) for span in turn["spans"])
            self._judge(episode, turn["text"], turn["act"] and recorded_act(turn["act"]), spans)

    def _episodes(self, played: Played) -> list[DomainEpisode]:
        """Two planners have played each scenario already: that gives its feasibility, and a length to compare with."""
        domain, table = self.domain, played.scenarios.T
        goals = []
        for number, role in enumerate(domain.negotiation.roles):
            names, describe = domain.vectors[role.name], partial(domain.goal_text, number)
            vectors = table[:, role.facts.start : role.facts.stop].view(np.uint8).tolist()
            goals.append([Goal(tuple(compress(names, vector)), tuple(vector), describe) for vector in vectors])
        first, second = (role.private for role in domain.negotiation.roles)
        lengths = np.where(played.agreed, (played.acts >= 0).sum(axis=0), math.nan).tolist()
        start = self._situations[domain.graph.start]
        episodes = []
        columns = (played.numbers, *goals, pack(table), played.feasible.tolist(), lengths)
        for number, opener, answerer, facts, feasible, length in zip(*columns, strict=True):
            episode = DomainEpisode(number, (opener, answerer), feasible)
            episode.facts = (facts & first, facts & second)
            episode.situation = start
            episode.planners_turns = length
            episode.outcome = self._ending(episode, 0)
            episodes.append(episode)
        return episodes

    def options(self, episode: DomainEpisode) -> Callable[[], tuple[Act, ...]]:
        return partial(_options, episode.situation.guards, episode.facts[episode.speaker])

    def hear(self, episodes: Sequence[DomainEpisode], replies: Sequence[str | Act]) -> None:
        self.domain.graph.trim()
        texts = [(episode, reply) for episode, reply in zip(episodes, replies, strict=True) if isinstance(reply, str)]
        heard = [Heard(episode.speaker, text, episode.situation.allowed) for episode, text in texts]
        for (episode, text), reading in zip(texts, self._understanding.read(heard) if heard else (), strict=True):
            self._judge(episode, text, *reading or (None, ()))

        numbers = self.domain.negotiation.numbers
        acts = []
        for episode, reply in zip(episodes, replies, strict=True):
            if not isinstance(reply, str):
                if (number := numbers.get(reply)) in self._speakable[episode.speaker]:
                    acts.append((episode, reply, number))
                else:
                    self._judge(episode, str(reply), None, ())
        if acts:
            rows = [(episode.number, len(episode.turns), episode.speaker, number) for episode, _, number in acts]
            dialogues, turns, speakers, operators = np.array(rows, np.int64).T
            batch = range(int(dialogues.min()), int(dialogues.max()) + 1)
            wordings = self._wording.draw(
                speakers, operators, wording_luck(self.seed, batch, dialogues - batch.start, turns)
            )
            for (episode, act, _), wording in zip(acts, wordings.tolist(), strict=True):
                text, spans = self._utterances[wording]
                self._judge(episode, text, act, spans)

    def _judge(self, episode: DomainEpisode, text: str, act: Act | None, spans: tuple[Span, ...]) -> None:
        speaker = episode.speaker
        move = episode.situation.moves.get(act) if act else None
        if move is None:
            return self.note(episode, Said(speaker, text, understood=False))
        guard, target = move
        said = Said(speaker, text, act, spans, True, not guard.holds(episode.facts[speaker]))
        episode.situation = self._situations[target]
        outcome = self._ending(episode, 1 - speaker)
        if outcome == "agreed" and (said.violation or any(turn.violation for turn in episode.turns)):
            outcome = "invalid"
        self.note(episode, said, outcome)

    def _ending(self, episode: DomainEpisode, speaker: int) -> Outcome | None:
        situation = episode.situation
        if situation.node.standing.ended:
            return "agreed" if situation.node.standing.deal else "disagreed"
        facts = episode.facts[speaker]
        return (
            None if situation.always_open or any(guard.holds(facts) for _, guard in situation.guards) else "disagreed"
        )

    def rungs(self, episode: DomainEpisode) -> dict[str, int | None]:
        """For each role, the first rung of its ladder that holds where the dialogue stands."""
        ladders = episode.situation.node.standing.rungs
        return {
            role: next((rung for rung, guard in ladder if guard.condition.holds(facts)), None)
            for role, ladder, facts in zip(self.roles, ladders, episode.facts, strict=False)
        }

    def measures(self, episode: DomainEpisode) -> dict[str, float]:
        # Only valid deals count, or giving up early would pass for efficiency.
        extra = len(episode.turns) - episode.planners_turns if episode.outcome == "agreed" else math.nan
        measures = {"extra_turns": extra}
        for (role, rung), ladder in zip(self.rungs(episode).items(), self.domain.graph.ladders, strict=False):
            measures[f"rung.{role}"] = len(ladder) if rung is None else rung
        return measures

    def record(self, episode: DomainEpisode) -> Dialogue:
        record = super().record(episode)
        record["rungs"] = self.rungs(episode)
        return record
