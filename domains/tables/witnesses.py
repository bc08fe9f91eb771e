"""Searching a whole table for an object that is off the shortlist and satisfies a quantifier."""

from collections.abc import Mapping

import numpy as np

from ...planner.search.masks import Numbers
from ...runtime.memo import Memo
from ..pddl.facts import Facts, distinct_columns
from ..pddl.formulas import Junction, Quantifier, free_variables, join, predicates
from ..pddl.scenario_batch import ScenarioBatch, Sources

_MOST_CELLS = 1 << 20


class Witnesses:
    """The fixed facts narrow the table down once for all scenarios. Each then tries what is left until one fits."""

    def __init__(self, exists: Quantifier, variables: list[str], sources: Sources) -> None:
        self.exists = exists
        self.variables = variables
        self._fixed = Facts(sources.objects, sources.fixed)
        body = exists.body
        parts = body.parts if isinstance(body, Junction) and body.every else (body,)
        self._alike = join(True, [part for part in parts if predicates(part) <= sources.fixed.keys()])
        self._rest = join(True, [part for part in parts if not predicates(part) <= sources.fixed.keys()])
        self._keys = [each for each in free_variables(self._alike) if each != exists.variable]
        self._members = sources.objects.members[exists.kind]
        self._candidates = Memo(self._narrow, max(64, 4_000_000 // (len(self._members) + 1)))

    def find(self, scenarios: ScenarioBatch, values: Mapping[str, Numbers], listed: Numbers) -> Numbers:
        """For each scenario, such an object or else -1. `listed` is [shortlist, scenarios]."""
        table = np.array([*(values[each] for each in self._keys), np.zeros(scenarios.size, np.int64)])
        first, case = distinct_columns(table)
        lists = [self._candidates[tuple(each)] for each in table[:-1, first].T.tolist()]
        lengths = np.array(list(map(len, lists)))
        candidates, starts, counts = np.concatenate(lists), (np.cumsum(lengths) - lengths)[case], lengths[case]
        offsets = (scenarios.random >> np.uint64(33)).astype(np.int64)
        found, going, tried, width = np.full(scenarios.size, -1), np.flatnonzero(counts), 0, 1
        while len(going):
            objects = candidates[starts[going] + (offsets[going] + tried + np.arange(width)[:, None]) % counts[going]]
            given = {name: each[going] for name, each in values.items()} | {self.exists.variable: objects}
            fits = scenarios.take(going).facts.test(self._rest, given) & (objects[:, None] != listed[:, going]).all(
                axis=1
            )
            done = fits.any(axis=0)
            found[going[done]] = objects[fits.argmax(axis=0), np.arange(len(going))][done]
            tried += width
            going = going[~done & (counts[going] > tried)]
            width = max(1, min(2 * width, _MOST_CELLS // (len(going) + 1)))
        return found

    def _narrow(self, objects: tuple[int, ...]) -> Numbers:
        values = {name: np.array([each]) for name, each in zip(self._keys, objects, strict=True)}
        holds = self._fixed.test(self._alike, values | {self.exists.variable: self._members[:, None]})
        return self._members[np.broadcast_to(holds, (len(self._members), 1))[:, 0]]
