"""Deal or No Deal: the reader, the download, and object division in self-play."""

import gc
import hashlib
import json
import threading
import types
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import compress

import pytest
from click.testing import CliRunner

from foretalk import agents, corpus
from foretalk.cli import foretalk
from foretalk.corpus import Division
from foretalk.corpus.datasets import downloads as datasets
from foretalk.corpus.datasets.dealornodeal import (
    FACTS,
    NO_DEAL,
    SELECTION,
    format_split,
    parse_split,
    read_dealornodeal,
)
from foretalk.corpus.division import goal_numbers, goal_vector
from foretalk.corpus.scenarios import read_scenarios
from foretalk.domains.bargain.division import Scenario, all_scenarios, possible_splits, rest, worth
from foretalk.planner import Act, ForetalkError
from foretalk.simulator import Goal
from foretalk.simulator.intervals import share

SAY = {"name": "say", "args": []}
FIRST, SECOND = "1 4 2 0 3 2", "1 0 2 2 3 2"


def line(mine, talk, output, theirs):
    return (
        f"<input> {mine} </input> <dialogue> {talk} </dialogue> <output> {output} </output> "
        f"<partner_input> {theirs} </partner_input>"
    )


OURS, THEIRS = "item0=1 item1=0 item2=1", "item0=0 item1=2 item2=2"
OPENER = line(FIRST, "YOU: book < ball <eos> THEM: ok <eos> YOU: <selection>", f"{OURS} {THEIRS}", SECOND)
ANSWERER = line(SECOND, "THEM: book < ball <eos> YOU: ok <eos> THEM: <selection>", f"{THEIRS} {OURS}", FIRST)


def no_deal(marker):
    return line(SECOND, "THEM: all mine <eos> YOU: <selection>", " ".join([marker] * 6), FIRST)


def write(folder, *lines):
    path = folder / "sample.txt"
    path.write_text("".join(f"{each}\n" for each in lines))
    return path


def run(*arguments):
    return CliRunner().invoke(foretalk, list(map(str, arguments)))


def test_two_views_become_one_record(tmp_path):
    (record,) = read_dealornodeal(write(tmp_path, ANSWERER, OPENER))
    turns = [(turn["role"], turn["text"]) for turn in record["turns"]]
    assert turns == [("first", "book < ball"), ("second", "ok"), ("first", SELECTION)]
    assert record["splits"] == {"first": [1, 0, 1], "second": [0, 2, 2]}
    assert record["scores"] == {"first": 6, "second": 8}
    assert (record["outcome"], record["views"]) == ("agreed", ["first", "second"])
    goal = record["goals"]["first"]
    assert [position for position, bit in enumerate(goal["vector"]) if bit] == [0, 5, 10, 16, 23, 36]
    assert goal["facts"][2:4] == ["(count ball 3)", "(value book 4)"]
    assert len(goal["vector"]) == len(FACTS) == 45


def test_spacing_does_not_keep_views_apart(tmp_path):
    (record,) = read_dealornodeal(write(tmp_path, OPENER.replace(" ", " \t"), ANSWERER))
    assert record["turns"][0]["text"] == "book < ball"


def test_only_opposite_views_merge(tmp_path):
    records = read_dealornodeal(write(tmp_path, OPENER, OPENER, ANSWERER, ANSWERER))
    assert [record["views"] for record in records] == [["first"], ["first", "second"], ["second"]]


def test_endings_without_a_deal(tmp_path):
    records = list(read_dealornodeal(write(tmp_path, *map(no_deal, ("<disagree>", "<no_agreement>", "<disconnect>")))))
    assert [record["outcome"] for record in records] == ["invalid", "disagreed", "error"]
    assert records[0]["splits"] == {"first": None, "second": None}
    assert records[0]["scores"] == {"first": 0, "second": 0}


def test_bom_crlf_and_blank_lines_change_nothing(tmp_path):
    path = write(tmp_path, OPENER, ANSWERER, no_deal("<disagree>"))
    plain = list(read_dealornodeal(path))
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b" \r\n\r\n"))
    assert list(read_dealornodeal(path)) == list(corpus.read(path)) == plain


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</partner_input>", "", "expected <partner_input>"),
        ("</partner_input>", "</partner_input> more", "text follows"),
        ("</partner_input>", "</partner_input>\r<input>", "carriage return"),
        (FIRST, "1 4 2 0 3", "a count and a value"),
        (FIRST, "1 11 2 0 3 2", "book's value must be from 0 to 10"),
        (FIRST, "1 4 2 0 5 2", "ball's count must be from 1 to 4"),
        (FIRST, "2 4 2 0 3 2", "counts differ"),
        ("THEM: ok", "YOU: ok", "turn 2 must be 'THEM:'"),
        ("THEM: ok", "THEM:", "turn 2"),
        ("<selection>", "bye", "the last turn"),
        ("item2=2", "item2=1", "do not add up"),
        ("item2=2", "<disagree>", "<output> must hold"),
    ],
)
def test_malformed_lines_are_placed(tmp_path, old, new, cause):
    with pytest.raises(ForetalkError, match=rf"sample\.txt:3: .*{cause}"):
        list(read_dealornodeal(write(tmp_path, OPENER, "", OPENER.replace(old, new))))


