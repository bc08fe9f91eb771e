"""A dialogue's offers against its Pareto frontier, as the points of a chart."""

from contextlib import suppress
from typing import NamedTuple

from ..domains.record import Dialogue, act_records, recorded_act
from ..domains.task import Task
from .transcript import UNFITTING

SIZE = 100
"""The side of the square that points are placed in."""


class Point(NamedTuple):
    x: float
    y: float
    """From the top."""
    scores: tuple[float, float]


class Offer(NamedTuple):
    turn: int
    """From 1."""
    side: int
    point: Point


class Chart(NamedTuple):
    """The first role's score runs to the right, and the second's upwards."""

    roles: tuple[str, str]
    least: Point
    most: Point
    frontier: list[Point]
    offers: list[Offer]
    walk_away: Point
    deal: Point | None


def chart_of(dialogue: Dialogue, task: Task | None) -> Chart | None:
    """None if the task is not known, or has no points."""
    with suppress(*UNFITTING):
        if task and (frontier := task.frontier(dialogue["goals"])):
            return _chart(dialogue, task, frontier)
    return None


def _chart(dialogue: Dialogue, task: Task, frontier: list[tuple[float, float]]) -> Chart:
    goals, (first, second) = dialogue["goals"], task.roles
    offered = [
        (number, task.role_number(turn["role"]), scores)
        for number, turn in enumerate(dialogue["turns"], 1)
        for act in act_records(turn)
        if (scores := task.offered_scores(goals, recorded_act(act)))
    ]
    floor = (goals[first].get("walk_away", 0), goals[second].get("walk_away", 0))
    closed = dialogue.get("scores") if dialogue["outcome"] == "agreed" or dialogue.get("deal") else None
    deal = (closed[first], closed[second]) if closed else None
    xs, ys = zip((0, 0), floor, deal or floor, *frontier, *(scores for *_, scores in offered), strict=True)
    least, most = (min(xs), min(ys)), (max(xs), max(ys))

    def point(scores: tuple[float, float]) -> Point:
        x, y = (SIZE * (score - low) / (high - low or 1) for score, low, high in zip(scores, least, most, strict=True))
        return Point(round(x, 1), round(SIZE - y, 1), scores)

    offers = [Offer(number, side, point(scores)) for number, side, scores in offered]
    line = list(map(point, sorted(frontier)))
    return Chart(task.roles, point(least), point(most), line, offers, point(floor), point(deal) if deal else None)
