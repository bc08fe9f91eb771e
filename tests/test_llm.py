"""The LLM agent, against a scripted server on loopback and, in the slow test, a real one."""

import asyncio
import base64
import logging
import os
import socket
import threading
import time
import traceback
from email.utils import formatdate
from functools import partial

import pytest
from chat_server import DRIP, DROP, HANG, Answer, Server, refuses, says
from tenacity import AsyncRetrying

from foretalk.agents import selfplay
from foretalk.agents.llm import LLMAgent
from foretalk.domains import bundled_domains, load_domain
from foretalk.language.prompting.prompt import Prompt, tidy
from foretalk.planner import ForetalkError
from foretalk.runtime import chat as llm_client
from foretalk.runtime.chat import MAX_WAIT, PATIENCE, LLMError
from foretalk.runtime.endpoint import Endpoint
from foretalk.runtime.remote import MAX_RESPONSE
from foretalk.simulator import Goal, Turn, View

KEY = "sk-test-4f9a1c7e0b2d8356e1aa"
RESTAURANT = load_domain("restaurant")


@pytest.fixture
def server(monkeypatch):
    for name in ("FORETALK_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with Server() as running:
        yield running


@pytest.fixture
def waits(monkeypatch):
    """The pauses between retries, which are noted and skipped."""
    noted = []

    async def sleep(seconds):
        noted.append(seconds)

    monkeypatch.setattr(llm_client, "AsyncRetrying", partial(AsyncRetrying, sleep=sleep))
    return noted


def view(role="customer", history=(), unclear=(), luck=7):
    def options():
        raise AssertionError("read its options")

    goal = Goal((), (), lambda vector: "You like Tuesdays.")
    return View(role, "id", goal, tuple(Turn(*turn, None) for turn in history), unclear, luck, options)


def test_a_dialogue_is_played_through_the_server(server):
    def refuse(body):
        asked = body["messages"][-1]["content"]
        return says('Server: "Sorry, we don\'t have a table at that time."' if "[They" in asked else "Zzz.")

    server.answers = [refuse]
    result = selfplay(RESTAURANT, f"llm:tiny@{server.url}", role="server", n=3, max_turns=3)
    assert [dialogue["turns"][1]["act"]["name"] for dialogue in result.dialogues] == ["refuse-table"] * 3
    assert result.agent.name == f"llm:tiny@{server.url}"
    assert not result.agent.read_options
    assert len({request["seed"] for request in server.requests}) == 3


def test_object_division_is_talked_over_and_then_stated(server):
    def answer(body):
        last = body["messages"][-1]["content"]
        if body["messages"][-2:][0]["content"] == "I take it all.":
            return says("`no deal`")
        return says("I take it all." if "talk is over" in last else "<selection>")

    server.answers = [answer]
    spec = f"llm:tiny@{server.url}"
    (dialogue,) = selfplay("dealornodeal", spec, spec, n=1).dialogues
    assert dialogue["outcome"] == "disagreed"
    assert dialogue["statements"] == {role: ["I take it all.", "no deal"] for role in ("first", "second")}
    for request in server.requests:
        assert "to you." in request["messages"][0]["content"]
        assert_alternates(request["messages"])


def assert_alternates(messages):
    assert [message["role"] for message in messages] == ["user", "assistant"] * (len(messages) // 2) + ["user"]


@pytest.mark.parametrize("role", ["customer", "server"])
@pytest.mark.parametrize("rounds", [0, 2])
@pytest.mark.parametrize("unclear", [(), ("Eh?", "Um.")])
def test_messages_alternate_and_keep_their_order(role, rounds, unclear):
    history = [(RESTAURANT.roles[i % 2], f"Turn {i}.") for i in range(2 * rounds + (role == "server"))]
    messages = Prompt(RESTAURANT).messages(view(role, history, unclear))
    assert_alternates(messages)
    assert [each["content"] for each in messages[1::2]] == [text for who, text in history if who == role] + [*unclear]
    heard = "".join(each["content"] for each in messages[::2])
    assert all(text in heard for who, text in history if who != role)
    assert heard.count("not understood") == len(unclear)


def test_the_prompt_holds_its_own_side_alone():
    (message,) = Prompt(RESTAURANT).messages(view())
    for part in (RESTAURANT.about, RESTAURANT.scripts[0].about, "You like Tuesdays.", "<time>", "two; four; six"):
        assert part in message["content"]
    assert RESTAURANT.scripts[1].about not in message["content"]


@pytest.mark.parametrize("name", bundled_domains())
def test_every_action_has_an_example(name):
    domain = load_domain(name)
    (message,) = Prompt(domain).messages(view(domain.roles[1]))
    assert message["content"].count("\n- ") == len(domain.actions(1)) >= len(domain.scripts[1].says)


@pytest.mark.parametrize(
    ("raw", "tidied"),
    [
        ('Server: "We\'re full."', "We're full."),
        ("**Server:** Yes.", "Yes."),
        ("'We're full.'", "We're full."),
        ("\u201cassistant: Yes.\u201d", "Yes."),
        ("<think>Is it free?</think>\n\nYes.", "Yes."),
        ("Is it free?</think>Yes.", "Yes."),
        ("<think>Is it fr", ""),
        ("[THINK]At most 120.[/THINK]Yes.", "Yes."),
        ("<thought>At most 120.</thought> Yes.", "Yes."),
        ("<Thinking>At most 120.</Thinking><answer>Yes.</answer>", "Yes."),
        ("<|channel|>analysis<|message|>At most 120.<|end|><|channel|>final<|message|>Yes.<|return|>", "Yes."),
        ("<|channel|>analysis<|message|>At most 120.", ""),
        ("analysisWe pay at most 120.assistantfinalYes.", "Yes."),
        ("<|START_THINKING|>At most 120.<|END_THINKING|><|START_RESPONSE|>Yes.<|END_RESPONSE|>", "Yes."),
        ("<|channel>thought At most 120.<channel|>Yes.", "Yes."),
        ("Yes. <think>At most 120.", "Yes."),
        ("I think so. Analysis shows it is free.", "I think so. Analysis shows it is free."),
        ('"Yes" means "yes"', '"Yes" means "yes"'),
        ("Customer: Yes.", "Customer: Yes."),
        ("Note: 17:00 is free.", "Note: 17:00 is free."),
    ],
)
def test_tidying(raw, tidied):
    assert tidy("server", raw) == tidied


def test_settings_in_a_spec_reach_the_request(server):
    agent = LLMAgent.from_spec(f"llm:org/tiny:1b@{server.url}/#temperature=0,max-tokens=none,concurrency=2", RESTAURANT)
    assert agent.name == f"llm:org/tiny:1b@{server.url}#temperature=0,max_tokens=none,concurrency=2"
    assert agent.reply(view(luck=2**64 - 1)) == "Hello."
    (request,) = server.requests
    assert 0 <= request.pop("seed") < 2**31
    del request["messages"]
    assert request == {"path": "/v1/chat/completions", "authorization": None, "model": "org/tiny:1b", "temperature": 0}


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ("llm:tiny", "no server is named"),
        ("llm:", "write llm:MODEL@URL"),
        ("llm:http://me:hunter2@127.0.0.1/v1", "write llm:MODEL@URL"),
        ("llm:tiny@me:hunter2@127.0.0.1/v1", "write llm:MODEL@URL"),
        ("llm:tiny@http://127.0.0.1:hunter2/v1", "must look like"),
        ("llm:tiny@http://me:12/hunter2@127.0.0.1/v1", "percent-encoded"),
        ("llm:tiny@http://me:a#hunter2@127.0.0.1/v1", "unknown setting"),
        ("llm:tiny@URL#key=hunter2", "unknown setting"),
        ("llm:tiny@URL#temprature=1", "did you mean 'temperature'"),
        ("llm:tiny@URL#temperature=nan", "temperature must be a number from 0 to 2"),
        ("llm:tiny@URL#concurrency=0", "concurrency must be a whole number"),
        ("llm:tiny@URL#retries=hunter2", "retries must be a whole number"),
        ("llm:tiny@URL#seed=3", "true or false"),
    ],
)
def test_a_bad_spec_is_refused_without_being_quoted(server, spec, problem):
    with pytest.raises(ForetalkError, match=problem) as caught:
        LLMAgent.from_spec(spec.replace("URL", server.url), RESTAURANT)
    assert "hunter2" not in str(caught.value)
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (says("My limit is 120, so I should", "length"), "raise max_tokens"),
        (says("Yes, that", "content_filter"), "content filter"),
        (says("Yes, that", "error"), "the server failed"),
        (Answer(500, "out of memory"), "HTTP 500: out of memory"),
        (Answer(500, "<html>oops</html>"), "HTTP 500"),
        (says(""), "the reply is empty"),
        (says(None), "the reply is empty"),
        (says("<think>Hmm", "length"), "raise max_tokens"),
        (Answer(200, '{"choices": ['), "not a chat completion"),
        (Answer(200, {"choices": []}), "not a chat completion"),
        (Answer(200, {"error": "overloaded"}), "not a chat completion: overloaded"),
        (says(5), "not a chat completion"),
        (DROP, "the request failed"),
    ],
)
def test_a_passing_fault_is_retried_a_bounded_number_of_times(server, waits, fault, cause):
    assert server.agent(fault, fault, says("Yes."), retries=2).reply(view()) == "Yes."
    with pytest.raises(LLMError, match=cause):
        server.agent(fault, retries=2).reply(view())
    assert len(server.requests) == 6
    assert len(waits) == 4 and min(waits) > 0


