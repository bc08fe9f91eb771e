"""Acts to text with spans, and text to acts."""

from ..domains.speaking.wording import Span, Utterance
from .heard import Heard, Reading, Unclear
from .understanding import BuiltinUnderstanding, Interpreter, Understanding

__all__ = [
    "BuiltinUnderstanding",
    "Heard",
    "Interpreter",
    "Reading",
    "Span",
    "Unclear",
    "Understanding",
    "Utterance",
]
