"""The acts of the turns so far, from their texts."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from .....planner import Act
from .scenes import Scene
from .scorer import Acts
from .tracker import Tracker
from .voice import Evidence, Voice

_OUT_OF_PLACE, _UNEXPECTED = -10.0, -8.0
"""The log-prior of a move that cannot come next, and the least for one that can."""


def hear(scenes: Sequence[Scene], roles: Mapping[str, int], network: Tracker, voice: Voice, own: bool) -> None:
    """Bring each scene to the end of its view's history.

    A turn comes with the acts that the task's reader found in its text. Without them, or with `own`, the model listens.
    """
    for place in range(max(len(scene.view.history) for scene in scenes)):
        unread, speakers, texts = list[Scene](), list[int](), list[str]()
        for scene in scenes:
            for turn in scene.view.history[place : place + 1]:
                role = roles[turn.role]
                if own or not turn.acts or voice.is_own(role, turn.text):
                    unread.append(scene)
                    speakers.append(role)
                    texts.append(turn.text)
                else:
                    scene.note_turn(role, turn.acts)
        if unread:
            heard = _listen(unread, speakers, voice.evidence(speakers, texts), network)
            for scene, role, said in zip(unread, speakers, heard, strict=True):
                scene.note_turn(role, tuple(said))


def _fit(evidence: Evidence, left: frozenset[str], acts: Acts) -> np.ndarray:
    """[moves]. The kinds that are `left` to be heard all fit alike, so that the network puts them in order."""
    if not left:
        return evidence.fit
    fit = np.full_like(evidence.fit, -np.inf)
    for name in left:
        numbers = acts.named[name]
        fit[numbers] = evidence.fit[numbers] - evidence.fit[numbers].max()
    return fit


def _listen(
    scenes: Sequence[Scene], roles: Sequence[int], evidence: Sequence[Evidence], network: Tracker
) -> list[list[Act]]:
    """Step by step, the move that best fits the text and what someone who knows neither goal would expect."""
    acts = network.moves
    assert isinstance(acts, Acts)
    table, at = network.reach([each.history for each in scenes], roles, [np.zeros(len(network.public))] * len(roles))
    said, left = [list(each.asides) for each in evidence], [each.names for each in evidence]
    rows, going = list(range(len(scenes))), [bool(each.names or not each.asides) for each in evidence]
    while any(going):
        at = at.take(at.role.new_tensor(np.flatnonzero(going)))
        rows = [row for row, goes in zip(rows, going, strict=True) if goes]
        prior = network.logits(table, at).log_softmax(1).clamp(min=_UNEXPECTED)
        prior = torch.where(acts.possible(at), prior, _OUT_OF_PLACE).cpu().numpy()
        best = (np.array([_fit(evidence[row], left[row], acts) for row in rows]) + prior).argmax(1)
        read = []
        for row, number in zip(rows, best.tolist(), strict=True):
            move = acts.inventory[number]
            act = scenes[row].heard(move, evidence[row].named) if number else None
            read.append(scenes[row].note_step(roles[row], act) if act else 0)
            said[row] += [act] if act else []
            left[row] -= {move.name}
        going = [bool(left[row]) for row in rows]
        at = network.advance(table, at, at.role.new_tensor(read))
    return said
