"""Agents on their way to workers, which may share no disk with this process."""

import ast
import atexit
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .specs import Spec


class Parcel(NamedTuple):
    """A SPEC that names a user's own code, with that code."""

    spec: str
    """Relative to the root."""
    root: Path
    files: dict[str, bytes]

    @property
    def hash(self) -> str:
        return hashlib.sha256(repr(sorted(self.files.items())).encode()).hexdigest()

    def unpack(self) -> str:
        """The SPEC, usable here. Code that stands here unchanged is used in place, so it finds the data beside it."""
        root = self.root
        if not all((root / name).is_file() and (root / name).read_bytes() == text for name, text in self.files.items()):
            root = Path(tempfile.mkdtemp(prefix="foretalk-"))
            atexit.register(shutil.rmtree, root, ignore_errors=True)
            for name, text in self.files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(text)
        if self.spec.rpartition(":")[0].endswith(".py"):
            return str(root / self.spec)
        sys.path.append(str(root))
        return self.spec


def parcel_of(spec: Spec) -> Parcel | None:
    """For `file.py:Name`, and for `module:Name` in the current folder: the code, and what it imports from beside it."""
    source, _, attribute = str(spec).rpartition(":") if isinstance(spec, str | Path) else ("", "", "")
    if source.endswith(".py"):
        path = Path(source).resolve()
        root, waiting, source = path.parent, [path], path.name
    else:
        root = Path.cwd()
        waiting = list(_modules(root, source)) if source in sys.modules else []
    files: dict[str, bytes] = {}
    while waiting:
        path = waiting.pop()
        if (name := path.relative_to(root).as_posix()) not in files:
            files[name] = path.read_bytes()
            waiting += (each for module in _imported(files[name]) for each in _modules(root, module))
    return Parcel(f"{source}:{attribute}", root, files) if files else None


def is_model(agent: object) -> bool:
    """A trained model travels as it is loaded. This asks without importing torch."""
    return type(agent).__module__.startswith(f"{__package__}.neural")


def _modules(root: Path, module: str) -> Iterator[Path]:
    """The files of the module or the whole package, if it stands in this folder."""
    top = module.partition(".")[0]
    return (path for path in (root / f"{top}.py", *(root / top).rglob("*.py")) if path.is_file())


def _imported(code: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # A package may hold a broken file that nothing imports.
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
