"""Acts to text with spans, and text to acts."""

from .goals import describe_goal
from .understanding import BuiltinUnderstanding, Heard, Reading, Understanding
from .wording import Span, Utterance, Wording

__all__ = ["BuiltinUnderstanding", "Heard", "Reading", "Span", "Understanding", "Utterance", "Wording", "describe_goal"]
