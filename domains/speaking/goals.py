"""A role's private facts in plain words."""

from collections.abc import Mapping, Sequence

from ..pddl.ground import GroundDomain
from .wording import render


def describe_goal(
    domain: GroundDomain, role: int, vector: Sequence[int], details: Mapping[str, str] | None = None
) -> str:
    """One sentence a line. A predicate with no entry under `meanings` is listed by its name."""
    script = domain.scripts[role]
    facts = [fact for pool in domain.pools for fact in pool.facts]
    own = domain.negotiation.roles[role].facts
    lines = []
    for (predicate, *args), holds in zip(facts[own.start : own.stop], vector, strict=True):
        words = [domain.words[arg] for arg in args]
        if template := script.meanings.get((predicate, bool(holds))):
            lines.append(render(template, args, words, 0).text)
        elif (predicate, not holds) not in script.meanings and (holds or not args):
            value = ", ".join(ways[0] for ways in words) or ("yes" if holds else "no")
            lines.append(f"{predicate.replace('-', ' ').replace('_', ' ')}: {value}")
    return "\n".join(lines if details is None else lines + domain.details.describe(role, details))
