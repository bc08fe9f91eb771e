"""The referee and the loop."""

import dataclasses
import gc
import json
import re
import sys
import time
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import acts, lift, write_lines

from foretalk import corpus
from foretalk.agents import PlannerAgent, RandomAgent, selfplay
from foretalk.domains import Domain, bundled_domains
from foretalk.domains.record import act_records, recorded_act
from foretalk.planner.dialogues import Dialogues
from foretalk.simulator import Act, Goal, Speech
from foretalk.simulator.episode import Episode


class Calls:
    def __init__(self, reply):
        self.reply = reply


class Script:
    def __init__(self, *lines):
        self.lines = iter(lines)
        self.views = []

    def reply(self, view):
        self.views.append(view)
        return next(self.lines)


@pytest.fixture
def play(tmp_path):
    """Plays one dialogue in which the driver drives on Monday and Tuesday and the rider needs Tuesday."""

    def run(driver, rider, domain=None, **options):
        scenario = write_lines(tmp_path / "s.jsonl", [{"driver": ["drives mon", "drives tue"], "rider": ["needs tue"]}])
        output = tmp_path / "c.jsonl"
        result = selfplay(domain or lift(), driver, rider, scenarios=scenario, output=output, force=True, **options)
        assert corpus.verify(output).problems == []
        assert list(corpus.read(output)) == result.dialogues
        return result

    return run


@pytest.mark.parametrize("name", [name for name in bundled_domains() if name != "booking"])
def test_two_planners_repeat_the_generator(name):
    """Talk about details takes turns of its own, after which ties are broken by other random numbers."""
    result = selfplay(name, PlannerAgent, "planner", n=200, seed=5)

    def gist(dialogue):
        moves = [act for turn in dialogue["turns"] for act in act_records(turn) if recorded_act(act).kind == "move"]
        facts = [goal["facts"] for goal in dialogue["goals"].values()]
        return dialogue["id"], facts, moves, dialogue["feasible"], dialogue.get("scores")

    assert list(map(gist, result.dialogues)) == list(map(gist, corpus.dialogues(name, 200, seed=5)))
    assert result.estimates["extra_turns"] == (0, 0, 0)


@pytest.mark.parametrize(("name", "max_turns"), [("restaurant", 40), ("campsite", 40), ("rebooking", 6)])
def test_two_planners_in_bulk_give_what_the_loop_gives(tmp_path, name, max_turns):
    options = {"n": 300, "seed": 5, "max_turns": max_turns}
    bulk, looped = selfplay(name, output=tmp_path / "c.jsonl", **options), selfplay(name, PlannerAgent, **options)
    assert bulk.to_json() | {"agent": None} == looped.to_json() | {"agent": None}
    assert bulk.table().equals(looped.table())
    assert [each | {"turns": acts(each)} for each in bulk.dialogues] == [
        each | {"turns": acts(each)} for each in looped.dialogues
    ]
    assert corpus.verify(tmp_path / "c.jsonl").problems == []


def test_the_two_commands_default_to_different_scenarios():
    played = selfplay("restaurant-large", n=100).dialogues
    assert not {str(each["goals"]) for each in played} & {
        str(each["goals"]) for each in corpus.dialogues("restaurant-large")
    }


def test_training_scenarios_are_avoided_or_flagged(caplog):
    agent = RandomAgent()
    agent.trained_on = ("restaurant", selfplay("restaurant", n=1).seed)
    avoided = selfplay("restaurant", agent, n=1)
    assert avoided.seed != agent.trained_on[1]
    assert not avoided.agent.replays_training
    assert not caplog.text
    assert selfplay("restaurant", "planner", agent, n=1, seed=agent.trained_on[1]).user.replays_training
    assert not caplog.text
    assert selfplay("restaurant", agent, n=1, seed=agent.trained_on[1]).agent.replays_training
    assert "was trained on the scenarios" in caplog.text


def test_saying_yes_to_everything_claims_many_deals_and_keeps_few():
    yes = Calls(lambda view: Act("grant-table", view.history[-1].act.args))
    result = selfplay("restaurant", yes, role="server", n=1000)
    assert result.claimed == 1
    assert result.valid == pytest.approx(0.25, abs=0.04)
    assert result.violations == [{"role": "server", "act": "grant-table", "count": result.outcomes["invalid"]}]
    assert result.estimates["violations.customer"].value == 0
    assert not result.agent.read_options


def test_a_violation_is_marked_and_play_goes_on(play):
    result = play(Script("I could drive you on Thursday.", "Do you want a lift on Tuesday?"), "planner")
    (dialogue,) = result.dialogues
    assert acts(dialogue) == ["offer thu", "pass thu", "offer tue", "take tue"]
    assert [turn.get("violation") for turn in dialogue["turns"]] == [True, None, None, None]
    assert (dialogue["outcome"], result.claimed, result.valid) == ("invalid", 1, 0)


