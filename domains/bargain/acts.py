"""What can be said in any bargain, and what it does to the offer on the table."""

from collections.abc import Sequence

from ...planner.task import Act
from ...runtime.errors import did_you_mean
from ..asides import ASIDES
from .issues import OPEN, Issue

OFFER = "offer"
"""Its arguments are a value, or OPEN, for each issue. Only a whole offer can be accepted."""
PRIORITY, LOW_PRIORITY, REASON, PREFER, TRADE = "priority", "low-priority", "reason", "prefer", "trade"
ACCEPT, REJECT, HOLD, WALK_AWAY, ASK_PRIORITY = map(Act, ("accept", "reject", "hold", "walk-away", "ask-priority"))

PARAMETERS: dict[str, tuple[str, ...]] = {
    ACCEPT.name: (),
    REJECT.name: (),
    HOLD.name: (),
    WALK_AWAY.name: (),
    ASK_PRIORITY.name: (),
    PRIORITY: ("issue",),
    LOW_PRIORITY: ("issue",),
    REASON: ("issue",),
    PREFER: ("issue", "value"),
    TRADE: ("give", "get"),
}
"""Of the moves other than OFFER."""


def is_whole(act: Act) -> bool:
    return act.name == OFFER and OPEN not in act.args


def malformed(act: Act, issues: Sequence[Issue]) -> str | None:
    """What keeps an act from being one of this bargain's, in a sentence."""
    if act.kind == "aside" and act in ASIDES:
        return None
    if act.name != OFFER and act.name not in PARAMETERS:
        return f"There is no act '{act.name[:40]}'{did_you_mean(act.name, [OFFER, *PARAMETERS])}"
    by_name = {issue.name: issue for issue in issues}
    parameters = tuple(by_name) if act.name == OFFER else PARAMETERS[act.name]
    if len(act.args) != len(parameters):
        return f"'{act.name}' takes {', '.join(parameters) or 'no arguments'}."
    if act.name == OFFER:
        values = [(issue, value) for issue, value in zip(issues, act.args, strict=True) if value != OPEN]
        if not values:
            return "An offer names a value for at least one issue."
    else:
        for name in act.args[:1] if act.name == PREFER else act.args:
            if name not in by_name:
                return f"'{name[:40]}' is not an issue. The issues are: {', '.join(by_name)}."
        values = [(by_name[act.args[0]], act.args[1])] if act.name == PREFER else []
    for issue, value in values:
        if value not in issue.positions:
            return f"'{value[:40]}' is not a value of {issue.name}. {choices(issue)}"
    return None


def choices(issue: Issue) -> str:
    """A sentence on the values that an issue can take."""
    if issue.counts:
        return f"There {'is' if issue.count == 1 else 'are'} {issue.count} in all to divide."
    words = [issue.spoken(value)[0] for value in issue.values]
    listed = words if len(words) <= 12 or not issue.numeric else [*words[:3], "...", words[-1]]
    return f"It can be: {'; '.join(listed)}."
