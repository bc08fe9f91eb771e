"""What each of a participant's forms does to their dialogue."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..planner import Act
from ..runtime.errors import ForetalkError
from .pages import Refusal
from .screen import Phase, Screen
from .sitting import Sitting

MAX_MESSAGE = 500
MAX_COMMENT = 1_000
MAX_CALLS = 100
"""Look-ups before one turn."""
RATINGS = ("Very poor", "Poor", "Fair", "Good", "Very good")

_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), " ")

Form = Mapping[str, str]


def text_in(form: Form, field: str, limit: int) -> str:
    text = " ".join(form.get(field, "").translate(_CONTROLS).split())
    if len(text) > limit:
        raise Refusal(413, f"That is {len(text):,} characters, and the limit is {limit:,}.")
    return text


def _number_in(form: Form, field: str, numbers: range, problem: str) -> int:
    if form.get(field, "") not in map(str, numbers):
        raise Refusal(400, problem)
    return int(form[field])


def rating_in(form: Form) -> int:
    return _number_in(form, "rating", range(1, len(RATINGS) + 1), "Choose a rating.")


def _say(sitting: Sitting, screen: Screen, form: Form) -> None:
    if not (text := text_in(form, "text", MAX_MESSAGE)):
        raise Refusal(400, "Type a message first.")
    sitting.say(text)


def _pick(sitting: Sitting, screen: Screen, form: Form) -> None:
    control = next((each for each in screen.controls if each.name == form.get("act")), None)
    if not control or any(form.get(each.name) not in each.values for each in control.parameters):
        raise Refusal(400, "Choose one in each row.")
    sitting.pick(Act(control.name, tuple(form[each.name] for each in control.parameters)))


def _take_back(sitting: Sitting, screen: Screen, form: Form) -> None:
    if not screen.correctable:
        raise Refusal(409, "Your partner has answered already, so that message stands.")
    sitting.take_back()


def _mean(sitting: Sitting, screen: Screen, form: Form) -> None:
    choices = range(len(screen.meanings))
    sitting.answer(None if "rewrite" in form else _number_in(form, "choice", choices, "Choose what you meant."))


def _look_up(sitting: Sitting, screen: Screen, form: Form) -> None:
    if not (lookup := next((each for each in screen.lookups if each.name == form.get("lookup")), None)):
        raise Refusal(400, "There is no such look-up.")
    if len(sitting.calls) >= MAX_CALLS:
        raise Refusal(413, f"One turn may have at most {MAX_CALLS} look-ups. Send a message first.")
    given = {each.name: text_in(form, f"?{each.name}", MAX_MESSAGE) for each in lookup.parameters}
    try:
        sitting.look_up(lookup.name, {name: value for name, value in given.items() if value})
    except ForetalkError as error:  # It is about the person's own table.
        raise Refusal(400, f"That cannot be looked up: {error}") from None


class Change(NamedTuple):
    apply: Callable[[Sitting, Screen, Form], None]
    phases: tuple[Phase, ...]
    """Those in which its form is shown."""


CHANGES = {
    "/say": Change(_say, ("speak",)),
    "/pick": Change(_pick, ("speak", "state")),
    "/take-back": Change(_take_back, ("speak", "wait", "rate")),
    "/mean": Change(_mean, ("confirm",)),
    "/look-up": Change(_look_up, ("speak",)),
    "/leave": Change(lambda sitting, *_: sitting.leave(), ("speak",)),
}
