"""What each action sounds like, learnt from its templates and examples."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...domains import Domain
from ...domains.speaking.wording import Span
from ...planner.condition import bits
from ...planner.task import Act
from .arguments import Parameter, person_of
from .classifier import Scores
from .encoder import Encoder, Vectors
from .moves import IDLE, MOVES, PROPOSE, QUESTIONS, Moves, learn_moves
from .sentences import Parser, Sentence, wordings
from .synonyms import objects_of
from .tokens import wording

_Sample = tuple[Sentence, Sequence[Span]]

_OBJECTIONS = ("refuse", "insist", "leave")
_NAME_WEIGHT = 0.6
"""How much the name of an action tells about its move, where all its wordings together count 1."""


class Intent(NamedTuple):
    parameters: list[Parameter]
    sentences: list[Sentence]
    vectors: Vectors
    """[sentences, width]"""
    unusual: list[int]
    """The positions of the sentences that make its move only in this domain, as "I'll walk" refuses a lift."""
    words: frozenset[str]
    moves: Scores
    """How typical each move is of it, with 1 for the most typical."""
    move: int
    """The most typical."""
    answers: bool
    """Whether a mere question cannot mean it."""
    positive: bool
    """Whether a sentence that ends on a no cannot mean it."""


def learn_intents(domain: Domain, role: int, parser: Parser, encoder: Encoder) -> dict[str, Intent]:
    """By action. One whose wordings hold no words, such as a lone emoji, has no intent."""
    samples: dict[Act, list[_Sample]] = {}
    for act, (text, spans) in wordings(domain, role):
        if (sentence := parser.parse(text)).tokens:
            samples.setdefault(act, []).append((sentence, spans))
    said = [words for some in samples.values() for each, _ in some for words in (each.plain, each.neutral)]
    texts = sorted({wording(words) for words in (*said, *map(_name, samples))})
    vectors = dict(zip(texts, encoder.learn(texts), strict=True))
    return {act.name: _intent(domain, act, some, vectors, learn_moves(encoder)) for act, some in samples.items()}


def _name(act: Act) -> list[str]:
    return re.split("[-_]", act.name)


def _intent(domain: Domain, act: Act, samples: list[_Sample], vectors: dict[str, Vectors], moves: Moves) -> Intent:
    sentences = [sentence for sentence, _ in samples]
    parameters = _parameters(domain, act, samples)
    asks = any("?" in sentence.plain for sentence in sentences)
    *said, named = (
        moves.chances(words, vectors[wording(words)]) for words in (*(s.neutral for s in sentences), _name(act))
    )
    typical = np.mean(said, axis=0) + _NAME_WEIGHT * named
    # An act that must bring up a new value is likely an offer. One that brings up none and asks nothing is not.
    if any(parameter.required for parameter in parameters):
        typical[PROPOSE] *= 2
    elif not asks and all(parameter.given for parameter in parameters):
        typical[QUESTIONS] /= 2
    typical[IDLE] = 0
    typical /= typical.max()
    return Intent(
        parameters=parameters,
        sentences=sentences,
        vectors=np.array([vectors[wording(sentence.plain)] for sentence in sentences]),
        unusual=[at for at, chances in enumerate(said) if chances @ typical < 0.3],
        words=frozenset(word for sentence in sentences for word in sentence.content),
        moves=typical,
        move=int(typical.argmax()),
        answers=not asks and typical.argmax() not in QUESTIONS,
        positive=_is_positive(sentences, MOVES[typical.argmax()]),
    )


def _is_positive(sentences: list[Sentence], move: str) -> bool:
    objects = move in _OBJECTIONS or np.mean([any(sentence.negated) for sentence in sentences]) > 0.75
    return not objects and not any(sentence.negated[-1] for sentence in sentences)


def _parameters(domain: Domain, act: Act, samples: list[_Sample]) -> list[Parameter]:
    definition, given = domain.definition, _on_the_table(domain, act)
    parameters = []
    for (variable, kind), value in zip(definition.actions[act.name].parameters, act.args, strict=True):
        places = [place for sample in samples if (place := _place(sample, variable[1:]))]
        denied = sum(sentence.negated[start] for sentence, start, _ in places) / max(len(places), 1)
        persons = Counter(filter(None, (person_of(*place) for place in places)))
        parameters.append(
            Parameter(
                name=variable[1:],
                kind=str(kind),
                values=frozenset(map(str, definition.vocabulary.members(kind))),
                named=len(places) / len(samples),
                denied=denied,
                given=value in given,
                person=max(persons, key=persons.__getitem__, default=None),
            )
        )
    return parameters


def _on_the_table(domain: Domain, act: Act) -> set[str]:
    """The values about which the act needs a fact, or one of several facts, that earlier acts have made true."""
    task = domain.negotiation.task
    needs = task.operators[domain.negotiation.numbers[act]].precondition
    choices = [*(1 << fact for fact in bits(needs.true)), *(part.polarity()[1] for part in needs.unless)]
    given: set[str] = set()
    for facts in choices:
        if facts and facts & task.public & ~task.derived == facts:
            given |= set.intersection(*(objects_of(task.facts[fact]) for fact in bits(facts)))
    return given


def _place(sample: _Sample, param: str) -> tuple[Sentence, int, int] | None:
    """The tokens that first name a parameter."""
    sentence, spans = sample
    for span in spans:
        covered = [at for at, token in enumerate(sentence.tokens) if span.start <= token.start < span.end]
        if span.param == param and covered:
            return sentence, covered[0], covered[-1] + 1
    return None
