"""A corpus as a pandas table, with a row for each turn or for each dialogue."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from ..domains.record import Dialogue
from .reading import read

if TYPE_CHECKING:
    from pandas import DataFrame

TURN_COLUMNS = (
    *("id", "domain", "turn", "role", "text", "act", "args", "spans"),
    *("violation", "results", "goal", "outcome", "feasible"),
)


def turn_rows(dialogue: Dialogue) -> Iterator[tuple[str | int | bool | None, ...]]:
    """Flat rows of TURN_COLUMNS. `goal` holds the speaker's facts, and `spans` is JSON."""
    goals = {role: " ".join(goal["facts"]) for role, goal in dialogue["goals"].items()}
    id, domain, outcome, feasible = dialogue["id"], dialogue["domain"], dialogue["outcome"], dialogue["feasible"]
    for number, turn in enumerate(dialogue["turns"]):
        act, role = turn["act"], turn["role"]
        name, args = (act["name"], " ".join(act["args"])) if act else (None, None)
        spans = orjson.dumps(turn["spans"]).decode()
        violation, results = turn.get("violation", False), "\n".join(turn.get("results", ()))
        yield (
            id,
            domain,
            number,
            role,
            turn["text"],
            name,
            args,
            spans,
            violation,
            results,
            goals.get(role),
            outcome,
            feasible,
        )


def turn_table(path: str | Path) -> "DataFrame":
    """A row a turn, with the columns of the CSV export. The whole table is in memory."""
    from pandas import DataFrame

    return DataFrame.from_records([row for dialogue in read(path) for row in turn_rows(dialogue)], columns=TURN_COLUMNS)


def dialogue_table(path: str | Path) -> "DataFrame":
    """A row a dialogue, and a column for each key of the records. The whole table is in memory."""
    from pandas import DataFrame

    records = list(read(path))
    return DataFrame(records, columns=None if records else ["id", "domain", "goals", "turns", "outcome", "feasible"])
