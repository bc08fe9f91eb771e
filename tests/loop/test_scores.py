"""A score is the agent's own: whatever the user, the process or the training data do, they are kept apart."""

import json
import os
import signal
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import comb
from pathlib import Path

import numpy as np
import pytest
from samples import lift, start, wait_for, write_lines

from foretalk import corpus
from foretalk.agents import PlannerAgent, RandomAgent, bench, compare, selfplay
from foretalk.runtime.errors import ForetalkError
from foretalk.simulator import Act, Speech


class Flaky(PlannerAgent):
    def reply_batch(self, views):
        replies = super().reply_batch(views)
        return [
            KeyError() if int(view.dialogue_id, 16) % 3 == 0 else each
            for view, each in zip(views, replies, strict=True)
        ]


def test_the_users_errors_are_left_out_of_the_agents_shares():
    sound, flaky = (selfplay("restaurant", user=user, n=300) for user in ("planner", Flaky))
    played = flaky.labels["outcome"] != "error"
    assert flaky.user_errors == flaky.outcomes["error"] == (~played).sum() > 50
    assert flaky.valid == pytest.approx(sound.columns["valid"][played].mean())
    assert not flaky.mostly_failed
    own = selfplay("restaurant", Flaky, n=300)
    assert (own.user_errors, own.valid) == (0, pytest.approx(own.outcomes["agreed"] / 300))
    assert {"role": "customer", "kind": "error", "count": own.outcomes["error"]} in own.faults


class Grabs:
    """Takes any day, and corrects itself if it is told to."""

    def reply(self, view):
        return Act("pass" if view.why else "take", view.history[-1].act.args)


def test_results_say_whose_violation_made_a_deal_invalid():
    result = selfplay(lift(), user=Grabs, n=100)
    assert result.invalid_by == {"driver": 0, "rider": result.outcomes["invalid"]}
    assert result.faults == [{"role": "rider", "kind": "violation", "count": result.outcomes["invalid"]}]


def test_a_fallible_user_is_held_to_its_goal(tmp_path):
    user = Grabs()
    user.fallible = True
    held, sound = selfplay(lift(), user=user, n=100, output=tmp_path / "c.jsonl"), selfplay(lift(), n=100)
    assert held.outcomes == sound.outcomes
    assert held.reward == sound.reward
    assert {turn["why"]["code"] for each in held.dialogues for turn in each["turns"] if "why" in turn} == {
        "against-goal"
    }
    assert corpus.verify(tmp_path / "c.jsonl").problems == []

    user.reply = lambda view: Act("take", view.history[-1].act.args)
    stubborn = selfplay(lift(), user=user, n=100)
    assert (stubborn.user_errors, stubborn.valid) == (stubborn.outcomes["unclear"], 1)


def test_a_fallible_user_may_not_give_up_while_its_goal_is_in_reach():
    class Impatient(PlannerAgent):
        fallible = True

        def reply_batch(self, views):
            planned = super().reply_batch(views)
            return [each if view.why else Act("leave") for view, each in zip(views, planned, strict=True)]

    result = selfplay(lift(), user=Impatient, role="rider", n=100)
    assert result.valid == result.feasible > 0.3


def test_scenarios_that_a_model_has_seen_are_reported_apart(tmp_path):
    corpus.generate("restaurant", tmp_path / "train.jsonl", n=300)
    known = {str(each["goals"]) for each in corpus.read(tmp_path / "train.jsonl")}
    model = RandomAgent()
    model.seen = lambda goals: str(goals) in known
    replayed = selfplay("restaurant", model, scenarios=tmp_path / "train.jsonl")
    assert (replayed.agent.seen, replayed.agent.replays_training, replayed.unseen) == (1, True, None)
    fresh = selfplay("restaurant", model, n=400)
    unseen = [each["outcome"] == "agreed" for each in fresh.dialogues if str(each["goals"]) not in known]
    assert 0 < fresh.agent.seen == pytest.approx(1 - len(unseen) / 400)
    assert not fresh.agent.replays_training
    assert fresh.to_json()["unseen"]["valid"] == pytest.approx(np.mean(unseen))


