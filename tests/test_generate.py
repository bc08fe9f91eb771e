"""Generating corpora: the record, the options, and the safety of files."""

import json
import os
import resource
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from samples import FILES, acts, edited, lift, write_domain, write_lines

from foretalk import corpus
from foretalk.planner import ForetalkError
from foretalk.runtime.files import new_files


def python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)


def test_the_record_and_its_description(foretalk, tmp_path):
    write_domain(tmp_path / "lift", edited(('"I could drive you on {d}.", ', ""), (', "Yes, please."', "")))
    write_lines(tmp_path / "s.jsonl", [{"driver": ["(drives tue)"], "rider": ["(needs tue)", "(needs thu)"]}])
    foretalk("generate", "lift", "--seed", 7, "--scenarios", "s.jsonl", "-o", "c.jsonl")
    assert json.loads(Path("c.jsonl").read_text()) == {
        "id": "lift-7-0",
        "domain": "lift",
        "goals": {
            "driver": {"facts": ["(drives tue)"], "vector": [0, 1, 0, 0]},
            "rider": {"facts": ["(needs tue)", "(needs thu)"], "vector": [0, 1, 0, 1]},
        },
        "turns": [
            {
                "role": "driver",
                "text": "Do you want a lift on Tuesday?",
                "act": {"name": "offer", "args": ["tue"]},
                "spans": [{"param": "d", "value": "tue", "start": 22, "end": 29}],
            },
            {
                "role": "rider",
                "text": "Yes, Tuesday is perfect.",
                "act": {"name": "take", "args": ["tue"]},
                "spans": [{"param": "d", "value": "tue", "start": 5, "end": 12}],
            },
        ],
        "outcome": "agreed",
        "feasible": True,
    }
    meta = json.loads(Path("c.jsonl.meta.json").read_text())
    assert (meta["format"], meta["dialogues"], meta["options"]["seed"]) == (1, 1, 7)
    assert meta["vectors"]["rider"] == ["(needs mon)", "(needs tue)", "(needs wed)", "(needs thu)"]
    assert meta["domain"]["files"]["domain.pddl"] == FILES["domain.pddl"]


def test_a_seed_gives_the_same_bytes_whatever_the_count_or_the_hash_seed(tmp_path):
    outputs = []
    for hash_seed, n in (("1", 700), ("2", 90)):
        path = tmp_path / f"{n}.jsonl"
        command = ("-m", "foretalk.cli", "generate", "campsite", "-n", n, "--plans", "--detours", 0.2, "-o", path)
        assert python(*command, env={**os.environ, "PYTHONHASHSEED": hash_seed}).returncode == 0
        outputs.append(path.read_bytes())
    assert outputs[0].startswith(outputs[1])
    assert outputs[1].count(b"\n") == 90


def test_seeds_do_not_overlap():
    first, second = (
        {str(dialogue["goals"]) for dialogue in corpus.dialogues("restaurant-large", 500, seed=seed)} for seed in (0, 1)
    )
    assert len(first) == 500
    assert not first & second


def test_pyperplan_writes_the_same_bytes(foretalk):
    for planner in ("batched", "pyperplan"):
        foretalk("generate", "restaurant", "-n", 80, "--planner", planner, "-o", planner)
    assert Path("batched").read_bytes() == Path("pyperplan").read_bytes()
    refusal = foretalk("generate", "rebooking", "--planner", "pyperplan", "-o", "x", ok=False)
    assert "pyperplan cannot plan with" in refusal.stderr


def test_generate_imports_neither_torch_nor_pandas(tmp_path):
    done = python("-X", "importtime", "-m", "foretalk.cli", "generate", "restaurant", "-o", tmp_path / "c.jsonl")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "numpy" in imported
    assert not imported & {"torch", "pandas", "matplotlib"}


