"""Sets of the dialogues in a batch, as bit masks, so that one `&` tests them all."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...runtime.memo import Memo
from ..condition import Condition, bits

T = TypeVar("T")
K = TypeVar("K", bound=int)

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Random64 = NDArray[np.uint64]
"""Random 64-bit numbers."""
DialogueSet = int
"""A mask: bit i stands for dialogue i of a batch."""

_LOW_DIGITS = 63

_positions = Memo[int, tuple[int, ...]](lambda facts: tuple(bits(facts)), 1 << 14)


def union(masks: Iterable[int]) -> int:
    result = 0
    for mask in masks:
        result |= mask
    return result


def without(mask: DialogueSet, others: DialogueSet) -> DialogueSet:
    """`mask & ~others`, which is slower because Python builds a negative number for it."""
    return mask ^ (mask & others)


def merged(masks: Iterable[tuple[T, DialogueSet]]) -> dict[T, DialogueSet]:
    """The union of the masks of each key."""
    result: dict[T, DialogueSet] = {}
    for key, mask in masks:
        result[key] = result[key] | mask if key in result else mask
    return result


def first_only(masks: Iterable[DialogueSet]) -> list[DialogueSet]:
    """The same masks, with each dialogue left only in the first that holds it."""
    kept, earlier = [], 0
    for mask in masks:
        kept.append(without(mask, earlier))
        earlier |= mask
    return kept


def pack(rows: Flags) -> list[DialogueSet]:
    """One mask for each row of a [rows, dialogues] table."""
    return [int.from_bytes(row, "little") for row in np.packbits(np.ascontiguousarray(rows), axis=1, bitorder="little")]


def unpack(masks: Sequence[DialogueSet], size: int) -> Flags:
    """The [masks, dialogues] table."""
    width = (size + 7) // 8
    data = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
    return np.unpackbits(data.reshape(len(masks), width), axis=1, count=size, bitorder="little").view(np.bool_)


def labels(masks: Mapping[int, DialogueSet], size: int) -> Numbers:
    """For each dialogue, the key of the one mask that holds it, or -1."""
    digits = [0] * (max(masks, default=0) + 1).bit_length()
    # Many labels share their high digits or their low ones.
    halves = merged(((label + 1) & half, mask) for label, mask in masks.items() for half in (_LOW_DIGITS, ~_LOW_DIGITS))
    for half, mask in halves.items():
        for digit in _positions[half]:
            digits[digit] |= mask
    return _numbers(digits, size) - 1


def _numbers(digits: list[int], size: int) -> Numbers:
    """Each dialogue's number, from one mask for each binary digit."""
    result = np.zeros(size, np.min_scalar_type(1 << len(digits)))
    for digit in unpack(digits, size)[::-1].view(np.uint8):
        result += result
        result += digit
    return result.astype(np.int64)


def pick_evenly(options: Mapping[K, DialogueSet], random: Random64) -> dict[K, DialogueSet]:
    """Leave each dialogue in one of the masks that hold it, each as likely as the next.

    Counts are kept as binary digits, one mask each, so the cost does not grow with the number of ties.
    """
    counts: list[int] = []
    for carry in options.values():
        for digit, mask in enumerate(counts):
            counts[digit] = mask ^ carry
            if not (carry := carry & mask):
                break
        if carry:
            counts.append(carry)
    if len(counts) <= 1:
        return {key: mask for key, mask in options.items() if mask}

    to_skip = (random >> np.uint64(33)).astype(np.int64) * _numbers(counts, len(random)) >> 31
    countdown = pack(to_skip.astype(np.int32) & (1 << np.arange(len(counts), dtype=np.int32))[:, None] != 0)
    waiting = union(counts)
    picked = {}
    for key in sorted(options):
        borrow = options[key] & waiting
        for digit in range(len(countdown)):
            countdown[digit] ^= borrow
            if not (borrow := borrow & countdown[digit]):
                break
        if borrow:  # These counts have just passed below zero.
            picked[key] = borrow
            waiting ^= borrow
    return picked


class BeliefState:
    """For each fact, the dialogues in which it may be true, and those in which it may be false."""

    def __init__(self, may_hold: list[DialogueSet], may_fail: list[DialogueSet], everyone: DialogueSet) -> None:
        self.may_hold = may_hold
        self.may_fail = may_fail
        self.everyone = everyone

    def allows(self, condition: Condition) -> DialogueSet:
        """The dialogues in which nothing known rules the condition out. Exact if the condition is untangled."""
        mask = self.everyone
        for fact in _positions[condition.true]:
            mask &= self.may_hold[fact]
        for fact in _positions[condition.false]:
            mask &= self.may_fail[fact]
        for part in condition.unless:
            mask &= self._may_refute(part)
        return mask

    def _may_refute(self, condition: Condition) -> DialogueSet:
        mask = union(self.may_fail[fact] for fact in _positions[condition.true])
        mask |= union(self.may_hold[fact] for fact in _positions[condition.false])
        return mask | union(map(self.allows, condition.unless))
