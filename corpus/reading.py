"""Reading a corpus, one checked dialogue at a time."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ..domains.record import Dialogue, Meta
from ..domains.task import Task
from ..runtime.errors import ForetalkError, check_count
from ..runtime.lines import file_kind, has_size, numbered_lines
from .datasets import babi, casino, dealornodeal
from .decoding import goals_fault, parse_dialogue, parse_lines
from .description import description_path, read_meta

Lines = Iterator[tuple[int, bytes]]
"""Each with its number."""

_PUBLIC_FORMATS = (
    (dealornodeal.is_view, dealornodeal.merge_views),
    (babi.is_babi, babi.parse_babi),
    (casino.is_casino, casino.parse_casino),
)
"""For each format that is not JSON: what tells it by its first line, and what reads it."""


def corpus_lines(path: str | Path) -> Lines:
    """The lines of a corpus, which may be compressed with gzip, or the rows of a Parquet file as lines.

    A corpus that holds more or fewer dialogues than its description says is refused.
    """
    if not Path(path).exists():
        raise ForetalkError(f"{path}: no such file")
    meta = read_meta(path)
    if file_kind(path) == "parquet":
        from .parquet import parquet_lines

        return parquet_lines(path)
    if meta and not has_size(path, meta["bytes"]):  # Line ends may differ, so only the count decides.
        count, last = 0, (0, b"")
        for count, last in enumerate(numbered_lines(path), 1):  # noqa: B007
            pass
        if count:
            parse_dialogue(last[1], str(path), last[0])
        if count != meta["dialogues"]:
            raise ForetalkError(
                f"{path}: holds {count:,} dialogues, but {description_path(path).name} says {meta['dialogues']:,}"
                + (": the corpus is truncated" if count < meta["dialogues"] else "")
            )
    return numbered_lines(path)


def is_public_format(line: bytes) -> bool:
    """Whether a file that begins so is in a public data set's own format."""
    return any(begins(line) for begins, _ in _PUBLIC_FORMATS)


def parse_dialogues(path: str | Path, lines: Lines, whole: bool = True) -> Iterator[Dialogue]:
    """The first line tells the format. Unless records are `whole`, keys that Foretalk does not know may be left out."""
    if not (first := next(lines, None)):
        return iter(())
    parse = next((parse for begins, parse in _PUBLIC_FORMATS if begins(first[1])), None)
    lines = chain([first], lines)
    return parse(path, lines) if parse else parse_lines(str(path), lines, whole)


def check_described(path: str | Path, meta: Meta, dialogue: Dialogue) -> None:
    """Refuse a description that another run left, as far as a dialogue's domain and id show it."""
    name, seed = meta["domain"]["name"], meta["options"].get("seed")
    found = re.fullmatch(rf"{re.escape(name)}-([0-9]+)-[0-9]+", dialogue["id"])
    if dialogue["domain"] != name:
        difference = f"of the domain '{dialogue['domain']}', not '{name}'"
    elif found and seed is not None and found[1] != str(seed):
        difference = f"of seed {found[1]}, not {seed}"
    else:
        return
    raise ForetalkError(
        f"{path}: {description_path(path).name} describes another corpus, as dialogue '{dialogue['id']}' is "
        f"{difference}; put the right description there, or remove it"
    )


def read(path: str | Path, task: Task | None = None, *, whole: bool = True) -> Iterator[Dialogue]:
    """The dialogues of a corpus, or of a public data set's own file, as dictionaries.

    Each goal's facts and vector must agree with `task`, or else with the corpus's description. Reading is faster if
    records need not be `whole`: keys that Foretalk does not know may then be left out.
    """
    yield from checked(path, parse_dialogues(path, corpus_lines(path), whole), task)


def checked(path: str | Path, dialogues: Iterator[Dialogue], task: Task | None) -> Iterator[Dialogue]:
    """The dialogues of the corpus at `path`, each refused as `read` refuses it."""
    meta = read_meta(path)
    vectors = task.vectors if task else meta and meta["vectors"]
    for dialogue in dialogues:
        if meta and not task:
            check_described(path, meta, dialogue)
            meta = None
        if vectors and (fault := goals_fault(dialogue, vectors)):
            raise ForetalkError(f"{path}: dialogue '{dialogue['id']}' {fault}")
        yield dialogue


def select(
    path: str | Path, n: int, *, skip: int = 0, id: str | None = None, outcome: str | None = None
) -> Iterator[Dialogue]:
    """The first `n` dialogues of a corpus that have this id and outcome, after `skip` of them."""
    n, skip = check_count("the number of dialogues", n), check_count("the number to skip", skip)
    matching = (each for each in read(path) if id in (None, each["id"]) and outcome in (None, each["outcome"]))
    found = False
    for dialogue in islice(islice(matching, skip, None), 1 if id else n):
        found = True
        yield dialogue
    if not found:
        raise ForetalkError(f"{path}: holds no {'such dialogue' if skip or id or outcome else 'dialogues'}")
