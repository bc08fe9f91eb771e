"""One participant's dialogue: their messages, the readings that they confirm or correct, and their look-ups."""

from dataclasses import replace
from typing import cast

from ..domains.record import ActRecord, CallRecord, Dialogue, act_records
from ..domains.view import Reply, Speech, View
from ..planner import Act
from ..simulator.answers import stock_answer
from ..simulator.episode import Episode, Said
from ..simulator.loop import Loop
from ..simulator.protocol import Failure
from .store import Choice, Effect, Question, Row, Transcript

LEFT = "the participant left"
MOST_CHOICES = 5

_DEALS = ("agreed", "invalid")


class Sitting:
    """A dialogue as its row has it. It holds both goals and the agent's name, so no page ever gets it.

    `loop` has this dialogue alone, not yet begun. Changes last only once `Study.save` has stored them.
    """

    def __init__(self, row: Row, loop: Loop, role: int) -> None:
        self.row, self.loop, self.role = row, loop, role
        self.corrections = list(row.transcript.get("corrections", ()))
        self.question = row.transcript.get("question")
        self.calls = list(row.transcript.get("calls", ()))
        """The person's look-ups since their last turn."""
        loop.restore(0, row.record or cast(Dialogue, row.transcript))
        if row.record and row.record["outcome"] != "unlabelled":
            self.episode.outcome = row.record["outcome"]

    @property
    def episode(self) -> Episode:
        return self.loop.episodes[0]

    @property
    def view(self) -> View:
        """All that the person may know."""
        return self.loop.view(0, self.role)

    @property
    def agents_turn(self) -> bool:
        return self.episode.outcome is None and self.episode.speaker != self.role

    @property
    def correctable(self) -> bool:
        """Whether the last turn is free text of the person's, whose reading they have not confirmed."""
        said, last = self.episode.said, self.corrections[-1] if self.corrections else None
        confirmed = last is not None and last["turn"] == len(said) - 1 and last["meant"] is not None
        own = bool(said) and said[-1].speaker == self.role and said[-1].read is not None
        return own and not (confirmed or self.question or self.episode.outcome)

    def transcript(self) -> Transcript:
        record = self.loop.record(0)
        transcript = Transcript(turns=record["turns"], statements=record.get("statements", {}))
        transcript["corrections"], transcript["calls"] = self.corrections, self.calls
        if self.question:
            transcript["question"] = self.question
        return transcript

    def say(self, text: str) -> None:
        """Play the person's message, unless its reading matters so much that they are asked first."""
        after = self.loop.preview(0, text)
        if (said := after.said[-1]).read is not None and (self._effect(after) or said.violation):
            self._ask(said)
        else:
            self._play(Speech(text))

    def pick(self, act: Act) -> None:
        """Play an act that the person picked from the task's controls."""
        self._play(Speech("", (act,)))

    def _play(self, speech: Speech) -> None:
        self.loop.step({0: speech._replace(calls=self._spend_calls())})

    def _spend_calls(self) -> tuple[CallRecord, ...]:
        calls, self.calls = tuple(self.calls), []
        return calls

    def take_back(self) -> None:
        """Undo the last turn, and ask what it meant."""
        record, said = self.loop.record(0), self.episode.turns[-1]
        record["turns"].pop()
        self.loop.restore(0, record)
        self.calls = [*said.calls, *self.calls]
        self._ask(replace(said, calls=()))

    def _ask(self, first: Said) -> None:
        readings = {first.acts: first}
        for said in self.loop.readings(0, first.text):
            readings.setdefault(said.acts, said)
        before, choices = self.loop.record(0), list[Choice]()
        for said in list(readings.values())[:MOST_CHOICES]:
            self.loop.commit(0, replace(said, read="model"))
            after = self.episode
            self.loop.restore(0, before)
            if (judged := after.turns[-1]).understood:
                choices.append({"turn": judged.record(self.view.role), "effect": self._effect(after)})
        self.question = Question(text=first.text, choices=choices)

    def _effect(self, after: Episode) -> Effect | None:
        """What a further turn does to the dialogue. A valid and an invalid deal are not told apart."""
        if self.has_deal(after) and not self.has_deal(self.episode):
            return "deal"
        return "end" if after.outcome else None

    def has_deal(self, episode: Episode) -> bool:
        return (episode.outcome or self.loop.referee.cut_short(episode, "error")) in _DEALS

    def answer(self, choice: int | None) -> None:
        """Play the reading that the person meant. With none, they write their message again."""
        if (question := self.question) is None:
            return
        turns = [each["turn"] for each in question["choices"]]
        meant: list[ActRecord] | None = None if choice is None else act_records(turns[choice])
        self.corrections.append(
            {"turn": len(self.episode.turns), "text": question["text"], "read": act_records(turns[0]), "meant": meant}
        )
        self.question = None
        if choice is not None:
            self.loop.commit(0, replace(Said.from_record(self.role, turns[choice]), calls=self._spend_calls()))

    def look_up(self, name: str, arguments: dict[str, str]) -> None:
        rows = self.loop.referee.domain.look_up(self.role, self.episode.goals[self.role].record, name, arguments)
        self.calls.append({"name": name, "arguments": arguments, "rows": rows})

    def leave(self) -> None:
        """A deal that has been closed stands."""
        self.loop.step({0: Failure(LEFT)})
        self.episode.outcome = self.loop.referee.cut_short(self.episode, "error")

    def hear_agent(self, reply: Reply | Failure) -> None:
        self.loop.step({0: reply})

    def give_stock_answer(self) -> None:
        """Answer the person's asides for an agent that does not do so itself."""
        speaker = self.episode.speaker
        answer = stock_answer(self.loop.referee.roles[speaker], self.episode.history)
        self.loop.commit(0, Said(speaker, answer.text, answer.acts))
