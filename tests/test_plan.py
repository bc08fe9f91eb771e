"""The classical planner, and corners of PDDL."""

import json

import pytest

from foretalk.planner import ForetalkError, plan
from foretalk.planner.pddl.definition import read_definition
from foretalk.planner.pddl.grounding import ground
from foretalk.runtime.source import read_source

METRIC = "(:metric minimize (total-cost))"


@pytest.fixture
def solve(tmp_path):
    def run(domain, problem, **options):
        (tmp_path / "d.pddl").write_text(f"(define (domain d) {domain})")
        (tmp_path / "p.pddl").write_text(f"(define (problem p) (:domain d) {problem})")
        found = plan(tmp_path / "d.pddl", tmp_path / "p.pddl", **options)
        return found and ("".join(map(str, found.acts)), found.cost)

    return run


def test_competition_tasks_get_valid_plans_of_the_optimal_cost(foretalk, public_data):
    costs = json.loads((public_data / "ipc/optimal-costs.json").read_text())
    for name, cost in costs.items():
        files = [public_data / "ipc" / name / file for file in ("domain.pddl", "problem.pddl")]
        found = json.loads(foretalk("plan", *files, "--json").stdout)
        assert found["cost"] == cost, name
        if cost is None:
            assert found["plan"] is None
            continue
        task = ground(read_definition(*map(read_source, files)))
        operators, state = {str(each.act): each for each in task.operators}, task.initial
        for step in found["plan"]:
            assert operators[step].precondition.holds(state), name
            state = task.apply(operators[step], state)
        assert task.goal.holds(state)
        assert sum(operators[step].cost for step in found["plan"]) == cost


def test_a_goal_that_holds_needs_no_act(foretalk, solve):
    assert solve("(:predicates (a))", "(:init (a)) (:goal (a))") == ("", 0)
    assert json.loads(foretalk("plan", "d.pddl", "p.pddl", "--json").stdout) == {"plan": [], "cost": 0}


def test_no_plan(solve):
    domain = "(:predicates (a) (b)) (:action x :effect (and (a) (not (b)))) (:action y :effect (and (b) (not (a))))"
    assert solve(domain, "(:goal (and (a) (b)))") is None


def test_the_cheapest_plan_wins_and_costs_add_up(solve):
    domain = """(:predicates (a) (b) (c)) (:functions (total-cost) (toll))
      (:action jump :effect (and (c) (increase (total-cost) 2) (increase (total-cost) (toll))))
      (:action free :effect (a))
      (:action step :precondition (a) :effect (and (b) (increase (total-cost) 2)))
      (:action last :precondition (b) :effect (and (c) (increase (total-cost) 2.0)))
      (:action idle :effect (increase (total-cost) 1))"""
    assert solve(domain, f"(:init (= (toll) 3)) (:goal (c)) {METRIC}") == ("(free)(step)(last)", 4)
    assert solve(domain, f"(:init (= (toll) 1)) (:goal (c)) {METRIC}") == ("(jump)", 3)


def test_costs_that_pddl_passes_over_are_mentioned(solve, caplog):
    domain = "(:predicates (a)) (:functions (toll)) (:action go :effect (and (a) (increase (total-cost) (toll))))"
    assert solve(domain, "(:init (= (toll) 5)) (:goal (a))") == ("(go)", 1)
    assert "costs count only if" in caplog.text
    assert solve(domain, f"(:goal (a)) {METRIC}") is None
    assert "(toll) has no value" in caplog.text


def test_type_hierarchies_unions_and_constants(solve):
    domain = """(:types car bike - vehicle boat rock) (:constants raft - boat) (:predicates (moved ?x))
      (:action move :parameters (?x - (either vehicle boat)) :effect (moved ?x))"""
    objects = "(:objects c - car v - vehicle r - rock)"
    assert solve(domain, f"{objects} (:goal (and (moved raft) (forall (?v - vehicle) (moved ?v))))")[1] == 3
    assert solve(domain, f"{objects} (:goal (moved r))") is None


def test_adding_beats_deleting_and_effects_see_the_old_state(solve):
    domain = """(:predicates (a) (b) (done))
      (:action swap :effect (and (when (a) (and (b) (not (a)))) (when (b) (and (a) (not (b)))) (not (done)) (done)))"""
    assert solve(domain, "(:init (a)) (:goal (and (b) (not (a)) (done)))") == ("(swap)", 1)
    assert solve(domain, "(:init (a) (b)) (:goal (and (a) (b) (done)))") == ("(swap)", 1)


def test_recursive_rules_through_quantifiers(solve):
    domain = """(:predicates (needs ?x ?y) (built ?x) (works ?x))
      (:derived (works ?x) (and (built ?x) (forall (?y) (imply (needs ?x ?y) (works ?y)))))
      (:action build :parameters (?x) :effect (built ?x))"""
    assert solve(domain, "(:objects a b c d) (:init (needs a b) (needs b c)) (:goal (works a))")[1] == 3
    assert solve(domain, "(:objects a b) (:init (needs a b) (needs b a)) (:goal (works a))") is None


def test_a_rule_that_denies_itself_is_refused(solve):
    with pytest.raises(ForetalkError, match=r"d\.pddl:1: '[ab]' is derived from its own negation"):
        solve("(:predicates (a) (b)) (:derived (a) (not (b))) (:derived (b) (a))", "(:goal (a))")


def test_a_long_search_is_refused(solve):
    domain = "(:predicates (on ?x)) (:action set :parameters (?x) :effect (on ?x))"
    problem = f"(:objects {' '.join(f'o{i}' for i in range(30))}) (:goal (forall (?x) (on ?x)))"
    with pytest.raises(ForetalkError, match=r"p\.pddl: the search passed the limit of 5,000 states"):
        solve(domain, problem, max_states=5000)
