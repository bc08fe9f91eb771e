"""A corpus as a Parquet file: a row a dialogue, with the description in the file's metadata. It loses nothing."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson
import pyarrow as pa
import pyarrow.compute
import pyarrow.json
import pyarrow.parquet as pq

from ..domains.record import Dialogue, Meta
from ..runtime.decoding import encode_json
from ..runtime.errors import ForetalkError, Place
from .columns import JSON, Column, json_paths, record_columns

EXTRA = "extra"
"""The column that holds, as JSON, any keys of a record that have no column of their own."""

_DESCRIPTION = b"foretalk"
_PANDAS_INDEX = "__index_level_0__"
"""The row numbers that pandas adds as a column when it saves a filtered table."""
_BATCH = 1024
_GROUP_BYTES = 32_000_000
_NULLABLE = {("turns", "act"), ("rungs", ...), ("splits", ...)}
"""Where a record may hold null. Anywhere else, a null in the file stands for a key that the record lacks."""

pc: Any = pyarrow.compute  # Its functions are made at import, out of a type checker's sight.

_ANY_ROLE = "*"
_AS_TEXT = tuple(json_paths(record_columns([_ANY_ROLE])))
"""Where a column holds JSON text."""
_MAY_HOLD_TEXT = re.compile(b'"(?:%b)":' % "|".join(path[-1] for path in _AS_TEXT).encode())


def _arrow_type(column: Column) -> pa.DataType:
    if isinstance(column, dict):
        return pa.struct({name: _arrow_type(inner) for name, inner in column.items()})
    if isinstance(column, list):
        return pa.list_(_arrow_type(column[0]))
    return pa.string() if column == JSON else pa.type_for_alias(column)


def _into_text(value: Any, path: tuple[str, ...]) -> None:
    """Replace what stands at a path by its JSON."""
    for each in value if isinstance(value, list) else [value]:
        for key in each if path[0] == _ANY_ROLE else path[:1] if path[0] in each else ():
            if len(path) == 1:
                each[key] = orjson.dumps(each[key]).decode()
            else:
                _into_text(each[key], path[1:])


def _row(dialogue: Dialogue) -> bytes:
    """A record as JSON that fits the columns: Arrow reads that faster than dictionaries, and notices unknown keys."""
    line = orjson.dumps(dialogue)
    if not (found := set(_MAY_HOLD_TEXT.findall(line))):
        return line
    record = orjson.loads(line)
    for path in _AS_TEXT:
        if b'"%b":' % path[-1].encode() in found:
            _into_text(record, path)
    return orjson.dumps(record)


def _is_text(path: tuple[str, ...]) -> bool:
    return path in _AS_TEXT or (path[0], _ANY_ROLE, *path[2:]) in _AS_TEXT


def _shape(kind: pa.DataType) -> Any:
    """The keys that a type has room for, as nested dictionaries and lists."""
    if pa.types.is_struct(kind):
        return {field.name: _shape(field.type) for field in kind}
    return [item] if pa.types.is_list(kind) and (item := _shape(kind.value_type)) else None


def _leftovers(value: Any, shape: Any) -> dict[str, Any]:
    """What `shape` has no room for, nested as it is in `value`. Positions in a list become keys."""
    left = {}
    for key, inner in enumerate(value) if isinstance(shape, list) else value.items():
        if isinstance(shape, dict) and key not in shape:
            left[key] = inner
        elif inner and (room := shape[0 if isinstance(shape, list) else key]) and (more := _leftovers(inner, room)):
            left[str(key)] = more
    return left


def _restore(value: Any, left: dict[str, Any]) -> None:
    for key, inner in left.items():
        if isinstance(value, list):
            _restore(value[int(key)], inner)
        elif key in value:
            _restore(value[key], inner)
        else:
            value[key] = inner


def _tables(dialogues: Iterable[Dialogue], roles: Sequence[str]) -> Iterator[pa.Table]:
    """Tables of a few dialogues each, all with the same columns."""
    kind = _arrow_type(record_columns(roles))
    schema, shape = pa.schema(kind), _shape(kind)

    def parse(lines: bytes, strangers: str) -> pa.Table:
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines))
        parsing = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior=strangers)
        return pyarrow.json.read_json(pa.BufferReader(lines), reading, parsing)

    yield schema.empty_table().append_column(EXTRA, pa.nulls(0, pa.string()))
    records = map(_row, dialogues)
    while batch := list(islice(records, _BATCH)):
        lines = b"\n".join(batch)
        try:
            table, extras = parse(lines, "error"), pa.nulls(len(batch), pa.string())
        except pa.ArrowInvalid:
            try:
                table = parse(lines, "ignore")
            except pa.ArrowInvalid as error:
                raise ForetalkError(f"a dialogue does not fit Parquet's columns: {error}") from None
            lefts = (_leftovers(orjson.loads(record), shape) for record in batch)
            extras = pa.array([orjson.dumps(left) if left else None for left in lefts], pa.string())
        yield table.append_column(EXTRA, extras)


def write_parquet(file: BinaryIO, dialogues: Iterable[Dialogue], roles: Sequence[str], meta: Meta | None) -> int:
    """Returns the number of dialogues."""
    batches = _tables(dialogues, roles)
    group = [next(batches)]
    schema = group[0].schema.with_metadata({_DESCRIPTION: encode_json(meta)} if meta else {})
    with pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer:
        size = rows = 0
        for batch in batches:
            rows += len(batch)
            if (size := size + group[-1].nbytes) > _GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
            group.append(batch)
        writer.write_table(pa.concat_tables(group))
    return rows


@contextmanager
def _opened(path: str | Path) -> Generator[pq.ParquetFile]:
    try:
        # Opened here, since Arrow takes some names for the address of a remote store.
        with open(path, "rb") as file:
            yield pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise ForetalkError(f"{path}: the Parquet file is truncated or damaged ({cause})") from None


def parquet_description(path: str | Path) -> tuple[bytes | None, int]:
    """The description as JSON, if the file holds one, and the number of rows."""
    with _opened(path) as file:
        return (file.schema_arrow.metadata or {}).get(_DESCRIPTION), file.metadata.num_rows


def parquet_lines(path: str | Path) -> Iterator[tuple[int, bytes]]:
    """Each row as a line of JSON, with its number."""
    numbers = count(1)
    with _opened(path) as file:
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(_BATCH, [group], use_threads=False):
                names = batch.schema.names
                extras = batch[EXTRA].to_pylist() if EXTRA in names else [None] * len(batch)
                rows = batch.drop_columns([name for name in (EXTRA, _PANDAS_INDEX) if name in names]).to_struct_array()
                lines = _json(rows, ()).cast(pa.binary()).to_pylist()
                for line, extra, number in zip(lines, extras, numbers, strict=False):
                    yield number, line if extra is None else _whole(line, extra, Place(str(path), number))
        if (found := next(numbers) - 1) != file.metadata.num_rows:
            raise OSError(f"it holds {found:,} of its {file.metadata.num_rows:,} rows")


def _whole(line: bytes, extra: str, place: Place) -> bytes:
    record = orjson.loads(line)
    try:
        _restore(record, orjson.loads(extra))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise place.error(f"the column '{EXTRA}' does not fit the rest of the row") from None
    return orjson.dumps(record)


def _json(array: pa.Array, path: tuple[str, ...]) -> pa.Array:
    """The JSON text of each value, or null. It works a column at a time, and encodes each distinct scalar once."""
    join = pc.binary_join_element_wise  # The last argument is the separator. Any null makes the result null.
    if array.null_count == len(array):
        return pa.nulls(len(array), pa.string())
    if pa.types.is_struct(array.type):
        members = []
        for field, child in zip(array.type, array.flatten(), strict=True):
            nullable = (*path, field.name) in _NULLABLE or (*path, ...) in _NULLABLE
            if nullable or child.null_count < len(child):
                values = _json(child, (*path, field.name))
                key = f",{orjson.dumps(field.name).decode()}:"
                members.append(join(key, values, "").fill_null(f"{key}null" if nullable else ""))
        inside = pc.binary_slice(join("", *members, "").cast(pa.binary()), 1, 2**31 - 1).cast(pa.string())
        return pc.if_else(array.is_valid(), join("{", inside, "}", ""), None)
    if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
        items = type(array).from_arrays(array.offsets, _json(array.values, path).fill_null("null"))
        return pc.if_else(array.is_valid(), join("[", pc.binary_join(items, ","), "]", ""), None)
    if _is_text(path) and (pa.types.is_string(array.type) or pa.types.is_large_string(array.type)):
        if not pc.all(pc.match_substring_regex(array, r"^(?:[\[{]|null$)")).as_py():
            raise OSError(f"its column {'.'.join(path)} holds text that is not JSON")
        return array.cast(pa.string())
    coded = array.dictionary_encode()
    # pandas turns whole numbers into floats where some are null.
    scalars = (int(x) if isinstance(x, float) and x.is_integer() else x for x in coded.dictionary.to_pylist())
    return pa.array([orjson.dumps(each, default=str) for each in scalars], pa.string()).take(coded.indices)
