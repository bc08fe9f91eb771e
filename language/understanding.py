"""Text to one of the acts that the public state allows."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from ..domains import Domain
from ..planner.task import Act
from .heard import MAX_TEXT, Heard, Reading
from .reading.encoder import MODEL, REVISION, chosen_folder, load_encoder
from .reading.exact import Pattern, TemplateReader

__all__ = ["MAX_TEXT", "BuiltinUnderstanding", "Heard", "Reading", "Understanding"]

if TYPE_CHECKING:
    from .reading.paraphrases import ParaphraseReader

_MOST_SCANNED = 4


class Understanding(Protocol):
    name: str
    """Which method and model read the text, for results to record."""

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        """A reading of each text, or None where it is unclear."""
        ...


class BuiltinUnderstanding:
    """Reads template wording exactly, and the rest with a classifier that is built when it is first needed."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._templates = TemplateReader(domain)
        self._folder = chosen_folder()
        self.name = f"builtin ({self._folder or f'{MODEL}@{REVISION[:7]}'})"

    @cached_property
    def paraphrases(self) -> "ParaphraseReader":
        from .reading.paraphrases import ParaphraseReader

        return ParaphraseReader(self._domain, load_encoder(self._folder))

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        return [self._read(*each) for each in heard]

    def _read(self, role: int, text: str, allowed: Mapping[str, Sequence[Act]]) -> Reading | None:
        if len(text) > MAX_TEXT:
            return None
        patterns = self._templates.patterns[role, text]
        if patterns is None:
            found = self.paraphrases.read(role, text, allowed) if any(map(str.isalnum, text)) else None
            return found and Reading(*found)
        reading = self._fit(patterns, allowed)
        if reading or any(allowed.get(pattern.action) for pattern in patterns):
            return reading
        return self._fit(self._templates.reworded(role, patterns, allowed), allowed)

    def _fit(self, patterns: list[Pattern], allowed: Mapping[str, Sequence[Act]]) -> Reading | None:
        """None unless exactly one allowed act fits."""
        reading = None
        for action, pick, named, spans in patterns:
            acts = allowed.get(action, ())
            if len(acts) > _MOST_SCANNED:
                acts = self._templates.index(acts, pick).get(named, ())
            for act in acts:
                if pick(act.args) != named:
                    continue
                if reading is None:
                    reading = Reading(act, spans)
                elif act != reading.act:
                    return None
        return reading
