"""Properties of the planner over seeded random domains."""

import random
from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest
from random_domains import RandomDomain
from samples import domain_of

from foretalk.domains.pddl.replay import PlannerReplay
from foretalk.domains.pddl.run import Run
from foretalk.planner import play
from foretalk.planner.judge.choices import Choices, Objection
from foretalk.planner.judge.plans import Judge
from foretalk.planner.judge.precedents import Precedents
from foretalk.planner.judge.strips import Knowledge
from foretalk.planner.search import batched as search
from foretalk.planner.search import graph, guided, sweep
from foretalk.planner.search.masks import pack
from foretalk.planner.search.replanning import PyperplanSearch


@pytest.fixture(autouse=True)
def short_loops(monkeypatch):
    """Many random domains never end, and their first turns are enough."""
    monkeypatch.setattr(play, "MAX_TURNS", 8)


def all_acts(played):
    return [played.turns_of(dialogue) for dialogue in range(len(played.numbers))]


def steps(task, turns):
    """Each act as the reference writes it, with whether its turn goes on."""
    return tuple(
        ((task.operators[number].act.name, *task.operators[number].act.args), count < len(turn))
        for turn in turns
        for count, number in enumerate(turn, 1)
    )


@pytest.mark.parametrize("seed", range(60))
def test_the_acts_chosen_are_exactly_those_that_the_rules_allow(seed):
    reference = RandomDomain(seed, strips=seed % 4 == 0, keeps=seed % 3 > 0)
    domain = domain_of(reference.files())
    task, copies = domain.negotiation.task, 300
    scenarios = domain.draw(seed, range(4))
    played = play.play(domain.graph, np.repeat(scenarios, copies, axis=1), seed, range(4 * copies))
    for number in range(4):
        scenario = frozenset(tuple(task.facts[i][1:-1].split()) for i in np.flatnonzero(scenarios[:, number]))
        assert played.feasible[number * copies] == reference.feasible(scenario)
        replies = defaultdict(list)
        for dialogue in range(number * copies, (number + 1) * copies):
            said = steps(task, played.turns_of(dialogue))
            for turn in range(min(len(said) + 1, 8)):
                replies[said[:turn]] += said[turn : turn + 1] or [None]
        for said, seen in list(replies.items())[:16]:
            expected = reference.best_steps(scenario, said) or {None}
            assert set(seen) <= expected, said
            assert set(seen) == expected or len(seen) < 15 * len(expected), said


@pytest.mark.parametrize("seed", range(100, 125))
def test_pyperplan_finds_plans_of_the_same_length_and_so_the_same_acts(seed):
    domain = domain_of(RandomDomain(seed, strips=True, keeps=seed % 3 > 0).files())
    ours, theirs = (
        play.play(domain.graph, domain.draw(seed, range(20)), seed, range(20), plans=True, detours=0.2, search=each)
        for each in (search.batched_search, PyperplanSearch(domain.negotiation))
    )

    def lengths(played):
        """Going on counts as an act, and the two roles' actions differ."""
        first = set(domain.negotiation.roles[0].operators)
        plans = (played.plan_list[i] for i in played.plans.ravel() if i >= 0)
        return [
            (rung, len(plan) + sum((a in first) == (b in first) for a, b in pairwise(plan))) for rung, plan in plans
        ]

    assert all_acts(ours) == all_acts(theirs)
    assert lengths(ours) == lengths(theirs)
    assert ours.feasible.tolist() == theirs.feasible.tolist()


def test_a_side_never_acts_on_a_fact_that_its_partner_has_not_revealed():
    """Until the partner itself says something different, changing its facts changes nothing that the side says."""
    changed = 0
    for seed in range(200, 240):
        domain = domain_of(RandomDomain(seed, keeps=seed % 2 == 0).files())
        scenarios = domain.draw(seed, range(50))
        before = all_acts(play.play(domain.graph, scenarios, seed, range(50), detours=0.2))
        for owner, role in enumerate(domain.negotiation.roles):
            for fact in (fact for fact in role.facts if not domain.negotiation.common >> fact & 1):
                flipped = scenarios.copy()
                flipped[fact] ^= True
                after = all_acts(play.play(domain.graph, flipped, seed, range(50), detours=0.2))
                for one, other in zip(before, after, strict=True):
                    if one != other:
                        first = next(
                            i for i, (a, b) in enumerate(zip([*one, -1], [*other, -1], strict=False)) if a != b
                        )
                        assert first % 2 == owner, (seed, fact)
                        changed += 1
    assert changed > 500


