"""What the models that learn from acts have in common: their loss, and how they make a turn."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .....domains import asides
from .....domains.record import Dialogue
from .....domains.view import Reply, Speech, View
from .....runtime.errors import ForetalkError
from ...data import Data
from ...settings import NegotiatorPlay, NegotiatorSettings
from ..base import Loss, Model, Schema
from ..decoding import chance_of
from .choice import Draft, check, choose
from .counting import can_be_counted, count_needs, count_schema, needs_pointers
from .examples import Example, listed_example, pointing_example
from .goals import Goals, Stakes
from .hearing import hear
from .pointing import Pointers
from .scenes import PointingScene, Scene
from .scorer import Acts, Inventory
from .steps import Labelled, label
from .tracker import Position, Table, Tracker, Unrolled
from .voice import LearntVoice, Voice
from .wording import Script, Wording

_BLIND = 0.1
"""The share of steps that are learnt with the goal hidden, which is how a listener has to guess them."""
_LONGEST_TURN = 12
"""In steps."""
_TURNS_A_BATCH, _WORDED_A_BATCH = 200, 36
_BATCHES = range(12, 49)
_STEPS, _STEPS_WITH_POINTERS = 800, 1100
_LARGE = 1000
"""In a corpus of so many dialogues, a word that was written only once or twice is taken for a slip."""
_DEFAULTS = {"lookup": True, "hidden": 64, "optimizer": "soap", "learning_rate": 0.008, "weight_decay": 0.05}

S = TypeVar("S", bound=NegotiatorSettings)


class ActModel(Model[S, Example]):
    """It hears each turn as acts, chooses its own acts one by one, and then writes the words for them."""

    play_type = NegotiatorPlay
    stretches = False

    def __init__(self, settings: S, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.pointers = Pointers.model_validate(schema.extra["pointers"]) if "pointers" in schema.extra else None
        vectors = dict.fromkeys(schema.vectors, self.pointers.facts) if self.pointers else schema.vectors
        self.goals = Goals(vectors, Stakes.model_validate(schema.extra.get("stakes", {})))
        self.network = self._network(Inventory.model_validate(schema.extra["acts"]))
        self.voice = self._voice()
        self.floor = nn.Linear(settings.hidden, 1) if schema.extra.get("several") else None
        """From the context after a step, the log-odds that its turn goes on."""
        self._rarity = dict[str, float]()
        self._encoded: tuple[Sequence[Dialogue], list[Example]] = (), []

    def _network(self, inventory: Inventory) -> Tracker:
        hidden = self.settings.hidden
        return Tracker(Acts(inventory, self.goals, hidden), self.goals.width, hidden, self.settings.dropout)

    def _voice(self) -> Voice:
        wording, settings = Wording.model_validate(self.schema.extra["wording"]), self.settings
        return LearntVoice(wording, self.vocabulary, self.acts.inventory, settings.embedding, settings.hidden)

    @property
    def acts(self) -> Acts:
        assert isinstance(self.network.moves, Acts)
        return self.network.moves

    @classmethod
    def suits(cls, data: Data) -> bool:
        return can_be_counted(data)

    @classmethod
    def defaults(cls, data: Data) -> Mapping[str, Any]:
        turns = sum(len(each["turns"]) for each in data.train) / len(data.train)
        size = min(max(round(_TURNS_A_BATCH / turns), _BATCHES[0]), _BATCHES[-1])
        steps = _STEPS_WITH_POINTERS if needs_pointers(data) else _STEPS
        return {**_DEFAULTS, "steps": steps, "batch_size": size, "min_count": 3 if len(data.train) >= _LARGE else 1}

    @classmethod
    def learn_schema(cls, data: Data, settings: S) -> Schema:
        return count_schema(data, settings.min_count)

    def initialise(self, data: Data) -> None:
        examples, facts = self.examples(data.train), self.goals.facts
        self._encoded = data.train, examples
        self.acts.needs[:, : len(facts)] = torch.from_numpy(count_needs(examples, self.acts.inventory, facts))
        if not self.pointers:
            self.network.learn_goals(torch.from_numpy(np.array([each.goals for each in examples])))

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Example]:
        if dialogues is self._encoded[0]:
            return self._encoded[1]
        if self.pointers is None:
            found = [listed_example(each, self.goals, self.acts) for each in dialogues]
        elif self.task:
            found = [pointing_example(each, self.goals, self.acts, self.pointers, self.task) for each in dialogues]
        else:
            raise ForetalkError("this model looks facts up in its task, so a corpus needs its .meta.json beside it")
        if not self._rarity:
            counts = Counter(label(act) for each in found for _, turn in each.turns for act in turn.acts)
            self._rarity = {name: 1 / math.sqrt(count) for name, count in counts.items()}
        return [each for each in found if each.history]

    def plain_parameters(self) -> Iterable[nn.Parameter]:
        return self.network.parameters()

    def size(self, example: Example) -> int:
        return len(example.history)

    def loss(self, batch: Sequence[Example]) -> Loss:
        steps = self.network.unroll([each.history for each in batch], [each.goals for each in batch])
        turns = steps.rows.new_tensor([number for each in batch for number in each.turn_numbers])
        chosen = steps.rows.new_tensor([move for each in batch for move in self._learnt(each)])
        goal = steps.before.goal
        if known := [each.known for each in batch if each.known is not None]:
            goal = goal.new_tensor(np.concatenate(known))
        seen = goal * (torch.rand(len(goal), 1, device=self.device) >= _BLIND) if self.training else goal
        at = steps.before._replace(goal=seen)
        context, parts = self._deliberate(batch, steps._replace(before=at), turns)
        parts["move"] = self.acts.surprise(steps.table, at, context, chosen).mean()
        if self.floor:
            odds = self.floor(self.network.context(steps.after._replace(goal=goal))).squeeze(1)
            parts["floor"] = F.binary_cross_entropy_with_logits(odds, (~steps.last & (turns == turns.roll(-1))).float())
        parts |= self.voice.losses(self._worded(batch))
        figures = {} if self.training else {name: float(part) for name, part in parts.items()}
        return Loss(torch.stack(list(parts.values())).sum(), len(turns), figures)

    def _learnt(self, example: Example) -> list[int]:
        if self.settings.detours:
            return example.chosen
        steps = zip(example.chosen, example.turn_numbers, strict=True)
        return [0 if example.turns[number][1].record.get("detour") else move for move, number in steps]

    def _worded(self, batch: Sequence[Example]) -> list[tuple[Script, Labelled]]:
        """The turns whose words are learnt in this step. Rare acts are picked more often."""
        turns = [turn for each in batch for turn in each.turns]
        weights = torch.tensor([max(self._rarity.get(label(act), 0) for act in turn.acts) + 1e-9 for _, turn in turns])
        generator = None if self.training else torch.Generator().manual_seed(0)
        picked = torch.multinomial(weights, min(_WORDED_A_BATCH, len(turns)), generator=generator)
        return [turns[number] for number in picked.tolist()]

    def _deliberate(self, batch: Sequence[Example], steps: Unrolled, turns: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """In training: the context [N, H] that each step is chosen from, and a subclass's own terms of the loss."""
        return self.network.context(steps.before), {}

    def _context(self, at: Position) -> Tensor:
        """The same context in play."""
        return self.network.context(at)

    def locate(self, views: Sequence[View], own: bool = False) -> tuple[list[Scene], Table, Position]:
        """Each dialogue as the model hears it, and where that leaves its side."""
        goals, acts, pointers = self.goals, self.acts, self.pointers
        scenes = [
            PointingScene(view, goals, acts, pointers) if pointers else Scene(view, goals, acts) for view in views
        ]
        hear(scenes, goals.roles, self.network, self.voice, own)
        histories, roles = [each.history for each in scenes], [each.role for each in scenes]
        return scenes, *self.network.reach(histories, roles, [each.goal() for each in scenes])

    def _choose(self, table: Table, at: Position, allowed: Tensor, drafts: Sequence[Draft], play: Any) -> Tensor:
        """[N]: each draft's next move, among those that are `allowed` [N, M]."""
        return choose(self.acts, self.acts.logits(table, at, self._context(at), allowed), drafts)

    def replies(self, views: Sequence[View], play: NegotiatorPlay) -> list[Reply]:
        """Acts that it has no words for are left for the referee to word. With `check`, it names its acts."""
        scenes, table, at = self.locate(views, play.hearing == "own")
        drafts = [Draft(scene, play.temperature, play.check) for scene in scenes]
        self._compose(table, at, drafts, play)
        scripts = []
        for scene, draft in zip(scenes, drafts, strict=True):
            rng = scene.view.rng if play.temperature else None
            said = self.voice.courteous(scene.role, draft.acts or [asides.ACKNOWLEDGE], rng)
            scripts.append(Script(scene.role, said, scene.details))
        texts = self.voice.say(scripts, chance_of(views, [play.temperature] * len(views)), [v.rng for v in views])
        if not play.check:
            return [text or script.acts for script, text in zip(scripts, texts, strict=True)]
        texts = [None if view.unclear else text for view, text in zip(views, texts, strict=True)]
        self.counts.update(turns=len(views), resampled=sum(d.resampled for d in drafts), unworded=texts.count(None))
        return [Speech(text or "", script.acts) for script, text in zip(scripts, texts, strict=True)]

    def _compose(self, table: Table, at: Position, going: Sequence[Draft], play: NegotiatorPlay) -> None:
        """Add steps to each draft until its turn ends."""
        floor = self.floor
        for step in range(_LONGEST_TURN):
            moves = self._next_moves(table, at, going, play, opening=not step)
            read = [draft.add(self.acts.inventory[move]) for draft, move in zip(going, moves.tolist(), strict=True)]
            if floor is None:
                return
            at = self.network.advance(table, at, moves.new_tensor(read))
            odds = floor(self.network.context(at)).squeeze(1).tolist()
            if not (rows := [row for row, move in enumerate(read) if move and going[row].goes_on(odds[row])]):
                return
            going, at = [going[row] for row in rows], at.take(moves.new_tensor(rows))
            if self.pointers:
                at = at._replace(goal=at.goal.new_tensor(np.array([draft.scene.goal() for draft in going])))

    def _next_moves(
        self, table: Table, at: Position, drafts: Sequence[Draft], play: NegotiatorPlay, opening: bool
    ) -> Tensor:
        """[N], with 0 where a draft has nothing more to say."""
        acts = self.acts
        allowed = acts.allowed(at) if opening else acts.allowed(at) & acts.possible(at)
        unsure = [
            number for number, move in enumerate(acts.inventory) if move.is_detail or (self.pointers and move.args)
        ]
        for row, column in allowed[:, unsure].nonzero().tolist():
            if not drafts[row].may_say(acts.inventory[unsure[column]]):
                allowed[row, unsure[column]] = False
        moves = torch.zeros_like(at.role)

        def draw(rows: Tensor, among: Tensor) -> None:
            if len(rows):
                moves[rows] = self._choose(table, at.take(rows), among, [drafts[row] for row in rows.tolist()], play)

        able = allowed.any(1).nonzero().squeeze(1)
        draw(able, allowed[able])
        if play.check:
            draw(*check(acts, drafts, moves, allowed & ~acts.below_walk_away(at)))
        return moves
