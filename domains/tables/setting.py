"""What a domain with stand-ins knows of its whole tables: their rules, their look-ups and their further rows."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import orjson

from ...planner.choice import feasible
from ...planner.condition import FactSet
from ...planner.dialogues import Dialogues
from ...planner.negotiation import Negotiation
from ...planner.search.batches import Batches
from ...planner.search.masks import Flags, pack, unpack
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.memo import Memo
from ..pddl.formulas import predicates
from ..pddl.points import Points
from ..pddl.position import Position
from ..pddl.rules import Rules
from ..pddl.scenario_batch import Goals, ScenarioBatch, Sources
from ..pddl.world import World, argument_table
from ..record import GoalRecord
from .binding import Binder
from .lookups import PAGE, Call, Lookup, TableLookup, needed_calls
from .names import object_name
from .position import Key, Situations, TablePosition

Reach = Callable[[Flags, Flags], Flags]
"""From the planner's facts [facts, scenarios], and those of them that may go either way: where a deal is possible."""

_MOST_PAGES = 30_000
"""About this many shortlists are tried at once."""


class Setting(World):
    """All of a `TableWorld` that does not depend on its batches of scenarios."""

    def __init__(
        self,
        negotiation: Negotiation,
        sources: Sources,
        binders: tuple[Binder, Binder],
        rules: Rules,
        points: Points,
        lookups: tuple[list[Lookup], list[Lookup]],
        words: Mapping[str, Sequence[str]],
    ) -> None:
        """The first binder is the planner's. The second uses every private fact, and only to tell `feasible`."""
        super().__init__(negotiation, sources, lambda: rules, points)
        binder, self._knowing_binder = binders
        self.binder = binder
        self.lookups = lookups
        self.situations = Situations(rules)
        self.start = self.situations[Key(rules.initial, 0, None)]
        task = negotiation.task
        self.bits: dict[tuple[str | None, ...], FactSet] = {atom: 1 << at for at, atom in enumerate(task.atoms)}
        self.floors: dict[tuple[int, str | None], int] = {(0, None): 0, (1, None): 1}
        """By a speaker and the action after which it goes on, the planner's floor."""
        for speaker, keeps in enumerate(negotiation.keeps_floor):
            self.floors |= {(speaker, task.operators[number].act.name): floor for number, floor in keeps.items()}
        self.arguments = argument_table(negotiation, binder.shortlists.names)
        self.steps = Memo(self._step)
        """By a speaker, the planner's state and an operator: the next state, and the look-ups that come first."""
        members, names = sources.objects.vocabulary.members, binder.shortlists.names
        self._members = Memo[str, set[str]](lambda kind: {names[each] for each in binder.members(kind)})
        self._tested = Memo[str, set[str]](lambda name: predicates(rules.actions[name].precondition))
        self._spellings = Memo[str, dict[str, str]](
            lambda kind: (
                {object_name(word): each for each in members(kind) for word in words[each]}
                | {object_name(each): each for each in members(kind)}
            )
        )
        self._batches = Batches()

    def position(self, goals: Goals) -> Position:
        return TablePosition(self, self.start, (self.sources.secrets(0, goals), self.sources.secrets(1, goals)))

    def parameter_values(self, role: int, action: str, position: int) -> list[str]:
        return list(map(str, self.sources.objects.vocabulary.members(self.rules.actions[action].kinds[position])))

    def look_up(self, role: int, goal: GoalRecord, name: str, arguments: Mapping[str, str]) -> list[dict[str, str]]:
        known = {each.name: each for each in self.lookups[role]}
        if (lookup := known.get(name)) is None:
            raise ForetalkError(f"{self.sources.roles[role]} has no look-up '{name}'{did_you_mean(name, known)}")
        given = {key: value for key, value in arguments.items() if value not in ("", None)}
        if not isinstance(lookup, TableLookup):
            facts = ScenarioBatch.of_goals(self.sources, [{self.sources.roles[role]: goal}]).facts
            return orjson.loads(b"[%b]" % lookup.answers(facts, lookup.read_arguments(given, self._spellings), None)[0])
        page = str(given.pop(PAGE, "1"))
        if not (page.isascii() and page.isdigit() and 0 < len(page.lstrip("0")) < 10):
            raise ForetalkError(f"'{PAGE}' must be a whole number from 1, not '{page}'")
        return lookup.page(lookup.read_arguments(given, self._spellings), int(page))

    def feasible_beyond(self, scenarios: ScenarioBatch, reach: Reach | None = None) -> Flags:
        """Where a deal is possible with objects that are off the shortlists.

        The rows of a tier match the same wishes. A tier is passed over if it gives no deal even when all else
        about its rows is as good as can be. The others are tried a shortlist at a time.
        """
        found, reach, binder = np.zeros(scenarios.size, np.bool_), reach or self._reach, self._knowing_binder
        if scenarios.size and not binder.names_like(self.binder):
            flags = binder.bind(scenarios).flags
            found |= reach(flags, np.zeros_like(flags))
        for table, rows in binder.shortlists.rows.items() if scenarios.size else ():
            named = binder.named(scenarios)
            room = len(binder.shortlists.slots[table]) - (named[table] >= 0).sum(axis=0)
            tiers = rows.tiers(named, scenarios.size)
            tiers = tiers.only((room > 0)[tiers.dialogues] & ~found[tiers.dialogues])
            if len(tiers.starts):
                probes = scenarios.take(tiers.dialogues)
                objects, flags = binder.bind(probes, starts={table: tiers.starts})
                tiers = tiers.only(reach(flags, binder.varying(probes, objects, table)))
            pages = 2
            while len(tiers.starts):
                starts = tiers.starts + np.arange(pages + 1)[:, None] * room[tiers.dialogues]
                page, tier = np.nonzero(starts[:-1] < tiers.ends)
                flags = binder.bind(scenarios.take(tiers.dialogues[tier]), starts={table: starts[page, tier]}).flags
                found[tiers.dialogues[tier][reach(flags, np.zeros_like(flags))]] = True
                tiers = tiers._replace(starts=starts[-1]).only((starts[-1] < tiers.ends) & ~found[tiers.dialogues])
                pages = min(4 * pages, 2 + _MOST_PAGES // (len(tiers.starts) + 1))
        return found

    def _reach(self, flags: Flags, unknown: Flags) -> Flags:
        def search(start: int, stop: int) -> Flags:
            dialogues = Dialogues(self.graph, flags[:, start:stop])
            for fact, mask in enumerate(pack(unknown[:, start:stop])):
                dialogues.truth.may_hold[fact] |= mask
                dialogues.truth.may_fail[fact] |= mask
            return unpack([feasible(dialogues, dialogues.everyone)], stop - start)[0]

        return np.concatenate(list(self._batches.run(flags.shape[1], search)))

    def _step(self, key: tuple[int, FactSet, int]) -> tuple[FactSet, list[Call]]:
        speaker, state, number = key
        task = self.negotiation.task
        act = task.operators[number].act
        calls = needed_calls(self.lookups[speaker], act, self._tested[act.name], self.state_facts(state), self._members)
        return task.apply(task.operators[number], state), calls
