"""Acts to text with spans, and text to acts."""

from ..domains.speaking.goals import describe_goal
from ..domains.speaking.wording import Span, Utterance, Wording
from .understanding import BuiltinUnderstanding, Heard, Reading, Understanding

__all__ = ["BuiltinUnderstanding", "Heard", "Reading", "Span", "Understanding", "Utterance", "Wording", "describe_goal"]
