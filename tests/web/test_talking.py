"""A participant's free text, look-ups and leaving, and the agents that are served elsewhere, through HTTP."""

import os
import threading
import time

import aiohttp
import pytest
from aiohttp import web
from chat_server import Server, refuses, says
from samples import lift
from visiting import Visitor, running

from foretalk import corpus
from foretalk.agents import PlannerAgent
from foretalk.corpus.exports import export
from foretalk.domains.record import act_records
from foretalk.language import Reading
from foretalk.language.understanding import Interpreter
from foretalk.planner import Act
from foretalk.web import partners, read_ratings

ALWAYS = ("pick: [1, 3]", "chance: 1"), ("chance: 0.4", "chance: 1")
OFFERS = [Act("offer", (day,)) for day in ("mon", "tue")]
ACTS = {"mon": OFFERS[0], "tue": OFFERS[1], "leave": Act("leave"), "take": Act("take", ("mon",))}


class Guessing(Interpreter):
    """Takes a text as the first of the acts that it names in turn, and offers the rest as other readings."""

    name = "guessing"

    def readings(self, heard):
        return [Reading(ACTS[word], ()) for word in heard.text.split() if word in ACTS]

    def interpret(self, heard):
        return [(self.readings(each) or [Reading(OFFERS[0], ())])[0] for each in heard]


class Passing:
    def __init__(self):
        self.heard = []

    def reply(self, view):
        self.heard.append(view.history[-1].act)
        return Act("pass", view.history[-1].act.args)


def test_a_reading_that_ends_the_talk_is_asked_about_first(study, exported, file):
    visitor = study(lift(*ALWAYS), ["planner"], understanding=Guessing())()
    page = visitor.send(visitor.join(), "/say", text="leave tue")
    assert (page.phase, len(page.meanings), page.count("This ends the conversation.")) == ("confirm", 2, 1)
    assert visitor.send(page, "/mean", choice=2).status == 400

    visitor.url = study(lift(*ALWAYS), ["planner"], understanding=Guessing())().url
    for _ in range(2):
        after = visitor.send(page, "/mean", choice=1)
    assert (len(after.messages), "Taken as: I could drive you on Tuesday." in after) == (2, True)
    (dialogue,) = exported()
    tuesday = {"name": "offer", "args": ["tue"]}
    assert (dialogue["outcome"], dialogue["turns"][0]["act"]) == ("agreed", tuesday)
    label = {"turn": 0, "text": "leave tue", "read": [{"name": "leave", "args": []}], "meant": [tuesday]}
    assert (dialogue["human"]["corrections"], read_ratings(file).agents["planner"].corrected) == ([label], 1)


def test_a_violation_is_asked_about_and_stands_once_confirmed(study, exported):
    visitor = study(lift(("pick: [1, 3]", "chance: 0"), ALWAYS[1]), ["planner"], understanding=Guessing())()
    page = visitor.send(visitor.join(), "/say", text="mon")
    assert "It goes against your goal." in page
    page = visitor.send(page, "/mean", rewrite="")
    assert (page.messages, page.draft) == ([], "mon")
    assert "You made a deal." in visitor.say(page, "mon")
    assert [each["outcome"] for each in exported()] == ["invalid"]


def test_the_question_does_not_tell_whether_the_agent_kept_to_its_goal(study, file):
    def asked(chance):
        file.unlink(missing_ok=True)
        driver = type("Driver", (), {"reply": lambda self, view: OFFERS[0]})
        domain = lift(("pick: [1, 3]", f"chance: {chance}"), ALWAYS[1])
        visitor = study(domain, [driver], role="rider", understanding=Guessing(), seed=1)()
        return visitor.send(visitor.join(), "/say", text="take")

    page = asked(1)
    assert "This closes the deal." in page
    assert asked(0) == page


def test_a_reading_can_be_corrected_until_the_agent_has_answered(study, monkeypatch):
    visitor = study(lift(*ALWAYS), [agent := Passing()], understanding=Guessing())()
    monkeypatch.setattr(partners, "TIME_TO_CORRECT", 60)
    visitor.join()
    waiting = visitor.post("/say", step="1.0", text="mon tue")
    assert "That is not what I meant" in waiting
    page = visitor.send(visitor.send(waiting, "/take-back"), "/mean", choice=1)
    assert (agent.heard[1:], len(page.messages)) == ([OFFERS[1]], 2)

    began, waiting = time.monotonic(), visitor.post("/say", step="1.1.1", text="mon")
    assert len(visitor.send(waiting, "/go-on").messages) == 4
    assert time.monotonic() - began < 30
    late = visitor.send(waiting, "/take-back")
    assert (late.status, len(late.messages), "answered already" in late) == (409, 4, True)


def test_a_reply_to_a_message_that_was_taken_back_is_dropped(study):
    asked, release, ids = threading.Event(), threading.Event(), []

    class Slow(Passing):
        def reply(self, view):
            ids.append(view.dialogue_id)
            if self.heard:
                asked.set()
                release.wait(30)
            return super().reply(view)

    visitor = study(lift(*ALWAYS), [Slow], understanding=Guessing())()
    visitor.join()
    waiting = visitor.post("/say", step="1.0", text="mon tue")
    assert asked.wait(30)
    page = visitor.send(waiting, "/take-back")
    visitor.post("/mean", step=page.all('name="step" value="(.*?)"')[0], choice=1)
    release.set()
    assert "Tuesday" in visitor.settle(visitor.settle(visitor.get())).messages[1]
    assert len(ids) == len(set(ids)) == 3


