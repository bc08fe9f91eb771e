"""The stock answer to a turn of asides, for a side that does not answer them itself."""

from collections.abc import Sequence

from ..domains import asides
from ..domains.view import Speech, Turn

_IN_KIND = {
    asides.GREET: (asides.GREET, "Hello."),
    asides.QUESTION: (asides.ANSWER, "I'm afraid I can't tell you that."),
    asides.THANK: (asides.ACKNOWLEDGE, "Not at all."),
    asides.CHAT: (asides.ACKNOWLEDGE, "I see."),
    asides.WAIT: (asides.ACKNOWLEDGE, "Take your time."),
}
_OTHERWISE = (asides.ACKNOWLEDGE, "Go ahead.")


def stock_answer(role: str, history: Sequence[Turn]) -> Speech:
    """Answers the last turn in kind. Unless that asked for time, it says again what this role put on the table."""
    heard = history[-1].acts
    parts = [next((answer for aside, answer in _IN_KIND.items() if aside in heard), _OTHERWISE)]
    last = next((turn for turn in reversed(history) if any(act.kind != "aside" for act in turn.acts)), None)
    if last is not None and last.role == role and asides.WAIT not in heard:
        parts = [*(part for part in parts if part is not _OTHERWISE), (asides.REPEAT, last.text)]
    return Speech(" ".join(text for _, text in parts), tuple(act for act, _ in parts))
