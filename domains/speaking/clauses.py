"""What is said in a batch of dialogues, before it has words."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...planner.search.masks import Numbers
from .arrays import begins, runs
from .phrasing import MAX_MOVES, Cue, Phrasing
from .templates import Choice


class Steps(NamedTuple):
    """The planner's moves, by dialogue and then in order."""

    dialogues: Numbers
    roles: Numbers
    actions: Numbers
    """Positions in `Phrasing.parameters`."""
    arguments: Numbers
    """[steps, most parameters]: positions among the domain's objects, then -1."""
    previous: Numbers
    """The action of the move before, or -1."""


class Clauses(NamedTuple):
    """The parts of turns that one template words each, by dialogue and then in order."""

    dialogues: Numbers
    roles: Numbers
    cues: Numbers
    """Positions in `Cues.listed`."""
    values: Numbers
    """[clauses, `Cues.width`]: the arguments of its moves, then each detail, as positions in `Cues.values`."""
    steps: Numbers
    """The step of its first move, or -1."""

    def take(self, positions: Numbers) -> "Clauses":
        return Clauses(*(column.take(positions, axis=0) for column in self))


class Turns(NamedTuple):
    """Runs of clauses by one role."""

    clauses: Clauses
    starts: Numbers
    sizes: Numbers

    @classmethod
    def of(cls, clauses: Clauses) -> "Turns":
        starts = np.flatnonzero(begins(2 * clauses.dialogues + clauses.roles))
        return cls(clauses, starts, np.diff(starts, append=len(clauses.cues)))

    def cut(self, some: slice) -> "Turns":
        starts, sizes = self.starts[some], self.sizes[some]
        clauses = Clauses(*(column[starts[0] : starts[-1] + sizes[-1]] for column in self.clauses))
        return Turns(clauses, starts - starts[0], sizes)

    def take(self, positions: Numbers) -> "Turns":
        sizes = self.sizes[positions]
        return Turns(self.clauses.take(runs(self.starts[positions], sizes)[0]), np.cumsum(sizes) - sizes, sizes)


class Cues:
    """Numbers the cues that generation can use, and the values that their slots can hold."""

    def __init__(self, phrasing: Phrasing, objects: list[str]) -> None:
        self.phrasing = phrasing
        details = list(phrasing.details.by_name.values())
        self.chatty = bool(details or any(phrasing.personas))
        """Whether anything but moves is said."""
        templates = phrasing.templates if self.chatty else phrasing.written
        self.listed = [(role, cue) for role, own in enumerate(templates) for cue in own]
        self.templates = [templates[role][cue] for role, cue in self.listed]
        self.numbers: dict[tuple[int, Cue], int] = {each: number for number, each in enumerate(self.listed)}
        self.actions = list(phrasing.parameters)
        self.bits = {detail.name: 1 << position for position, detail in enumerate(details)}
        self.masks = np.array([sum(map(self.bits.__getitem__, cue.details)) for _, cue in self.listed], np.int64)
        """By cue, a bit for each detail that it names."""
        self.varies = np.array([len(some) > 1 or Choice in map(type, some[0]) for some in self.templates])
        """By cue, whether it has more than one wording for the same values."""
        self.roles = np.array([role for role, _ in self.listed])
        self.move_counts = np.array([len(cue.moves) for _, cue in self.listed], np.int64)
        self.most_moves = min(MAX_MOVES, int(self.move_counts.max()))

        arguments = max(sum(len(phrasing.parameters[each]) for each in cue.moves) for _, cue in self.listed)
        self.columns = {detail.name: arguments + position for position, detail in enumerate(details)}
        self.width = arguments + len(details)
        self.values = list(objects)
        self.words = [phrasing.words[name] for name in objects]
        self.first_values = np.cumsum([len(objects), *(len(detail.values) for detail in details)])[:-1]
        """Where each detail's values start."""
        for detail in details:
            self.values += detail.values
            self.words += [detail.words.get(value, (value,)) for value in detail.values]

    @cached_property
    def _detail_values(self) -> dict[tuple[str, str], int]:
        details = zip(self.phrasing.details.by_name.values(), self.first_values.tolist(), strict=True)
        return {(each.name, value): at for each, first in details for at, value in enumerate(each.values, first)}

    def detail_value(self, name: str, value: str) -> int:
        """Its position in `values`, which gains it if it is none of those that are drawn."""
        position = self._detail_values.setdefault((name, value), len(self.values))
        if position == len(self.values):
            self.values.append(value)
            self.words.append((value,))
        return position

    def told(self, turns: Turns) -> Numbers:
        """For each turn, a bit for each detail that has been told by its end."""
        clauses = turns.clauses
        own = [sum(self.bits[each.name] for each in self.phrasing.details.of(role)) for role in (0, 1)]
        given = self.masks[clauses.cues] & np.array(own)[clauses.roles]
        told = np.zeros(len(turns.starts), np.int64)
        for bit in self.bits.values():
            latest = np.maximum.accumulate(np.where(given & bit, clauses.dialogues, -1))  # The latest dialogue with it.
            told += bit * (latest == clauses.dialogues)[turns.starts + turns.sizes - 1]
        return told
