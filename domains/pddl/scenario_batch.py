"""A batch of scenarios over the real objects: the listed facts, and the seeds that decide the rest."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...planner.chance import random_at, streams
from ...planner.pddl.definition import Fact
from ...planner.pddl.grounding import fact_name
from ...planner.search.masks import Flags, Numbers, Random64
from ..record import GoalRecord
from .facts import Facts, Objects, Relation
from .pools import Held, Pool, draw_pools

Goals = Mapping[str, GoalRecord]
"""By role."""


class Sources(NamedTuple):
    """What a domain's scenarios are made from."""

    roles: tuple[str, str]
    objects: Objects
    fixed: Mapping[str, Relation]
    pools: list[Pool]
    seeded: tuple[bool, bool]
    """Which roles' goals have a seed."""

    def is_other_fact(self, role: int, name: str) -> bool:
        """Whether a name, as records write it, is that of a fact that a role's goal lists beside its vector."""
        predicate, *args = words = name[1:-1].split() or [""]
        own = (pool for pool in self.pools if pool.large and not pool.looked_up and pool.role == role)
        if name != fact_name(tuple(words)) or all(pool.predicate != predicate for pool in own):
            return False
        kinds, numbers = self.objects.kinds(predicate), [self.objects.numbers.get(arg, -1) for arg in args]
        return len(args) == len(kinds) and all(
            self.objects.ranks[k][n] >= 0 for k, n in zip(kinds, numbers, strict=True)
        )

    def secrets(self, role: int, goals: Goals) -> Callable[[Fact], bool]:
        """Tests a private fact of one role. It holds nothing of the other's goal."""
        return _Secrets(self, self.roles[role], goals[self.roles[role]]).__getitem__


class ScenarioBatch:
    def __init__(self, sources: Sources, held: Mapping[str, Held], seeds: Random64) -> None:
        """`seeds` is [roles, dialogues], with 0 for a role that has none."""
        self.sources = sources
        self.held = held
        self.seeds = seeds
        self.size = seeds.shape[1]

    @classmethod
    def draw(cls, sources: Sources, seed: int, numbers: range) -> "ScenarioBatch":
        listed = [pool for pool in sources.pools if not pool.looked_up]
        held = draw_pools(listed, Facts(sources.objects, sources.fixed, len(numbers)), seed, numbers)
        # Half of the bits are dropped, so that a goal's seed does not lead back to the run's.
        seeds = np.array([streams(seed, f"seed {role}", numbers) >> np.uint64(32) for role in (0, 1)])
        return cls(sources, held, seeds * np.array(sources.seeded)[:, None])

    @classmethod
    def of_goals(cls, sources: Sources, scenarios: Sequence[Goals]) -> "ScenarioBatch":
        """No fact holds for a role whose goal is left out."""
        held, objects, size = {}, sources.objects, len(scenarios)
        seeds = np.zeros((2, size), np.uint64)
        for number, role in enumerate(sources.roles):
            pools = [pool for pool in sources.pools if pool.role == number and not pool.looked_up]
            goals = [each[role] for each in scenarios if role in each]
            shape = (size, sum(pool.count for pool in pools if not pool.large))
            vectors = np.frombuffer(b"".join([bytes(goal["vector"]) for goal in goals]), np.bool_)
            flags = vectors.reshape(shape).T if goals else np.zeros(shape[::-1], np.bool_)
            seeds[number, : len(goals)] = [goal.get("seed", 0) for goal in goals]
            others = [[name[1:-1].split() for name in goal.get("other_facts", ())] for goal in goals]
            for pool in pools:
                if not pool.large:
                    held[pool.predicate], flags = Held(pool, flags[: pool.count]), flags[pool.count :]
                    continue
                own = [[fact[1:] for fact in facts if fact[0] == pool.predicate] for facts in others]
                picks = np.full((max(map(len, own), default=0), size), -1)
                for dialogue, facts in enumerate(own):
                    if facts:
                        args = [objects.array(column) for column in zip(*facts, strict=True)]
                        picks[: len(facts), dialogue] = objects.fact_numbers(pool.predicate, args)
                held[pool.predicate] = Held(pool, picks)
        return cls(sources, held, seeds)

    def take(self, dialogues: Numbers) -> "ScenarioBatch":
        return ScenarioBatch(self.sources, _Taken(self.held, dialogues), self.seeds[:, dialogues])

    @cached_property
    def random(self) -> Random64:
        """What fills the shortlists where nothing else decides."""
        return random_at(self.seeds[0] ^ self.seeds[1], 0)

    @cached_property
    def facts(self) -> Facts:
        facts = Facts(self.sources.objects, self.sources.fixed, self.size)
        for pool in self.sources.pools:
            facts.relations[pool.predicate] = partial(_holds, pool, self.held, self.seeds[pool.role], self.sources)
        return facts

    def vector(self, role: int) -> Flags:
        """[dialogues, positions]"""
        pools = [pool for pool in self.sources.pools if pool.role == role and not pool.large]
        return np.vstack([np.zeros((0, self.size), np.bool_), *(self.held[pool.predicate].flags for pool in pools)]).T

    def other_facts(self, role: int) -> list[list[str]] | None:
        """For each dialogue, the role's listed facts that are not in its vector. None if it can have none."""
        pools = [pool for pool in self.sources.pools if pool.role == role and pool.large and not pool.looked_up]
        if not pools:
            return None
        found: list[list[str]] = [[] for _ in range(self.size)]
        for pool in pools:
            picks = np.sort(self.held[pool.predicate].picks, axis=0).T
            dialogues = np.nonzero(picks >= 0)[0].tolist()
            for dialogue, fact in zip(dialogues, pool.facts(picks[picks >= 0]), strict=True):
                found[dialogue].append(fact_name(fact))
        return found

    def named(self, pools: Mapping[str, Sequence[Pool]]) -> dict[str, Numbers]:
        """By type, the objects that the facts of its `pools` name. Within a pool their order is random."""
        objects, named = self.sources.objects, {}
        for kind, own in pools.items():
            rows = [np.zeros((0, self.size), np.int64)]
            for pool in own:
                picks = self.held[pool.predicate].picks
                order = np.argsort(np.where(picks < 0, ~np.uint64(0), random_at(self.random, picks)), axis=0)
                picks = np.take_along_axis(picks, order, axis=0)
                for column in objects.fact_arguments(pool.predicate, np.maximum(picks, 0)):
                    usable = (picks >= 0) & (objects.ranks[kind][column] >= 0)
                    rows.append(np.where(usable, column, -1)[usable.any(axis=1)])
            named[kind] = np.vstack(rows)
        return named


