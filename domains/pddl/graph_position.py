"""Positions in the planner's graph of states, for a domain that is grounded whole."""

from collections.abc import Mapping, Sequence
from functools import partial

from ...planner.condition import ALWAYS, Condition, FactSet, bits
from ...planner.search.graph import Graph, Node
from ...planner.task import Act
from ...runtime.memo import Memo
from .position import Position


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


class Situations(Memo[Node, Situation]):
    def __init__(self, graph: Graph) -> None:
        super().__init__(partial(Situation, graph), 1 << 12)
        self.graph = graph


class GraphPosition(Position):
    __slots__ = ("_situations", "facts", "situation")

    def __init__(self, situations: Situations, node: Node, facts: FactSet) -> None:
        self._situations = situations
        self.situation = situations[node]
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
        return GraphPosition(self._situations, self.situation.moves[act].ends_turn, self.facts)

    def going_on(self, act: Act) -> "GraphPosition | None":
        node = self.situation.moves[act].goes_on
        return node and GraphPosition(self._situations, node, self.facts)

    def broken(self, act: Act) -> str | None:
        guard = self.situation.moves[act].guard
        if guard.holds(self.facts):
            return None
        fact = _culprit(guard, self.facts, wanted=True)
        name = self._situations.graph.negotiation.task.facts[fact]
        return f"(not {name})" if self.facts >> fact & 1 else name

    def options(self) -> tuple[Act, ...]:
        facts = self.facts
        return tuple([act for act, guard in self.situation.guards if guard.holds(facts)])

    @property
    def stuck(self) -> bool:
        situation, facts = self.situation, self.facts
        return not (situation.always_open or any(guard.holds(facts) for _, guard in situation.guards))

    def rungs(self) -> dict[str, int | None]:
        roles, facts = self._situations.graph.negotiation.roles, self.facts
        return {
            role.name: next((rung for rung, guard in ladder if guard.condition.holds(facts)), None)
            for role, ladder in zip(roles, self.situation.node.status.rungs, strict=False)
        }


def _culprit(condition: Condition, facts: FactSet, wanted: bool) -> int:
    """A fact whose value keeps a condition from coming out as `wanted`."""
    literals = condition.true & ~facts | condition.false & facts if wanted else condition.true | condition.false
    if literals:
        return next(bits(literals))
    return _culprit(next(part for part in condition.unless if part.holds(facts) == wanted), facts, not wanted)
