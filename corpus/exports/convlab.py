"""ConvLab-3's unified format: a folder whose data.zip holds the dialogues and their ontology."""

import io
import json
import logging
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from ...domains.record import ActRecord, Dialogue, GoalRecord, TurnRecord, act_records, result_rows
from .source import Source, heard_turns

FILES = ("data.zip", "dummy_data.json", "shuffled_dial_ids.json", "preprocess.py")

_SPLITS = {
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "tst"), "test"),
    **dict.fromkeys(("train", "trn"), "train"),
}
_DUMMIES = 10
_ORDERS = 10
_REMEMBERED = 1 << 16
_OPEN = "?"
"""An argument that a partial offer leaves open."""
_PREPROCESS = '''"""ConvLab's check.py requires this file."""


def preprocess():
    """There is nothing to do: `foretalk export --to convlab` wrote data.zip in the unified format."""
'''

_log = logging.getLogger(__name__)


def _split(source: Source) -> str:
    """As the description says, or else the file's name."""
    part = source.meta and source.meta["options"].get("part")
    words = [str(part)] if part else re.split(r"[\W_]+", source.path.name.lower())
    return next((_SPLITS[word] for word in reversed(words) if word in _SPLITS), "train")


class _Converter:
    """Converts dialogues, and gathers the ontology of what it has converted."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._domain = source.name
        self._slots: dict[str, str] = {}
        self._intents: dict[str, str] = {}
        self._acts: dict[tuple[str, str, str], set[str]] = {}
        """By kind, intent and slot, who says it."""
        self._state_slots: dict[str, str] = {}
        self._goals: dict[tuple[str, bytes], orjson.Fragment] = {}
        actions = [action for role in (0, 1) for action in source.task.actions(role)] if source.task else []
        self._actions = {action.name: action for action in actions}
        self._turns: dict[bytes, tuple[orjson.Fragment, dict[str, str]]] = {}

    def dialogue(self, source: Source, dialogue: Dialogue, turns: list[TurnRecord]) -> dict[str, Any]:
        return {
            "original_id": dialogue["id"],
            "domains": [self._domain],
            "goal": self._goal(source, dialogue, self._source.partner),
            "system_goal": self._goal(source, dialogue, self._source.role),
            "outcome": dialogue["outcome"],
            "feasible": dialogue["feasible"],
            **{key: dialogue.get(key) for key in ("deal", "scores") if key in dialogue},
            "turns": list(self._converted(turns)),
        }

    def _goal(self, source: Source, dialogue: Dialogue, role: str) -> orjson.Fragment:
        goal = dialogue["goals"][role]
        if (converted := self._goals.get(key := (role, orjson.dumps(goal)))) is None:
            if len(self._goals) > _REMEMBERED:
                self._goals.clear()
            whole = {"description": source.goal_text(dialogue, role), "inform": self._inform(goal), "request": {}}
            whole |= {name: goal.get(name) for name in ("points", "walk_away", "persona", "style") if name in goal}
            converted = self._goals[key] = orjson.Fragment(orjson.dumps(whole))
        return converted

    def _inform(self, goal: GoalRecord) -> dict[str, dict[str, str]]:
        values: dict[str, list[str]] = {}
        for fact in goal["facts"]:
            predicate, _, args = fact.strip("()").partition(" ")
            values.setdefault(predicate, []).append(args or "yes")
        for predicate in values.keys() - self._slots.keys():
            self._slots[predicate] = f"The private fact '{predicate}'."
        values |= {self._slot(name): [value] for name, value in goal.get("details", {}).items() if value}
        return {self._domain: {slot: "|".join(some) for slot, some in values.items()}} if values else {}

    def _slot(self, name: str) -> str:
        self._slots.setdefault(name, f"The value of '{name}'.")
        return name

    def _converted(self, turns: list[TurnRecord]) -> Iterator[dict[str, Any]]:
        """The state holds the details that have been told, and the latest value of each slot in the user's moves."""
        state: dict[str, str] = {}
        told: dict[str, str] = {}
        found: list[dict[str, str]] = []
        for position, turn in enumerate(turns):
            speaker = "system" if turn["role"] == self._source.role else "user"
            if (known := self._turns.get(key := orjson.dumps(turn))) is None:
                if len(self._turns) > _REMEMBERED:
                    self._turns.clear()
                known = self._turns[key] = self._dialogue_acts(turn, speaker)
            converted = {"speaker": speaker, "utterance": turn["text"], "utt_idx": position, "dialogue_acts": known[0]}
            told = turn.get("state", told)
            if "results" in turn:
                found += ({"name": name, **row} for name, row in result_rows(turn["results"]).items())
            if speaker == "user":
                state.update(known[1])
                converted["state"] = {self._domain: state | told} if state or told else {}
            else:
                calls = turn.get("calls", ())
                found += (row for call in calls for row in call["rows"])
                converted["db_results"], found = {self._domain: found} if found or calls else {}, []
            yield converted

    def _dialogue_acts(self, turn: TurnRecord, speaker: str) -> tuple[orjson.Fragment, dict[str, str]]:
        """A turn's acts as JSON, and the values that its moves give to slots."""
        acts: dict[str, list[dict[str, Any]]] = {"categorical": [], "non-categorical": [], "binary": []}
        chosen: dict[str, str] = {}
        text = turn["text"]

        def add(kind: str, intent: str, slot: str, **values: object) -> None:
            acts[kind].append({"intent": intent, "domain": self._domain, "slot": slot, **values})
            self._acts.setdefault((kind, intent, slot), set()).add(speaker)

        left = list(turn["spans"])
        to_come = Counter(value for act in act_records(turn) for value in act["args"])
        for act in act_records(turn):
            intent, is_detail = act["name"], act["name"].startswith("detail:") and bool(act["args"])
            self._intents.setdefault(intent, f'As in "{text}"')
            if is_detail:
                name = self._slot(act["args"][0])
                arguments = [(name, name, value) for value in act["args"][1:]]
            else:
                name, arguments = "", self._arguments(act)
                chosen |= {slot: value for _, slot, value in arguments if value != _OPEN}
            if not arguments:
                add("binary", intent, name)
            for param, slot, value in arguments:
                to_come[value] -= 1
                spans = [span for span in left if span["value"] == value and param in (None, span["param"])]
                spans = spans[:1] if to_come[value] else spans  # Arguments with one value share out its spans.
                left = [span for span in left if span not in spans]
                for start, end in ((span["start"], span["end"]) for span in spans):
                    add("non-categorical", intent, slot, value=text[start:end], start=start, end=end, object=value)
                if not spans:
                    add("non-categorical", intent, slot, value=value, object=value)
        for slot in (*(chosen if speaker == "user" else ()), *turn.get("state", ())):
            self._state_slots[self._slot(slot)] = ""
        return orjson.Fragment(orjson.dumps(acts)), chosen

    def _arguments(self, act: ActRecord) -> list[tuple[str | None, str, str]]:
        """Each one's name, if it is known; its slot, which is its type, with its name where that repeats; its value."""
        action, args = self._actions.get(act["name"]), act["args"]
        if not action or len(action.parameters) != len(args):
            return [(None, self._slot(f"arg{position}"), value) for position, value in enumerate(args, 1)]
        kinds = [each.kind for each in action.parameters]
        return [
            (name, self._slot(str(kind) if kinds.count(kind) == 1 else f"{kind} {name}"), value)
            for (name, kind, *_), value in zip(action.parameters, args, strict=True)
        ]

    def ontology(self) -> dict[str, Any]:
        acts: dict[str, list[str]] = {"categorical": [], "non-categorical": [], "binary": []}
        for (kind, intent, slot), speakers in sorted(self._acts.items()):
            says = {speaker: speaker in speakers for speaker in ("user", "system")}
            acts[kind].append(repr({**says, "intent": intent, "domain": self._domain, "slot": slot}))
        slots = {
            slot: {"description": description, "is_categorical": False, "possible_values": []}
            for slot, description in sorted(self._slots.items())
        }
        about = self._source.task and self._source.task.about
        return {
            "domains": {self._domain: {"description": about or self._domain, "slots": slots}},
            "intents": {intent: {"description": text} for intent, text in sorted(self._intents.items())},
            "state": {self._domain: dict(sorted(self._state_slots.items()))} if self._state_slots else {},
            "dialogue_acts": acts,
        }


