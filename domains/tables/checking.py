"""What `verify` checks by the author's own PDDL over the whole tables: moves, look-ups, feasibility and points."""

from functools import cached_property
from itertools import compress

import numpy as np

from ...planner.condition import FactSet
from ...planner.judge.plans import Judge
from ...planner.judge.strips import Knowledge
from ...planner.search.masks import Flags, pack
from ...runtime.errors import ForetalkError
from ...runtime.memo import Memo
from ..pddl.compiling import State
from ..pddl.scenario_batch import Goals, ScenarioBatch
from ..pddl.world import World
from ..record import CallRecord, Dialogue, act_records, recorded_act
from ..task import Wrong
from .setting import Setting

_Known = tuple[bytes, tuple[str, ...], int]
"""A goal's vector, other facts and seed."""


class TableCheck:
    def __init__(self, world: World) -> None:
        self._world = world
        self._fields = Memo(self._outcome_fields)
        self._deals = Memo(self._can_deal)

    def check_goals(self, goals: Goals) -> None:
        """The keys beside `facts` and `vector`."""
        sources = self._world.sources
        for number, role in enumerate(sources.roles):
            seed = goals[role].get("seed")
            if sources.seeded[number] != (seed is not None) or not 0 <= (seed or 0) < 2**53:
                raise Wrong(f"the goal of {role} must have {'a' if sources.seeded[number] else 'no'} seed")
            for fact in goals[role].get("other_facts", ()):
                if not sources.is_other_fact(number, fact):
                    raise Wrong(f"'{fact}' cannot be among the other facts of {role}")

    def check(self, dialogue: Dialogue) -> None:
        """Call it once the turns are known to be in order. Raises `Wrong`."""
        world = self._world
        if isinstance(world, Setting):
            self._check_turns(dialogue, world)
            if dialogue["feasible"] != (feasible := dialogue["outcome"] == "agreed" or self._feasible(dialogue, world)):
                raise Wrong(f"its scenario is {'' if feasible else 'not '}feasible, but the record says otherwise")
        if world.points and dialogue["outcome"] != "error":
            state = world.rules.initial
            for turn in dialogue["turns"]:
                for act in map(recorded_act, act_records(turn)):
                    state = world.rules.after[state, act] if act.kind == "move" else state
            closed = state if dialogue["outcome"] in ("agreed", "invalid") else None
            goals = (dialogue["goals"][role] for role in world.sources.roles)
            known = tuple((bytes(g["vector"]), tuple(g.get("other_facts", ())), g.get("seed", 0)) for g in goals)
            for key, value in self._fields[closed, known].items():
                if dialogue.get(key) != value:
                    raise Wrong(f"its '{key}' should be {value}")

    def _outcome_fields(self, key: tuple[State | None, tuple[_Known, ...]]) -> dict[str, object]:
        world = self._world
        goals: Goals = {
            role: {
                "facts": list(compress(names, bits)),
                "vector": list(bits),
                "other_facts": list(others),
                "seed": seed,
            }
            for (role, names), (bits, others, seed) in zip(world.vectors.items(), key[1], strict=True)
        }
        return world.outcome_fields(key[0], [world.sources.secrets(role, goals) for role in (0, 1)])

    def _check_turns(self, dialogue: Dialogue, setting: Setting) -> None:
        position = setting.position(dialogue["goals"])
        for number, turn in enumerate(dialogue["turns"], 1):
            moves = [act for act in map(recorded_act, act_records(turn)) if act.kind == "move"]
            for count, act in enumerate(moves, 1):
                if position is None or not position.allows(act):
                    raise Wrong(f"turn {number}: {act} is not allowed here")
                if (broken := position.broken(act)) and not turn.get("violation"):
                    raise Wrong(f"turn {number}: {act} needs {broken}, which the tables deny")
                position = position.after(act) if count == len(moves) else position.going_on(act)
            for call in turn.get("calls", ()):
                if not self._is_answer(call, turn["role"], dialogue["goals"], setting):
                    raise Wrong(f"turn {number}: its look-up '{call['name']}' does not give those rows")

    def _is_answer(self, call: CallRecord, role: str, goals: Goals, setting: Setting) -> bool:
        """Of many matching rows, a look-up may give any page's worth."""
        number, (name, arguments, rows) = (
            setting.sources.roles.index(role),
            (call["name"], call["arguments"], call["rows"]),
        )
        try:
            first = setting.look_up(number, goals[role], name, arguments)
            if rows == first or len(rows) != len(first) or not name.startswith("find-"):
                return rows == first
            kind = name.removeprefix("find-")
            again = [
                setting.look_up(number, goals[role], name, {**arguments, kind: row.get(kind, "?")}) for row in rows
            ]
        except ForetalkError:
            return all(row.keys() == {"error"} for row in rows)
        return again == [[row] for row in rows] and len({row[kind] for row in rows}) == len(rows)

    def _feasible(self, dialogue: Dialogue, setting: Setting) -> bool:
        scenario = ScenarioBatch.of_goals(setting.sources, [dialogue["goals"]])
        flags = setting.binder.bind(scenario).flags
        return bool(self._reach(flags, np.zeros_like(flags))[0] or setting.feasible_beyond(scenario, self._reach)[0])

    def _reach(self, flags: Flags, unknown: Flags) -> Flags:
        return np.array([self._deals[each] for each in zip(pack(flags.T), pack(unknown.T), strict=True)])

    def _can_deal(self, key: tuple[FactSet, FactSet]) -> bool:
        (facts, unknown), negotiation, judge = key, self._world.negotiation, self._judge
        known, start = (
            Knowledge(facts & ~unknown, negotiation.task.private & ~facts & ~unknown),
            negotiation.task.initial,
        )
        return bool(judge.plan(start, 0, known, negotiation.closed_deal, judge.steps(start, 0, known)))

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self._world.negotiation)
