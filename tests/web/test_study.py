"""The human evaluation, through HTTP."""

import json
import random
import re
import shutil
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from samples import lift

from foretalk.agents import PlannerAgent, RandomAgent
from foretalk.corpus.description import stored_domain
from foretalk.corpus.division import goal_numbers
from foretalk.domains import load_domain
from foretalk.domains.bargain.division import SELECTION, format_split
from foretalk.domains.folders import bundled_tasks
from foretalk.planner import ForetalkError
from foretalk.web import Study, partners, read_ratings
from foretalk.web.store import Store

STORED = Path(__file__).parent.parent / "fixtures" / "format-1" / "ratings.sqlite"
MARKUP = '<script>alert(1)</script> "é" & 😀'


class Scripted:
    """Answers the trial dialogue, and then as `later` does."""

    def __init__(self, later, trial="Yes, please."):
        self.later, self.trial, self.first = later, trial, None

    def reply(self, view):
        self.first = self.first or view.dialogue_id
        return self.trial if view.dialogue_id == self.first else self.later(view)


@pytest.mark.parametrize("role", ["customer", "server"])
def test_a_series_is_played_rated_and_exported(study, file, foretalk, role, exported):
    visitor = study("restaurant", ["planner", "random"], n=4, role=role)()
    assert "4 short conversations" in visitor.get()
    page, shown = visitor.join(), []
    for position in range(1, 5):
        assert f"Conversation {position} of 4" in page
        page = visitor.finish(page)
        shown.append((page.goal, page.messages, "You made a deal" in page))
        page = visitor.send(page, "/rate", rating=position, comment=f" so\n{position} ")
    assert "Thank you" in page

    domain, dialogues = load_domain("restaurant"), exported()
    for position, (dialogue, seen) in enumerate(zip(dialogues, shown, strict=True), 1):
        goal = domain.goal_text(domain.role_number(role), dialogue["goals"][role]).splitlines()
        assert seen == (goal, [turn["text"] for turn in dialogue["turns"]], dialogue["outcome"] == "agreed")
        assert (dialogue["human"]["rating"], dialogue["human"]["comment"]) == (position, f"so {position}")
    for name, found in json.loads(foretalk("ratings", file, "--json").stdout)["agents"].items():
        own = [each for each in dialogues if each["human"]["agent"] == name]
        assert found["dialogues"] == len(own) == 2
        assert found["claimed"] == sum(each["outcome"] == "agreed" for each in own) / 2
        assert found["turns"] == sum(len(each["turns"]) for each in own) / 2
        assert found["rating"] == sum(each["human"]["rating"] for each in own) / 2
    assert "% Achieved" in foretalk("ratings", file).stdout


def test_twenty_people_at_once_do_not_mix(study, file, exported):
    visit, together = study("restaurant", ["planner", "random"], n=2), threading.Barrier(20)

    def play(person):
        visitor, seen = visit(), []
        together.wait(60)
        page = visitor.join()
        for _ in range(2):
            page = visitor.finish(visitor.say(page, f"I am person {person}."))
            seen.append((page.goal, page.messages))
            page = visitor.send(page, "/rate", rating=person % 5 + 1, comment=f"by {person}")
        assert set(re.findall(r"I am person (\d+)", "".join(visitor.seen))) == {str(person)}
        return seen

    with ThreadPoolExecutor(20) as pool:
        seen = list(pool.map(play, range(20)))
    domain, dialogues = load_domain("restaurant"), exported()
    assert len(dialogues) == 40
    for person in range(20):
        own = [each for each in dialogues if each["human"]["comment"] == f"by {person}"]
        assert len({each["human"]["participant"] for each in own}) == 1
        assert {each["human"]["rating"] for each in own} == {person % 5 + 1}
        assert sorted(each["human"]["agent"] for each in own) == ["planner", "random"]
        goals = [domain.goal_text(0, each["goals"]["customer"]).splitlines() for each in own]
        assert seen[person] == list(zip(goals, [[turn["text"] for turn in each["turns"]] for each in own], strict=True))


def test_agents_are_balanced_among_people_who_stop_early(file):
    with closing(Study(lift(), dict.fromkeys("abc", RandomAgent), file)) as study:
        agents = [study.sitting(study.participant(study.join())).row.agent for _ in range(60)]
    assert Counter(agents) == {"a": 20, "b": 20, "c": 20}
    assert len({tuple(agents[start : start + 3]) for start in range(0, 60, 3)}) > 1


