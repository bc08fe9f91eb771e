"""The graph of public states, which all dialogues share. It grows on demand and is forgotten when it gets large."""

import dataclasses
import itertools
from functools import cached_property
from typing import NamedTuple

from ...runtime.errors import LimitError
from ...runtime.memo import Memo
from ..condition import NEVER, Condition, untangle
from ..negotiation import Negotiation
from .masks import Outlook, union
from .successors import Successors

FEASIBLE = 2
"""Ladders 0 and 1 are the roles'. This one has a single rung: a deal and the end."""

_CACHE_BYTES = 60_000_000
_VAST_NODES = 20_000


class Guard:
    """What a condition asks of the private facts, once the public state is known."""

    __slots__ = ("condition",)

    def __init__(self, condition: Condition) -> None:
        self.condition = condition


class Allowed(dict[Guard, int]):
    """For each guard, the dialogues in which an outlook does not rule it out. Each is worked out when first needed."""

    def __init__(self, outlook: Outlook) -> None:
        self.outlook = outlook

    def __missing__(self, guard: Guard) -> int:
        mask = self[guard] = self.outlook.allows(guard.condition)
        return mask


Edge = tuple[int, Guard, "Node", int]
"""An operator's number, its guard, the node that it leads to, and its weight."""


class Standing(NamedTuple):
    """What a public state means to the two sides."""

    ended: bool
    deal: bool
    rungs: tuple[tuple[tuple[int, Guard], ...], ...]
    """For each ladder, the rungs that this state satisfies if their guards hold."""


class Node:
    """A public state, and whose turn it is."""

    __slots__ = ("edges", "key", "speaker", "standing", "state")

    def __init__(self, state: int, speaker: int, key: bytes, standing: Standing) -> None:
        self.state = state
        self.speaker = speaker
        self.key = key
        """Equal for equal nodes, even if the graph was forgotten in between."""
        self.standing = standing
        self.edges: list[Edge] | None = None


class Graph:
    def __init__(self, negotiation: Negotiation) -> None:
        self.negotiation = negotiation
        task, roles = negotiation.task, negotiation.roles
        self.ladders = (roles[0].ladder, roles[1].ladder, (negotiation.closed_deal,))
        self._node_bytes = 250 + len(task.facts) // 4
        self._public = task.public
        self._key_bytes = len(task.facts) // 8 + 1
        self._successors = [Successors(task, role.operators) for role in roles]
        self.vast = False
        """Whether the graph has ever had a great many nodes."""
        self._nodes: dict[bytes, Node] = {}
        self._edges = 0
        self._guards = Memo(_guard)
        self._fixed_guards: dict[int, Guard | None] = {}
        self._standings = Memo(self._standing, 1 << 14)
        self._telling = negotiation.ends.mentioned() | task.goal.mentioned()
        for ladder in self.ladders:
            for rung in ladder:
                self._telling |= rung.mentioned()

    @property
    def start(self) -> Node:
        return self.node(self.negotiation.task.initial, 0)

    @cached_property
    def history(self) -> int:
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

    def node(self, state: int, speaker: int) -> Node:
        # Bytes, because Python hashes ints that differ in one high bit to only 61 different values.
        key = (state << 1 | speaker).to_bytes(self._key_bytes, "little")
        node = self._nodes.get(key)
        if node is None:
            node = self._nodes[key] = Node(state, speaker, key, self._standings[state & self._telling])
        return node

    def edges(self, node: Node) -> list[Edge]:
        """What the public state lets the speaker say, in the order of the task's operators."""
        if node.edges is None:
            edges = []
            if not node.standing.ended:
                weights, listener, fixed = self.negotiation.weights, 1 - node.speaker, self._fixed_guards
                for number, state in self._successors[node.speaker].expand(node.state):
                    if guard := fixed.get(number) or self._guard_at(number, node.state):
                        edges.append((number, guard, self.node(state, listener), weights[number]))
            self._edges += len(edges)
            self.vast = self.vast or len(self._nodes) > _VAST_NODES
            node.edges = edges
        return node.edges

    def trim(self) -> None:
        """Forget the graph if it has outgrown its memory. Nodes that callers hold stay usable."""
        if len(self._nodes) * self._node_bytes + self._edges * 80 > _CACHE_BYTES:
            for node in self._nodes.values():
                node.edges = None
            self._nodes = {}
            self._edges = 0

    def _guard_at(self, number: int, state: int) -> Guard | None:
        operator = self.negotiation.task.operators[number]
        try:
            guard = self._guards[operator.precondition.given(self._public, state)]
        except LimitError as error:
            raise LimitError(f"act {operator.act}: {error}") from None
        if not any(part.mentioned() & self._public for part in operator.precondition.unless):
            self._fixed_guards[number] = guard
        return guard

    def _standing(self, state: int) -> Standing:
        try:
            guards = [[self._guards[rung.given(self._public, state)] for rung in ladder] for ladder in self.ladders]
        except LimitError as error:
            raise LimitError(f"a role's goal: {error}") from None
        rungs = tuple(tuple((rung, guard) for rung, guard in enumerate(each) if guard) for each in guards)
        return Standing(self.negotiation.ends.holds(state), self.negotiation.task.goal.holds(state), rungs)


def _guard(condition: Condition) -> Guard | None:
    """None if no private facts could satisfy the condition."""
    condition = untangle(condition)
    return None if condition == NEVER else Guard(condition)
