"""The objects, words and facts that a domain's tables and scales give."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...planner.pddl.vocabulary import Vocabulary
from ...runtime.errors import Place, did_you_mean
from ...runtime.source import Source
from ..document import Document
from .names import object_name
from .scales import read_scale
from .sheets import Row, Sheet, read_sheet
from .spec import ScaleSpec, TableSections, TableSpec

_YES = {"yes", "y", "true", "1", "x", "\u2713", "\u2714"}
_NO = {"no", "n", "false", "0"}
_COLUMN = re.compile(r"\{([^{}]+)\}")


class Order(NamedTuple):
    """A predicate that holds where its second value lies `low` to `high` steps above its first."""

    kind: str
    low: int
    high: int
    irreflexive: bool = False


class Table(NamedTuple):
    name: str
    """Its rows' type, if it has one."""
    known_to: str | None
    facts: dict[str, list[str]]
    """Its predicates, each with its columns."""
    place: Place


class Catalog:
    """Pass `add_objects` to `read_definition`, which fills it."""

    def __init__(self, spec: TableSections, document: Document, sources: Mapping[str, Source]) -> None:
        self._spec = spec
        self._document = document
        self._sources = sources
        self._vocabulary = Vocabulary()
        self._names: dict[tuple[str, str], str] = {}  # By a type and a plain name, the object that it became.
        self.scales = {
            name: read_scale(scale.values, document.place("scales", name), scale.today)
            for name, scale in spec.scales.items()
        }
        self.tables: dict[str, Table] = {}
        self.files: dict[str, Source] = {}
        self.words: dict[str, list[str]] = {}
        self.cells: dict[str, dict[str, dict[str, str]]] = {}
        """By type, column and row."""
        self.facts: dict[str, set[tuple[str, ...]]] = {}
        """By predicate, the arguments that it holds of."""
        self.orders: dict[str, Order] = {}

    def add_objects(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        for name, scale in self._spec.scales.items():
            self._add_scale(name, scale)
        sheets = {name: self._read(name, table) for name, table in self._spec.tables.items()}
        rows = {name: self._add_rows(name, sheet) for name, sheet in sheets.items()}
        for name, sheet in sheets.items():
            for predicate, columns in self.tables[name].facts.items():
                self._add_facts(name, predicate, columns, sheet, rows[name])

    def select(self, kind: str, text: str, place: Place) -> list[str]:
        """The objects of a type that a text names, with commas between them. A scale also takes ranges."""
        if kind in self.scales:
            return [self._names[kind, value] for value in self.scales[kind].select(text, place)]
        members = self._vocabulary.members(kind)
        names = [self._names.get((kind, object_name(part)), part.strip().lower()) for part in text.split(",")]
        for name in names:
            if name not in members:
                raise place.error(f"'{name}' is no {kind}{did_you_mean(name, members)}")
        return names

    def _declare(self, kind: str, name: str, words: list[str]) -> str:
        """PDDL gives an object one type, so a name that another type has gets its own type's name in front."""
        if (kind, name) not in self._names:
            objects, unique = self._vocabulary.objects, name
            while unique in objects and kind not in self._vocabulary.ancestors(objects[unique]):
                unique = f"{kind}-{unique}"
            objects.setdefault(unique, kind)
            self._names[kind, name] = unique
            self.words[unique] = words
        return self._names[kind, name]

    def _kinds(self, predicate: str, place: Place) -> list[str]:
        known = self._vocabulary.predicates
        if predicate not in known:
            raise place.error(f"unknown predicate '{predicate}'{did_you_mean(predicate, known)}")
        if predicate in self.facts or predicate in self.orders:
            raise place.error(f"'{predicate}' already gets its facts from another table or scale")
        return [kind for _, kind in known[predicate]]

    def _add_scale(self, kind: str, spec: ScaleSpec) -> None:
        scale, vocabulary = self.scales[kind], self._vocabulary
        if kind not in vocabulary.parents:
            if spec.facts:
                raise self._document.place("scales", kind).error(
                    f"a scale with facts needs a type of its name, but there is no '{kind}' in ':types'"
                )
            return
        for name in [name for name, each in vocabulary.objects.items() if each == kind]:
            if name not in scale.words:
                raise self._document.place("scales", kind).error(f"the PDDL's object '{name}' is not on this scale")
            del vocabulary.objects[name]  # The scale's order counts.
        for value in scale.values:
            self._declare(kind, value, scale.words[value])
        for predicate, text in spec.facts.items():
            place = self._document.place("scales", kind, "facts", predicate)
            kinds, order = self._kinds(predicate, place), _order(kind, text.lower(), len(scale.values))
            if kinds != [kind] * (2 if order else 1):
                wanted = f"?a ?b - {kind}" if order else f"?a - {kind}"
                hint = "; an order is 'less', 'at-most', 'next' or 'within N'" if len(kinds) == 2 and not order else ""
                raise place.error(f"for '{text}', the predicate must be declared as ({predicate} {wanted}){hint}")
            if order:
                self.orders[predicate] = order
            else:
                self.facts[predicate] = {(name,) for name in self.select(kind, text, place)}

    def _read(self, name: str, spec: TableSpec) -> Sheet:
        place, types = self._document.place("tables", name), self._vocabulary.parents
        if name in self.scales:
            raise place.error(f"'{name}' is both a table and a scale")
        if name not in types and (spec.name or not spec.facts):
            raise place.error(f"there is no type '{name}' for this table's rows{did_you_mean(name, types)}")
        facts = {predicate: list(map(object_name, columns)) for predicate, columns in spec.facts.items()}
        self.tables[name] = Table(name, spec.known_to, facts, place)
        if spec.file.lower().endswith((".xlsx", ".xls", ".ods", ".numbers")):
            raise place.error(f"'{spec.file}' is a workbook; save its sheet as 'CSV UTF-8', and name that file")
        if (source := self._sources.get(spec.file)) is None:
            raise place.error(f"there is no file '{spec.file}' inside the domain's folder")
        self.files[spec.file] = source
        naming = map(object_name, _COLUMN.findall(_naming(spec))) if name in types else ()
        return read_sheet(source, list(dict.fromkeys([*naming, *itertools.chain(*facts.values())])), place)

    def _add_rows(self, kind: str, sheet: Sheet) -> list[str] | None:
        """Each row's object, or None if the table gives only facts."""
        if kind not in self._vocabulary.parents:
            return None
        literals = _COLUMN.split(_naming(self._spec.tables[kind]))
        columns = list(map(object_name, literals[1::2]))
        cells = self.cells[kind] = {column: {} for column in sheet.columns}
        first: dict[str, Row] = {}
        names = []
        for row in sheet.rows:
            if empty := [column for column in columns if column not in row.cells]:
                raise sheet.error(row, f"'{empty[0]}' is empty, so the row has no name; fill it in or remove the row")
            literals[1::2] = [row.cells[column][0] for column in columns]
            if not (plain := object_name(text := "".join(literals))):
                raise sheet.error(row, f"the name '{text}' has no letter or digit")
            if (other := first.setdefault(plain, row)) is not row and _folded(other) != _folded(row):
                raise sheet.error(
                    row,
                    f"'{text}' also stands on {other.where}, with other cells. Remove one, or name rows by more "
                    f'columns in dialogue.yaml, as in name: "{{{columns[0]}}} in {{{_differing(other, row)}}}"',
                )
            names.append(name := self._declare(kind, plain, [text]))
            for column, values in row.cells.items():
                cells[column].setdefault(name, ", ".join(values))
        return names

    def _add_facts(self, name: str, predicate: str, columns: list[str], sheet: Sheet, rows: list[str] | None) -> None:
        place = self._document.place("tables", name, "facts", predicate)
        kinds = self._kinds(predicate, place)
        if rows and not (kinds and kinds.pop(0) in self._vocabulary.ancestors(name)):
            raise place.error(f"the first parameter of '{predicate}' must be the row, of type {name}")
        flag = len(columns) == len(kinds) + 1
        if len(columns) != len(kinds) and not flag:
            raise place.error(f"'{predicate}' needs {len(kinds)} column(s), and may take one more that says yes or no")
        separator = self._spec.tables[name].separator
        found: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        facts = self.facts[predicate] = set()
        for position, row in enumerate(sheet.rows):
            if flag and not _says_yes(row, columns[-1], sheet):
                continue
            args: list[Sequence[str]] = [[rows[position]]] if rows else []
            for column, kind in zip(columns, kinds, strict=False):
                if (key := (kind, row.cells.get(column, ()))) not in found:
                    texts = [
                        each.strip() for cell in key[1] for each in (cell.split(separator) if separator else [cell])
                    ]
                    found[key] = [self._cell_object(kind, text, row, sheet) for text in texts if text]
                args.append(found[key])
            facts.update(itertools.product(*args))

    def _cell_object(self, kind: str, text: str, row: Row, sheet: Sheet) -> str:
        if kind in self.scales:
            if (value := self.scales[kind].find(text)) is None:
                values = self.scales[kind].values
                hint = ", or could be either of two days; write it as year-month-day" * (
                    self.scales[kind].kind == "date"
                )
                raise sheet.error(row, f"'{text}' is not on the scale '{kind}', from {values[0]} to {values[-1]}{hint}")
            return self._names[kind, value]
        if not (name := object_name(text)):
            raise sheet.error(row, f"'{text}' has no letter or digit, so it cannot be a {kind}")
        if kind in self.cells and (kind, name) not in self._names:
            known = [each for of, each in self._names if of == kind]
            raise sheet.error(row, f"'{text}' is not in the table '{kind}'{did_you_mean(name, known)}")
        return self._declare(kind, name, [text])


def _naming(spec: TableSpec) -> str:
    name = spec.name or "name"
    return name if _COLUMN.search(name) else f"{{{name}}}"


def _folded(row: Row) -> dict[str, str]:
    return {column: " ".join(values).lower() for column, values in row.cells.items()}


def _differing(first: Row, second: Row) -> str:
    return min(column for column, _ in _folded(first).items() ^ _folded(second).items())


def _says_yes(row: Row, column: str, sheet: Sheet) -> bool:
    answer = row.cells.get(column, ("no",))[0].lower()
    if answer not in _YES | _NO:
        raise sheet.error(row, f"'{column}' must say yes or no, but says '{answer}'")
    return answer in _YES


def _order(kind: str, text: str, length: int) -> Order | None:
    if found := re.fullmatch(r"within (\d{1,6})", text):
        return Order(kind, -int(found[1]), int(found[1]), irreflexive=True)
    steps = {"less": (1, length), "at-most": (0, length), "next": (1, 1)}.get(text.replace(" ", "-"))
    return steps and Order(kind, *steps)