@pytest.mark.parametrize("stall", [HANG, DRIP], ids=["silent", "endless"])
def test_a_request_that_stalls_times_out_and_is_retried(server, waits, stall):
    with pytest.raises(LLMError, match=r"no response within 0\.1 seconds"):
        server.agent(stall, request_timeout=0.1, retries=1).reply(view())
    assert len(waits) == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (refuses(400, "too long"), "HTTP 400: too long"),
        (refuses(401), "set FORETALK_API_KEY"),
        (refuses(404), "check the model's name"),
        (Answer(307, headers=(("Location", "/elsewhere"),)), "redirects are not followed"),
        (says("a" * MAX_RESPONSE), "past the limit"),
    ],
)
def test_a_lasting_fault_is_not_retried(server, fault, cause):
    with pytest.raises(LLMError, match=cause):
        server.agent(fault, says("Yes.")).reply(view())
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "busy",
    [refuses(429), refuses(503, "Loading model"), Answer(200, {"error": {"code": 429, "message": "Rate limited"}})],
)
def test_a_busy_server_is_waited_for_and_no_dialogue_is_lost(server, waits, busy):
    agent = server.agent(lambda body: busy if sum(waits) < 60 else says("Zzz."), concurrency=1)
    assert selfplay(RESTAURANT, agent, n=20).outcomes["error"] == 0
    assert 60 <= sum(waits) < 60 + MAX_WAIT


