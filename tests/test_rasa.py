"""The Rasa project, agent and understanding: against a scripted server and, in the slow tests, real Rasa."""

import json
import os
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
import yaml
from awkward import write_awkward
from samples import edited, write_domain

from foretalk import corpus
from foretalk.agents import selfplay
from foretalk.agents.nlu import load_understanding
from foretalk.agents.rasa.client import CONCURRENCY
from foretalk.agents.rasa_environment import serve_rasa, train_rasa
from foretalk.corpus.exports import export
from foretalk.corpus.exports.rasa.names import START, goal_slot
from foretalk.corpus.exports.rasa.tree import grow
from foretalk.domains import load_domain
from foretalk.language import Heard, Span
from foretalk.planner import Act, ForetalkError

TOKEN = "tok-4f9a1c7e0b2d8356e1aa"
RESTAURANT = load_domain("restaurant")


def load(path):
    return yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def project_of(domain, role, folder, *, described=True, n=100):
    corpus.generate(domain, n=n, seed=1, output=folder / "c.jsonl")
    if not described:
        (folder / "c.jsonl.meta.json").unlink()
    export(folder / "c.jsonl", "rasa", folder / "bot", role=role)
    return folder / "bot"


class RuleFollower:
    """Follows a project's rules as Rasa would with a faultless NLU, and fails unless exactly one applies."""

    def __init__(self, domain, project):
        self.domain, self.slots = domain, load(project / "domain.yml")["slots"]
        self.rules = {}
        for rule in load(project / "data/rules.yml")["rules"]:
            steps = rule["steps"]
            intent = next(step["intent"] for step in steps if "intent" in step)
            slots = {k: v for step in steps for each in step.get("slot_was_set", ()) for k, v in each.items()}
            last = "none" if rule.get("conversation_start") else steps[0].get("action")
            for name in intent.split("+"):
                self.rules.setdefault(name, []).append((last, slots, steps[-1].get("action")))

    def reply(self, view):
        slots = {goal_slot(fact): fact in view.goal.facts for fact in self.domain.vectors[view.role]}
        intent, last = START, "none"
        for role, _, act in view.history:
            if role == view.role:
                last = "utter_" + ".".join((act.name, *act.args))
                continue
            intent, typed = act.name, self.domain.definition.actions[act.name].parameters
            named = {(kind, name[1:]): arg for (name, kind), arg in zip(typed, act.args, strict=True)}
            for slot, definition in self.slots.items():
                for each in definition["mappings"]:
                    value = each.get("value") or named.get((each.get("entity"), each.get("role")))
                    if value and intent in each.get("intent", "").split("+"):
                        slots[slot] = value
        (action,) = (
            action
            for before, wanted, action in self.rules[intent]
            if before in (None, last) and all(slots.get(slot) == value for slot, value in wanted.items())
        )
        name, *args = action.removeprefix("utter_").split(".")
        return Act(name, args)


@pytest.mark.parametrize(("name", "role"), [("restaurant", "server"), ("restaurant", "customer"), ("haggle", "seller")])
def test_the_rules_play_as_well_as_the_planner(name, role, tmp_path):
    domain = load_domain(name)
    bot = RuleFollower(domain, project_of(domain, role, tmp_path))
    ruled, planned = (selfplay(domain, agent, role=role, n=200, seed=2).outcomes for agent in (bot, "planner"))
    assert ruled["agreed"] + ruled["disagreed"] >= 198
    assert ruled["agreed"] >= planned["agreed"] - 4


def test_a_corpus_with_no_description_teaches_the_rules_itself(tmp_path):
    project = project_of(RESTAURANT, "server", tmp_path, described=False, n=500)
    assert "learnt from the corpus" in (project / "README.md").read_text()
    rules = {rule["steps"][-1].get("action"): rule["steps"][:-1] for rule in load(project / "data/rules.yml")["rules"]}
    assert rules["utter_grant-bar"] == [{"intent": "ask-bar"}, {"slot_was_set": [{"goal.bar-free": True}]}]


