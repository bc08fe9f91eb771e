"""A small domain that tests change as they need."""

import json
import signal
import subprocess
import sys
import time
from functools import partial

from foretalk.domains.pddl.domain import build_domain
from foretalk.runtime.source import Source

DOMAIN = """\
(define (domain lift)
  (:requirements :strips :typing :negative-preconditions)
  (:types day)
  (:predicates (drives ?d - day) (needs ?d - day)
               (open) (offered ?d - day) (settled) (over))
  (:action offer
    :parameters (?d - day)
    :precondition (and (open) (drives ?d))
    :effect (and (not (open)) (offered ?d)))
  (:action leave
    :parameters ()
    :precondition (open)
    :effect (over))
  (:action take
    :parameters (?d - day)
    :precondition (and (offered ?d) (needs ?d))
    :effect (and (settled) (over)))
  (:action pass
    :parameters (?d - day)
    :precondition (and (offered ?d) (not (needs ?d)))
    :effect (and (not (offered ?d)) (open))))
"""
PROBLEM = """\
(define (problem week)
  (:domain lift)
  (:objects mon tue wed thu - day)
  (:init (open))
  (:goal (settled)))
"""
DIALOGUE = """\
ends-when: (over)
roles:
  driver:
    private:
      drives: {pick: [1, 3]}
    says:
      offer: ["I could drive you on {d}.", "Do you want a lift on {d}?"]
      leave: ["Then I cannot help."]
  rider:
    private:
      needs: {chance: 0.4}
    says:
      take: ["Yes, {d} is perfect.", "Yes, please."]
      pass: ["No, not on {d}."]
words:
  mon: [Monday]
  tue: [Tuesday]
  wed: [Wednesday]
  thu: [Thursday]
"""
FILES = {"domain.pddl": DOMAIN, "problem.pddl": PROBLEM, "dialogue.yaml": DIALOGUE}


def edited(*edits):
    """The three files, with each (old, new) applied to the one file that holds `old`."""
    files = dict(FILES)
    for old, new in edits:
        (name,) = [name for name, text in files.items() if old in text]
        files[name] = files[name].replace(old, new)
    return files


def domain_of(files):
    return build_domain({name: Source(name, text) for name, text in files.items()})


def lift(*edits):
    return domain_of(edited(*edits))


def write_domain(folder, files=FILES):
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_lines(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values))
    return path


def acts(dialogue):
    return [turn["act"] and " ".join([turn["act"]["name"], *turn["act"]["args"]]) for turn in dialogue["turns"]]


def contents(folder):
    """All that stands in a folder. A folder within it has no content."""
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def start(*arguments, **options):
    """The command, as a process that leads its own group."""
    command = [sys.executable, "-m", "foretalk.cli", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs ignore it.
    return subprocess.Popen(command, text=True, start_new_session=True, preexec_fn=interruptible, **pipes, **options)


AGENT = """
import os
class Agent:
    def reply(self, view):
        from travelling_kit.choice import pick
        print("noise")
        if view.luck % 40 == 0 and os.path.exists("bomb"):
            os.remove("bomb")
            os.kill(os.getpid(), 9)
        return pick(view)
"""


def write_agent(folder):
    (folder / "travelling_kit").mkdir(parents=True)
    (folder / "travelling_kit" / "choice.py").write_text("def pick(view): return view.rng.choice(view.options)")
    (folder / "unrelated.py").write_text("SECRET = 1")
    (folder / "mine.py").write_text(AGENT)
    return f"{folder / 'mine.py'}:Agent"
