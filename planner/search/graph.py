"""The graph of public states, which all dialogues share. It grows on demand and is forgotten when it gets large."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from ...runtime.errors import LimitError
from ...runtime.memo import Memo
from ..condition import ALWAYS, NEVER, Condition, FactSet, bits, untangle
from ..negotiation import Negotiation
from .flags import find_flags, with_flags_written_out
from .masks import BeliefState, DialogueSet, union
from .relaxed import Relaxation
from .successors import Row, Successors

FEASIBLE = 2
"""Ladders 0 and 1 are the roles'. This one has a single rung: a deal and the end."""

_CACHE_BYTES = 60_000_000
_FEW_NODES = 2_000
_LARGE_NODES = 10_000
_FEWEST_FLAGS = 8


class Guard:
    """What a condition asks of the private facts, once the public state is known."""

    __slots__ = ("condition", "false", "true")

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self.true = tuple(bits(condition.true))
        self.false = tuple(bits(condition.false))


OPEN = Guard(ALWAYS)


class Allowed(dict[Guard, DialogueSet]):
    """For each guard, the dialogues in which a belief state does not rule it out, worked out when first needed."""

    def __init__(self, beliefs: BeliefState) -> None:
        self.beliefs = beliefs

    def __missing__(self, guard: Guard) -> DialogueSet:
        beliefs = self.beliefs
        if guard.condition.unless:
            mask = beliefs.allows(guard.condition)
        else:  # The same, without the calls. A fact that nobody has revealed still has that very mask.
            mask = everyone = beliefs.everyone
            for facts, side in ((guard.true, beliefs.may_hold), (guard.false, beliefs.may_fail)):
                for fact in facts:
                    if (each := side[fact]) is not everyone:
                        mask = each if mask is everyone else mask & each
        self[guard] = mask
        return mask


class Edge(NamedTuple):
    step: int
    guard: Guard
    target: "Node"
    weight: int


_edge: Callable[[tuple[int, Guard, "Node", int]], Edge] = partial(tuple.__new__, Edge)
"""Skips the constructor, which is written in Python."""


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


class Move(NamedTuple):
    """An act that a node allows, for those who follow one dialogue."""

    guard: Condition
    """What it asks of the drawn facts."""
    ends_turn: Node
    """Where the dialogue stands if the turn ends with it. That is `goes_on` if the partner could say nothing."""
    goes_on: Node | None
    """Where it stands if another move follows in the same turn. None if none may."""


