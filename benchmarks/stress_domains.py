"""Domains that are hard on the generator, written into a folder at any size."""

import re
import shutil
from itertools import pairwise
from pathlib import Path

from foretalk.domains import bundled_domains

_WIDE = """(define (domain wide)
  (:types day hour room)
  (:predicates (host-day ?d - day) (host-hour ?h - hour) (room-free ?r - room) (guest-day ?d - day)
               (guest-hour ?h - hour) (open) (proposed ?d - day ?h - hour ?r - room) (settled) (over))
  (:action propose :parameters (?d - day ?h - hour ?r - room)
    :precondition (and (open) (host-day ?d) (host-hour ?h) (room-free ?r))
    :effect (and (not (open)) (proposed ?d ?h ?r)))
  (:action give-up :precondition (open) :effect (over))
  (:action accept :parameters (?d - day ?h - hour ?r - room)
    :precondition (and (proposed ?d ?h ?r) (guest-day ?d) (guest-hour ?h))
    :effect (and (not (proposed ?d ?h ?r)) (settled) (over)))
  (:action wrong-day :parameters (?d - day ?h - hour ?r - room)
    :precondition (and (proposed ?d ?h ?r) (not (guest-day ?d)))
    :effect (and (not (proposed ?d ?h ?r)) (open)))
  (:action wrong-hour :parameters (?d - day ?h - hour ?r - room)
    :precondition (and (proposed ?d ?h ?r) (not (guest-hour ?h)))
    :effect (and (not (proposed ?d ?h ?r)) (open))))
"""
_WIDE_YAML = """ends-when: (over)
roles:
  host:
    private: {host-day: {pick: [2, 4]}, host-hour: {pick: [1, 3]}, room-free: {pick: [1, 5]}}
    says: {propose: "How about {d} at {h} in {r}?", give-up: Then it will not work.}
  guest:
    private: {guest-day: {chance: 0.5}, guest-hour: {chance: 0.6}}
    says: {accept: That works., wrong-day: "Not on {d}.", wrong-hour: "Not at {h}."}
"""
_HISTORY = """(define (domain history)
  (:types day)
  (:predicates (host-free ?d - day) (guest-free ?d - day) (open) (proposed ?d - day) (refused ?d - day)
               (settled) (over))
  (:action propose :parameters (?d - day)
    :precondition (and (open) (host-free ?d) (not (refused ?d))) :effect (and (not (open)) (proposed ?d)))
  (:action give-up :precondition (open) :effect (over))
  (:action accept :parameters (?d - day)
    :precondition (and (proposed ?d) (guest-free ?d)) :effect (and (settled) (over)))
  (:action refuse :parameters (?d - day)
    :precondition (and (proposed ?d) (not (guest-free ?d))) :effect (and (not (proposed ?d)) (refused ?d) (open))))
"""
_HISTORY_YAML = """ends-when: (over)
roles:
  host:
    private: {host-free: {pick: [4, 10]}}
    says: {propose: "How about {d}?", give-up: Then it will not work.}
  guest:
    private: {guest-free: {pick: [0, 8]}}
    says: {accept: That works., refuse: "Not on {d}."}
"""
_TIMES = """(define (domain times)
  (:types time)
  (:predicates (suits ?t - time) (free ?t - time) (open) (asked ?t - time) (offered ?t - time) (settled) (over))
  (:action ask :parameters (?t - time) :precondition (and (open) (suits ?t)) :effect (and (not (open)) (asked ?t)))
  (:action grant :parameters (?t - time) :precondition (and (asked ?t) (free ?t)) :effect (and (settled) (over)))
  (:action offer :parameters (?t ?u - time)
    :precondition (and (asked ?t) (not (free ?t)) (free ?u)) :effect (and (not (asked ?t)) (offered ?u)))
  (:action take :parameters (?t - time) :precondition (and (offered ?t) (suits ?t)) :effect (and (settled) (over)))
  (:action counter :parameters (?t ?u - time)
    :precondition (and (offered ?t) (not (suits ?t)) (suits ?u)) :effect (and (not (offered ?t)) (asked ?u)))
  (:action leave :parameters (?t - time) :precondition (and (offered ?t) (not (suits ?t))) :effect (over))
  (:action refuse :parameters (?t - time) :precondition (and (asked ?t) (not (free ?t))) :effect (over)))
"""
_TIMES_YAML = """ends-when: (over)
roles:
  patient:
    private: {suits: {pick: [2, 6]}}
    says: {ask: "Is {t} free?", take: "{t} is fine.", counter: "Not {t}. What about {u}?", leave: Never mind.}
  desk:
    private: {free: {chance: 0.3}}
    says: {grant: "Yes, {t} is yours.", offer: "Not {t}, but {u} is free.", refuse: I have nothing.}
"""