def test_an_unclear_turn_counts_and_is_tried_again(play):
    rider = Script(Act("take", ["mon"]), Act("sing"), "Yes, please.")
    result = play(Script(Act("offer", ["tue"])), rider)
    assert acts(result.dialogues[0]) == ["offer tue", None, None, "take tue"]
    assert (result.valid, result.turns) == (1, 4)
    assert [len(view.unclear) for view in rider.views] == [0, 1, 2]
    assert rider.views[2].unclear[1] == "(sing)"
    assert [turn.role for turn in rider.views[2].history] == ["driver"]
    assert len({view.luck for view in rider.views}) == 3


def test_three_unclear_turns_in_a_row_end_the_dialogue(play):
    wrong = Act("take", ["mon"])  # The rider's act, which the driver cannot say.
    result = play(Script(wrong, wrong, Act("offer", ["mon"]), wrong, wrong, wrong), "planner")
    assert (result.dialogues[0]["outcome"], result.turns) == ("unclear", 7)
    assert result.to_json()["unclear"] == {"driver": 5, "rider": 0}


def test_the_turn_limit(play):
    stubborn = Calls(lambda view: Act("offer", ["mon"]))
    result = play(stubborn, "planner")
    assert (result.dialogues[0]["outcome"], result.turns) == ("timeout", 40)
    assert result.dialogues[0]["rungs"] == {"driver": None, "rider": None}
    assert play(Script(Act("offer", ["tue"])), "planner", max_turns=2).valid == 1


def test_a_side_with_nothing_to_say_ends_the_dialogue(play):
    domain = lift(("(and (offered ?d) (not (needs ?d)))", "(and (offered ?d) (needs thu))"))
    assert play(Script(Act("offer", ["mon"])), "planner", domain).dialogues[0]["outcome"] == "disagreed"


def test_a_planner_that_can_reach_no_rung_says_what_it_may(play):
    domain = lift(("    says:\n      take", "    goals: (offered thu)\n    says:\n      take"))
    assert acts(play(Script(Act("offer", ["tue"])), "planner", domain).dialogues[0]) == ["offer tue", "take tue"]


def test_the_latest_word_holds():
    """The rider says that it needs Monday, and then that it does not."""
    hint = "(:action hint :parameters (?d - day) :precondition (and (offered tue) (needs ?d))"
    domain = lift(
        ("  (:action pass", f"  {hint} :effect (and (not (offered tue)) (open) (hinted)))\n  (:action pass"),
        ("(settled) (over))\n  (:action offer", "(settled) (over) (hinted))\n  (:action offer"),
        ("      pass:", '      hint: "I need {d}."\n      pass:'),
        ("{pick: [1, 3]}", "{one-of: [[mon, tue]]}"),
    )
    dialogues, numbers = Dialogues(domain.graph, domain.draw(0, range(1))), domain.negotiation.numbers
    fact = domain.negotiation.task.facts.index("(needs mon)")
    seen = []
    for name, day in (("offer", "tue"), ("hint", "mon"), ("offer", "mon"), ("pass", "mon")):
        dialogues.say({numbers[Act(name, [day])]: 1})
        seen.append((dialogues.beliefs.may_hold[fact], dialogues.beliefs.may_fail[fact]))
    assert seen == [(1, 1), (1, 0), (1, 0), (0, 1)]


def test_a_view_is_frozen_and_leads_to_nothing_of_the_partners(play):
    rider = Script(Act("take", ["tue"]))
    play(Script(Act("offer", ["tue"])), rider, seed=123456)
    (view,) = rider.views
    assert (view.role, view.goal.facts, view.goal.vector) == ("rider", ("(needs tue)",), (0, 1, 0, 0))
    assert view.options == (Act("take", ["tue"]),)
    assert "123456" not in view.dialogue_id
    with pytest.raises(dataclasses.FrozenInstanceError):
        view.role = "driver"

    reached, pending = {}, [view]
    while pending:
        each = pending.pop()
        if id(each) not in reached and not isinstance(each, type | types.FunctionType | types.ModuleType | Domain):
            reached[id(each)] = each
            pending += gc.get_referents(each)
    assert [each for each in reached.values() if isinstance(each, Goal | Episode)] == [view.goal]
    assert view.list_options.args[1].args[1] == 1 << 5  # The facts behind its options: (needs tue) alone.


def retry_for_ever(view):
    while True:
        try:
            time.sleep(10)
        except BaseException:
            continue


