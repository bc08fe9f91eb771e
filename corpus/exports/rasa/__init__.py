"""A whole Rasa 3.6 project, whose bot plays one role."""

import shlex
from itertools import islice
from pathlib import Path

from ....domains.record import act_records
from ..source import Source
from .end_to_end import write_end_to_end
from .labelled import write_labelled

FILES = (
    *("README.md", "config.yml", "credentials.yml", "domain.yml"),
    *("data/nlu.yml", "data/nlu.json", "data/rules.yml", "data/stories.yml"),
)
MAX_DIALOGUES = 10_000

_FREE_TALK = "say"
"""The act of a turn whose meaning nobody labelled."""

_README = """# A Rasa bot that plays {role} in {domain}

Foretalk exported this project for Rasa 3.6. {how}
Its private goal is in the `goal.*` slots, which Foretalk sets before each dialogue.

```sh
foretalk rasa setup
foretalk rasa train .
foretalk rasa serve .
foretalk selfplay {domain} --role {role} --agent rasa:http://127.0.0.1:5005 -n 100   # in another terminal
```
"""


def write_project(source: Source, folder: Path) -> int:
    """Returns the number of dialogues read, which is at most MAX_DIALOGUES."""
    dialogues = list(islice(source, MAX_DIALOGUES))
    if source.task:
        facts = source.task.vectors[source.role]
    else:
        facts = sorted({fact for dialogue in dialogues for fact in dialogue["goals"][source.role]["facts"]})
    names = {act["name"] for dialogue in dialogues for turn in dialogue["turns"] for act in act_records(turn)}
    declared = {action.name for role in (0, 1) for action in source.task.actions(role)} if source.task else set()
    is_free_talk = _FREE_TALK in names - declared or not (names or declared)
    how = (write_end_to_end if is_free_talk else write_labelled)(source, dialogues, facts, folder)
    readme = _README.format(role=shlex.quote(source.role), domain=shlex.quote(source.name), how=how)
    (folder / "README.md").write_text(readme, encoding="utf-8")
    return len(dialogues)
