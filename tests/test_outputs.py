"""Where output goes: every `-o` by its name, standard output, and a run's whole set of files."""

import csv
import gzip
import json
import os
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
import yaml
from samples import write_lines

from foretalk import corpus
from foretalk.agents import selfplay
from foretalk.corpus import journal
from foretalk.corpus.output import write_records
from foretalk.domains.folders import bundled_domains
from foretalk.planner import ForetalkError
from foretalk.runtime import files


def names():
    return sorted(name for name in os.listdir() if not name.endswith((".meta.json", ".yaml")))


def described():
    return sorted(name.removesuffix(".meta.json") for name in os.listdir() if name.endswith(".meta.json"))


@pytest.fixture
def generate(foretalk):
    return lambda *more, ok=True: foretalk("generate", "restaurant", "-n", 60, *more, ok=ok)


def test_force_removes_an_earlier_runs_parts_and_shards(generate):
    generate("-o", "c.jsonl", "--split", "80/10/10")
    generate("-o", "c2.jsonl", "--split", "0/100/0")
    generate("-o", "c.jsonl", "--split", "90/0/10", "--force")
    assert names() == described() == ["c.test.jsonl", "c.train.jsonl", "c2.validation.jsonl"]
    generate("-o", "c.jsonl", "--shard-size", 20, "--force")
    refusal = generate("-o", "c.jsonl", "--shard-size", 30, ok=False).stderr
    assert "c-00000-of-00003.jsonl: would pass for one of this run's files" in refusal
    generate("-o", "c.jsonl", "--shard-size", 30, "--force")
    assert names() == described() == ["c-00000-of-00002.jsonl", "c-00001-of-00002.jsonl", "c2.validation.jsonl"]


def test_a_file_that_no_such_run_wrote_is_never_removed(generate):
    generate("-o", "c.validation.jsonl")
    assert "move it away" in generate("-o", "c.jsonl", "--split", "90/0/10", "--force", ok=False).stderr
    generate("-o", "c.jsonl", "--force")
    assert names() == described() == ["c.jsonl", "c.validation.jsonl"]


def test_force_spares_the_runs_scenarios_and_another_commands_files(foretalk, generate):
    generate("-o", "c.jsonl", "--split", "80/0/20")
    foretalk("selfplay", "restaurant", "-n", 2, "-o", "c.jsonl", "--force")
    assert names() == ["c.jsonl", "c.test.jsonl", "c.train.jsonl"]
    generate("-o", "c.jsonl", "--scenarios", "c.test.jsonl", "--force")
    assert names() == ["c.jsonl", "c.test.jsonl"]


@pytest.mark.parametrize("command", ["generate", "selfplay"])
@pytest.mark.parametrize("name", ["x.jsonl.gz", "x.PARQUET", "x.csv", "x.csv.gz"])
def test_a_run_writes_the_format_of_its_outputs_name(foretalk, command, name):
    for output in ("c.jsonl", name):
        foretalk(command, "restaurant", "-n", 20, "-o", output)
    foretalk("export", "c.jsonl", "-o", other := name.replace("x", "y"))
    if "csv" in name:
        assert Path(name).read_bytes() == Path(other).read_bytes()
        with (gzip.open if name.endswith("gz") else open)(name, "rt", encoding="utf-8-sig") as file:
            assert len(list(csv.DictReader(file))) == corpus.stats("c.jsonl").samples
    else:
        assert Path(name).read_bytes()[:2] == (b"\x1f\x8b" if name.endswith("gz") else b"PA")
        assert list(corpus.read(name)) == list(corpus.read(other)) == list(corpus.read("c.jsonl"))
        assert corpus.verify(name).ok


@pytest.mark.parametrize("ending", [".jsonl.gz", ".parquet", ".csv"])
def test_parts_keep_the_ending_and_are_replaced_as_a_set(generate, ending):
    generate("-o", f"c{ending}", "--split", "60/20/20")
    generate("-o", f"c{ending}", "--split", "80/0/20", "--force")
    assert names() == [f"c.test{ending}", f"c.train{ending}"]


def test_no_file_stands_under_another_formats_name(foretalk, generate):
    assert "writes no .xlsx files" in generate("-o", "c.xlsx", ok=False).stderr
    generate("-o", "c.jsonl")
    for to, name in (("csv", "x.parquet"), ("messages", "x.csv"), ("parquet", "x.gz"), ("parlai", "x.jsonl")):
        assert f"--to {to} does not write" in foretalk("export", "c.jsonl", "--to", to, "-o", name, ok=False).stderr
    assert "add --to" in foretalk("export", "c.jsonl", "-o", "x.txt", ok=False).stderr
    assert names() == ["c.jsonl"]


