"""Writing a corpus with its description."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import orjson

from ..domains.record import Meta
from ..runtime.errors import ForetalkError
from ..runtime.files import new_files


def meta_path(corpus: str | Path) -> Path:
    return Path(f"{corpus}.meta.json")


def format_meta(meta: Meta) -> bytes:
    return orjson.dumps(meta, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def check_corpus_name(path: Path) -> None:
    """JSON Lines must not stand under the name of another format."""
    if other := {".gz": "jsonl", ".parquet": "parquet", ".csv": "csv"}.get(path.suffix.lower()):
        raise ForetalkError(
            f"{path}: this command writes plain JSON Lines; write FILE.jsonl, then run "
            f"foretalk export FILE.jsonl --to {other} -o {path}"
        )


class CorpusWriter:
    def __init__(self, file: BinaryIO, meta: Meta) -> None:
        self._file = file
        self.meta = meta

    def write(self, lines: bytes, count: int) -> None:
        """Append `count` whole lines."""
        self._file.write(lines)
        self.meta["dialogues"] += count
        self.meta["bytes"] += len(lines)


@contextmanager
def new_corpora(corpora: dict[Path, Meta], force: bool) -> Generator[list[CorpusWriter]]:
    """A writer for each path. Each description is written last, with the counts of what was written."""
    with new_files([*corpora, *map(meta_path, corpora)], force) as files:
        writers = [CorpusWriter(file, meta) for file, meta in zip(files, corpora.values(), strict=False)]
        yield writers
        for writer, file in zip(writers, files[len(writers) :], strict=True):
            file.write(format_meta(writer.meta))
