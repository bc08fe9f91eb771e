"""A text's words, cut into clauses and made ready for the network."""

from collections.abc import Sequence
from typing import NamedTuple

from .quantities import Quantity
from .tokens import word_set

THING = "x"
"""What the network sees in place of a value's words, so that "the full day" does not sound like a refusal."""

_STOPS = word_set(". ! ?")
_LINKS = word_set("but so and because although though however since then")
_CONTRASTS = word_set("but however although though except")
_OPENERS = word_set("but because although however unless provided providing assuming except")
_BEFORE_IF = word_set("wondering wonder see check know ask mind what ok sure as even only out me us and tell confirm")
_SUBJECTS = word_set("i we it that there you how what let")
_NEW_SUBJECTS = word_set("they their your its will")
_ADDRESSES = word_set("sir madam ma am miss mate my good dear friend buddy pal man boss love neighbour neighbor please")
_TERMS = word_set("condition understanding proviso assumption")
_VERBS = word_set("am is are will would can could have do need want about works sounds")
_QUESTIONS = {(verb, who) for verb in word_set("can could would shall may do") for who in ("i", "we", "you")}
_QUESTIONS |= {("is", "there"), ("how", "about"), ("what", "about"), ("let", "me"), ("let", "us"), ("see", "you")}
_BEFORE_SUBORDINATE = word_set(
    """think believe suppose sure that than like if way something say afraid guess hope wish know as what when where
    how why which who whether unless provided assuming once until before after not to all time times day mean said
    confirm much many else anything nothing everything best most least only one understand see of for with is do
    can could would will shall should may does did have are was were i we you it providing while thing price"""
)
_INTERJECTIONS = word_set(
    "yes no ok sorry sure great perfect thanks hi hello hey fine deal well hmm cool unfortunately"
)
_BOUND = {
    "no": word_set(
        "i we it this that find change book try not thanks thank sorry make too how what can just please the"
    ),
    "thanks": word_set("i we it that bye goodbye see"),
    "deal": word_set("i we it thanks as if only but provided"),
    "well": word_set("i we that how"),
}
"""What must follow each of these for it to stand alone."""
_AFTER_INTERJECTION = word_set("for to about with by then thing enough please there of indeed sir madam choice news")


class Cut(NamedTuple):
    """Words `start` to `end` of a text are a clause."""

    start: int
    end: int
    sentence: int
    """The number of its sentence."""
    contrasts: bool
    """Whether "but" or the like comes before it in its sentence."""
    asks: bool
    """Whether it ends with a question mark."""


def split(words: Sequence[str], whole: Sequence[tuple[int, int]] = ()) -> list[Cut]:
    """Cuts at punctuation, at conjunctions, and at a new subject where both are missing. Never inside `whole` spans."""
    inside = {at for start, end in whole for at in range(start + 1, end)}
    named = inside | {start for start, _ in whole}
    cuts: list[Cut] = []
    start, sentence, contrasts = 0, 0, False
    for at, word in enumerate([*words, "."]):
        is_mark = (word in _STOPS or word == ",") and at not in inside
        if at > start and (is_mark or (at not in inside and _opens(words, start, at, at in named))):
            # In "At 7, sir?" the question mark is the first clause's.
            is_tail = bool(cuts) and cuts[-1].sentence == sentence and _ADDRESSES.issuperset(words[start:at])
            if word == "?" and is_tail:
                cuts[-1] = cuts[-1]._replace(asks=True)
            cuts.append(Cut(start, at, sentence, contrasts, word == "?" and not is_tail))
            start = at
        is_link = at == start and at not in named and word in _LINKS and words[at : at + 2] != ["so", "long"]
        contrasts |= at == start and word in _CONTRASTS
        if is_mark or is_link:
            start = at + 1
        if is_mark and word in _STOPS:
            sentence, contrasts = sentence + 1, False
    return cuts


def _opens(words: Sequence[str], start: int, at: int, is_value: bool) -> bool:
    """Whether a new clause starts at this word, where the present one began at `start`."""
    before, word = words[at - 1], words[at]
    after, third = [*words[at + 1 : at + 3], "", ""][:2]
    if at == start + 1 and before in _INTERJECTIONS:
        if word == "not" and before == "unfortunately":
            return False
        if before in _BOUND:
            return word in _BOUND[before] or word[0].isdigit() or word == "$"
        if before in ("great", "perfect", "fine", "cool"):
            return word in _SUBJECTS or word in ("thanks", "thank", "see", "please", "can")
        return word not in _AFTER_INTERJECTION or (word == "there" and after in _VERBS)
    if is_value:
        return False
    if word in _OPENERS:
        return not before.startswith(("any", "no", "every")) or before == "no"
    if (
        (word, after) == ("only", "if")
        or (after, third) == ("long", "as")
        or (word == "on" and {after, third} & _TERMS)
    ):
        return True
    if word == "if":
        return before not in _BEFORE_IF or (before == "ok" and words[start] not in ("is", "would"))
    if word in ("and", "so"):
        return after in _SUBJECTS or after in _NEW_SUBJECTS or (after, third) in _QUESTIONS
    if word in ("thanks", "bye", "goodbye") or (word, after) == ("thank", "you"):
        return before not in ("no", "many", "good", "bye", "to", "i", "not")
    starts = (word in _SUBJECTS and word != "you" and after in _VERBS) or (word, after) in _QUESTIONS
    is_relative = word == "that" and at > start + 2 and before not in _INTERJECTIONS
    is_bound = before in _BEFORE_SUBORDINATE or before.endswith("est")
    return starts and not is_bound and not is_relative and (word != "i" or at <= start + 4)


def stand_in(quantity: Quantity, words: Sequence[str]) -> tuple[str, ...]:
    """What the network sees in place of a quantity: one of its kind and rough size."""
    number = quantity.number or 0
    if quantity.kind == "number":
        is_small = number <= 24 or (bool(quantity.minutes) and not words[quantity.start].isdigit())
        size = "one" if words[quantity.start] == "one" and number == 1 else "6" if is_small else "40"
        return ("4", ".", "5") if number % 1 else ("1000",) if number >= 1000 and not is_small else (size,)
    if quantity.kind == "duration":
        return ("2", words[quantity.end - 1])
    kinds = {"time": "7 pm", "date": "friday", "money": "$ 40", "people": "6 people", "percent": "10 %", "phone": "555"}
    return tuple(kinds.get(quantity.kind, "second").split())


def masked(
    words: Sequence[str], cut: Cut, hidden: dict[int, tuple[int, tuple[str, ...]]]
) -> tuple[list[str], list[int]]:
    """A clause as the network sees it, and the position in the text that each of its words comes from.

    `hidden` maps where a value starts to where it ends and what stands in for it.
    """
    seen, origins, at = [], [], cut.start
    while at < cut.end:
        end, shown = hidden.get(at) or (at + 1, (words[at],))
        seen += shown
        origins += [at] * len(shown)
        at = end
    return ([*seen, "?"], [*origins, cut.end]) if cut.asks else (seen, origins)
