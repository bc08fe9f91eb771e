"""Running the page."""

import ipaddress
import logging
import os
import socket
import threading
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from aiohttp import web

from ..agents.specs import Spec
from ..domains import TaskLike
from ..runtime.errors import ForetalkError
from .browsing import corpus_app
from .guard import public_address
from .pages import templates
from .participation import study_app
from .store import is_database
from .study import Study

HOST = "127.0.0.1"
PORT = 8750

_log = logging.getLogger(__name__)


def _announce(url: str) -> None:
    print(f"Serving on {url} (Ctrl-C stops it)", flush=True)


def browse(
    file: str | Path,
    *,
    host: str = HOST,
    port: int = PORT,
    url: str | None = None,
    ready: Callable[[str], object] = _announce,
) -> None:
    """Serve a corpus until interrupted. `ready` gets the address; port 0 is any free one."""
    if os.path.isfile(file) and is_database(file):
        raise ForetalkError(
            f"{file}: is a database, not a corpus; to read a study's dialogues, "
            f"first write them out with: foretalk ratings {file} -o FILE"
        )
    with _listening(host, port, url) as (listener, address):
        app = corpus_app(file, address)
        if url or not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            _log.warning("whoever can reach %s can read all of %s", address, file)
        _run(app, listener, lambda: ready(address))


def serve_study(
    domain: TaskLike,
    agents: Iterable[Spec] | Mapping[str, Spec],
    ratings: str | Path,
    *,
    host: str = HOST,
    port: int = PORT,
    url: str | None = None,
    ready: Callable[[str], object] = _announce,
    **settings: Any,
) -> None:
    """Serve a human evaluation until interrupted. `settings` are those of `Study`."""
    with _listening(host, port, url) as (listener, address):
        _run(study_app(Study(domain, agents, ratings, **settings), address), listener, lambda: ready(address))


@contextmanager
def _listening(host: str, port: int, url: str | None) -> Generator[tuple[socket.socket, str]]:
    """A socket and its address. All that is quick to check fails here, before any agent is loaded."""
    templates()
    public = None if url is None else public_address(url).geturl()
    if not host.strip():
        raise ForetalkError("the host is blank; name an address, such as 127.0.0.1")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        cause = os.strerror(code) if (code := getattr(error, "errno", None) or 0) > 0 else error
        raise ForetalkError(f"cannot listen on {host}, port {port}: {cause}; choose another --port or --host") from None
    with listener:
        yield listener, public or f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def _run(app: web.Application, listener: socket.socket, ready: Callable[[], Any]) -> None:
    web.run_app(
        app,
        sock=listener,
        print=lambda _: ready(),
        handle_signals=threading.current_thread() is threading.main_thread(),
        shutdown_timeout=2,
        access_log=None,
        # A malformed request gets its answer, and is not worth a traceback. The guard logs every fault of a page.
        logger=logging.Logger("aiohttp", logging.CRITICAL),
    )
