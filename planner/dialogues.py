"""A batch of dialogues in progress: where each stands, and what has been said and revealed in it."""

import copy
from collections.abc import Iterable, Mapping
from typing import TypeVar

from .beliefs import CommonGround
from .search.batches import MASK_BYTES, TooWide
from .search.graph import OPEN, Allowed, Edge, Graph, Guard, Node
from .search.masks import BeliefState, DialogueSet, Flags, first_only, merged, pack, union, without

K = TypeVar("K")

Taken = tuple[Node, Edge, DialogueSet]
"""A node, one of its edges, and the dialogues that take it."""


class Dialogues:
    def __init__(self, graph: Graph, scenarios: Flags) -> None:
        """`scenarios` is [private facts, dialogues]. A role's rows are read only when that role's view is asked for."""
        self.graph = graph
        self.size = scenarios.shape[1]
        everyone = self.everyone = (1 << self.size) - 1
        true, task = pack(scenarios), graph.negotiation.task
        true += (everyone if task.initial >> fact & 1 else 0 for fact in range(len(true), graph.flags.bit_length()))
        self.truth = BeliefState(true, [everyone ^ mask for mask in true], everyone)
        """The drawn facts, and the graph's flags as they are at the start."""
        self._begin()

    def afresh(self) -> "Dialogues":
        """The same dialogues before anything is said."""
        start = copy.copy(self)
        start._begin()
        return start

    def copies(self, count: int) -> "Dialogues":
        """Of a batch of one: that many dialogues that each stand where it does."""
        many = copy.copy(self)
        many.size, many.everyone = count, (everyone := (1 << count) - 1)

        def widened(masks: dict[K, DialogueSet]) -> dict[K, DialogueSet]:
            return {key: mask * everyone for key, mask in masks.items()}

        many.truth, many.beliefs = copy.copy(self.truth), copy.copy(self.beliefs)
        for state in (many.truth, many.beliefs):
            state.may_hold, state.may_fail = (
                [mask * everyone for mask in side] for side in (state.may_hold, state.may_fail)
            )
            state.everyone = everyone
        many.at, many.said = widened(self.at), (widened(self.said[0]), widened(self.said[1]))
        many.ends = {}
        many.said_at = {key: widened(said) for key, said in self.said_at.items()}
        return many

    def _begin(self) -> None:
        self.beliefs = CommonGround(self.graph.negotiation, self.truth)
        self.at: dict[Node, DialogueSet] = {self.graph.start: self.everyone}
        """The dialogues that go on, by node."""
        self.ends: dict[Node, DialogueSet] = {}
        """The dialogues that are over, by node."""
        self.deals = 0
        """The dialogues that have ended in a deal."""
        self.said: tuple[dict[int, DialogueSet], dict[int, DialogueSet]] = ({}, {})
        """For each role and operator, the dialogues in which it was said."""
        self.said_at: dict[bytes, dict[int, DialogueSet]] = {}
        """The same for each node's key."""
        self._room = MASK_BYTES // (self.size // 8 + 1)

    def known_to(self, speaker: int) -> BeliefState:
        """All that a role knows: its own facts, and what was revealed of its partner's."""
        own = self.graph.negotiation.roles[speaker].facts
        hold, fail = self.beliefs.may_hold.copy(), self.beliefs.may_fail.copy()
        hold[own.start : own.stop] = self.truth.may_hold[own.start : own.stop]
        fail[own.start : own.stop] = self.truth.may_fail[own.start : own.stop]
        return BeliefState(hold, fail, self.everyone)

    def holding(self, speaker: int) -> DialogueSet:
        """The dialogues in which a role holds the floor."""
        return union(mask for node, mask in self.at.items() if node.speaker == speaker)

    def hear(self, operators: Mapping[int, DialogueSet], going_on: DialogueSet = 0) -> None:
        """Each dialogue in a mask of `operators` says that one. Its turn ends, unless it is among those `going_on`.

        Where an action keeps the floor, this needs a graph with no flags.
        """
        negotiation, steps = self.graph.negotiation, dict(operators)
        said = [operators.keys() & keeps.keys() for keeps in negotiation.keeps_floor]
        for node, here in self.at.items():
            keeping = [number for number in said[node.speaker] if here & operators[number]]
            moves = self.graph.moves(node) if keeping else {}
            for number in keeping:
                kept = (
                    here & operators[number] & (here if moves[number].ends_turn is moves[number].goes_on else going_on)
                )
                steps[number] ^= kept
                steps[negotiation.going_on(number)] = steps.get(negotiation.going_on(number), 0) | kept
        self.say(steps)

    def say(self, steps: Mapping[int, DialogueSet]) -> None:
        """Each dialogue in a mask of `steps` takes that step. The others stay where they are."""
        taken: list[Taken] = []
        staying: dict[Node, DialogueSet] = {}
        for node, here in self.at.items():
            for edge in self.graph.edges(node):
                if edge.step in steps and (mask := here & steps[edge.step]):
                    taken.append((node, edge, mask))
                    here ^= mask
            if here:
                staying[node] = here
        self.at = staying
        self.follow(taken)

    def follow(self, taken: Iterable[Taken]) -> None:
        """Take these edges. Their dialogues must have been removed from `at`."""
        graph, at, operators = self.graph, self.at, len(self.graph.negotiation.task.operators)
        guards: dict[Guard, DialogueSet] = {}
        reached: dict[Node, DialogueSet] = {}
        for node, (step, guard, target, _), mask in taken:
            number, said, said_here = step % operators, self.said[node.speaker], self.said_at.setdefault(node.key, {})
            said[number] = said[number] | mask if number in said else mask
            self._room -= number not in said_here
            said_here[number] = said_here[number] | mask if number in said_here else mask
            if guard is not OPEN:
                guards[guard] = guards[guard] | mask if guard in guards else mask
            reached[target] = reached[target] | mask if target in reached else mask
        self.beliefs.reveal_all(guards)
        changed = 0
        for node, mask in reached.items():
            if flags := node.state & graph.flags:
                changed |= self.beliefs.raise_flags(flags, mask)
                node = graph.node(node.state ^ flags, node.floor)
            where = self.ends if node.status.ended else at
            where[node] = where[node] | mask if node in where else mask
            if node.status.ended and node.status.deal:
                self.deals |= mask
        # Flags are never deleted, so a dialogue that has gained one is in none of its earlier states again.
        for said_here in self.said_at.values() if changed else ():
            said_here.update({number: without(mask, changed) for number, mask in said_here.items()})
        self.check_room(len(at) + len(self.ends))

    def rungs(self, role: int) -> dict[int, DialogueSet]:
        """The dialogues that are over, by the first rung of a role's ladder that holds in them."""
        count, truth, beliefs = self.graph.negotiation.private_count, self.truth, self.beliefs  # Flags are beliefs.
        hold, fail = (
            truth.may_hold[:count] + beliefs.may_hold[count:],
            truth.may_fail[:count] + beliefs.may_fail[count:],
        )
        allowed = Allowed(BeliefState(hold, fail, self.everyone))
        holding = merged(
            (rung, mask & allowed[guard]) for node, mask in self.ends.items() for rung, guard in node.status.rungs[role]
        )
        return dict(zip(sorted(holding), first_only(holding[rung] for rung in sorted(holding)), strict=True))

    def check_room(self, masks: int) -> None:
        """Ask for a narrower batch if this many masks, beside the history's, would take too much memory."""
        if masks > self._room:
            raise TooWide("one dialogue's history takes too much memory")

    def drop(self, mask: DialogueSet) -> None:
        """Stop these dialogues where they are."""
        self.at = {node: left for node, here in self.at.items() if (left := without(here, mask))}
