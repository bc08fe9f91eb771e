"""PDDL to a ground task; beliefs; search; the choice of the next act."""

from ..runtime.errors import ForetalkError, LimitError
from .search.classical import Plan, plan
from .task import Act

__all__ = ["Act", "ForetalkError", "LimitError", "Plan", "plan"]