class Notebook(RandomAgent):
    timeout = 30

    def __init__(self):
        self.notes = sqlite3.connect(":memory:")

    def reply(self, view):
        self.notes.execute("select 1")
        return super().reply(view)


def test_an_agent_is_built_and_called_on_one_thread():
    assert selfplay(lift(), Notebook, Notebook(), n=5).outcomes["error"] == 0
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(selfplay, lift(), Notebook, n=5).result().outcomes["error"] == 0


@pytest.mark.parametrize(("name", "value"), [("batch_size", "8"), ("batch_size", 2.5), ("timeout", "long")])
def test_a_setting_of_the_wrong_type_is_named(name, value):
    agent = RandomAgent()
    setattr(agent, name, value)
    with pytest.raises(ForetalkError, match=f"its {name} must be"):
        selfplay(lift(), agent)


def test_an_agent_that_changes_folder_moves_no_file(foretalk, tmp_path):
    Path("other").mkdir()
    Path("other/out.jsonl").write_text("precious")
    reply = "class A:\n    def reply(self, view):\n        return view.options[0]\n"
    Path("mover.py").write_text(f"import os\nos.chdir({str(tmp_path / 'other')!r})\n{reply}")
    Path("user.py").write_text(reply)
    players = ("--agent", "mover.py:A", "--user", "user.py:A", "-n", 3, "--force")
    foretalk("selfplay", "restaurant", *players, "-o", "out.jsonl")
    foretalk("compare", "restaurant", *players, "-o", "runs", "--plot", "p.svg")
    assert Path.cwd() == tmp_path
    assert [(each.name, each.read_text()) for each in Path("other").iterdir()] == [("out.jsonl", "precious")]
    assert len(list(corpus.read("out.jsonl"))) == len(list(Path("runs").glob("*.jsonl"))) == 3
    assert Path("p.svg").exists()


@pytest.mark.slow
@pytest.mark.parametrize("timeout", ["inf", "100"])
def test_sigterm_ends_a_run_and_is_no_error_of_the_agent(tmp_path, timeout):
    stuck = "open('began', 'w'); __import__('re').match('(a+)+$', 'a' * 60 + 'b')"
    (tmp_path / "a.py").write_text(f"class A:\n    def reply(self, view):\n        {stuck}\n")
    run = start("selfplay", "restaurant", "--agent", "a.py:A", "--timeout", timeout, "-n", 2, cwd=tmp_path)
    wait_for((tmp_path / "began").exists)
    os.kill(run.pid, signal.SIGTERM)
    assert (run.communicate(timeout=30)[0], run.returncode) == ("", 128 + signal.SIGTERM)


@pytest.mark.slow
def test_a_subprocesss_output_stays_out_of_the_result(tmp_path):
    noisy = "import os\nos.system('echo a')\nclass A:\n    def reply(self, view):\n        os.system('echo b')\n"
    (tmp_path / "a.py").write_text(f"{noisy}        return view.options[0]\n")
    command = ("selfplay", "restaurant", "--agent", "a.py:A", "-n", 2)
    assert json.loads(start(*command, "--json", cwd=tmp_path).communicate()[0])["dialogues"] == 2
    lines = start(*command, "-o", "-", cwd=tmp_path).communicate()[0].splitlines()
    assert [json.loads(line)["domain"] for line in lines] == ["restaurant"] * 2


def test_trials_give_the_chance_that_all_of_k_pass(tmp_path):
    result = selfplay("restaurant", "random", n=50, trials=4, output=tmp_path / "c.jsonl")
    assert corpus.verify(tmp_path / "c.jsonl").problems == []
    goals = [each["goals"] for each in selfplay("restaurant", n=50).dialogues]
    assert [each["goals"] for each in result.dialogues] == [each for each in goals for _ in range(4)]
    right = [each["outcome"] == ("agreed" if each["feasible"] else "disagreed") for each in result.dialogues]
    passes = np.reshape(right, (50, 4)).sum(axis=1)
    chances = result.to_json()["pass^k"]
    assert chances == pytest.approx({str(k): np.mean([comb(c, k) / comb(4, k) for c in passes]) for k in range(1, 5)})
    assert chances["1"] > chances["4"]
    again = selfplay("restaurant", "random", n=50, trials=4, output=tmp_path / "c.jsonl", resume=True)
    assert again.to_json() == result.to_json()


