"""Checking every label of a corpus."""

from dataclasses import dataclass, field
from pathlib import Path

from ..domains import DomainLike, load_domain
from ..planner import ForetalkError
from .output import meta_path
from .progress import progress_bar
from .reading import numbered_dialogues, read_meta, stored_domain
from .replay import PlannerReplay, RefereeReplay, Wrong

MAX_PROBLEMS = 20


@dataclass
class Verdict:
    judge: str
    dialogues: int = 0
    turns: int = 0
    wrong: int = 0
    """The number of dialogues with a problem."""
    problems: list[str] = field(default_factory=list)
    """The first problem of each of the first wrong dialogues."""

    @property
    def ok(self) -> bool:
        return not self.wrong


def verify(path: str | Path, domain: DomainLike | None = None, *, progress: bool = False) -> Verdict:
    """Check every label of a corpus, against `domain` or else the copy of the domain in its description."""
    meta = read_meta(path)
    if meta and not meta["domain"]["files"]:
        raise ForetalkError(f"{path}: only dialogues of a PDDL domain can be verified, not {meta['domain']['name']}'s")
    if domain is not None:
        loaded = load_domain(domain)
    elif meta:
        loaded = stored_domain(path, meta)
    else:
        missing = (
            f"{meta_path(path)} is missing; name the domain with --domain" if Path(path).exists() else "no such file"
        )
        raise ForetalkError(f"{path}: {missing}")
    if meta and meta["command"] == "selfplay":
        replay = RefereeReplay(loaded, meta["options"].get("max_turns"))
    else:
        replay = PlannerReplay(loaded)
    verdict = Verdict(replay.judge.name)
    with progress_bar(progress, meta and meta["dialogues"]) as advance:
        for place, dialogue in numbered_dialogues(path):
            verdict.dialogues += 1
            verdict.turns += len(dialogue["turns"])
            try:
                replay.check(dialogue)
            except Wrong as problem:
                verdict.wrong += 1
                if len(verdict.problems) < MAX_PROBLEMS:
                    verdict.problems.append(f"{place}: {dialogue['id']}: {problem}")
            advance(1)
    if not verdict.dialogues and not (meta and meta["dialogues"] == 0):
        raise ForetalkError(f"{path}: holds no dialogues")
    return verdict
