"""How well a text fits each move that is allowed."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..heard import NOT_ALLOWED, NOT_ON_OFFER, Allowed, Unclear
from .binding import Binding, Choices, Named, changes_hands
from .flaws import conflicts, missing_value, not_on_offer
from .moves import COURTESIES, Move
from .network import load_network
from .parsing import Parsed, singular
from .profiles import Profile, Stance, stance_chances
from .stance import strongest
from .support import SUPPORT, Case
from .values import Values

ENOUGH = 0.5
"""The support that any move needs."""
ENOUGH_FOR_YES = 0.6
ENOUGH_TO_PAY = 0.75
"""What a yes needs that closes a deal at a price."""

LATEST = ""
"""No family has this name."""

_SAME_WORDING = 0.9
_SAME_WORDS = 0.995
"""A text whose vector has these cosines with a wording's says the same, or says it in the same words."""
_SYNONYMS = 0.55
"""Words whose vectors have this cosine mean much the same."""
_IN_PLACE_OF_VALUE = re.compile(
    r"^(?:the |a )?([a-z]+) (?:sounds|is|works|would)\b|\b(?:take|have|booked|reserved) (?:the |a |some )([a-z]+)$"
)
_OPPOSITES = {Stance.YES: Stance.NO, Stance.NO: Stance.YES}

_Agreed = Mapping[str, Collection[str]]


class Candidate(NamedTuple):
    profile: Profile
    binding: Binding
    support: float
    """From 0 to 1, how surely the text does what the action does."""
    score: float
    """The support, with what else speaks for this action rather than another."""
    strays: bool
    """Whether the text also names a value that this move has no place for."""
    flaw: Unclear | None = None
    """Why it cannot be taken as it stands."""
    broke: str | None = None

    @property
    def act(self) -> Act:
        return self.binding.acts[0]


