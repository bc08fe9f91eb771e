"""Positions over the whole tables: a partner may name any row or value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..pddl.compiling import Secrets, State
from ..pddl.position import Position
from ..pddl.rules import Rules
from ..pddl.world import World


class Key(NamedTuple):
    state: State
    speaker: int
    after: str | None
    """The action after which the speaker goes on, or None where a turn begins."""


class Situation(Mapping[str, Sequence[Act]]):
    """A public state, with who holds the floor. As a mapping, it gives the allowed acts by action."""

    def __init__(self, situations: "Situations", key: Key) -> None:
        self.situations = situations
        self.rules = rules = situations.rules
        self.key = key
        self.state, self.speaker, self.after = key
        self.ended = rules.ended({}, self.state, None)
        self.deal = rules.deal({}, self.state, None)
        self._actions = {} if self.ended else situations.sayable[self.speaker, self.after]
        self._acts: dict[str, list[Act]] = {}

    def allows(self, act: Act) -> bool:
        return act.name in self._actions and self.rules.permits(act, self.state, None)

    def has_option(self, secrets: Secrets) -> bool:
        return any(self.rules.has_act(name, self.state, secrets) for name in self._actions)

    def passed_on(self, act: Act) -> "Situation":
        """Where a turn that ends with an act leads. If the partner could say nothing, the speaker may go on."""
        passed = self.situations[Key(self.rules.after[self.state, act], 1 - self.speaker, None)]
        return passed if passed or not (kept := self.kept(act)) else kept

    def kept(self, act: Act) -> "Situation | None":
        """Where an act leads if another follows it in the same turn."""
        if act.name not in self.rules.sides[self.speaker].keeps_floor:
            return None
        return self.situations[Key(self.rules.after[self.state, act], self.speaker, act.name)] or None

    @cached_property
    def _open(self) -> list[str]:
        return [name for name in self.rules.sides[self.speaker].actions if name in self]

    def __bool__(self) -> bool:
        return self.has_option(None)

    def __contains__(self, name: object) -> bool:
        return name in self._actions and self.rules.has_act(str(name), self.state, None)

    def __getitem__(self, name: str) -> Sequence[Act]:
        if name not in self._acts:
            if name not in self:
                raise KeyError(name)
            self._acts[name] = self.situations.acts(name, self.state)
        return self._acts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._open)

    def __len__(self) -> int:
        return len(self._open)


class Situations(Memo[Key, Situation]):
    def __init__(self, rules: Rules) -> None:
        super().__init__(partial(Situation, self), 1 << 13)
        self.rules = rules
        self.sayable = Memo(self._sayable)
        self._lists = Memo[tuple[str, tuple[tuple[str, ...], ...]], list[Act]](
            lambda key: [Act(key[0], args) for args in key[1]], 1 << 10
        )

    def acts(self, name: str, state: State) -> list[Act]:
        """An action's allowed acts. Many states allow the same long list, and share it."""
        return self._lists[name, tuple(self.rules.actions[name].arguments({}, state, None))]

    def _sayable(self, key: tuple[int, str | None]) -> dict[str, None]:
        """A speaker's actions after an action of its own, or at a turn's start. The quickest to test come first."""
        side = self.rules.sides[key[0]]
        then = side.keeps_floor[key[1]].then if key[1] else None
        names = (name for name in side.actions if then is None or name in then)
        return dict.fromkeys(sorted(names, key=lambda name: len(self.rules.actions[name].kinds)))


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
        return self.situation.allows(act)

    def after(self, act: Act) -> "TablePosition":
        return TablePosition(self._world, self.situation.passed_on(act), self._secrets)

    def going_on(self, act: Act) -> "TablePosition | None":
        kept = self.situation.kept(act)
        return None if kept is None else TablePosition(self._world, kept, self._secrets)

    def broken(self, act: Act) -> str | None:
        return self.situation.rules.broken(act, self.situation.state, self._secrets[self.speaker])

    def lister(self) -> Callable[[], tuple[Act, ...]]:
        return partial(_options, self.situation, self._secrets[self.speaker])

    @property
    def stuck(self) -> bool:
        return not self.situation.has_option(self._secrets[self.speaker])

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
