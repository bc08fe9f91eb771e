"""Text back to the acts whose templates give it exactly.

A role's templates form one automaton, whose states are built as texts reach them. Reading a text then takes one
dictionary look-up for each place where wordings part.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..asides import ASK, REPEAT
from ..record import Span
from .personas import Delivery
from .phrasing import Cue, Phrasing
from .templates import DETAIL, Choice, Part, Slot, Template, Way

_MOST_READINGS = 1_000
_MOST_STEPS = 20_000
"""Bounds the work on a text that very ambiguous templates give in countless ways."""


class Match(NamedTuple):
    """An act whose template gives a text. A parameter that the text does not name has None."""

    action: str
    args: tuple[str | None, ...]
    spans: tuple[Span, ...]

    def fits(self, act: Act) -> bool:
        return (act.name, len(act.args)) == (self.action, len(self.args)) and all(
            named in (None, arg) for named, arg in zip(self.args, act.args, strict=True)
        )


class _Node:
    """A part of a template, with what follows it. The last node holds the template's cue."""

    __slots__ = ("options", "part", "rest")

    def __init__(self, part: Part | Cue, rest: "_Node | None") -> None:
        self.part, self.rest = part, rest
        self.options: list[_Node] | None = None


_Item = tuple[str, _Node]
"""Text that must come first, and the node after it."""


class _State:
    __slots__ = ("ends", "literals", "slots", "steps")

    def __init__(self) -> None:
        self.literals: dict[str, list[_Item]] = {}
        """By first character."""
        self.steps: dict[str, tuple[str, _State]] = {}
        """By first character, the text that all those literals share and the state after it."""
        self.slots: list[tuple[Slot, frozenset[_Item]]] = []
        self.ends: list[Cue] = []


_Fill = tuple[Slot, str, int, int]
"""A slot, its value and its span."""
_Lexicon = dict[str, list[tuple[int, dict[str, list[tuple[str, Way]]]]]]
"""The ways to say a slot's values, by first character, length and text."""


