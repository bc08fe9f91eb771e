"""ConvLab-3's unified format: a folder whose data.zip holds the dialogues and their ontology."""

import io
import json
import logging
import random
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from ...domains.record import Dialogue, TurnRecord
from ...runtime.memo import Memo
from .source import Source, heard_turns

FILES = ("data.zip", "dummy_data.json", "shuffled_dial_ids.json", "preprocess.py")

_SPLITS = {
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "tst"), "test"),
    **dict.fromkeys(("train", "trn"), "train"),
}
_DUMMIES = 10
_ORDERS = 10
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
        self._informs = Memo(self._inform)
        self._turns: dict[object, orjson.Fragment] = {}

    def dialogue(self, source: Source, dialogue: Dialogue, turns: list[TurnRecord]) -> dict[str, Any]:
        return {
            "original_id": dialogue["id"],
            "domains": [self._domain],
            "goal": self._goal(source, dialogue, self._source.partner),
            "system_goal": self._goal(source, dialogue, self._source.role),
            "outcome": dialogue["outcome"],
            "feasible": dialogue["feasible"],
            "turns": [self._turn(position, turn) for position, turn in enumerate(turns)],
        }

    def _goal(self, source: Source, dialogue: Dialogue, role: str) -> dict[str, Any]:
        inform = self._informs[tuple(dialogue["goals"][role]["facts"])]
        return {"description": source.goal_text(dialogue, role), "inform": inform, "request": {}}

    def _inform(self, facts: tuple[str, ...]) -> dict[str, dict[str, str]]:
        values: dict[str, list[str]] = {}
        for fact in facts:
            predicate, _, args = fact.strip("()").partition(" ")
            values.setdefault(predicate, []).append(args or "yes")
            self._slots.setdefault(predicate, f"The private fact '{predicate}'.")
        return {self._domain: {slot: "|".join(some) for slot, some in values.items()}} if values else {}

    def _turn(self, position: int, turn: TurnRecord) -> dict[str, Any]:
        is_system = turn["role"] == self._source.role
        speaker = "system" if is_system else "user"
        key = orjson.dumps(turn)
        if (acts := self._turns.get(key)) is None:
            if len(self._turns) > 1 << 16:
                self._turns.clear()
            acts = self._turns[key] = orjson.Fragment(orjson.dumps(self._dialogue_acts(turn, speaker)))
        return {
            "speaker": speaker,
            "utterance": turn["text"],
            "utt_idx": position,
            "dialogue_acts": acts,
            "db_results" if is_system else "state": {},
        }

    def _dialogue_acts(self, turn: TurnRecord, speaker: str) -> dict[str, list[dict[str, Any]]]:
        acts: dict[str, list[dict[str, Any]]] = {"categorical": [], "non-categorical": [], "binary": []}
        if not (act := turn["act"]):
            return acts
        intent = act["name"]
        self._intents.setdefault(intent, f'As in "{turn["text"]}"')

        def add(kind: str, slot: str, **values: object) -> None:
            acts[kind].append({"intent": intent, "domain": self._domain, "slot": slot, **values})
            self._acts.setdefault((kind, intent, slot), set()).add(speaker)

        if not act["args"]:
            add("binary", "")
        for (param, slot), value in zip(self._parameters(intent, len(act["args"])), act["args"], strict=True):
            self._slots.setdefault(slot, f"The value of '{slot}'.")
            spans = [span for span in turn["spans"] if span["value"] == value and param in (None, span["param"])]
            for span in spans:
                start, end = span["start"], span["end"]
                add("non-categorical", slot, value=turn["text"][start:end], start=start, end=end, object=value)
            if not spans:
                add("non-categorical", slot, value=value, object=value)
        return acts

    def _parameters(self, action: str, count: int) -> list[tuple[str | None, str]]:
        """Each one's name, if it is known, and its slot: its type, with its name too where the type repeats."""
        domain = self._source.domain
        found = domain and domain.definition.actions.get(action)
        if not found or len(found.parameters) != count:
            return [(None, f"arg{position + 1}") for position in range(count)]
        kinds = Counter(kind for _, kind in found.parameters)
        return [(name[1:], str(kind) if kinds[kind] == 1 else f"{kind} {name[1:]}") for name, kind in found.parameters]

    def ontology(self) -> dict[str, Any]:
        acts: dict[str, list[str]] = {"categorical": [], "non-categorical": [], "binary": []}
        for (kind, intent, slot), speakers in sorted(self._acts.items()):
            says = {speaker: speaker in speakers for speaker in ("user", "system")}
            acts[kind].append(repr({**says, "intent": intent, "domain": self._domain, "slot": slot}))
        slots = {
            slot: {"description": description, "is_categorical": False, "possible_values": []}
            for slot, description in sorted(self._slots.items())
        }
        about = self._source.domain and self._source.domain.about
        return {
            "domains": {self._domain: {"description": about or self._domain, "slots": slots}},
            "intents": {intent: {"description": text} for intent, text in sorted(self._intents.items())},
            "state": {},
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