@pytest.mark.parametrize(
    "arguments",
    [("generate", "restaurant", "-n", "60", "--json", "-o", "-"), ("export", "c.jsonl", "--to=jsonl", "-o/dev/stdout")],
)
def test_standard_output_is_appended_to(generate, arguments):
    generate("-o", "c.jsonl")
    Path("log.txt").write_bytes(b"precious\n")
    with open("log.txt", "ab") as log:
        subprocess.run([sys.executable, "-m", "foretalk.cli", *arguments, "--force"], stdout=log, check=True)
    assert Path("log.txt").read_bytes() == b"precious\n" + Path("c.jsonl").read_bytes()
    assert sorted(os.listdir()) == ["c.jsonl", "c.jsonl.meta.json", "log.txt"]
    assert "need files" in generate("-o", "-", "--split", "80/10/10", ok=False).stderr


def test_an_agent_that_changes_the_working_folder_moves_no_output(tmp_path, monkeypatch):
    class Wanderer:
        def reply(self, view):
            os.chdir(tmp_path / "other")
            return view.options[0]

    (tmp_path / "other").mkdir()
    (tmp_path / "other/out.jsonl").write_text("precious")
    monkeypatch.chdir(tmp_path)
    selfplay("restaurant", Wanderer(), n=3, output="out.jsonl", force=True)
    assert [path.read_text() for path in (tmp_path / "other").iterdir()] == ["precious"]
    assert corpus.stats(tmp_path / "out.jsonl").dialogues == 3


@pytest.mark.parametrize("output", ["new.jsonl", "new.parquet", "folder"])
def test_each_file_is_on_the_disk_before_it_takes_its_name(foretalk, generate, monkeypatch, output):
    synced, moved, replace = set(), [], Path.replace
    monkeypatch.setattr(os, "fsync", lambda number: synced.add(os.fstat(number).st_ino))

    def checked(self, target):
        if target.name != "journal":
            moved.extend(each.stat().st_ino in synced for each in (self, *self.rglob("*")) if each.is_file())
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", checked)
    generate("-o", "c.jsonl")
    foretalk("export", "c.jsonl", "-o", output, *(["--to", "convlab"] * (output == "folder")))
    assert len(moved) > 2
    assert all(moved)


def test_a_failed_file_is_closed_before_it_is_deleted(tmp_path, monkeypatch):
    closed, unlink = [], Path.unlink
    with pytest.raises(KeyError), files.new_file(tmp_path / "a", force=False) as file:
        monkeypatch.setattr(Path, "unlink", lambda self, **more: closed.append(file.closed) or unlink(self, **more))
        raise KeyError
    assert (closed, os.listdir(tmp_path)) == ([True], [])


def test_a_studys_fields_reach_every_format(tmp_path):
    human = {"role": "customer", "participant": 7, "agent": "planner", "rating": 4, "comment": "=fine"}
    records = [{**each, "human": human} for each in corpus.dialogues("restaurant", 2)]
    records[1] |= {"human": {**human, "late": True}, "note": "new"}
    records.insert(1, {**records[0], "id": "silent", "turns": []})
    for name in ("r.jsonl.gz", "r.parquet", "r.csv"):
        assert write_records(tmp_path / name, records) == 3
    assert list(corpus.read(tmp_path / "r.jsonl.gz")) == list(corpus.read(tmp_path / "r.parquet")) == records
    with open(tmp_path / "r.csv", encoding="utf-8-sig", newline="") as file:
        first, *between, last = csv.DictReader(file)
    wanted = {"human.role": "customer", "participant": "7", "agent": "planner", "rating": "4", "comment": "'=fine"}
    (silent,) = (row for row in between if row["id"] == "silent")
    assert wanted.items() <= first.items() & last.items() & silent.items()
    assert (first["extra"], json.loads(last["extra"])) == ("", {"human": {"late": True}, "note": "new"})


def act_sequences(path):
    moves = (
        [[a for a in t.get("acts", [t["act"]]) if ":" not in a["name"]] for t in d["turns"]] for d in corpus.read(path)
    )
    return [str([act for turn in turns for act in turn]) for turns in moves]


@pytest.mark.parametrize("by", ["scenario", "acts"])
def test_the_share_of_test_act_sequences_in_training_is_reported(foretalk, by):
    command = ("generate", "campsite", "-n", 600, "--split", "70/10/20", "--split-by", by, "-o", "c.jsonl", "--json")
    result = foretalk(*command)
    trained, tested = set(act_sequences("c.train.jsonl")), act_sequences("c.test.jsonl")
    share = sum(each in trained for each in tested) / len(tested)
    assert json.loads(result.stdout)["test_acts_in_training"] == share
    assert f"{share:.1%} of the test dialogues" in result.stderr
    assert share == 0 if by == "acts" else share > 0.2
    assert foretalk(*command, "--resume").stdout == result.stdout


