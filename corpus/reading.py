"""Reading a corpus, one checked dialogue at a time."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..domains import Domain
from ..domains.pddl.domain import build_domain
from ..domains.pddl.ground import FILES
from ..domains.record import FORMAT, Dialogue, Meta
from ..runtime.errors import ForetalkError, Place
from ..runtime.lines import file_kind, has_size, numbered_lines
from ..runtime.source import Source
from .datasets.babi import is_babi, parse_babi
from .datasets.dealornodeal import is_view, merge_views
from .output import meta_path

T = TypeVar("T")


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def parse_json(shape: type[T], data: bytes, where: object) -> T:
    try:
        return _adapter(shape).validate_json(data)
    except ValidationError as errors:
        error = errors.errors()[0]
    if error["type"] != "json_invalid":
        field = ".".join(map(str, error["loc"]))
        raise ForetalkError(f"{where}: {field or 'the value'}: {error['msg'].lower()}")
    if b"\0" in data:
        raise ForetalkError(f"{where}: is not UTF-8 text; save it as UTF-8")
    cause = error.get("ctx", {}).get("error", "")
    problem = (
        "the JSON is cut off (a truncated file, or one value over several lines)" if "EOF" in cause else "not JSON"
    )
    raise ForetalkError(f"{where}: {problem}: {cause}")


def _description(corpus: str | Path) -> Path:
    """The file that describes a corpus. Compressing `a.jsonl` into `a.jsonl.gz` leaves it as `a.jsonl.meta.json`."""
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
    path = _description(corpus)
    return _parse_meta(b"".join(line for _, line in numbered_lines(path)), path) if path.exists() else None


def _parse_meta(data: bytes, path: str | Path) -> Meta:
    found = parse_json(dict[str, Any], data, path).get("format")
    if isinstance(found, int) and found > FORMAT:
        raise ForetalkError(f"{path}: has format {found}, but this Foretalk reads up to {FORMAT}; upgrade Foretalk")
    return parse_json(Meta, data, path)


def stored_domain(corpus: str | Path, meta: Meta) -> Domain:
    """The domain that a corpus was made with, from the copy in its description."""
    path, files = corpus if file_kind(corpus) == "parquet" else _description(corpus), meta["domain"]["files"]
    domain = build_domain({name: Source(f"{path}:{name}", files.get(name, "")) for name in FILES})
    if domain.hash != meta["domain"]["hash"]:
        raise ForetalkError(f"{path}: the domain's files do not match their hash, so they were changed")
    if domain.vectors != meta["vectors"]:
        raise ForetalkError(f"{path}: 'vectors' is not the domain's order of private facts")
    return domain


def corpus_lines(path: str | Path) -> Iterator[tuple[int, bytes]]:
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
            parse_json(Dialogue, last[1], Place(str(path), last[0]))
        if count != meta["dialogues"]:
            raise ForetalkError(
                f"{path}: holds {count:,} dialogues, but {_description(path).name} says {meta['dialogues']:,}"
                + (": the corpus is truncated" if count < meta["dialogues"] else "")
            )
    return numbered_lines(path)


def parse_dialogues(path: str | Path, lines: Iterator[tuple[int, bytes]]) -> Iterator[Dialogue]:
    """The first line tells the format."""
    if first := next(lines, None):
        lines = chain([first], lines)
        if is_view(first[1]):
            yield from merge_views(path, lines)
        elif is_babi(first[1]):
            yield from parse_babi(path, lines)
        else:
            name = str(path)
            yield from (parse_json(Dialogue, line, Place(name, number)) for number, line in lines)


def read(path: str | Path) -> Iterator[Dialogue]:
    """The dialogues of a corpus, a Deal or No Deal file or a dialog bAbI file, as dictionaries."""
    yield from parse_dialogues(path, corpus_lines(path))


def select(
    path: str | Path, n: int, *, skip: int = 0, id: str | None = None, outcome: str | None = None
) -> Iterator[Dialogue]:
    """The first `n` dialogues of a corpus that have this id and outcome, after `skip` of them."""
    matching = (each for each in read(path) if id in (None, each["id"]) and outcome in (None, each["outcome"]))
    found = False
    for dialogue in islice(matching, skip, skip + (1 if id else n)):
        found = True
        yield dialogue
    if not found:
        raise ForetalkError(f"{path}: holds no {'such dialogue' if skip or id or outcome else 'dialogues'}")
