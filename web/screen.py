"""All that a participant is shown of a dialogue. The study's pages get this and nothing else."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..agents.human import goal_lines, introduction, is_stating, plain_wording, suggestions
from ..domains.bargain.division import ITEMS, SELECT, goal_numbers
from ..domains.bargain.division_domain import Division
from ..domains.record import MAX_UNCLEAR
from ..simulator.division_referee import DivisionEpisode
from ..simulator.referee import Said
from .study import LEFT, Sitting, Study

Phase = Literal["speak", "wait", "state", "rate"]


class Message(NamedTuple):
    own: bool
    text: str
    note: str = ""
    understood: bool = True
    ends_talk: bool = False


class Item(NamedTuple):
    name: str
    number: int
    value: int


@dataclass(frozen=True)
class Screen:
    position: int
    step: str
    """Sent back with each form, so that a double click or a stale tab changes nothing."""
    phase: Phase
    talking: bool
    """Whether the participant may yet have to type."""
    introduction: str
    goal: list[str]
    items: list[Item]
    """What there is to divide, in object division."""
    messages: list[Message]
    tries_left: int | None
    """Set after a text that was not understood."""
    suggestions: list[str]
    ending: str

    @property
    def can_rate(self) -> bool:
        return any(not message.own for message in self.messages)


def screen_of(study: Study, sitting: Sitting) -> Screen:
    domain, episode, view = study.domain, sitting.episode, study.view(sitting, study.role)
    division, stating = isinstance(domain, Division), is_stating(domain, view)
    phase = "rate" if episode.outcome else "wait" if episode.speaker != study.role else "state" if stating else "speak"
    own_turns = sum(said.speaker == study.role for said in episode.said)
    return Screen(
        position=sitting.row.position,
        step=f"{sitting.row.position}.{own_turns}",
        phase=phase,
        talking=not episode.outcome and not stating,
        introduction=introduction(domain, view.role),
        goal=goal_lines(view),
        items=list(map(Item, ITEMS, *goal_numbers(view.goal.vector))) if division else [],
        messages=[_message(study, said) for said in episode.turns if said.understood or said.speaker == study.role],
        tries_left=MAX_UNCLEAR - len(view.unclear) if view.unclear else None,
        suggestions=[] if division else suggestions(domain, view),
        ending=_ending(study, sitting) if episode.outcome else "",
    )


def _message(study: Study, said: Said) -> Message:
    own = said.speaker == study.role
    if isinstance(study.domain, Division):
        return Message(own, said.text, ends_talk=said.act == SELECT)
    if said.act is None:
        return Message(own, said.text, "Not understood", understood=False)
    reading = plain_wording(study.domain, study.domain.roles[said.speaker], said.act) if own else said.text
    return Message(own, said.text, "" if reading == said.text else f"Taken as: {reading}")


def _ending(study: Study, sitting: Sitting) -> str:
    """Whether a deal was valid, or feasible, would tell of the agent's goal; why it failed might name it."""
    episode = sitting.episode
    if isinstance(episode, DivisionEpisode) and episode.outcome == "agreed":
        return f"You made a deal, worth {episode.scores[study.role]} to you."
    if isinstance(episode, DivisionEpisode) and episode.outcome == "invalid":
        return "No deal: the two statements did not add up."
    if episode.outcome in ("agreed", "invalid"):
        return "You made a deal."
    if episode.error == {"role": study.domain.roles[study.role], "cause": LEFT}:
        return "You left this conversation."
    if episode.outcome == "unclear" and episode.speaker == study.role:
        return f"No deal: {MAX_UNCLEAR} messages in a row were not understood."
    return "The conversation ended with no deal."