@pytest.mark.parametrize(
    ("pool", "expected"),
    [
        ("{pick: 2}", dict.fromkeys(["1100", "1010", "1001", "0110", "0101", "0011"], 1 / 6)),
        ("{pick: [0, 1]}", {"0000": 0.5, **dict.fromkeys(["1000", "0100", "0010", "0001"], 0.125)}),
        ("{one-of: [[mon, thu], TUE, []]}", dict.fromkeys(["1001", "0100", "0000"], 1 / 3)),
        ("{chance: 1}", {"1111": 1}),
        ("{chance: 0}", {"0000": 1}),
    ],
)
def test_pools_draw_evenly(pool, expected):
    drawn = lift(("{pick: [1, 3]}", pool)).draw(5, range(20_000))[:4]
    counts = Counter("".join(map(str, row)) for row in drawn.T.astype(int).tolist())
    assert {key: count / 20_000 for key, count in counts.items()} == pytest.approx(expected, abs=0.012)


def test_facts_are_drawn_independently():
    rider = lift().draw(0, range(40_000))[4:]
    assert rider.mean(axis=1) == pytest.approx([0.4] * 4, abs=0.01)
    assert (rider[0] & rider[1]).mean() == pytest.approx(0.16, abs=0.01)
    assert (rider[0, 1:] & rider[0, :-1]).mean() == pytest.approx(0.16, abs=0.01)


def test_a_private_fact_in_init_always_holds_counts_as_picked_and_is_known_to_both():
    domain = lift(("(:init (open))", "(:init (open) (drives wed) (needs wed))"), ("{pick: [1, 3]}", "{pick: 2}"))
    for dialogue in corpus.dialogues(domain, 50):
        assert "(drives wed)" in dialogue["goals"]["driver"]["facts"]
        assert sum(dialogue["goals"]["driver"]["vector"]) == 2
    assert corpus.explain(domain).steps[0].knows == ["(needs wed)"]


def test_ties_are_broken_evenly():
    first = Counter(acts(dialogue)[0] for dialogue in corpus.dialogues(lift(("[1, 3]", "4")), 8000))
    assert list(first.values()) == pytest.approx([2000] * 4, abs=130)


def test_a_role_may_have_no_private_facts():
    domain = lift(
        ("    private:\n      drives: {pick: [1, 3]}\n", ""), (" (drives ?d))\n    :effect", ")\n    :effect")
    )
    assert next(corpus.dialogues(domain, 1))["goals"]["driver"] == {"facts": [], "vector": []}


def test_detours_are_labelled_and_keep_the_deal():
    plain, wandering = (list(corpus.dialogues("restaurant-large", 400, detours=each)) for each in (0, 0.5))
    assert [each["outcome"] for each in plain] == [each["outcome"] for each in wandering]
    assert sum(len(each["turns"]) for each in wandering) > sum(len(each["turns"]) for each in plain)
    for one, other in zip(plain, wandering, strict=True):
        assert (one == other) == (not any(turn.get("detour") for turn in other["turns"]))


def test_splits_share_no_scenario_and_lose_no_dialogue(foretalk):
    foretalk("generate", "restaurant", "-n", 4000, "-o", "all.jsonl")
    goals = {}
    for seed in (1, 0):
        foretalk(
            "generate", "restaurant", "-n", 4000, "--seed", seed, "--split", "80/10/10", "-o", "c.jsonl", "--force"
        )
        parts = {part: list(corpus.read(f"c.{part}.jsonl")) for part in ("train", "validation", "test")}
        for part, dialogues in parts.items():
            assert all(goals.setdefault(str(dialogue["goals"]), part) == part for dialogue in dialogues)
    assert [len(each) for each in parts.values()] == pytest.approx([3200, 400, 400], abs=90)
    joined = sorted((each for part in parts.values() for each in part), key=lambda each: int(each["id"].split("-")[-1]))
    assert joined == list(corpus.read("all.jsonl"))
    foretalk("verify", "c.test.jsonl")


