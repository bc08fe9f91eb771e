import hashlib
import io
import json
import random
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import orjson
import pytest
from babi_samples import KNOWLEDGE, dialogue_text, knowledge_text

from foretalk import corpus
from foretalk.corpus.datasets import downloads as datasets
from foretalk.corpus.datasets.babi_knowledge import (
    answer,
    completed,
    file_beside,
    knowledge_beside,
    read_knowledge,
    task_file,
)
from foretalk.planner import ForetalkError

SAMPLE = """\
1 <SILENCE>\tHello .
2 thai food\tapi_call thai R_location
3 bangkok R_cuisine thai
4 bangkok R_rating 7
5 <SILENCE>\tbangkok is nice
6 \t you are welcome

1 welsh\tapi_call welsh R_location
2 api_call no result
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "talk.txt").write_bytes(text.encode() if isinstance(text, str) else text)
        return list(corpus.read(tmp_path / "talk.txt"))

    return read


def test_the_record(read):
    first, second = read(SAMPLE)
    assert [(turn["role"], turn["text"], turn["act"]["name"]) for turn in first["turns"][4:]] == [
        ("user", "<SILENCE>", "wait"),
        ("system", "bangkok is nice", "say"),
        ("user", "", "wait"),
        ("system", "you are welcome", "say"),
    ]
    assert first["turns"][3]["act"] == {"name": "api_call", "args": ["thai", "R_location"]}
    assert [turn.get("results") for turn in first["turns"] if turn["role"] == "user"] == [
        None,
        None,
        ["bangkok R_cuisine thai", "bangkok R_rating 7"],
        None,
    ]
    assert (second["id"], second["outcome"], second["results"]) == ("talk-1", "unlabelled", ["api_call no result"])
    assert read(b"\n".join(map(orjson.dumps, (first, second)))) == [first, second]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "\ufeff\n \n" + text.replace("\n", "\n\n\t\r\n"),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: text.replace("\n", " \t\n").replace("R_rating ", "R_rating\t"),
        lambda text: text.replace("6 \t", "6\t"),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(read, change):
    assert read(change(SAMPLE)) == read(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 <SILENCE>", "<SILENCE>", ":1: .*begins with its number"),
        ("1 <SILENCE>", "2 <SILENCE>", ":1: .*numbered 2; expected 1$"),
        ("2 thai food\t", "2 thai food ", ":2: expected a turn"),
        ("2 thai food\t", "2 thai\tfood\t", ":2: .*more than one tab"),
        ("3 bangkok R_cuisine", "3 bangkok serves", ":3: expected a turn"),
        ("R_rating 7", "R_rating", ":4: expected a turn"),
        ("5 <SILENCE>", "7 <SILENCE>", ":5: .*expected 5, or 1"),
        ("\tbangkok is nice", "\t", ":5: .*reply is missing"),
        ("1 welsh\tapi_call welsh R_location", "1 a R_b c", ":8: .*has no turn"),
        ("2 api_call no result", "two", ":9: .*begins with its number"),
    ],
)
def test_a_malformed_line_is_named(read, old, new, message):
    with pytest.raises(ForetalkError, match=r"talk\.txt" + message):
        read(SAMPLE.replace(old, new, 1))


def test_damage_gives_a_record_or_a_clear_error(read):
    rng, refused = random.Random(1), 0
    for _ in range(200):
        data = bytearray(dialogue_text(rng).encode())
        data[rng.randrange(len(data))] = rng.choice(b"\t\n\r\0 1\xff")
        try:
            assert all(each["turns"] for each in read(bytes(data)))
        except ForetalkError as error:
            refused += 1
            assert "talk.txt:" in str(error)
    assert 50 < refused < 200


def test_show_and_stats(foretalk, read):
    read(SAMPLE)
    shown = foretalk("show", "talk.txt").stdout
    assert "[bangkok: thai, 7]" in shown and "[api_call no result]" in shown and "feasible" not in shown
    found = json.loads(foretalk("stats", "talk.txt", "--json").stdout)
    assert (found["dialogues"], found["turns_per_dialogue"], found["acts"]["api_call"]) == (2, 5, 2)


def test_reading_a_knowledge_base(tmp_path):
    path = tmp_path / "kb.txt"
    for text in (knowledge_text(), "\ufeff" + knowledge_text("\t").replace("\n", "\r\n\r\n")):
        path.write_bytes(text.encode())
        assert read_knowledge(path) == KNOWLEDGE
    for text, message in (
        ("1 a R_b c\n1 a b\n", ":2: a line"),
        ("1 a R_b c\n1 a R_b d", ":2: a already"),
        ("", "no f"),
    ):
        path.write_text(text)
        with pytest.raises(ForetalkError, match=message):
            read_knowledge(path)


def test_api_calls():
    assert {line.split()[0] for line in answer(KNOWLEDGE, ["Red", "oslo"])} == {f"inn_red_oslo_{x}" for x in "abc"}
    assert len(answer(KNOWLEDGE, ["R_colour", "oslo"])) == 12 * 3
    assert answer(KNOWLEDGE, ["pink", "oslo"]) == ["api_call no result"]


def test_results_complete_a_knowledge_base_but_changing_facts_do_not(read):
    dialogues = read(SAMPLE + SAMPLE.replace("R_rating 7", "R_rating 2"))
    assert completed({"bangkok": {"R_phone": "1"}}, dialogues) == {"bangkok": {"R_cuisine": "thai", "R_phone": "1"}}


def test_files_beside(tmp_path):
    names = [task_file(task, split) for task in (5, 6) for split in ("trn", "dev")]
    for name in (*names, "dialog-babi-kb-all.txt"):
        (tmp_path / name).touch()
    assert file_beside(tmp_path / names[0], "dev").name == names[1]
    assert knowledge_beside(tmp_path / names[0]).name == "dialog-babi-kb-all.txt"
    assert knowledge_beside(tmp_path / names[2]) is None
    (tmp_path / task_file(6, "kb")).touch()
    assert knowledge_beside(tmp_path / names[2]).name == "dialog-babi-task6-dstc2-kb.txt"


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Writes the archive of the data set `tiny`, on a loopback server."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    hashes = {name: hashlib.sha256(name.encode()).hexdigest() for name in ("a.txt", "b.txt")}
    tiny = datasets.Dataset("Tiny", "CC0", f"http://127.0.0.1:{server.server_port}/all.tgz", hashes, archive=True)
    monkeypatch.setattr(datasets, "DATASETS", {"tiny": tiny})
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("FORETALK_DATA", str(tmp_path / "sets"))

    def write(members):
        with tarfile.open(tmp_path / "all.tgz", "w:gz") as tar:
            for name, text in members.items():
                member = tarfile.TarInfo(name)
                member.size = len(text)
                tar.addfile(member, io.BytesIO(text.encode()))
        return tmp_path / "all.tgz"

    yield write
    server.shutdown()
    server.server_close()


def test_an_archive_s_members_are_found_by_name(archive, foretalk, tmp_path):
    path = archive({"deep/er/a.txt": "a.txt"})
    assert "holds no b.txt" in foretalk("data", "tiny", ok=False).stderr
    path.write_bytes(path.read_bytes()[:40])
    assert "cannot be unpacked" in foretalk("data", "tiny", ok=False).stderr
    archive({"a.txt": "wrong", "b.txt": "b.txt"})
    assert "SHA-256" in foretalk("data", "tiny", ok=False).stderr
    assert not (tmp_path / "sets").exists()
    archive({"deep/er/a.txt": "a.txt", "b.txt": "b.txt", "other.txt": "x"})
    foretalk("data", "tiny")
    assert {each.name: each.read_text() for each in (tmp_path / "sets/tiny").iterdir()} == {
        x: x for x in ("a.txt", "b.txt")
    }


def test_the_published_files(public_data):
    folder = public_data / "dialog-babi"
    for name, digest in datasets.DATASETS["dialog-babi"].files.items():
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest
    dialogues = list(corpus.read(folder / task_file(6, "trn")))
    assert (len(dialogues), sum(len(each["turns"]) for each in dialogues)) == (1618, 2 * 14404)
    assert len(read_knowledge(folder / task_file(6, "kb"))) == 113
    first = next(corpus.read(folder / task_file(5, "trn")))["turns"]
    call, results = next((first[at - 1], turn["results"]) for at, turn in enumerate(first) if "results" in turn)
    assert sorted(answer(read_knowledge(folder / "dialog-babi-kb-all.txt"), call["act"]["args"])) == sorted(results)