def test_the_tree_looks_a_flag_up_and_ignores_noise():
    rng = np.random.default_rng(0)
    categories, flags = rng.integers(0, [1, 9, 4], (3000, 3)), rng.random((3000, 10)) < 0.5
    asked = categories[:, 2]
    labels = 2 * asked + (flags[np.arange(3000), asked] ^ (rng.random(3000) < 0.01))
    leaves = grow(categories, flags, labels, 100)
    assert [(leaf.tests, leaf.label) for leaf in leaves] == [
        ({0: 0, 2: value, 3 + value: flag}, 2 * value + flag) for value in range(4) for flag in (0, 1)
    ]
    assert len(grow(categories, flags, labels, 5)) == 5


def test_awkward_text_goes_where_rasa_keeps_it_whole(tmp_path):
    project = project_of(write_awkward(tmp_path / "domain"), "rider", tmp_path)
    examples = json.loads((project / "data/nlu.json").read_bytes())["rasa_nlu_data"]["common_examples"]
    named = {(each["text"][e["start"] : e["end"]], e["value"]) for each in examples for e in each["entities"]}
    assert named == {("Möndag", "mon"), ("Tuesday", "tue"), ("Wed", "wed"), ("the 4th", "thu"), ("4", "thu")}
    assert '-Sí, "Möndag" {{slot}} ${{HOME}} 🎉' in str(load(project / "domain.yml")["responses"]["utter_take.mon"])
    assert not any(path.read_bytes().isascii() for path in project.rglob("*.yml"))