def test_a_corpus_can_supply_the_scenarios(foretalk):
    foretalk("generate", "restaurant", "-n", 30, "-o", "a.jsonl")
    foretalk("generate", "restaurant", "--scenarios", "a.jsonl", "--seed", 9, "-o", "b.jsonl")
    assert [each["goals"] for each in corpus.read("a.jsonl")] == [each["goals"] for each in corpus.read("b.jsonl")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"driver": ["(drives tues)"], "rider": []}, "did you mean '(drives tue)'"),
        ({"driver": ["(needs tue)"], "rider": []}, "not a private fact of 'driver'"),
        ({"driver": []}, "no facts are given for 'rider'"),
        ({"driver": [], "raider": []}, "did you mean 'rider'"),
        ({"driver": {"vector": [1]}, "rider": []}, "must be 4 zeros and ones"),
        ({"driver": {"facts": [], "vector": [1, 0, 0, 0]}, "rider": []}, "disagree"),
        ([1], "should be an object"),
    ],
)
def test_a_bad_scenario_is_named_with_its_line(tmp_path, line, message):
    path = write_lines(tmp_path / "s.jsonl", [{"Driver": "DRIVES  Mon", "rider": []}, line])
    with pytest.raises(ForetalkError, match=r"s\.jsonl:2: ") as caught:
        corpus.dialogues(lift(), scenarios=path)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["restaurnt", "-o", "new"], "did you mean 'restaurant'"),
        (["restaurant", "-o", "old"], "old: already exists; add --force"),
        (["restaurant", "-o", "nowhere/new"], "there is no folder nowhere"),
        (["restaurant", "-o", "old/new", "--force"], "there is no folder old"),
        (["restaurant", "-o", ".", "--force"], "is a folder"),
        (["restaurant", "-o", "pipe", "--force"], "not a plain file"),
        (["restaurant", "-o", "old", "--force", "-n", 0], "'-n'"),
        (["restaurant", "-o", "old", "--force", "--seed", -1], "'--seed'"),
        (["restaurant", "-o", "old", "--force", "--seed", 2**70], "the seed must be"),
        (["restaurant", "-o", "old", "--force", "--detours", "nan"], "detour"),
        (["restaurant", "-o", "old", "--force", "--split", "80/30/10"], "add up to 100"),
        (["restaurant", "-o", "old", "--force", "--scenarios", "none"], "none: no such file"),
        (["old", "-o", "new"], "a domain is a folder"),
    ],
)
def test_bad_arguments_get_a_clear_error_and_harm_nothing(foretalk, tmp_path, arguments, message):
    Path("old").write_text("precious")
    os.mkfifo("pipe")
    assert message in foretalk("generate", *arguments, ok=False).stderr
    assert sorted(os.listdir()) == ["old", "pipe"]
    assert Path("old").read_text() == "precious"


def test_a_write_that_fails_half_way_leaves_the_old_corpus(foretalk, tmp_path):
    foretalk("generate", "restaurant", "-n", 5, "-o", "c.jsonl")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = python(
        *("-m", "foretalk.cli", "generate", "restaurant", "-n", 5000, "-o", "c.jsonl", "--force"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000)),
    )
    assert done.returncode == 1
    assert done.stderr.startswith("Error: c.jsonl: cannot be written: File too large; 256 of 5,000 dialogues are kept")
    assert "--resume" in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
    foretalk("generate", "restaurant", "-n", 5000, "-o", "c.jsonl", "--resume")
    foretalk("generate", "restaurant", "-n", 5000, "-o", "whole.jsonl")
    assert Path("c.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_a_file_that_appears_during_a_run_is_not_replaced(tmp_path):
    path = tmp_path / "c.jsonl"
    with pytest.raises(ForetalkError, match="already exists"), new_files([path], force=False) as (file,):
        file.write(b"ours")
        path.write_text("theirs")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["theirs"]