def test_stats_and_show_take_the_file(tmp_path):
    path = write(tmp_path, OPENER, ANSWERER, no_deal("<disagree>"))
    found = json.loads(run("stats", path, "--json").stdout)
    assert [found[key] for key in ("dialogues", "agreed", "deal_score", "pareto")] == [2, 0.5, 7, 1]
    shown = run("show", path).stdout
    assert "second takes 0, 2, 2; score 8" in shown
    assert "not understood" not in shown


def test_statements():
    assert format_split([1, 0, 2]) == "book=1 hat=0 ball=2"
    assert parse_split("book=1 hat=0 ball=2") == parse_split(" Books = 1, hats=0,  ball=2\n") == (1, 0, 2)
    for text in (NO_DEAL, "", "book=1 hat=0", "book=-1 hat=0 ball=2", "not book=1 hat=0 ball=2"):
        assert parse_split(text) is None


def test_best_scores_are_those_that_nothing_dominates():
    task = Division()
    for counts, (first, second) in all_scenarios()[::37]:
        scores = {(worth(split, first), worth(rest(counts, split), second)) for split in possible_splits(counts)}
        vectors = {"first": goal_vector(counts, first), "second": goal_vector(counts, second)}
        goals = {role: {"facts": list(compress(FACTS, each)), "vector": each} for role, each in vectors.items()}
        beaten = {(a, b) for a, b in scores for c, d in scores if c >= a and d >= b and (c, d) != (a, b)}
        assert task.frontier(goals) == sorted(scores - beaten)


class Scripted:
    """Gives these replies in order, in one dialogue."""

    def __init__(self, *replies):
        self.replies = iter(replies)
        self.views = []

    def reply(self, view):
        self.views.append(view)
        return next(self.replies)


@pytest.fixture
def play(tmp_path):
    scenarios = write(tmp_path, FIRST, SECOND)
    return lambda first, second, **options: agents.selfplay(
        "dealornodeal", first, second, scenarios=scenarios, **options
    )


@pytest.mark.parametrize(
    ("first", "second", "outcome", "scores", "pareto"),
    [
        ("book=1 hat=0 ball=1", "book=0 hat=2 ball=2", "agreed", (6, 8), 1),
        ("book=0 hat=2 ball=1", "book=1 hat=0 ball=2", "agreed", (2, 4), 0),
        ("book=0 hat=0 ball=0", "book=1 hat=2 ball=3", "agreed", (0, 10), 0),
        ("book=1 hat=0 ball=2", "book=0 hat=2 ball=2", "invalid", (0, 0), None),
        ("book=1 hat=0 ball=0", "book=0 hat=2 ball=2", "invalid", (0, 0), None),
        ("book=9 hat=0 ball=1", "book=0 hat=2 ball=2", "invalid", (0, 0), None),
        (NO_DEAL, "book=0 hat=2 ball=2", "disagreed", (0, 0), None),
        ("book=1 hat=0 ball=1", "No deal", "disagreed", (0, 0), None),
    ],
)
def test_a_deal_counts_only_if_the_splits_fit(play, first, second, outcome, scores, pareto):
    result = play(Scripted("hello", SELECTION, first), Scripted("hi", second))
    found, (record,) = result.to_json(), result.dialogues
    assert record["outcome"] == outcome
    assert (found["claimed"], found["valid"]) == (outcome != "disagreed", outcome == "agreed")
    assert found["score"] == record["scores"] == dict(zip(("first", "second"), scores, strict=True))
    assert (found["pareto"], found["turns"]) == (pareto, 2)
    assert found["violations"]["first"] == ("9" in first)
    assert [turn["text"] for turn in record["turns"]] == ["hello", "hi", SELECTION]


def test_neither_side_sees_the_others_statement(play):
    first, second = Scripted(SELECTION, "book=1 hat=0 ball=1"), Scripted("the hats", "book=0 hat=2 ball=2")
    result = play(first, second)
    assert [view.unclear for view in second.views] == [(), ("the hats",)]
    assert first.views[-1].unclear == ()
    assert [turn.text for turn in first.views[-1].history] == [SELECTION]
    assert first.views[-1].history == second.views[-1].history
    assert (result.valid, result.turns, result.to_json()["unclear"]) == (1, 0, {"first": 0, "second": 1})


