"""The record as typed columns that are the same for every corpus of a domain, for Parquet and Hugging Face."""

from collections.abc import Iterator, Sequence
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from typing_extensions import is_typeddict

from ..domains.record import Dialogue
from .decoding import choices_of, fields_of

Column = str | list["Column"] | dict[str, "Column"]
"""The name of a scalar type or `JSON`; or a list of one column; or a struct."""

JSON = "json"

_SCALARS = {float: "float64", str: "string", int: "int64", bool: "bool"}
_BY_ROLE = ("goals", "rungs", "splits", "scores", "rewards", "statements")
"""These become structs. Any other dictionary has keys of the domain's choosing, and becomes JSON: Hugging Face's
datasets cannot load a map."""


def record_columns(roles: Sequence[str]) -> dict[str, Column]:
    return {
        name: dict.fromkeys(roles, _column(get_args(hint)[1])) if name in _BY_ROLE else _column(hint)
        for name, hint in fields_of(Dialogue).items()
    }


def _column(hint: Any) -> Column:
    choices = [each for each in choices_of(hint) if each is not NoneType]
    hint = float if float in choices else choices[0]
    origin = get_origin(hint)
    if is_typeddict(hint):
        return {name: _column(each) for name, each in fields_of(hint).items()}
    if origin is list:
        item = _column(get_args(hint)[0])
        return JSON if item == JSON else [item]
    return JSON if origin is dict else _SCALARS[str if origin is Literal else hint]


def json_paths(column: Column, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The keys that lead to each `JSON` column. A list's positions are passed over."""
    if isinstance(column, dict):
        for name, inner in column.items():
            yield from json_paths(inner, (*path, name))
    elif isinstance(column, list):
        yield from json_paths(column[0], path)
    elif column == JSON:
        yield path