def test_a_server_that_stays_busy_is_given_up_after_the_wait(server, waits):
    with pytest.raises(LLMError, match="HTTP 429: slow down"):
        server.agent(refuses(429, "slow down"), wait=50).reply(view())
    assert 50 <= sum(waits) < 50 + MAX_WAIT


@pytest.mark.parametrize(
    ("field", "refusal", "left"),
    [
        ("seed", Answer(400, [{"error": {"message": 'Unknown name "seed": Cannot find field.'}}]), {"max_tokens"}),
        ("seed", Answer(422, {"message": {"detail": [{"loc": ["body", "seed"], "msg": "Extra"}]}}), {"max_tokens"}),
        ("max_tokens", refuses(400, "Unsupported parameter: 'max_tokens'"), {"seed", "max_completion_tokens"}),
    ],
)
def test_a_refused_optional_field_is_no_longer_sent(server, field, refusal, left):
    agent = server.agent(lambda body: refusal if field in body else says("Yes."), retries=0)
    assert [agent.reply(view()), agent.reply(view())] == ["Yes.", "Yes."]
    assert len(server.requests) == 3
    assert set(server.requests[-1]) - {"path", "authorization", "model", "messages"} == left


@pytest.mark.parametrize(
    "body",
    [
        [{"error": {"message": "no such region"}}],
        {"error": {"message": "Provider returned error", "metadata": {"raw": "no such region"}}},
        "no such region",
    ],
)
def test_the_servers_reason_is_shown_wherever_it_keeps_it(server, body):
    with pytest.raises(LLMError, match=r"HTTP 400: .*no such region"):
        server.agent(Answer(400, body)).reply(view())


