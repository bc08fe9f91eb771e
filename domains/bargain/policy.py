"""The planner as one side of a bargain whose other side may be anyone."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...planner.bargaining.moves import Moves
from ...planner.bargaining.side import Side
from ...planner.bargaining.talk import Talk
from ...planner.bargaining.turn import choose
from ...planner.task import Act
from ..view import Reply, View
from .rules import Rules
from .setting import Setting

_MOST = 2048
"""Dialogues in one step of the planner."""


def follow(setting: Setting, histories: Sequence[Sequence[tuple[Act, ...]]]) -> Talk:
    """Where dialogues stand after these turns' acts. All have as many turns, and the roles alternate."""
    talk = Talk(setting.space, setting.guesses, len(histories))
    for turns in zip(*histories, strict=True):
        talk.hear(Moves.of(np.array(list(map(setting.columns.__getitem__, turns))).T.copy()))
    return talk


class BargainPolicy:
    """Chooses as the generator does. It keeps no state: its beliefs follow from the history."""

    def __init__(self, task: Rules) -> None:
        self.task = task

    def reply_batch(self, views: Sequence[View]) -> Sequence[Reply]:
        return self.choose(views)

    def choose(self, views: Sequence[View]) -> list[tuple[Act, ...]]:
        replies: list[tuple[Act, ...]] = [()] * len(views)
        for setting, positions, talk, side in self.situations(views):
            table = choose(talk, side, np.array([views[each].luck for each in positions], np.uint64))
            for position, column in zip(positions, map(tuple, table.T.tolist()), strict=True):
                replies[position] = setting.turns[column]
        return replies

    def situations(self, views: Sequence[View]) -> Iterator[tuple[Setting, list[int], Talk, Side]]:
        """The views in groups that the planner can take in one step, each with their positions."""
        task, groups = self.task, dict[tuple[Setting, int], list[int]]()
        goals = [task.scored(task.roles.index(view.role), view.goal.record) for view in views]
        histories = [[turn.acts for turn in view.history if turn.act] for view in views]
        for position, (goal, history) in enumerate(zip(goals, histories, strict=True)):
            groups.setdefault((task.setting_of(goal), len(history)), []).append(position)
        for (setting, _), members in groups.items():
            for start in range(0, len(members), _MOST):
                positions = members[start : start + _MOST]
                talk = follow(setting, [histories[each] for each in positions])
                own = setting.goals([goals[each] for each in positions])
                yield setting, positions, talk, Side(setting.space, talk.speaker, own)
