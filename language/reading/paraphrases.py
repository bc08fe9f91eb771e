"""Wording that no template gives. Each allowed action is weighed against the others, and against "unclear"."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...domains import Domain
from ...domains.speaking.wording import Span
from ...planner.task import Act
from ...runtime.memo import Memo
from .arguments import Binding, Parameter, Table, bind, set_table
from .encoder import Encoder
from .evidence import Evidence, Listener
from .mentions import Mention
from .sentences import Parser, Sentence
from .synonyms import find_synonyms

WEIGHTS = {
    "any action": 1.99,
    "an agreement": -1.37,
    "a refusal": -1.58,
    "a proposal": -1.95,
    "move": 1.19,
    "last part's move": 1.38,
    "opposite move": -3.8,
    "unexpected question": 0.43,
    "like its move's phrases": 1.72,
    "part like its move's phrases": 3.9,
    "idle": -0.46,
    "idle throughout": -3.52,
    "like idle phrases": -2.65,
    "intent": 0.98,
    "like its wordings": 5.23,
    "more like the partner's": -2.4,
    "its topic": 1.68,
    "another topic": -0.99,
    "ends on a no": -1.67,
    "length": 2.01,
    "conflict": -2.79,
    "vague": -1.92,
    "names its value": 0.91,
    "names a new value": 0.67,
    "stray value": -2.82,
    "denies its value": 1.04,
    "denies another value": -0.33,
}
"""Of each kind of evidence for an action. `benchmarks/understanding.py --fit` derives them."""

_CONFIDENCE = 0.65
_MOST_MENTIONS = 12

_Reading = tuple[Act, tuple[Span, ...]]


class Candidate(NamedTuple):
    reading: _Reading | None
    """None if the text is unclear should this action win: it is doubted, or its values leave no act or several."""
    evidence: dict[str, float]
    synonyms: list[str]
    """The actions that mean the same as this one."""

    @property
    def act(self) -> Act | None:
        return self.reading[0] if self.reading else None


class ParaphraseReader:
    def __init__(self, domain: Domain, encoder: Encoder) -> None:
        self._parser = Parser(domain, encoder.dictionary)
        self._listener = Listener(domain, self._parser, encoder)
        self._synonyms = [find_synonyms(domain, role) for role in (0, 1)]
        self._weighed = Memo(self._weigh, 1 << 12)

    def _weigh(self, said: tuple[int, str]) -> tuple[Sentence, dict[str, Evidence]]:
        role, text = said
        sentence = self._parser.parse(text)
        readable = sentence.plain and len(sentence.mentions) <= _MOST_MENTIONS
        return sentence, self._listener.weigh(role, sentence) if readable else {}

    def read(self, role: int, text: str, allowed: Mapping[str, Sequence[Act]]) -> _Reading | None:
        return choose(self.candidates(role, text, allowed), WEIGHTS)

    def candidates(self, role: int, text: str, allowed: Mapping[str, Sequence[Act]]) -> list[Candidate]:
        """One for each allowed action that the text does not speak against."""
        sentence, evidence = self._weighed[role, text]
        intents = self._listener.intents[role]
        actions = {action: (intents[action].parameters, allowed[action]) for action in evidence if allowed.get(action)}
        table = set_table(actions.values())
        candidates = []
        for action, (parameters, acts) in actions.items():
            binding, synonyms = bind(sentence, parameters, acts, table), self._synonyms[role][action]
            # "7 is fine, but not the bar" is no objection to the time.
            if any(each.denied > 0.5 and sentence.concedes(at) for each, at in _firsts(parameters, binding)):
                continue
            # An action may be said in the manner of a synonym that the state does not allow.
            manners = [action, *(each for each in synonyms if each in evidence and each not in actions)]
            amounts, _, doubted = max((evidence[each] for each in manners), key=lambda each: each.likeness)
            reading = None if doubted else self._reading(sentence, parameters, binding, table)
            candidates.append(
                Candidate(reading, amounts | _weigh_values(sentence, parameters, binding, table), synonyms)
            )
        return candidates

    def _reading(
        self, sentence: Sentence, parameters: list[Parameter], binding: Binding, table: Table
    ) -> _Reading | None:
        """The one act that the sentence's values leave, with its spans."""
        acts, named, strays = binding
        unnamed = (each for position, each in enumerate(parameters) if position not in named)
        if (
            not acts
            or _is_vague(parameters, binding)
            or any(not table.open.isdisjoint(mention.values) for mention in strays)  # It offers something else.
            or any(self._listener.names_stranger(sentence, each) for each in unnamed)
        ):
            return None
        args = acts[0].args
        spans = [
            Span(parameters[position].name, args[position], *self._parser.place(sentence, mention, args[position]))
            for position, mentions in named.items()
            for mention in mentions
        ]
        return acts[0], tuple(sorted(spans, key=lambda span: span.start))


def _firsts(parameters: list[Parameter], binding: Binding) -> list[tuple[Parameter, Mention]]:
    """Each parameter that is clearly named, with its first mention."""
    return [(parameters[position], first) for position, (first, *_) in binding.named.items() if not first.doubtful]


def _is_vague(parameters: list[Parameter], binding: Binding) -> bool:
    return len(binding.acts) > 1 or any(each.required and at not in binding.named for at, each in enumerate(parameters))


def _weigh_values(sentence: Sentence, parameters: list[Parameter], binding: Binding, table: Table) -> dict[str, float]:
    firsts = _firsts(parameters, binding)
    denied = [parameter for parameter, mention in firsts if sentence.negated[mention.start]]
    return {
        "conflict": not binding.acts,
        "vague": bool(binding.acts) and _is_vague(parameters, binding),
        "names its value": any(parameter.named for parameter, _ in firsts),
        "names a new value": any(not parameter.given for parameter, _ in firsts),
        "stray value": any(table.given.isdisjoint(mention.values) for mention in binding.strays),
        "denies its value": any(parameter.denied > 0.5 for parameter in denied),
        "denies another value": any(not parameter.named for parameter in denied),
    }


def choose(candidates: Sequence[Candidate], weights: Mapping[str, float]) -> _Reading | None:
    """The best candidate's reading, if it is likely enough together with its synonyms. "Unclear" scores 0."""
    scores = np.array([sum(weights[name] * amount for name, amount in each.evidence.items()) for each in candidates])
    if not candidates or not (best := candidates[int(scores.argmax())]).act:
        return None
    chances = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
    meant = {best.act, *(Act(name, best.act.args) for name in best.synonyms)}
    return best.reading if chances[[each.act in meant for each in candidates]].sum() >= _CONFIDENCE else None
