"""Acts to text with spans, and text to acts."""

from .goals import describe_goal
from .wording import Span, Utterance, Wording

__all__ = ["Span", "Utterance", "Wording", "describe_goal"]
