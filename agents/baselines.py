"""The two yardsticks."""

from collections.abc import Sequence

from ..domains import Task, TaskLike, load_task
from ..domains.bargain.division_domain import Division
from ..domains.view import Reply
from ..planner import Act
from ..simulator import View


def yardsticks(domain: Task) -> tuple[str, ...]:
    """The SPECs of those that can play a domain. The first plays a side for which no agent is named."""
    return ("random",) if isinstance(domain, Division) else ("planner", "random")


class RandomAgent:
    """Says any act that the state and its own goal allow."""

    def reply(self, view: View) -> Act:
        return view.options[view.luck % len(view.options)]


class PlannerAgent:
    """Chooses as the generator does. It keeps no state: its beliefs follow from the history."""

    knows_options = True

    def __init__(self, domain: TaskLike) -> None:
        self._policy = load_task(domain).policy()

    def reply(self, view: View) -> Reply:
        return self.reply_batch([view])[0]

    def reply_batch(self, views: Sequence[View]) -> Sequence[Reply]:
        return self._policy.reply_batch(views)
