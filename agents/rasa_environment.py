"""Rasa 3.6 in an environment of its own: it needs Python 3.10 and pydantic 1, so it cannot share Foretalk's."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import IO

from ..runtime.cache import cache_folder
from ..runtime.errors import ForetalkError

VERSION = "3.6.21"
START_SECONDS = 600

_HOST = "127.0.0.1"
_INSTALLED = "installed"
_QUIET = {
    "RASA_TELEMETRY_ENABLED": "false",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "TF_CPP_MIN_LOG_LEVEL": "2",
    "PYTHONUTF8": "1",
}
_NOT_FOR_RASA = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")
"""These would mix Foretalk's packages with Rasa's, or have TensorFlow compiled afresh at each start."""


def _home() -> Path:
    return cache_folder().absolute() / f"rasa-{VERSION}"


def _program(name: str) -> Path:
    return _home() / "Scripts" / f"{name}.exe" if os.name == "nt" else _home() / "bin" / name


def _is_installed() -> bool:
    """The environment's Python is a link, which breaks when its original is removed."""
    return (_home() / _INSTALLED).exists() and _program("python").exists()


def _run(command: list[str | Path], failure: str, folder: Path | None = None) -> None:
    """The command's output goes to standard error."""
    if subprocess.run(command, cwd=folder, env=_environment(), stdin=subprocess.DEVNULL, stdout=2).returncode:
        raise ForetalkError(failure)


def _environment() -> dict[str, str]:
    return {**_QUIET, **{name: value for name, value in os.environ.items() if name not in _NOT_FOR_RASA}}


def _python() -> str:
    """What to ask uv for. It finds or downloads a Python 3.10, but cannot see one that pyenv has not activated."""
    if sys.version_info[:2] == (3, 10):
        return sys.executable
    versions = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv", "versions")
    return str(next(versions.glob("3.10.*/bin/python"), "3.10"))


def setup_rasa(python: str | Path | None = None) -> Path:
    """Install Rasa into the cache folder, unless it is there. Returns the path of its `rasa` command."""
    from uv import find_uv_bin

    if _is_installed():
        return _program("rasa")
    uv = find_uv_bin()
    advice = "Rasa needs Python 3.10; install it (with pyenv or conda, say) and name it with --python"
    _run([uv, "venv", "--no-project", "--allow-existing", "--python", python or _python(), _home()], advice)
    _run([_program("python"), "-c", "import sys; sys.exit(sys.version_info[:2] != (3, 10))"], advice)
    failure = f"Rasa {VERSION} could not be installed into {_home()}; the installer's account is above"
    _run([uv, "pip", "install", "--python", _program("python"), f"rasa=={VERSION}"], failure, _home())
    (_home() / _INSTALLED).touch()
    return _program("rasa")


def _rasa(project: Path) -> Path:
    if not (project / "config.yml").is_file():
        raise ForetalkError(f"{project}: is not a Rasa project; 'foretalk export FILE --to rasa' writes one")
    if not _is_installed():
        raise ForetalkError("Rasa is not installed; run 'foretalk rasa setup'")
    return _program("rasa")


def _latest_model(project: Path) -> Path:
    models = list((project / "models").glob("*.tar.gz"))
    if not models:
        raise ForetalkError(f"{project}: has no model; run 'foretalk rasa train {project}'")
    return max(models, key=os.path.getmtime)


def train_rasa(project: str | Path) -> Path:
    """Validate a project, failing on any warning, and train it. Returns the model's file."""
    project = Path(project)
    rasa = _rasa(project)
    _run([rasa, "data", "validate", "--fail-on-warnings"], f"{project}: Rasa found the faults above", project)
    # Augmentation joins stories end to end, but each has a goal of its own. It also takes most of the time.
    training = [rasa, "train", "--skip-validation", "--augmentation", "0"]
    _run(training, f"{project}: Rasa's training failed, as shown above", project)
    return _latest_model(project)


class RasaServer:
    def __init__(self, process: "subprocess.Popen[bytes]", port: int, log: IO[bytes]) -> None:
        self._process, self._port, self._log = process, port, log
        self.spec = f"rasa:http://{_HOST}:{port}"
        """For an agent, or for an understanding."""

    def wait(self) -> None:
        """Until the server stops by itself, which is an error."""
        self._process.wait()
        raise self._failure("stopped")

    def _failure(self, what: str) -> ForetalkError:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 2000))
        return ForetalkError(f"Rasa {what}. Its log ends:\n{self._log.read().decode(errors='replace')}")

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            connection = HTTPConnection(_HOST, self._port, timeout=5)
            with suppress(OSError, HTTPException):
                connection.request("GET", "/status")
                status = connection.getresponse().status
                connection.close()
                if status == 200:
                    return
                raise self._failure("could not load the model")
            connection.close()
            time.sleep(0.25)
        raise self._failure(
            f"did not start within {START_SECONDS} seconds" if self._process.poll() is None else "stopped"
        )


@contextmanager
def serve_rasa(project: str | Path, port: int = 0) -> Generator[RasaServer]:
    """Serve a project's latest model on loopback while the block runs. Port 0 picks a free one."""
    project = Path(project)
    rasa, model = _rasa(project), _latest_model(project).absolute()
    try:
        with socket.create_server((_HOST, port)) as probe:
            port = probe.getsockname()[1]
    except OSError as error:
        raise ForetalkError(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from None
    command = [rasa, "run", "--enable-api", "--interface", _HOST, "--port", str(port), "--model", model]
    with tempfile.TemporaryFile("a+b") as log:
        process = subprocess.Popen(
            command, cwd=project, env=_environment(), stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        try:
            server = RasaServer(process, port, log)
            server.wait_until_ready()
            yield server
        finally:
            process.kill()  # Its conversations are only in memory, and it is slow to stop when asked.
            process.wait()
