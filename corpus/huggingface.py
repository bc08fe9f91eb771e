"""What Hugging Face's `datasets` needs to load corpora as they are.

Left alone, it reads the descriptions as data, and takes the columns from the first ten megabytes of the first file.
"""

import glob
import os
import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ..runtime.errors import ForetalkError
from ..runtime.files import move, sync
from .columns import JSON, Column, record_columns
from .description import read_meta
from .reading import read
from .splits import PARTS

CARD = ".huggingface.yaml"

_MARK = "# Foretalk keeps this file, for datasets.load_dataset(FOLDER). Remove this line to make it your own.\n"
_PART_NAME = re.compile(
    rf"(?:(?P<stem>.*?)(?:-\d{{5}}-of-\d{{5}})?[._-])?(?P<part>{'|'.join(PARTS)})(?:-\d{{5}}-of-\d{{5}})?\.jsonl(?:\.gz)?"
)


def dataset_features(path: str | Path) -> Any:
    """The `features` with which `datasets.load_dataset("json", ...)` loads every corpus of this one's domain."""
    datasets: Any = import_module("datasets")

    def feature(column: Column) -> Any:
        if isinstance(column, dict):
            return {name: feature(inner) for name, inner in column.items()}
        if isinstance(column, list):
            return datasets.List(feature(column[0]))
        return datasets.Json() if column == JSON else datasets.Value(column)

    if not (first := next(read(path), None)):
        raise ForetalkError(f"{path}: holds no dialogues")
    return datasets.Features(feature(record_columns(list(first["goals"]))))


def _listed(column: Column) -> dict[str, Any]:
    """A column in the form of a data set's card."""
    if isinstance(column, dict):
        return {"struct": [{"name": name, **_listed(inner)} for name, inner in column.items()]}
    if isinstance(column, list):
        (item,) = _listed(column[0]).values()
        return {"list": item}
    return {"dtype": column}


def _configs(folder: Path) -> list[dict[str, Any]]:
    """One for each set of files that differ only in their part and shard."""
    sets: dict[tuple[str, tuple[str, ...]], dict[str, list[str]]] = {}
    for name in sorted(os.listdir(folder)):
        with suppress(ForetalkError):
            if (found := _PART_NAME.fullmatch(name)) and (meta := read_meta(folder / name)) and meta["dialogues"]:
                parts = sets.setdefault((found["stem"] or "default", tuple(meta["vectors"])), {})
                parts.setdefault(found["part"], []).append(glob.escape(name))
    stems = [stem for stem, _ in sets]
    return [
        {
            "config_name": re.sub(r"[^\w.-]", "_", stem if stems.count(stem) == 1 else "-".join((stem, *roles))),
            "data_files": [{"split": part, "path": parts[part]} for part in PARTS if part in parts],
            "features": _listed(record_columns(roles))["struct"],
        }
        for (stem, roles), parts in sets.items()
    ]


def update_card(written: list[Path], scratch: Path) -> None:
    """List a folder's train, validation and test files in its card, after a run has written these files there.

    A card that is the user's own stays as it is, whether it is this file or the head of a README.md. The card is
    written at `scratch` first.
    """
    folder = written[0].parent
    card = folder / CARD
    if not (card.exists() or any(_PART_NAME.fullmatch(path.name) for path in written)):
        return
    import yaml

    with suppress(OSError, ForetalkError):  # The corpus is whole without it.
        if (card.exists() and not _begins(card, _MARK)) or _begins(folder / "README.md", "---"):
            return
        if not (configs := _configs(folder)):
            return card.unlink(missing_ok=True)
        text = yaml.dump({"configs": configs}, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper), sort_keys=False)
        scratch.write_bytes((_MARK + text).encode())
        sync(scratch)
        move(scratch, card)


def _begins(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text(encoding="utf-8-sig", errors="replace").startswith(text)
