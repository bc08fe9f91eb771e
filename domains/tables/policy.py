"""The planner as one side of a dialogue over tables."""

from collections.abc import Sequence

from ...planner.task import Act
from ..pddl.ground import GroundDomain
from ..pddl.policy import PlannerPolicy, Recalled
from ..task import Option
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

    def recall(self, speaker: int, views: Sequence[View]) -> Recalled:
        recollection = Recollection(self._setting, speaker, views)
        self._recalled.update((id(view), (recollection, position)) for position, view in enumerate(views))
        return Recalled(recollection.dialogues, recollection.drawn.act)

    def review(self, view: View) -> list[Option]:
        try:
            return super().review(view)
        finally:
            self._recalled.clear()