class Graph:
    def __init__(self, negotiation: Negotiation, flags: FactSet = 0) -> None:
        """`flags` are public facts that are never deleted. Dialogues keep them beside their private facts, and guards
        test them, so dialogues that differ only in their flags share a node. A node has those that a plan has set.
        """
        self.negotiation = negotiation
        self.flags = flags
        task, roles = negotiation.task, negotiation.roles
        self.ladders = (roles[0].ladder, roles[1].ladder, (negotiation.closed_deal,))
        self._task = task
        self._node_bytes = 250 + len(task.facts) // 4
        self._basic = task.public & ~task.derived
        self._floor_bits = (len(negotiation.floors) - 1).bit_length()
        self._key_bytes = (len(task.facts) + self._floor_bits + 7) // 8
        self._successors = [Successors(task, floor.operators, flags) for floor in negotiation.floors]
        self.large = False
        """Whether the graph has ever had a great many nodes."""
        self._nodes: dict[bytes, Node] = {}
        self._edges = 0
        self._guards = Memo(_guard)
        self._varying = [self._unsettled(operator.precondition) for operator in task.operators]
        self._guards_at = Memo(self._guard_at, 1 << 17)
        self._statuses = Memo(self._status, 1 << 14)
        conditions = (negotiation.ends, task.goal, *itertools.chain(*self.ladders))
        self._telling = union(condition.mentioned() for condition in conditions)

    def _unsettled(self, precondition: Condition) -> FactSet:
        """The public facts on which an operator's guard depends, once `Successors` has let it through."""
        return (
            union(part.mentioned() for part in precondition.unless) & self._task.public | precondition.true & self.flags
        )

    @property
    def start(self) -> Node:
        return self.node(self._task.initial & ~self.flags, 0)

    @property
    def fastest(self) -> "Graph":
        """The graph to play new dialogues on: this one, until it has grown so that one with flags would do better."""
        crowded = self.large or len(self._nodes) > _FEW_NODES + 2 * len(self._task.operators)
        return self._flagged if crowded else self

    @cached_property
    def _flagged(self) -> "Graph":
        flags = 0 if self.flags else find_flags(self.negotiation)
        negotiation = with_flags_written_out(self.negotiation, flags) if flags.bit_count() >= _FEWEST_FLAGS else None
        return Graph(negotiation, flags) if negotiation else self

    @cached_property
    def relaxation(self) -> Relaxation:
        return Relaxation(self._task, self.ladders, self._task.private | self.flags)

    @cached_property
    def keeps_history(self) -> bool:
        """Whether the `sketch` is much smaller."""
        return self.history.bit_count() >= _FEWEST_FLAGS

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
        return Graph(
            dataclasses.replace(self.negotiation, task=dataclasses.replace(task, operators=operators)), self.flags
        )

    def node(self, state: FactSet, floor: int) -> Node:
        """The state's derived facts need not be up to date."""
        # Bytes, because Python hashes ints that differ in one high bit to only 61 different values.
        key = ((state & self._basic) << self._floor_bits | floor).to_bytes(self._key_bytes, "little")
        node = self._nodes.get(key)
        if node is None:
            state = self._task.derive(state) if self._task.derived else state
            status = self._statuses[state & self._telling] if floor < 2 else _MID_TURN
            node = self._nodes[key] = Node(state, floor, self.negotiation.floors[floor].speaker, key, status)
        return node

    def _open(self, node: Node) -> Iterator[tuple[Guard, Row]]:
        """The operators that the public state allows, each with its guard."""
        state, guards, varying = node.state, self._guards_at, self._varying
        for row in () if node.status.ended else self._successors[node.floor].candidates(state):
            if guard := guards[row[0], state & varying[row[0]]]:
                yield guard, row

    def edges(self, node: Node) -> list[Edge]:
        """The steps that the public state allows its speaker, in the order of the task's operators."""
        if node.edges is None:
            edges, state, listener, negotiation = [], node.state, 1 - node.speaker, self.negotiation
            operators, weights, keeps = self._task.operators, negotiation.weights, negotiation.keeps_floor[node.speaker]
            for guard, (number, keep, add) in self._open(node):
                after = self._task.apply(operators[number], state) if operators[number].changes else state & keep | add
                target = self.node(after, listener)
                edges.append(_edge((number, guard, target, weights[number])))
                if number in keeps and not target.status.ended:
                    step = number + len(operators)
                    edges.append(_edge((step, guard, self.node(after, keeps[number]), weights[step])))
            self._edges += len(edges)
            self.large = self.large or len(self._nodes) > _LARGE_NODES + 2 * len(operators)
            node.edges = edges
        return node.edges

    def moves(self, node: Node) -> dict[int, Move]:
        """The same edges by operator."""
        moves: dict[int, Move] = {}
        for step, guard, target, _ in self.edges(node):
            number = self.negotiation.operator_of(step)
            if number == step:
                moves[number] = Move(guard.condition, target, None)
            elif any(self._open(target)):
                passed = moves[number].ends_turn
                moves[number] = Move(guard.condition, passed if any(self._open(passed)) else target, target)
        return moves

    def most_varied(self) -> tuple[str, set[FactSet]]:
        """The predicate whose facts differ most between the nodes, with the combinations that they have there."""
        states = [node.state & self._basic for node in self._nodes.values()]
        varied = ((name, {state & facts for state in states}) for name, facts in self._task.predicates.items())
        return max(varied, key=lambda each: len(each[1]))

    def trim(self) -> None:
        """Forget the graph if it has outgrown its memory. Nodes that callers hold stay usable."""
        if len(self._nodes) * self._node_bytes + self._edges * 80 > _CACHE_BYTES:
            for node in self._nodes.values():
                node.edges = None
            self._nodes = {}
            self._edges = 0

    def _guard_of(self, condition: Condition, state: FactSet) -> Guard | None:
        return self._guards[condition.given(self._task.public & ~self.flags | state & self.flags, state)]

    def _guard_at(self, at: tuple[int, FactSet]) -> Guard | None:
        operator = self._task.operators[at[0]]
        try:
            passed = operator.precondition.true & self._task.public & ~self.flags
            return self._guard_of(operator.precondition, at[1] | passed)
        except LimitError as error:
            raise LimitError(f"act {operator.act}: {error}") from None

    def _status(self, state: FactSet) -> Status:
        try:
            guards = [[self._guard_of(rung, state) for rung in ladder] for ladder in self.ladders]
        except LimitError as error:
            raise LimitError(f"a role's goal: {error}") from None
        rungs = tuple(tuple((rung, guard) for rung, guard in enumerate(each) if guard) for each in guards)
        return Status(self.negotiation.ends.holds(state), self._task.goal.holds(state), rungs)


def _guard(condition: Condition) -> Guard | None:
    """None if no private facts could satisfy the condition."""
    condition = untangle(condition)
    return None if condition == NEVER else OPEN if condition == ALWAYS else Guard(condition)
