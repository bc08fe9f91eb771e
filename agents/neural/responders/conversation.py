"""A person's talk with a model that learnt dialog bAbI. Its API calls are answered from the knowledge base."""

from collections.abc import Callable
from pathlib import Path

import orjson
import torch

from ....corpus import Dialogue
from ....corpus.datasets import babi
from ....corpus.datasets.babi_knowledge import answer, read_knowledge
from ....domains.record import TurnRecord, result_rows
from ....domains.transcript import printable
from ....runtime.errors import ForetalkError, LimitError
from ....runtime.files import check_free, new_files
from ..devices import cpu_threads
from ..folder import load_model
from ..models.responders.responder import Responder
from ..models.responders.talks import talks

_MOST_IN_A_ROW = 4
_HELP = "You are looking for a restaurant. An empty line keeps silent, and /quit leaves."


class Conversation:
    """One dialogue with the model in `folder`. `knowledge` is a file to answer from, in place of the model's own."""

    def __init__(self, folder: str | Path, knowledge: str | Path | None = None) -> None:
        model, card, _ = load_model(folder)
        if not isinstance(model, Responder) or card.learnt.domain != babi.NAME:
            raise ForetalkError(f"{folder}: is no pointer, rnn or transformer that learnt dialog bAbI")
        self._model, self._habits = model, card.learnt.extra
        if knowledge is not None:
            model.use_knowledge(read_knowledge(knowledge))
        self._turns: list[TurnRecord] = []
        self._results: list[str] = []

    @property
    def record(self) -> Dialogue:
        return babi.babi_record("chat", list(self._turns))

    def open(self) -> list[str]:
        """What the system says before the user speaks; in tasks 1 to 5, nothing."""
        return self.say("") if not self._turns and "" in self._habits["unanswered"] else []

    def say(self, text: str) -> list[str]:
        """The system's replies up to the user's next turn. An API call is followed by a note in brackets."""
        lines = []
        for _ in range(_MOST_IN_A_ROW):
            reply = self._reply(text.strip() or babi.SILENCE)
            lines.append(reply["text"])
            goes_on, text = reply["text"] in self._habits["unanswered"], ""
            if reply["act"] and reply["act"]["name"] == babi.API_CALL:
                results = answer(self._model.knowledge, reply["act"]["args"])
                names = list(result_rows(results))
                lines.append(
                    f"[{len(names)} found{': ' * bool(names)}{', '.join(names[:5])}{', ...' * (len(names) > 5)}]"
                )
                if goes_on := self._habits["reads_results"]:
                    self._results = results
            if not goes_on:
                break
        return lines

    def _reply(self, text: str) -> TurnRecord:
        heard = babi.user_turn(text)
        if self._results:
            heard["results"] = self._results
        (talk,) = talks([babi.babi_record("chat", [*self._turns, heard, babi.system_turn("")])])
        with cpu_threads(1), torch.inference_mode():
            ((reply,),) = self._model.respond([talk._replace(first=len(talk.exchanges) - 1)])
        self._turns += heard, babi.system_turn(reply)
        self._results = []
        return self._turns[-1]


def chat(
    folder: str | Path,
    *,
    knowledge: str | Path | None = None,
    output: str | Path | None = None,
    force: bool = False,
    read: Callable[[str], str] = input,
    write: Callable[[str], object] = print,
) -> Dialogue:
    """Talk until /quit or the end of the input. `output` gets the transcript, as a corpus of one dialogue."""
    check_free([] if output is None else [Path(output)], force)
    conversation = Conversation(folder, knowledge)
    write(f"{_HELP}\n")
    lines = conversation.open()
    while True:
        for line in lines:
            write(printable(f"{babi.SYSTEM}: {line}"))
        try:
            text = read(f"{babi.USER}> ").strip()
            if text.lower() == "/quit":
                break
            lines = [f"[{_HELP}]"] if text.startswith("/") else conversation.say(text)
        except LimitError as error:
            lines = [f"[{error}]"]
        except (EOFError, KeyboardInterrupt):
            write("")
            break
    if output is not None:
        with new_files([Path(output)], force) as (file,):
            file.write(orjson.dumps(conversation.record, option=orjson.OPT_APPEND_NEWLINE))
    return conversation.record