def test_three_unclear_tries_end_a_dialogue(play):
    assert play(Scripted("", " \n", Act("take", ("1", "0", "1"))), Scripted()).outcomes["unclear"] == 1
    (record,) = play(Scripted(SELECTION), Scripted("", "mine", SELECTION)).dialogues
    assert (record["outcome"], len(record["turns"])) == ("unclear", 1)
    assert record["statements"] == {"first": [], "second": ["", "mine", SELECTION]}


def test_the_turn_limit_stops_talk_but_not_statements(play):
    assert play(Scripted("a"), Scripted("b"), max_turns=2).outcomes["timeout"] == 1
    assert play(Scripted("a", NO_DEAL), Scripted(SELECTION, NO_DEAL), max_turns=2).outcomes["disagreed"] == 1


def test_a_view_does_not_lead_to_the_partners_values(play):
    first = Scripted("hello", NO_DEAL)
    play(first, Scripted(SELECTION, NO_DEAL))
    reached, stack = {}, list(first.views)
    while stack:
        each = stack.pop()
        if id(each) not in reached and not isinstance(each, type | types.ModuleType):
            reached[id(each)] = each
            stack += (each.__closure__ or ()) if isinstance(each, types.FunctionType) else gc.get_referents(each)
    assert [goal_numbers(each.vector) for each in reached.values() if isinstance(each, Goal)] == [
        ((1, 2, 3), (4, 0, 2))
    ]
    assert not any(isinstance(each, Scenario) for each in reached.values())
    assert first.views[0].goal.text.splitlines()[1] == "There are 2 hats, worth 0 each to you."


def test_a_dialogue_depends_only_on_the_seed_and_its_number(monkeypatch):
    whole = agents.selfplay("dealornodeal", n=20, seed=3).dialogues
    monkeypatch.setattr("foretalk.simulator.runs.IN_STEP", 3)
    assert agents.selfplay("dealornodeal", n=10, seed=3).dialogues == whole[:10]
    other = agents.selfplay("dealornodeal", n=20, seed=4).dialogues
    assert [each["goals"] for each in other] != [each["goals"] for each in whole]


def test_pareto_is_a_share_of_valid_deals():
    result = agents.selfplay("dealornodeal", "random", "random", n=500, seed=1)
    optimal = int((result.columns["pareto"] == 1).sum())
    assert 0 < optimal < result.outcomes["agreed"] < result.outcomes["invalid"]
    assert result.estimates["pareto"] == share(optimal, result.outcomes["agreed"])


def test_transcripts_are_a_corpus_and_give_scenarios(tmp_path):
    path = tmp_path / "played.jsonl"
    played = agents.selfplay("dealornodeal", n=30, seed=1, output=path).dialogues
    assert list(corpus.read(path)) == played
    assert corpus.stats(path).dialogues == 30
    again = agents.selfplay("dealornodeal", seed=2, scenarios=path).dialogues
    facts = [[goal["facts"] for each in run for goal in each["goals"].values()] for run in (again, played)]
    assert facts[0] == facts[1]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ((), "holds no scenarios"),
        ((FIRST, SECOND, FIRST), ":3: the second side's line is missing"),
        ((FIRST, "2 0 2 2 3 2"), ":2: the two sides' counts differ"),
        (("books",), ":1: expected a count and a value"),
        (('{"id":"a","domain":"x","goals":{},"turns":[],"outcome":"agreed","feasible":true}',), "not a dialogue of"),
    ],
)
def test_bad_scenarios(tmp_path, lines, cause):
    with pytest.raises(ForetalkError, match=cause):
        read_scenarios(Division(), write(tmp_path, *lines))


def test_the_task_keeps_its_hash_and_its_scenarios():
    assert Division().hash == "75f2363040c5cd1f7fa9d19a2021a863997052abe736e1819879dca181d34341"
    goals = agents.selfplay("dealornodeal", n=3, seed=1).dialogues[2]["goals"]
    assert [goal_numbers(goal["vector"]) for goal in goals.values()] == [
        ((1, 1, 3), (10, 0, 0)),
        ((1, 1, 3), (1, 3, 2)),
    ]


def test_two_planners_state_the_split_that_they_agreed(tmp_path):
    corpus.generate("dealornodeal", tmp_path / "c.jsonl", 200, seed=1)
    assert corpus.verify(tmp_path / "c.jsonl").ok
    played = agents.selfplay("dealornodeal", "planner", "planner", n=200, seed=1, keep=200).dialogues
    for generated, refereed in zip(corpus.read(tmp_path / "c.jsonl"), played, strict=True):
        assert all(generated[key] == refereed[key] for key in ("goals", "outcome", "splits", "scores", "statements"))


