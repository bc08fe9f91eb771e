"""How acts are worded, as far as a corpus and its domain tell, and which of them Rasa cannot tell apart."""

import random
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from typing import NamedTuple

from ....domains import Domain
from ....domains.record import TurnRecord, recorded_act
from ....domains.speaking.templates import Choice, Slot, Template
from ....domains.speaking.wording import Span, Utterance, count_wordings, render
from ....planner import Act
from .names import EITHER, Parameter, intent_name, parameters, plain, tokens

_FROM_CORPUS = 40
"""Examples for each action."""
_PER_TEMPLATE = 6
_PER_PARAMETER = 200
_RESPONSES = 8


class Example(NamedTuple):
    act: Act
    utterance: Utterance
    said: bool
    """False for one of the domain's `examples`, which no planner says."""


class Lexicon:
    def __init__(self, turns: Iterable[TurnRecord], domain: Domain | None) -> None:
        """`turns` have acts. With no domain, a parameter's type is not known, and its name stands in."""
        self._domain = domain
        self._rng = random.Random(0)
        self._texts: dict[Act, dict[str, None]] = {}
        self._typed: dict[str, list[tuple[str, str]]] = {}
        self._sometimes_unnamed: set[tuple[str, int]] = set()
        self.examples: list[Example] = []
        if domain:
            self._read_domain(domain)
        counts: dict[str, int] = {}
        for turn in turns:
            assert turn["act"]
            act = recorded_act(turn["act"])
            if turn["text"] not in (texts := self._texts.setdefault(act, {})):
                texts[turn["text"]] = None
                spans = tuple(Span(s["param"], s["value"], s["start"], s["end"]) for s in turn["spans"])
                if not domain:
                    self._infer_parameters(act, spans)
                counts[act.name] = counts.get(act.name, 0) + 1
                if counts[act.name] <= _FROM_CORPUS or (not domain and len(texts) <= _RESPONSES):
                    self.examples.append(Example(act, Utterance(turn["text"], spans), said=not domain))

        self.parameters: dict[str, list[Parameter]] = {name: parameters(typed) for name, typed in self._typed.items()}
        shapes = ((intent_name(each.act.name), self._shape(each)) for each in self.examples if each.said)
        intents = _merged(shapes)
        self.intents = {
            action: intents[intent_name(action)] for action in self._typed if intent_name(action) in intents
        }
        """By action."""
        self.words = sorted({*self._words()})
        """Each object with each way to say it."""
        values = _merged((plain(name), tokens(word)) for name, way in self.words for word in (way, name))
        self.values = {name: values[plain(name)] for name, _ in self.words}
        """By object, the value of its entity."""

    def _words(self) -> Iterator[tuple[str, str]]:
        for act, (text, spans), _ in self.examples:
            yield from ((span.value, text[span.start : span.end]) for span in spans)
            yield from ((arg, arg) for arg in act.args)
        if self._domain:
            yield from ((name, word) for name, words in self._domain.words.items() for word in words)

    def always_named(self, action: str) -> dict[Parameter, int]:
        """The parameters that every wording of an action names, with their positions."""
        listed = enumerate(self.parameters[action])
        return {each: position for position, each in listed if (action, position) not in self._sometimes_unnamed}

    def responses(self, role: int, act: Act) -> list[str]:
        if not self._domain:
            return list(islice(self._texts[act], _RESPONSES))
        templates = self._domain.scripts[role].says[act.name]
        drawn = islice(cycle(templates), max(_RESPONSES, len(templates)))
        return list(dict.fromkeys(self._word(self._domain, template, act).text for template in drawn))

    def _shape(self, example: Example) -> str:
        """A wording with no regard to its values."""
        text, spans = example.utterance
        for span in sorted(spans, key=lambda span: -span.start):
            kinds = (each.entity for each in self.parameters[example.act.name] if each.role == plain(span.param))
            text = f"{text[: span.start]} _{next(kinds, '')}_ {text[span.end :]}"
        return tokens(text)

    def _infer_parameters(self, act: Act, spans: tuple[Span, ...]) -> None:
        typed = self._typed.setdefault(act.name, [])
        typed += [(f"arg{position + 1}",) * 2 for position in range(len(typed), len(act.args))]
        for position in range(len(typed)):
            names = {span.param for span in spans if span.value in act.args[position : position + 1]}
            if len(names) == 1:
                typed[position] = (name := names.pop(), name)
            elif not names:
                self._sometimes_unnamed.add((act.name, position))

    def _word(self, domain: Domain, template: Template, act: Act, way: tuple[int, str] | None = None) -> Utterance:
        words = [[way[1]] if way and way[0] == at else domain.words[arg] for at, arg in enumerate(act.args)]
        return render(template, act.args, words, self._rng.randrange(count_wordings(template, words)))

    def _read_domain(self, domain: Domain) -> None:
        """Some wordings of every template, and every word for every value of every parameter."""
        rng, operators = self._rng, domain.negotiation.task.operators
        for role, script in zip(domain.negotiation.roles, domain.scripts, strict=True):
            by_action: dict[str, list[Act]] = {}
            for number in role.operators:
                by_action.setdefault(operators[number].act.name, []).append(operators[number].act)
            for action, acts in by_action.items():
                self._typed[action] = [(str(a), str(b)) for a, b in domain.definition.actions[action].parameters]
                templates = [(each, True) for each in script.says[action]]
                templates += [(each, False) for each in script.examples.get(action, ())]
                for template, said in templates * _PER_TEMPLATE:
                    act = rng.choice(acts)
                    self.examples.append(Example(act, self._word(domain, template, act), said))
                for position in range(len(self._typed[action])):
                    if not all(_names(template, position) for template in script.says[action]):
                        self._sometimes_unnamed.add((action, position))
                    by_value = {act.args[position]: act for act in rng.sample(acts, len(acts))}
                    ways = [(act, word) for value, act in by_value.items() for word in domain.words[value]]
                    naming = [each for each in templates if _names(each[0], position)]
                    for (act, word), (template, said) in zip(ways[:_PER_PARAMETER], cycle(naming), strict=False):
                        self.examples.append(Example(act, self._word(domain, template, act, (position, word)), said))


def _names(template: Template, position: int) -> bool:
    """Whether each of its wordings names this parameter."""
    return any(
        all(_names(option, position) for option in part.options)
        if isinstance(part, Choice)
        else isinstance(part, Slot) and part.position == position
        for part in template
    )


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
