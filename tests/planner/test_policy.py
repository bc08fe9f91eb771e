"""The planner agent, against the generator."""

import pytest
from random_domains import RandomDomain
from samples import domain_of

from foretalk.domains.pddl.run import Run
from foretalk.domains.view import Goal, Turn, View
from foretalk.planner import play
from foretalk.planner.chance import random_at


@pytest.mark.parametrize("seed", range(8))
def test_it_repeats_the_generators_turns_both_by_search_and_from_memory(seed, monkeypatch):
    monkeypatch.setattr(play, "MAX_TURNS", 6)
    domain, numbers = domain_of(RandomDomain(900 + seed, keeps=True).files()), range(60)
    (played,) = Run(domain, seed).batches(numbers)
    acts, ties = [each.act for each in domain.negotiation.task.operators], play.tie_streams(seed, numbers)
    views, expected = [], []
    for dialogue in numbers:
        history = ()
        for position, turn in enumerate(played.turns_of(dialogue)):
            role, said = domain.roles[position % 2], tuple(acts[number] for number in turn)
            goal = Goal((), tuple(played.drawn.goals(position % 2)[dialogue]["vector"]), str)
            views.append(View(role, "", goal, history, (), int(random_at(ties, position)[dialogue]), tuple))
            expected.append(said if len(said) > 1 else said[0])
            history += (Turn.of(role, "", said),)
    policy = domain.policy()
    assert policy.reply_batch(views) == expected
    assert policy.reply_batch(views) == expected