def _write(folder: Path, domain: str, dialogue: str, **objects: int) -> Path:
    declared = " ".join(f"{' '.join(f'{kind}{i}' for i in range(count))} - {kind}" for kind, count in objects.items())
    problem = f"(define (problem p) (:domain {folder.name}) (:objects {declared}) (:init (open)) (:goal (settled)))"
    folder.mkdir()
    for name, text in (("domain.pddl", domain), ("problem.pddl", problem), ("dialogue.yaml", dialogue)):
        (folder / name).write_text(text)
    return folder


def wide(parent: Path) -> Path:
    """10,001 ground acts."""
    return _write(parent / "wide", _WIDE, _WIDE_YAML, day=25, hour=10, room=10)


def history(parent: Path) -> Path:
    """Each refused day stays in the state, so there are more than a billion public states."""
    return _write(parent / "history", _HISTORY, _HISTORY_YAML, day=30)


def endless(parent: Path) -> Path:
    """`wide`, with refusals that reveal nothing and a host that never gives up."""
    domain = _WIDE.replace("domain wide", "domain endless").replace("(not (guest-day ?d))", "")
    domain = domain.replace("(not (guest-hour ?h))", "")
    dialogue = _WIDE_YAML.replace("    says: {propose", "    goals: (settled)\n    says: {propose")
    return _write(parent / "endless", domain, dialogue, day=25, hour=10, room=10)


def two_times(parent: Path) -> Path:
    """52 times, and actions that name two of them: about 5,600 ground acts."""
    return _write(parent / "times", _TIMES, _TIMES_YAML, time=52)


def haggle(parent: Path, count: int, fine: bool = False) -> Path:
    """The bundled `haggle` with more prices in its range. Unless `fine`, its pools and ladders keep to their nine."""
    folder = shutil.copytree(bundled_domains()["haggle"], parent / f"haggle{count}{'-fine' * fine}")
    prices = [f"q{i}" for i in range(count)]
    for i in range(9):
        prices[round(i * (count - 1) / 8)] = f"p{100 + 10 * i}"
    order = " ".join(f"(next {low} {high})" for low, high in pairwise(prices))
    (folder / "problem.pddl").write_text(
        f"(define (problem p) (:domain haggle) (:objects {' '.join(prices)} - price) (:init (browsing) {order})"
        "(:goal (exists (?p - price) (sold-for ?p))))"
    )
    if fine:
        text = (folder / "dialogue.yaml").read_text()

        def between(first: str, last: str) -> list[str]:
            low, high = sorted(map(prices.index, (first, last)))
            return prices[low : high + 1][:: 1 if prices[low] == first else -1]

        text = re.sub(r"\[(p\d+)[p\d, ]*, (p\d+)\]", lambda pool: f"[{', '.join(between(*pool.groups()))}]", text)
        ladder = r"      - \((\w+-gets) (p\d+)\)\n(?:.*-gets p\d+\)\n)*.*-gets (p\d+)\)\n"
        text = re.sub(ladder, lambda m: "".join(f"      - ({m[1]} {each})\n" for each in between(m[2], m[3])), text)
        (folder / "dialogue.yaml").write_text(text)
    return folder


def one_move_a_turn(parent: Path, name: str) -> Path:
    """A bundled domain in which no action keeps the floor."""
    folder = shutil.copytree(bundled_domains()[name], parent / name)
    text = (folder / "dialogue.yaml").read_text()
    (folder / "dialogue.yaml").write_text(re.sub(r"(?m)^    keeps-floor:.*\n(      .*\n)*", "", text))
    return folder
