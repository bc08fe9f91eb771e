"""An agent that is a running Rasa bot."""

import logging
import secrets
from collections.abc import Sequence
from typing import Any

from ...corpus.exports.rasa.names import START, detail_slot, goal_slot
from ...domains import TaskLike, load_task
from ...simulator import View
from .client import WEBHOOK, Ask, RasaClient, RasaError, as_message

_REMEMBERED = 1 << 17

_log = logging.getLogger(__name__)


class RasaAgent:
    """Plays one role. The bot gets its goal as slots, and then the partner's texts: never an act or `view.options`."""

    batch_size = 64

    def __init__(self, domain: TaskLike, role: str, url: str) -> None:
        self._client = RasaClient(url)
        loaded = load_task(domain)
        number = loaded.role_number(role)
        role, other = loaded.roles[number], loaded.roles[1 - number]
        self._slots = [goal_slot(fact) for fact in loaded.vectors[role]]
        self._senders: dict[str, str] = {}
        self.name = f"rasa:{self._client.name}"
        self.info = {"url": self._client.name}
        self.timeout = 2 * self._client.longest(self.batch_size) + 10

        if shown := self._client.domain():
            slots = set(shown.get("slots") or ())
            if slots.isdisjoint(self._slots) and not slots.isdisjoint(map(goal_slot, loaded.vectors[other])):
                raise self._client.error(
                    f"the bot plays {other}, not {role}; change --role, or swap --agent and --user"
                )
            if missing := [slot for slot in self._slots if slot not in slots]:
                _log.warning("%s does not learn all its goal: it has no slot such as %s", self.name, missing[0])

    def __repr__(self) -> str:
        return f"<RasaAgent {self.name}>"

    def reply(self, view: View) -> str:
        (reply,) = self.reply_batch([view])
        if isinstance(reply, RasaError):
            raise reply
        return reply

    def reply_batch(self, views: Sequence[View]) -> list[str | RasaError]:
        return self._client.each(self._turn, views)

    async def _turn(self, ask: Ask, view: View) -> str:
        history = [turn for turn in view.history if any(act.kind != "aside" for act in turn.acts)]
        heard = [turn.text for turn in history if turn.role != view.role]
        sender = self._senders.get(view.dialogue_id)
        if sender is None or len(history) < 2 or view.unclear:
            sender = await self._begin(ask, view)
            # To try a turn again, or to join a dialogue halfway, the bot hears it all anew.
            if history and history[0].role == view.role:
                await self._say(ask, sender, None)
            for text in heard[:-1]:
                await self._say(ask, sender, text)
        messages = await self._say(ask, sender, heard[-1] if heard else None)
        if not isinstance(messages, list) or not all(isinstance(each, dict) for each in messages):
            raise self._client.error("the response is not a list of messages")
        if texts := [each["text"] for each in messages if isinstance(each.get("text"), str)]:
            return self._client.hide("\n\n".join(texts))  # Rasa cuts one response into messages at blank lines.
        raise self._client.error("the bot said nothing, which is also how Rasa reports an internal error")

    async def _begin(self, ask: Ask, view: View) -> str:
        """A new name each time, since the server may remember a run with the same seed."""
        if len(self._senders) > _REMEMBERED:
            del self._senders[next(iter(self._senders))]
        sender = f"foretalk-{secrets.token_hex(12)}"
        slots: dict[str, object] = dict(zip(self._slots, map(bool, view.goal.vector), strict=True))
        slots |= {detail_slot(name, is_own=True): value for name, value in view.goal.record.get("details", {}).items()}
        if events := [{"event": "slot", "name": slot, "value": value} for slot, value in slots.items()]:
            await ask(f"/conversations/{sender}/tracker/events", events)
        self._senders[view.dialogue_id] = sender
        return sender

    async def _say(self, ask: Ask, sender: str, text: str | None) -> Any:
        """With no text, the bot is asked to speak first."""
        if text is not None:
            return await ask(WEBHOOK, {"sender": sender, "message": as_message(text)[0] or "..."})
        answer = await ask(f"/conversations/{sender}/trigger_intent", {"name": START})
        return answer.get("messages") if isinstance(answer, dict) else None
