"""Which operators apply in a state, and where they lead, without testing each one."""

from collections import defaultdict
from collections.abc import Sequence

from ...runtime.memo import Memo
from ..condition import FactSet, bits
from ..task import Task

_MOST_GROUPS = 12
_SMALLEST_GROUP = 12
_CACHE_BYTES = 2_000_000

Row = tuple[int, FactSet, FactSet]
"""An operator's number, the facts that it leaves, and those that it adds. A plain tuple unpacks fastest."""


class Successors:
    """The facts that preconditions test are cut into a few groups. Each group remembers, for each combination
    of its facts seen so far, the set of operators that it does not rule out.
    """

    def __init__(self, task: Task, operators: Sequence[int], flags: FactSet = 0) -> None:
        """The `flags` may hold although a state lacks them."""
        self._task, public = task, task.public
        rows = []
        self._need_true: dict[int, int] = defaultdict(int)
        self._need_false: dict[int, int] = defaultdict(int)
        for position, index in enumerate(operators):
            operator = task.operators[index]
            rows.append((index, ~operator.delete, operator.add))
            for fact in bits(operator.precondition.true & public & ~flags):
                self._need_true[fact] |= 1 << position
            for fact in bits(operator.precondition.false & public):
                self._need_false[fact] |= 1 << position
        self._all = (1 << len(operators)) - 1
        self._plain = not task.strata and not any(
            task.operators[index].changes or task.operators[index].precondition.unless for index in operators
        )
        entries = _CACHE_BYTES // (100 + (len(operators) + len(task.facts)) // 8)
        tested = sorted({*self._need_true, *self._need_false})
        size = max(_SMALLEST_GROUP, -(-len(tested) // _MOST_GROUPS))
        self._groups = [self._group(tested[start : start + size], entries) for start in range(0, len(tested), size)]
        self._rows = Memo[int, list[Row]](lambda chosen: [rows[i] for i in bits(chosen)], 4 * entries)

    def _group(self, facts: list[int], entries: int) -> tuple[int, Memo[int, int]]:
        needs = [(1 << fact, self._need_true[fact], self._need_false[fact]) for fact in facts]

        def left(state: int) -> int:
            ruled_out = 0
            for fact, need_true, need_false in needs:
                ruled_out |= need_false if state & fact else need_true
            return self._all ^ ruled_out

        return sum(1 << fact for fact in facts), Memo(left, entries)

    def candidates(self, state: FactSet) -> list[Row]:
        """In order, the operators whose plain tests of public facts pass. Their `unless` parts are not looked at."""
        chosen = self._all
        for facts, left in self._groups:
            chosen &= left[state & facts]
        return self._rows[chosen]

    def expand(self, state: FactSet) -> list[tuple[int, FactSet]]:
        """Each operator that applies in a task with no private facts, in order, with the state that it leads to."""
        rows, operators = self.candidates(state), self._task.operators
        if self._plain:
            return [(index, state & keep | add) for index, keep, add in rows]
        return [
            (index, self._task.apply(operators[index], state))
            for index, _, _ in rows
            if not (condition := operators[index].precondition).unless or condition.holds(state)
        ]
