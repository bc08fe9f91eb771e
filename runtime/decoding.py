"""JSON that is checked against a type as it is read, with errors that name the place and the field."""

from functools import cache
from typing import Any, TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from .errors import ForetalkError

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


def encode_json(value: Any, *, indented: bool = False) -> bytes:
    """Settings as JSON. NumPy's numbers, which callers pass as readily as Python's, are written as plain ones."""
    return orjson.dumps(
        value, option=orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE) * indented
    )
