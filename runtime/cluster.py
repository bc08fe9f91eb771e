"""Units of work on a Ray cluster."""

import logging
import os
import secrets
import site
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from .errors import ForetalkError
from .jobs import TRIES, Packed, results_of

LOCAL = "local"

_TOKEN = secrets.token_hex(32)
"""One for the process, as Ray reads it only once."""


def quiet_environment(scratch: str | Path) -> dict[str, str]:
    """The variables with which a cluster stays on loopback, admits only its owner, and calls nobody.

    Even with usage statistics off, a head node asks the clouds' metadata services where it is, unless the home folder
    has a file that says so.
    """
    Path(scratch, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n", encoding="utf-8")
    return {
        "HOME": str(scratch),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN") or _TOKEN,
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
    }


@contextmanager
def _variables(values: dict[str, str]) -> Generator[None, None, None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


@contextmanager
def _connected(address: str) -> Generator[Any, None, None]:
    """Gives the `ray` module. A connection that the program has made itself is used, and left open."""
    if not find_spec("ray"):
        raise ForetalkError("""--ray needs Ray, from the extra 'ray': run pip install ".[ray]" in the checkout""")
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield sys.modules["ray"]
        return
    home = {"HOME": str(Path.home())}
    own = {"include_dashboard": False, "_node_ip_address": "127.0.0.1", "runtime_env": {"env_vars": home}}
    with (
        tempfile.TemporaryDirectory(prefix="foretalk-") as scratch,
        _variables(quiet_environment(scratch) if address == LOCAL else {}),
    ):
        import ray
        from ray.exceptions import RayError

        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **(own if address == LOCAL else {}))
        except (ConnectionError, RuntimeError, ValueError, RayError) as error:
            raise ForetalkError(f"cannot join the Ray cluster '{address}': {error}") from None
        try:
            with _variables(home):
                yield ray
        finally:
            ray.shutdown()


def _task(packed: Packed, unit: Any) -> list[Any]:
    return list(results_of(packed, unit))


def on_ray(packed: Packed, units: Iterator[Any], workers: int | None, address: str) -> Generator[Any, None, None]:
    """Ray itself begins a unit again when its worker, its node or its result is lost."""
    with _connected(address) as ray:
        task, job = ray.remote(max_retries=TRIES - 1)(_task), ray.put(packed)
        pending: deque[Any] = deque()
        try:
            while True:
                room = workers or 2 * max(1, int(ray.cluster_resources().get("CPU", 1)))
                pending.extend(task.remote(job, unit) for unit in islice(units, max(0, room - len(pending))))
                if not pending:
                    return
                yield from ray.get(pending.popleft())
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ForetalkError(f"the work failed on Ray, whose every node needs Foretalk installed: {cause}") from None
        finally:
            for reference in pending:
                ray.cancel(reference)
