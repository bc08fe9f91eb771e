"""Test an agent against the protocol, play it, and compare it with the yardsticks."""

from custom_agent import Customer
from custom_user import Careless

from foretalk.agents import check_agent, compare, selfplay

check_agent(Customer, "restaurant")
check_agent(Careless, "restaurant", role="server")

result = selfplay("restaurant", agent=Customer(), user="planner", n=1000)
print(f"valid deals: {result.estimates['valid'].format('.1%')} of a feasible {result.feasible:.1%}")

comparison = compare("restaurant", [Customer, Careless], n=1000)
print(comparison.table()[["read_options", "claimed", "valid", "turns"]])
print(comparison.side_by_side(comparison.telling(1)[0]))