def _holds(pool: Pool, held: Mapping[str, Held], seeds: Random64, sources: Sources, args: Sequence[Numbers]) -> Flags:
    if not pool.looked_up:
        return held[pool.predicate](args)
    listed = {name: lambda args, name=name: held[name](args) for name in held}
    facts = Facts(sources.objects, {**sources.fixed, **listed}, len(seeds))
    return pool.work_out(random_at(seeds, zlib.crc32(pool.predicate.encode())), facts, args)


class _Taken(Mapping[str, Held]):
    """Some dialogues' facts, copied when first asked for."""

    def __init__(self, held: Mapping[str, Held], dialogues: Numbers) -> None:
        self._held = held
        self._dialogues = dialogues
        self._taken: dict[str, Held] = {}

    def __getitem__(self, name: str) -> Held:
        if name not in self._taken:
            self._taken[name] = self._held[name].take(self._dialogues)
        return self._taken[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)


class _Secrets(dict[Fact, bool]):
    """One role's private facts. Looked-up ones are worked out a row at a time."""

    def __init__(self, sources: Sources, role: str, goal: GoalRecord) -> None:
        self._sources = sources
        self._goals = {role: goal}
        self._listed = {*goal["facts"], *goal.get("other_facts", ())}

    @cached_property
    def _looked_up(self) -> set[str]:
        return {pool.predicate for pool in self._sources.pools if pool.looked_up}

    @cached_property
    def _scenario(self) -> ScenarioBatch:
        return ScenarioBatch.of_goals(self._sources, [self._goals])

    def __missing__(self, fact: Fact) -> bool:
        if fact[0] not in self._looked_up:
            holds = self[fact] = fact_name(fact) in self._listed
            return holds
        objects = self._sources.objects
        last = objects.members[objects.kinds(fact[0])[-1]]
        row = self._scenario.facts.relations[fact[0]]([*objects.array(fact[1:-1])[:, None], last[:, None]])
        self.update(zip(((*fact[:-1], objects.names[each]) for each in last.tolist()), row[:, 0].tolist(), strict=True))
        return self.setdefault(fact, False)
