"""The built-in agents, and the calls that take any agent by SPEC or as an object."""

from .baselines import PlannerAgent, RandomAgent
from .benchmark import bench
from .contract import ContractError, check_agent
from .environment import BatchEnv, TextEnv
from .evaluation import compare, selfplay
from .human import chat

__all__ = [
    "BatchEnv",
    "ContractError",
    "PlannerAgent",
    "RandomAgent",
    "TextEnv",
    "bench",
    "chat",
    "check_agent",
    "compare",
    "selfplay",
]