def spin(view):
    while True:
        pass


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError: division by zero (test_selfplay.py:"),
        (lambda view: sys.exit(3), "SystemExit: 3"),
        (lambda view: None, "returned NoneType"),
        (lambda view: Act("offer", [1]), "returned Act"),
        (lambda view: Speech("Hello.", usage={"prompt_tokens": "many"}), "a Speech with wrong"),
        (lambda view: "a" * 10**6, "past the limit"),
        (lambda view: time.sleep(1000), "no reply within 0.3 seconds"),
        (spin, "no reply within 0.3 seconds"),
        (lambda view: re.match("(a+)+$", "a" * 60 + "b"), "no reply within 0.3 seconds"),
        (retry_for_ever, "no reply within 0.3 seconds"),
    ],
)
@pytest.mark.parametrize("batched", [False, True])
def test_a_failing_agent_costs_one_dialogue(tmp_path, misbehave, cause, batched):
    honest, victims = RandomAgent(), []

    def reply(view):
        victims.append(view.dialogue_id)
        return (
            misbehave(view)
            if view.dialogue_id == victims[min(3, len(victims) - 1)] and len(victims) > 3
            else honest.reply(view)
        )

    agent = Calls(reply)
    if batched:
        agent.reply_batch = lambda views: list(map(reply, views))
    result = selfplay(lift(), agent, n=8, timeout=0.3, output=tmp_path / "c.jsonl")
    expected = selfplay(lift(), honest, n=8).dialogues
    failed = result.dialogues.pop(3)
    assert result.dialogues == expected[:3] + expected[4:]
    assert (failed["outcome"], failed["error"]["role"]) == ("error", "driver")
    assert cause in failed["error"]["cause"]
    assert corpus.verify(tmp_path / "c.jsonl").ok


def test_an_agent_in_an_endless_loop_is_stopped_off_the_main_thread_too():
    ticks = []

    def tick(view):
        while True:
            ticks[:] = [time.monotonic()]

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(selfplay, lift(), Calls(tick), n=2, timeout=0.2).result()
    assert result.errors == [{"role": "driver", "cause": "no reply within 0.2 seconds", "count": 2}]
    time.sleep(0.3)
    last = ticks[0]
    time.sleep(0.1)
    assert ticks == [last]


@pytest.mark.parametrize("answer", [lambda views: [], lambda views: "ab", lambda views: views[0].rng.random() / 0])
def test_a_failed_batch_is_retried_with_fresh_views(answer):
    agent = Calls(lambda view: view.rng.choice(view.options))
    expected = selfplay(lift(), agent, n=2).dialogues
    agent.reply_batch = answer
    result = selfplay(lift(), agent, n=2)
    assert result.dialogues == expected
    assert result.agent.failed_batch


def test_batches_respect_the_agents_size():
    sizes = []
    agent = Calls(lambda view: 1 / 0)
    agent.reply_batch = lambda views: sizes.append(len(views)) or [Act("leave")] * len(views)
    agent.batch_size = 8
    assert selfplay(lift(), agent, n=20).outcomes["disagreed"] == 20
    assert sizes == [8, 8, 4]


def test_an_interrupt_leaves_no_output(tmp_path):
    def interrupt(view):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        selfplay(lift(), Calls(interrupt), output=tmp_path / "c.jsonl")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "alter",
    [
        lambda dialogue: dialogue["turns"][0].pop("violation"),
        lambda dialogue: dialogue["turns"][1].update(violation=True),
        lambda dialogue: dialogue["turns"][0]["spans"][0].update(value="mon"),
        lambda dialogue: dialogue["turns"].pop(),
        lambda dialogue: dialogue["rungs"].update(rider=1),
        lambda dialogue: dialogue.update(outcome="agreed"),
    ],
)
def test_verify_checks_the_referees_labels(play, tmp_path, alter):
    (dialogue,) = play(Script(Act("offer", ["thu"]), Act("offer", ["tue"])), "planner").dialogues
    alter(dialogue)
    assert corpus.verify(write_lines(tmp_path / "c.jsonl", [dialogue])).wrong == 1


def test_the_command_reports_errors_plainly_and_keeps_its_json_clean(foretalk):
    Path("noisy.py").write_text(
        "class A:\n    def reply(self, view):\n        print('hello')\n        raise KeyError(7)\n"
    )
    done = foretalk(
        "selfplay", "restaurant", "--user", "noisy.py:A", "-n", 6, "--seed", 4, "-o", "c.jsonl", "--json", ok=False
    )
    result = json.loads(done.stdout)
    assert (result["claimed"], result["valid"], result["outcomes"]["error"], result["seed"]) == (None, None, 6, 4)
    assert (result["agent"]["name"], result["user"]["name"]) == ("planner", "noisy.py:A")
    assert "ERRORS: 6 of 6 dialogues" in done.stderr
    assert "6 x server: KeyError: 7 (noisy.py:4)" in done.stderr
    meta = corpus.read_meta("c.jsonl")
    assert (meta["domain"]["hash"], meta["options"]["user"]) == (result["domain_hash"], result["user"])
    assert "[server failed: KeyError: 7" in foretalk("show", "c.jsonl").stdout
