"""How far a sentence sounds like each of a role's actions, whatever the state."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ...domains import Domain
from ...runtime.memo import Memo
from .arguments import Parameter
from .classifier import Classifier, Scores
from .encoder import Encoder, Vectors
from .intents import Intent, learn_intents
from .moves import AGREE, IDLE, PROPOSE, QUESTIONS, REFUSE, learn_moves
from .phrasebook import RARE, everyday_words
from .quantities import read_quantity
from .sentences import Parser, Sentence
from .tokens import wording

_FLOOR = 0.02
"""Added to a probability before its logarithm is taken, so that no single classifier decides alone."""
_ALIKE = 0.5
"""Words whose vectors have at least this cosine name things of one kind."""
_SAME = 0.7
"""And with this one, the same thing."""
_TAUGHT = 0.6
"""Sentences with at least this cosine say much the same."""
_LONG = 16
"""A longer sentence is less like any one wording, which is allowed for up to this many familiar words."""
_MOST_WORDS = 40
_MOST_VALUES = 200


class Evidence(NamedTuple):
    amounts: dict[str, float]
    likeness: float
    """The cosine of the action's nearest wording."""
    doubted: bool
    """Whether the sentence must not be read as this action, however well it scores."""


class _Manner(NamedTuple):
    """Which everyday moves a sentence makes. It may chat first and come to the point later, or the other way round."""

    whole: Scores
    """The probability of each move."""
    parts: Scores
    """[parts, moves]"""
    likeness: Vectors
    """For each move, the cosine of its nearest phrase to the whole."""
    part_likeness: Vectors
    """And to the nearest part."""

    def taught(self, move: int, cosine: float) -> "_Manner":
        """Small talk counts as this move if it is near enough to an unusual wording of it."""
        if cosine < max(_TAUGHT, self.likeness[IDLE]):
            return self
        shift = np.eye(len(self.whole))
        shift[IDLE] = shift[move]
        nearest = cosine * shift[move].astype(np.float32)
        likeness = (np.maximum(each, nearest) for each in (self.likeness, self.part_likeness))
        return _Manner(self.whole @ shift, self.parts @ shift, *likeness)


class Listener:
    def __init__(self, domain: Domain, parser: Parser, encoder: Encoder) -> None:
        self._parser, self._encoder, self._moves = parser, encoder, learn_moves(encoder)
        self.intents = [learn_intents(domain, role, parser, encoder) for role in (0, 1)]
        """By role and action."""
        first, second = ({word for intent in each.values() for word in intent.words} for each in self.intents)
        users = Counter(word for each in self.intents for intent in each.values() for word in intent.words)
        most = max(3, sum(map(len, self.intents)) // 6)
        self._topics = {word for word in first & second if users[word] <= most and everyday_words()[word] <= RARE}
        """What both roles talk about in a few actions, though it is no object: the bar, a lock."""
        self._known = self._moves.words | first | second
        self._classifiers = Memo(self._classifier)
        self._value_vectors = Memo(self._encode_values)

    def _classifier(self, role: int) -> Classifier:
        intents = self.intents[role].values()
        sentences = [sentence.plain for intent in intents for sentence in intent.sentences]
        labels = [label for label, intent in enumerate(intents) for _ in intent.sentences]
        return Classifier(sentences, np.vstack([intent.vectors for intent in intents]), labels)

    def weigh(self, role: int, sentence: Sentence) -> dict[str, Evidence]:
        intents, vector = self.intents[role], self._encoder.vector[wording(sentence.plain)]
        familiar = sum(map(str.isalpha, self._known & {*sentence.plain, *sentence.content})) + len(sentence.mentions)
        if not intents or not familiar:
            return {}
        manner, chances = self._manner(sentence), self._classifiers[role].chances(sentence.plain, vector)
        cosines = {action: intent.vectors @ vector for action, intent in intents.items()}
        partner = max(((intent.vectors @ vector).max() for intent in self.intents[1 - role].values()), default=0)
        topics = self._topics.intersection(sentence.content)
        # "Fine, where do I pay?" answers before it asks. "Could we come at six?" does not.
        only_asks = sentence.is_question and manner.parts[:-1, [AGREE, REFUSE]].max(initial=0) < 0.6
        evidence = {}
        for (action, intent), chance in zip(intents.items(), chances, strict=True):
            likeness = cosines[action].max()
            # A no after a question may be its reason: "Could you come at eight? We're full until then."
            denied = (
                sentence.negated[-1] and intent.positive and not (intent.move == PROPOSE and "?" in sentence.plain[:-1])
            )
            taught = manner.taught(intent.move, cosines[action][intent.unusual].max(initial=0))
            amounts = _weigh_moves(taught, intent) | {
                "intent": np.log(chance + _FLOOR),
                "like its wordings": cosines[action].mean(),
                "more like the partner's": max(partner - likeness, 0),
                "its topic": bool(topics & intent.words),
                "another topic": bool(topics) and not topics & intent.words,
                "ends on a no": denied,
                "length": np.log(min(familiar, _LONG)),
            }
            # "The bar is full" is a refusal, but not of the table that was asked for.
            mistaken = any(
                (topics - intent.words) & rival.words and rival.move == intent.move and cosines[other].max() > likeness
                for other, rival in intents.items()
            )
            evidence[action] = Evidence(amounts, likeness, mistaken or denied or (only_asks and intent.answers))
        return evidence

    def _manner(self, sentence: Sentence) -> _Manner:
        said = [(words, self._encoder.vector[wording(words)]) for words in (sentence.neutral, *sentence.parts())]
        chances = np.array([self._moves.chances(words, vector) for words, vector in said])
        likeness = np.array([self._moves.likeness(vector) for _, vector in said])
        return _Manner(chances[0], chances[1:], likeness[0], likeness[1:].max(axis=0))

    def names_stranger(self, sentence: Sentence, parameter: Parameter) -> bool:
        """Whether an unknown word looks like a value of this parameter, as "pizza" does beside pasta and soup."""
        values, vector = self._value_vectors[parameter.values], self._encoder.vector
        unknown = [word for word in sentence.content[:_MOST_WORDS] if word not in self._known] if len(values) else []
        alike = (word for word in unknown if (values @ vector[word]).max() >= _ALIKE)
        return any(vector[word] @ vector[parameter.kind] < _SAME for word in alike)

    def _encode_values(self, values: frozenset[str]) -> Vectors:
        cores = {core for value in values for core in self._parser.cores[value] if not read_quantity(core, 0)}
        return self._encoder.encode([" ".join(core) for core in sorted(cores)[:_MOST_VALUES]])


def _weigh_moves(manner: _Manner, intent: Intent) -> dict[str, Any]:
    typical = intent.moves
    opposite = np.zeros_like(typical)
    opposite[[AGREE, REFUSE]] = typical[[REFUSE, AGREE]] * (1 - typical[[AGREE, REFUSE]])
    return {
        "any action": 1,
        "an agreement": typical[AGREE],
        "a refusal": typical[REFUSE],
        "a proposal": typical[PROPOSE],
        "move": np.log(manner.whole @ typical + _FLOOR),
        "last part's move": np.log(manner.parts[-1] @ typical + _FLOOR),
        "opposite move": (manner.parts @ opposite).max(),
        "unexpected question": manner.whole[QUESTIONS].sum() * (1 - typical[QUESTIONS].max()),
        "like its move's phrases": manner.likeness[intent.move],
        "part like its move's phrases": manner.part_likeness[intent.move],
        "idle": manner.whole[IDLE],
        "idle throughout": manner.parts[:, IDLE].min(),
        "like idle phrases": manner.likeness[IDLE],
    }
