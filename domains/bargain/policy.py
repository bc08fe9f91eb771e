"""The planner as one side of a bargain whose other side may be anyone."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...planner.bargaining.moves import Moves
from ...planner.bargaining.side import Side
from ...planner.bargaining.space import Goals
from ...planner.bargaining.talk import Talk
from ...planner.bargaining.turn import choose
from ...planner.task import Act
from ..view import Reply, Turn, View
from .rules import Rules
from .setting import Column, Setting

_MOST = 2048
"""Dialogues in one step of the planner."""


History = tuple[Column, ...]
"""The turns that held a move. The roles alternate in them."""


def _column(setting: Setting, turn: Turn) -> Column:
    return vars(turn).setdefault("column", setting.columns[turn.acts])


class BargainPolicy:
    """Chooses as the generator does. Its beliefs follow from the history alone."""

    def __init__(self, task: Rules) -> None:
        self.task = task
        self._followed: dict[tuple[Setting, int], tuple[Talk, dict[History, int]]] = {}
        """For each length of history, the dialogues that last had it. They save hearing the same turns again."""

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
        groups: dict[tuple[Setting, int], list[int]] = {}
        goals = [self._goal(view) for view in views]
        histories: list[History] = []
        for position, ((setting, _), view) in enumerate(zip(goals, views, strict=True)):
            histories.append(
                tuple([vars(turn).get("column") or _column(setting, turn) for turn in view.history if turn.act])
            )
            groups.setdefault((setting, len(histories[-1])), []).append(position)
        for (setting, _), members in groups.items():
            for start in range(0, len(members), _MOST):
                positions = members[start : start + _MOST]
                talk = self.follow(setting, [histories[each] for each in positions])
                own = Goals(*map(np.concatenate, zip(*(goals[each][1] for each in positions), strict=True)))
                yield setting, positions, talk, Side(setting.space, talk.speaker, own)

    def _goal(self, view: View) -> tuple[Setting, Goals]:
        """Worked out once, and kept with the goal."""
        kept = vars(view.goal)
        if "numbers" not in kept:
            goal = self.task.scored(self.task.roles.index(view.role), view.goal.record)
            setting = self.task.setting_of(goal)
            kept["numbers"] = setting.counts, setting.goals([goal])
        return self.task.settings[kept["numbers"][0]], kept["numbers"][1]

    def follow(self, setting: Setting, histories: Sequence[History]) -> Talk:
        """Where dialogues stand after these histories, which are of one length."""
        length = len(histories[0])
        earlier, rows = self._followed.pop((setting, length - 2), (None, {}))
        found = [rows.get(history[:-2], -1) for history in histories]
        talk = (
            earlier.take(np.array(found))
            if earlier and -1 not in found
            else Talk(setting.space, setting.guesses, len(histories))
        )
        for turn in range(talk.turn, length):
            talk.hear(Moves.of(np.array([history[turn] for history in histories]).T.copy()))
        self._followed[setting, length] = talk, {history: row for row, history in enumerate(histories)}
        return talk
