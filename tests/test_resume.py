"""Runs that are stopped, and go on."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from samples import contents, edited, start, wait_for, write_domain

from foretalk import agents, corpus
from foretalk.corpus import journal
from foretalk.planner import ForetalkError

# For each k, a process is killed just before its k-th touch of a file, and another goes on.
KILLS = """
import itertools, os, signal, sys
from pathlib import Path
from foretalk import corpus
from foretalk.domains import load_domain
from foretalk.runtime import journal
journal._SAVE_SECONDS = 0
os.fsync = lambda number: None  # A killed process loses nothing that it has written.
domain, options = load_domain("lift"), {"n": 150, "split": "70/30/0", "shard_size": 100, "force": True}
corpus.generate(domain, "whole/c.jsonl", **options)
for k in itertools.count(1):
    os.mkdir(f"run{k}")
    corpus.generate(domain, f"run{k}/c.jsonl", seed=9, **options)
    if not os.fork():
        touches = itertools.count(1)
        def hook(event, arguments):
            if (event == "open" or event.startswith("os.")) and f"run{k}/" in str(arguments) and next(touches) == k:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(hook)
        corpus.generate(domain, f"run{k}/c.jsonl", **options)
        os._exit(0)
    finished = os.wait()[1] == 0
    for path in Path(f"run{k}").glob("*.jsonl"):
        meta, ids = corpus.read_meta(path), [each["id"] for each in corpus.read(path)]
        assert meta is None or all(each.startswith(f"lift-{meta['options']['seed']}-") for each in ids)
        assert ids[0].startswith("lift-9-") or path.read_bytes() == Path("whole", path.name).read_bytes()
    corpus.generate(domain, f"run{k}/c.jsonl", resume=True, **options)
    if finished:
        break
"""

GATED = """
import os, time
class Agent:
    seen = set()
    def reply(self, view):
        self.seen.add(view.dialogue_id)
        if len(self.seen) == 150 and os.path.exists("gate"):
            open("waiting", "w").close()
            time.sleep(25)
        if view.luck % 50 == 0:
            raise ValueError("unlucky")
        return "???" if view.luck % 5 == 0 else view.rng.choice(view.options)
