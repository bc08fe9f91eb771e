"""The project for free talk, whose acts say nothing of what was meant: Rasa's end-to-end stories, from text to text."""

from pathlib import Path
from typing import Any

from ....domains.record import Dialogue
from ..source import Source, heard_turns
from .files import set_goal, write_config, write_data, write_domain
from .names import START, tokens
from .nlu import START_EXAMPLES, is_plain, lines

MAX_STORIES = 100

_SILENCE = "<SILENCE>"
_PIPELINE = [{"name": "CountVectorsFeaturizer", "use_shared_vocab": True}]
"""With a vocabulary for intents alone, Rasa's training fails in a project that has no NLU examples."""
_POLICIES = [
    {
        "name": "TEDPolicy",
        "epochs": 10,
        "max_history": 3,
        "constrain_similarities": True,
        "entity_recognition": False,
        # A transformer over each text takes most of the time, and so few stories cannot train one.
        "number_of_transformer_layers": {"text": 0, "action_text": 0, "label_action_text": 0, "dialogue": 1},
    }
]


def write_end_to_end(source: Source, dialogues: list[Dialogue], facts: list[str], folder: Path) -> str:
    """Returns a sentence on how the bot chooses."""
    opens = source.role == source.roles[0]
    replies: dict[tuple[str, ...], str] = {}
    stories = []
    for dialogue in dialogues:
        holding = dialogue["goals"][source.role]["facts"]
        steps: list[dict[str, Any]] = [{"intent": START}] * opens
        history, whole = tuple(holding), 0
        for turn in heard_turns(dialogue):
            text = " ".join(turn["text"].split()) or _SILENCE
            if turn["role"] == source.role:
                if replies.setdefault(history, text) != text:  # Rasa refuses two replies to the same history.
                    break
                steps.append({"bot": text})
                whole = len(steps)
            elif is_plain(text) and not text.startswith("/"):
                steps.append({"user": text})
            else:
                break
            history += (tokens(text),)
        if whole:
            stories.append({"story": dialogue["id"], "steps": [*set_goal(facts, holding), *steps[:whole]]})
        if len(stories) == MAX_STORIES:
            break
    if not stories:
        raise source.fault(dialogues[0], f"and the others have no turn of '{source.role}' that Rasa can learn from")
    write_data(folder / "data/stories.yml", "dialogues of the corpus", {"stories": stories})
    if opens:
        nlu = [{"intent": START, "examples": lines(START_EXAMPLES)}]
        write_data(folder / "data/nlu.yml", "what asks the bot to speak first", {"nlu": nlu})
    write_domain(folder, facts, {"intents": [START] * opens})
    write_config(folder, f"{source.name}-{source.role}", _PIPELINE, _POLICIES)
    return f"TED learns from {len(stories)} end-to-end stories to pick one of their replies."
