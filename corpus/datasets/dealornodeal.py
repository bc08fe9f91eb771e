"""Reading the Deal or No Deal data of Lewis et al. (2017) as ordinary records."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from ...domains.bargain.division import (
    FACTS,
    NAME,
    NO_DEAL,
    ROLES,
    SAY,
    SELECT,
    SELECTION,
    Numbers,
    Scenario,
    format_split,
    join_sides,
    parse_side,
    parse_split,
    rest,
    worth,
)
from ...domains.record import Dialogue, Outcome, turn_record
from ...runtime.errors import ForetalkError, Place
from ...runtime.lines import decode, numbered_lines
from ..division import goal_vector

__all__ = ["FACTS", "NO_DEAL", "ROLES", "SELECTION", "format_split", "parse_split", "read_dealornodeal"]

_PARTS = ("input", "dialogue", "output", "partner_input")
_SPEAKERS = ("YOU:", "THEM:")
_DEAL = re.compile(" ".join(f"item{item}=([0-9]{{1,6}})" for item in (0, 1, 2) * 2))
_ENDINGS: dict[str, Outcome] = {"<disagree>": "invalid", "<no_agreement>": "disagreed", "<disconnect>": "error"}


class _Talk(NamedTuple):
    """What a line says, in a form that is the same from either side's view."""

    scenario: Scenario
    texts: tuple[str, ...]
    outcome: Outcome
    split: Numbers | None
    """What the first role takes."""


def read_dealornodeal(path: str | Path) -> Iterator[Dialogue]:
    """One record for each dialogue. A line is one side's view, and two views on adjacent lines become one record."""
    return merge_views(path, numbered_lines(path))


def is_view(line: bytes) -> bool:
    """Whether a file that begins with this line is meant to be Deal or No Deal data."""
    return line.lstrip().startswith(b"<input>")


def merge_views(path: str | Path, lines: Iterable[tuple[int, bytes]]) -> Iterator[Dialogue]:
    prefix = f"{NAME}-{Path(path).stem}"
    count, held, viewers = 0, None, []
    for number, line in lines:
        try:
            viewer, talk = _parse(decode(line))
        except ForetalkError as error:
            raise Place(str(path), number).error(str(error)) from None
        if held and (talk != held or viewer in viewers):
            yield _record(f"{prefix}-{count}", held, viewers)
            count, viewers = count + 1, []
        held = talk
        viewers.append(viewer)
    if held:
        yield _record(f"{prefix}-{count}", held, viewers)


def _parse(line: str) -> tuple[int, _Talk]:
    """The role whose view the line is, and what it says."""
    mine, dialogue, output, theirs = _parts(" ".join(line.split()))
    viewer, texts = _turns(dialogue)
    sides = parse_side(mine), parse_side(theirs)
    scenario = join_sides(sides[viewer], sides[1 - viewer])
    words = output.split()
    if len(set(words)) == 1 and words[0] in _ENDINGS:
        return viewer, _Talk(scenario, texts, _ENDINGS[words[0]], None)
    deal = _DEAL.fullmatch(output.strip())
    if not deal:
        raise ForetalkError(f"<output> must hold item0=N item1=N item2=N for each side, or {' or '.join(_ENDINGS)}")
    taken = tuple(map(int, deal.groups()))
    splits = taken[:3], taken[3:]
    if rest(scenario.counts, splits[0]) != splits[1]:
        raise ForetalkError(f"the splits in <output> do not add up to {format_split(scenario.counts)}")
    return viewer, _Talk(scenario, texts, "agreed", splits[viewer])


def _parts(line: str) -> list[str]:
    parts = []
    for tag in _PARTS:
        part, closed, line = line.lstrip().partition(f"</{tag}>")
        if not closed or not part.startswith(f"<{tag}>"):
            raise ForetalkError(f"expected <{tag}> ... </{tag}>; a Deal or No Deal line holds {', '.join(_PARTS)}")
        parts.append(part.removeprefix(f"<{tag}>"))
    if line.strip():
        raise ForetalkError(f"text follows </{_PARTS[-1]}>; a line holds one dialogue")
    return parts


def _turns(dialogue: str) -> tuple[int, tuple[str, ...]]:
    """The role of YOU, and the texts."""
    turns = [turn.strip() for turn in dialogue.split("<eos>")]
    viewer = int(turns[0].startswith(_SPEAKERS[1]))
    texts = []
    for position, turn in enumerate(turns):
        speaker = _SPEAKERS[(viewer + position) % 2]
        text = turn.removeprefix(speaker).lstrip()
        if not turn.startswith(speaker) or not text:
            raise ForetalkError(f"turn {position + 1} must be '{speaker}' and a text, since the sides alternate")
        if (text == SELECTION) != (position == len(turns) - 1):
            raise ForetalkError(f"the last turn, and no other, must be {SELECTION}")
        texts.append(text)
    return viewer, tuple(texts)


def _record(id: str, talk: _Talk, viewers: list[int]) -> Dialogue:
    scenario, split = talk.scenario, talk.split
    vectors = [goal_vector(scenario.counts, values) for values in scenario.values]
    splits = (list(split), list(rest(scenario.counts, split))) if split else (None, None)
    scores = [worth(own or (), values) for own, values in zip(splits, scenario.values, strict=True)]
    return {
        "id": id,
        "domain": NAME,
        "goals": {
            role: {"facts": list(compress(FACTS, vector)), "vector": list(vector)}
            for role, vector in zip(ROLES, vectors, strict=True)
        },
        "turns": [
            turn_record(ROLES[position % 2], text, SELECT if text == SELECTION else SAY, ())
            for position, text in enumerate(talk.texts)
        ],
        "outcome": talk.outcome,
        "feasible": True,
        "splits": dict(zip(ROLES, splits, strict=True)),
        "scores": dict(zip(ROLES, scores, strict=True)),
        "views": [ROLES[viewer] for viewer in sorted(viewers)],
    }
