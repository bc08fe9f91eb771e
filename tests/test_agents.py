"""SPECs, the contract test, comparison, chat, intervals and the PettingZoo environment."""

import json
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from samples import lift, write_domain

from foretalk import corpus
from foretalk.agents import ContractError, RandomAgent, check_agent, compare, selfplay
from foretalk.runtime.errors import ForetalkError
from foretalk.simulator import Act
from foretalk.simulator.environment import NegotiationEnv
from foretalk.simulator.intervals import mean, paired_share, share

AGENTS = """\
from __future__ import annotations
from dataclasses import dataclass

@dataclass
class First:
    domain: object
    role: str
    def reply(self, view):
        assert (self.domain.name, self.role) == ("restaurant", view.role)
        return view.options[0]

def factory(domain, role):
    return First(domain, role)

class Mute:
    pass

class Needy:
    def __init__(self, path): ...
    def reply(self, view): ...

class Blind:
    def reply(self): ...

class Waiting:
    async def reply(self, view): ...
"""


@pytest.fixture
def files(foretalk, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("mine.py").write_text("\ufeff" + AGENTS, newline="\r\n", encoding="utf-8")
    Path("broken.py").write_text("import json\nimport nothing_like_it\n")


def test_every_kind_of_spec_names_the_same_agent(foretalk, files, tmp_path, monkeypatch):
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text("[foretalk.agents]\nfirst = mine:First\n")
    monkeypatch.syspath_prepend(tmp_path)
    results = [
        json.loads(foretalk("selfplay", "restaurant", "--agent", spec, "--user", spec, "-n", 30, "--json").stdout)
        for spec in ("mine.py:First", "mine.py:factory", "mine:First", "first")
    ]
    assert all(result["outcomes"] == results[0]["outcomes"] for result in results)
    assert results[0]["outcomes"]["error"] == 0
    assert results[0]["agent"]["read_options"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agent", "planer"], "did you mean 'planner'"),
        (["--agent", "mine.py"], "name the class too"),
        (["--agent", "yours.py:A"], "yours.py: no such file"),
        (["--agent", "mine.py:Frist"], "did you mean 'First'"),
        (["--user", "mine.py:Mute"], "has no method reply"),
        (["--user", "mine.py:Needy"], "cannot be built: TypeError"),
        (["--user", "mine.py:Blind"], "def reply(self, view)"),
        (["--user", "mine.py:Waiting"], "must not be async"),
        (["--agent", "broken.py:A"], "broken.py:2)"),
        (["--agent", "no.such.module:A"], "No module named 'no'"),
        (["--role", "waiter"], "no role 'waiter'"),
        (["-o", "mine.py"], "already exists"),
    ],
)
def test_a_wrong_spec_fails_before_any_dialogue(foretalk, files, arguments, message):
    assert message in foretalk("selfplay", "restaurant", *arguments, ok=False).stderr


class Unseeded:
    def reply(self, view):
        return random.choice(view.options)


class TwoMinds(RandomAgent):
    def reply_batch(self, views):
        return [view.options[0] for view in views]


class Touchy(RandomAgent):
    def reply(self, view):
        assert not view.unclear
        return super().reply(view)


class ShortBatch(RandomAgent):
    def reply_batch(self, views):
        return []


class Foreign:
    def reply(self, view):
        return Act("bonjour")


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (Unseeded, "take all chance from view.rng"),
        (TwoMinds, "through reply than through reply_batch"),
        (Touchy, "when told that it was not understood"),
        (ShortBatch, "reply_batch returned 0 replies"),
        (Foreign, "never understood"),
        (object(), "has no method reply"),
    ],
)
def test_the_contract_test_catches(agent, message):
    with pytest.raises(ContractError, match=message):
        check_agent(agent, "restaurant")


def test_the_contract_test_passes_sound_agents(foretalk):
    check_agent(Unseeded, "restaurant", seeded=False)
    for spec in ("planner", "random"):
        assert "keeps the protocol" in foretalk("check-agent", "restaurant", "--agent", spec, "--role", "server").stdout


class Quitter:
    def reply(self, view):
        return Act("leave")


