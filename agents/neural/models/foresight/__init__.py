"""`foresight`: an agent that looks its facts up by what was said, and imagines how each answer would turn out."""

from .imagination import ForesightPlay
from .model import Foresight, ForesightSettings

__all__ = ["Foresight", "ForesightPlay", "ForesightSettings"]
