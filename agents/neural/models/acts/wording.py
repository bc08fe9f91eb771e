"""What counting tells about a corpus's wording: sketches with placeholders, the phrases that fill them, courtesies."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from pydantic import BaseModel

from .....domains import asides
from .....planner import Act
from ..vocabulary import END, ME, SPECIALS, fold, tokenize
from .steps import Details, Labelled, label, values

_COURTESIES = {act.name for act in (asides.GREET, asides.THANK, asides.ACKNOWLEDGE, asides.BYE)}
"""The asides that it says unasked."""
_SENTENCE_END = re.compile(r"(^|[.!?])\s*$")
_USUAL = 0.1
"""A phrase is said only if it is this common, as a share of its value's commonest. That leaves out slips."""
_LEAST_HEARD = 2
_MOST_PHRASES = 20_000

Phrases = dict[str, set[tuple[str, ...]]]
"""By their first word."""


class Script(NamedTuple):
    """A turn that is to be worded."""

    role: int
    acts: tuple[Act, ...]
    details: Details
    """The details that its speaker knows."""

    def slots(self) -> dict[str, str]:
        """The value for each placeholder that its text may hold."""
        slots, times = {f"[{name}]": value for name, value in self.details.items()}, Counter[str]()
        for act in self.acts:
            name = label(act)
            times[name] += 1
            for slot, value in enumerate(values(act)):
                slots[placeholder(name, slot, times[name])] = value
        return slots


def placeholder(name: str, slot: int, time: int = 1) -> str:
    """The token for an act's argument, where the turn holds that act for the `time`-th time. No text gives it."""
    return f"[{name} {slot}{'+' * (time - 1)}]"


class Piece(NamedTuple):
    """A token of a text, or all those of a value."""

    tokens: tuple[str, ...]
    slot: str = ""
    """The placeholder that stands for them, if they are a value."""
    value: str = ""

    @property
    def phrase(self) -> str:
        return "".join(self.tokens).strip()


def slot_of(token: str) -> str:
    """A sketch's token without its space, and without the phrase that a placeholder may carry after a tab."""
    return token.lstrip().partition("\t")[0]


def _outlines(sketch: Sequence[str], script: Script, literal: Collection[str]) -> Iterator[tuple[str, str]]:
    """For each move, the placeholders that a sketch has for it. Where they carry phrases, its values count too."""
    times = Counter[str]()
    for act in script.acts:
        times[act.name] += 1
        if act.kind == "move" and act.args:
            slots = [placeholder(act.name, slot, times[act.name]) for slot in range(len(act.args))]
            said = [token.lstrip() for token in sketch if slot_of(token) in slots]
            exact = any(slot in literal for slot in slots)
            yield (
                " ".join([str(script.role), act.name, *(act.args if exact else ())]),
                " ".join(said if exact else sorted(set(said))),
            )


def _candidates(script: Script, turn: Labelled) -> Iterator[tuple[str, list[str]]]:
    """For each span, its parameter and the placeholders that hold its value."""
    slots = script.slots()
    for span in turn.record["spans"]:
        yield span["param"], [slot for slot, value in slots.items() if value == span["value"]]


