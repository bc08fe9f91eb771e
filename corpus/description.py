"""The description that stands beside a corpus, or inside a Parquet file, and the task that it holds."""

from pathlib import Path
from typing import Any

from ..domains.folders import bundled_tasks, load_task, stored_task
from ..domains.record import FORMAT, Dialogue, Meta
from ..domains.task import Task
from ..runtime.decoding import parse_json
from ..runtime.errors import ForetalkError
from ..runtime.lines import file_kind, numbered_lines
from .decoding import goals_fault


def meta_path(corpus: str | Path) -> Path:
    return Path(f"{corpus}.meta.json")


def description_path(corpus: str | Path) -> Path:
    """The file that describes a corpus. Compressing `a.jsonl` into `a.jsonl.gz` leaves it as `a.jsonl.meta.json`."""
    if file_kind(corpus) == "parquet":
        return Path(corpus)
    own = meta_path(corpus)
    if not own.exists() and str(corpus).lower().endswith(".gz") and (left := meta_path(str(corpus)[:-3])).exists():
        return left
    return own


def read_meta(corpus: str | Path) -> Meta | None:
    """The description beside a corpus or inside a Parquet file, if there is one."""
    if file_kind(corpus) == "parquet":
        from .parquet import parquet_description

        data, rows = parquet_description(corpus)
        return {**_parse_meta(data, corpus), "dialogues": rows} if data else None  # Rows may have been filtered.
    path = description_path(corpus)
    return _parse_meta(b"".join(line for _, line in numbered_lines(path)), path) if path.exists() else None


def _parse_meta(data: bytes, path: str | Path) -> Meta:
    found = parse_json(dict[str, Any], data, path).get("format")
    if isinstance(found, int) and found > FORMAT:
        raise ForetalkError(f"{path}: has format {found}, but this Foretalk reads up to {FORMAT}; upgrade Foretalk")
    return parse_json(Meta, data, path)


def stored_domain(corpus: str | Path, meta: Meta) -> Task | None:
    """The task that a corpus was made with, from the files in its description. None for imported data."""
    return stored_task(meta, description_path(corpus))


def task_of(corpus: str | Path, meta: Meta | None, first: Dialogue) -> Task | None:
    """A corpus's task, if it can be known.

    Public data sets have no description, and their scores mean nothing without the rules. So a corpus with scores and
    no description is read by the bundled task of its name, if its goals fit that.
    """
    if meta:
        return stored_domain(corpus, meta)
    folder = bundled_tasks().get(first["domain"]) if "scores" in first else None
    task = load_task(folder) if folder else None
    return task if task and not goals_fault(first, task.vectors) else None
