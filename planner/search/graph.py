"""The graph of public states, which all dialogues share. It grows on demand and is forgotten when it gets large."""

import dataclasses
import itertools
from functools import cached_property
from typing import NamedTuple

from ...runtime.errors import LimitError
from ...runtime.memo import Memo
from ..condition import NEVER, Condition, FactSet, untangle
from ..negotiation import Negotiation
from .masks import BeliefState, DialogueSet, union
from .successors import Successors

FEASIBLE = 2
"""Ladders 0 and 1 are the roles'. This one has a single rung: a deal and the end."""

_CACHE_BYTES = 60_000_000
_LARGE_NODES = 20_000


class Guard:
    """What a condition asks of the private facts, once the public state is known."""

    __slots__ = ("condition",)

    def __init__(self, condition: Condition) -> None:
        self.condition = condition


class Allowed(dict[Guard, DialogueSet]):
    """For each guard, the dialogues in which a belief state does not rule it out, worked out when first needed."""

    def __init__(self, beliefs: BeliefState) -> None:
        self.beliefs = beliefs

    def __missing__(self, guard: Guard) -> DialogueSet:
        mask = self[guard] = self.beliefs.allows(guard.condition)
        return mask


class Edge(NamedTuple):
    step: int
    guard: Guard
    target: "Node"
    weight: int


class Status(NamedTuple):
    """Which goal tests a public state passes."""

    ended: bool
    deal: bool
    rungs: tuple[tuple[tuple[int, Guard], ...], ...]
    """For each ladder, the rungs that this state satisfies if their guards hold."""


_MID_TURN = Status(False, False, ((), (), ()))
"""Plans end where a turn does."""


class Node:
    """A public state, and who holds the floor."""

    __slots__ = ("edges", "floor", "key", "speaker", "state", "status")

    def __init__(self, state: FactSet, floor: int, speaker: int, key: bytes, status: Status) -> None:
        self.state = state
        self.floor = floor
        self.speaker = speaker
        self.key = key
        """Equal for equal nodes, even if the graph was forgotten in between."""
        self.status = status
        self.edges: list[Edge] | None = None

    @property
    def standing(self) -> Status:
        return self.status


class Move(NamedTuple):
    """An act that a node allows, for those who follow one dialogue."""

    guard: Condition
    """What it asks of the drawn facts."""
    ends_turn: Node
    """Where the dialogue stands if the turn ends with it. That is `goes_on` if the partner could say nothing."""
    goes_on: Node | None
    """Where it stands if another move follows in the same turn. None if none may."""


