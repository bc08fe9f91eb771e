"""The two yardsticks."""

import math
from collections.abc import Sequence

from ..domains import TaskLike, load_task
from ..domains.view import Reply
from ..planner import Act
from ..simulator import View

YARDSTICKS = ("planner", "random")
"""Their SPECs."""


class RandomAgent:
    """Says any act that the state and its own goal allow."""

    timeout = math.inf

    def reply(self, view: View) -> Act:
        return view.options[view.luck % len(view.options)]


class PlannerAgent:
    """Chooses as the generator does. It keeps no state: its beliefs follow from the history."""

    knows_options = True
    timeout = math.inf

    def __init__(self, domain: TaskLike) -> None:
        self._policy = load_task(domain).policy()

    def reply(self, view: View) -> Reply:
        return self.reply_batch([view])[0]

    def reply_batch(self, views: Sequence[View]) -> Sequence[Reply]:
        return self._policy.reply_batch(views)
