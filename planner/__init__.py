"""PDDL to a ground task; beliefs; search; the choice of the next act."""

from .classical import Plan, plan
from .errors import ForetalkError, LimitError
from .task import Act

__all__ = ["Act", "ForetalkError", "LimitError", "Plan", "plan"]
