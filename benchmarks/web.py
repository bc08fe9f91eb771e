"""Times the web page through HTTP on loopback. Linux only.

python benchmarks/web.py CORPUS [DOMAIN]
"""

import html
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import orjson
from measure import FORETALK, header, row

from foretalk.corpus.reading import corpus_lines

_REPLIES = 20


class WebTiming(NamedTuple):
    seconds: float
    """The server's user and system time."""
    wall: float
    """Seconds until the client has the whole answer."""
    megabytes: float
    """The server's peak memory so far."""


class _Server:
    def __init__(self, process: "subprocess.Popen[str]", began: float) -> None:
        self._pid = process.pid
        if not (found := re.search(r"http://\S+", process.stdout.readline() if process.stdout else "")):
            sys.exit("foretalk serve did not start")
        self._url = found[0]
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor)
        self.start = self._since(0, began)

    def _cpu(self) -> float:
        return time.clock_gettime(~self._pid << 3 | 2)  # The id that clock_getcpuclockid gives for another process.

    def _since(self, cpu: float, wall: float) -> WebTiming:
        (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._pid}/status").read_text())
        return WebTiming(self._cpu() - cpu, time.monotonic() - wall, int(peak) / 1024)

    def timed(self, work: Callable[[], object]) -> WebTiming:
        cpu, wall = self._cpu(), time.monotonic()
        work()
        return self._since(cpu, wall)

    def ask(self, path: str, form: dict[str, object] | None = None, whole: bool = True) -> str:
        """The page once it is whole, and the agent has spoken."""
        data = None if form is None else urlencode(form).encode()
        while True:
            with self._opener.open(self._url + path, data, timeout=120) as response:
                page = response.read().decode()
            if 'data-phase="wait"' in page:
                path, data = ("/go-on", b"") if "/go-on" in page and path != "/go-on" else ("/wait", None)
            elif not whole or "data-unfinished" not in page:
                return page


@contextmanager
def _serving(*arguments: object) -> Generator[_Server]:
    began, command = time.monotonic(), [FORETALK, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield _Server(process, began)
        finally:
            process.terminate()


def _reply(server: _Server) -> WebTiming:
    """The median. Each text is a new one that no template gives, so the referee's model has to read it."""
    timings: list[WebTiming] = []
    page = server.ask("/join", {})
    while len(timings) < _REPLIES:
        step = re.findall('name="step" value="(.*?)"', page)[0]
        if 'data-phase="speak"' in page:
            example = html.unescape(re.findall('<button name="example" value="(.*?)"', page)[0])
            form = {"step": step, "text": f"Hm{'m' * len(timings)}, {example}"}
            timing = server.timed(lambda form=form: server.ask("/say", form))
            before, page = page.count('class="partner"'), server.ask("/")
            timings += [timing] if page.count('class="partner"') > before else []
        elif 'data-phase="confirm"' in page:
            page = server.ask("/mean", {"step": step, "choice": 0})
        else:
            page = server.ask("/rate", {"step": step, "rating": 3})
    return WebTiming(*map(statistics.median, zip(*timings, strict=True)))


def time_web(corpus: str | Path, domain: str | Path = "restaurant") -> dict[str, WebTiming]:
    """Each page of `corpus` on its first visit, of which the plots' reads the file, and one reply of the planner."""
    paths = {
        "plots": "/plots",
        "plots under a new filter": "/plots?outcome=disagreed",
        "filtered page, with its count": "/?outcome=disagreed&shortest=9",
        "dialogue page": "/dialogues/1",
        "search with no match": "/?text=zebra",
        "search for a phrase, with its count": "/?text=you+would",
    }
    with _serving(corpus) as server:
        timings = {"start": server.start, "first page": server.timed(lambda: server.ask("/", whole=False))}
    with _serving(corpus) as server:
        timings |= {name: server.timed(lambda path=path: server.ask(path)) for name, path in paths.items()}
    with (
        tempfile.TemporaryDirectory() as folder,
        _serving(domain, "--agent", "planner", "--ratings", Path(folder, "ratings.sqlite")) as server,
    ):
        return timings | {"start of a study": server.start, "chat reply": _reply(server)}


def parse_all(corpus: str | Path) -> float:
    """The baseline: CPU seconds to parse every line, unchecked, which a viewer that loads the file first must spend."""
    began = time.process_time()
    for _, line in corpus_lines(corpus):
        orjson.loads(line)
    return time.process_time() - began


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    header(["step", "server's CPU, ms", "wall, ms", "peak MB"])
    for name, timing in time_web(*sys.argv[1:]).items():
        row(name, f"{1000 * timing.seconds:,.0f}", f"{1000 * timing.wall:,.0f}", f"{timing.megabytes:.0f}")
    row("baseline: orjson parses every line", f"{1000 * parse_all(sys.argv[1]):,.0f}", "", "")
