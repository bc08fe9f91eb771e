"""A scripted chat completions server on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from foretalk.agents.llm import LLMAgent


class Answer(NamedTuple):
    status: int
    body: object = ""
    headers: tuple = ()


HANG, DRIP, DROP = object(), object(), object()


def says(content, finish_reason="stop"):
    return Answer(200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


def calls(*functions, content=None):
    """Each function is a name and its arguments."""
    listed = [{"function": {"name": name, "arguments": json.dumps(arguments)}} for name, arguments in functions]
    return Answer(200, {"choices": [{"message": {"content": content, "tool_calls": listed}}]})


def refuses(status, message="no"):
    return Answer(status, {"error": {"message": message}})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({"path": self.path, "authorization": self.headers["Authorization"], **body})
        answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
        answer = answer(body) if callable(answer) else answer
        with suppress(ConnectionError):
            if answer is HANG:
                server.closing.wait()
            elif answer is DRIP:
                self.send_response(200)
                self.end_headers()
                while not server.closing.wait(0.01):
                    self.wfile.write(b" ")
            elif answer is not DROP:
                self.send_response(answer.status)
                for header in answer.headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write((answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode())

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """Gives its answers in order, and the last one for ever."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers = [says("Hello.")]
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def agent(self, *answers, domain="restaurant", **settings):
        self.answers = list(answers) or self.answers
        return LLMAgent(domain, "tiny", self.url, **settings)
