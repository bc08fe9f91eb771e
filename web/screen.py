"""All that a participant is shown of a dialogue. The study's pages get this and nothing else."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..agents.human import suggestions
from ..domains.record import MAX_UNCLEAR, act_records, recorded_act
from ..domains.task import Action, Control, GoalTable, Task
from ..planner import Act
from ..simulator.episode import Said
from .sitting import LEFT, Sitting
from .store import Choice
from .transcript import call_table

Phase = Literal["speak", "confirm", "wait", "state", "rate"]

_SHOWN_CALLS = 4
_EFFECTS = {"deal": "This closes the deal.", "end": "This ends the conversation.", None: ""}


class Message(NamedTuple):
    own: bool
    text: str
    note: str = ""
    understood: bool = True
    picked: bool = False
    """Whether the text is the label of a control."""


class Meaning(NamedTuple):
    """What a message may have meant."""

    words: str
    warning: str


@dataclass(frozen=True)
class Screen:
    position: int
    step: str
    """Sent back with each form, so that a double click or a stale tab changes nothing."""
    phase: Phase
    talking: bool
    """Whether the participant has a box to type in."""
    introduction: str
    goal: list[str]
    tables: list[GoalTable]
    lookups: list[Action]
    found: list[GoalTable]
    """What the latest look-ups gave, newest first."""
    messages: list[Message]
    correctable: bool
    asked: str
    """The message that waits for one of `meanings` to be chosen."""
    meanings: list[Meaning]
    draft: str
    """A message that the participant has chosen to write again."""
    why: str
    """Why the last text was not understood, if it was not."""
    tries_left: int
    instruction: str
    controls: list[Control]
    suggestions: list[str]
    has_deal: bool
    ending: str

    @property
    def can_rate(self) -> bool:
        return any(not message.own for message in self.messages)

    def has_just_got(self, text: str) -> bool:
        """Whether this is the participant's last message, as it is after a double click."""
        return text == (self.asked or next((each.text for each in reversed(self.messages) if each.own), None))


def screen_of(task: Task, sitting: Sitting) -> Screen:
    episode, role, view, question = sitting.episode, sitting.role, sitting.view, sitting.question
    instruction, corrections = task.instruction(view), sitting.corrections
    own = [said for said in episode.said if said.speaker == role]
    goal, tables = task.goal_tables(role, view.goal.record)
    lookups = task.lookups(role)
    words = {each.name: each.values for lookup in lookups for each in lookup.parameters}
    calls = [*(call for _, call in view.calls), *sitting.calls][-_SHOWN_CALLS:]
    labels = {Act(each.name): each.label for each in task.controls(replace(view, history=()))}
    rewritten = corrections and corrections[-1]["meant"] is None and corrections[-1]["turn"] == len(episode.turns)
    phase: Phase = "state" if instruction and task.controls(view) else "speak"
    phase = "rate" if episode.outcome else "confirm" if question else "wait" if sitting.agents_turn else phase
    return Screen(
        position=sitting.row.position,
        step=f"{sitting.row.position}.{len(own)}" + (f".{len(corrections)}" if corrections else ""),
        phase=phase,
        talking=phase == "speak" or (phase == "wait" and not instruction),
        introduction=task.introduction(role),
        goal=goal.splitlines(),
        tables=tables,
        lookups=lookups,
        found=[call_table(call, words) for call in reversed(calls)],
        messages=[
            _message(task, said, role, labels) for said in episode.turns if said.understood or said.speaker == role
        ],
        correctable=sitting.correctable,
        asked=question["text"] if question else "",
        meanings=[_meaning(task, role, each) for each in question["choices"]] if question else [],
        draft=corrections[-1]["text"] if rewritten else "",
        why=view.why[-1]["sentence"] if view.why else "",
        tries_left=MAX_UNCLEAR - len(view.unclear),
        instruction=instruction or "",
        controls=task.controls(view),
        suggestions=suggestions(task, view) if phase == "speak" and task.actions(role) else [],
        has_deal=sitting.has_deal(episode),
        ending=_ending(sitting) if episode.outcome else "",
    )


def _words(task: Task, role: int, acts: Iterable[Act]) -> str:
    said = [task.wording(role, act) for act in acts if act.kind != "aside"]
    return " ".join(said) or "A remark that changes nothing"


def _message(task: Task, said: Said, role: int, labels: Mapping[Act, str]) -> Message:
    own = said.speaker == role
    if not said.understood:
        return Message(own, said.text, "Not understood", understood=False)
    if said.act and said.act in labels:
        return Message(own, labels[said.act], picked=True)
    return Message(own, said.text, f"Taken as: {_words(task, role, said.acts)}" if own and said.read else "")


def _meaning(task: Task, role: int, choice: Choice) -> Meaning:
    against = " It goes against your goal." if choice["turn"].get("violation") else ""
    words = _words(task, role, map(recorded_act, act_records(choice["turn"])))
    return Meaning(words, f"{_EFFECTS[choice['effect']]}{against}".strip())


def _ending(sitting: Sitting) -> str:
    """Whether a deal was valid, or feasible, would tell of the agent's goal; why the agent failed might name it."""
    episode, record = sitting.episode, sitting.row.record or sitting.loop.record(0)
    if episode.outcome == "invalid" and "statements" in record:
        return "No deal: the two statements did not add up."
    if episode.outcome in ("agreed", "invalid"):
        score = record.get("scores", {}).get(sitting.view.role)
        return "You made a deal." if score is None else f"You made a deal, worth {score:g} to you."
    if episode.error == {"role": sitting.view.role, "cause": LEFT}:
        return "You left this conversation."
    if episode.outcome in ("error", "unclear") and episode.speaker != sitting.role:
        return "Your partner could not answer, so there is no deal. That was not your doing."
    if episode.outcome == "unclear":
        return f"No deal: {MAX_UNCLEAR} messages in a row were not understood."
    if episode.outcome == "timeout":
        return "No deal: the conversation reached its limit of turns."
    return "The conversation ended with no deal."
