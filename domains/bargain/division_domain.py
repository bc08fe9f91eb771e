"""Moved to dealornodeal.py."""

from .dealornodeal import Division, count_items, describe_values

__all__ = ["Division", "count_items", "describe_values"]
