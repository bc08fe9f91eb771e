"""YAML as plain data in which every scalar is a string, with the line of each key and value."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from ..runtime.errors import Place
from ..runtime.source import Source

MAX_DEPTH = 20
MAX_VALUES = 300_000

QUOTE_HINT = "Put quotes round a template that starts with '{' or holds ': ', and round every template inside [...]"

Path = tuple[str | int, ...]


def _hint(lines: list[str], opened: int, line: int) -> str:
    """The likely cause of a syntax error, from the lines of the value that it stands in."""
    if any(re.search(r"^[ \t-]*\xa0|:\xa0", each) for each in lines[: line + 1]):
        return ". A no-break space stands in an indent or after a colon; type a plain space"
    if any(re.match(r" *\t", each) for each in lines[opened : line + 1]):
        return ". Tabs stand in the indents here; indent with spaces alone"
    if re.search(r"[{\[].*[ (]\?\w", "".join(lines[line : line + 1])[:1000]):
        return ". Inside {...} and [...], put quotes round a text that holds a variable such as ?x"
    return f". {QUOTE_HINT}" if "{" in "".join(lines[line : line + 1]) else ""


class Document:
    """`17:30`, `no` and `017` stay words, a repeated key is an error, and a key with no value holds None."""

    def __init__(self, source: Source, keeps_case: Callable[[Path], bool]) -> None:
        """Keys are put in lower case, but for those of the mappings at the paths that `keeps_case` accepts."""
        self._file = source.name
        self._keeps_case = keeps_case
        self._places: dict[Path, Place] = {(): Place(source.name, 1)}
        self._anchors: dict[str, list[Any]] = {}
        self._count = 0
        # YAML forbids tabs in indentation. Tab stops of 8 keep the nesting of any file that uses them consistently.
        text = re.sub(r"(?m)^[ \t-]+", lambda indent: indent[0].expandtabs(8), source.text)
        try:
            events = self._resolved(yaml.parse(text, Loader=yaml.CBaseLoader))
            first = next(events, None)
            self.data: Any = None if first is None else self._value(first, events, ())
            if (extra := next(events, None)) is not None:
                raise self._place(extra).error("a second YAML document starts here; a file holds one")
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else 0
            opened = error.context_mark.line if error.context_mark else line
            context = f" ({error.context}, from line {opened + 1})" if opened != line else ""
            hint = _hint(source.text.split("\n"), opened, line)
            raise Place(source.name, line + 1).error(f"not valid YAML: {error.problem}{context}{hint}") from None
        except yaml.reader.ReaderError as error:
            line = text.encode()[: error.position].count(b"\n") + 1
            raise Place(source.name, line).error(f"not valid YAML: {error.reason}") from None

    def place(self, *path: str | int) -> Place:
        """Where a value stands or, if it is missing, where its nearest parent does."""
        while path not in self._places:
            path = path[:-1]
        return self._places[path]

    def merge(self, other: "Document", joins: Callable[[Path], bool]) -> None:
        """Take in another file's keys. Where both give a text or a list, `joins` says if the two make one list."""

        def merged(mine: Any, theirs: Any, path: Path) -> Any:
            if mine is None or theirs is None:
                return theirs if mine is None else mine
            if isinstance(mine, dict) and isinstance(theirs, dict):
                return mine | {key: merged(mine.get(key), value, (*path, key)) for key, value in theirs.items()}
            if isinstance(mine, dict) or isinstance(theirs, dict) or not joins(path):
                what = f"'{path[-1]}' is already given at {self.place(*path)}" if path else "expected keys with values"
                raise other.place(*path).error(what)
            mine, theirs = ([each] if isinstance(each, str) else each for each in (mine, theirs))
            places = [self.place(*path, at) for at in range(len(mine))]
            places += [other.place(*path, at) for at in range(len(theirs))]
            self._places.update(((*path, at), place) for at, place in enumerate(places))
            return mine + theirs

        self.data = merged(self.data, other.data, ())
        self._places = other._places | self._places

    def _place(self, event: Any) -> Place:
        return Place(self._file, event.start_mark.line + 1 + (getattr(event, "style", None) in ("|", ">")))

    def _resolved(self, events: Iterator[Any]) -> Iterator[Any]:
        """The events of the values, with each alias replaced by what it stands for."""
        recording: list[tuple[str, int, list[Any]]] = []
        depth = 0
        for event in events:
            if not isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
                continue
            copies = [event]
            if isinstance(event, yaml.AliasEvent):
                if event.anchor not in self._anchors:
                    raise self._place(event).error(f"'*{event.anchor}' names no anchor; put quotes round such text")
                copies = self._anchors[event.anchor]
            elif getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
                raise self._place(event).error(
                    "YAML tags are not supported; put quotes round text that starts with '!'"
                )
            elif anchor := getattr(event, "anchor", None):
                recording.append((anchor, depth, []))
            for each in copies:
                if (count := self._count + 1) > MAX_VALUES:
                    raise self._place(event).past_limit(f"the file passes the limit of {MAX_VALUES:,} values")
                self._count = count
                depth += isinstance(each, yaml.CollectionStartEvent) - isinstance(each, yaml.CollectionEndEvent)
                if depth > MAX_DEPTH:
                    raise self._place(event).past_limit(f"values nest deeper than the limit of {MAX_DEPTH}")
                for _, _, recorded in recording:
                    recorded.append(each)
                if recording and recording[-1][1] == depth:
                    anchor, _, self._anchors[anchor] = recording.pop()
                yield each

    def _value(self, event: Any, events: Iterator[Any], path: Path) -> Any:
        place = self._place(event)
        self._places.setdefault(path, place)
        if isinstance(event, yaml.ScalarEvent):
            if "\ufffd" in event.value:
                raise place.error(f"'{event.value}' is not UTF-8 text; save the file as UTF-8")
            if event.style in ("|", ">"):
                self._places[path] = place
            return event.value if event.value or event.style else None
        if isinstance(event, yaml.SequenceStartEvent):
            items = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                items.append(self._value(item, events, (*path, len(items))))
            return items
        mapping = {}
        while not isinstance(key := next(events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._place(key).error(f"a key must be a word. {QUOTE_HINT}")
            name = key.value if self._keeps_case(path) else key.value.lower()
            if name in mapping:
                first = self._places[(*path, name)].line
                raise self._place(key).error(f"duplicate key '{key.value}'; it already stands on line {first}")
            self._places[(*path, name)] = self._place(key)
            mapping[name] = self._value(next(events), events, (*path, name))
        return mapping
