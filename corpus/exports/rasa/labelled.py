"""The project for dialogues that have acts: intents, entities, slots, rules, stories and responses."""

from pathlib import Path
from typing import Any

import numpy as np

from ....domains.record import Dialogue, TurnRecord, recorded_act
from ....planner import Act
from ....runtime.errors import ForetalkError
from ..source import Source
from .files import response, write_config, write_data, write_domain
from .lexicon import Lexicon
from .nlu import OUT_OF_SCOPE, write_nlu
from .policy import Policy, Slot, response_name
from .rehearsal import Talks, rehearse

MAX_STORIES = 30

_CHECKED_RULES = 200
"""Rasa's search for contradictions takes quadratic time, and these rules exclude each other by construction."""
_TRIED_STORIES = 1000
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
    domain, role = source.domain, source.roles.index(source.role)
    understood = [[turn for turn in dialogue["turns"] if turn["act"]] for dialogue in dialogues]
    talks = [_acts(source, dialogue, turns) for dialogue, turns in zip(dialogues, understood, strict=True)]
    holding = [dialogue["goals"][source.role]["facts"] for dialogue in dialogues]
    lexicon = Lexicon((turn for turns in understood for turn in turns), domain)
    if domain:
        lessons = rehearse(domain, role)
    else:
        lessons = Talks(np.array([[fact in some for fact in facts] for some in map(set, holding)], np.bool_), talks)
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
    for dialogue, acts, own in zip(dialogues[:_TRIED_STORIES], talks, holding, strict=False):
        if len(stories) < MAX_STORIES and (steps := policy.story(acts, own)):
            said = " ".join(step.get("intent") or step.get("action", "") for step in steps)
            stories.setdefault(said, {"story": dialogue["id"], "steps": steps})
    write_data(folder / "data/stories.yml", "dialogues of the corpus", {"stories": list(stories.values())})

    responses = {response_name(act): list(map(response, lexicon.responses(role, act))) for act in policy.acts}
    content = {
        "intents": [{intent: {"use_entities": []}} for intent in intents],
        "entities": [{entity: {"roles": roles}} for entity, roles in entities.items()],
        "slots": {slot.name: _slot(slot, values, entities) for slot, values in policy.slots.items()},
        "responses": {**responses, _PARDON: [response("Pardon? I did not follow that.")]},
    }
    write_domain(folder, facts, content)
    ruling = {"name": "RulePolicy", "check_for_contradictions": len(rules) <= _CHECKED_RULES}
    write_config(folder, f"{source.name}-{source.role}", _PIPELINE, [ruling, {"name": "MemoizationPolicy"}])
    teacher = "the domain's planner" if domain else "the corpus"
    return f"Its {len(rules)} rules were learnt from {teacher}, and repeat {policy.agreement:.1%} of the turns shown."


def _acts(source: Source, dialogue: Dialogue, turns: list[TurnRecord]) -> list[Act]:
    acts = []
    for position, turn in enumerate(turns):
        assert turn["act"]
        acts.append(act := recorded_act(turn["act"]))
        if turn["role"] != source.roles[position % 2]:
            raise source.fault(dialogue, f"does not alternate between {' and '.join(source.roles)}")
        if source.domain and act not in source.domain.negotiation.numbers:
            raise source.fault(dialogue, f"has the act {act}, which the domain lacks")
    return acts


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
