"""What each action sounds like, learnt from its templates and examples."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..domains import Domain
from ..planner.condition import bits
from ..planner.task import Act
from .arguments import Parameter, person_of
from .encoder import Encoder, Vectors
from .moves import IDLE, MOVES, Scores, learn_moves
from .sentences import Parser, Sentence, wordings
from .wording import Span

_Sample = tuple[Sentence, Sequence[Span]]

_OBJECTIONS = ("refuse", "insist", "leave")


class Intent(NamedTuple):
    parameters: list[Parameter]
    sentences: list[Sentence]
    vectors: Vectors
    """[sentences, width]"""
    words: frozenset[str]
    staples: frozenset[str]
    """The words that all its sentences hold."""
    moves: Scores
    """How typical each move is of it, with 1 for the most typical."""
    move: int
    """The most typical."""
    denies: float
    """The share of its sentences that hold a no."""
    asks: float
    """The share that hold a question."""

    @property
    def positive(self) -> bool:
        """Whether a sentence that ends on a no cannot mean it."""
        objects = MOVES[self.move] in _OBJECTIONS or self.denies > 0.75
        return not objects and not any(sentence.negated[-1] for sentence in self.sentences)


def learn_intents(domain: Domain, role: int, parser: Parser, encoder: Encoder) -> dict[str, Intent]:
    """By action. One whose wordings hold no words, such as a lone emoji, has no intent."""
    samples: dict[Act, list[_Sample]] = {}
    for act, (text, spans) in wordings(domain, role):
        if (sentence := parser.parse(text)).tokens:
            samples.setdefault(act, []).append((sentence, spans))
    return {act.name: _intent(domain, act, some, encoder) for act, some in samples.items()}


def _intent(domain: Domain, act: Act, samples: list[_Sample], encoder: Encoder) -> Intent:
    sentences = [sentence for sentence, _ in samples]
    vectors = encoder.encode([" ".join(sentence.plain) for sentence in sentences])
    chances = learn_moves(encoder).chances
    moves = np.mean([chances(each.plain, vector) for each, vector in zip(sentences, vectors, strict=True)], axis=0)
    moves[IDLE] = 0
    move = int(moves.argmax())
    return Intent(
        parameters=_parameters(domain, act, samples, objects=MOVES[move] in _OBJECTIONS),
        sentences=sentences,
        vectors=vectors,
        words=frozenset(word for sentence in sentences for word in sentence.content),
        staples=frozenset(sentences[0].content).intersection(*(sentence.content for sentence in sentences)),
        moves=moves / moves[move],
        move=move,
        denies=sum(any(sentence.negated) for sentence in sentences) / len(sentences),
        asks=sum("?" in sentence.plain for sentence in sentences) / len(sentences),
    )


def _parameters(domain: Domain, act: Act, samples: list[_Sample], *, objects: bool) -> list[Parameter]:
    definition, task = domain.definition, domain.negotiation.task
    # A value is on the table if the act needs a fact about it that earlier acts have made true.
    needs = next(operator.precondition.true for operator in task.operators if operator.act == act)
    given = {name for fact in bits(needs & task.public & ~task.derived) for name in task.facts[fact][1:-1].split()[1:]}
    counters = not given.issuperset(act.args)
    parameters = []
    for (variable, kind), value in zip(definition.actions[act.name].parameters, act.args, strict=True):
        places = [place for sample in samples if (place := _place(sample, variable[1:]))]
        denied = sum(sentence.negated[start] for sentence, start, _ in places) / max(len(places), 1)
        persons = Counter(filter(None, (person_of(*place) for place in places)))
        parameters.append(
            Parameter(
                name=variable[1:],
                values=frozenset(map(str, definition.vocabulary.members(kind))),
                named=len(places) / len(samples),
                denied=denied,
                deniable=denied > 0 or (value in given and (objects or counters)),
                given=value in given,
                person=max(persons, key=persons.__getitem__, default=None),
            )
        )
    return parameters


def _place(sample: _Sample, param: str) -> tuple[Sentence, int, int] | None:
    """The tokens that first name a parameter."""
    sentence, spans = sample
    for span in spans:
        covered = [at for at, token in enumerate(sentence.tokens) if span.start <= token.start < span.end]
        if span.param == param and covered:
            return sentence, covered[0], covered[-1] + 1
    return None
