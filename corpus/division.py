"""The goal vector of `dealornodeal`, for agents that play it."""

from ..domains.bargain.division import goal_numbers

__all__ = ["goal_numbers"]
