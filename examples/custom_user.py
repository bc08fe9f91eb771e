"""A user simulator for any domain: the planner, but careless now and then.

foretalk selfplay restaurant --role server --user examples/custom_user.py:Careless
"""

from foretalk.agents import PlannerAgent
from foretalk.domains import Domain
from foretalk.simulator import Act, View


class Careless:
    def __init__(self, domain: Domain, slips: float = 0.2) -> None:
        self.planner = PlannerAgent(domain)
        self.slips = slips

    def reply(self, view: View) -> Act:
        return self.reply_batch([view])[0]

    def reply_batch(self, views: list[View]) -> list[Act]:
        planned = self.planner.reply_batch(views)
        return [
            view.rng.choice(view.options) if view.rng.random() < self.slips else act
            for view, act in zip(views, planned, strict=True)
        ]
