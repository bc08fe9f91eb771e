"""Two domains that are hard on the generator: one with 10,000 ground acts, and one with its history in the state."""

from pathlib import Path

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
