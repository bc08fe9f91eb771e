"""What has been revealed of the private facts, in each dialogue of a batch."""

from collections.abc import Mapping

from .condition import Condition, FactSet, bits
from .negotiation import Negotiation
from .search.graph import Guard
from .search.masks import BeliefState, DialogueSet, merged, without


class CommonGround(BeliefState):
    """Both sides hear the same words, so there is one belief about each private fact."""

    def __init__(self, negotiation: Negotiation, truth: BeliefState) -> None:
        """Of the `truth`, it starts with the shared facts and the flags alone."""
        everyone, hidden = truth.everyone, negotiation.shared.start
        self._hidden = (1 << hidden) - 1
        may_hold = [everyone] * hidden + truth.may_hold[hidden:]
        may_fail = [everyone] * hidden + truth.may_fail[hidden:]
        for fact in bits(negotiation.common):
            may_fail[fact] = 0
        super().__init__(may_hold, may_fail, everyone)

    def reveal(self, guard: Condition, mask: DialogueSet) -> None:
        self.reveal_all({Guard(guard): mask})

    def reveal_all(self, guards: Mapping[Guard, DialogueSet]) -> None:
        """Learn the literals that each guard entails, in the dialogues where its act was said.

        Where a guard contradicts what was revealed before, the older word is dropped.
        """
        true = merged((fact, mask) for guard, mask in guards.items() for fact in guard.true)
        false = merged((fact, mask) for guard, mask in guards.items() for fact in guard.false)
        for learnt, side, other in ((true, self.may_hold, self.may_fail), (false, self.may_fail, self.may_hold)):
            for fact, mask in learnt.items():
                if self._hidden >> fact & 1:
                    self._learn(fact, side, other, mask)
        for guard, mask in guards.items():
            if guard.condition.unless:
                self._infer(guard.condition, mask)

    def _infer(self, guard: Condition, mask: DialogueSet) -> None:
        """Learn what the `unless` parts of an untangled guard entail."""
        for part in guard.unless:
            if broken := without(mask, self.allows(Condition(unless=(part,)))):
                for fact in bits(part.mentioned() & self._hidden):
                    self.may_hold[fact] |= broken
                    self.may_fail[fact] |= broken
        mask &= self.allows(guard)
        helps = guard.polarity()
        for facts, side, other in zip(
            helps, (self.may_hold, self.may_fail), (self.may_fail, self.may_hold), strict=True
        ):
            for fact in bits(facts & self._hidden & ~(guard.true | guard.false)):
                before = side[fact]
                side[fact] = 0  # Suppose the other value. Where the guard then fails, it entails this one.
                entailed = without(mask, self.allows(guard))
                side[fact] = before
                if entailed:
                    self._learn(fact, side, other, entailed)

    def raise_flags(self, flags: FactSet, mask: DialogueSet) -> DialogueSet:
        """Make these flags of the graph true in some dialogues. Returns those in which that changes something."""
        changed = 0
        for fact in bits(flags):
            changed |= mask & self.may_fail[fact]
            self._learn(fact, self.may_hold, self.may_fail, mask)
        return changed

    @staticmethod
    def _learn(fact: int, side: list[DialogueSet], other: list[DialogueSet], mask: DialogueSet) -> None:
        side[fact] |= mask
        other[fact] = without(other[fact], mask)