def test_actions_and_objects_that_share_a_wording_share_a_name(tmp_path):
    files = edited(('"Then I cannot help."', '"Yes please!"'), ("[Thursday]", "[Thursday, mon]"))
    project = project_of(write_domain(tmp_path / "domain", files), "rider", tmp_path)
    domain = load(project / "domain.yml")
    assert {name for each in domain["intents"] for name in each} == {"offer", "pass", "leave+take", "out_of_scope"}
    assert domain["slots"]["heard.offer.day"]["values"] == ["mon+thu", "tue", "wed"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
        server.requests.append((url.path, body, url.query))
        answer = server.routes.get(url.path.rpartition("/")[2], (404, {}))
        answer = answer(body) if callable(answer) else answer
        if answer is not None:
            status, content = answer if isinstance(answer, tuple) else (200, answer)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    """Answers by the last word of the route, and hangs up where the answer is None."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.spec = f"rasa:http://127.0.0.1:{running.server_port}"
        running.requests = []
        running.routes = {"events": {}, "webhook": [{"text": "Sorry, we don't have a table at that time."}]}
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        yield running
        running.shutdown()


def test_the_bot_gets_its_own_goal_and_the_partners_texts(server):
    (dialogue,) = selfplay(RESTAURANT, server.spec, role="server", n=1, seed=3, max_turns=2).dialogues
    assert dialogue["turns"][1]["act"]["name"] == "refuse-table"
    _, (route, events, _), (_, message, _) = server.requests
    assert message == {"sender": route.split("/")[2], "message": dialogue["turns"][0]["text"]}
    assert [event["name"] for event in events][:2] == ["goal.table-free.t11", "goal.table-free.t12"]
    assert [event["value"] for event in events] == list(map(bool, dialogue["goals"]["server"]["vector"]))
    selfplay(RESTAURANT, server.spec, role="server", n=1, seed=3, max_turns=2)
    assert server.requests[-1][1]["sender"] != message["sender"]


def test_a_bot_that_was_not_understood_starts_afresh_without_that_try(server):
    server.routes["webhook"] = [{"text": "?"}]
    assert selfplay(RESTAURANT, server.spec, role="server", n=1).outcomes["unclear"] == 1
    tries = [body for route, body, _ in server.requests if route.endswith("webhook")]
    assert (len({each["sender"] for each in tries}), len({each["message"] for each in tries})) == (3, 1)


def test_a_bot_can_speak_first_and_its_partner_cannot_command_it(server):
    class Commander:
        def reply(self, view):
            return " / /restart"

    server.routes["trigger_intent"] = {"messages": [{"text": "a"}, {"image": "x"}, {"text": "b"}]}
    (dialogue,) = selfplay("dealornodeal", server.spec, Commander(), n=1, max_turns=3).dialogues
    assert dialogue["turns"][0]["text"] == "a\n\nb"
    assert [server.requests[-2][1], server.requests[-1][1]["message"]] == [{"name": START}, "restart"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [([], "said nothing"), ({"text": 1}, "not a list"), ((500, {"message": "oops"}), "500: oops"), (None, "failed")],
)
def test_a_bot_that_fails_gives_errors(server, answer, cause):
    server.routes["webhook"] = answer
    result = selfplay(RESTAURANT, server.spec, role="server", n=30)
    assert result.outcomes["error"] == 30
    assert cause in result.errors[0]["cause"]
    asked = sum(route.endswith("webhook") for route, *_ in server.requests)
    assert asked < 2 * CONCURRENCY if answer is None else asked == 30


def test_mistakes_fail_before_any_dialogue(server, foretalk):
    def refusal(*arguments):
        return foretalk("selfplay", "restaurant", *arguments, ok=False).stderr

    for option in ("--agent", "--nlu"):
        assert "name the server" in refusal(option, "rasa:")
        assert "name the server" in refusal(option, f"rasa:{urlsplit(server.spec[5:]).netloc}")
    assert TOKEN not in refusal("--agent", f"{server.spec[5:]}?token={TOKEN}")
    assert server.requests == []
    server.routes["domain"] = {"slots": {"goal.bar-free": {}}, "intents": ["greet", {"bye": {}}]}
    assert "the bot plays server, not customer" in refusal("--agent", server.spec)
    assert "none of its intents" in refusal("--nlu", server.spec)
    server.routes["domain"] = (401, {})
    assert "?token=" in refusal("--agent", server.spec)


@pytest.mark.parametrize("place", ["query", "password"])
def test_no_output_holds_the_token(server, tmp_path, caplog, place):
    spec = f"{server.spec}?token={TOKEN}" if place == "query" else server.spec.replace("//", f"//me:{TOKEN}@")
    answers = iter([(500, {"message": f"bad {TOKEN}"}), *[[{"text": f"Hi {TOKEN}"}]] * 9])
    server.routes |= {"webhook": lambda _: next(answers), "parse": parsed("request-table", n="two", t="t11")}
    result = selfplay(RESTAURANT, spec, role="server", n=3, max_turns=2, understanding=spec, output=tmp_path / "run")
    server.routes["parse"] = (500, {"message": TOKEN})
    with pytest.raises(ForetalkError, match="HTTP 500") as caught:
        load_understanding(spec, RESTAURANT).read([Heard(0, "Hi", {})])
    files = [path.read_text() for path in tmp_path.iterdir()]
    everything = "".join([repr(result), caplog.text, *files, *traceback.format_exception(caught.value)])
    assert "Hi [hidden]" in everything
    assert TOKEN[:12] not in everything
    assert place == "password" or {query for *_, query in server.requests} == {f"token={TOKEN}"}


def parsed(intent, confidence=0.9, **values):
    kinds = {"n": "party", "s": "seating", "t": "time", "u": "time"}
    entities = [{"entity": kinds[k], "role": k, "value": v, "start": 0, "end": 2} for k, v in values.items()]
    return {"intent": {"name": intent, "confidence": confidence}, "entities": entities}


def ranked(confidences):
    ranking = [{"name": name, "confidence": confidence} for name, confidence in confidences.items()]
    return {"intent": ranking[0], "intent_ranking": ranking}


OFFERS = {"offer-time": [Act("offer-time", ("t11",)), Act("offer-time", ("t18",))], "confirm": [Act("confirm")]}


@pytest.mark.parametrize(
    ("parse", "act"),
    [
        (parsed("offer-time", t="t11"), "(offer-time t11)"),
        (parsed("offer-time", t="6PM"), "(offer-time t18)"),
        (parsed("offer-time", t="two+t18"), "(offer-time t18)"),
        (parsed("grant-bar+confirm"), "(confirm)"),
        (parsed("offer-time"), None),
        (parsed("offer-time", t="t12"), None),
        (parsed("offer-time", t="midnight"), None),
        (parsed("grant-bar"), None),
        (parsed("confirm", 0.1), None),
        (parsed(None), None),
        (ranked({"grant-bar": 0.8, "confirm": 0.2}), "(confirm)"),
        (ranked({"grant-bar": 0.99, "confirm": 0.01}), None),
        (ranked({"out_of_scope": 0.8, "confirm": 0.2}), None),
        (ranked({"nlu_fallback": 0.7, "confirm": 0.6}), None),
    ],
)
def test_an_intent_and_its_entities_name_one_allowed_act(server, parse, act):
    server.routes["parse"] = parse
    (reading,) = load_understanding(server.spec, RESTAURANT).read([Heard(1, "some words", OFFERS)])
    assert (reading and str(reading.act)) == act


def test_roles_tell_parameters_of_one_type_apart(server):
    domain = load_domain("restaurant-large")
    act = next(each.act for each in domain.negotiation.task.operators if each.act.name == "offer-time")
    allowed = {act.name: [act, Act(act.name, act.args[::-1])]}
    server.routes["parse"] = parsed(act.name, u=act.args[2])
    texts = [" /xx", " /xx", "", "//", "x" * 2001]
    readings = load_understanding(server.spec, domain).read([Heard(1, text, allowed) for text in texts])
    assert readings == [(act, (Span("u", act.args[2], 2, 4),))] * 2 + [None] * 3
    assert [body for _, body, _ in server.requests] == [None, {"text": "xx"}]


def test_the_commands_say_what_is_missing(foretalk, tmp_path, monkeypatch):
    monkeypatch.setenv("FORETALK_CACHE", str(tmp_path / "cache"))
    assert "is not a Rasa project" in foretalk("rasa", "train", ".", ok=False).stderr
    Path("config.yml").touch()
    assert "foretalk rasa setup" in foretalk("rasa", "serve", ".", ok=False).stderr
    if sys.version_info[:2] != (3, 10):
        assert "needs Python 3.10" in foretalk("rasa", "setup", "--python", sys.executable, ok=False).stderr
        assert "foretalk rasa setup" in foretalk("rasa", "train", ".", ok=False).stderr


def acts(dialogue):
    return [turn["act"] for turn in dialogue["turns"]]


def real(test):
    reason = "needs Rasa: run this under .ci/rasa"
    return pytest.mark.slow(pytest.mark.skipif("FORETALK_TEST_RASA" not in os.environ, reason=reason)(test))


@real
def test_real_rasa_plays_the_restaurant_and_referees_it(tmp_path):
    project = project_of(RESTAURANT, "server", tmp_path, n=1000)
    train_rasa(project)
    planned = selfplay(RESTAURANT, role="server", n=100)
    with serve_rasa(project) as bot:
        played = selfplay(RESTAURANT, bot.spec, role="server", n=100, output=tmp_path / "run.jsonl")
        refereed = selfplay(RESTAURANT, bot.spec, role="server", n=30, understanding=bot.spec)
    print(f"Rasa: {played.outcomes}; the planner: {planned.outcomes}")
    assert played.outcomes == planned.outcomes
    assert not played.agent.read_options
    assert corpus.verify(tmp_path / "run.jsonl").ok
    assert [acts(each) for each in refereed.dialogues] == [acts(each) for each in played.dialogues[:30]]


@real
def test_real_rasa_keeps_awkward_text_and_speaks_first(tmp_path):
    domain = write_awkward(tmp_path / "domain")
    project = project_of(domain, "driver", tmp_path)
    train_rasa(project)
    with serve_rasa(project) as bot:
        played = selfplay(domain, bot.spec, role="driver", n=30)
    assert played.outcomes == selfplay(domain, n=30).outcomes
    worded = {turn["text"] for each in corpus.dialogues(load_domain(domain), 500, seed=1) for turn in each["turns"]}
    said = {turn["text"] for each in played.dialogues for turn in each["turns"]}
    assert said <= worded
    assert all(any(piece in text for text in said) for piece in ("{ok}", "🚗", "${HOME}"))


@real
def test_real_rasa_learns_free_talk_end_to_end(tmp_path):
    shown = selfplay("dealornodeal", n=30, seed=1, output=tmp_path / "c.jsonl").dialogues
    export(tmp_path / "c.jsonl", "rasa", tmp_path / "bot")
    train_rasa(tmp_path / "bot")
    with serve_rasa(tmp_path / "bot") as bot:
        played = selfplay("dealornodeal", bot.spec, role="second", n=5, max_turns=2)

    def replies(dialogues):
        return {turn["text"] for each in dialogues for turn in each["turns"] if turn["role"] == "second"}

    assert all("said nothing" in error["cause"] for error in played.errors)  # TED may choose to listen.
    assert set() < replies(played.dialogues) <= replies(shown)
