"""Which of an action's acts a sentence's values point to."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ...planner.task import Act
from .mentions import Mention
from .negation import clauses
from .sentences import Sentence

_REPLACED = (("instead", "of"), ("rather", "than"), ("down", "from"), ("up", "from"), ("than",), ("not",))
_PERSONS = dict.fromkeys(["i", "me", "mine", "we", "us"], "me") | dict.fromkeys(["you", "yours"], "you")


class Parameter(NamedTuple):
    """What an action's templates and examples show about one parameter."""

    name: str
    kind: str
    values: frozenset[str]
    named: float
    """The share of wordings that name it."""
    denied: float
    """The share of those in which its clause says no."""
    given: bool
    """Whether its value is already on the table when the action is said, like the day that one accepts."""
    person: str | None
    """Whose the value is, if the wordings agree: see `person_of`."""

    @property
    def deniable(self) -> bool:
        """Whether it may stand in a clause that says no."""
        return self.given or self.denied > 0

    @property
    def required(self) -> bool:
        """An offer has to name its value, even where the state leaves just one. An answer need not."""
        return self.named == 1 and not self.given


class Binding(NamedTuple):
    acts: list[Act]
    """The acts that fit best. None does if the sentence names a conflicting value."""
    named: dict[int, list[Mention]]
    """For the first of them, by the parameter's position."""
    strays: list[Mention]
    """Those of types that the action does not take."""


class Table(NamedTuple):
    """The values in a state's allowed acts."""

    given: set[str]
    """Those that are on the table."""
    open: set[str]
    """The others, which the speaker may bring up."""
    excluded: set[str]
    """The values that are of the same types as those on the table, but are in no allowed act."""


def set_table(actions: Iterable[tuple[Sequence[Parameter], Sequence[Act]]]) -> Table:
    given, new, alike = set(), set(), set()
    for parameters, acts in actions:
        for position, parameter in enumerate(parameters):
            (given if parameter.given else new).update(act.args[position] for act in acts)
            alike |= parameter.values if parameter.given else set()
    return Table(given, new - given, alike - given - new)


def bind(sentence: Sentence, parameters: Sequence[Parameter], acts: Sequence[Act], table: Table) -> Binding:
    """Each mention must name an argument of the act, be an aside, or be of a type that the action does not take."""
    relevant = [
        mention
        for mention in sentence.mentions
        if any(not mention.values or mention.values & parameter.values for parameter in parameters)
    ]
    strays = [mention for mention in sentence.mentions if mention not in relevant and not mention.doubtful]
    best = Binding([], {}, strays)
    if parameters and any(mention.values <= table.excluded for mention in strays):
        return best
    relevant.sort(key=lambda mention: len(mention.values))
    asides = {mention for mention in relevant if _is_aside(sentence, mention, table.given)}
    for act in acts:
        named: dict[int, list[Mention]] = {}
        left = []
        for mention in relevant:
            denied = sentence.negated[mention.start]
            places = [
                position
                for position, parameter in enumerate(parameters)
                if act.args[position] in mention.values and (parameter.deniable or not denied)
            ]
            if places and not (mention.doubtful and all(position in named for position in places)):
                named.setdefault(min(places, key=named.__contains__), []).append(mention)
            elif not mention.doubtful:
                left.append(mention)
        explained = all(mention in asides and _is_overruled(mention, parameters, named) for mention in left)
        if explained and not _is_swapped(sentence, parameters, named):
            if not best.acts or _weight(named) > _weight(best.named):
                best = Binding([act], named, strays)
            elif _weight(named) == _weight(best.named):
                best.acts.append(act)
    return best


def person_of(sentence: Sentence, start: int, end: int) -> str | None:
    """Whether these words go with "me" or with "you", as in "I take the ice" and "the ice for you"."""
    words = [token.word for token in sentence.tokens]
    if end + 1 < len(words) and words[end] in ("for", "is") and words[end + 1] in _PERSONS:
        return _PERSONS[words[end + 1]]
    return next((_PERSONS[word] for word in reversed(words[max(start - 4, 0) : start]) if word in _PERSONS), None)


def _is_swapped(sentence: Sentence, parameters: Sequence[Parameter], named: dict[int, list[Mention]]) -> bool:
    """Whether two values have changed hands."""
    persons = {(parameters[at].person, person_of(sentence, *mentions[0][:2])) for at, mentions in named.items()}
    return {("me", "you"), ("you", "me")} <= persons


def _weight(named: dict[int, list[Mention]]) -> tuple[int, int]:
    return sum(not all(each.doubtful for each in mentions) for mentions in named.values()), len(named)


def _is_aside(sentence: Sentence, mention: Mention, given: Collection[str]) -> bool:
    """Whether the value is not the sentence's point, like 80 in "80 is too much" or "80? I'll give you 50"."""
    words = [token.word for token in sentence.tokens]
    if sentence.negated[mention.start]:
        return True
    before = tuple(word for word in words[: mention.start] if word not in ("the", "a", "at", "on", "your", "my"))
    if any(before[-len(cue) :] == cue for cue in _REPLACED):
        return True
    clause = next(each for each in clauses(words) if mention.start in each)
    return not mention.values.isdisjoint(given) and sentence.mentions[-1].start >= clause.stop


def _is_overruled(mention: Mention, parameters: Sequence[Parameter], named: Collection[int]) -> bool:
    """Whether the sentence names another value of the same type."""
    return any(not mention.values or mention.values & parameters[position].values for position in named)
