"""One side's picture of a dialogue in play: the steps so far, its goal as numbers, and what each move would say."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .....domains.view import View
from .....planner import Act
from .....runtime.errors import ForetalkError
from .goals import Goals
from .grammar import Move
from .pointing import Pointers, Rows, Side, Talk
from .scorer import Acts
from .steps import Details, act_of, moves_of, told
from .tracker import Step
from .wording import placeholder


class Scene:
    """For a repertoire that lists each act with its values."""

    def __init__(self, view: View, goals: Goals, acts: Acts) -> None:
        self.view, self.role = view, goals.roles[view.role]
        self.history: list[Step] = []
        self.last: tuple[int, Sequence[Act]] = self.role, ()
        """The role and the acts of the last turn."""
        self.own: Details = view.goal.more.get("details", {})
        self.details = dict(self.own)
        """Its own details, and those that it has been told."""
        self._goals, self._acts = goals, acts

    def note_turn(self, role: int, said: tuple[Act, ...]) -> None:
        self.last = role, said
        self.details = {**self.details, **told(said), **self.own}
        self._note_turn(role, said)

    def _note_turn(self, role: int, said: tuple[Act, ...]) -> None:
        self.history += self._acts.steps([(role, said)])

    def note_step(self, role: int, act: Act) -> int:
        """Within a turn. Gives the move that the network reads."""
        return next((step.said for step in self._acts.steps([(role, (act,))])), 0)

    def goal(self) -> np.ndarray:
        return self._goals.row(self.view.role, self.view.goal.vector, self.view.goal.more)

    def act(self, move: Move) -> Act | None:
        """What it would say with this move, or None if it lacks a value for it."""
        return act_of(move, self.details)

    def heard(self, move: Move, named: Mapping[str, str]) -> Act | None:
        """The act in a text that fits this move, and names these values by placeholder."""
        detail = move.name.partition(" ")[2]
        return act_of(move, {detail: named.get(placeholder(move.name, 0)) or named.get(f"[{detail}]", "")})

    def numbers(self, options: Iterable[Act]) -> list[int]:
        """The moves that say one of these acts."""
        return [self._acts.numbers[move] for move in moves_of(self.role, options) if move in self._acts.numbers]


class PointingScene(Scene):
    """For a repertoire whose moves point at their values."""

    def __init__(self, view: View, goals: Goals, acts: Acts, pointers: Pointers) -> None:
        super().__init__(view, goals, acts)
        self._talk = Talk(pointers)
        self._side = Side(self._talk, self.role, view.goal.facts, self._look_up)
        self._noted = 0
        """The steps of the present turn that `note_step` has had."""

    def _look_up(self, name: str, arguments: Mapping[str, str]) -> Rows:
        """It does not repeat a call. A view that cannot look up gives no rows."""
        for _, call in self.view.calls:
            if (call["name"], call["arguments"]) == (name, arguments):
                return call["rows"]
        try:
            return self.view.look_up(name, **arguments)
        except ForetalkError:
            return []

    def _note_turn(self, role: int, said: tuple[Act, ...]) -> None:
        for act in [act for act in said if act.kind != "aside"][self._noted :]:
            self.note_step(role, act)
        self._noted = 0

    def note_step(self, role: int, act: Act) -> int:
        (move,) = moves_of(role, [act])
        steps = self._acts.nearest([self._talk.as_heard(move)])
        self._talk.note(move)
        self._noted += 1
        self.history += steps
        return next((step.said for step in steps), 0)

    def goal(self) -> np.ndarray:
        return self._side.signs()

    def act(self, move: Move) -> Act | None:
        values = tuple(filter(None, map(self._side.value, move.args)))
        return super().act(move._replace(args=values)) if len(values) == len(move.args) else None

    def heard(self, move: Move, named: Mapping[str, str]) -> Act | None:
        kinds, held = self._talk.pointers.types.get(move.name, ()), self._talk.held
        values = [named.get(placeholder(move.name, slot)) or held.get(kind, "") for slot, kind in enumerate(kinds)]
        return super().heard(move._replace(args=tuple(values)), named)

    def numbers(self, options: Iterable[Act]) -> list[int]:
        wanted = set(options)
        moves = enumerate(self._acts.inventory)
        return [number for number, move in moves if move.role == self.role and self.act(move) in wanted]
