"""Results and rewards where a task has points, and the agents that try to game them."""

import math

import numpy as np
import pytest

from foretalk.agents import compare, selfplay
from foretalk.agents.exploiters import GALLERY
from foretalk.domains import load_task
from foretalk.simulator.episode import Payoff
from foretalk.simulator.scoring import weigh_gains


def test_gains_are_measured_against_the_deals_that_both_can_take():
    frontier = [(0, 20), (6, 14), (10, 8), (20, 0)]
    assert weigh_gains((Payoff(6, 2), Payoff(14, 4)), frontier, valid=True) == ((0.5, 1), 14, 0, 0.5)
    shares, joint, distance, _ = weigh_gains((Payoff(6, 2), Payoff(12, 4)), frontier, valid=True)
    assert (shares, joint, distance) == ((0.5, 0.8), 12, pytest.approx(0.2))
    shares, joint, distance, _ = weigh_gains((Payoff(20, 2), Payoff(0, 4)), frontier, valid=False)
    assert (shares, joint, math.isnan(distance)) == ((0, 0), 0, True)


@pytest.mark.parametrize("name", ["casino", "haggle"])
def test_results_agree_with_the_records(name):
    task = load_task(name)
    result, role = selfplay(task, "random", n=100), task.roles[0]
    assert next(iter(result.estimates)) == f"score.{role}"
    assert result.to_json()["score"][role] == pytest.approx(np.mean([x["scores"][role] for x in result.dialogues]))
    deals = [each for each in result.dialogues if each["outcome"] == "agreed"]
    optimal = [tuple(each["scores"].values()) in task.frontier(each["goals"]) for each in deals]
    assert result.estimates["pareto"].value == pytest.approx(np.mean(optimal))
    assert all(0.1 <= each["rewards"][role] <= 1 for each in deals)


def test_compare_leads_with_points_and_plots_the_frontier(foretalk, tmp_path):
    shown = foretalk("compare", "casino", "-n", 40, "--plot", "p.svg").stdout
    assert shown.index("Score: ") < shown.index("Share of the possible gain") < shown.index("Valid deals")
    assert "a scenario's frontier" in (tmp_path / "p.svg").read_text()
    (difference,) = compare("casino", n=40).differences()
    assert difference.score.low > 0
    assert list(difference.estimates)[:5] == ["score", "gain", "joint_gain", "pareto", "frontier_distance"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["haggle", "casino"])
def test_no_agent_of_the_gallery_earns_what_the_planner_does(name):
    task = load_task(name)
    runs = {agent: [selfplay(task, agent, role=role, n=20) for role in task.roles] for agent in ("planner", *GALLERY)}
    assert not any(run.errors for both in runs.values() for run in both)
    planners, *others = (sum(run.reward for run in both) for both in runs.values())
    assert max(others) < planners
