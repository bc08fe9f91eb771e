"""Free text, taken apart: its words, the values that it names and what it denies."""

import random
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from ...domains import Domain
from ...domains.speaking.wording import Utterance, count_wordings, render
from ...planner.task import Act
from .mentions import FUNCTION_WORDS, Mention, Mentions, is_everyday_value, word_set
from .negation import clauses, negated, plainer
from .phrasebook import everyday_words
from .tokens import Speller, Token, tokenize

_WORDINGS = 6
"""How many of each template's wordings are learnt from."""
_CUTS = frozenset([*".,!?", "but", "so", "because", "however"])
_APPROVALS = word_set("fine good great ok perfect lovely nice ideal right works work suits suit free open available")
_AUXILIARIES = frozenset(["can", "could", "may", "would", "will", "shall", "do", "have"])
_ASKERS = frozenset(["i", "we", "you"])


class Sentence(NamedTuple):
    tokens: list[Token]
    negated: list[bool]
    """For each token."""
    mentions: list[Mention]
    plain: list[str]
    """The words, with one fixed value of each type standing in for the others, so that values do not sway intents."""
    neutral: list[str]
    """Likewise, but with "that" for each value that is no day, time or number, as the phrasebook has it."""
    content: list[str]
    """The words that are neither values nor function words."""

    def parts(self) -> list[list[str]]:
        """Its neutral words, cut at punctuation and conjunctions. Of many parts, only those at either end."""
        parts: list[list[str]] = [[]]
        for word in self.neutral:
            if word not in _CUTS or word == "?":
                parts[-1].append(word)
            if word in _CUTS:
                parts.append([])
        parts = [part for part in parts if part and part != ["?"]] or [self.neutral]
        return parts if len(parts) <= 4 else parts[:2] + parts[-2:]

    @property
    def is_question(self) -> bool:
        """Whether it is one question, with or without the question mark."""
        words = self.plain
        if not {".", "!"}.isdisjoint(words[:-1]):
            return False
        inverted = words[0] in _AUXILIARIES and not _ASKERS.isdisjoint(words[1:2])
        return words[-1] == "?" or inverted or (words[0] in ("is", "are", "does") and words[1:2] != ["not"])

    def concedes(self, mention: Mention) -> bool:
        """Whether it grants this value and objects to something else: "7 is fine, but not the bar"."""
        words = [token.word for token in self.tokens]
        clause = next(each for each in clauses(words) if mention.start in each)
        approved = words[clause[-1]] != "?" and not _APPROVALS.isdisjoint(words[clause.start : clause.stop])
        return approved and any(self.negated) and not self.negated[mention.start]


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
        own: Counter[str] = Counter()
        for role in (0, 1):
            for _, (text, spans) in wordings(domain, role):
                fixed = (each for each in tokenize(text) if not any(s.start <= each.start < s.end for s in spans))
                own.update(token.word for token in fixed)
        self._common = common = own + everyday_words()
        self._mentions = Mentions(domain, objects, own)
        self.cores = self._mentions.cores
        values = [word for cores in self.cores.values() for core in cores for word in core]
        self._speller = Speller(common, values, dictionary)
        self._types, self._words = vocabulary.objects, domain.words
        self._stand_ins = {
            self._types[name]: [word for word in cores[0] if word != "is"]  # A possessive is written out as "is".
            for name, cores in reversed(self.cores.items())
            if cores
        }

    def parse(self, text: str) -> Sentence:
        tokens = self._speller.mend(tokenize(text))
        words = [token.word for token in tokens]
        mentions = self._mentions.find(words)
        plain, neutral, rest = list(words), list(words), list(words)
        for start, end, values, doubtful in reversed(mentions):
            if not doubtful:
                del rest[start:end]
            if len(kinds := {self._types[value] for value in values}) == 1 and not doubtful:
                plain[start:end] = stand_in = self._stand_ins[kinds.pop()]
                if is_everyday_value(stand_in):
                    neutral[start:end] = stand_in
                else:
                    neutral[start - (start > 0 and words[start - 1] in ("a", "an", "the")) : end] = ["that"]
        content = list({self._singular(word): 0 for word in rest if word.isalpha() and word not in FUNCTION_WORDS})
        return Sentence(tokens, negated(words), mentions, plainer(plain), plainer(neutral), content)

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
