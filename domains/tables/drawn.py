"""A batch of scenarios with their shortlists."""

from collections.abc import Iterable

import numpy as np
import orjson

from ...planner.chance import random_at
from ...planner.play import Played
from ...planner.search.masks import Flags, Numbers, Random64
from ...planner.task import Act
from ..pddl.drawn import Drawn, Pieces
from ..pddl.position import Position
from ..pddl.scenario_batch import Goals, ScenarioBatch
from ..record import GoalRecord
from .binding import Bound
from .lookups import Call, TableLookup
from .setting import Setting


class TableDrawn(Drawn):
    bound = True

    def __init__(self, world: Setting, scenarios: ScenarioBatch, bound: Bound) -> None:
        super().__init__(world.vectors)
        self._world = world
        self.scenarios = scenarios
        self._objects, self.flags = bound

    def names(self, dialogue: int) -> list[str]:
        """The real object that each of the planner's stands for."""
        return [self._world.objects[each] for each in self._objects[:, dialogue].tolist()]

    def vector(self, role: int) -> Flags:
        return self.scenarios.vector(role)

    def arguments(self, operators: Numbers, dialogues: Numbers) -> Numbers:
        slots = self._world.arguments[operators]
        return np.where(slots < 0, -1, self._objects[slots, dialogues[:, None]])

    def act(self, operator: int, dialogue: int) -> Act:
        act = self._world.negotiation.task.operators[operator].act
        return Act(act.name, tuple([self.real(each, dialogue) for each in act.args]))

    def real(self, stand_in: str, dialogue: int) -> str:
        return self._world.objects[self._objects[self._world.binder.positions[stand_in], dialogue]]

    def record_extras(self, played: Played) -> Pieces | None:
        world = self._world
        if not world.points:
            return None
        states, at = world.final_states(played.acts)
        pieces = []
        for dialogue, goals in enumerate(self._scenarios()):
            real = dict(zip(world.binder.shortlists.names, self.names(dialogue), strict=True))
            deal = world.state_facts(states[at[dialogue]], real) if played.agreed[dialogue] else None
            fields = world.outcome_fields(deal, [world.sources.secrets(role, goals) for role in (0, 1)])
            pieces.append(b"," + orjson.dumps(fields)[1:-1])
        return _pieces(pieces)

    def positions(self) -> list[Position]:
        return list(map(self._world.position, self._scenarios()))

    def _scenarios(self) -> list[Goals]:
        first, second = self._world.sources.roles
        return [{first: one, second: other} for one, other in zip(self.goals(0), self.goals(1), strict=True)]

    def goals(self, role: int) -> list[GoalRecord]:
        goals = super().goals(role)
        for goal, facts in zip(goals, self.scenarios.other_facts(role) or (), strict=False):
            goal["other_facts"] = facts
        for goal, seed in zip(goals, self.scenarios.seeds[role].tolist() if self._seeded(role) else (), strict=False):
            goal["seed"] = seed
        return goals

    def _seeded(self, role: int) -> bool:
        return self.scenarios.sources.seeded[role]

    def keys(self) -> Random64:
        digest = super().keys()
        others = [
            self.scenarios.held[p.predicate].picks for p in self._world.sources.pools if p.large and not p.looked_up
        ]
        for row in np.vstack([self.scenarios.seeds, *(np.sort(each, axis=0).astype(np.uint64) for each in others)]):
            digest = np.where(~row == 0, digest, random_at(digest ^ row, 0))
        return digest

    def goal_extras(self, role: int) -> Pieces | None:
        pieces = None
        if (others := self.scenarios.other_facts(role)) is not None:
            pieces = _pieces(map(b',"other_facts":'.__add__, map(orjson.dumps, others)))
        if self._seeded(role):
            seeds = _pieces(map(b',"seed":%d'.__mod__, self.scenarios.seeds[role].tolist()))
            pieces = seeds if pieces is None else pieces + seeds
        return pieces

    def calls(self, speakers: Numbers, operators: Numbers, dialogues: Numbers, turns: Numbers) -> Pieces | None:
        if not any(self._world.lookups) or not len(operators):
            return None
        calls, steps, kinds = self._needed(speakers, operators, dialogues)
        # A side makes each call once, at the start of the turn that first needs it.
        _, first = np.unique((dialogues[steps] * 2 + speakers[steps]) * len(calls) + kinds, return_index=True)
        first.sort()
        steps, kinds = steps[first], kinds[first]
        texts = np.empty(len(steps), np.object_)
        for kind in np.unique(kinds).tolist():
            texts[kinds == kind] = _pieces(self.encode(calls[kind], dialogues[steps[kinds == kind]]))
        begins = np.flatnonzero((np.diff(dialogues, prepend=-1) != 0) | (np.diff(turns, prepend=-1) != 0))
        steps = begins[np.searchsorted(begins, steps, side="right") - 1]
        pieces = np.full(len(operators), b"", np.object_)
        if len(steps):
            starts = np.flatnonzero(np.diff(steps, prepend=-1))
            later = np.diff(steps, prepend=-1) == 0
            texts[later] = _pieces(map(b",".__add__, texts[later].tolist()))
            pieces[steps[starts]] = _pieces(map(b',"calls":[%b]'.__mod__, np.add.reduceat(texts, starts).tolist()))
        return pieces

    def encode(self, call: Call, dialogues: Numbers) -> list[bytes]:
        """The JSON of a call over stand-ins, as each of these dialogues makes it."""
        lookup, binder, objects = call.lookup, self._world.binder, self._objects[:, dialogues]
        arguments = {name: objects[binder.positions[value]] for name, value in call.arguments}
        shortlist = objects[binder.members(lookup.kind)] if isinstance(lookup, TableLookup) else None
        return lookup.calls(self.scenarios.take(dialogues).facts, arguments, shortlist)

    def _needed(self, speakers: Numbers, operators: Numbers, dialogues: Numbers) -> tuple[list[Call], Numbers, Numbers]:
        """The different calls; then for each that a step needs, in order, the step and the call's position."""
        world, acts = self._world, 2 * len(self._world.arguments)
        states = {world.negotiation.task.initial: 0}
        calls: dict[Call, int] = {}
        lists: list[list[int]] = []
        which = np.zeros(len(operators), np.int64)
        steps = np.flatnonzero(np.diff(dialogues, prepend=-1))
        at = np.zeros(len(steps), np.int64)
        goes_on = np.diff(dialogues, append=-1) == 0
        while len(steps):
            codes, case = np.unique(at * acts + operators[steps] * 2 + speakers[steps], return_inverse=True)
            known = list(states)
            found = [world.steps[code & 1, known[code // acts], code % acts // 2] for code in codes.tolist()]
            which[steps] = len(lists) + case
            lists += ([calls.setdefault(call, len(calls)) for call in needed] for _, needed in found)
            at = np.array([states.setdefault(state, len(states)) for state, _ in found])[case][goes_on[steps]]
            steps = steps[goes_on[steps]] + 1
        width = max(map(len, lists))
        table = np.array([each + [-1] * (width - len(each)) for each in lists], np.int64).reshape(len(lists), width)[
            which
        ]
        return list(calls), np.nonzero(table >= 0)[0], table[table >= 0]

    def feasible(self, played: Played) -> Flags:
        feasible, others = played.feasible.copy(), np.flatnonzero(~played.feasible)
        feasible[others] = self._world.feasible_beyond(self.scenarios.take(others))
        return feasible


def _pieces(items: Iterable[bytes]) -> Pieces:
    return np.fromiter(items, np.object_)