def test_compare_pairs_the_scenarios():
    comparison = compare(lift(), {"quits": Quitter}, n=300)
    table, planner = comparison.table(), comparison.results["planner"]
    assert table["read_options"].to_dict() == {"quits": False, "planner": True, "random": True}
    assert table["feasible"].nunique() == 1
    assert planner.valid == selfplay(lift(), n=300).valid == planner.feasible
    first = comparison.differences()[0]
    assert (first.first, first.second) == ("quits", "planner")
    assert first.valid.value == pytest.approx(-planner.valid)
    assert first.turns.value == pytest.approx(1 - planner.turns)
    assert first.valid.high < 0
    shown = comparison.side_by_side(comparison.telling(1)[0])
    assert "quits: disagreed" in shown
    assert "planner *: agreed" in shown


def test_the_compare_command_writes_a_plot_and_transcripts(foretalk):
    shown = foretalk("compare", "restaurant", "--agent", "random", "-n", 50, "--plot", "p.png", "-o", "runs").stdout
    assert "random - planner" in shown
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert corpus.verify("runs/1-random.jsonl").dialogues == corpus.stats("runs/2-planner.jsonl").dialogues == 50
    assert set(json.loads(foretalk("compare", "restaurant", "-n", 1, "--json").stdout)["agents"]) == {
        "planner",
        "random",
    }


def test_chat(foretalk, tmp_path):
    write_domain(tmp_path / "d")
    typed = "/options\n\n/goal\nThen I cannot help.\n"
    shown = foretalk("chat", "d", "--seed", 1, "-o", "c.jsonl", input=typed).stdout
    (dialogue,) = corpus.read("c.jsonl")
    assert shown.count("drives: ") == 2 * sum(dialogue["goals"]["driver"]["vector"])
    assert "  I could drive you on " in shown
    assert "needs" not in shown.partition("Outcome: disagreed")[0]
    assert "You left" in foretalk("chat", "d", "--role", "rider", input="").stdout


def test_intervals_are_wilsons_and_students():
    assert share(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    for count, t in ((3, 4.303), (6, 2.571), (11, 2.228), (31, 2.042)):
        estimate = mean([*range(count), np.nan])
        assert (estimate.high - estimate.value) / np.std(range(count), ddof=1) * count**0.5 == pytest.approx(
            t, abs=0.003
        )


def test_the_paired_interval_covers_the_truth():
    rng = np.random.default_rng(0)
    chance = rng.random((2000, 100))
    estimates = [paired_share(row < 0.7, (row < 0.6) | (row > 0.95)) for row in chance]
    assert np.mean([low <= 0.05 <= high for _, low, high in estimates]) == pytest.approx(0.95, abs=0.02)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["restaurant", "haggle"])
def test_the_environment_passes_pettingzoos_tests(name):
    api_test(NegotiationEnv(name), num_cycles=200)
    seed_test(lambda: NegotiationEnv(name), num_cycles=100)


def test_the_environment_scores_as_the_referee_does():
    env = NegotiationEnv(lift(), render_mode="ansi")
    rewards = {}
    for number, dialogue in enumerate(corpus.dialogues(lift(), 30, seed=2)):
        env.reset(seed=None if number else 2)
        assert env.observe("driver")["observation"][:4].tolist() == dialogue["goals"]["driver"]["vector"]
        day = dialogue["turns"][0]["act"]["args"]
        env.step(env.acts["driver"].index(Act("offer", day)))
        take = env.acts["rider"].index(Act("take", day))
        allowed = bool(env.observe("rider")["action_mask"][take])
        assert allowed == (f"(needs {day[0]})" in dialogue["goals"]["rider"]["facts"])
        assert env.observe("rider")["observation"][-8:].sum() == 1  # The one fact that the offer revealed.
        env.step(take)
        assert all(env.terminations.values())
        assert ("[violation" in env.render()) != allowed
        rewards[allowed] = dict(env.rewards)
    assert rewards == {True: {"driver": 1, "rider": 1}, False: {"driver": 0, "rider": -1}}


def test_the_environment_refuses_a_domain_whose_acts_cannot_be_numbered():
    with pytest.raises(ForetalkError, match="use TextEnv"):
        NegotiationEnv("booking")


def test_the_environment_truncates_at_the_turn_limit():
    env = NegotiationEnv(lift(), max_turns=1)
    env.reset()
    env.step(Act("offer", ["mon"]))
    assert env.last()[2:4] == (False, True)
