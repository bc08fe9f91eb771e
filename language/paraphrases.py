"""Wording that no template gives. Each allowed action is weighed against the others, and against "unclear"."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..domains import Domain
from ..planner.memo import Memo
from ..planner.task import Act
from .arguments import Parameter, Table, bind, set_table
from .encoder import Encoder
from .evidence import Evidence, Listener
from .moves import Scores
from .sentences import Parser, Sentence
from .wording import Span

WEIGHTS = {
    "any action": 0.91,
    "intent": 1.61,
    "like its wordings": 4.23,
    "more like the partner's": -2.9,
    "move": 1.18,
    "like its move's phrases": 5.64,
    "opposite move": -2.98,
    "idle move": -1.21,
    "unexpected no": -1.14,
    "unexpected question": -1.47,
    "foreign topic": -2.9,
    "missing topic": -0.51,
    "new words": -9.73,
    "conflict": -1.57,
    "vague": -2.47,
    "names its value": 1.84,
    "ignores an offer": -0.92,
    "denies the wrong value": -2.13,
    "affirms what it denies": -3.43,
}
"""Of each kind of evidence for an action. `benchmarks/understanding.py --fit` derives them."""

CONFIDENCE = 0.7
_MOST_MENTIONS = 12


class Candidate(NamedTuple):
    act: Act | None
    """None if the text is unclear should this action win: it is doubted, or its values leave no act or several."""
    spans: tuple[Span, ...]
    evidence: dict[str, float]


class ParaphraseReader:
    def __init__(self, domain: Domain, encoder: Encoder) -> None:
        self._parser = Parser(domain, encoder.dictionary)
        self._listener = Listener(domain, self._parser, encoder)
        self._weighed = Memo(self._weigh, 1 << 12)

    def _weigh(self, said: tuple[int, str]) -> tuple[Sentence, dict[str, Evidence]]:
        role, text = said
        sentence = self._parser.parse(text)
        readable = sentence.tokens and len(sentence.mentions) <= _MOST_MENTIONS
        return sentence, self._listener.weigh(role, sentence) if readable else {}

    def read(self, role: int, text: str, allowed: Mapping[str, Sequence[Act]]) -> tuple[Act, tuple[Span, ...]] | None:
        candidates = self.candidates(role, text, allowed)
        scores = [sum(WEIGHTS[name] * amount for name, amount in each.evidence.items()) for each in candidates]
        for (act, spans, _), chance in zip(candidates, chances(np.array(scores)), strict=True):
            if act and chance >= CONFIDENCE:
                return act, spans
        return None

    def candidates(self, role: int, text: str, allowed: Mapping[str, Sequence[Act]]) -> list[Candidate]:
        """One for each allowed action."""
        sentence, evidence = self._weighed[role, text]
        intents = self._listener.intents[role]
        actions = {action: (intents[action].parameters, allowed[action]) for action in evidence if allowed.get(action)}
        table = set_table(actions.values())
        return [self._candidate(sentence, evidence[action], *each, table) for action, each in actions.items()]

    def _candidate(
        self, sentence: Sentence, evidence: Evidence, parameters: list[Parameter], allowed: Sequence[Act], table: Table
    ) -> Candidate:
        acts, named, strays = bind(sentence, parameters, allowed, table)
        unnamed = [each for position, each in enumerate(parameters) if position not in named]
        conflict = not acts or any(self._listener.names_stranger(sentence, each) for each in unnamed)
        # An offer has to name its value, even where the state leaves just one. An answer need not.
        vague = len(acts) > 1 or any(each.named == 1 and not each.given for each in unnamed)
        ignores_offer = any(not table.open.isdisjoint(mention.values) for mention in strays)
        firsts = [(parameters[position], mentions[0]) for position, mentions in named.items()]
        amounts = evidence.amounts | {
            "conflict": not acts,
            "vague": vague and bool(acts),
            "names its value": any(parameter.named for parameter, _ in firsts),
            "ignores an offer": ignores_offer,
            "denies the wrong value": any(sentence.negated[at.start] and not each.named for each, at in firsts),
            "affirms what it denies": any(each.denied > 0.5 and sentence.concedes(at) for each, at in firsts),
        }
        if conflict or vague or ignores_offer or evidence.doubted:
            return Candidate(None, (), amounts)
        args = acts[0].args
        spans = [
            Span(parameters[position].name, args[position], *self._parser.place(sentence, mention, args[position]))
            for position, mentions in named.items()
            for mention in mentions
        ]
        return Candidate(acts[0], tuple(sorted(spans, key=lambda span: span.start)), amounts)


def chances(scores: Scores) -> Scores:
    """The softmax of the candidates' scores, along the last axis. The rest goes to "unclear", which scores 0."""
    return np.exp(scores - np.logaddexp.reduce(scores, axis=-1, initial=0, keepdims=True))
