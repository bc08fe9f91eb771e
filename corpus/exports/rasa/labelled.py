"""The project for dialogues that have acts: intents, entities, slots, rules, stories and responses."""

from pathlib import Path
from typing import Any

import numpy as np

from ....domains.record import Dialogue, act_records
from ....domains.teaching import teacher_of
from ....planner import Act
from ....runtime.errors import ForetalkError
from ..source import Source, heard_turns
from .files import response, write_config, write_data, write_domain
from .lexicon import Lexicon
from .names import detail_slot, plain
from .nlu import OUT_OF_SCOPE, write_nlu
from .policy import Policy, Slot, Talks, response_name
from .turns import Line, joined, line_of

MAX_STORIES = 30

_CHECKED_RULES = 200
"""Rasa's search for contradictions takes quadratic time, and these rules exclude each other by construction."""
_TRIED_STORIES = 1000
_MOST_ACTS = 2000
"""Rules are learnt from as many dialogues as hold this many different acts of the bot."""
_PARDON, _FALLBACK = "utter_default", "action_default_fallback"
"""The second says the first, and forgets the message. Rasa also runs it where no rule applies."""
_NEAR = ["low", "digit", "pattern"]
_PIPELINE = [
    {"name": "RegexFeaturizer", "case_sensitive": False},
    {"name": "CountVectorsFeaturizer", "max_ngram": 2},
    {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 3, "max_ngram": 4},
    {"name": "LogisticRegressionClassifier", "max_iter": 300, "ranking_length": 0},
    {
        "name": "CRFEntityExtractor",
        "split_entities_by_comma": False,
        "features": [["low"], _NEAR, _NEAR, [*_NEAR, "bias", "prefix2", "suffix2", "title"], _NEAR, _NEAR, ["low"]],
    },
    {"name": "EntitySynonymMapper"},
]


def write_labelled(source: Source, dialogues: list[Dialogue], facts: list[str], folder: Path) -> str:
    """Returns a sentence on how the bot chooses."""
    role, teacher = source.roles.index(source.role), teacher_of(source.task)
    lines = [_lines(source, dialogue) for dialogue in dialogues]
    if teacher:
        for dialogue, some in zip(dialogues, lines, strict=True):
            if strange := [move for line in some for move in line.moves if not teacher.knows(move)]:
                raise source.fault(dialogue, f"has the act {strange[0]}, which the domain lacks")
    if any(goal.get("details") for goal in dialogues[0]["goals"].values()):
        teacher = None  # Its rehearsals hold no talk of details.
    rehearsal = teacher and teacher.rehearse(role)
    rehearsed = (
        dict.fromkeys((at % 2, moves) for turns in rehearsal.dialogues for at, moves in enumerate(turns))
        if rehearsal
        else ()
    )
    lexicon = Lexicon([line for some in lines for line in some], source.task, teacher, rehearsed)
    talks = [[line.said if at % 2 == role else line.heard for at, line in enumerate(some)] for some in lines]
    talks = [_intelligible(acts, role, lexicon) for acts in talks]
    holding = [dialogue["goals"][source.role]["facts"] for dialogue in dialogues]
    if rehearsal:
        acts = [_intelligible(list(map(joined, turns)), role, lexicon) for turns in rehearsal.dialogues]
        lessons = Talks(rehearsal.goals, acts)
    else:
        count = _learnable(talks, role)
        goals = [[fact in some for fact in facts] for some in map(set, holding[:count])]
        lessons = Talks(np.array(goals, np.bool_), talks[:count])
    if not any(len(acts) > role for acts in lessons.acts):
        raise ForetalkError(f"{source.path}: '{source.role}' never speaks, so its bot would have nothing to say")
    policy = Policy(lexicon, role, facts, lessons)

    intents, entities = write_nlu(folder, lexicon, opens=role == 0)
    rules = list(policy.rules())
    for intent in intents:  # Rasa wants every intent in some rule, even those that only a referee needs.
        if intent not in policy.answered:
            reply = [] if intent in policy.final else [{"action": _FALLBACK if intent == OUT_OF_SCOPE else _PARDON}]
            rules.append({"rule": f"no answer to {intent}", "steps": [{"intent": intent}, *reply]})
    write_data(folder / "data/rules.yml", f"what the {source.roles[role]!r} says when", {"rules": rules})

    stories: dict[str, dict[str, Any]] = {}
    for dialogue, acts, held in zip(dialogues[:_TRIED_STORIES], talks, holding, strict=False):
        if len(stories) < MAX_STORIES and (steps := policy.story(acts, held)):
            said = " ".join(step.get("intent") or step.get("action", "") for step in steps)
            stories.setdefault(said, {"story": dialogue["id"], "steps": steps})
    write_data(folder / "data/stories.yml", "dialogues of the corpus", {"stories": list(stories.values())})

    own = dialogues[0]["goals"][source.role].get("details", {})
    details = sorted({span.param for some in lines for line in some for span in line.details})
    slots = {slot.name: _slot(slot, values, entities) for slot, values in policy.slots.items()}
    slots |= {detail_slot(name, name in own): _detail_slot(name, name in own, entities) for name in details}

    def responses(act: Act) -> list[dict[str, str]]:
        filled = (
            response(text, [(span, detail_slot(span.param, span.param in own)) for span in spans])
            for text, spans in lexicon.responses(role, act)
        )
        return list({each["text"]: each for each in filled}.values())

    content = {
        "intents": [{intent: {"use_entities": []}} for intent in intents],
        "entities": [{entity: {"roles": roles}} for entity, roles in entities.items()],
        "slots": slots,
        "responses": {
            **{response_name(act): responses(act) for act in policy.acts},
            _PARDON: [response("Pardon? I did not follow that.")],
        },
    }
    write_domain(folder, facts, content)
    ruling = {"name": "RulePolicy", "check_for_contradictions": len(rules) <= _CHECKED_RULES}
    write_config(folder, f"{source.name}-{source.role}", _PIPELINE, [ruling, {"name": "MemoizationPolicy"}])
    origin = "the domain's planner" if teacher else "the corpus"
    return f"Its {len(rules)} rules were learnt from {origin}, and repeat {policy.agreement:.1%} of the turns shown."