class TurnMatcher:
    """Matches text against a role's templates. With `fold`, the text must have been folded, and so are they."""

    def __init__(
        self, phrasing: Phrasing, role: int, fold: Callable[[str], str] = str, delivery: str = "clean"
    ) -> None:
        self._phrasing, self._role, self._fold = phrasing, role, fold
        self._gap = fold(" ")
        self._states = Memo(self._state, 1 << 18)
        self._lexicons = Memo(self._lexicon)
        rewrite = Delivery(delivery).template
        self._start = self._states[
            frozenset(
                ("", _chain(rewritten, end))
                for cue, templates in phrasing.templates[role].items()
                for end in [_Node(cue, None)]
                for template in templates
                for rewritten in {rewrite(template, False), rewrite(template, True)}
            )
        ]

    def readings(
        self,
        text: str,
        known: Mapping[str, Collection[str]] | None = None,
        guess: bool = False,
        among: Collection[str] | None = None,
    ) -> list[tuple[Match, ...]]:
        """Each way in which templates give the whole text, with the fewest acts first.

        A detail that Faker makes matches its `known` values or, with `guess`, any text of its shape; then only
        the readings that guess least are given, so "Seven." is no name. With `among`, only those values are read.
        """
        ways: dict[int, list[tuple[Match, ...]]] = {0: [()]}  # The readings of the text before each position.
        whole: list[tuple[Match, ...]] = []
        while ways:
            start = min(ways)
            before = ways.pop(start)
            for end, matches in self._clauses(text, start, known or {}, guess, among):
                after = whole if end == len(text) else ways.setdefault(end + len(self._gap), [])
                after += islice((each + matches for each in before), max(0, _MOST_READINGS - len(after)))
        if len(whole) == 1:
            return [_without_repeated(whole[0])]
        if guess and whole:
            guesses = [sum(self._is_guess(match, known or {}) for match in reading) for reading in whole]
            whole = [reading for reading, count in zip(whole, guesses, strict=True) if count == min(guesses)]
        return sorted(set(map(_without_repeated, whole)), key=lambda each: (len(each), repr(each)))

    def _is_guess(self, match: Match, known: Mapping[str, Collection[str]]) -> bool:
        if not match.action.startswith("detail:") or match.action == ASK:
            return False
        name, value = map(str, match.args)
        return not self._phrasing.details.by_name[name].words and value not in known.get(name, ())

    def _clauses(
        self, text: str, start: int, known: Mapping[str, Collection[str]], guess: bool, among: Collection[str] | None
    ) -> Iterator[tuple[int, tuple[Match, ...]]]:
        """The acts of each template that matches from `start`, with where it ends."""
        paths: list[tuple[_State, int, tuple[_Fill, ...]]] = [(self._start, start, ())]
        length, gap = len(text), self._gap
        for _ in range(_MOST_STEPS):
            if not paths:
                return
            state, at, fills = paths.pop()
            while True:
                if state.ends and at > start and (at == length or text.startswith(gap, at)):
                    for cue in state.ends:
                        yield at, self._matches(cue, fills)
                if at == length:
                    break
                for slot, items in state.slots:
                    for value, way in self._values(slot, text, at, known, guess):
                        if among is not None and value not in among:
                            continue
                        if all(value == other for each, other, _, _ in fills if each[:2] == slot[:2]):
                            fill = (slot, value, at + way.start, at + way.end)
                            paths.append((self._states[items], at + len(way.text), (*fills, fill)))
                step = state.steps.get(text[at]) or self._step(state, text[at])
                if not step or not text.startswith(step[0], at):
                    break
                at, state = at + len(step[0]), step[1]

    def _values(
        self, slot: Slot, text: str, at: int, known: Mapping[str, Collection[str]], guess: bool
    ) -> list[tuple[str, Way]]:
        """The values that the text may name for a slot at this position."""
        detail = self._phrasing.details.by_name[slot.param] if slot.position == DETAIL else None
        if detail is None or detail.words:
            tables = self._lexicons[slot].get(text[at], ())
            return [each for length, table in tables for each in table.get(text[at : at + length], ())]
        values = list(known.get(detail.name, ()))
        if guess and (found := detail.shape.match(text, at)) and not any(detail.same(found[0], v) for v in values):
            values.append(found[0])
        ways = ((value, self._folded(way)) for value in values for way in slot.ways(value, (value,)))
        return [(value, way) for value, way in ways if way.text and text.startswith(way.text, at)]

    def _lexicon(self, slot: Slot) -> _Lexicon:
        phrasing = self._phrasing
        words = phrasing.details.by_name[slot.param].words if slot.position == DETAIL else phrasing.words
        found: dict[str, dict[int, dict[str, list[tuple[str, Way]]]]] = {}
        for value in words if slot.position == DETAIL else phrasing.members(slot.kind):
            for way in dict.fromkeys(map(self._folded, slot.ways(value, words[value]))):
                if way.text:
                    by_text = found.setdefault(way.text[0], {}).setdefault(len(way.text), {})
                    by_text.setdefault(way.text, []).append((str(value), way))
        return {first: list(tables.items()) for first, tables in found.items()}

    def _folded(self, way: Way) -> Way:
        fold = self._fold
        return way if fold is str else Way(fold(way.text), *(len(fold(way.text[:at])) for at in way[1:]))

    def _matches(self, cue: Cue, fills: Sequence[_Fill]) -> tuple[Match, ...]:
        values = {slot.param if slot.position == DETAIL else slot.position: value for slot, value, _, _ in fills}
        spans = [(slot.position, Span(slot.param, value, i, j)) for slot, value, i, j in fills if j > i]
        matches = []
        for act, name in zip(self._phrasing.detail_acts(self._role, cue), cue.details, strict=True):
            marks = tuple([span for at, span in spans if at == DETAIL and span.param == name])
            matches.append(Match(act, (name,) if act == ASK else (name, values[name]), marks))
        first = 0
        for action in cue.moves:
            own = range(first, first := first + len(self._phrasing.parameters[action]))
            matches.append(Match(action, tuple(map(values.get, own)), tuple([s for at, s in spans if at in own])))
        return tuple(matches) or (Match(cue.name, (), ()),)

    def _step(self, state: _State, character: str) -> tuple[str, _State] | None:
        if character not in state.literals:
            return None
        items = state.literals.pop(character)
        shared = commonprefix([text for text, _ in items])  # noqa: RUF071 - these are not paths
        after = self._states[frozenset((text[len(shared) :], node) for text, node in items)]
        step = state.steps[character] = (shared, after)
        return step

    def _state(self, items: Iterable[_Item]) -> _State:
        state = _State()
        slots: dict[Slot, set[_Item]] = {}
        waiting, seen = list(items), set()
        while waiting:
            text, node = item = waiting.pop()
            if item in seen:
                continue
            seen.add(item)
            part, rest = node.part, node.rest
            if text:
                state.literals.setdefault(text[0], []).append(item)
            elif isinstance(part, Cue):
                state.ends.append(part)
            elif isinstance(part, str):
                waiting.append((self._fold(part), rest))  # pyright: ignore[reportArgumentType]
            elif isinstance(part, Choice):
                node.options = node.options or [_chain(option, rest) for option in dict.fromkeys(part.options)]  # pyright: ignore[reportArgumentType]
                waiting += (("", option) for option in node.options)
            else:
                slots.setdefault(part, set()).add(("", rest))  # pyright: ignore[reportArgumentType]
        state.slots = [(slot, frozenset(after)) for slot, after in slots.items()]
        return state


def _chain(template: Template, rest: _Node) -> _Node:
    for part in reversed(template):
        rest = _Node(part, rest)
    return rest


def _without_repeated(reading: tuple[Match, ...]) -> tuple[Match, ...]:
    """What follows "as I said" is no new act."""
    for position, match in enumerate(reading):
        if match.action == REPEAT.name:
            return reading[: position + 1]
    return reading
