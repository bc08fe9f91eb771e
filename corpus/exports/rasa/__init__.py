"""A whole Rasa 3.6 project, whose bot plays one role."""

import shlex
from itertools import islice
from pathlib import Path

from ....domains.bargain import division
from ...datasets import babi
from ..source import Source
from .end_to_end import write_end_to_end
from .labelled import write_labelled

FILES = (
    *("README.md", "config.yml", "credentials.yml", "domain.yml"),
    *("data/nlu.yml", "data/nlu.json", "data/rules.yml", "data/stories.yml"),
)
MAX_DIALOGUES = 10_000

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
    if source.domain:
        facts = source.domain.vectors[source.role]
    elif source.name == division.NAME:
        facts = list(division.FACTS)
    else:
        facts = sorted({fact for dialogue in dialogues for fact in dialogue["goals"][source.role]["facts"]})
    has_acts = any(turn["act"] for dialogue in dialogues for turn in dialogue["turns"])
    is_free_talk = source.domain is None and (source.name in (division.NAME, babi.NAME) or not has_acts)
    how = (write_end_to_end if is_free_talk else write_labelled)(source, dialogues, facts, folder)
    readme = _README.format(role=shlex.quote(source.role), domain=shlex.quote(source.name), how=how)
    (folder / "README.md").write_text(readme, encoding="utf-8")
    return len(dialogues)
