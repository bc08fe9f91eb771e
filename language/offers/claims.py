"""Finding the claims on items in a text: how many, of what, and for whom."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...domains.bargain.issues import Issue
from .words import COMMA, STOPS, Word, Words

ME, YOU = 0, 1
_AMOUNTS = ("both", "all", "none", "couple", "one", "half", "rest", "everything")
_LINKS = frozenset(["for", "to", "is", "are", "go", "goes", "going", "would", "will", "be", "can", "all"])


@dataclass
class Claim:
    """So many of an item for a side."""

    issue: int | None
    """None if the words name no item."""
    amount: int | str
    """A number, a key of _AMOUNTS, or `each`."""
    at: int
    word: Word
    owner: int | None
    """As the speaker sees it."""
    soft: bool = False
    """Whether it may only say what the speaker needs."""
    every: bool = False
    """Whether the amount is of each item."""
    more: int = 0
    """1 or -1 if the amount is a change to the last offer."""


def _person(word: Word) -> int | None:
    return ME if "me" in word.cues else YOU if "you" in word.cues else None


class Scan:
    """Goes through the words once. A verb says who gets what follows it, and "for me" who gets what came before."""

    def __init__(self, words: Words, issues: Sequence[Issue]) -> None:
        self._words, self._issues = words, issues
        self.claims: list[Claim] = []
        self._new_sentence()
        at = 0
        while at < len(words):
            at = self._step(at)
        self._end_sentence()

    def _end_sentence(self) -> None:
        """In "2 food for me and 1 water", the water is mine too."""
        for claim in self._run:
            claim.owner = self._named if claim.owner is None else claim.owner
        self._new_sentence()

    def _new_sentence(self) -> None:
        self._subject: int | None = None
        self._owner: int | None = None
        self._verb = ""
        self._named: int | None = None  # The owner that came last after its items.
        self._run: list[Claim] = []  # The claims since the last words about an owner.

    def _item(self, at: int) -> int | None:
        word = self._words.at(at)
        return min(word.issues) if word.names and self._issues[min(word.issues)].counts else None

    def _is_unit(self, at: int) -> bool:
        word = self._words.at(at)
        return not word.names and any(self._issues[each].counts for each in word.issues)

    def _step(self, at: int) -> int:
        words, word = self._words, self._words[at]
        if word.text in STOPS:
            self._end_sentence()
        elif end := self._claim(at):
            return self._after_claim(end)
        elif (person := _person(word)) is not None:
            self._subject = person
            following = words.at(at + 1 + (words.at(at + 1).text == COMMA))
            if (
                following.number is not None
                or following.names
                or following.cues & {"all", "rest"}
                or following.text == "the"
            ):
                self._give(person, self._verb or "take")
        elif word.cues & {"take", "have", "want"}:
            modal = any("modal" in words.at(at - back).cues for back in (1, 2, 3))
            verb = (
                "take" if "take" in word.cues or ("have" in word.cues and modal) else min(word.cues & {"have", "want"})
            )
            orders = word.text in ("take", "keep") and self._subject is None and (words.at(at - 1).ends_clause)
            self._give(YOU if orders else self._subject or ME, verb)
        elif "give" in word.cues and words.at(at - 1).text not in ("my", "your", "the", "final", "that", "this", "in"):
            skip = at + 1 + (words.at(at + 1).text in ("to", "up"))
            if (person := _person(words.at(skip))) is not None:
                self._give(person, "take")
                return skip + 1
            self._give(1 - (self._subject or ME), "take")
        elif (
            self._run
            and self._owner is not None
            and ("swap" in word.cues or (word.text == "for" and self._run[-1].issue is not None))
        ):
            self._give(1 - self._owner, "take")
        elif "swap" in word.cues and self._run:
            self._give(YOU, "take")
        elif "pause" in word.cues:
            self._owner, self._verb, self._run = None, "", []
        return at + 1

    def _give(self, owner: int, verb: str) -> None:
        self._owner, self._verb, self._run = owner, verb, []

    def _claim(self, at: int) -> int | None:
        """Adds the claims that begin at a word, and gives their end."""
        words, word = self._words, self._words[at]
        if (item := self._item(at)) is not None:
            return self._named_first(at, item)
        amount = int(word.number) if word.number is not None and word.number % 1 == 0 else None
        if amount is None and (amount := next((cue for cue in _AMOUNTS if cue in word.cues), None)) is None:
            return None
        if amount == "both" and self._item(at + 1) is None and not words.at(at - 1).cues & {"take", "have", "want"}:
            return None
        end, more, strangers = at + 1, int(word.text == "another"), 0
        while self._item(end) is None:
            following = words.at(end)
            if "each" in following.cues and isinstance(amount, int) and self._item(end + 1) is None:
                return self._add(
                    Claim(
                        None, amount, at, word, self._owner, every=following.text != "each" or self._owner is not None
                    ),
                    end + 1,
                )
            if following.text in ("more", "less", "fewer"):
                more = 1 if following.text == "more" else -1
            elif following.number is not None and (
                isinstance(amount, str) or words.at(end - 1).text in ("the", "of", "out of")
            ):
                amount = int(following.number) if amount in ("rest", "one") else amount
            elif "rest" in following.cues and amount == "all":
                amount = "rest"
            elif not (following.cues & {"filler", "more"} or following.text == "out of" or self._is_unit(end)):
                known = (
                    following.cues or following.ends_clause or following.number is not None or following.text in _LINKS
                )
                leads = self._item(end + 1) is not None or (words.at(end + 1).text == "of" and isinstance(amount, int))
                if known or strangers or not leads or following.text == "and" or not isinstance(amount, int):
                    break
                strangers += 1
            end += 1
        claim = Claim(self._item(end), amount, at, word, self._owner, more=more)
        if claim.issue is not None:
            unsure = (
                amount == "one"
                and any(words[each].text == "of" for each in range(at, end))
                and not self._is_unit(at + 1)
            )
            if (amount == "none" and (word.text == "any" or self._verb == "have")) or unsure:
                return None
            return self._shared(claim, end + 1)
        following = words.at(end)
        closed = (
            following.ends_clause
            or following.text in (*_LINKS, "and", "then", "instead", "please", "plus")
            or _person(following) is not None
        )
        if (
            strangers
            or not closed
            or (words.at(end - 1).text == "of")
            or amount in ("one", "couple", "half")
            or word.text in ("no", "any", "other", "every")
        ):
            return None
        return self._add(claim, end)

    def _named_first(self, at: int, item: int) -> int | None:
        """An item with no amount before it: "food 2", or "the food"."""
        words, number_at = self._words, at + 1 + (self._words.at(at + 1).text == COMMA)
        end = number_at
        while words.at(end).number is not None or self._item(end) is not None or words.at(end).text in (COMMA, "and"):
            end += 1
        listing = [words[each] for each in range(number_at, end) if words[each].text not in (COMMA, "and")]
        if (
            words.at(number_at).number is not None
            and listing[-1].number is not None
            and (words.at(end).ends_clause or _person(words.at(end)) is not None or words.at(end).text == "for")
            and (number_at == at + 1 or len(listing) > 1)
        ):
            return self._add(
                Claim(item, int(words[number_at].number or 0), number_at, words[number_at], self._owner), number_at + 1
            )
        before = at - 1
        while words.at(before).text in ("the", "your", "my", "extra", "additional"):
            before -= 1
        definite, led = words.at(before + 1).text in ("the", "your", "my"), words.at(before)
        governed = led.cues & {"take", "have", "want", "give", "me", "you", "swap"} or led.text in ("up", "for")
        governed = governed or (led.text in ("and", COMMA) and self._run and definite)
        if (self._verb in ("take", "want") and governed and (definite or before == at - 1)) or (
            self._owner_after(at + 1) and (led.ends_clause or led.text == "and" or "counter" in led.cues)
        ):
            soft = self._verb == "want" or not definite
            return self._shared(Claim(item, "all", at, words[at], self._owner, soft), at + 1)
        return None

    def _shared(self, claim: Claim, end: int) -> int:
        """An amount also serves the bare items after it, as in "2 food and water"."""
        words = self._words
        while True:
            while self._is_unit(end) or words.at(end).text in ("item", "items"):
                end += 1
            self._add(claim, end)
            item = self._item(end + 1)
            if (
                words.at(end).text != "and"
                or item is None
                or words.at(end + 2).text in ("is", "are")
                or words.at(end + 2).number is not None
            ):
                return end
            claim, end = Claim(item, claim.amount, end + 1, words[end + 1], claim.owner, claim.soft), end + 2

    def _add(self, claim: Claim, end: int) -> int:
        if not self._words.is_denied(claim.at):
            self.claims.append(claim)
            self._run.append(claim)
        return end

    def _owner_after(self, end: int) -> tuple[int, int] | None:
        """The owner that the words from `end` give to what came before them, and where those words end."""
        words, at = self._words, end
        while words.at(at).text in _LINKS:
            at += 1
        person, following = _person(words.at(at)), words.at(at + 1)
        if (
            person is None
            or words[at].text in ("i", "we")
            or (following.text == "to" and words.at(at + 2).cues & {"take", "have", "give"})
        ):
            return None
        if words.at(at - 1).text in ("for", "to") or words[at].text in ("mine", "yours", "ours"):
            return person, at + 1
        closed = following.ends_clause or following.number is not None or following.text == "and"
        return (person, at + 1) if at == end and self._owner is None and closed else None

    def _after_claim(self, end: int) -> int:
        if not (found := self._owner_after(end)):
            return end
        person, end = found
        run = self._run
        if self._owner not in (None, person):  # "I take 2 food, and 3 water for you" turns only the last part.
            commas = [
                number
                for number, claim in enumerate(run)
                if COMMA in (self._words.at(claim.at - back).text for back in (1, 2))
                and self._words.at(claim.at - 1).text == "and"
            ]
            run = run[commas[-1] :] if commas else run[-1:] if run and run[-1].amount == "rest" else run
        for number, claim in enumerate(run):
            again = claim.issue is not None and any(other.issue == claim.issue for other in run[number + 1 :])
            claim.owner, claim.soft = 1 - person if again else person, False
        self._owner, self._verb, self._run, self._named = None, "", [], person
        return end
