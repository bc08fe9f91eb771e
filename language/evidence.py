"""How far a sentence sounds like each of a role's actions, whatever the state."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ..domains import Domain
from ..planner.memo import Memo
from .arguments import Parameter
from .encoder import Encoder, Vectors
from .intents import learn_intents
from .moves import IDLE, MOVES, Classifier, learn_moves
from .quantities import read_quantity
from .sentences import Parser, Sentence

_AGREE, _REFUSE, _PROPOSE, _ASK = map(MOVES.index, ("agree", "refuse", "propose", "ask"))
_FLOOR = 0.02
"""Added to a probability before its logarithm is taken, so that no single classifier decides alone."""
_ALIKE = 0.5
"""Words whose vectors have at least this cosine name things of one kind."""
_MOST_WORDS = 40
_MOST_VALUES = 200


class Evidence(NamedTuple):
    amounts: dict[str, float]
    doubted: bool
    """Whether the sentence must not be read as this action, however well it scores."""


class Listener:
    def __init__(self, domain: Domain, parser: Parser, encoder: Encoder) -> None:
        self._parser, self._encoder, self._moves = parser, encoder, learn_moves(encoder)
        self.intents = [learn_intents(domain, role, parser, encoder) for role in (0, 1)]
        """By role and action."""
        first, second = ({word for intent in each.values() for word in intent.words} for each in self.intents)
        special = (first | second).difference(self._moves.words)
        users = Counter(word for each in self.intents for intent in each.values() for word in intent.words)
        most = max(3, sum(map(len, self.intents)) // 6)
        self._topics = {word for word in first & second & special if users[word] <= most}
        """What both roles talk about in a few actions, though it is no object: the bar, a lock."""
        self._known = special.union(self._moves.words)
        self._word_vectors = np.vstack([self._moves.word_vectors, *(encoder.vector[word] for word in sorted(special))])
        self._classifiers = Memo(self._classifier)
        self._value_vectors = Memo(self._encode_values)

    def _classifier(self, role: int) -> Classifier:
        intents = self.intents[role].values()
        sentences = [sentence.plain for intent in intents for sentence in intent.sentences]
        labels = [label for label, intent in enumerate(intents) for _ in intent.sentences]
        return Classifier(sentences, np.vstack([intent.vectors for intent in intents]), labels)

    def weigh(self, role: int, sentence: Sentence) -> dict[str, Evidence]:
        intents, vector = self.intents[role], self._encoder.vector[" ".join(sentence.plain)]
        chances = self._classifiers[role].chances(sentence.plain, vector) if len(intents) > 1 else np.ones(len(intents))
        moves, phrases = self._moves.chances(sentence.plain, vector), self._moves.likeness(vector)
        likeness = {action: (intent.vectors @ vector).max() for action, intent in intents.items()}
        partner = max(((intent.vectors @ vector).max() for intent in self.intents[1 - role].values()), default=0)
        novelty = [1 - (self._word_vectors @ self._encoder.vector[w]).max() for w in sentence.content[:_MOST_WORDS]]
        topics, idle = self._topics.intersection(sentence.content), moves[IDLE].sum()
        only_asks = sentence.plain[-1] == "?" and {".", ",", "!", "sure"}.isdisjoint(sentence.plain)
        # A text may chat first and come to the point later, or the other way round.
        parts = [self._moves.chances(part, self._encoder.vector[" ".join(part)]) for part in sentence.parts()]
        evidence = {}
        for (action, intent), chance in zip(intents.items(), chances, strict=True):
            foreign = topics - intent.words
            amounts = {
                "any action": 1,
                "intent": np.log(chance / chances.max() + _FLOOR) * max(likeness.values()),
                "like its wordings": likeness[action],
                "more like the partner's": max(partner - likeness[action], 0),
                "move": np.log(max(each @ intent.moves for each in (moves, *parts)) + _FLOOR),
                "like its move's phrases": phrases[intent.move],
                "opposite move": moves[_AGREE] * intent.moves[_REFUSE] + moves[_REFUSE] * intent.moves[_AGREE],
                "idle move": idle,
                "unexpected no": any(sentence.negated) and not intent.denies,
                "unexpected question": (sentence.plain[-1] == "?") * (1 - intent.asks),
                "foreign topic": bool(foreign) and foreign == topics,
                "missing topic": intent.move == _PROPOSE and bool(self._topics & intent.staples - topics),
                "new words": sum(novelty) / (len(novelty) + 1),
            }
            # "The bar is full" is a refusal, but not of the table that was asked for.
            mistaken = any(
                foreign & rival.words and rival.move == intent.move and likeness[other] > likeness[action]
                for other, rival in intents.items()
            )
            chatter = idle > 0.5 and phrases[IDLE].max() > likeness[action]
            unanswered = only_asks and not intent.asks and intent.move not in (_PROPOSE, _ASK)
            denied = sentence.negated[-1] and intent.positive
            evidence[action] = Evidence(amounts, mistaken or chatter or unanswered or denied)
        return evidence

    def names_stranger(self, sentence: Sentence, parameter: Parameter) -> bool:
        """Whether an unknown word looks like a value of this parameter, as "pizza" does beside pasta and soup."""
        values = self._value_vectors[parameter.values]
        unknown = [word for word in sentence.content[:_MOST_WORDS] if word not in self._known] if len(values) else []
        return any((values @ self._encoder.vector[word]).max() >= _ALIKE for word in unknown)

    def _encode_values(self, values: frozenset[str]) -> Vectors:
        cores = {core for value in values for core in self._parser.cores[value] if not read_quantity(core, 0)}
        return self._encoder.encode([" ".join(core) for core in sorted(cores)[:_MOST_VALUES]])
