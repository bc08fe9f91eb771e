"""Positions over the whole tables: a partner may name any row or value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from ...planner.task import Act
from ...runtime.memo import Memo
from ..pddl.position import Position
from ..pddl.rules import Rules, Secrets, State
from ..pddl.world import World

_Key = tuple[State, int, str | None]
"""A public state, its speaker, and the action after which that speaker goes on, or None where a turn begins."""


class Situation(Mapping[str, Sequence[Act]]):
    """A public state, with who holds the floor. As a mapping, it gives the allowed acts by action."""

    def __init__(self, situations: "Situations", key: _Key) -> None:
        self.situations = situations
        self.rules = rules = situations.rules
        self.state, self.speaker, self.after = key
        side = rules.sides[self.speaker]
        then = side.keeps_floor[self.after].then if self.after else None
        self.ended = rules.ended({}, self.state, None)
        self.deal = rules.deal({}, self.state, None)
        self._actions = [] if self.ended else [name for name in side.actions if then is None or name in then]
        self._acts = Memo[str, list[Act]](lambda name: list(rules.acts(name, self.state, None)))
        self.allows = Memo[Act, bool](
            lambda act: act.name in self._actions and rules.permits(act, self.state, None), 1 << 8
        )
        self.moves = Memo(self._move, 1 << 8)

    @cached_property
    def open(self) -> list[str]:
        """The actions that have an allowed act, those with the fewest parameters first."""
        names = [name for name in self._actions if any(self.rules.acts(name, self.state, None))]
        return sorted(names, key=lambda name: len(self.rules.actions[name].parameters))

    def __getitem__(self, name: str) -> Sequence[Act]:
        if name not in self.open:
            raise KeyError(name)
        return self._acts[name]

    def __contains__(self, name: object) -> bool:
        return name in self.open

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._actions if name in self.open)

    def __len__(self) -> int:
        return len(self.open)

    def _move(self, act: Act) -> tuple["Situation", "Situation | None"]:
        """Where an act leads if it ends the turn, and if another follows."""
        state, side = self.rules.apply(act, self.state), self.rules.sides[self.speaker]
        passed = self.situations[state, 1 - self.speaker, None]
        if act.name not in side.keeps_floor:
            return passed, None
        kept = self.situations[state, self.speaker, act.name]
        return (passed if passed else kept, kept) if kept else (passed, None)


class Situations(Memo[_Key, Situation]):
    def __init__(self, rules: Rules) -> None:
        super().__init__(partial(Situation, self), 1 << 13)
        self.rules = rules


class TablePosition(Position):
    __slots__ = ("_secrets", "_world", "situation")

    def __init__(self, world: World, situation: Situation, secrets: tuple[Secrets, Secrets]) -> None:
        """`secrets` is by role."""
        self._world = world
        self.situation = situation
        self._secrets = secrets

    @property
    def speaker(self) -> int:
        return self.situation.speaker

    @property
    def ended(self) -> bool:
        return self.situation.ended

    @property
    def deal(self) -> bool:
        return self.situation.deal

    @property
    def allowed(self) -> Mapping[str, Sequence[Act]]:
        return self.situation

    def allows(self, act: Act) -> bool:
        return self.situation.allows[act]

    def after(self, act: Act) -> "TablePosition":
        return TablePosition(self._world, self.situation.moves[act][0], self._secrets)

    def going_on(self, act: Act) -> "TablePosition | None":
        kept = self.situation.moves[act][1]
        return None if kept is None else TablePosition(self._world, kept, self._secrets)

    def broken(self, act: Act) -> str | None:
        return self.situation.rules.broken(act, self.situation.state, self._secrets[self.speaker])

    def lister(self) -> Callable[[], tuple[Act, ...]]:
        return partial(_options, self.situation, self._secrets[self.speaker])

    @property
    def stuck(self) -> bool:
        situation, secrets = self.situation, self._secrets[self.speaker]
        return not any(any(situation.rules.acts(name, situation.state, secrets)) for name in situation.open)

    def rungs(self) -> dict[str, int | None]:
        rules, state = self.situation.rules, self.situation.state
        return {
            side.name: next((rung for rung, test in enumerate(ladder) if test({}, state, secrets)), None)
            for side, ladder, secrets in zip(rules.sides, rules.ladders, self._secrets, strict=True)
        }

    def outcome_fields(self) -> dict[str, Any]:
        return self._world.outcome_fields(self.situation.state if self.deal else None, self._secrets)


def _options(situation: Situation, secrets: Secrets) -> tuple[Act, ...]:
    return tuple([act for name in situation for act in situation.rules.acts(name, situation.state, secrets)])
