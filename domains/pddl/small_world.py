"""A domain that is grounded whole: the planner searches over the real objects themselves."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import orjson

from ...planner.condition import ALWAYS, Condition, FactSet, bits
from ...planner.play import Played
from ...planner.search.graph import Graph, Node
from ...planner.search.masks import Flags, Numbers, pack
from ...planner.task import Act
from ...runtime.memo import Memo
from .drawn import Drawn, Pieces
from .facts import Facts, distinct_columns
from .pools import draw_pools
from .position import Position
from .scenario_batch import Goals
from .world import Frame, World, argument_table

_DIGITS = bytes.maketrans(b"\0\1", b"01")


class Situation:
    """What a public state allows its speaker."""

    def __init__(self, graph: Graph, node: Node) -> None:
        graph.trim()
        operators = graph.negotiation.task.operators
        self.node = node
        self.moves = {operators[number].act: move for number, move in graph.moves(node).items()}
        self.guards = tuple((act, move.guard) for act, move in self.moves.items())
        self.always_open = any(guard == ALWAYS for _, guard in self.guards)
        self.allowed: dict[str, list[Act]] = {}
        for act in self.moves:
            self.allowed.setdefault(act.name, []).append(act)


class GraphPosition(Position):
    __slots__ = ("_world", "facts", "situation")

    def __init__(self, world: "SmallWorld", node: Node, facts: FactSet) -> None:
        self._world = world
        self.situation = world.situations[node]
        self.facts = facts

    @property
    def speaker(self) -> int:
        return self.situation.node.speaker

    @property
    def ended(self) -> bool:
        return self.situation.node.status.ended

    @property
    def deal(self) -> bool:
        return self.situation.node.status.deal

    @property
    def allowed(self) -> Mapping[str, Sequence[Act]]:
        return self.situation.allowed

    def allows(self, act: Act) -> bool:
        return act in self.situation.moves

    def after(self, act: Act) -> "GraphPosition":
        return GraphPosition(self._world, self.situation.moves[act].ends_turn, self.facts)

    def take(self, act: Act) -> "tuple[GraphPosition, int, bool] | None":
        move = self.situation.moves.get(act)
        if move is None or not move.guard.holds(self.facts):
            return None
        node, after = move.ends_turn, GraphPosition(self._world, move.ends_turn, self.facts)
        return after, node.speaker, node.status.ended or (not after.situation.always_open and after.stuck)

    def going_on(self, act: Act) -> "GraphPosition | None":
        node = self.situation.moves[act].goes_on
        return node and GraphPosition(self._world, node, self.facts)

    def broken(self, act: Act) -> str | None:
        guard = self.situation.moves[act].guard
        if guard.holds(self.facts):
            return None
        fact = _culprit(guard, self.facts, wanted=True)
        name = self._world.negotiation.task.facts[fact]
        return f"(not {name})" if self.facts >> fact & 1 else name

    def lister(self) -> Callable[[], tuple[Act, ...]]:
        return partial(_options, self.situation.guards, self.facts & self._world.owned[self.situation.node.speaker])

    @property
    def stuck(self) -> bool:
        situation, facts = self.situation, self.facts
        return not (situation.always_open or any(guard.holds(facts) for _, guard in situation.guards))

    def rungs(self) -> dict[str, int | None]:
        rungs: dict[str, int | None] = {}
        for role, ladder in zip(self._world.negotiation.roles, self.situation.node.status.rungs, strict=False):
            rungs[role.name] = None
            for rung, guard in ladder:
                if guard.condition.holds(self.facts):
                    rungs[role.name] = rung
                    break
        return rungs

    def outcome_fields(self) -> dict[str, Any]:
        world = self._world
        return (
            world.outcomes[(self.situation.node.state | self.facts) & world.scored, self.deal] if world.points else {}
        )


def _options(guards: tuple[tuple[Act, Condition], ...], facts: FactSet) -> tuple[Act, ...]:
    return tuple([act for act, guard in guards if guard.holds(facts)])


def _culprit(condition: Condition, facts: FactSet, wanted: bool) -> int:
    """A fact whose value keeps a condition from coming out as `wanted`."""
    literals = condition.true & ~facts | condition.false & facts if wanted else condition.true | condition.false
    if literals:
        return next(bits(literals))
    return _culprit(next(part for part in condition.unless if part.holds(facts) == wanted), facts, not wanted)


class SmallWorld(World):
    @cached_property
    def situations(self) -> Memo[Node, Situation]:
        return Memo(partial(Situation, self.graph), 1 << 12)

    @cached_property
    def owned(self) -> list[FactSet]:
        return [role.private for role in self.negotiation.roles]

    @cached_property
    def arguments(self) -> Numbers:
        return argument_table(self.negotiation, self.objects)

    @cached_property
    def outcomes(self) -> Memo[tuple[FactSet, bool], dict[str, Any]]:
        """A record's `deal` and `scores`, by the facts that points depend on, and by whether there is a deal."""

        def fields(key: tuple[FactSet, bool]) -> dict[str, Any]:
            (facts, deal), private = key, self.negotiation.task.private
            secrets = self.state_facts(facts & private).__contains__
            return self.outcome_fields(self.state_facts(facts & ~private) if deal else None, (secrets, secrets))

        return Memo(fields)

    def draw(self, seed: int, numbers: range) -> Drawn:
        sources = self.sources
        held = draw_pools(sources.pools, Facts(sources.objects, sources.fixed, len(numbers)), seed, numbers)
        return _SmallDrawn(self, np.vstack([np.zeros((0, len(numbers)), np.bool_), *(e.flags for e in held.values())]))

    def given(self, scenarios: Sequence[Goals]) -> Drawn:
        bits = b"".join(bytes(goals[role]["vector"]) for goals in scenarios for role in self.vectors)
        table = np.frombuffer(bits, np.bool_).reshape(len(scenarios), self.negotiation.private_count)
        return _SmallDrawn(self, np.ascontiguousarray(table.T))

    def position(self, goals: Goals) -> Position:
        return GraphPosition(self, self.graph.start, self.frame(goals).facts)

    def frame(self, goals: Goals) -> Frame:
        first, second = (goals[role]["vector"] for role in self.vectors)
        return Frame(int(b"0" + bytes(first + second)[::-1].translate(_DIGITS), 2), _same)

    def parameter_values(self, role: int, action: str, position: int) -> list[str]:
        acts = (self.negotiation.task.operators[number].act for number in self.negotiation.roles[role].operators)
        used = {act.args[position] for act in acts if act.name == action}
        return [name for name in self.objects if name in used]


