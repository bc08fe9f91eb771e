"""Acts to text with spans, and text to acts."""

from ..domains.speaking.wording import Span, Utterance
from .heard import Heard, Reading, Unclear
from .understanding import BuiltinUnderstanding, Understanding

__all__ = [
    "BuiltinUnderstanding",
    "Heard",
    "Reading",
    "Span",
    "Unclear",
    "Understanding",
    "Utterance",
]
