"""The planner as one side of a dialogue over tables. At each turn it draws up shortlists from its own view."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import orjson

from ...planner.condition import Condition, FactSet
from ...planner.dialogues import Dialogues
from ...planner.search.graph import Node
from ...planner.search.masks import DialogueSet
from ...planner.task import Act
from ...runtime.memo import Memo
from ..pddl.scenario_batch import ScenarioBatch
from ..record import CallRecord
from ..view import View
from .drawn import TableDrawn
from .lookups import Call
from .position import Key
from .setting import Setting


class _Step(NamedTuple):
    """A move of the history, with where it was made."""

    place: Key
    act: Act


class Recollection:
    """One role's views as a batch for the planner: `dialogues` stand where their histories left them."""

    def __init__(self, setting: Setting, speaker: int, views: Sequence[View]) -> None:
        self._setting = setting
        self._speaker = speaker
        self._views = views
        histories, self._now = zip(*map(self._follow, views), strict=True)
        sources = setting.sources
        scenarios = ScenarioBatch.of_goals(sources, [{view.role: view.goal.record} for view in views])
        self.drawn = TableDrawn(setting, scenarios, setting.binder.bind(scenarios, self._on_the_table()))
        names = setting.binder.shortlists.names
        self._stand_ins = [dict(zip(self.drawn.names(each), names, strict=True)) for each in range(len(views))]
        self.dialogues = dialogues = Dialogues(setting.graph, self.drawn.flags)
        dialogues.at = {}
        self._states: list[FactSet] = []
        revealed: list[dict[Condition, DialogueSet]] = [{} for _ in range(max(map(len, histories)))]
        for position, (history, now) in enumerate(zip(histories, self._now, strict=True)):
            mask = 1 << position
            for guards, step in zip(revealed, history, strict=False):
                if guard := self._remember(step, position):
                    guards[guard] = guards.get(guard, 0) | mask
            node, _ = self._node(now, position)
            self._states.append(node.state)
            dialogues.at[node] = dialogues.at.get(node, 0) | mask
        for guards in revealed:
            for guard, mask in guards.items():
                dialogues.beliefs.reveal(guard, mask)

    def planned(self, act: Act, position: int) -> int | None:
        """The operator that a real act is in one view, if all its objects are on the shortlists."""
        stand_ins = self._stand_ins[position]
        return self._setting.negotiation.numbers.get(Act(act.name, tuple([stand_ins.get(a, "") for a in act.args])))

    def calls(self, turns: Mapping[int, Sequence[Act]]) -> dict[int, tuple[CallRecord, ...]]:
        """From some views' next moves, by position, the look-ups that they need and that are not yet made."""
        needed = {position: self._needed(moves, position) for position, moves in turns.items()}
        making: dict[Call, list[int]] = {}
        for position, calls in needed.items():
            for call in calls:
                making.setdefault(call, []).append(position)
        texts = {call: iter(self.drawn.encode(call, np.array(positions))) for call, positions in making.items()}
        return {
            position: tuple(orjson.loads(next(texts[call])) for call in calls) for position, calls in needed.items()
        }

    def _needed(self, moves: Sequence[Act], position: int) -> list[Call]:
        state, calls = self._states[position], []
        for act in moves:
            if (number := self.planned(act, position)) is None:
                break
            state, needed = self._setting.steps[self._speaker, state, number]
            for call in needed:
                real = (call.lookup.name, {name: self.drawn.real(value, position) for name, value in call.arguments})
                made = ((each["name"], each["arguments"]) for _, each in self._views[position].calls)
                if call not in calls and real not in made:
                    calls.append(call)
        return calls

    def _follow(self, view: View) -> tuple[list[_Step], Key]:
        """A view's moves, and where they have led."""
        setting, steps = self._setting, list[_Step]()
        state, after = setting.rules.initial, setting.rules.after
        for turn in view.history:
            before, speaker = None, int(turn.role != setting.sources.roles[0])
            for act in turn.acts:
                if act.kind == "move":
                    steps.append(_Step(Key(state, speaker, before), act))
                    state, before = after[state, act], act.name
        return steps, (setting.situations[steps[-1].place].passed_on(steps[-1].act) if steps else setting.start).key

    def _on_the_table(self) -> dict[str, np.ndarray]:
        """By shortlisted type, the objects that each public state names."""
        objects, kinds = self._setting.sources.objects, self._setting.sources.objects.vocabulary.objects
        named = Memo[int, list[str]](
            lambda at: list(dict.fromkeys(a for f in sorted(self._now[at].state) for a in f[1:]))
        )
        found = {}
        for kind in self._setting.binder.shortlists.slots:
            own = [[objects.numbers[each] for each in named[at] if kinds[each] == kind] for at in range(len(self._now))]
            width = max(map(len, own))
            found[kind] = (
                np.array([each + [-1] * (width - len(each)) for each in own], np.int64).reshape(len(own), width).T
            )
        return found

    def _node(self, place: Key, position: int) -> tuple[Node, bool]:
        """The planner's node for a real state, and whether it has all of that state's facts."""
        setting, stand_ins = self._setting, self._stand_ins[position]
        bits = [setting.bits.get((fact[0], *map(stand_ins.get, fact[1:])), 0) for fact in place.state]
        state: FactSet = setting.negotiation.task.derive(sum(bits))
        return setting.graph.node(state, setting.floors[place.speaker, place.after]), all(bits)

    def _remember(self, step: _Step, position: int) -> Condition | None:
        """Notes that a move was said, and gives what it revealed. One with an object off the shortlists is left out."""
        if (number := self.planned(step.act, position)) is None:
            return None
        dialogues, mask = self.dialogues, 1 << position
        node, whole = self._node(step.place, position)
        for said in (dialogues.said[node.speaker], *([dialogues.said_at.setdefault(node.key, {})] if whole else ())):
            said[number] = said.get(number, 0) | mask
        for edge in self._setting.graph.edges(node) if whole else ():
            if edge.step == number:
                return edge.guard.condition
        task = self._setting.negotiation.task
        precondition = task.operators[number].precondition
        return Condition(precondition.true & task.private, precondition.false & task.private)
