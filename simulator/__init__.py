"""The agent protocol, referees, the self-play loop and its metrics. The PettingZoo environment is in `environment`."""

from ..domains.view import Goal, Speech, Turn, View
from ..planner import Act
from .comparison import Comparison
from .intervals import Estimate
from .protocol import Agent
from .results import Result

__all__ = ["Act", "Agent", "Comparison", "Estimate", "Goal", "Result", "Speech", "Turn", "View"]
