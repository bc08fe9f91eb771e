"""A corpus as a pandas table, with a row for each turn or for each dialogue."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from .reading import read
from .rows import Rows

if TYPE_CHECKING:
    from pandas import DataFrame


def turn_table(path: str | Path) -> "DataFrame":
    """A row a turn, with the columns of the CSV export. The whole table is in memory."""
    from pandas import DataFrame

    first = next(rest := read(path), None)
    rows = Rows(first or {})
    cells = [row for dialogue in chain([first] if first else [], rest) for row in rows.of(dialogue)]
    return DataFrame.from_records(cells, columns=rows.columns)


def dialogue_table(path: str | Path) -> "DataFrame":
    """A row a dialogue, and a column for each key of the records. The whole table is in memory."""
    from pandas import DataFrame

    records = list(read(path))
    return DataFrame(records, columns=None if records else ["id", "domain", "goals", "turns", "outcome", "feasible"])
