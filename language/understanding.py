"""Text to acts: the interface of a reader, and the built-in one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from ..domains import Domain
from ..planner.task import Act
from .heard import MAX_TEXT, NOT_UNDERSTOOD, Heard, Reading, Unclear
from .reading.exact import TemplateReader

if TYPE_CHECKING:
    from .reading.free_text import FreeTextReader

VERSION = 2
"""Of the built-in reader. It goes up whenever a change could move a score."""


class Understanding(Protocol):
    name: str
    """Which method and model read the text, for results to record."""

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        """A reading of each text, or None where it is unclear."""
        ...


class Interpreter(ABC):
    """An understanding that also reads turns with no move, and says why a text is unclear."""

    name: str

    @abstractmethod
    def interpret(self, heard: Sequence[Heard]) -> list[Reading | Unclear]: ...

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        """The reading of each text that makes a move and reads nothing back wrongly, or else None."""
        found = self.interpret(heard)
        return [each if isinstance(each, Reading) and each.act and not each.broke else None for each in found]

    def readings(self, heard: Heard) -> list[Reading]:
        """What a text may mean, likeliest first, for a person to choose from."""
        return [each for each in self.interpret([heard]) if isinstance(each, Reading)]


class _Plain(Interpreter):
    def __init__(self, understanding: Understanding) -> None:
        self.name, self._read = understanding.name, understanding.read

    def interpret(self, heard: Sequence[Heard]) -> list[Reading | Unclear]:
        return [each or Unclear() for each in self._read(heard)]


def interpreter(understanding: Understanding) -> Interpreter:
    """Any understanding as an interpreter. One that has a `read` of its own is asked through that."""
    if isinstance(understanding, Interpreter) and type(understanding).read is Interpreter.read:
        return understanding
    return _Plain(understanding)


class BuiltinUnderstanding(Interpreter):
    """Reads template wording exactly, and the rest with a model that is loaded when it is first needed."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._templates = TemplateReader(domain)
        self.name = f"builtin (version {VERSION})"

    @cached_property
    def free_text(self) -> "FreeTextReader":
        from .reading.free_text import FreeTextReader

        return FreeTextReader(self._domain, self._templates)

    def exactly(self, heard: Heard) -> Reading | Unclear | None:
        """What can be said of a text with no model, or None if it needs one."""
        return _without_model(heard.text) or self._templates.read(heard)

    def interpret(self, heard: Sequence[Heard]) -> list[Reading | Unclear]:
        found = list(map(self.exactly, heard))
        free = [each for each, reading in zip(heard, found, strict=True) if reading is None]
        rest = iter(self.free_text.read(free) if free else ())
        return [reading or next(rest) for reading in found]

    def readings(self, heard: Heard) -> list[Reading]:
        found = super().readings(heard)
        others = [] if _without_model(heard.text) else self.free_text.alternatives(heard)
        return found + [each for each in others if not found or each.act != found[0].act]

    def contradictions(self, claims: Sequence[tuple[Heard, Sequence[Act]]]) -> list[str | None]:
        """For each text with the acts that its speaker named, what its words say instead, if they clearly do."""
        readings = self.interpret([heard for heard, _ in claims])
        return [
            self.free_text.contradiction(heard.role, reading, acts)
            if isinstance(reading, Reading) and (reading.broke or reading.act not in (None, *acts))
            else None
            for reading, (heard, acts) in zip(readings, claims, strict=True)
        ]


def _without_model(text: str) -> Unclear | None:
    if len(text) > MAX_TEXT:
        return Unclear(NOT_UNDERSTOOD, f"That is too long. Use at most {MAX_TEXT:,} characters.")
    return None if text.strip() else Unclear(NOT_UNDERSTOOD, "The message is empty.")
