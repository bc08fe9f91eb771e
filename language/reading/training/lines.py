"""Lessons from the lines that were written for the reader."""

import random
import re
from collections.abc import Iterator

from ..moves import Move
from ..phrasebook import written_lines
from .lessons import Lesson, Mark, lesson, moves

_CHOICE = re.compile(r"\{([^{}]*)\}")
_HOLE = re.compile(r"#[tmpon]|@")
_PRONOUN = re.compile(r"^(?:that|it)\b('s)?(?! one)|\b(?:that|it)$")
_ABOUT_VALUES = moves("yes no lack insist stall")
"""Lines with these moves are also learnt with a value in place of "that", or every value would sound like an offer."""
_NUMBERS = {
    "#t": (("7",), ("time",)),
    "#m": (("7", "120", "120", "120", "2500"), ("money",)),
    "#p": (("4", "4", "4", "one"), ("people",)),
    "#o": (("7", "120", "4.5", "2500"), ("other",)),
    "#n": (("7", "7", "120"), ("time", "money", "people")),
}


def written_lessons(rng: random.Random) -> Iterator[Lesson]:
    """Several wordings of each line: about twice as many as it has options. Short lines count thrice."""
    from faker import Faker

    fake = Faker(["en_US", "en_GB", "en_IN", "es_MX"])
    fake.seed_instance(0)
    for section, line in written_lines():
        draws = 1 + (len(line) < 20) * 2 + 2 * line.count("|") + 40 * ("@" in line and Move.INFORM in section)
        for _ in range(draws):
            text, marks = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), line), []
            while hole := _HOLE.search(text):
                fillings, tags = _NUMBERS.get(hole[0]) or ((fake.first_name(), fake.last_name()), ("name",))
                filling = rng.choice(fillings)
                text = text[: hole.start()] + filling + text[hole.end() :]
                marks.append(Mark(hole.start(), hole.start() + len(filling), tags))
            found = lesson(text, [section], (), marks)
            # In "it's pricey, but let's do it" only one clause makes the move.
            yield (
                found
                if len(found.clauses) == 1
                else found._replace(
                    allowed=[
                        each | _besides(section, words)
                        for each, words in zip(found.allowed, found.clauses, strict=True)
                    ]
                )
            )
            if len(found.clauses) == 1 and not marks and section & _ABOUT_VALUES and (pronoun := _PRONOUN.search(text)):
                value = rng.choice(("x", "x", "the x", "friday", "7 pm", "$40"))
                yield lesson(
                    text[: pronoun.start()] + value + " is" * bool(pronoun[1]) + text[pronoun.end() :], [section]
                )


def _besides(section: frozenset[Move], words: tuple[str, ...]) -> frozenset[Move]:
    """What the other clauses of a line may do: give a reason, hesitate, or object before they come to the point."""
    if words[0] in ("if", "as", "provided", "unless"):
        return moves("condition filler")
    objects = not section & moves("chat stall")
    others = moves("chat inform filler bye more") | (moves("no lack") if objects else frozenset())
    others |= (
        moves("question alternatives check") if words[-1] == "?" else moves("stall") if "let" in words else frozenset()
    )
    is_named = not {"x", "friday", "7", "6", "40"}.isdisjoint(words)
    return others | (moves("propose yes") if objects and (is_named or len(words) < 5) else frozenset())
