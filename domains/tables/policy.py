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
        try:
            replies = super().reply_batch(views)
            places = [self._recalled.get(id(view)) for view in views]
        finally:
            self._recalled.clear()
        turns = [(reply,) if isinstance(reply, Act) else reply for reply in replies]
        moves: dict[Recollection, dict[int, list[Act]]] = {}
        for place, acts in zip(places, turns, strict=True):
            if place:
                moves.setdefault(place[0], {})[place[1]] = [act for act in acts if act.kind == "move"]
        calls = {recollection: recollection.calls(some) for recollection, some in moves.items()}
        made = (calls[place[0]][place[1]] if place else () for place in places)
        return [
            Speech("", acts, each) if each else reply for reply, acts, each in zip(replies, turns, made, strict=True)
        ]

    def recall(self, speaker: int, views: Sequence[View]) -> Recalled:
        recollection = Recollection(self._setting, speaker, views)
        self._recalled.update((id(view), (recollection, position)) for position, view in enumerate(views))
        return Recalled(recollection.dialogues, recollection.drawn.act)

    def review(self, view: View) -> list[Option]:
        try:
            return super().review(view)
        finally:
            self._recalled.clear()