def test_the_reason_is_shown_and_greetings_cost_no_try(study):
    visitor = study("restaurant", ["planner"])()
    page = visitor.join()
    for text in ("Hello!", "hi there", "Good evening."):
        page = visitor.say(page, text)
    assert (page.phase, len(page.messages), "tries left" in page) == ("speak", 6, False)
    page = visitor.say(page, "A table for two at 3 am, please.")
    assert "2 tries left" in page
    assert "Say it another way" not in page


def test_leaving_after_a_deal_keeps_it(study, exported, file):
    visitor = study("restaurant", ["planner"], seed=1)()
    page = visitor.join()
    for _ in range(60):
        if "keep the deal" in page:
            break
        page = visitor.say(page, page.examples[0]) if page.phase == "speak" else visitor.send(page, "/rate", rating=3)
    assert "You made a deal." in visitor.send(page, "/leave")
    assert (exported()[-1]["outcome"], read_ratings(file).agents["planner"].left) == ("agreed", 0)


def test_a_person_at_the_desk_looks_up_and_the_calls_are_recorded(study, exported):
    visitor = study("booking", ["planner"], role="desk", seed=3)()
    page = visitor.send(visitor.join(), "/look-up", lookup="find-venue", **{"?food": "thai"})
    assert "<td>Baan Mali</td>" in page
    assert visitor.send(page, "/look-up", lookup="find-venue", **{"?food": "gravel"}).status == 400
    page = visitor.finish(page)
    if page.phase == "speak":
        visitor.send(page, "/leave")
    turns = exported()[0]["turns"]
    assert [call["arguments"] for turn in turns for call in turn.get("calls", ())] == [{"food": "thai"}]
    assert any(len(act_records(turn)) > 1 for turn in turns)


@pytest.mark.parametrize("task", ["job", "casino", "booking", "campsite", "haggle", "restaurant-large"])
def test_each_task_is_played_to_its_end(study, exported, task):
    visitor = study(task, ["planner"], max_turns=12, seed=2)()
    page = visitor.finish(visitor.join())
    assert (page.phase, "Not understood" in page) == ("rate", False)
    assert page.messages == [turn["text"] for turn in exported()[0]["turns"]]


def test_a_language_model_answers_greetings_and_its_failure_is_told(study, exported, file):
    with Server() as server:
        server.answers = [says("Hello."), says("<think>secret</think>Hi there!"), says("Yes, Monday is perfect.")]
        server.answers.append(refuses(400, "secret cause"))
        visitor = study(lift(*ALWAYS), [f"llm:tiny@{server.url}"])()
        page = visitor.say(visitor.join(), "Hello!")
        assert page.messages == ["Hello!", "Hi there!"]
        page = visitor.send(visitor.say(page, "I could drive you on Monday."), "/rate", rating=4)
        assert "Your partner could not answer" in visitor.say(page, "I could drive you on Monday.")
    assert [each["outcome"] for each in exported()] == ["agreed", "error"]
    assert not any(word in "".join(visitor.seen) for word in ("secret", "tiny", server.url))
    assert [each.failed for each in read_ratings(file).agents.values()] == [1]


@pytest.mark.parametrize("passes_host", [True, False])
def test_a_study_works_through_a_proxy(study, exported, passes_host):
    """The public name is only ever a header: every connection is to this test's own two servers."""
    public = "study.example.org"
    inner = study(lift(), ["planner"], url=f"http://{public}", n=1)().url

    async def forward(request):
        headers = {name: request.headers[name] for name in ("Cookie",) if name in request.headers}
        headers |= {"Origin": f"http://{public}"} | ({"Host": public} if passes_host else {})
        settings = {"data": await request.read(), "headers": headers, "allow_redirects": False}
        async with aiohttp.request(request.method, inner + request.path_qs, **settings) as answer:
            return web.Response(status=answer.status, body=await answer.read(), headers=answer.headers)

    proxy = web.Application()
    proxy.router.add_route("*", "/{path:.*}", forward)
    with running(proxy) as url:
        visitor = Visitor(url)
        assert "Thank you" in visitor.send(visitor.finish(visitor.join()), "/rate", rating=5)
    assert inner.removeprefix("http://") not in "".join(visitor.seen)
    assert len(exported()) == 1


@pytest.mark.slow
@pytest.mark.skipif("FORETALK_TEST_RASA" not in os.environ, reason="needs real Rasa: run it through .ci/rasa")
def test_a_real_rasa_bot_takes_part(study, exported, tmp_path):
    from foretalk.agents.rasa_environment import serve_rasa, train_rasa

    corpus.generate("restaurant", tmp_path / "c.jsonl", 1000, seed=1)
    export(tmp_path / "c.jsonl", "rasa", tmp_path / "bot", role="server")
    train_rasa(tmp_path / "bot")
    with serve_rasa(tmp_path / "bot") as bot:
        visitor = study("restaurant", {"bot": bot.spec, "rules": PlannerAgent}, n=6, seed=1)()
        page = visitor.join()
        for _ in range(6):
            page = visitor.send(visitor.finish(visitor.say(page, "Hello!")), "/rate", rating=3)
    played = [each for each in exported() if each["human"]["agent"] == "bot"]
    assert len(played) == 3
    assert {each["outcome"] for each in played} <= {"agreed", "disagreed"}
