"""Models that answer each turn of a task-oriented dialogue, after Chen's restaurant-search agents."""

from .conversation import Conversation, chat
from .evaluation import Evaluated, evaluate
from .scores import Scores

__all__ = ["Conversation", "Evaluated", "Scores", "chat", "evaluate"]
