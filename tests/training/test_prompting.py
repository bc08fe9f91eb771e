"""One prompt for the agent and the exports; function calls; the `messages` and `preferences` formats."""

import json
import pickle
import re

import jsonschema
import pytest
from chat_server import Server, calls, says

from foretalk import corpus
from foretalk.agents import PlannerAgent, selfplay
from foretalk.domains import bundled_tasks, load_task
from foretalk.domains.reserved import BENCH_SEED
from foretalk.language.prompting import Prompt, ToolCall, load_prompt
from foretalk.planner import Act, ForetalkError

QUICK = ("restaurant-large", "booking", "job", "dealornodeal")
SIDES = [
    pytest.param(name, role, marks=[] if name in QUICK and role else pytest.mark.slow)
    for name in bundled_tasks()
    for role in (0, 1)
]


def exported(path, to, **options):
    output = path.with_name(f"{to}.jsonl")
    corpus.export(path, to, output, force=True, **options)
    return [json.loads(line) for line in output.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def server():
    with Server() as running:
        yield running


class Watched(PlannerAgent):
    """The planner, which keeps each view that it is given."""

    def __init__(self, domain):
        super().__init__(domain)
        self.views = []

    def reply_batch(self, views):
        self.views += views
        return super().reply_batch(views)


@pytest.mark.parametrize("tools", [False, True])
@pytest.mark.parametrize(("name", "number"), SIDES)
def test_an_exported_chat_begins_with_what_the_agent_is_sent(tmp_path, name, number, tools):
    task = load_task(name)
    role, agent, prompt = task.roles[number], Watched(task), Prompt(task, tools=tools)
    selfplay(task, agent, role=role, n=1, output=tmp_path / "c.jsonl")
    (chat,) = exported(tmp_path / "c.jsonl", "messages", role=role, tools=tools)
    messages = chat["messages"]
    assert (messages[0]["role"], messages[-1]["role"]) == ("user", "assistant")
    speakers = [each["role"] for each in messages]
    assert tools or speakers == ["user", "assistant"] * (len(messages) // 2)
    assert chat.get("tools", []) == prompt.schemas(role)
    for view in agent.views:
        sent = prompt.messages(view)
        assert messages[: len(sent)] == sent and speakers[len(sent)] == "assistant"


@pytest.mark.parametrize(("name", "number"), SIDES)
def test_exported_calls_fit_their_schemas_and_each_has_a_result(tmp_path, name, number):
    corpus.generate(name, tmp_path / "c.jsonl", 5)
    made = 0
    for chat in exported(tmp_path / "c.jsonl", "messages", role=load_task(name).roles[number], tools=True):
        schemas = {each["function"]["name"]: each["function"]["parameters"] for each in chat["tools"]}
        assert all(re.fullmatch(r"[\w-]{1,64}", each, re.ASCII) for each in schemas)
        listed = [call for message in chat["messages"][:-1] for call in message.get("tool_calls", ())]
        results = [message["tool_call_id"] for message in chat["messages"] if message["role"] == "tool"]
        assert [call["id"] for call in listed] == results
        for call in listed + chat["messages"][-1].get("tool_calls", []):
            jsonschema.validate(json.loads(call["function"]["arguments"]), schemas[call["function"]["name"]])
            made += 1
    assert bool(made) == bool(load_task(name).actions(number))


@pytest.mark.parametrize("tools", [False, True])
@pytest.mark.parametrize(("name", "number"), SIDES)
def test_a_model_that_repeats_its_chat_plays_as_the_planner_did(server, tmp_path, name, number, tools):
    role = load_task(name).roles[number]
    (planned,) = selfplay(name, Watched(name), role=role, n=1, output=tmp_path / "c.jsonl").dialogues
    (chat,) = exported(tmp_path / "c.jsonl", "messages", role=role, tools=tools)

    def repeat(body):
        answer = says("")
        answer.body["choices"][0]["message"] = chat["messages"][len(body["messages"])]
        return answer

    (played,) = selfplay(name, server.agent(repeat, domain=name, tools=tools), role=role, n=1).dialogues
    assert played["outcome"] == planned["outcome"]
    for key in ("text", "act", "calls"):
        assert [turn.get(key) for turn in played["turns"]] == [turn.get(key) for turn in planned["turns"]]


def test_a_call_counts_exactly_and_words_that_contradict_it_are_a_violation(server):
    def first_reply(words):
        def answer(body):
            (grant,) = [each["function"] for each in body["tools"] if each["function"]["name"] == "grant"]
            assert set(grant["parameters"]["required"]) == {"t", "s"}
            return calls(("grant", {**dict(zip("ts", asked, strict=True)), "say": words}))

        agent = server.agent(answer, domain="restaurant-large", tools=True)
        return selfplay("restaurant-large", agent, role="server", n=1, seed=seed, max_turns=2).dialogues[0]["turns"][1]

    for seed in range(100):
        turns = selfplay("restaurant-large", n=1, seed=seed).dialogues[0]["turns"]
        if turns[1]["act"]["name"] == "grant":
            break
    asked = turns[1]["act"]["args"]
    free = first_reply("Splendid, the chef will be delighted.")
    assert (free["act"], free["text"]) == (turns[1]["act"], "Splendid, the chef will be delighted.")
    assert not free.get("violation")
    assert first_reply("Sorry, that's already taken.")["violation"]


def test_a_wrong_call_is_a_failed_try_and_the_model_is_told_why(server):
    agent = server.agent(calls(("fly", {"say": "Off we go."})), tools=True)
    (dialogue,) = selfplay("restaurant", agent, n=1).dialogues
    assert dialogue["outcome"] == "unclear"
    assert dialogue["turns"][0]["why"]["sentence"] in server.requests[1]["messages"][-1]["content"]


def test_a_value_may_be_given_by_its_words():
    class View:
        role = "customer"

    read = Prompt("restaurant-large", tools=True).read
    speech = read(View, "", [ToolCall.parse("request", '{"t": "19:00", "s": "By the window"}')])
    assert speech.acts == (Act("request", ("t1900", "window")),)
    assert read(View, "", [ToolCall.parse("request", '{"t": ')]).acts == (Act("request", ("", "")),)


def test_a_model_that_only_looks_things_up_ends_its_dialogue(server):
    lookup = load_task("booking").lookups(1)[0].name
    result = selfplay("booking", server.agent(says(f'LOOKUP {lookup} {{"x": 1}}'), domain="booking"), role="desk", n=1)
    assert "without speaking" in result.errors[0]["cause"]
    assert "error" in server.requests[-1]["messages"][-1]["content"]


def test_a_prompt_file_replaces_the_opening_everywhere(server, tmp_path):
    path = tmp_path / "Short Prompt.txt"
    path.write_bytes(b"\xef\xbb\xbfYou are the $role; a coffee is $3.\r\n$goal\r\n")
    server.answers = [says("Zzz.")]
    selfplay("restaurant", f"llm:tiny@{server.url}#prompt={path}", n=1)
    selfplay("restaurant", n=1, output=tmp_path / "c.jsonl")
    (chat,) = exported(tmp_path / "c.jsonl", "messages", role="customer", prompt=path)
    assert chat["messages"][:1] == server.requests[0]["messages"]
    assert chat["messages"][0]["content"].startswith("You are the customer; a coffee is $3.\n")
    assert pickle.loads(pickle.dumps(load_prompt(path, "restaurant", tools=True))).tools


@pytest.mark.parametrize(
    ("text", "problem"), [("$gaol", "did you mean 'goal'"), ("$goal $Rolle", "did you mean 'role'"), ("Hi", "needs")]
)
def test_a_bad_prompt_is_refused_with_its_file(tmp_path, text, problem):
    (tmp_path / "p.txt").write_text(text)
    with pytest.raises(ForetalkError, match=rf"p\.txt: .*{problem}"):
        load_prompt(tmp_path / "p.txt", "restaurant")


@pytest.mark.parametrize(("name", "number"), SIDES)
def test_the_referee_agrees_with_each_preference(server, tmp_path, name, number):
    """A model repeats a pair's prompt, then says one of its two replies."""
    role = load_task(name).roles[number]
    selfplay(name, role=role, n=3, output=tmp_path / "c.jsonl")
    pairs = exported(tmp_path / "c.jsonl", "preferences", role=role, tools=True)
    assert {pair["fault"] for pair in pairs} <= {"violation", "concession", "waste"}
    assert all(pair["reason"] and pair["chosen"] != pair["rejected"] for pair in pairs)
    for pair in {pair["fault"]: pair for pair in pairs if pair["id"].endswith("-0")}.values():
        for reply in ("chosen", "rejected"):

            def repeat(body, script=pair["prompt"] + pair[reply]):
                answer = says("")
                answer.body["choices"][0]["message"] = script[min(len(body["messages"]), len(script) - 1)]
                return answer

            agent = server.agent(repeat, domain=name, tools=True)
            turn = selfplay(name, agent, role=role, n=1, max_turns=pair["turn"] + 1).dialogues[0]["turns"][-1]
            assert "why" not in turn
            assert turn.get("violation", False) == (reply == "rejected" and pair["fault"] == "violation")


def test_chats_in_which_the_assistant_breaks_its_goal_are_left_out(tmp_path):
    class Pushover:
        def reply(self, view):
            return Act("grant-table", view.history[-1].act.args)

    played = selfplay("restaurant", Pushover, role="server", n=40, output=tmp_path / "c.jsonl").dialogues
    honest = [each for each in played if not any(turn.get("violation") for turn in each["turns"])]
    assert 0 < len(honest) < 40
    assert len(exported(tmp_path / "c.jsonl", "messages", role="server")) == len(honest)
    assert len(exported(tmp_path / "c.jsonl", "messages", role="customer")) == 40


@pytest.mark.parametrize("to", ["messages", "preferences"])
def test_the_benchmarks_scenarios_are_left_out(tmp_path, to):
    corpus.generate("job", tmp_path / "c.jsonl", 20, seed=BENCH_SEED)
    with pytest.raises(ForetalkError, match="`bench` has their scenario"):
        exported(tmp_path / "c.jsonl", to)