def test_no_response_tells_the_agents_name_goal_or_fault(study, file, caplog, exported):
    replies = iter(["mumble-mumble", "Yes, please."])

    def later(view):
        return next(replies, None) or open("/no/such/secret-path")

    domain = lift(("needs: {chance: 0.4}", "needs: {chance: 0}"))
    visitor = study(domain, {"secret-name": Scripted(later)}, n=2)()
    page = visitor.finish(visitor.join())
    assert "You made a deal." in page
    page = visitor.finish(visitor.send(page, "/rate", rating=3))
    assert "Your partner could not answer" in page
    assert 'name="rating"' not in page
    visitor.send(page, "/rate")
    assert {visitor.get(path).status for path in ("/dialogues/1", "/plots", "/ratings.sqlite", "/static/")} <= {
        403,
        404,
    }

    assert [each["outcome"] for each in exported()] == ["invalid", "error"]
    assert "secret-path" in caplog.text
    with closing(Store(file)) as store:
        seed = str(store.seed)
    for secret in ("secret", "mumble", "needs", "invalid", "violat", "feasible", "FileNotFound", seed):
        assert secret not in "".join(visitor.seen)
    assert seed not in "".join(path.read_text() for path in file.parent.glob("people.*"))
    assert file.stat().st_mode & 0o077 == 0


def test_a_fast_agent_is_held_to_the_pace_of_a_slow_one(study):
    class Slow(RandomAgent):
        def reply(self, view):
            time.sleep(0.2)
            return super().reply(view)

    visitor = study(lift(), {"slow": Slow, "fast": RandomAgent}, role="rider", n=2)()
    for path in ("/join", "/rate"):
        began, page = time.monotonic(), visitor.post(path, step="1.0", rating=1)
        while not page.messages:  # As a second tab would look.
            time.sleep(0.02)
            page = visitor.get()
        assert time.monotonic() - began >= 0.2
        visitor.send(page, "/leave")


def test_waits_have_one_distribution_whoever_speaks():
    rng, times = random.Random(0), {"steady": [2.0] * 20, "uneven": [1.0] * 10 + [5.0] * 10}
    pace = partners.Pace(dict.fromkeys(times, 0.0))
    for name, seconds in times.items():
        for each in seconds:
            pace.note(name, each)
    for name, seconds in times.items():
        waits = Counter(pace.wait(name, rng.choice(seconds)) for _ in range(2000))
        assert waits.keys() == {2.0, 5.0}
        assert 850 < waits[5.0] < 1150


def test_a_restart_keeps_the_dialogue_and_asks_again_for_a_lost_reply(study, file, exported):
    asked, release = threading.Event(), threading.Event()
    visitor = study(lift(), {"a": Scripted(lambda view: asked.set() or release.wait(30))})()
    page = visitor.send(visitor.join(), "/say", text="Blorp.")
    assert "2 tries left" in page
    offer = page.examples[0]
    assert visitor.post("/say", step="1.1", text=offer).phase == "wait"
    assert asked.wait(30)
    assert read_ratings(file).agents["a"].unfinished == 1

    visitor.url = study(lift(), {"a": PlannerAgent})().url
    release.set()
    after = visitor.settle(visitor.get())
    assert (after.goal, after.messages[:2], len(after.messages)) == (page.goal, ["Blorp.", offer], 3)
    visitor.finish(after)
    assert exported()[0]["human"]["rating"] is None


def test_a_return_code_finds_the_same_place(study):
    visit = study(lift(), ["planner"])
    first, second = visit(), visit()
    first.send(first.join(), "/say", text=MARKUP)
    (code,) = first.get("/pause").all('class="code">(.*?)<')
    assert "I have a return code" in first.post("/sign-out")
    assert first.post("/say", step="1.1", text="Hello").status == 403
    assert second.post("/return", code=code[:-1]).status == 403
    page = second.post("/return", code=f" {code.lower().replace('-', ' ')}\n")
    assert page.messages == [MARKUP]
    assert "<script>alert" not in page


