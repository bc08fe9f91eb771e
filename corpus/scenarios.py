"""Reading scenarios that a user supplies, in place of drawn ones."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..domains.task import Scenarios, Task
from ..runtime.decoding import parse_json
from ..runtime.errors import ForetalkError, Place
from ..runtime.lines import decode
from .datasets.babi import is_babi
from .reading import corpus_lines, is_public_format, parse_dialogues


def read_scenarios(task: Task, path: str | Path) -> Scenarios:
    """From a file of scenarios, or from a corpus whose goals are used again."""
    return task.read_scenarios(_entries(str(path)))


def _entries(path: str) -> Iterator[tuple[Place, dict[str, Any] | str]]:
    lines = corpus_lines(path)
    if not (first := next(lines, None)):
        raise ForetalkError(f"{path}: holds no scenarios")
    lines = chain([first], lines)
    if is_public_format(first[1]) and not is_babi(first[1]):  # bAbI has no goals, and begins like a line of numbers.
        yield from ((Place(path, first[0]), dict(dialogue)) for dialogue in parse_dialogues(path, lines))
        return
    is_json = first[1].lstrip().startswith((b"{", b"[")) or b"\0" in first[1]
    for number, line in lines:
        place = Place(path, number)
        yield place, parse_json(dict[str, Any], line, place) if is_json else _text(line, place)


def _text(line: bytes, place: Place) -> str:
    try:
        return decode(line)
    except ForetalkError as error:
        raise place.error(str(error)) from None