def test_the_judge_accepts_every_finished_dialogue():
    checked = 0
    for seed in range(300, 340):
        domain = domain_of(RandomDomain(seed, strips=seed % 2 == 0, keeps=seed % 3 > 0).files())
        run, replay = Run(domain, seed, detours=0.25, plans=True), PlannerReplay(domain)
        (played,) = run.batches(range(30))
        for dialogue in run.encoder.records(played, np.flatnonzero(~played.dead_ends & ~played.endless).tolist()):
            replay.check(dialogue)
            checked += 1
    assert checked > 500


def results(domain, seed, start, stop):
    (played,) = Run(domain, seed, detours=0.2, plans=True).batches(range(start, stop))
    plans = [[played.plan_list[i] for i in column if i >= 0] for column in played.plans.T]
    return list(zip(all_acts(played), plans, played.feasible.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(400, 425))
def test_no_result_depends_on_the_batch_on_pruning_or_on_the_cache(seed, monkeypatch):
    files = RandomDomain(seed, keeps=seed % 2 == 0).files()
    together = results(domain_of(files), seed, 0, 20)
    monkeypatch.setattr(graph, "_CACHE_BYTES", 0)
    monkeypatch.setattr(sweep, "_patience", lambda task: -1)
    domain = domain_of(files)
    assert [*results(domain, seed, 0, 1), *results(domain, seed, 1, 9), *results(domain, seed, 9, 20)] == together


def test_guidance_by_the_sketch_changes_no_result(monkeypatch):
    fallbacks = []
    monkeypatch.setattr(graph.Graph, "keeps_history", True)
    monkeypatch.setattr(guided, "sweep", lambda on, *rest: fallbacks.append(on.large) or sweep.sweep(on, *rest))
    for seed in range(500, 560):
        files = RandomDomain(seed, history=True, keeps=seed % 3 == 0).files()
        guided_domain = domain_of(files)
        guided_domain.graph.large = True
        assert results(guided_domain, seed, 0, 20) == results(domain_of(files), seed, 0, 20), seed
    assert 50 < sum(fallbacks) < len(fallbacks) / 2  # Some sketches promised too much, and most did not.


@pytest.mark.parametrize("large", [False, True])
def test_keeping_flags_beside_the_private_facts_changes_no_result(monkeypatch, large):
    monkeypatch.setattr(graph, "_FEWEST_FLAGS", 1)
    flagged = 0
    for seed in range(600 + large, 650, 2):
        files = RandomDomain(seed, flags=True, keeps=seed % 3 == 0).files()
        plain = results(domain_of(files), seed, 0, 20)
        domain = domain_of(files)
        domain.graph.large = True
        domain.graph.fastest.large = large
        flagged += domain.graph.fastest is not domain.graph
        assert results(domain, seed, 0, 20) == plain, seed
    assert flagged > 15


def test_searching_rung_by_rung_changes_no_result(monkeypatch):
    monkeypatch.setattr(sweep, "_FEWEST_NODES", 1)
    for seed in range(700, 730):
        files = RandomDomain(seed, history=seed % 2 == 0, keeps=seed % 3 == 0).files()
        plain = results(domain_of(files), seed, 0, 20)
        with monkeypatch.context() as patch:
            patch.setattr(
                search,
                "sweep",
                lambda *question, while_small: (
                    sweep._rung_by_rung(*question) if question[1] else sweep.sweep(*question)
                ),
            )
            assert results(domain_of(files), seed, 0, 20) == plain, seed


def test_the_judge_objects_to_a_changed_act_just_as_often_once_it_has_precedents():
    objections = 0
    for seed in range(800, 816):
        domain = domain_of(RandomDomain(seed, strips=seed % 2 == 0, keeps=seed % 3 == 0).files())
        task, rng, judge = domain.negotiation.task, random.Random(seed), Judge(domain.negotiation)
        (played,) = Run(domain, seed).batches(range(120))
        experienced = Precedents(judge)
        for dialogue, facts in enumerate(pack(played.scenarios.T)):
            turns = played.turns_of(dialogue)
            if turns and dialogue % 2:
                changed = rng.randrange(len(turns))
                turns[changed] = [rng.choice(domain.negotiation.roles[changed % 2].operators)]
            truth = Knowledge(facts, task.private & ~facts)
            verdicts = [verdict(Choices(judge, each, truth), turns) for each in (experienced, Precedents(judge))]
            assert verdicts[0] == verdicts[1], (seed, dialogue)
            objections += isinstance(verdicts[0], str)
    assert objections > 300


def verdict(choices, turns):
    try:
        return [
            choices.take(number, count < len(turn), False).rung
            for turn in turns
            for count, number in enumerate(turn, 1)
        ]
    except Objection as objection:
        return str(objection)
