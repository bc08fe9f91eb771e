"""Host and Origin checks, headers, and the command's refusals. Other names stand only in headers."""

import socket
import sys
from contextlib import closing
from pathlib import Path

import pytest
from samples import lift

from foretalk import corpus
from foretalk.planner import ForetalkError
from foretalk.web import Study, corpus_app, pages, server, study, study_app
from foretalk.web.store import Store

pytest.importorskip("jinja2")


@pytest.fixture
def start(serve, tmp_path):
    return lambda url=None: serve(study_app(Study(lift(), ["planner"], tmp_path / "r.sqlite"), url))


def test_other_sites_cannot_post(start, tmp_path):
    visitor = start()()
    other_port = f"http://127.0.0.1:{int(visitor.url.rpartition(':')[2]) - 1}"
    for headers in (
        *({"Origin": origin} for origin in ("https://other.example", "null", "", other_port, f"{visitor.url}.example")),
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.example", "Host": "other.example"},
    ):
        assert visitor.get("/join", b"", headers).status == 403, headers
    assert visitor.get("/join").status == 405
    with closing(Store(tmp_path / "r.sqlite")) as store:
        assert store.played() == {}
    assert visitor.get("/join", b"", {"Origin": visitor.url, "Sec-Fetch-Site": "same-origin"}).phase == "speak"


def test_only_its_own_names_are_answered(serve, tmp_path):
    corpus.generate(lift(), tmp_path / "c.jsonl", 3)
    visitor = serve(corpus_app(tmp_path / "c.jsonl"))()
    for host in ("other.example", "localhost.other.example", "127.0.0.1.example", "a@localhost", "[", "localhost:x"):
        page = visitor.get("/", headers={"Host": host})
        assert page.status in (400, 403), host
        assert not page.numbers
    for host in ("localhost:9", "LOCALHOST", "[::1]:80"):
        assert visitor.get("/", headers={"Host": host}).numbers == [1, 2, 3]


def test_a_named_address_works_behind_a_proxy(start):
    visitor = start("https://Study.example:443/")()
    public = {"Host": "study.example", "Origin": "https://study.example"}
    assert visitor.get("/join", b"", public).status == 200
    assert visitor.get("/join", b"", {"Origin": "https://study.example"}).status == 200
    assert visitor.get("/join", b"", {**public, "Origin": "http://study.example"}).status == 403


def test_every_response_is_confined_and_names_no_other_host(start):
    visitor = start()()
    static = [visitor.get(f"/static/{file.name}") for file in pages.STATIC.iterdir()]
    for page in (visitor.get(), visitor.join(), visitor.get("/nothing"), *static):
        assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert page.headers["X-Content-Type-Options"] == "nosniff"
        assert "://" not in page.replace("http://www.w3.org/2000/svg", "")
    assert {page.status for page in static} == {200}
    assert visitor.get().headers["Cache-Control"] == "no-store"


def test_a_full_study_takes_nobody_new(start, monkeypatch):
    monkeypatch.setattr(study, "MAX_PARTICIPANTS", 1)
    visit = start()
    assert [visit().join().status for _ in range(2)] == [200, 403]


def test_the_command_binds_to_loopback(foretalk, monkeypatch):
    bound = []
    monkeypatch.setattr(server, "_run", lambda app, listener, ready: bound.append(listener.getsockname()) or ready())
    foretalk("generate", "restaurant", "-n", 2, "-o", "c.jsonl")
    shown = foretalk("serve", "c.jsonl", "--port", 0).stdout
    assert bound[0][0] == "127.0.0.1"
    assert f"http://127.0.0.1:{bound[0][1]}" in shown


def test_mistakes_are_explained(foretalk):
    Path("notes.txt").write_text("Dear diary\n")
    Path("empty.jsonl").touch()
    Study(lift(), ["planner"], "r.sqlite").close()
    for arguments, problem in (
        ("none.jsonl", "no such file"),
        ("notes.txt", "notes.txt:1"),
        ("empty.jsonl", "holds no dialogues"),
        ("r.sqlite", "foretalk ratings r.sqlite -o"),
        ("restaurant", "--agent"),
        ("notes.txt --agent planner", "takes a domain"),
        ("notes.txt -n 3", "--agent"),
        ("restaurant --agent planer", "did you mean 'planner'"),
        ("restaurant --agent planner --ratings no/r.sqlite", "No such file"),
        ("restaurant --agent planner --url study.example", "a scheme and a host"),
    ):
        assert problem in foretalk("serve", *arguments.split(), "--port", 0, ok=False).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = foretalk("serve", "restaurant", "--agent", "planner", "--port", taken.getsockname()[1], ok=False)
    assert "another --port" in refused.stderr
    assert not Path("ratings.sqlite").exists()
    assert "no dialogue has ended" in foretalk("ratings", "r.sqlite", "-o", "c.jsonl", ok=False).stderr
    assert "planner" in foretalk("ratings", "r.sqlite").stdout


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    pages.templates.cache_clear()
    with pytest.raises(ForetalkError, match="the extra 'web'"):
        server.browse("c.jsonl", port=0)