class Graph:
    def __init__(self, negotiation: Negotiation) -> None:
        self.negotiation = negotiation
        task, roles = negotiation.task, negotiation.roles
        self.ladders = (roles[0].ladder, roles[1].ladder, (negotiation.closed_deal,))
        self._node_bytes = 250 + len(task.facts) // 4
        self._public = task.public
        self._floor_bits = (len(negotiation.floors) - 1).bit_length()
        self._key_bytes = (len(task.facts) + self._floor_bits + 7) // 8
        self._successors = [Successors(task, floor.operators) for floor in negotiation.floors]
        self.large = False
        """Whether the graph has ever had a great many nodes."""
        self._nodes: dict[bytes, Node] = {}
        self._edges = 0
        self._guards = Memo(_guard)
        self._fixed_guards: dict[int, Guard | None] = {}
        self._statuses = Memo(self._status, 1 << 14)
        self._telling = negotiation.ends.mentioned() | task.goal.mentioned()
        for ladder in self.ladders:
            for rung in ladder:
                self._telling |= rung.mentioned()

    @property
    def start(self) -> Node:
        return self.node(self.negotiation.task.initial, 0)

    @property
    def fastest(self) -> "Graph":
        return self

    @cached_property
    def history(self) -> FactSet:
        """The public facts that can only stand in a plan's way, such as "already asked", or that nothing tests."""
        task = self.negotiation.task
        needed = task.derived | self.negotiation.ends.mentioned()
        for condition in (*(each.precondition for each in task.operators), *itertools.chain(*self.ladders)):
            needed |= condition.polarity()[0]
        for operator in task.operators:
            needed |= union(change.condition.mentioned() for change in operator.changes)
        needed |= union(condition.mentioned() for stratum in task.strata for _, condition in stratum.rules)
        return task.public & ~needed

    @cached_property
    def sketch(self) -> "Graph":
        """This graph with its history facts never true. Every plan is one there too, and it is far smaller."""
        task, kept = self.negotiation.task, ~self.history
        operators = tuple(
            operator._replace(
                add=operator.add & kept, changes=tuple(each._replace(add=each.add & kept) for each in operator.changes)
            )
            for operator in task.operators
        )
        return Graph(dataclasses.replace(self.negotiation, task=dataclasses.replace(task, operators=operators)))

    def node(self, state: FactSet, floor: int) -> Node:
        # Bytes, because Python hashes ints that differ in one high bit to only 61 different values.
        key = (state << self._floor_bits | floor).to_bytes(self._key_bytes, "little")
        node = self._nodes.get(key)
        if node is None:
            status = self._statuses[state & self._telling] if floor < 2 else _MID_TURN
            node = self._nodes[key] = Node(state, floor, self.negotiation.floors[floor].speaker, key, status)
        return node

    def edges(self, node: Node) -> list[Edge]:
        """The steps that the public state allows its speaker, in the order of the task's operators."""
        if node.edges is None:
            edges = []
            if not node.status.ended:
                negotiation, listener, fixed = self.negotiation, 1 - node.speaker, self._fixed_guards
                weights, keeps = negotiation.weights, negotiation.keeps_floor[node.speaker]
                for number, state in self._successors[node.floor].expand(node.state):
                    if guard := fixed.get(number) or self._guard_at(number, node.state):
                        target = self.node(state, listener)
                        edges.append(Edge(number, guard, target, weights[number]))
                        if number in keeps and not target.status.ended:
                            step = negotiation.going_on(number)
                            edges.append(Edge(step, guard, self.node(state, keeps[number]), weights[step]))
            self._edges += len(edges)
            self.large = self.large or len(self._nodes) > _LARGE_NODES
            node.edges = edges
        return node.edges

    def moves(self, node: Node) -> dict[int, Move]:
        """The same edges by operator."""
        moves: dict[int, Move] = {}
        for step, guard, target, _ in self.edges(node):
            number = self.negotiation.operator_of(step)
            if number == step:
                moves[number] = Move(guard.condition, target, None)
            elif self.edges(target):
                passed = moves[number].ends_turn
                moves[number] = Move(guard.condition, passed if self.edges(passed) else target, target)
        return moves

    def states(self) -> list[FactSet]:
        """The public states that the graph holds now."""
        return [node.state for node in self._nodes.values()]

    def trim(self) -> None:
        """Forget the graph if it has outgrown its memory. Nodes that callers hold stay usable."""
        if len(self._nodes) * self._node_bytes + self._edges * 80 > _CACHE_BYTES:
            for node in self._nodes.values():
                node.edges = None
            self._nodes = {}
            self._edges = 0

    def _guard_at(self, number: int, state: FactSet) -> Guard | None:
        operator = self.negotiation.task.operators[number]
        try:
            guard = self._guards[operator.precondition.given(self._public, state)]
        except LimitError as error:
            raise LimitError(f"act {operator.act}: {error}") from None
        if not any(part.mentioned() & self._public for part in operator.precondition.unless):
            self._fixed_guards[number] = guard
        return guard

    def _status(self, state: FactSet) -> Status:
        try:
            guards = [[self._guards[rung.given(self._public, state)] for rung in ladder] for ladder in self.ladders]
        except LimitError as error:
            raise LimitError(f"a role's goal: {error}") from None
        rungs = tuple(tuple((rung, guard) for rung, guard in enumerate(each) if guard) for each in guards)
        return Status(self.negotiation.ends.holds(state), self.negotiation.task.goal.holds(state), rungs)


def _guard(condition: Condition) -> Guard | None:
    """None if no private facts could satisfy the condition."""
    condition = untangle(condition)
    return None if condition == NEVER else Guard(condition)
