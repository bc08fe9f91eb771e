"""`--nlu llm:...`, against a chat server on this machine."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from samples import lift

from foretalk.agents.nlu import load_understanding
from foretalk.language import Heard
from foretalk.planner.task import Act
from foretalk.runtime.errors import ForetalkError

ALLOWED = {"take": [Act("take", "tue")], "pass": [Act("pass", "tue")]}
TAKE = '{"acts": [{"name": "take", "args": ["tue"]}], "problem": "none"}'


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            made.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            body = json.dumps({"choices": [{"message": {"content": made.answer}, "finish_reason": "stop"}]}).encode()
            self.send_response(200 if made.answer else 401)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.bodies, made.answer = [], TAKE
        threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
        reader = load_understanding(f"llm:judge@http://127.0.0.1:{made.server_port}/v1", lift())
        made.read = lambda text: reader.interpret([Heard(1, text, ALLOWED)])[0]
        yield made
        made.shutdown()


def test_the_model_chooses_among_the_allowed_acts(server):
    reading = server.read("Tuesday? Music to my ears")
    assert (reading.act, reading.exact) == (Act("take", "tue"), False)
    (body,) = server.bodies
    names = body["response_format"]["json_schema"]["schema"]["properties"]["acts"]["items"]["properties"]["name"]
    assert [name for name in names["enum"] if ":" not in name] == ["take", "pass"]
    assert body["temperature"] == 0


def test_template_wording_is_not_sent(server):
    assert server.read("No, not on Tuesday.").act == Act("pass", "tue")
    assert not server.bodies


@pytest.mark.parametrize(
    ("answer", "text", "code"),
    [
        ("I think it is a yes.", "hmm", "not-understood"),
        (TAKE.replace("tue", "mon"), "hmm", "not-on-offer"),
        (TAKE.replace("take", "offer"), "hmm", "not-allowed"),
        ('```json\n{"acts": [], "problem": "two-readings"}\n```', "hmm", "two-readings"),
        (TAKE, "Yes, as long as you pay me.", "conditional"),
    ],
)
def test_an_answer_that_cannot_be_taken_is_unclear(server, answer, text, code):
    server.answer = answer
    assert server.read(text).code == code


def test_a_server_that_fails_stops_the_run(server):
    server.answer = None
    with pytest.raises(ForetalkError, match="the understanding llm:judge"):
        server.read("hmm")