def write_convlab(sources: Sequence[Source], folder: Path, name: str) -> int:
    """Each source goes into its split. `name` is the data set's. Returns the number of dialogues."""
    dataset = name.replace("-", "_")  # ConvLab splits a dialogue's id at hyphens.
    if dataset != name:
        _log.warning("ConvLab needs a data set's name to hold no hyphen; rename the folder to %s", dataset)
    converter, dummies = _Converter(sources[0]), []
    positions: dict[str, list[int]] = {}
    count = 0
    with ZipFile(folder / "data.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with io.BufferedWriter(archive.open("data/dialogues.json", "w", force_zip64=True), 1 << 20) as file:  # pyright: ignore[reportArgumentType]
            file.write(b"[")
            for source in sources:
                split = _split(source)
                for dialogue in source:
                    if not (turns := heard_turns(dialogue)):
                        continue
                    held = positions.setdefault(split, [])
                    head = {"dataset": dataset, "data_split": split, "dialogue_id": f"{dataset}-{split}-{len(held)}"}
                    line = orjson.dumps(head | converter.dialogue(source, dialogue, turns))
                    file.write((b",\n" if count else b"\n") + line)
                    if count < _DUMMIES:
                        dummies.append(orjson.loads(line))
                    held.append(count)
                    count += 1
            file.write(b"\n]\n")
        archive.writestr("data/ontology.json", orjson.dumps(converter.ontology(), option=orjson.OPT_INDENT_2))

    # ASCII, since ConvLab opens this file in the system's own encoding.
    (folder / "dummy_data.json").write_text(json.dumps(dummies, indent=2), encoding="ascii")
    (folder / "preprocess.py").write_text(_PREPROCESS, encoding="ascii")
    rng = random.Random(0)
    with (folder / "shuffled_dial_ids.json").open("wb") as orders:
        for order in range(_ORDERS):
            shuffled = {split: rng.sample(held, len(held)) for split, held in positions.items()}
            orders.write((b"," if order else b"[") + orjson.dumps(shuffled))
        orders.write(b"]")
    return count
