"""The knowledge base of dialog bAbI, and the files that belong together."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...domains.record import Dialogue, result_rows
from ...runtime.errors import ForetalkError, Place
from ...runtime.lines import numbered_lines
from .babi import NO_RESULT, parse_fact, split_line

Knowledge = dict[str, dict[str, str]]
"""For each name, the value of each attribute that it has."""

TASKS = {1: "API-calls", 2: "API-refine", 3: "options", 4: "phone-address", 5: "full-dialogs", 6: "dstc2"}

_SPLIT = re.compile(r"(.*?)(?<![a-z])(?:trn|dev|tst(?:-oov)?)((?![a-z]).*)", re.IGNORECASE)


def task_file(task: int, split: str) -> str:
    """The published name of a task's `trn`, `dev`, `tst` or `tst-OOV` file."""
    return f"dialog-babi-task{task}-{TASKS[task]}-{split}.txt"


def file_beside(path: Path, split: str) -> Path | None:
    """The file whose name has `split` in the place of this one's `trn`, `dev` or `tst`, if there is one."""
    match = _SPLIT.fullmatch(path.name)
    other = match and path.with_name(match[1] + split + match[2])
    return other if other and other != path and other.is_file() else None


def knowledge_beside(path: Path) -> Path | None:
    """`NAME-kb.txt` beside `NAME-trn.txt`, as in task 6; or else the one file of tasks 1 to 5."""
    shared = path.with_name("dialog-babi-kb-all.txt")
    return file_beside(path, "kb") or (shared if shared.is_file() and "task6" not in path.name.lower() else None)


def read_knowledge(path: str | Path) -> Knowledge:
    knowledge: Knowledge = {}
    for number, line in numbered_lines(path):
        try:
            fact = parse_fact(split_line(line)[1])
            if not fact:
                raise ForetalkError("a line of a knowledge base is '1 NAME R_attribute VALUE'")
            name, attribute, value = fact
            if (held := knowledge.setdefault(name, {}).setdefault(attribute, value)) != value:
                raise ForetalkError(f"{name} already has the {attribute} '{held}'")
        except ForetalkError as error:
            raise Place(str(path), number).error(str(error)) from None
    if not knowledge:
        raise ForetalkError(f"{path}: holds no facts")
    return knowledge


def completed(knowledge: Knowledge, dialogues: Iterable[Dialogue]) -> Knowledge:
    """The knowledge base with the facts that it lacks and the dialogues' results hold.

    An attribute whose value changes from one result to the next, as task 6's ratings do, is left out.
    """
    lines = dict.fromkeys(line for each in dialogues for turn in each["turns"] for line in turn.get("results", ()))
    seen = result_rows(lines)
    facts = (line.split(" ", 2) for line in lines if line != NO_RESULT)
    changing = {fact[1] for fact in facts if len(fact) == 3 and seen[fact[0]][fact[1]] != fact[2]}
    whole = {name: dict(row) for name, row in knowledge.items()}
    for name, row in seen.items():
        stable = {attribute: value for attribute, value in row.items() if attribute not in changing}
        whole[name] = {**stable, **whole.get(name, {})}
    return whole


def answer(knowledge: Knowledge, arguments: Sequence[str]) -> list[str]:
    """The results of an API call: the rows that have every argument as a value. `R_price` leaves the price open."""
    wanted = {each.casefold() for each in arguments if not each.startswith("R_")}
    found = {name: row for name, row in knowledge.items() if wanted <= {value.casefold() for value in row.values()}}
    return [f"{name} {key} {value}" for name, row in found.items() for key, value in row.items()] or [NO_RESULT]
