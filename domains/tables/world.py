"""A domain whose planner searches over stand-ins for the objects of its tables and scales."""

from collections.abc import Sequence

from ...planner.search.masks import pack
from ...planner.task import Act
from ..pddl.scenario_batch import Goals, ScenarioBatch
from ..pddl.world import Frame
from .drawn import TableDrawn
from .setting import Setting


class TableWorld(Setting):
    def draw(self, seed: int, numbers: range) -> TableDrawn:
        scenarios = ScenarioBatch.draw(self.sources, seed, numbers)
        return TableDrawn(self, scenarios, self.binder.bind(scenarios))

    def given(self, scenarios: Sequence[Goals]) -> TableDrawn:
        batch = ScenarioBatch.of_goals(self.sources, scenarios)
        return TableDrawn(self, batch, self.binder.bind(batch))

    def frame(self, goals: Goals) -> Frame:
        drawn = self.given([goals])
        stand_ins = dict(zip(drawn.names(0), self.binder.shortlists.names, strict=True))

        def planned(act: Act) -> Act:
            return Act(act.name, tuple([stand_ins.get(arg, "") for arg in act.args]))

        return Frame(pack(drawn.flags.T)[0], planned, False, {name: real for real, name in stand_ins.items()})
