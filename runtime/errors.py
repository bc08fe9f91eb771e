"""The errors that bad input causes. Each message is complete: a front prints it and nothing else."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral
from typing import NamedTuple, SupportsFloat

MAX_NUMBER = 2**63 - 1


class ForetalkError(Exception):
    """Input that Foretalk cannot use."""


class LimitError(ForetalkError):
    """Input past one of the limits in docs/limits.md."""


class HopelessError(ForetalkError):
    """A fault that the same run would meet again, so that its unfinished work is not worth keeping."""


class Place(NamedTuple):
    """A line of a file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def error(self, message: str) -> ForetalkError:
        return ForetalkError(f"{self}: {message}")

    def past_limit(self, message: str) -> LimitError:
        return LimitError(f"{self}: {message}")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the nearest known one, or all of them if they are few."""
    names = list(known)
    if close := get_close_matches(name[:100], names, n=1):
        return f"; did you mean '{close[0]}'?"
    return f"; expected one of: {', '.join(names)}" if 0 < len(names) <= 12 else ""


def check_count(name: str, value: object, least: int = 0, most: int = MAX_NUMBER) -> int:
    """The value as a plain `int`, which a NumPy integer is not."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ForetalkError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def check_real(name: str, value: object) -> float:
    """Any kind of number as a plain `float`."""
    if not isinstance(value, SupportsFloat):
        raise ForetalkError(f"{name} must be a number, not {value!r}")
    return float(value)