def test_repeated_or_bad_forms_change_nothing(study, file, exported):
    visitor = study(lift(), ["planner"])()
    start = visitor.join()
    for _ in range(2):
        page = visitor.send(start, "/say", text="Blorp.")
    assert visitor.send(page, "/say", text=" \0 ").status == 400
    assert visitor.send(page, "/say", text="x" * 501).status == 413
    assert visitor.send(page, "/say", text="x" * 20_000).status == 413
    assert visitor.get("/say", b"step=1.1&text=%ff").status == 400
    assert visitor.send(page, "/rate", rating=5).messages == visitor.post("/join").messages == ["Blorp."]
    page = visitor.finish(page)
    for rating in ("", 0, 6, "2.5", "²"):
        assert visitor.send(page, "/rate", rating=rating).status == 400
    for rating in (2, 5):
        assert "Conversation 2 of" in visitor.send(page, "/rate", rating=rating)
    assert [each["human"]["rating"] for each in exported()] == [2]


def test_leaving_and_unclear_turns_count_as_no_deal(study, file, exported):
    visitor = study(lift(), ["planner"])()
    page = visitor.send(visitor.join(), "/leave")
    assert "You left" in page
    page = visitor.send(page, "/rate")
    for _ in range(3):
        page = visitor.send(page, "/say", text="Blorp.")
    assert "were not understood" in page
    found = read_ratings(file).agents["planner"]
    assert (found.outcomes, found.left, found.estimates["claimed"].value) == ({"error": 1, "unclear": 1}, 1, 0)
    assert len(exported()) == 2


def test_a_failing_understanding_costs_no_turn_and_keeps_its_cause(study):
    class Flaky:
        name, down = "flaky", False

        def read(self, heard):
            if self.down:
                raise ForetalkError("secret-server does not answer")
            return [None] * len(heard)

    visitor = study(lift(), ["planner"], understanding=(understanding := Flaky()))()
    start = visitor.join()
    understanding.down = True
    refused = visitor.send(start, "/say", text="Hello")
    assert (refused.status, "secret" in refused, visitor.get().messages) == (503, False, [])


@pytest.mark.parametrize(
    ("books", "outcome", "ending"),
    [
        ("all", "agreed", "You made a deal, worth"),
        ("none", "invalid", "did not add up"),
        (None, "disagreed", "no deal"),
    ],
)
@pytest.mark.parametrize("ender", ["person", "agent"])
def test_object_division(study, file, books, outcome, ending, ender, exported):
    def later(view):
        if view.history[-1].text == SELECTION:
            return format_split((0, *goal_numbers(view.goal.vector)[0][1:]))
        return SELECTION if ender == "agent" else "take the books"

    def start():
        return study("dealornodeal", {"a": Scripted(later)})()

    visitor = start()
    page = visitor.send(visitor.join(), "/say", text=MARKUP)
    page = page if ender == "agent" else visitor.send(page, "/pick", act="select")
    visitor.url = start().url
    page = visitor.get()
    assert page.phase == "state"
    count = page.all(r'name="books" value="(\d)"')[-1]
    assert visitor.send(page, "/pick", act="take", books=int(count) + 1, hats=0, balls=0).status == 400
    fields = {"books": count if books == "all" else 0, "hats": 0, "balls": 0}
    assert ending in visitor.send(page, "/pick", act="take" if books else "no-deal", **fields)
    assert "book=0" not in "".join(visitor.seen)

    (dialogue,) = exported()
    value = goal_numbers(dialogue["goals"]["first"]["vector"])[1][0]
    assert (dialogue["outcome"], dialogue["turns"][0]["text"]) == (outcome, MARKUP)
    estimates = read_ratings(file).agents["a"].estimates
    assert estimates["score.person"].value == (int(count) * value if outcome == "agreed" else 0)
    assert estimates["turns"].value == len(dialogue["turns"]) - 1