"""


@pytest.mark.slow
def test_a_kill_at_any_moment_loses_nothing_and_mixes_nothing(tmp_path):
    write_domain(tmp_path / "lift")
    (tmp_path / "whole").mkdir()
    subprocess.run([sys.executable, "-c", KILLS], cwd=tmp_path, check=True)
    runs, whole = list(tmp_path.glob("run*")), contents(tmp_path / "whole")
    assert len(runs) > 30
    assert len(whole) == 9
    for run in runs:
        assert contents(run) == whole, run


@pytest.fixture
def stopped(foretalk, tmp_path, monkeypatch):
    """`generate lift -n 700 -o c.jsonl`, interrupted in its second batch."""
    write_domain(tmp_path / "lift")
    reach = journal.Journal.reach

    def interrupted(self, done):
        if self.done:
            raise KeyboardInterrupt
        reach(self, done)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.Journal, "reach", interrupted)
        corpus.generate("lift", "c.jsonl", 700)
    assert sorted(os.listdir()) == ["c.jsonl.partial", "lift"]
    return lambda *more, ok=True: foretalk("generate", "lift", "-n", 700, "-o", "c.jsonl", *more, ok=ok)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("--seed", 1), "its seed was 0, and is now 1"),
        (("-n", 701), "its n was 700, and is now 701"),
        (("--plans",), "its plans was false, and is now true"),
        (("--detours", 0.5), "its detours was 0.0, and is now 0.5"),
        (("--split", "50/50/0"), "its split was not set"),
        (("--shard-size", 100), "its shard size was not set"),
        (("--seed", 1, "--force"), "its seed was 0"),
    ],
)
def test_other_options_are_refused_and_harm_nothing(stopped, change, message):
    before = contents(Path("c.jsonl.partial"))
    assert message in stopped("--resume", *change, ok=False).stderr
    assert contents(Path("c.jsonl.partial")) == before


def test_a_changed_domain_is_refused(stopped):
    Path("lift/dialogue.yaml").write_text(edited(("Then I cannot help.", "Sorry."))["dialogue.yaml"])
    assert "its domain has changed" in stopped("--resume", ok=False).stderr


def test_an_unfinished_run_is_dropped_only_by_force(stopped):
    assert "add --resume to go on with it, or --force" in stopped(ok=False).stderr
    stopped("--force", "--seed", 4)
    assert [each["id"] for each in corpus.read("c.jsonl")] == [f"lift-4-{number}" for number in range(700)]
    assert not Path("c.jsonl.partial").exists()


def test_a_finished_run_is_left_alone(stopped):
    stopped("--resume")
    written = Path("c.jsonl").stat().st_mtime_ns
    assert "Wrote 700 dialogues" in stopped("--resume").stderr
    assert "its seed was 0" in stopped("--resume", "--seed", 1, ok=False).stderr
    assert Path("c.jsonl").stat().st_mtime_ns == written


def test_lines_that_were_lost_are_noticed(stopped):
    os.truncate("c.jsonl.partial/0.lines", 100)
    assert "is shorter than its journal says" in stopped("--resume", ok=False).stderr


def test_resume_never_replaces_a_file_that_it_did_not_write(stopped):
    Path("c.jsonl").write_text("precious")
    assert "already exists" in stopped("--resume", ok=False).stderr
    assert Path("c.jsonl").read_text() == "precious"
    stopped("--resume", "--force")
    assert corpus.verify("c.jsonl").dialogues == 700


@pytest.mark.parametrize(("domain", "how"), [("restaurant", signal.SIGINT), ("dealornodeal", signal.SIGKILL)])
def test_selfplay_goes_on_to_the_same_transcripts_and_result(foretalk, domain, how):
    Path("gated.py").write_text(GATED)
    command = ("selfplay", domain, "--agent", "gated.py:Agent", "-n", 500, "--json", "-o")
    Path("gate").touch()
    with start(*command, "c.jsonl") as process:
        wait_for(Path("waiting").exists)
        assert "another run is writing it" in foretalk(*command, "c.jsonl", "--force", ok=False).stderr
        process.send_signal(how)
        assert ("--resume goes on from there" in process.stderr.read()) == (how == signal.SIGINT)
    Path("gate").unlink()
    assert 0 < json.loads(Path("c.jsonl.partial/journal").read_text())["done"] < 500

    Path("gated.py").write_text(GATED + "# changed")
    assert "its agent source has changed" in foretalk(*command, "c.jsonl", "--resume", ok=False).stderr
    Path("gated.py").write_text(GATED)
    whole = foretalk(*command, "whole.jsonl").stdout
    assert json.loads(whole)["outcomes"]["error"] > 0
    for _ in ("unfinished", "finished"):
        assert foretalk(*command, "c.jsonl", "--resume").stdout == whole
        for suffix in ("", ".meta.json"):
            assert Path(f"c.jsonl{suffix}").read_bytes() == Path(f"whole.jsonl{suffix}").read_bytes()
    assert corpus.verify("c.jsonl").ok


def test_resume_needs_an_output():
    with pytest.raises(ForetalkError, match="--resume needs an output file"):
        agents.selfplay("restaurant", resume=True)


def test_shards_are_corpora_that_add_up_to_the_whole(foretalk):
    for command in ("generate", "selfplay"):
        foretalk(command, "restaurant", "-n", 250, "-o", f"{command}.jsonl")
        foretalk(command, "restaurant", "-n", 250, "-o", f"{command}.jsonl", "--shard-size", 100)
        shards = [Path(f"{command}-0000{number}-of-00003.jsonl") for number in range(3)]
        assert b"".join(map(Path.read_bytes, shards)) == Path(f"{command}.jsonl").read_bytes()
        assert [corpus.stats(shard).dialogues for shard in shards] == [100, 100, 50]
    message = foretalk("generate", "restaurant", "-n", 10**6, "--shard-size", 1, "-o", "c", ok=False).stderr
    assert "past the limit of 10,000" in message
