"""Lessons from people's turns in three public data sets."""

import gzip
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..moves import Move
from ..quantities import find_quantities
from ..tokens import tokenize
from .lessons import UNKNOWN, Lesson, Mark, lesson, moves

_SYSTEM = {
    "REQUEST": ("request", "check"),
    "CONFIRM": ("check", "inform propose"),
    "OFFER": ("propose have", "inform more"),
    "INFORM_COUNT": ("have", "inform"),
    "INFORM": ("inform", ""),
    "NOTIFY_SUCCESS": ("done", "bye inform"),
    "NOTIFY_FAILURE": ("no", ""),
    "REQ_MORE": ("more", "bye alternatives"),
    "OFFER_INTENT": ("check", ""),
    "GOODBYE": ("bye", ""),
}
"""For each of the Schema-Guided Dialogue data set's acts: some clause makes one of the first moves, and the other
clauses may make the second."""
_USER = {
    "AFFIRM": ("yes ok", ""),
    "AFFIRM_INTENT": ("yes ok", "propose"),
    "SELECT": ("yes ok", ""),
    "NEGATE": ("no change", "insist"),
    "NEGATE_INTENT": ("no", "stall leave bye chat"),
    "INFORM": ("propose change", "inform"),
    "INFORM_INTENT": ("propose", "chat inform yes"),
    "REQUEST": ("question", ""),
    "REQUEST_ALTS": ("alternatives", "no stall"),
    "THANK_YOU": ("thank", "bye"),
    "GOODBYE": ("bye thank", ""),
}
_PLENTY = {"AFFIRM": 900, "AFFIRM REQUEST": 800, "INFORM NEGATE": 900, "NOTIFY_SUCCESS": 700, "SELECT": 500}
_PLENTY |= {"INFORM NOTIFY_SUCCESS": 900, "CONFIRM": 600, "NOTIFY_FAILURE REQ_MORE": 600, "INFORM": 700}
_USUAL = 330
"""The most turns that are taken with one set of acts, unless `_PLENTY` names it."""
_PLAYERS = ("Music", "Media")
"""Their successes ("now playing") are no bookings."""
_DENIES = re.compile(r"\b(no|not)\b|n't", re.IGNORECASE)
_ANSWERS = re.compile(r"\b(yes|no|nope|yeah|yep)\b[,.!]", re.IGNORECASE)
_SLOT_TAGS = {
    "time": "time",
    "price|fare|amount|rent|balance": "money",
    "seats|size|passengers|travelers|riders": "people",
}
_CASINO = {
    "small-talk": "chat greet thank bye question ok filler",
    "self-need": "chat insist propose condition",
    "self-need,other-need": "chat insist propose condition",
    "other-need": "chat insist propose",
    "elicit-pref": "question request",
    "showing-empathy": "chat sorry filler",
}
_CALLS = 6_198
"""Restaurants-8k's later turns are kept for scoring."""


def sgd_dialogues(files: list[Path]) -> Iterator[dict[str, Any]]:
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as stream:
            yield from json.load(stream)


def sgd_lessons(folder: Path, rng: random.Random) -> Iterator[Lesson]:
    groups: dict[tuple[str, str], dict[str, Any]] = {}
    for dialogue in sgd_dialogues(sorted(folder.glob("dialogues_*"))):
        before = ""
        for turn in dialogue["turns"]:
            acts = " ".join(sorted({act["act"] for frame in turn["frames"] for act in frame["actions"]}))
            if "REQ_MORE" in before:
                acts = acts.replace("NEGATE", "FINISH")
            if not turn["frames"][0]["service"].startswith(_PLAYERS):
                groups.setdefault((turn["speaker"], acts), {})[turn["utterance"].lower()] = turn
            before = acts
    for (_, acts), turns in groups.items():
        for turn in rng.sample(list(turns.values()), min(len(turns), _PLENTY.get(acts, _USUAL))):
            yield _sgd_lesson(turn, acts.split(), rng)


def _sgd_lesson(turn: dict[str, Any], acts: list[str], rng: random.Random) -> Lesson:
    text = turn["utterance"]
    table = _SYSTEM if turn["speaker"] == "SYSTEM" else _USER | {"FINISH": ("no bye", "")}
    required = {act: moves(table[act][0]) for act in acts}
    allowed = set[Move]().union(*(moves(table[act][1]) for act in acts))
    if table is _SYSTEM and "INFORM" in acts:
        required["INFORM"] |= {Move.LACK} if _DENIES.search(text) else set()
        allowed |= {Move.NO if each.lower().startswith("n") else Move.YES for each in _ANSWERS.findall(text)}
    if "INFORM" in acts and "REQUEST_ALTS" in acts:
        required["REQUEST_ALTS"] |= required.pop("INFORM")
    if "INFORM_COUNT" in acts:
        required["INFORM_COUNT"] |= required.pop("OFFER", frozenset())
    if "INFORM_INTENT" in acts and "SELECT" in acts:
        required["INFORM_INTENT"] |= {Move.YES}
    marks = []
    for frame in turn["frames"]:
        counts = {v for act in frame["actions"] if _slot_tag(act["slot"]) == "people" for v in act["canonical_values"]}
        tokens = tokenize(text)
        for each in find_quantities([token.word for token in tokens]):
            tag = "people" if each.number and f"{each.number:g}" in counts else "other"
            marks.append(Mark(tokens[each.start].start, tokens[each.end - 1].end, (tag,)))
        for slot in frame["slots"]:
            start, end = slot["start"], slot["exclusive_end"]
            if find_quantities([token.word for token in tokenize(text[start:end])]):
                marks += [Mark(start, end, (tag,))] if (tag := _slot_tag(slot["slot"])) != "other" else []
            else:
                marks.append(Mark(start, end, () if rng.random() < 0.6 else UNKNOWN))
    return lesson(text, required.values(), allowed, marks)


def _slot_tag(slot: str) -> str:
    return next((tag for names, tag in _SLOT_TAGS.items() if re.search(names, slot)), "other")


def casino_lessons(file: Path) -> Iterator[Lesson]:
    """From the turns whose strategies are labelled."""
    for dialogue in json.loads(file.read_bytes()):
        for text, strategies in dialogue["annotations"]:
            if strategies in _CASINO:
                yield lesson(text, [], moves(_CASINO[strategies]))


def caller_lessons(file: Path, rng: random.Random) -> Iterator[Lesson]:
    """Restaurants-8k has no acts. It teaches what a name is, and what a bare number stands for."""
    tags = {"first_name": "name", "last_name": "name", "people": "people", "time": "time", "date": "other"}
    for turn in json.loads(file.read_bytes())[:_CALLS]:
        spans = [(each["slot"], each["valueSpan"]) for each in turn.get("labels", ())]
        marks = [Mark(span.get("startIndex", 0), span["endIndex"], (tags[slot],)) for slot, span in spans]
        is_named = any(mark.tags == ("name",) for mark in marks)
        if is_named or rng.random() < 0.25:
            allowed = moves("propose change inform question greet" if marks else " ".join(Move))
            yield lesson(turn["userInput"]["text"], [], allowed, marks)
