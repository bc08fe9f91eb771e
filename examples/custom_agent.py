"""A restaurant customer that reads only the text and its own goal.

foretalk selfplay restaurant --agent examples/custom_agent.py:Customer
"""

from foretalk.simulator import View

TIMES = {"t11": "11:00", "t12": "12:00", "t17": "17:00", "t18": "18:00"}
FALLBACKS = {
    "(accepts-bar)": "Could we sit at the bar instead?",
    "(accepts-dearer)": "Do you have any pricier tables left?",
}


class Customer:
    def reply(self, view: View) -> str:
        if not view.history:
            time, party = (fact.strip("()").split()[1] for fact in view.goal.facts[:2])
            return f"Do you have a table for {party} tomorrow at {TIMES[time]}?"
        if view.history[-1].text.startswith(("Yes", "Certainly", "Of course")):
            return "Thanks for your help. Goodbye."
        asked = [turn.text for turn in view.history]
        untried = [text for fact, text in FALLBACKS.items() if fact in view.goal.facts and text not in asked]
        return view.rng.choice(untried) if untried else "Then I'll have to leave it. Thanks anyway."
