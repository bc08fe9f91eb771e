"""A real server on loopback, and a visitor who uses it as a browser without scripts would."""

import asyncio
import html
import re
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlencode

from aiohttp import web


class Page(str):
    status = 200

    def all(self, pattern):
        return [html.unescape(found) for found in re.findall(pattern, self, re.DOTALL)]

    @property
    def phase(self):
        return (self.all('data-phase="(.*?)"') or [None])[0]

    @property
    def messages(self):
        return self.all('<p class="bubble" dir="auto">(.*?)</p>')

    @property
    def examples(self):
        return self.all('<button name="example" value="(.*?)"')

    @property
    def goal(self):
        return self.all("<li>(.*?)</li>")

    @property
    def meanings(self):
        return self.all('<button class="meaning".*?<span>(.*?)</span>')

    @property
    def draft(self):
        return self.all('name="text" value="(.*?)"')[0]

    @property
    def numbers(self):
        return list(map(int, self.all(r'<a href="/dialogues/(\d+)')))


class Visitor:
    def __init__(self, url):
        self.url = url
        self.seen = []
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )

    def get(self, path="/", data=None, headers=None):
        try:
            response = self._opener.open(urllib.request.Request(self.url + path, data, headers or {}), timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            page = Page(response.read().decode())
        page.status, page.headers = response.status, response.headers
        self.seen.append(f"{response.headers}{page}")
        return page

    def post(self, path, **fields):
        return self.get(path, urlencode(fields).encode(), {"Origin": self.url})

    def settle(self, page):
        return self.get("/wait") if page.phase == "wait" else page

    def join(self):
        return self.settle(self.post("/join"))

    def send(self, page, path, **fields):
        return self.settle(self.post(path, step=page.all('name="step" value="(.*?)"')[0], **fields))

    def say(self, page, text):
        """Say a text, and confirm its reading if the page asks."""
        page = self.send(page, "/say", text=text)
        return self.send(page, "/mean", choice=0) if page.phase == "confirm" else page

    def finish(self, page):
        """Say the first example at each turn, and the last once that has gone on for long."""
        for _ in range(40):
            if page.phase != "speak":
                break
            page = self.say(page, page.examples[0 if len(page.messages) < 6 else -1])
        return page


@contextmanager
def running(app):
    loop = asyncio.new_event_loop()
    runner = web.AppRunner(app, shutdown_timeout=1)
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def run(step):
        asyncio.run_coroutine_threadsafe(step, loop).result()

    try:
        run(runner.setup())
        run(web.TCPSite(runner, "127.0.0.1", 0).start())
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        run(runner.cleanup())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