def _same(act: Act) -> Act:
    return act


class _SmallDrawn(Drawn):
    def __init__(self, world: SmallWorld, flags: Flags) -> None:
        super().__init__(world.vectors)
        self._world = world
        self.flags = flags

    def vector(self, role: int) -> Flags:
        facts = self._world.negotiation.roles[role].facts
        return self.flags[facts.start : facts.stop].T

    def arguments(self, operators: Numbers, dialogues: Numbers) -> Numbers:
        return self._world.arguments[operators]

    def act(self, operator: int, dialogue: int) -> Act:
        return self._world.negotiation.task.operators[operator].act

    def positions(self) -> list[Position]:
        world, start = self._world, self._world.graph.start
        return [GraphPosition(world, start, facts) for facts in pack(self.flags.T)]

    def record_extras(self, played: Played) -> Pieces | None:
        world = self._world
        if not world.points:
            return None
        states, at = world.final_states(played.acts)
        deals = {state & world.scored: 0 for state in states}
        numbers = {deal: number for number, deal in enumerate(deals)}
        deal = np.where(played.agreed, np.array([numbers[state & world.scored] for state in states])[at], -1)
        own = self.flags[list(bits(world.scored & world.negotiation.task.private))] & played.agreed
        first, case = distinct_columns(np.vstack([deal, np.packbits(own, axis=0).astype(np.int64)]))
        keys = zip(at[first].tolist(), pack(self.flags[:, first].T), played.agreed[first].tolist(), strict=True)
        fields = (world.outcomes[(states[state] | facts) & world.scored, agreed] for state, facts, agreed in keys)
        return np.array([b"," + orjson.dumps(each)[1:-1] for each in fields], np.object_)[case]