def test_a_file_holds_one_study(file):
    Study(lift(), ["planner", "random"], file).close()
    Study(lift(), ["random", "planner"], file, n=7).close()
    before, both = file.read_bytes(), ["planner", "random"]
    for domain, agents, settings, problem in (
        ("restaurant", both, {}, "the domain 'lift'"),
        (lift(("0.4", "0.5")), both, {}, "other files"),
        (lift(), ["planner"], {}, "the agents planner, random"),
        (lift(), both, {"role": "rider"}, "people as driver"),
        (lift(), both, {"max_turns": 9}, "a turn limit of 40"),
        (lift(), both * 2, {}, "given twice"),
    ):
        with pytest.raises(ForetalkError, match=problem):
            Study(domain, agents, file, **settings)
    assert file.read_bytes() == before
    with pytest.raises(ForetalkError, match="broken failed in a trial dialogue"):
        Study(lift(), {"broken": Scripted(None, trial=7)}, new := file.with_name("new.sqlite"))
    assert not new.exists()


def test_other_files_are_refused_and_left_whole(foretalk, tmp_path):
    Path("notes.txt").write_text("my notes " * 50)
    Path("cut.sqlite").write_bytes(STORED.read_bytes()[:5000])
    shutil.copy(STORED, "later.sqlite")
    for name, statement in (("other.sqlite", "CREATE TABLE t (x)"), ("later.sqlite", "PRAGMA user_version = 2")):
        with closing(sqlite3.connect(name)) as connection:
            connection.execute(statement)
    problems = {
        "notes.txt": "not a database",
        "cut.sqlite": "malformed",
        "other.sqlite": "not a ratings file",
        "later.sqlite": "upgrade Foretalk",
    }
    for name, problem in problems.items():
        before = Path(name).read_bytes()
        assert problem in foretalk("ratings", name, ok=False).stderr
        with pytest.raises(ForetalkError, match=problem):
            Study(lift(), ["planner"], name)
        assert Path(name).read_bytes() == before
    assert "no such file" in foretalk("ratings", "none.sqlite", ok=False).stderr
    shutil.copy(STORED, "own.sqlite")
    assert "itself" in foretalk("ratings", "own.sqlite", "-o", "own.sqlite", "--force", ok=False).stderr
    assert "--force" in foretalk("ratings", "own.sqlite", "-o", "notes.txt", ok=False).stderr


def play_a_script(visitor):
    """Two rated dialogues, one that was left, and one that stops half-way."""
    page = visitor.join()
    for rating, comment in ((5, MARKUP), (2, "")):
        page = visitor.send(visitor.finish(page), "/rate", rating=rating, comment=comment)
    visitor.send(visitor.send(visitor.send(page, "/leave"), "/rate"), "/say", text="Blorp.")


@pytest.mark.parametrize("stored", [False, True])
def test_a_file_of_format_1_opens_whole(study, file, stored, exported):
    """The stored file is what the other case wrote when the format was new. It must never be made again."""
    if stored:
        shutil.copy(STORED, file)
    else:
        play_a_script(study(lift(), ["planner", "random"])())
    dialogues, agents = exported(), read_ratings(file).agents.values()
    assert [(each["human"]["rating"], each["human"]["comment"]) for each in dialogues] == [
        (5, MARKUP),
        (2, ""),
        (None, ""),
    ]
    assert [sum(getattr(each, count) for each in agents) for count in ("dialogues", "left", "unfinished")] == [3, 1, 1]

    with closing(Store(file)) as store:
        domain, reader = stored_domain(file, store.meta), store.meta["options"]["understanding"]
    with closing(Study(domain, ["planner", "random"], file)) as continued:
        row, episode = (sitting := continued.sitting(1)).row, sitting.episode
        assert (row.position, episode.unclear, episode.outcome) == (4, ("Eh?" if stored else "Blorp.",), None)
        drawn = domain.draw(store.seed, range(1, 4)).T.astype(int).tolist()
        assert drawn == [[bit for goal in each["goals"].values() for bit in goal["vector"]] for each in dialogues]
    with closing(Store(file)) as store:
        earlier = store.meta["options"].get("earlier_understandings")
    assert earlier == ([{"name": reader, "last_dialogue": 4}] if stored else None)
    assert exported() == dialogues


def test_a_study_of_a_bundled_domain_goes_on_with_the_files_that_it_began_with(file, tmp_path):
    shutil.copytree(bundled_tasks()["restaurant"], older := tmp_path / "older")
    with open(older / "domain.pddl", "a") as text:
        text.write("; As an earlier release had it.\n")
    Study(older, ["planner"], file).close()
    with closing(Study("restaurant", ["planner"], file)) as continued:
        assert continued.domain.hash == load_domain(older).hash != load_domain("restaurant").hash