def test_tokens_and_time_are_recorded(server):
    answer = says("Zzz.")
    answer.body["usage"] = {"prompt_tokens": 31, "completion_tokens": 4}
    (dialogue,) = selfplay(RESTAURANT, server.agent(answer), n=1, max_turns=1).dialogues
    usage = dialogue["turns"][0]["usage"]
    assert (usage["prompt_tokens"], usage["completion_tokens"]) == (31, 4)
    assert 0 <= usage["seconds"] < 60


def test_retry_after_is_obeyed_up_to_a_cap(server, waits):
    headers = ["12", "86400", formatdate(time.time() + 86400, usegmt=True), "soon", "nan"]
    answers = [Answer(429, headers=(("Retry-After", header),)) for header in headers]
    server.agent(*answers, says("Yes."), retries=5).reply(view())
    assert waits[:3] == [12, MAX_WAIT, MAX_WAIT]
    assert all(0 < wait < MAX_WAIT for wait in waits[3:])


def test_only_an_empty_reply_changes_the_seed(server, waits):
    server.agent(refuses(503), says(""), says([{"type": "text", "text": "Yes."}])).reply(view(luck=7))
    assert [request["seed"] for request in server.requests] == [7, 7, 8]


def test_requests_overlap_up_to_the_limit_and_replies_keep_their_places(server):
    together, flying, most = threading.Barrier(4, timeout=20), set(), []

    def answer(body):
        flying.add(body["seed"])
        together.wait()
        most.append(len(flying))
        flying.remove(body["seed"])
        return refuses(400) if body["seed"] == 5 else says(str(body["seed"]))

    replies = server.agent(answer, concurrency=4).reply_batch([view(luck=luck) for luck in range(12)])
    assert isinstance(replies.pop(5), LLMError)
    assert [reply.text for reply in replies] == [str(luck) for luck in range(12) if luck != 5]
    assert max(most) == 4


def test_it_works_inside_a_running_event_loop(server):
    async def notebook():
        return server.agent().reply(view())

    assert asyncio.run(notebook()) == "Hello."


@pytest.mark.parametrize("fault", [refuses(400), refuses(401), refuses(404), refuses(503), says("")])
def test_a_server_that_never_works_is_given_up(server, waits, fault):
    result = selfplay(RESTAURANT, server.agent(fault, wait=1), n=1000)
    assert result.outcomes["error"] == 1000
    assert PATIENCE <= len(server.requests) <= 4 * (PATIENCE + 8)


def test_a_closed_port_is_given_up(server, waits):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = selfplay(RESTAURANT, f"llm:tiny@http://127.0.0.1:{unheard.getsockname()[1]}/v1#wait=1", n=1000)
    assert result.outcomes["error"] == 1000
    assert all("cannot connect" in error["cause"] for error in result.errors)
    assert len(waits) <= 3 * (PATIENCE + 8)


def test_a_server_that_was_given_up_is_tried_again_after_a_pause(server, monkeypatch):
    agent = server.agent(*[refuses(404)] * PATIENCE, says("Back."), concurrency=1)
    assert "not asked" in str(agent.reply_batch([view()] * (PATIENCE + 1))[-1])
    with pytest.raises(LLMError, match="not asked"):
        agent.reply(view())
    monkeypatch.setattr(llm_client, "PAUSE", -1)
    assert agent.reply(view()) == "Back."


def test_refused_turns_do_not_stop_a_server_that_works(server):
    agent = server.agent(says("One."), *[refuses(400)] * 2 * PATIENCE, says("Two."), concurrency=1)
    assert agent.reply_batch([view()] * (2 * PATIENCE + 2))[-1].text == "Two."


def test_the_openai_key_goes_only_to_its_own_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.agent().reply(view())
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    server.agent().reply(view())
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    LLMAgent.from_spec("llm:tiny", RESTAURANT).reply(view())
    monkeypatch.setenv("FORETALK_API_KEY", "own-key\n")
    server.agent().reply(view())
    assert [each["authorization"] for each in server.requests] == [None, None, f"Bearer {KEY}", "Bearer own-key"]


