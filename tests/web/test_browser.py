"""The pages in real Chromium."""

import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from samples import lift

from foretalk import corpus
from foretalk.agents import selfplay
from foretalk.web import blocks, corpus_app, partners, read_ratings, reader

pytest.importorskip("jinja2")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.slow

STUDY = ("restaurant", "--agent", "planner", "--agent", "random", "-n", 2)
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@contextmanager
def serving(*arguments, port=0, stop=signal.SIGINT):
    command = [sys.executable, "-m", "foretalk.cli", "serve", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(stop)
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)


@contextmanager
def watched(browser, **settings):
    """A page that must raise no script error, break no rule of its policy, and ask nothing of another host."""
    with browser.new_context(**settings) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        yield page
        assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def send(page):
    """Press Enter, and wait for the answer."""
    sent = page.locator("#log .own").count()
    press(page, "Enter")
    expect(page.locator("#log .own")).to_have_count(sent + 1)
    expect(page.locator("#talk")).not_to_have_attribute("data-phase", "wait")


def start(page, visit):
    page.goto(visit().url)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#talk")).to_have_attribute("data-phase", "speak")


def write(page, text):
    page.get_by_label("Your message").fill(text)
    press(page, "Enter")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_dialogue_is_played_by_keyboard_and_found_after_a_restart(browser, foretalk):
    with watched(browser) as page:
        with serving(*STUDY, stop=signal.SIGKILL) as url:
            page.goto(url)
            expect(page.get_by_role("button", name="Start")).to_be_focused()
            press(page, "Enter")
            expect(page.get_by_label("Your message")).to_be_focused()
            goal = page.inner_text("#brief")
            time, party = re.search(r"table at (.*)\.\s+Your party has (\w+)", goal).groups()
            page.keyboard.type(opening := f"hi, we'd like to book a table for {party} people at {time} please")
            send(page)
            expect(page.get_by_label("Your message")).to_have_value("")
            before = page.locator(".bubble").all_inner_texts()
            assert (before[0], len(before)) == (opening, 2)
            assert [(each["httpOnly"], each["sameSite"]) for each in page.context.cookies()] == [(True, "Lax")]

        port = url.rpartition(":")[2]
        with serving(*STUDY, port=port, stop=signal.SIGKILL):
            page.reload()
            assert (page.inner_text("#brief"), page.locator(".bubble").all_inner_texts()) == (goal, before)
            while page.get_attribute("#talk", "data-phase") == "speak":
                expect(page.get_by_label("Your message")).to_be_focused()
                press(page, "Tab", "Tab", "Enter", "Tab", "Enter")  # Past Send, open the examples, take the first.
                send(page)
            transcript = page.locator(".bubble").all_inner_texts()
            expect(page.locator("#prompt")).to_be_focused()
            press(page, "Tab", "ArrowRight", "ArrowRight", "ArrowRight", "Tab")
            page.keyboard.type("<b>fine</b>")
            press(page, "Enter")
            expect(page.get_by_role("heading", name="Conversation 2 of 2")).to_be_visible()

        found = json.loads(foretalk("ratings", "ratings.sqlite", "-o", "people.jsonl", "--json").stdout)
        assert [agent["rating"] for agent in found["agents"].values() if agent["dialogues"]] == [4]
        foretalk("verify", "people.jsonl")
        with serving("people.jsonl") as url:
            page.goto(url)
            page.locator(".rows a").press("Enter")
            expect(page.locator("blockquote")).to_have_text("<b>fine</b>")
            assert page.locator(".bubble").all_inner_texts() == transcript
            assert page.locator(".bubble").first.locator("mark").count() == 2