class Wording(BaseModel, frozen=True):
    params: Mapping[str, Mapping[str, int]]
    """A span names its parameter, but not its act or slot: how often each placeholder held a parameter's value."""
    phrases: dict[str, dict[str, dict[str, int]]]
    """By placeholder and value, how often each phrase was said."""
    courtesies: Mapping[str, Mapping[str, int]]
    """How often which asides came before a turn's first step, or after its last."""
    labels: list[str]
    """Each role's number, with each act that it says."""
    literal: list[str]
    """The placeholders whose phrases differ in meaning: "2-1" is two for me, or one for you. The writer picks."""
    outlines: dict[str, list[str]]
    trigrams: list[int]
    """The numbers of each three tokens that were written in a row, one triple after another."""
    names: dict[str, str] = {}
    """The task's usual words for its values."""
    spoken: int
    """So many tokens, at the vocabulary's start, can be written. The rest are only heard."""

    @classmethod
    def learn(
        cls, turns: Sequence[tuple[Script, Labelled]], names: dict[str, str], min_count: int
    ) -> tuple["Wording", list[str]]:
        """Also gives the vocabulary."""
        params, courtesies = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
        for script, turn in turns:
            for param, slots in _candidates(script, turn):
                params[param].update(slots)
            said = [act.name for act in turn.acts]
            if steps := [label(act) for act in turn.acts if act.kind != "aside"]:
                before = list(takewhile(lambda name: name.startswith("aside:"), said))
                after = list(takewhile(lambda name: name.startswith("aside:"), said[::-1]))[::-1]
                for key, some in (
                    (f"{turn.role} before {steps[0]}", before),
                    (f"{turn.role} after {steps[-1]}", after),
                ):
                    courtesies[key][" ".join(name for name in some if name in _COURTESIES)] += 1
        labels = sorted({f"{turn.role} {label(act)}" for _, turn in turns for act in turn.acts})
        cut = [cls.model_construct(params=params).pieces(*turn) for turn in turns]
        counted = cls.model_construct(literal=_literal(cut))

        written, heard, phrases = Counter[str](), Counter[str](), Counter[tuple[str, str, str]]()
        cells = _cells(turns, cut, names)
        sketches = set[tuple[str, ...]]()
        outlines = defaultdict[str, set[str]](set)
        for (script, _), pieces in zip(turns, cut, strict=True):
            sketch = counted.sketch(pieces)
            if _holds_any(sketch, cells):
                heard.update(sketch)
            else:
                written.update(sketch)
                sketches.add(tuple(sketch))
                for key, outline in _outlines(sketch, script, counted.literal):
                    outlines[key].add(outline)
            for at, piece in enumerate(pieces):
                if piece.slot:
                    heard.update(piece.tokens)
                    opens = not at or _SENTENCE_END.search(pieces[at - 1].tokens[-1])
                    phrases[piece.slot, piece.value, "\n" * bool(opens) + piece.phrase] += 1
        usual = _usual(phrases)
        said = [token for token, count in written.most_common() if count >= min_count or slot_of(token) in usual]
        tokens = dict.fromkeys([*SPECIALS, *said, *(token for token, n in heard.most_common() if n >= _LEAST_HEARD)])
        wording = cls(
            params=params,
            phrases=usual,
            courtesies=courtesies,
            labels=labels,
            literal=counted.literal,
            outlines={key: sorted(some) for key, some in outlines.items()},
            trigrams=_trigrams(sketches, {token: number for number, token in enumerate(said, len(SPECIALS))}),
            names=names,
            spoken=len(SPECIALS) + len(said),
        )
        return wording, list(tokens)

    def sketch(self, pieces: Iterable[Piece]) -> list[str]:
        """The tokens that the writer learns."""
        return [
            " " * piece.tokens[0].startswith(" ") + piece.slot + f"\t{piece.phrase}" * (piece.slot in self.literal)
            if piece.slot
            else piece.tokens[0]
            for piece in pieces
        ]

    def is_usual(self, sketch: Sequence[str], script: Script) -> bool:
        """Whether it names each detail that it tells, and each move's values as the corpus's speakers have."""
        slots, held = script.slots(), set(map(slot_of, sketch))
        if (held & self.phrases.keys()) - slots.keys():
            return False
        said = {slots[slot] for slot in held & slots.keys()}
        return all(act.args[1] in said for act in script.acts if act.kind == "detail" and len(act.args) > 1) and all(
            outline in self.outlines.get(key, ()) for key, outline in _outlines(sketch, script, self.literal)
        )

    def pieces(self, script: Script, turn: Labelled) -> list[Piece]:
        """A turn's text, cut at its spans. A span whose value no placeholder holds is left as words."""
        text, done, pieces = f" {turn.record['text']}", 0, list[Piece]()
        found = zip(turn.record["spans"], _candidates(script, turn), strict=True)
        for span, (param, slots) in sorted(found, key=lambda each: each[0]["start"]):
            start, end = span["start"] + 1, span["end"] + 1
            if slots and done <= start < end:
                votes, before = self.params.get(param, {}), text[done:start].rstrip()
                pieces += [Piece((token,)) for token in tokenize(before, whole=False)]
                if tokens := tuple(tokenize(text[done + len(before) : end], whole=False)):
                    pieces.append(Piece(tokens, max(slots, key=lambda slot: votes.get(slot, 0)), span["value"]))
                done = end
        return [*pieces, *(Piece((token,)) for token in tokenize(text[done:], whole=False))]

    def fill(self, sketch: Iterable[str], script: Script, rng: random.Random | None) -> str | None:
        """The text, with a phrase for each placeholder; with no `rng`, the commonest. None if a value has no phrase."""
        text, slots, details = "", script.slots(), script.details.values()
        for token in sketch:
            if (value := slots.get(slot := slot_of(token))) is not None:
                given = token.partition("\t")[2]
                phrases = (
                    {given: 1} if given else self.phrases.get(slot, {}).get(value) or self._phrases_anywhere(value)
                )
                if not phrases and value not in details:
                    return None
                phrase = draw(phrases, rng) if phrases else value
                token = " " * token.startswith(" ") + (
                    phrase[0].upper() + phrase[1:] if _SENTENCE_END.search(text) else phrase
                )
            text += token
        return text.strip()

    def _phrases_anywhere(self, value: str) -> Mapping[str, int]:
        named = {self.names[value]: 1} if value in self.names else {}
        return named or next((by_value[value] for by_value in self.phrases.values() if value in by_value), {})

    def courteous(self, role: int, acts: Sequence[Act], rng: random.Random | None) -> tuple[Act, ...]:
        """The acts, between such greetings and thanks as the corpus's speakers put around them."""
        before, after = (
            map(Act, draw(self.courtesies.get(f"{role} {place} {label(act)}", {"": 1}), rng).split())
            for place, act in (("before", acts[0]), ("after", acts[-1]))
        )
        return (*before, *acts, *after)


