"""The same work in several processes."""

import json
import os
import shutil
import signal
import sys
import threading
from pathlib import Path

import pytest
from samples import contents, start, wait_for, write_agent, write_domain

from foretalk import agents, corpus
from foretalk.agents.specs import load_player
from foretalk.agents.travel import parcel_of
from foretalk.domains import load_domain
from foretalk.planner import ForetalkError
from foretalk.runtime.workers import cut, work


def test_two_workers_write_the_bytes_of_one(foretalk, tmp_path):
    for workers in ("1", "2"):
        Path(workers).mkdir()
        options = ("-n", 3000, "--detours", 0.2, "--split", "80/10/10", "--shard-size", 1700, "--workers", workers)
        foretalk("generate", "restaurant", *options, "-o", f"{workers}/c.jsonl")
    assert len(contents(tmp_path / "1")) == 13
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_workers_find_the_same_problems(foretalk, tmp_path):
    corpus.generate(write_domain(tmp_path / "lift"), "c.jsonl", 1500)
    Path("c.jsonl").write_bytes(Path("c.jsonl").read_bytes().replace(b"Yes, please.", b"Yes, please!"))
    alone = corpus.verify("c.jsonl")
    assert alone.wrong > len(alone.problems) == 20
    assert corpus.verify("c.jsonl", workers=2) == alone


def test_a_worker_that_is_killed_costs_no_dialogue_and_doubles_none(foretalk, tmp_path):
    command = ("selfplay", "restaurant", "--agent", write_agent(tmp_path / "code"), "-n", 500, "--json", "-o")
    alone = foretalk(*command, "1.jsonl").stdout
    Path("bomb").touch()
    assert json.loads(start(*command, "2.jsonl", "--workers", 2).communicate()[0]) == json.loads(alone)
    assert not Path("bomb").exists()
    for suffix in ("", ".meta.json"):
        assert Path(f"1.jsonl{suffix}").read_bytes() == Path(f"2.jsonl{suffix}").read_bytes()


def test_a_unit_that_always_kills_its_worker_ends_the_run(monkeypatch):
    monkeypatch.setattr("foretalk.runtime.pool.TRIES", 2)
    with pytest.raises(ForetalkError, match="a worker died 2 times"):
        list(work(os._exit, [1], workers=2))


def test_an_error_in_a_worker_arrives_as_it_was_raised(tmp_path):
    def job(unit):
        if unit == 2:
            raise corpus.StuckError("stuck")
        return unit

    results = work(job, range(9), workers=2)
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(corpus.StuckError, match=r"^stuck$"):
        next(results)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_and_no_scratch_file_outlives_a_run(tmp_path, how):
    (scratch := tmp_path / "scratch").mkdir()
    command = ("generate", write_domain(tmp_path / "lift"), "-n", 10**9, "--workers", 2, "-o", tmp_path / "c")
    process = start(*command, env={**os.environ, "TMPDIR": str(scratch)})
    try:
        wait_for((tmp_path / "c.partial" / "journal").exists)
    finally:
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    _, messages = process.communicate(timeout=30)  # It returns once no process holds the pipes.
    assert "Traceback" not in messages
    assert ("--resume" in messages) == (how == signal.SIGINT)
    assert not list(scratch.iterdir())


def test_an_agents_code_travels_without_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    parcel = parcel_of(write_agent(tmp_path / "code"))
    assert sorted(parcel.files) == ["mine.py", "travelling_kit/choice.py"]
    shutil.rmtree(tmp_path / "code")
    player = load_player(parcel.unpack(), load_domain("restaurant"), "customer")
    assert agents.selfplay("restaurant", player.agent, n=5).outcomes["error"] == 0
    assert [parcel_of(spec) for spec in ("planner", "json:JSONDecoder", "llm:m@http://127.0.0.1:1/v1")] == [None] * 3


def test_an_agent_that_cannot_travel_is_refused():
    class Locked:
        def __init__(self):
            self.lock = threading.Lock()

        def reply(self, view):
            return view.options[0]

    with pytest.raises(ForetalkError, match="give an agent as a class or a SPEC"):
        agents.selfplay("restaurant", Locked(), n=5, workers=2)
    assert agents.selfplay("restaurant", Locked, n=5, workers=2).outcomes["error"] == 0


def test_units_cover_their_numbers_and_stay_within_a_shard():
    units = list(cut(range(5, 260), 64, 100))
    assert [number for unit in units for number in unit] == list(range(5, 260))
    assert all(len(unit) <= 64 and unit[0] // 100 == unit[-1] // 100 for unit in units)