@pytest.mark.parametrize("scripts", [True, False])
def test_object_division_on_a_phone(browser, foretalk, scripts):
    with (
        serving("dealornodeal", "--agent", "random", "--role", "second", "-n", 1) as url,
        watched(browser, viewport=PHONE, has_touch=True, java_script_enabled=scripts) as page,
    ):
        page.goto(url)
        page.get_by_role("button", name="Start").tap()
        expect(page.locator("#talk")).to_have_attribute("data-phase", re.compile("speak|state"))
        if page.locator("#text").count():
            page.get_by_role("button", name="Finish talking").tap()
        for item in ("Books", "Hats", "Balls"):
            page.get_by_role("group", name=item).get_by_role("radio", name="1").tap()
        assert fits(page)
        page.get_by_role("button", name="State my share").tap()
        page.get_by_role("radio", name="2 Poor").tap()
        assert fits(page)
        page.get_by_role("button", name="Finish", exact=True).tap()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    foretalk("ratings", "ratings.sqlite", "-o", "people.jsonl")
    (dialogue,) = json.loads(foretalk("show", "people.jsonl", "--json").stdout)["dialogues"]
    assert (dialogue["splits"]["second"], dialogue["human"]["rating"]) == ([1, 1, 1], 2)


def test_a_corpus_is_filtered_and_plotted_on_a_phone(browser, foretalk, serve, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 300_000)
    monkeypatch.setattr(reader, "SLICE", 0)
    foretalk("generate", "restaurant", "-n", 1500, "-o", "c.jsonl")
    outcomes = json.loads(foretalk("stats", "c.jsonl", "--json").stdout)["outcomes"]
    with watched(browser, viewport=PHONE) as page:
        page.goto(serve(corpus_app("c.jsonl"))().url)
        page.get_by_text("More filters").click()
        page.get_by_label("Outcome").select_option("disagreed")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator(".rows .disagreed")).to_have_count(25)
        assert fits(page)
        page.get_by_role("link", name="Plots").click()
        expect(page.locator("dd").first).to_have_text(str(outcomes["disagreed"]))
        assert fits(page)
        for bar in page.locator(".plot a[href]").all():
            assert bar.bounding_box()["height"] >= 44
            assert bar.locator(".value").bounding_box()["width"] > 20
        bar = page.get_by_role("link", name="give-up")
        number = bar.locator(".value").inner_text()
        bar.click()
        expect(page.locator("#count")).to_have_text(f"{number} dialogues match.")
        expect(page.locator(".rows mark")).to_have_text(["give-up"] * 25)
        page.locator(".rows a").first.click()
        page.get_by_role("link", name="Next match").click()
        expect(page.get_by_text("(give-up)")).to_be_visible()
        assert fits(page)


def test_search_back_and_faults(browser, serve, tmp_path):
    selfplay("job", "random", n=40, output=tmp_path / "run.jsonl")
    lost = sum(each["outcome"] != "agreed" and each["feasible"] for each in corpus.read(tmp_path / "run.jsonl"))
    with watched(browser, viewport=PHONE) as page:
        page.goto(serve(corpus_app(tmp_path / "run.jsonl"))().url + "/?outcome=agreed")
        page.get_by_label("Outcome").select_option("disagreed")
        page.get_by_label("Search").fill("WITH NO DEAL you get")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator(".rows mark").first).to_have_text("With no deal you get")
        page.go_back()
        expect(page.get_by_label("Outcome")).to_have_value("agreed")
        expect(page.get_by_label("Search")).to_have_value("")
        page.locator(".rows a").first.click()
        expect(page.locator(".offers .deal")).to_be_visible()
        assert fits(page)
        page.goto(page.url.partition("/dialogues")[0] + "/faults?feasible=yes")
        assert sum(map(int, page.locator(".plot:has-text('First faults') .value").all_inner_texts())) == lost
        assert fits(page)
        page.get_by_role("link", name="gave up a feasible deal").first.click()
        expect(page.locator(".rows mark").first).to_have_text("walked-away")


