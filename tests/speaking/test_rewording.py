import json
from pathlib import Path

import pytest
import yaml
from chat_server import Server, refuses, says
from samples import write_domain

OFFERS = """Here are some ways:
1. "Would you like a ride on {d}?"
- I can give you a ride on {d}.
I can give you a ride on {d}.
I could drive you on {d}.
I can give you a ride on Monday.
I can give you a ride on {day}.
I can give you a ride on {d.
Sorry, I cannot drive you on {d}, goodbye.
"""


@pytest.fixture
def server(monkeypatch):
    for name in ("FORETALK_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with Server() as running:
        yield running


def test_only_whole_templates_that_read_back_are_kept_and_then_generated(foretalk, server):
    write_domain(Path("lift"))

    def answer(body):
        line = body["messages"][0]["content"].split("\n\nWrite")[0].splitlines()[-1]
        return says(OFFERS if line.startswith("driver") and "{d}" in line else "{nonsense}")

    server.answers = [answer]
    command = ("domain", "reword", "lift", "--with", f"llm:m@{server.url}", "-n", 3)
    result = json.loads(foretalk(*command, "--json").stdout)
    kept = ["Would you like a ride on {d}?", "I can give you a ride on {d}."]
    assert yaml.safe_load(Path("lift/wording-llm.yaml").read_text()) == {"roles": {"driver": {"says": {"offer": kept}}}}
    assert result["dropped"] == {"placeholders not whole": 6, "already there": 2, "not read back as the same act": 1}

    foretalk("generate", "lift", "-n", 100, "-o", "lift.jsonl")
    foretalk("verify", "lift.jsonl")
    assert "Would you like a ride on Monday?" in Path("lift.jsonl").read_text()

    asked = len(server.requests)
    assert "--force" in foretalk(*command, ok=False).output
    assert len(server.requests) == asked


@pytest.mark.parametrize(("answer", "problem"), [(refuses(401), "key"), (says("{x}"), "no template")])
def test_nothing_is_written_when_nothing_is_kept(foretalk, server, answer, problem):
    write_domain(Path("lift"))
    server.answers = [answer]
    assert problem in foretalk("domain", "reword", "lift", "--with", f"llm:m@{server.url}", ok=False).output
    assert len(list(Path("lift").iterdir())) == 3


def test_a_bundled_domain_is_not_written_to(foretalk, server):
    assert "-o" in foretalk("domain", "reword", "haggle", "--with", f"llm:m@{server.url}", ok=False).output
    assert not server.requests
