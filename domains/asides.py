"""The acts that every task has with no declaration: asides, which change no state, and talk about details."""

from collections.abc import Sequence

from ..planner.task import Act

GREET = Act("aside:greet")
THANK = Act("aside:thank")
ACKNOWLEDGE = Act("aside:acknowledge")
"""Such as "okay" or "great", where nothing is on offer."""
WAIT = Act("aside:wait")
CHAT = Act("aside:chat")
QUESTION = Act("aside:question")
"""A question that the task cannot answer."""
ANSWER = Act("aside:answer")
"""The reply to such a question."""
ASK_AGAIN = Act("aside:ask-again")
"""A request to confirm or repeat."""
REPEAT = Act("aside:repeat")
"""Saying again what is on the table."""
BYE = Act("aside:bye")

ASIDES = (GREET, THANK, ACKNOWLEDGE, WAIT, CHAT, QUESTION, ANSWER, ASK_AGAIN, REPEAT, BYE)

ASK = "detail:ask"
"""Its argument is a detail's name. The three below take a detail's name and a value."""
TELL = "detail:tell"
CORRECT = "detail:correct"
READ_BACK = "detail:read-back"


def last_move(acts: Sequence[Act]) -> Act | None:
    """A turn's `act`: the last of its acts that is an action of the domain."""
    for act in reversed(acts):
        if ":" not in act.name or act.kind == "move":
            return act
    return None