def test_that_share_outlasts_a_stop(tmp_path, monkeypatch):
    options, reach = {"n": 900, "split": "70/0/30"}, journal.Journal.reach

    def interrupted(self, done):
        if self.done:
            raise KeyboardInterrupt
        reach(self, done)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal.Journal, "reach", interrupted)
        corpus.generate("campsite", tmp_path / "a.jsonl", **options)
    resumed = corpus.generate("campsite", tmp_path / "a.jsonl", resume=True, **options)
    whole = corpus.generate("campsite", tmp_path / "b.jsonl", **options)
    assert 0 < resumed.test_acts_in_training == whole.test_acts_in_training < 1


def test_any_kind_of_number_is_a_number(tmp_path):
    odd = {
        "n": np.int32(30),
        "seed": np.uint64(3),
        "plans": np.True_,
        "shard_size": np.int64(20),
        "workers": np.int8(1),
    }
    plain = {name: value.item() for name, value in odd.items()}
    for name, options, detours in (("a", plain, 0.1), ("b", odd, np.float64(0.1)), ("c", odd, Decimal("0.1"))):
        (tmp_path / name).mkdir()
        corpus.generate("restaurant", tmp_path / name / "c.jsonl", **options, detours=detours, split=np.ones(3) / 3)
    a, b, c = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in "abc")
    assert a == b == c
    with pytest.raises(ForetalkError, match="must be a number"):
        corpus.dialogues("restaurant", detours="0.1")


def test_goals_that_disagree_with_the_domain_are_refused(foretalk, generate):
    generate("-o", "c.jsonl")
    shutil.copytree(bundled_domains()["restaurant"], "copy")
    problem = Path("copy/problem.pddl")
    problem.write_text(problem.read_text().replace("two four six", "six two four"))
    for to in ("messages", "parlai", "convlab", "rasa"):
        message = foretalk("export", "c.jsonl", "--to", to, "--domain", "copy", "-o", "out", ok=False).stderr
        assert "a goal that does not fit the domain: its vector says (party" in message
    foretalk("generate", "copy", "-n", 60, "-o", "d.jsonl")
    shutil.copy("d.jsonl.meta.json", "c.jsonl.meta.json")
    assert "does not fit the domain" in foretalk("stats", "c.jsonl", ok=False).stderr


@pytest.mark.parametrize(
    ("other", "cause"), [(("restaurant", "--seed", 5), "seed 0, not 5"), (("haggle",), "'haggle'")]
)
def test_another_runs_description_is_refused(foretalk, generate, other, cause):
    generate("-o", "c.jsonl")
    foretalk("generate", *other, "-n", 60, "-o", "d.jsonl")
    shutil.copy("d.jsonl.meta.json", "c.jsonl.meta.json")
    for command in (["stats"], ["verify"], ["export", "-o", "x.csv"]):
        message = foretalk(*command, "c.jsonl", ok=False).stderr
        assert "describes another corpus" in message
        assert cause in message


def test_verify_counts_repeated_dialogues(tmp_path):
    records = list(corpus.dialogues("restaurant", 30))
    verdict = corpus.verify(write_lines(tmp_path / "c.jsonl", records + records), "restaurant")
    assert verdict.wrong == 30
    assert verdict.problems[1].endswith("c.jsonl:32: restaurant-0-1: it repeats the id of line 2")


class Faltering:
    """It fails only after `patience` replies."""

    def __init__(self, patience):
        self.patience = patience

    def reply(self, view):
        self.patience -= 1
        if self.patience < 0:
            raise RuntimeError("lost")
        return view.rng.choice(view.options)


def test_self_play_is_verified_with_no_description_and_after_pandas(tmp_path):
    selfplay("restaurant", Faltering(30), n=20, output=(path := tmp_path / "s.jsonl"))
    records, table = list(corpus.read(path)), corpus.dialogue_table(path)
    assert 0 < sum("error" in each for each in records) < 20
    table.to_json(again := tmp_path / "again.jsonl", orient="records", lines=True, double_precision=15)
    assert b'"error":null' in again.read_bytes()
    table.to_parquet(tmp_path / "again.parquet")
    for saved in (again, tmp_path / "again.parquet"):
        for found, record in zip(corpus.read(saved), records, strict=True):
            assert found.pop("rewards", {}) == pytest.approx(record.get("rewards", {}))
            assert found == {key: value for key, value in record.items() if key != "rewards"}
        assert corpus.verify(saved, "restaurant").problems == []


def test_the_card_lists_a_folders_parts_unless_it_is_the_users(generate):
    generate("-o", "c.jsonl")
    assert not Path(".huggingface.yaml").exists()
    generate("-o", "c.jsonl", "--split", "70/0/30", "--force")
    generate("-o", "c.validation.jsonl", "--seed", 1)
    (config,) = yaml.safe_load((card := Path(".huggingface.yaml")).read_text())["configs"]
    assert config["data_files"] == [{"split": part, "path": [f"c.{part}.jsonl"]} for part in corpus.splits.PARTS]
    card.write_text("mine")
    generate("-o", "d.jsonl", "--split", "70/0/30")
    assert card.read_text() == "mine"