def test_the_planner_understands_free_text(play):
    person = Scripted(
        "you can have the hats and all the balls , i just want the book", SELECTION, "book=1 hat=0 ball=0"
    )
    (record,) = play(person, "planner").dialogues
    assert (record["outcome"], record["scores"]) == ("agreed", {"first": 4, "second": 10})
    assert record["turns"][0] == {"role": "first", "text": person.views[1].history[0].text, "act": SAY, "spans": []}


def test_check_agent_wants_a_readable_statement():
    class Chatty:
        def reply(self, view):
            return "sounds good"

    agents.check_agent("random", "dealornodeal", n=5)
    with pytest.raises(agents.ContractError, match="never stated a readable split"):
        agents.check_agent(Chatty(), "dealornodeal")


def test_chat_asks_for_the_statement():
    typed, shown = iter(["hello", "/options", "nothing", NO_DEAL]), []
    record = agents.chat("dealornodeal", Scripted(SELECTION, NO_DEAL), read=lambda _: next(typed), write=shown.append)
    assert record["statements"]["first"] == ["nothing", NO_DEAL]
    for words in (
        "State what you yourself take",
        "  book=0 hat=0 ball=0\n",
        "Not understood",
        "second states 'no deal'",
    ):
        assert words in "\n".join(shown)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The files of a loopback server that stands in for the publisher of the data set `tiny`."""
    files = {"a.txt": b"one", "b.txt": b"two"}
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            data = files.get(self.path[1:])
            self.send_response(404 if data is None else 200)
            self.send_header("Content-Length", "3")
            self.end_headers()
            self.wfile.write(data or b"")

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    tiny = datasets.Dataset("Tiny", "CC0", f"http://127.0.0.1:{server.server_port}/", hashes)
    monkeypatch.setattr(datasets, "DATASETS", {"tiny": tiny})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("FORETALK_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("FORETALK_DATA", raising=False)
    yield files
    server.shutdown()
    server.server_close()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_download(served, tmp_path):
    with pytest.raises(ForetalkError, match="'foretalk data tiny'"):
        datasets.dataset_folder("tiny")
    assert "CC0\n  absent" in run("data").stdout
    assert "CC0" in run("data", "tiny").stdout
    folder = datasets.dataset_folder("tiny")
    assert (folder, contents(folder)) == (tmp_path / "cache/data/tiny", served)
    assert json.loads(run("data", "--json").stdout)["datasets"]["tiny"]["folder"] == str(folder)

    (folder / "b.txt").write_text("damaged")
    del served["a.txt"]
    assert run("data", "tiny").exit_code == 0
    assert contents(folder) == {"a.txt": b"one", "b.txt": b"two"}


@pytest.mark.parametrize(("data", "cause"), [(b"six", "SHA-256"), (b"t", "closed early"), (None, "Not Found")])
def test_a_bad_download_leaves_no_file(served, tmp_path, data, cause):
    served["b.txt"] = data
    with pytest.raises(ForetalkError, match=rf"b\.txt: .*{cause}"):
        datasets.fetch_dataset("tiny")
    assert contents(tmp_path / "cache/data/tiny") == {"a.txt": b"one"}
    assert datasets.find_dataset("tiny") is None


def test_copy_from_a_folder(served, tmp_path, monkeypatch):
    served.clear()
    monkeypatch.setenv("FORETALK_DATA", str(tmp_path / "sets"))
    (source := tmp_path / "tiny").mkdir()
    (source / "a.txt").write_text("one")
    assert "holds no b.txt" in run("data", "tiny", "--from", source).stderr
    (source / "b.txt").write_text("six")
    assert "SHA-256" in run("data", "tiny", "--from", source).stderr
    (source / "b.txt").write_text("two")
    assert run("data", "tiny", "--from", tmp_path).exit_code == 0
    assert datasets.dataset_folder("tiny") == tmp_path / "sets/tiny"


def test_the_public_data(public_data):
    folder = datasets.dataset_folder("dealornodeal")
    parts = [list(read_dealornodeal(folder / f"{name}.txt")) for name in ("train", "val", "test")]
    assert list(map(len, parts)) == [5211, 562, 545]
    records = [record for part in parts for record in part]
    outcomes = Counter(record["outcome"] for record in records)
    assert outcomes == {"agreed": 4765, "invalid": 926, "disagreed": 591, "error": 36}
    assert Counter(len(record["views"]) for record in records) == {2: 5916, 1: 402}


def test_the_public_scenarios_keep_the_rules(public_data):
    folder = datasets.dataset_folder("dealornodeal")
    scenarios = read_scenarios(Division(), folder / "selfplay.txt")
    assert len(scenarios) == 4086
    played = corpus.dialogues("dealornodeal", scenarios=folder / "selfplay.txt")
    sides = ([goal_numbers(goal["vector"]) for goal in each["goals"].values()] for each in played)
    assert {(first[0], (first[1], second[1])) for first, second in sides} < set(all_scenarios())
    assert len(all_scenarios()) == 5295
