"""The rows of a CSV or JSON file, as people save them."""

import csv
import io
import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

from ...runtime.errors import ForetalkError, LimitError, Place, did_you_mean
from ...runtime.source import Source
from .names import object_name

MAX_ROWS = 200_000

_DELIMITERS = ",;\t|"
_TITLE_LINES = 30
"""The header must stand among this many first rows."""
_TOTALS = {"total", "totals", "sum", "grand-total"}
_BLANKS = {"", "n/a", "#n/a", "null", "-", "\u2013", "\u2014", "?"}


class Row(NamedTuple):
    where: str
    """Such as `line 7`."""
    cells: dict[str, tuple[str, ...]]
    """By column. A JSON list gives several values, and an empty cell has no entry."""


class Sheet(NamedTuple):
    file: str
    columns: list[str]
    rows: list[Row]

    def error(self, row: Row, message: str) -> ForetalkError:
        return ForetalkError(f"{self.file}, {row.where}: {message}")


def read_sheet(source: Source, needed: Collection[str], place: Place) -> Sheet:
    """Columns go by `object_name`. The `needed` ones, which `place` asks for, tell a header from a title."""
    if (bad := source.text.find("\ufffd")) >= 0:
        line = Place(source.name, source.text.count("\n", 0, bad) + 1)
        raise line.error("is not UTF-8 text; save the table as 'CSV UTF-8'")
    is_json = PurePath(source.name).suffix.lower() in (".json", ".jsonl", ".ndjson")
    sheet = _json_sheet(source) if is_json else _csv_sheet(source, needed)
    if not sheet.rows:
        raise ForetalkError(f"{source.name}: has no rows")
    if len(sheet.rows) > MAX_ROWS:
        raise LimitError(f"{source.name}: has more rows than the limit of {MAX_ROWS:,}")
    for column in needed:
        if column not in sheet.columns:
            raise place.error(f"{source.name} has no column '{column}'{did_you_mean(column, sheet.columns)}")
    return sheet


def _tidy(text: str) -> str:
    text = " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())
    return "" if text.lower() in _BLANKS else text


def _csv_sheet(source: Source, needed: Collection[str]) -> Sheet:
    delimiter, header_line, header = _header(source, needed)
    for column, count in Counter(filter(None, header)).items():
        if count > 1:
            raise Place(source.name, header_line).error(f"two columns are called '{column}'; rename one")
    reader = csv.reader(io.StringIO(source.text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for fields in reader:
            cells = list(map(_tidy, fields))
            repeats_header = cells and object_name(cells[0]) == header[0] and list(map(object_name, cells)) == header
            if line > header_line and any(cells) and not repeats_header:
                if any(cells[len(header) :]):
                    raise Place(source.name, line).error(
                        f"has {len(cells)} cells, but the header has {len(header)}; "
                        f"put quotes round a cell that holds {delimiter!r}"
                    )
                named = {column: (cell,) for column, cell in zip(header, cells, strict=False) if column and cell}
                rows.append(Row(f"line {line}", named))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Place(source.name, line).error(f"is not valid CSV ({error}); look for a stray quotation mark") from None
    if rows and object_name(next(iter(rows[-1].cells.values()), ("",))[0]) in _TOTALS:
        rows.pop()
    return Sheet(source.name, list(filter(None, header)), rows)


def _header(source: Source, needed: Collection[str]) -> tuple[str, int, list[str]]:
    """The delimiter, line and names of the first row that has the most needed columns, and then the most cells."""
    best: tuple[tuple[int, int], str, int, list[str]] = ((-1, 0), ",", 1, [])
    for line, text in enumerate(source.text.split("\n", _TITLE_LINES)[:_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            fields = next(csv.reader([text[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            names = list(map(object_name, fields))
            score = (len(set(names) & set(needed)), sum(map(bool, names)))
            if score[0] > best[0][0] or (score > best[0] and (score[0] or best[0][1] < 2 or line == best[2])):
                best = (score, delimiter, line, names)
    return best[1:]


def _json_sheet(source: Source) -> Sheet:
    """A list of objects, one object a line, an object that holds such a list, or an object of rows by name."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
    text, values = source.text, []
    try:
        at = len(text) - len(text.lstrip())
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            while at < len(text) and text[at].isspace():
                at += 1
    except json.JSONDecodeError as error:
        raise Place(source.name, error.lineno).error(f"is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise LimitError(f"{source.name}: its values nest too deeply") from None
    records: Any = values[0] if len(values) == 1 else values
    if isinstance(records, dict):
        lists = [each for each in records.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        if len(lists) == 1:
            records = lists[0]
        elif records and all(isinstance(each, dict) for each in records.values()):
            records = [{"name": name, **record} for name, record in records.items()]
        elif not lists:
            records = [records]
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise ForetalkError(f'{source.name}: expected one list of rows, such as [{{"name": "...", "area": "..."}}]')
    columns: dict[str, str] = {}
    rows = []
    for number, record in enumerate(records, 1):
        cells = {}
        for key, value in record.items():
            column = columns.get(key) or columns.setdefault(key, object_name(key))
            if texts := tuple(filter(None, _json_texts(value))):
                cells[column] = texts
        if cells:
            rows.append(Row(f"row {number}", cells))
    return Sheet(source.name, list(dict.fromkeys(columns.values())), rows)


def _json_texts(value: Any) -> Iterable[str]:
    """Objects inside a row are passed over."""
    items = value if isinstance(value, list) else [value]
    return [
        _tidy(each) if isinstance(each, str) else "yes" if each else "no"
        for each in items
        if isinstance(each, str | bool)
    ]
