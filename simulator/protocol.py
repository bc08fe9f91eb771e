"""What an agent is."""

from typing import NamedTuple, Protocol

from ..domains.view import Reply, View
from .deadlines import AgentThread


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
    - `seen(goals)`: whether it was trained on a scenario. Results give that share, and the figures for the rest.
    - `counts`: a `Counter` of its own. Results record what it gained in the run.
    - `knows_options`: true if it works out `view.options` for itself, so that results mark it as if it read them.
    - `answers_asides`: true if it answers its partner's asides itself. Otherwise a stock answer is given for it.
    - `fallible`: true if, as the user, it may go against its own goal. The referee then holds it to that goal.
    """

    def reply(self, view: View) -> Reply: ...


class Player(NamedTuple):
    """An agent, with the name that results give it."""

    name: str
    agent: Agent
    thread: AgentThread | None = None
    """The thread that built it, if that is not the caller's."""
    is_planner: bool = False
    """Whether it is the built-in planner, unchanged."""


class Failure(NamedTuple):
    """What stands in the place of a reply that an agent did not give."""

    cause: str
