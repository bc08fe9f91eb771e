"""From a SPEC to an agent."""

import hashlib
import importlib
import importlib.util
import inspect
import math
import os
import sys
import traceback
from importlib.metadata import entry_points
from numbers import Integral, Real
from pathlib import Path
from types import ModuleType
from typing import Any

from ..domains import Task
from ..runtime.errors import ForetalkError, did_you_mean
from ..simulator import Agent
from ..simulator.deadlines import AgentThread, can_interrupt
from ..simulator.protocol import Player
from .baselines import PlannerAgent, RandomAgent

ENTRY_POINTS = "foretalk.agents"

Spec = str | Path | Agent | type
"""A SPEC, an agent, or a class of agents."""

_BUILT_IN = {"planner": PlannerAgent, "random": RandomAgent}


def load_player(spec: Spec, domain: Task, role: str, *, own_thread: bool = False) -> Player:
    """Build an agent for a role, on the thread that will call it. Whatever is wrong with it fails here.

    `own_thread` is for an agent whose replies will be asked for from other threads than this one.
    """
    is_built = spec in _BUILT_IN if isinstance(spec, str) else hasattr(spec, "reply") and not inspect.isclass(spec)
    thread = AgentThread() if own_thread or not (is_built or can_interrupt()) else None
    if thread is None:
        player = _load(spec, domain, role)
    elif isinstance(player := thread.call(lambda _: _load(spec, domain, role), [None], math.inf)[0], BaseException):
        raise player
    for setting, kind, wanted in (("batch_size", Integral, "a whole number"), ("timeout", Real, "a number")):
        value: Any = getattr(player.agent, setting, None)
        if value is not None and not (isinstance(value, kind) and float(value) >= 0):
            raise ForetalkError(f"{player.name}: its {setting} must be {wanted} above 0, not {value!r}")
    if not callable(getattr(player.agent, "reply_batch", None) or callable):
        raise ForetalkError(f"{player.name}: its reply_batch must be a method")
    return player._replace(thread=thread, is_planner=isinstance(spec, str) and player.name == "planner")


def _load(spec: Spec, domain: Task, role: str) -> Player:
    if not isinstance(spec, str | Path):
        name = str(getattr(spec, "name", None) or getattr(spec, "__name__", type(spec).__name__))
        return Player(name, _built(name, spec, domain, role))
    name = str(spec)
    if name.lower() in _BUILT_IN:
        return Player(name.lower(), _built(name, _BUILT_IN[name.lower()], domain, role))
    if name.startswith("llm:"):
        from .llm import LLMAgent

        agent = LLMAgent.from_spec(name, domain)
        return Player(agent.name, agent)
    if name.lower() == "rasa" or name.lower().startswith(("rasa:", "http:", "https:")):
        from .rasa.agent import RasaAgent

        if not name.lower().startswith("rasa"):  # It is not quoted, since it may hold a password.
            raise ForetalkError("a URL alone names no agent; write rasa:URL or llm:MODEL@URL")
        bot = RasaAgent(domain, role, name[len("rasa:") :])
        return Player(bot.name, bot)
    if name.partition(",")[0].lower() == "seq2seq" or _names_folder(name):
        from .neural.agent import load_agent

        return Player(name, load_agent(name, domain))
    return Player(name, _built(name, _find(name), domain, role))


def _names_folder(spec: str) -> bool:
    """Whether it is a folder, perhaps with options after commas. An installed agent of the same name comes first."""
    parts = spec.split(",")
    found = any(os.path.isdir(",".join(parts[:count])) for count in range(1, len(parts) + 1))
    return found and spec not in entry_points(group=ENTRY_POINTS).names


def _find(spec: str) -> Any:
    source, _, attribute = spec.rpartition(":")
    if spec.endswith(".py"):
        raise ForetalkError(f"{spec}: name the class too, as in {spec}:MyAgent")
    installed = entry_points(group=ENTRY_POINTS)
    if not source and spec not in installed.names:
        raise ForetalkError(
            f"unknown agent '{spec}'{did_you_mean(spec, [*_BUILT_IN, 'seq2seq', *installed.names])} "
            "(or a model folder, file.py:Name, package.module:Name, llm:MODEL@URL, rasa:URL)"
        )
    try:
        if not source:
            return installed[spec].load()
        module = _load_file(Path(source)) if source.endswith(".py") else _load_module(source)
    except ForetalkError:
        raise
    except (Exception, SystemExit) as error:
        raise _broken(spec, "cannot be loaded", error) from error
    if not hasattr(module, attribute):
        classes = [name for name, value in vars(module).items() if hasattr(value, "reply")]
        raise ForetalkError(f"{source} has no '{attribute}'{did_you_mean(attribute, classes)}")
    return getattr(module, attribute)


def _load_module(name: str) -> ModuleType:
    """Modules in the current folder are found, as they are by `python -m`, but never hide an installed one."""
    if "" not in sys.path:
        sys.path.append("")
    return importlib.import_module(name)


def _load_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise ForetalkError(f"{path}: no such file")
    path = path.resolve()
    name = f"foretalk_agent_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # So that it can import the files beside it.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Compiled afresh: cached bytecode would hide an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _built(name: str, found: Any, domain: Task, role: str) -> Any:
    """A class or a factory is called, with `domain` and `role` if it has parameters of those names."""
    if inspect.isclass(found) or (callable(found) and not hasattr(found, "reply")):
        try:
            wanted = inspect.signature(found).parameters
            found = found(**{key: value for key, value in (("domain", domain), ("role", role)) if key in wanted})
        except ForetalkError:
            raise
        except (Exception, SystemExit) as error:
            raise _broken(name, "cannot be built", error) from error
    reply = getattr(found, "reply", None)
    if not callable(reply):
        raise ForetalkError(f"{name} is not an agent: it has no method reply(view)")
    if inspect.iscoroutinefunction(reply):
        raise ForetalkError(f"{name}: reply must not be async; call asyncio.run inside it, or inside reply_batch")
    try:
        inspect.signature(reply).bind(None)
    except TypeError:
        raise ForetalkError(f"{name}: its method must be 'def reply(self, view)'") from None
    return found


def _broken(name: str, problem: str, error: BaseException) -> ForetalkError:
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__]
    theirs = [each for each in frames if "importlib" not in each.filename]
    place = f" ({theirs[-1].filename}:{theirs[-1].lineno})" if theirs else ""
    return ForetalkError(f"{name} {problem}: {type(error).__name__}: {error}{place}")
