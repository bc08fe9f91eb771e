"""The rules of a dialogue, through the loop: asides, tries, look-ups, previews and restoring."""

import random

import pytest
from samples import lift, write_lines

from foretalk import corpus
from foretalk.agents import PlannerAgent, TextEnv, chat, selfplay
from foretalk.agents.evaluation import make_referee
from foretalk.domains import asides, load_task
from foretalk.domains.folders import bundled_tasks
from foretalk.domains.record import act_records
from foretalk.simulator import Act
from foretalk.simulator.loop import Loop

GOALS = {"driver": ["drives mon", "drives tue"], "rider": ["needs tue"]}


class Script:
    def __init__(self, *lines, answers_asides=False):
        self.lines, self.views, self.answers_asides = iter(lines), [], answers_asides

    def reply(self, view):
        self.views.append(view)
        return next(self.lines)


@pytest.fixture
def play(tmp_path):
    def run(driver, rider, **options):
        scenarios, output = write_lines(tmp_path / "s.jsonl", [GOALS]), tmp_path / "c.jsonl"
        result = selfplay(lift(), driver, rider, scenarios=scenarios, output=output, force=True, **options)
        assert corpus.verify(output).problems == []
        return result

    return run


def names(dialogue):
    return [" ".join([turn["role"], *(act["name"] for act in act_records(turn))]) for turn in dialogue["turns"]]


def test_an_aside_is_answered_for_an_agent_that_knows_none(play):
    driver = Script(Act("offer", "tue"))
    (dialogue,) = play(driver, Script(asides.ASK_AGAIN, asides.WAIT, Act("take", "tue"))).dialogues
    assert names(dialogue) == [
        "driver offer",
        "rider aside:ask-again",
        "driver aside:repeat",
        "rider aside:wait",
        "driver aside:acknowledge",
        "rider take",
    ]
    assert dialogue["turns"][2]["text"] == dialogue["turns"][0]["text"]
    assert (len(driver.views), dialogue["rewards"]) == (1, {"driver": 1, "rider": 0.96})


def test_an_agent_may_answer_asides_itself_but_cannot_move_out_of_turn(play):
    rider = Script(Act("take", "tue"), Act("take", "tue"), answers_asides=True)
    (dialogue,) = play(Script(asides.GREET, Act("offer", "tue")), rider).dialogues
    assert rider.views[0].options == (asides.GREET,)
    assert names(dialogue) == ["driver aside:greet", "rider aside:answer", "driver offer", "rider take"]


def test_asides_count_to_the_turn_limit_and_not_to_the_three_tries(play):
    lines = [Act("sing"), Act("sing"), asides.CHAT] * 3
    result = play(Script(*lines), "planner", max_turns=12)
    assert (result.dialogues[0]["outcome"], result.turns) == ("timeout", 12)
    assert result.faults == [{"role": "driver", "kind": "stalled", "count": 1}]


def test_the_agent_the_person_and_the_record_are_told_the_same_reason(play):
    driver = Script("?!", Act("take", "tue"), Act("leave"))
    result = play(driver, "planner")
    reasons = [turn["why"] for turn in result.dialogues[0]["turns"] if "why" in turn]
    assert list(driver.views[-1].why) == reasons
    assert reasons[-1]["code"] == "not-allowed"
    assert result.reading["driver"] == {"exact": 1 / 3, "model": 0, "unread": 2 / 3}
    shown, typed = [], iter(["?!", "Then I cannot help."])
    dialogue = chat(lift(), seed=1, read=lambda prompt: next(typed), write=shown.append)
    assert any(dialogue["turns"][0]["why"]["sentence"] in line for line in shown)


def test_look_ups_are_recorded_with_the_turn_and_shown_only_to_their_side():
    task = load_task("booking")
    lookup = task.lookups(1)[0]
    arguments = {each.name: next(iter(each.values)) for each in lookup.parameters[:1]}
    seen = []

    class Desk(PlannerAgent):
        def reply_batch(self, views):
            seen.extend((len(view.calls), view.look_up(lookup.name, **arguments)) for view in views)
            return [getattr(each, "acts", each) for each in super().reply_batch(views)]

    (dialogue,) = selfplay(task, Desk, role="desk", n=1).dialogues
    calls = [turn.get("calls") for turn in dialogue["turns"] if turn["role"] == "desk"]
    assert calls == [[{"name": lookup.name, "arguments": arguments, "rows": rows}] for _, rows in seen]
    assert [count for count, _ in seen] == list(range(len(seen)))

    env = TextEnv(task, "desk")
    before = env.reset()
    step = env.step({"content": "", "tool_calls": [{"function": {"name": lookup.name, "arguments": arguments}}]})
    assert (step.view.history, len(step.messages)) == (before.view.history, len(before.messages) + 2)
    env.step("One moment, please.")
    assert [call["name"] for turn in env.record()["turns"] for call in turn.get("calls", ())] == [lookup.name]


@pytest.mark.parametrize("name", bundled_tasks())
def test_a_dialogue_restored_at_any_turn_is_the_same_dialogue(name):
    task, chance = load_task(name), random.Random(0)
    referee, planner = make_referee(task, 3, max_turns=14), PlannerAgent(task)
    loop, twin = (Loop(referee, range(3)) for _ in range(2))
    while views := loop.views():
        replies = {
            at: chance.choice([planner.reply(view)] * 3 + [chance.choice(view.options), Act("sing"), asides.WAIT])
            for at, view in views.items()
        }
        at = chance.choice(list(views))
        record = loop.record(at)
        twin.restore(at, record)
        assert twin.view(at) == views[at]
        previewed = loop.preview(at, replies[at]).said[-1]
        assert loop.record(at) == record
        loop.step(replies)
        twin.step({at: replies[at]})
        assert twin.record(at) == loop.record(at)
        assert previewed.acts in [said.acts for said in loop.episodes[at].said[-2:]]


def test_a_user_talks_as_its_persona_would_and_results_are_grouped_by_it(tmp_path):
    result = selfplay("booking", role="desk", n=60, seed=2, personas=True, output=tmp_path / "c.jsonl")
    assert corpus.verify(tmp_path / "c.jsonl").problems == []
    assert result.outcomes["agreed"] + result.outcomes["disagreed"] == 60
    turns = {value: group.estimates["turns"].value for value, group in result.groups["persona.volunteers"].items()}
    assert turns["everything"] < turns["little"]
    for played, generated in zip(result.dialogues, corpus.dialogues("booking", 60, seed=2), strict=True):
        persona, said = played["goals"]["caller"]["persona"], played["turns"][::2]
        assert persona.items() <= generated["goals"]["caller"]["persona"].items()
        assert "persona" not in played["goals"]["desk"]
        if persona["questions"] == "no":
            assert all(act["name"] != "aside:question" for turn in said for act in act_records(turn))
    user = Script(*["?!"] * 180)
    told = selfplay("booking", user=user, role="desk", n=20, seed=2, personas=True).dialogues
    assert ["Be chatty." in view.goal.text for view in user.views[:20]] == [
        each["goals"]["caller"]["persona"]["manner"] == "chatty" for each in told
    ]