class Weigher:
    """For one role."""

    def __init__(self, values: Values, profiles: Mapping[str, Profile]) -> None:
        self.values, self.profiles = values, profiles
        self._choices: dict[int, Choices] = {}
        self._vectors = Memo(load_network().encoder.word_vector, 1 << 13)
        self._nearest = Memo(self._nearest_words)
        self._words = {word for each in profiles.values() for word in each.words}
        self._matters = {word for each in profiles.values() for word, weight in each.words.items() if weight > 0.3}

    def choices(self, acts: Sequence[Act]) -> Choices:
        """Each entry holds its acts, so that their id is not reused."""
        if id(acts) not in self._choices:
            if len(self._choices) > 500:
                self._choices = {}
            self._choices[id(acts)] = Choices(acts)
        return self._choices[id(acts)]

    def _nearest_words(self, word: str) -> dict[str, float]:
        """The role's words that are like this one, with how alike."""
        if word in self._words:
            return {word: 1.0}
        cosines = ((other, float(self._vectors[word] @ self._vectors[other])) for other in sorted(self._words))
        return {other: cosine for other, cosine in cosines if cosine >= _SYNONYMS}

    def weigh(
        self, parsed: Parsed, named: Sequence[Named], allowed: Allowed, agreed: _Agreed, least: float | None = None
    ) -> list[Candidate]:
        """The allowed actions that the text has enough support for, or else the `least` given, best first."""
        chances = stance_chances(parsed.clauses)
        like = {other: cosine for word in parsed.content for other, cosine in self._nearest[word].items()}
        found = []
        for name, acts in allowed.items():
            if not acts or not (profile := self.profiles.get(name)):
                continue
            binding = self.choices(acts).bind(parsed, named, profile.parameters)
            wrong = [
                each for each in conflicts(profile, binding, agreed) if not self._may_be_agreed(each, profile, agreed)
            ]
            likeness = float((profile.vectors @ parsed.vector).max())
            overlap = min(1.5, sum(cosine * profile.words.get(word, 0) for word, cosine in like.items()))
            case = Case(
                parsed,
                chances,
                profile,
                binding,
                _on_topic(profile, like, likeness, overlap),
                bool(wrong),
                self._pays(profile),
                self._matters,
            )
            stance, support = _support(case, likeness)
            if echo := _echo(profile, binding, agreed):
                support *= 0.3 if echo.clause.cut.asks else 0.55
            if support >= (least or _enough(case, stance)):
                score = support + 0.5 * likeness + 0.15 * overlap + _for_values(profile, binding, stance, agreed)
                score -= 0.3 * (
                    not (stance in _OPPOSITES and len(profile.stances) == 1)
                    and bool(profile.musts)
                    and profile.musts.isdisjoint(like)
                )
                candidate = Candidate(profile, binding, support, score, bool(wrong))
                if flaw := missing_value(parsed, profile, binding, wrong):
                    found.append(candidate._replace(flaw=flaw))
                elif wrong:
                    found.append(self._in_conflict(parsed, candidate, stance, wrong[0], agreed))
                else:
                    found.append(candidate._replace(flaw=self._other_matter(case, stance, like, allowed)))
        return sorted(found, key=lambda each: -each.score)

    def _may_be_agreed(self, named: Named, profile: Profile, agreed: _Agreed) -> bool:
        """Whether a bare number that was taken for something else is the agreed time: "I have you down for 9"."""
        quantity = named.mention.quantity
        if (
            not quantity
            or quantity.kind != "number"
            or any(each.family in named.mention.families for each in profile.parameters)
        ):
            return False
        times = (name for name, senses in self.values.senses.items() if "time" in senses)
        return any(
            quantity.minutes & self.values.minutes.get(value, set()) for name in times for value in agreed.get(name, ())
        )

    def _pays(self, profile: Profile) -> bool:
        return profile.closes and any("money" in self.values.senses.get(each.family, ()) for each in profile.parameters)

    def _in_conflict(self, parsed: Parsed, move: Candidate, stance: Stance, named: Named, agreed: _Agreed) -> Candidate:
        """A no may go on to name something else. A report that names the wrong value is a violation."""
        if stance in (Stance.NO, Stance.LEAVE, Stance.ASK) and not named.denied:
            return move._replace(score=move.score - 0.35)
        mention, family = named.mention, self.values.family
        right = [value for value in move.act.args if family[value] in mention.families]
        right = right or [value for name in sorted(mention.families) for value in sorted(agreed.get(name, ()))]
        sentence = [each for each in parsed.clauses if each.cut.sentence == named.clause.cut.sentence]
        reports = stance == Stance.YES and strongest(sentence, Move.DONE) > 0.7
        reports |= stance == Stance.CLOSE and named.clause.move == Move.BYE
        is_unknown_day = not mention.values and mention.quantity and mention.quantity.date
        if reports and len(right) == 1 and not (mention.doubtful or named.denied or is_unknown_day):
            return move._replace(broke=f"({family[right[0]]} {right[0]})")
        return move._replace(flaw=not_on_offer(parsed, named), score=move.score - 0.2)

    def _other_matter(self, case: Case, stance: Stance, like: Collection[str], allowed: Allowed) -> Unclear | None:
        """Why the text is about something else than the action, if it is."""
        if changes_hands(case.parsed, case.binding, case.profile.parameters):
            return Unclear(NOT_ON_OFFER, "That is the other way round from what was offered.")
        if stance == Stance.YES and (word := self._unknown_value(case)):
            return Unclear(NOT_ON_OFFER, f'"{word}" is not on offer at this point.')
        if stance in _OPPOSITES and case.profile.keys.isdisjoint(like):
            near = {word for name, each in self.profiles.items() if allowed.get(name) for word in each.words}
            topics = {word for each in self.profiles.values() if each.stance == stance for word in each.topics}
            if word := next((word for word in case.parsed.content if word in topics - near), None):
                return Unclear(NOT_ALLOWED, f'"{word}" is not what is being talked about now.')
        return None

    def _unknown_value(self, case: Case) -> str | None:
        """An unknown word that stands where the act's value should: "pizza sounds great", when pasta was offered."""
        parameters = enumerate(case.profile.parameters)
        if all(at in case.binding.named or each.family in self.values.senses for at, each in parameters):
            return None
        everyday = load_network().everyday
        for clause in case.parsed.clauses:
            if clause.chance(Move.YES, Move.DONE) > 0.5 and (
                match := _IN_PLACE_OF_VALUE.search(" ".join(clause.words))
            ):
                word = match[1] or match[2]
                is_known = everyday.get(word, 0) + everyday.get(singular(word), 0) > 2 or singular(word) in self._words
                if not is_known and word not in self.values.vocabulary:
                    return word
        return None