def test_a_reading_is_corrected_and_stray_keys_choose_nothing(browser, study, exported, file, monkeypatch):
    visit = study(lift(), ["planner"], n=2)
    monkeypatch.setattr(partners, "TIME_TO_CORRECT", 60)
    with watched(browser) as page:
        start(page, visit)
        write(page, "blorp zzz")
        expect(page.locator("#status")).to_contain_text("2 tries left")
        write(page, "Hello there")
        expect(page.locator("#log .partner")).to_have_count(1)
        expect(page.locator("#status")).not_to_contain_text("left")

        day = re.search(r"\w+day", page.locator("#examples button").first.get_attribute("value"))[0]
        write(page, free := f"how about {day.lower()} then")
        page.get_by_role("button", name="That is not what I meant").click()
        page.get_by_role("button", name="write it again").click()
        expect(page.get_by_label("Your message")).to_have_value(free)
        expect(page.locator("#log .own")).to_have_count(2)

        write(page, "forget it, bye")
        for heading in ("Did you mean …?", "The conversation ended with no deal."):
            expect(page.get_by_role("heading", name=heading)).to_be_focused()
            page.keyboard.type("and one more thing")
            press(page, "Enter")
            if heading.startswith("Did"):
                page.get_by_role("button", name="This ends the conversation").click()
        expect(page.locator(":checked")).to_have_count(0)
        assert read_ratings(file).agents["planner"].ratings == 0
        page.get_by_role("radio", name="1 Very poor").click()
        page.get_by_role("button", name="Next").click()
        page.get_by_role("link", name="Change it").click()
        page.get_by_role("radio", name="4 Good").click()
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Your last rating was 4")).to_be_visible()
    (human,) = (each["human"] for each in exported())
    assert (human["rating"], [each["meant"] is None for each in human["corrections"]]) == (4, [True, False])


@pytest.mark.parametrize("scripts", [True, False])
def test_a_second_browser_costs_no_message(browser, study, scripts):
    visit = study(lift(), ["planner"])
    with (
        watched(browser, java_script_enabled=scripts) as first,
        watched(browser, java_script_enabled=scripts) as second,
    ):
        start(first, visit)
        first.get_by_role("link", name="Take a break").click()
        code = first.inner_text(".code")
        first.get_by_role("link", name="Go on").click()
        second.goto(visit().url)
        second.get_by_text("I have a return code").click()
        for typed in (code[:-1], code):
            second.get_by_label("Return code").fill(typed)
            press(second, "Enter")
            if typed != code:
                expect(second.get_by_text("not known here")).to_be_visible()
                expect(second.get_by_label("Return code")).to_have_value(typed)
        write(second, "blorp zzz")
        expect(second.locator("#log .own")).to_have_count(1)

        write(first, "my own words")
        expect(first.locator("#notice")).to_contain_text("Not sent")
        expect(first.get_by_label("Your message")).to_have_value("my own words")
        expect(first.locator(".bubble")).to_have_text(["blorp zzz"])
        first.get_by_text("Examples of what you can say").click()
        example = first.locator("#examples button").first.inner_text()
        first.locator("#examples button").first.click()
        expect(first.get_by_label("Your message")).to_have_value(example)


def test_the_desk_looks_venues_up_on_a_phone(browser, study):
    with watched(browser, viewport=PHONE) as page:
        start(page, study("booking", ["planner"], role="desk"))
        page.get_by_label("Your message").fill("half a sentence")
        form = page.get_by_role("form", name="find-venue")
        form.get_by_label("food").select_option("Thai")
        form.get_by_role("button").click()
        expect(page.get_by_role("table", name="find-venue: Thai")).to_contain_text("Baan Mali")
        expect(page.get_by_label("Your message")).to_have_value("half a sentence")
        assert fits(page)


def test_a_goal_has_tables_and_a_failing_agent_is_owned_up_to(browser, study):
    class Once:
        replies = iter(["Hello."])

        def reply(self, view):
            return next(self.replies)

    with watched(browser, viewport=PHONE) as page:
        page.goto(study("casino", [Once], role="second")().url)
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_role("heading", name="Your partner could not answer")).to_be_visible()
        expect(page.get_by_role("table")).to_have_count(3)
        assert fits(page)