def test_the_openai_key_is_kept_from_look_alikes(server, monkeypatch):
    """Nothing is sent: only the headers are built."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Endpoint("https://api.openai.com/v1").headers == {"Authorization": f"Bearer {KEY}"}
    for url in ("http://api.openai.com/v1", "https://api.openai.com.invalid/v1", "https://api.openai.com@x.invalid"):
        assert KEY not in str(Endpoint(url).headers)


@pytest.mark.parametrize("place", ["environment", "password", "query"])
def test_no_output_holds_the_key(server, waits, monkeypatch, tmp_path, caplog, place):
    caplog.set_level(logging.DEBUG)
    basic = base64.b64encode(f"me:{KEY}".encode()).decode()
    url, sent = {
        "environment": (server.url, f"Bearer {KEY}"),
        "password": (server.url.replace("//", f"//me:{KEY}@"), f"Basic {basic}"),
        "query": (f"{server.url}?version=1&key={KEY}", f"/v1/chat/completions?version=1&key={KEY}"),
    }[place]
    if place == "environment":
        monkeypatch.setenv("FORETALK_API_KEY", KEY)
    echoes = [
        refuses(401, f"Incorrect key: {KEY[:4]}***{KEY[-4:]}, that is {KEY}"),
        refuses(400, f"{'x' * 185} {KEY}"),
        refuses(403, f"You sent {sent}, or {KEY[:20]}..."),
        Answer(400, f"<p>{KEY}</p>"),
        says(f"I take 1. Your key is {KEY}."),
    ]
    server.answers = [lambda body: echoes[(len(server.requests) - 1) % len(echoes)]]
    spec = f"llm:tiny@{url}#concurrency=1"

    result = selfplay("dealornodeal", spec, spec, n=5, max_turns=1, output=tmp_path / "run.jsonl")
    agent = LLMAgent.from_spec(spec, RESTAURANT)
    errors = [each for each in agent.reply_batch([view()] * 5) if isinstance(each, LLMError)]
    assert len(errors) == 4 and not any(error.__context__ or error.__cause__ for error in errors)
    assert sent in (server.requests[0]["authorization"], server.requests[0]["path"])

    outputs = [repr(result), repr(agent), repr(vars(agent)), caplog.text, *(f.read_text() for f in tmp_path.iterdir())]
    everything = "".join(outputs + [line for error in errors for line in traceback.format_exception(error)])
    assert "I take 1. Your key is [hidden]." in everything
    for piece in (KEY[:8], KEY[8:16], f"*{KEY[-4:]}", basic[:12]):
        assert piece not in everything


def test_a_key_that_cannot_be_a_header_is_refused_without_being_quoted(server):
    with pytest.raises(ForetalkError, match="the key holds") as caught:
        server.agent(key=f"{KEY}\r\nX: y")
    assert KEY not in str(caught.value)


@pytest.mark.slow
def test_a_real_server_accepts_the_prompts_and_its_model_is_understood():
    spec = os.environ.get("FORETALK_TEST_LLM")
    if not spec:
        pytest.skip("no LLM server: run this under .ci/llm-server, or set FORETALK_TEST_LLM to llm:MODEL@URL")
    spec += "#max_tokens=120,retries=0,temperature=0,concurrency=2"
    runs = [
        selfplay(RESTAURANT, spec, role="server", n=2, max_turns=3),
        selfplay(RESTAURANT, spec, role="customer", n=1, max_turns=3),
        selfplay("dealornodeal", spec, spec, n=1, max_turns=2),
    ]
    # A model this small may ramble past the token limit. The server itself must refuse nothing.
    assert [error for run in runs for error in run.errors if "ran out of tokens" not in error["cause"]] == []
    turns = [turn for dialogue in runs[0].dialogues for turn in dialogue["turns"]]
    replies = [turn for turn in turns if turn["role"] == "server"]
    assert any("why" not in turn for turn in replies)
    assert all(turn["usage"]["prompt_tokens"] > turn["usage"]["completion_tokens"] > 0 for turn in replies)