def draw(counts: Mapping[str, int], rng: random.Random | None) -> str:
    return rng.choices(list(counts), list(counts.values()))[0] if rng else max(counts, key=counts.__getitem__)


def _trigrams(sketches: Iterable[Sequence[str]], numbers: Mapping[str, int]) -> list[int]:
    rows = ([ME, ME, *(numbers[token] for token in each), END] for each in sketches if all(map(numbers.get, each)))
    return [
        number
        for each in sorted({t for row in rows for t in zip(row, row[1:], row[2:], strict=False)})
        for number in each
    ]


def _cells(
    turns: Sequence[tuple[Script, Labelled]], cut: Iterable[Sequence[Piece]], names: Mapping[str, str]
) -> Phrases:
    """The words for what look-ups have given. A text that has them outside its spans states a fact from a table.

    The writer does not learn from such a text, as it would make those facts up.
    """
    rows = (row for _, turn in turns for call in turn.record.get("calls", ()) for row in call["rows"])
    cells = {cell for row in rows for cell in row.values()}
    said = {piece.phrase for pieces in cut for piece in pieces if piece.value in cells}
    found: Phrases = defaultdict(set)
    for phrase in {*cells, *said, *(names[cell] for cell in cells if cell in names)}:
        if words := tuple(map(fold, tokenize(phrase))):
            found[words[0]].add(words)
    return found


def _holds_any(sketch: Sequence[str], phrases: Phrases) -> bool:
    words = tuple(map(fold, sketch)) if phrases else ()
    return any(words[at : at + len(each)] == each for at, word in enumerate(words) for each in phrases.get(word, ()))


def _literal(cut: Iterable[Sequence[Piece]]) -> list[str]:
    """The placeholders that get two phrases within one turn, and a phrase that stands for several values."""
    twice, meanings = set[str](), defaultdict[tuple[str, str], set[str]](set)
    for pieces in cut:
        said = {(piece.slot, piece.phrase.casefold(), piece.value) for piece in pieces if piece.slot}
        twice.update(slot for slot, count in Counter(slot for slot, _, _ in said).items() if count > 1)
        for slot, phrase, value in said:
            meanings[slot, phrase].add(value)
    shared = Counter(slot for (slot, _), values in meanings.items() if len(values) > 1)
    phrases = Counter(slot for slot, _ in meanings)
    return sorted(slot for slot in twice if 3 * shared[slot] >= phrases[slot])


def _usual(counts: Counter[tuple[str, str, str]]) -> dict[str, dict[str, dict[str, int]]]:
    """A phrase that opened a sentence is marked by a line break. It may owe its capital to that, so it comes second."""
    found = defaultdict[str, defaultdict[str, Counter[str]]](lambda: defaultdict(Counter))
    for rank, ((slot, value, phrase), count) in enumerate(counts.most_common()):
        if rank < _MOST_PHRASES or slot not in found:
            found[slot][value][phrase] = count

    def usual(said: Counter[str]) -> dict[str, int]:
        kept = {phrase: count for phrase, count in said.items() if not phrase.startswith("\n")} or said
        return {phrase.strip(): count for phrase, count in kept.items() if count >= _USUAL * max(kept.values())}

    return {slot: {value: usual(said) for value, said in by_value.items()} for slot, by_value in found.items()}
