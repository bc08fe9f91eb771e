"""People's turns from the Schema-Guided Dialogue data set, each placed in a small domain and labelled by its acts."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from foretalk.domains import Domain
from foretalk.language.reading.training.people import sgd_dialogues

_BOOKINGS = ("Services", "Restaurants", "Homes", "Hotels", "Events", "Buses", "RentalCars", "Flights")
_STATES = {
    "request": [],
    "grant": ["request {now}"],
    "refuse": ["request {now}"],
    "offer": ["request {now}"],
    "desk asks": ["request {now}"],
    "accept": ["request {other}", "offer {other} {now}"],
    "decline": ["request {other}", "offer {other} {now}"],
    "counter": ["request {other}", "offer {other} {now}"],
    "caller asks": ["request {other}", "offer {other} {now}"],
    "thank": ["request {now}", "grant {now}"],
}
"""For each kind of turn, the moves before it. `now` is the value on the table."""


class Line(NamedTuple):
    history: list[str]
    text: str
    act: str | None
    kind: str


def sgd_lines(files: Sequence[Path], domain: Domain, slot: str, names: Sequence[str]) -> Iterator[Line]:
    """`slot` is `time` or `date`, whichever the domain is about. Its objects are named like `t0930` or `d0301`.

    `names` are the domain's actions that request, grant, refuse, offer, accept, decline, counter and thank.
    """
    values = [str(each) for each in domain.definition.vocabulary.members(slot)]
    action = dict(
        zip(("request", "grant", "refuse", "offer", "accept", "decline", "counter", "thank"), names, strict=True)
    )
    for dialogue in sgd_dialogues(list(files)):
        before: set[str] = set()
        now = None
        for turn in dialogue["turns"]:
            (frame, *others) = turn["frames"]
            acts = {each["act"] for each in frame["actions"]}
            said = [
                (each["act"], slot[0] + value[-5:].replace(":", "").replace("-", ""))
                for each in frame["actions"]
                for value in each["canonical_values"]
                if slot in each["slot"] and each["act"] in ("INFORM", "OFFER", "CONFIRM")
            ]
            new = said[0][1] if said else None
            kind = _kind(turn, acts, before, new, now)
            usable = not others and len(said) < 2 and frame["service"].startswith(_BOOKINGS)
            if kind and usable and new in (None, *values):
                table = now if now in values else values[3]
                if kind == "desk asks":
                    table = new or table
                fill = {"now": table, "other": values[0] if table != values[0] else values[1]}
                history = [
                    f"({action[each.split()[0]]} {each.split(' ', 1)[1].format(**fill)})" for each in _STATES[kind]
                ]
                arguments = {"request": [new], "offer": [table, new], "counter": [table, new], "thank": []}.get(
                    kind, [table]
                )
                if kind not in ("offer", "counter") or new != table:
                    act = f"({' '.join([action[kind], *arguments])})" if kind in action else None
                    yield Line(history, turn["utterance"], act, kind)
            before, now = acts, new or now


def _kind(turn: dict[str, Any], acts: set[str], before: set[str], new: str | None, now: str | None) -> str | None:
    if turn["speaker"] == "SYSTEM":
        if "NOTIFY_SUCCESS" in acts:
            return None if new else "grant"
        if "NOTIFY_FAILURE" in acts:
            return ("offer" if new else None) if "OFFER" in acts else "refuse"
        return "desk asks" if acts in ({"REQUEST"}, {"CONFIRM"}) else None
    if "CONFIRM" in before or {"NOTIFY_FAILURE", "OFFER"} <= before:
        if "AFFIRM" in acts:
            return "accept"
        if "NEGATE" in acts:
            return "counter" if new else "decline"
    if "NOTIFY_SUCCESS" in before and acts <= {"THANK_YOU", "GOODBYE"}:
        return "thank"
    if acts == {"REQUEST"}:
        return "caller asks"
    return "request" if new and "INFORM" in acts and "NEGATE" not in acts else None
