"""The planner beside NegMAS on `job`.  Usage: python benchmarks/bargains_negmas.py [rank|field|speed ...]

Run it in an environment of its own that has both Foretalk and `negmas`, which is AGPL and no dependency.
`rank` finds NegMAS's best negotiators, `field` plays each of those and the planner against all five, and `speed` times
both. All use the same scenarios, walk-away values and deadline.
"""

import random
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from pathlib import Path

import negmas
import negmas.sao.negotiators
import numpy as np
from negmas import SAOCallNegotiator
from negmas.preferences import LinearAdditiveUtilityFunction
from negmas.sao import ResponseType, SAOMechanism, SAONegotiator, SAOResponse, SAOState

from foretalk import corpus
from foretalk.domains import load_task
from foretalk.domains.bargain import acts
from foretalk.domains.bargain.rules import worth
from foretalk.domains.view import Goal, Turn, View
from foretalk.planner import Act

TASK = load_task("job")
POLICY = TASK.policy()
ROUNDS = TASK.spec.turns // 2
CANDIDATES = """
    AdditiveFirstFollowingTB AdditiveLastOfferFollowingTB AdditiveParetoFollowingTB Aspiration BestOfferOrientedTB
    BoulwareTB CAB ConcederTB FirstOfferOrientedTB Hybrid LastOfferOrientedTB LinearTB MiCRO
    MultiplicativeFirstFollowingTB MultiplicativeLastOfferFollowingTB MultiplicativeParetoFollowingTB NaiveTitForTat
    Nice NiceTitForTat TimeBasedConceding TopFraction Tough WAR
""".split()  # noqa: SIM905
BEST = ["LinearTB", "MultiplicativeFirstFollowingTB", "Aspiration", "AdditiveFirstFollowingTB", "BoulwareTB"]
"""The first five that `rank` prints."""


class Planner(SAOCallNegotiator):
    """NegMAS carries only whole offers. So talk is lost, and a turn with no such offer asks for the best deal."""

    def __init__(self, role: int, goal: dict) -> None:
        super().__init__()
        more = {key: goal[key] for key in ("points", "walk_away", "style")}
        self.own, self.other = TASK.roles[role], TASK.roles[1 - role]
        self.goal, self.history = Goal(tuple(goal["facts"]), tuple(goal["vector"]), str, more), ()
        self.best = tuple(max(points, key=points.get) for points in goal["points"].values())

    def __call__(self, state: SAOState, dest: str | None = None) -> SAOResponse:
        if state.current_offer:
            self.history += (Turn(self.other, "", Act(acts.OFFER, state.current_offer)),)
        view = View(self.own, "", self.goal, self.history, (), random.getrandbits(64), tuple)
        act = POLICY.reply_batch([view])[0][-1]
        if act == acts.ACCEPT:
            return SAOResponse(ResponseType.ACCEPT_OFFER, state.current_offer)
        if act == acts.WALK_AWAY:
            return SAOResponse(ResponseType.END_NEGOTIATION, None)
        offer = act if acts.is_whole(act) else Act(acts.OFFER, self.best)
        self.history += (Turn(self.own, "", offer),)
        return SAOResponse(ResponseType.REJECT_OFFER, offer.args)


def scenarios(n: int, seed: int) -> list[list[dict]]:
    return [list(dialogue["goals"].values()) for dialogue in corpus.dialogues(TASK, n, seed=seed)]


def negotiator(name: str, role: int, goal: dict) -> SAONegotiator:
    return Planner(role, goal) if name == "planner" else getattr(negmas.sao.negotiators, f"{name}Negotiator")()


def play(names: tuple[str, str], goals: list[dict]) -> tuple[list[float], int, float]:
    """Each role's gain over its walk-away value, the number of turns, and the CPU seconds that those took."""
    issues = [negmas.make_issue(list(issue.values), issue.name) for issue in TASK.issues]
    mechanism = SAOMechanism(issues=issues, n_steps=ROUNDS)
    for role, (name, goal) in enumerate(zip(names, goals, strict=True)):
        best = sum(max(points.values()) for points in goal["points"].values())  # Some negotiators expect 0 to 1.
        values = [{value: each / best for value, each in points.items()} for points in goal["points"].values()]
        utility = LinearAdditiveUtilityFunction(
            values, [1.0] * len(values), issues=issues, reserved_value=goal["walk_away"] / best
        )
        mechanism.add(negotiator(name, role, goal), ufun=utility)
    start = time.process_time()
    deal = mechanism.run().agreement
    seconds = time.process_time() - start
    gains = [worth(goal, TASK.issues, deal) - goal["walk_away"] if deal else 0 for goal in goals]
    return gains, len(mechanism.trace) + bool(deal), seconds


def mean(values: list[float]) -> str:
    return f"{np.mean(values):5.1f} ± {1.96 * np.std(values, ddof=1) / len(values) ** 0.5:.1f}"


def rank() -> None:
    """In each scenario, each plays once in each role. The pairs shift, so each meets each four times."""
    gains = defaultdict(list)
    for shift, goals in enumerate(scenarios(4 * len(CANDIDATES), seed=1)):
        for position, first in enumerate(CANDIDATES):
            names = first, CANDIDATES[(position + shift) % len(CANDIDATES)]
            for name, gain in zip(names, play(names, goals)[0], strict=True):
                gains[name].append(gain)
    for name in sorted(gains, key=lambda name: -np.mean(gains[name])):
        print(f"{name:36}{mean(gains[name])}")


def field(n: int = 100, seed: int = 2, players: list[str] | None = None) -> None:
    """Each scenario in both roles against each of the five. The interval is over scenarios."""
    for name in players or ["planner", *BEST]:
        gains = [
            [play((other, name) if role else (name, other), goals)[0][role] for other in BEST for role in (0, 1)]
            for goals in scenarios(n, seed)
        ]
        by_partner = np.reshape(gains, (n, -1, 2)).mean(axis=(0, 2)).round(1)
        print(f"{name:36}{mean(np.mean(gains, axis=1))}   by partner: {by_partner}")


def speed() -> None:
    """NegMAS is timed without its set-up, and Foretalk with drawing, wording and writing."""
    for name in [*BEST, "MiCRO", "Tough"]:
        _, turns, seconds = zip(*(play((name, name), goals) for goals in scenarios(20, seed=3)), strict=True)
        print(f"{name:36}{sum(turns) / sum(seconds):10,.0f} turns/s")
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        (path,) = corpus.generate(TASK, Path(folder, "job.jsonl"), 200_000, seed=3, workers=1)
        seconds = time.process_time() - start
        with open(path, "rb") as lines:
            print(f"{'planner':36}{sum(line.count(b'role') for line in lines) / seconds:10,.0f} turns/s")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    random.seed(0)
    np.random.seed(0)
    for part in sys.argv[1:] or ["field", "speed"]:
        {"rank": rank, "field": field, "speed": speed}[part]()
