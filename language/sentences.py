"""Free text, taken apart: its words, the values that it names and what it denies."""

import random
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from ..domains import Domain
from ..planner.task import Act
from .mentions import FUNCTION_WORDS, Mention, Mentions
from .negation import clauses, negated, plainer
from .phrasebook import PHRASEBOOK
from .tokens import Speller, Token, tokenize
from .wording import Utterance, count_wordings, render

_WORDINGS = 6
"""How many of each template's wordings are learnt from."""


class Sentence(NamedTuple):
    tokens: list[Token]
    negated: list[bool]
    """For each token."""
    mentions: list[Mention]
    plain: list[str]
    """The words, with one fixed value of each type standing in for the others, so that values do not sway intents."""
    content: list[str]
    """The words that are neither values nor function words."""

    def parts(self) -> list[list[str]]:
        """The first and the last of its plain words' sentences, if it has several."""
        ends = [at + 1 for at, word in enumerate(self.plain[:-1]) if word in (".", "!", "?", "so")]
        return [self.plain[: ends[0]], self.plain[ends[-1] :]] if ends else []

    def concedes(self, mention: Mention) -> bool:
        """Whether it grants this value and objects to something else: "7 is fine, but not the bar"."""
        words = [token.word for token in self.tokens]
        clause = next(each for each in clauses(words) if mention.start in each)
        stated = words[clause[-1]] != "?" and clause.stop - mention.end > 1
        return stated and any(self.negated) and not self.negated[mention.start]


def wordings(domain: Domain, role: int) -> Iterator[tuple[Act, Utterance]]:
    """Some wordings of each of a role's templates and examples."""
    script, operators = domain.scripts[role], domain.negotiation.task.operators
    said = (operators[number].act for number in domain.negotiation.roles[role].operators)
    # One act stands for each action. Its arguments differ if they can, so that each tells its parameter.
    acts = {act.name: act for act in sorted(said, key=lambda act: len(set(act.args)) == len(act.args))}
    for action, act in acts.items():
        words = [domain.words[arg][:1] for arg in act.args]
        for template in (*script.says[action], *script.examples.get(action, ())):
            count, rng = count_wordings(template, words), random.Random(0)
            drawn = {0, count - 1, *(rng.randrange(count) for _ in range(_WORDINGS - 2))}
            for number in range(count) if count <= _WORDINGS else sorted(drawn):
                yield act, render(template, act.args, words, number)


class Parser:
    def __init__(self, domain: Domain, dictionary: Container[str]) -> None:
        vocabulary = domain.definition.vocabulary
        actions = [domain.definition.actions[action] for script in domain.scripts for action in script.says]
        kinds = dict.fromkeys(kind for action in actions for _, kind in action.parameters)
        objects = dict.fromkeys(str(name) for kind in kinds for name in vocabulary.members(kind))
        common = Counter(token.word for some in PHRASEBOOK.values() for text in some for token in tokenize(text))
        for role in (0, 1):
            for _, (text, spans) in wordings(domain, role):
                fixed = (each for each in tokenize(text) if not any(s.start <= each.start < s.end for s in spans))
                common.update(token.word for token in fixed)
        self._common = common
        self._mentions = Mentions(domain, objects, common)
        self.cores = self._mentions.cores
        values = [word for cores in self.cores.values() for core in cores for word in core]
        self._speller = Speller(common, values, dictionary)
        self._types, self._words = vocabulary.objects, domain.words
        self._stand_ins = {self._types[name]: cores[0] for name, cores in reversed(self.cores.items()) if cores}

    def parse(self, text: str) -> Sentence:
        tokens = self._speller.mend(tokenize(text))
        words = [token.word for token in tokens]
        mentions = self._mentions.find(words)
        plain, rest = list(words), list(words)
        for start, end, values, doubtful in reversed(mentions):
            del rest[start:end]
            if len(kinds := {self._types[value] for value in values}) == 1 and not doubtful:
                plain[start:end] = self._stand_ins[kinds.pop()]
        content = list({self._singular(word): 0 for word in rest if word.isalpha() and word not in FUNCTION_WORDS})
        return Sentence(tokens, negated(words), mentions, plainer(plain), content)

    def _singular(self, word: str) -> str:
        return word[:-1] if word.endswith("s") and word[:-1] in self._common and len(word) > 3 else word

    def place(self, sentence: Sentence, mention: Mention, value: str) -> tuple[int, int]:
        """A mention's offsets. It takes in "by the" of "by the window" where the domain's words for it do."""
        start, tokens = mention.start, sentence.tokens
        for way in self._words[value]:
            words = [token.word for token in tokenize(way)]
            if words and words == [token.word for token in tokens[: mention.end][-len(words) :]]:
                start = min(start, mention.end - len(words))
        return tokens[start].start, tokens[mention.end - 1].end
