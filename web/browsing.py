"""The pages of a corpus: a filtered list, one dialogue, plots, and faults."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler

from ..domains.record import Dialogue, recorded_act
from ..simulator.results import OUTCOMES
from . import transcript
from .filters import FEASIBLE, MARKS, MAX_SEARCH, Filter, whole_number
from .guard import new_app
from .offers import chart_of
from .pages import Refusal, page
from .plots import Plots
from .reader import PAGE, Reader, Selection
from .search import Excerpt
from .tags import first_fault, outline_of, turn_tags

Query = Mapping[str, str]

_MOST_EXCERPTS = 2


class Match(NamedTuple):
    """A place where a dialogue meets the filter."""

    turn: int | None
    excerpt: Excerpt


def corpus_app(file: str | Path, url: str | None = None) -> web.Application:
    """`url` is the address that people use, if it has a name other than localhost."""
    app, reader = new_app(url), Reader(file)  # A file that is no corpus is refused before the server starts.
    thread = ThreadPoolExecutor(1, "reader")

    def handler(show: Callable[[_Pages, Query], web.Response]) -> Handler:
        def fresh(wanted: Filter, query: Query) -> web.Response:
            nonlocal reader
            if reader.stale:
                reader = Reader(file)
            return show(_Pages(reader, wanted), query)

        async def handle(request: web.Request) -> web.Response:
            query = {**request.query, **request.match_info}
            wanted = Filter.from_query(query, request.query.getall("has", ()))
            return await asyncio.get_running_loop().run_in_executor(thread, fresh, wanted, query)

        return handle

    async def stop(_: web.Application) -> None:
        thread.shutdown(cancel_futures=True)

    app.on_cleanup.append(stop)
    pages = {
        "/": _Pages.dialogues,
        "/dialogues/{number}": _Pages.dialogue,
        "/plots": _Pages.plots,
        "/faults": _Pages.faults,
    }
    app.add_routes([web.get(path, handler(show)) for path, show in pages.items()])
    return app


def _marks(dialogue: Dialogue) -> Counter[str]:
    """How many turns have each of MARKS."""
    return Counter(tag.value for turn in outline_of(dialogue).turns for tag in turn_tags(turn) if tag.kind == "mark")


class _Pages:
    def __init__(self, reader: Reader, wanted: Filter) -> None:
        self._reader, self._wanted = reader, wanted
        self._found: Selection = reader.selection(wanted)
        self._options = reader.meta["options"] if reader.meta else {}
        sides = [side for key in ("agent", "user") if isinstance(side := self._options.get(key), dict)]
        self._players = {str(side.get("role")): side.get("name") for side in sides}

    def _link(self, path: str, wanted: Filter | None = None, start: int | None = None) -> str:
        """An address that keeps the filter, or has another."""
        query = urlencode([*(wanted or self._wanted).query, *([("from", start)] if start else [])], safe="/:")
        return f"{path}?{query}" if query else path

    def _page(self, template: str, **values: object) -> web.Response:
        reader, agents = self._reader, self._options.get("agents")
        return page(
            template,
            file=reader.path.name,
            count=reader.count,
            damage=reader.damage,
            domain=reader.meta and reader.meta["domain"]["name"],
            players=self._players,
            wanted=self._wanted,
            scan=self._found,
            link=self._link,
            choices={
                "outcome": {name: name for name in OUTCOMES},
                "mark": MARKS,
                "feasible": FEASIBLE,
                "agent": {name.lower(): name for name in agents} if isinstance(agents, dict) else {},
            },
            acts=sorted({tag.value for tag in reader.tagger.tags if tag.kind == "act"}),
            max_search=MAX_SEARCH,
            marks=_marks,
            **values,
        )

    def _matches(self, dialogue: Dialogue) -> Iterator[Match]:
        if search := self._found.search:
            yield from (Match(passage.turn, excerpt) for passage, excerpt in search.excerpts(dialogue))
        outline, turns = outline_of(dialogue), dialogue["turns"]
        tags = [(tag, position) for position, turn in enumerate(outline.turns) for tag in turn_tags(turn)]
        tags += filter(None, [first_fault(outline)] if turns else [])
        for meets in self._wanted.conditions:
            for tag, position in tags:
                if meets(tag):
                    turn = turns[position]
                    yield Match(position, Excerpt(turn["role"], "", str(tag.value), f" {turn['text'][:200]}"))

    def _excerpts(self, dialogue: Dialogue) -> list[Excerpt]:
        """What a row shows: where the dialogue meets the filter, or else how it begins."""
        by_place: dict[object, Excerpt] = {}
        for turn, excerpt in self._matches(dialogue):
            by_place.setdefault(excerpt.label if turn is None else turn, excerpt)
        opening = [Excerpt("", turn["text"][:200]) for turn in dialogue["turns"][:_MOST_EXCERPTS]]
        return list(by_place.values())[:_MOST_EXCERPTS] or opening

    def dialogues(self, query: Query) -> web.Response:
        start, found = whole_number(query, "from") or 1, self._found
        found.advance(lambda: len([*islice(found.starting_at(start), PAGE + 1)]) > PAGE)
        numbers = [*islice(found.starting_at(start), PAGE + 1)]
        earlier = [*islice(found.before(start), PAGE)] if found.done or found.reached >= start else []
        rows = [(number, each := self._reader.dialogue(number), self._excerpts(each)) for number in numbers[:PAGE]]
        following = numbers[PAGE] if len(numbers) > PAGE else None
        return self._page("dialogues.html", rows=rows, previous=min(earlier, default=None), next=following)

    def dialogue(self, query: Query) -> web.Response:
        number, reader, found = whole_number(query, "number") or 0, self._reader, self._found
        if next(found.starting_at(number + 1), None) is None:
            found.advance(lambda: found.reached >= number)
        if not (number and (number <= found.reached or not found.done)):
            raise Refusal(404, reader.damage or f"{reader.path.name} has no dialogue {number:,}.")
        if number > found.reached:
            return self._page("seeking.html", number=number)
        dialogue = reader.dialogue(number)
        task = reader.task if reader.task and reader.task.name == dialogue["domain"] else None
        return self._page(
            "dialogue.html",
            number=number,
            dialogue=dialogue,
            goals={role: transcript.goal_words(task, role, goal) for role, goal in dialogue["goals"].items()},
            chart=chart_of(dialogue, task),
            matched={match.turn for match in self._matches(dialogue)},
            previous=next(found.before(number), None),
            next=next(found.starting_at(number + 1), None),
            show=transcript,
            act_of=recorded_act,
        )

    def _counted(self) -> Plots:
        self._found.advance()
        return Plots(self._found.tally(), [*self._reader.dialogue(1)["goals"]], self._players)

    def plots(self, query: Query) -> web.Response:
        counted = self._counted()
        return self._page("plots.html", tab="Plots", figures=counted.figures(), plots=counted.overview())

    def faults(self, query: Query) -> web.Response:
        counted = self._counted()
        return self._page("plots.html", tab="Faults", figures=counted.figures(), plots=counted.faults())
