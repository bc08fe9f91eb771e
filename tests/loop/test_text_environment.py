"""The text environments, and the scenarios that they leave to the benchmark."""

import pickle

import pytest
from samples import lift

from foretalk import corpus
from foretalk.agents import BatchEnv, PlannerAgent, TextEnv, selfplay
from foretalk.domains.reserved import BENCH_SCENARIOS, BENCH_SEED, BENCH_TASKS, NOT_HELD_OUT
from foretalk.runtime.errors import ForetalkError
from foretalk.simulator import Act
from foretalk.simulator.environment import NegotiationEnv

GOALS = {"driver": ["drives mon", "drives tue"], "rider": ["needs tue"]}


def words(env, step):
    """The planner's reply as text."""
    reply = PlannerAgent(env.task).reply(step.view)
    acts = [reply] if isinstance(reply, Act) else reply
    return " ".join(env.task.wording(env.task.role_number(env.role), act) for act in acts)


def finish(env, step):
    while not step.done:
        assert step.reward == 0
        step = env.step(words(env, step))
    return step


def test_a_dialogue_from_given_goals():
    env = TextEnv(lift(), "driver")
    step = env.reset(scenario=GOALS)
    assert [message["role"] for message in step.messages] == ["user"]
    step = env.step("I could drive you on Monday.")
    assert [message["role"] for message in step.messages] == ["user", "assistant", "user"]
    assert step.messages[-1]["content"] == step.view.history[-1].text
    step = env.step("I could drive you on Tuesday.")
    assert (step.done, step.truncated, step.outcome, step.reward) == (True, False, "agreed", 1)
    assert env.record()["rewards"]["driver"] == 1
    with pytest.raises(ForetalkError, match="call reset"):
        env.step("Hello?")


@pytest.mark.parametrize("role", ["customer", "server"])
def test_single_batch_and_selfplay_agree(role):
    single, batch = (kind("restaurant", role, seed=7, reserve=False) for kind in (TextEnv, BatchEnv))
    alone = [finish(single, single.reset()).reward for _ in range(12)]
    steps = batch.reset(12)
    while not all(step.done for step in steps):
        steps = batch.step([None if step.done else words(batch, step) for step in steps])
    played = selfplay("restaurant", role=role, seed=7, n=12).dialogues
    assert alone == [step.reward for step in steps] == [each["rewards"][role] for each in played]
    assert [batch.record(i)["goals"] for i in range(12)] == [each["goals"] for each in played]


def test_a_seed_or_a_number_names_a_scenario():
    env = TextEnv("restaurant-large")
    first, second = env.reset(seed=3).view.goal, env.reset().view.goal
    assert first != second
    assert env.reset(seed=4).view.goal != first
    assert (env.reset(seed=3).view.goal, env.reset(scenario=1).view.goal) == (first, second)
    group = BatchEnv("restaurant-large", seed=3).reset([1, 0, 1, 1])
    assert [step.view.goal for step in group] == [second, first, second, second]
    assert len({step.view.dialogue_id for step in group}) == 4


def test_an_environment_is_pickled_in_the_middle_of_a_dialogue():
    env = TextEnv("haggle", "seller")
    assert pickle.loads(pickle.dumps(env)).reset().view.goal == env.reset().view.goal
    for _ in range(5):
        step = env.reset()
    step = env.step(words(env, step))
    twin = pickle.loads(pickle.dumps(env))
    assert finish(twin, step).reward == finish(env, step).reward
    assert twin.record() == env.record()
    assert twin.reset().scenario == env.reset().scenario


def test_pettingzoos_is_pickled_too():
    env = pickle.loads(pickle.dumps(NegotiationEnv(lift())))
    env.reset(seed=1)
    env.step(Act("offer", ["mon"]))
    twin = pickle.loads(pickle.dumps(env))
    assert twin.render() == env.render()
    assert all((twin.observe("rider")[key] == value).all() for key, value in env.observe("rider").items())


def test_the_benchmarks_scenarios_are_passed_over():
    reserved = {str(each["goals"]) for each in corpus.dialogues("restaurant", BENCH_SCENARIOS, seed=BENCH_SEED)}

    def drawn(**options):
        env = BatchEnv("restaurant", **options)
        return {str(env.record(index)["goals"]) for index, _ in enumerate(env.reset(2000))}

    assert drawn(reserve=False) & reserved
    assert not drawn() & reserved
    assert not drawn(seed=BENCH_SEED) & reserved


@pytest.mark.slow
@pytest.mark.parametrize("name", BENCH_TASKS)
def test_scenarios_are_held_out_only_where_that_leaves_most_for_training(name):
    def key(dialogue):
        return str([[goal.get(key) for key in ("facts", "points", "details")] for goal in dialogue["goals"].values()])

    reserved = set(map(key, corpus.dialogues(name, BENCH_SCENARIOS, seed=BENCH_SEED)))
    assert (sum(key(each) in reserved for each in corpus.dialogues(name, 300)) > 30) == (name in NOT_HELD_OUT)


def test_a_partners_error_is_not_the_policys():
    class Broken:
        def reply(self, view):
            raise KeyError

    env = TextEnv(lift(), partner=Broken)
    env.reset(scenario=GOALS)
    step = env.step(Act("offer", ["mon"]))
    assert (step.outcome, step.excused, step.reward) == ("error", True, 0)
