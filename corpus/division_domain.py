"""Object division where a domain is expected."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from ..domains import Domain, DomainLike, load_domain
from ..domains.domain import FILES
from .division import FACTS, ITEMS, NAME, NO_DEAL, ROLES, SELECTION, format_split, goal_numbers


class Division:
    """What an agent gets as `domain`. It has no PDDL, so it has only the attributes that need none."""

    name = NAME
    about = (
        "Two sides divide books, hats and balls. Each knows only what they are worth to itself. "
        f"Talk freely, and say {SELECTION} to end the talk. Each side then states, unheard by the other, what it "
        f"takes itself, as in '{format_split((1, 0, 2))}', or says '{NO_DEAL}'. "
        "Nobody scores unless the two statements add up to exactly what there is."
    )
    roles = ROLES
    hash = hashlib.sha256("\0".join((NAME, *ROLES, *FACTS)).encode()).hexdigest()

    def __init__(self) -> None:
        self.vectors = {role: list(FACTS) for role in ROLES}
        self.files: dict[str, str] = {}

    def __repr__(self) -> str:
        return f"<Division {self.name}>"

    def role_number(self, role: str) -> int:
        """0 for the role that speaks first, 1 for the other."""
        return Domain.role_number(cast(Domain, self), role)


AnyDomain = Domain | Division
AnyDomainLike = DomainLike | Division


def load_any_domain(domain: AnyDomainLike) -> AnyDomain:
    """As `load_domain`, but `dealornodeal` is object division, unless a domain folder has that name."""
    if isinstance(domain, Domain | Division):
        return domain
    if str(domain).lower() == NAME and not any(Path(domain, file).exists() for file in FILES):
        return Division()
    return load_domain(domain)


def count_items(counts: Sequence[int]) -> list[str]:
    return [f"{count} {item}{'' if count == 1 else 's'}" for item, count in zip(ITEMS, counts, strict=True)]


def describe_values(vector: Sequence[int]) -> str:
    """A goal in plain words, one sentence a line."""
    counts, values = goal_numbers(vector)
    return "\n".join(
        f"There is {items}, worth {value} to you." if count == 1 else f"There are {items}, worth {value} each to you."
        for items, count, value in zip(count_items(counts), counts, values, strict=True)
    )
