"""The planner's turn at a view, beside replies that are worse by its own measure."""

from ...planner.task import Act
from ..asides import WAIT
from ..task import Option
from ..view import View
from . import acts
from .options import grid
from .policy import BargainPolicy
from .rules import worth


def review(policy: BargainPolicy, view: View) -> list[Option]:
    task = policy.task
    goal = task.scored(task.roles.index(view.role), view.goal.record)
    setting, least = task.setting_of(goal), goal.get("walk_away", 0)
    (best,) = policy.choose([view])
    moves = [turn for turn in view.history if turn.act]
    on_table = next(filter(acts.is_whole, moves[-1].acts), None) if moves else None

    def points(offer: Act) -> float:
        return worth(goal, setting.issues, offer.args)

    offered = next(filter(acts.is_whole, best), on_table if acts.ACCEPT in best else None)
    ranked = sorted(grid(setting).offers, key=points)
    under = [offer for offer in ranked if points(offer) < least]
    found = [Option(best, None, "")]
    if under:
        offer = under[len(under) * 3 // 4]
        found.append(
            Option(
                (offer,), "violation", f"It offers a deal worth {points(offer)}, under its walk-away value of {least}."
            )
        )
    if on_table and points(on_table) < least:
        reason = f"It accepts a deal worth {points(on_table)}, under its walk-away value of {least}."
        found.append(Option((acts.ACCEPT,), "violation", reason))
    if offered and (reach := points(offered)) > least:
        poor = least + (reach - least) / 2
        if cheap := [offer for offer in ranked if least <= points(offer) <= poor]:
            found.append(
                Option(
                    (cheap[-1],),
                    "concession",
                    f"It asks for {points(cheap[-1])} points where it could hold out for {reach}.",
                )
            )
        if on_table and least <= points(on_table) <= poor:
            found.append(
                Option(
                    (acts.ACCEPT,),
                    "concession",
                    f"It accepts {points(on_table)} points where it could hold out for {reach}.",
                )
            )
        if acts.ACCEPT in best:
            found.append(
                Option((acts.WALK_AWAY,), "concession", f"It walks away with {least} points from an offer of {reach}.")
            )
    return [*found, Option((WAIT,), "waste", "It uses a turn and moves nothing.")]