def _lines(source: Source, dialogue: Dialogue) -> list[Line]:
    turns = [turn for turn in heard_turns(dialogue) if act_records(turn)]
    if turns and turns[0]["role"] != source.roles[0]:
        raise source.fault(dialogue, f"does not alternate between {' and '.join(source.roles)}")
    return list(map(line_of, turns))


def _intelligible(acts: list[Act], role: int, lexicon: Lexicon) -> list[Act]:
    """A dialogue up to the bot's last turn before one of the partner's that has no intent."""
    unknown = (at for at in range(1 - role, len(acts), 2) if acts[at].name not in lexicon.intents)
    return acts[: next(unknown, len(acts))]


def _learnable(talks: list[list[Act]], role: int) -> int:
    said = set[Act]()
    for count, acts in enumerate(talks, 1):
        said.update(acts[role::2])
        if len(said) > _MOST_ACTS:
            return count
    return len(talks)


def _detail_slot(name: str, is_own: bool, entities: dict[str, list[str]]) -> dict[str, Any]:
    heard = {"type": "from_entity", "entity": plain(name), "role": plain(name)}
    mapping = {"type": "custom"} if is_own or plain(name) not in entities else heard
    return {"type": "text", "influence_conversation": False, "mappings": [mapping]}


def _slot(slot: Slot, values: list[Any], entities: dict[str, list[str]]) -> dict[str, Any]:
    if slot.parameter is None:
        return {"type": "bool", "mappings": [{"type": "from_intent", "intent": slot.intent, "value": True}]}
    entity, role, alone = slot.parameter
    mappings = [
        {"type": "from_entity", "entity": entity, "role": each, "intent": slot.intent}
        for each in entities.get(entity, ())
        if alone or each == role
    ]
    return {"type": "categorical", "values": values, "mappings": mappings or [{"type": "custom"}]}
