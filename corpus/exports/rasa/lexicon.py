"""How acts are worded, as far as a corpus and its domain tell, and which of them Rasa cannot tell apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ....domains.record import Span
from ....domains.task import Task
from ....domains.teaching import Teacher
from ....planner import Act
from .names import EITHER, Parameter, intent_name, parameters, plain, tokens
from .turns import Line, joined

_BESIDE_TEACHER = 40
_WITH_NO_TEACHER = 200
"""Examples from the corpus for each intent, beyond those that bring a new value."""
_FEWEST = 2
"""Rasa warns of an intent with fewer examples."""
_RESPONSES = 8


class Example(NamedTuple):
    act: Act
    text: str
    spans: tuple[Span, ...]
    said: bool
    """False for a text that no planner may say, which therefore joins no two intents into one."""
    details: tuple[Span, ...] = ()


class Lexicon:
    def __init__(
        self,
        lines: Sequence[Line],
        task: Task | None,
        teacher: Teacher | None,
        turns: Iterable[tuple[int, Sequence[Act]]],
    ) -> None:
        """`turns` are those that the teacher rehearsed: each role with its moves.

        With no task, a parameter's type is not known, and its name stands in.
        """
        self._teacher = teacher
        self._actions = {action.name: action for role in (0, 1) for action in task.actions(role)} if task else {}
        self._moves: dict[Act, Sequence[Act]] = {}
        self._lines: dict[Act, dict[str, Line]] = {}
        self._typed: dict[str, list[tuple[str, str]]] = {}
        self._sometimes_unnamed: set[tuple[str, int]] = set()
        self.examples: list[Example] = []
        if teacher:
            self._learn_domain(teacher, turns)
        self._learn_corpus(lines)

        self.parameters: dict[str, list[Parameter]] = {name: parameters(typed) for name, typed in self._typed.items()}
        intents = _merged((intent_name(each.act.name), self._shape(each)) for each in self.examples if each.said)
        self.intents = {name: intents[intent_name(name)] for name in self._typed if intent_name(name) in intents}
        """By action, or by the joined actions of a turn. One that is too rare to learn has none."""
        self.words = sorted({*self._words()})
        """Each object with each way to say it."""
        values = _merged((plain(name), tokens(word)) for name, way in self.words for word in (way, name))
        self.values = {name: values[plain(name)] for name, _ in self.words}
        """By object, the value of its entity."""

    def _learn_domain(self, teacher: Teacher, turns: Iterable[tuple[int, Sequence[Act]]]) -> None:
        for act, (text, spans), said in teacher.samples():
            self.examples.append(self._example(act, [act], text, spans, said))
        counts = Counter[str]()
        for role, moves in turns:
            self._moves[act := joined(moves)] = moves
            for _ in range(_FEWEST * (len(moves) > 1 and counts[act.name] < _BESIDE_TEACHER)):
                counts[act.name] += 1
                self.examples.append(self._example(act, moves, *next(self._composed(teacher, role, moves)), said=True))
        texts = Counter(name for name, _ in {(each.act.name, tokens(each.text)) for each in self.examples})
        self.examples = [
            each for each in self.examples if each.act.name in self._actions or texts[each.act.name] >= _FEWEST
        ]

    def _learn_corpus(self, lines: Sequence[Line]) -> None:
        taught = {each.act.name for each in self.examples}
        texts = Counter(name for name, _ in {(line.heard.name, tokens(line.text)) for line in lines})
        counts, seen, values = Counter[str](), set[tuple[Act, str]](), set[tuple[str, str]]()
        for line in lines:
            if len(responses := self._lines.setdefault(line.said, {})) < _RESPONSES:
                responses.setdefault(line.text, line)
            act, is_taught = line.heard, line.heard.name in taught
            if (act, line.text) in seen or not (is_taught or len(line.moves) == 1 or texts[act.name] >= _FEWEST):
                continue
            seen.add((act, line.text))
            example = self._example(act, line.moves, line.text, line.spans, said=not is_taught)
            named = {(act.name, arg) for arg in act.args}
            counts[act.name] += 1
            if counts[act.name] <= (_BESIDE_TEACHER if is_taught else _WITH_NO_TEACHER) or not named <= values:
                self.examples.append(example._replace(details=line.details))
                values |= named

    def _example(self, act: Act, moves: Sequence[Act], text: str, spans: Sequence[Span], said: bool) -> Example:
        """Also learns the act's parameters. Where moves share a parameter's name, the later ones are numbered."""
        actions = [self._actions.get(move.name) for move in moves]
        known = [each for action in actions if action for each in action.parameters]
        if len(known) == len(act.args):
            names = [each.name for each in known]
            unique = [f"{name}-{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]
            self._typed[act.name] = [(name, each.kind) for name, each in zip(unique, known, strict=True)]
            renamed = dict(reversed(list(zip(zip(names, act.args, strict=True), unique, strict=True))))
            spans = [span._replace(param=renamed.get((span.param, span.value), span.param)) for span in spans]
        else:
            self._infer_parameters(act, spans)
        for position, (name, _) in enumerate(self._typed[act.name] if said else ()):
            if all(span.param != name for span in spans):
                self._sometimes_unnamed.add((act.name, position))
        return Example(act, text, tuple(spans), said)

    def _infer_parameters(self, act: Act, spans: Sequence[Span]) -> None:
        typed = self._typed.setdefault(act.name, [])
        typed += [(f"arg{position + 1}",) * 2 for position in range(len(typed), len(act.args))]
        for position, arg in enumerate(act.args):
            if len(names := {span.param for span in spans if span.value == arg}) == 1:
                typed[position] = (name := names.pop(), name)

    @staticmethod
    def _composed(teacher: Teacher, role: int, moves: Sequence[Act]) -> Iterator[tuple[str, list[Span]]]:
        """Wordings of a turn's moves, one after the other, without end."""
        for parts in zip(*(teacher.wordings(role, move) for move in moves), strict=False):
            whole, found = "", []
            for text, spans in parts:
                whole += " " * bool(whole)
                found += [span._replace(start=span.start + len(whole), end=span.end + len(whole)) for span in spans]
                whole += text
            yield whole, found

    def _words(self) -> Iterator[tuple[str, str]]:
        for act, text, spans, *_ in self.examples:
            yield from ((span.value, text[span.start : span.end]) for span in spans)
            yield from ((arg, arg) for arg in act.args)
        if self._teacher:
            yield from ((name, word) for name, words in self._teacher.words.items() for word in words)

    def always_named(self, action: str) -> dict[Parameter, int]:
        """The parameters that every wording of an action names, with their positions."""
        listed = enumerate(self.parameters[action])
        return {each: position for position, each in listed if (action, position) not in self._sometimes_unnamed}

    def responses(self, role: int, act: Act) -> list[tuple[str, Sequence[Span]]]:
        """Texts for one of the bot's acts, each with where it names details."""
        if not self._teacher:
            return [(line.text, line.details) for line in self._lines[act].values()]
        drawn = islice(self._composed(self._teacher, role, self._moves[act]), _RESPONSES)
        return [(text, ()) for text in dict.fromkeys(text for text, _ in drawn)]

    def _shape(self, example: Example) -> str:
        """A wording with no regard to its values."""
        text = example.text
        for span in sorted((*example.spans, *example.details), key=lambda span: -span.start):
            kinds = (each.entity for each in self.parameters[example.act.name] if each.role == plain(span.param))
            text = f"{text[: span.start]} _{next(kinds, plain(span.param))}_ {text[span.end :]}"
        return tokens(text)


def _merged(wordings: Iterable[tuple[str, str]]) -> dict[str, str]:
    """From names and their wordings, one joint name for those that share a wording, however indirectly."""
    groups: dict[str, set[str]] = {}
    owners: dict[str, str] = {}
    for name, wording in wordings:
        group, other = groups.setdefault(name, {name}), groups[owners.setdefault(wording, name)]
        if other is not group:
            other |= group
            groups.update(dict.fromkeys(group, other))
    return {name: EITHER.join(sorted(group)) for name, group in groups.items()}