def test_tokens_latency_and_an_agents_own_counts():
    class Metered(RandomAgent):
        def __init__(self):
            self.counts = Counter({"turns": 1000})

        def reply(self, view):
            self.counts["turns"] += 1
            return Speech(
                "", (super().reply(view),), usage={"prompt_tokens": 10, "completion_tokens": 2, "seconds": 0.5}
            )

    result = selfplay(lift(), Metered, n=200)
    turns = sum(turn["role"] == "driver" for each in result.dialogues for turn in each["turns"])
    found = result.to_json()
    assert found["prompt_tokens"] == {"driver": pytest.approx(10 * turns / 200)}
    assert (found["latency"], found["agent"]["counts"]) == ({"driver": 0.5}, {"turns": turns})


def test_groups_add_up_to_the_whole():
    result = selfplay("restaurant", "random", n=300)
    groups = result.groups["difficulty"]
    assert groups["infeasible"].dialogues == round(300 * (1 - result.feasible))
    assert groups["easy"].estimates["valid"].value > groups["medium"].estimates["valid"].value
    assert sum(each.dialogues * each.estimates["valid"].value for each in groups.values()) == pytest.approx(
        300 * result.valid
    )


class Lines:
    def __init__(self, *lines):
        self.lines = lines

    def reply(self, view):
        spoken = sum(turn.role == view.role for turn in view.history) + len(view.unclear)
        return self.lines[min(spoken, len(self.lines) - 1)]


def test_rewards_rank_the_endings(tmp_path):
    def reward(needs, *lines):
        goals = [{"driver": ["drives mon", "drives tue"], "rider": [f"needs {needs}"]}]
        return selfplay(lift(), Lines(*lines), scenarios=write_lines(tmp_path / "s.jsonl", goals)).reward

    ranked = [
        reward("tue", Act("offer", "tue")),
        reward("tue", Act("sing"), Act("offer", "tue")),
        reward("thu", Act("leave")),
        reward("tue", Act("leave")),
        reward("thu", Act("offer", "mon")),
        reward("thu", Act("sing")),
        reward("thu", Act("offer", "thu")),
    ]
    assert ranked == [1, 0.98, 0.1, -0.1, -0.5, -0.81, -1]


def test_compare_pairs_rewards_and_rungs():
    comparison = compare("rebooking", n=200)
    (difference,) = comparison.differences()
    planner, random = (each.estimates for each in comparison.results.values())
    for name in ("reward", "rung"):
        key = f"{name}.{comparison.results['planner'].agent.role}"
        assert difference.estimates[name].value == pytest.approx(planner[key].value - random[key].value, abs=1e-5)
    assert difference.reward.low > 0


def test_the_benchmark_is_fixed_and_resumes(foretalk):
    Path("once.py").write_text(
        "import os\nclass A:\n    def reply(self, view):\n        assert not os.path.exists('done')\n"
        "        return view.options[view.luck % len(view.options)]\n"
    )
    command = ("bench", "--agent", "once.py:A", "--domain", "restaurant", "-o", "runs", "--json")
    first = json.loads(foretalk(*command).stdout)
    assert [part["role"] for part in first["parts"]] == ["customer", "server"]
    assert first["overall"]["agent"] == first["overall"]["random"] != first["overall"]["planner"]
    Path("done").touch()
    assert json.loads(foretalk(*command, "--resume").stdout) == first
    assert "restaurant: server" in foretalk(*command[:-1], "--resume").stdout
    with pytest.raises(ForetalkError, match="did you mean 'haggle'"):
        bench("random", domains=["hagle"])
