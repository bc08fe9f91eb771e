"""The planner as one side of a dialogue over tables."""

from collections.abc import Sequence

import numpy as np

from ...planner.choice import take_turn
from ...planner.condition import bits
from ...planner.search.masks import labels
from ...planner.task import Act
from ..pddl.ground import GroundDomain
from ..pddl.policy import PlannerPolicy
from ..view import Reply, Speech, View
from .recollection import Recollection
from .setting import Setting


class TablePolicy(PlannerPolicy):
    """Its replies come with the look-ups that they rest on."""

    def __init__(self, domain: GroundDomain, setting: Setting) -> None:
        super().__init__(domain)
        self._setting = setting
        self._recalled: dict[int, tuple[Recollection, int]] = {}  # By each view's id, during one batch.

    def reply_batch(self, views: Sequence[View]) -> list[Reply]:  # pyright: ignore[reportIncompatibleMethodOverride]
        replies: list[Reply] = []
        try:
            for view, reply in zip(views, super().reply_batch(views), strict=True):
                acts = (reply,) if isinstance(reply, Act) else reply
                moves = [act for act in acts if act.kind == "move"]
                recollection, position = self._recalled[id(view)] if moves else (None, 0)
                calls = recollection.calls(moves, position) if recollection else ()
                replies.append(Speech("", acts, calls) if calls else reply)
        finally:
            self._recalled.clear()
        return replies

    def moves(self, speaker: int, views: Sequence[View]) -> list[tuple[Act, ...]]:
        recollection, operator_of = Recollection(self._setting, speaker, views), self._setting.negotiation.operator_of
        self._recalled.update((id(view), (recollection, position)) for position, view in enumerate(views))
        moves: list[tuple[Act, ...]] = [()] * len(views)
        for choice in take_turn(recollection.dialogues, speaker, np.array([view.luck for view in views], np.uint64)):
            for position, step in enumerate(labels(choice.acts, len(views)).tolist()):
                if step >= 0:
                    moves[position] += (recollection.drawn.act(operator_of(step), position),)
            for position in bits(choice.stuck):  # No rung is in reach, and then any option will do.
                options = [act for act in views[position].options if act.kind == "move"]
                moves[position] = (options[views[position].luck % len(options)],) if options else ()
        return moves