def _enough(case: Case, stance: Stance) -> float:
    return ENOUGH_TO_PAY if case.pays else ENOUGH_FOR_YES if stance == Stance.YES or case.profile.closes else ENOUGH


def _on_topic(profile: Profile, like: Collection[str], likeness: float, overlap: float) -> float:
    """From the role's words that are `like` the text's, the nearest wording's cosine, and the words they share."""
    if not profile.keys.isdisjoint(like):
        return 1.0
    if profile.keys:
        return min(0.8, max(0.0, likeness - 0.35 + 0.7 * overlap))
    return min(1.0, max(0.0, (likeness - 0.25) / 0.4 + 0.5 * overlap))


def _support(case: Case, likeness: float) -> tuple[Stance, float]:
    """The stance in which the text best fits the action, and how well."""
    profile = case.profile
    supports = {stance: weight * SUPPORT[stance](case) for stance, weight in profile.stances.items()}
    stance = max(supports, key=supports.__getitem__)
    if (
        case.on_topic == 1
        and profile.keys
        and not (profile.parameters or profile.closes or profile.stance == Stance.NO)
    ):
        # To bring up the matter of an action that has no values is to make it: "I'm a gold member".
        in_earnest = case.some(
            Move.INFORM, Move.PROPOSE, Move.HAVE, Move.CONDITION, Move.DONE, Move.YES, *profile.usual & {Move.CHAT}
        )
        supports[stance] = max(supports[stance], 0.7 * in_earnest * case.not_held_back)
    opposite = case.chances[_OPPOSITES[profile.stance]] if profile.stance in _OPPOSITES else None
    is_usual = all(each.move in (*profile.usual, *COURTESIES) for each in case.parsed.clauses)
    needed = _SAME_WORDING
    if opposite is not None:  # One word can turn a yes into a no, and it hardly moves the vector.
        is_doubtful = (
            opposite > 0.3 or case.chances[profile.stance] < 0.15 or case.parsed.substance[-1].cut.asks or case.pays
        )
        needed = _SAME_WORDS if is_doubtful else needed + 0.03
    return stance, max(supports[stance], likeness if is_usual and likeness >= needed else 0.0)


def _echo(profile: Profile, binding: Binding, agreed: _Agreed) -> Named | None:
    """The value that an action would propose, if it is just the one that the partner has offered."""
    chosen = [each for at, each in binding.named.items() if not profile.parameters[at].given]
    latest = agreed.get(LATEST, ())
    return chosen[0] if len(chosen) == len(latest) == 1 and not chosen[0].mention.values.isdisjoint(latest) else None


def _for_values(profile: Profile, binding: Binding, stance: Stance, agreed: _Agreed) -> float:
    """An action scores for each value that it takes up. Of several ways to say no, the one that denies it does."""
    named = [(profile.parameters[at], each) for at, each in binding.named.items() if not each.mention.doubtful]
    score = 0.05 * binding.fit + 0.3 * sum(not p.given for p, _ in named) * (not _echo(profile, binding, agreed))
    if stance == Stance.NO:
        score += sum((0.15 if each.denied else -0.1) * parameter.named for parameter, each in named)
        about = [value for each, value in zip(profile.parameters, binding.acts[0].args, strict=True) if each.named]
        is_bare = not any(each.denied for each in (*binding.named.values(), *binding.left))
        score += 0.12 * (is_bare and any(value in agreed.get(LATEST, ()) for value in about))  # No to the latest.
    return score
