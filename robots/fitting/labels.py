"""Finds markers that carry the wrong label, by the distances that they should keep."""

import math

import numpy as np
from numba import njit

from ...capture import Floats
from ..model import Ints
from .vectors import length, load, minus, store

TOLERANCE_M = 0.04
"""A distance that is off by this much counts as broken."""
LENGTH_DRIFT_S = 0.3
LONGEST_MEMORY_S = 20.0
UNSEEN_COST = 0.3
JUMP_WEIGHT = 0.8
"""Under 1: a jump decides between labels that fit equally, but never outweighs a broken pair."""


@njit(cache=True)
def vote_on_lengths(pairs: Ints, seen: Floats, lengths: Floats, step_s: float) -> None:
    """Updates `lengths` (pairs, 2): each pair's distance, and the seconds by which it leads.

    This is Boyer and Moore's majority vote. A length learnt while labels were swapped is outvoted
    as soon as they have been right for longer.
    """
    for pair in range(len(pairs)):
        distance = length(minus(load(seen[pairs[pair, 0]]), load(seen[pairs[pair, 1]])))
        if math.isnan(distance):
            continue
        if lengths[pair, 1] <= 0:
            lengths[pair, 0], lengths[pair, 1] = distance, step_s
        elif abs(distance - lengths[pair, 0]) < TOLERANCE_M:
            lengths[pair, 1] = min(lengths[pair, 1] + step_s, LONGEST_MEMORY_S)
            gain = min(step_s / min(lengths[pair, 1], LENGTH_DRIFT_S), 1.0)
            lengths[pair, 0] += gain * (distance - lengths[pair, 0])
        else:
            lengths[pair, 1] -= step_s


@njit(cache=True)
def _cost(error: float) -> float:
    return UNSEEN_COST if math.isnan(error) else min((error / TOLERANCE_M) ** 2, 1.0)


@njit(cache=True)
def _strain(pairs: Ints, lengths: Floats, seen: Floats, marker: int) -> tuple[float, float, int]:
    """The summed cost of a marker's pairs; the same for those that are seen, and their number."""
    total, visible, count = 0.0, 0.0, 0
    for pair in range(len(pairs)):
        if pairs[pair, 0] == marker or pairs[pair, 1] == marker:
            distance = length(minus(load(seen[pairs[pair, 0]]), load(seen[pairs[pair, 1]])))
            error = distance - lengths[pair, 0]
            total += _cost(error)
            if not math.isnan(error):
                visible, count = visible + _cost(error), count + 1
    return total, visible, count


@njit(cache=True)
def _misfit(pairs: Ints, lengths: Floats, seen: Floats, before: Floats, marker: int) -> float:
    jump = length(minus(load(seen[marker]), load(before[marker])))
    return _strain(pairs, lengths, seen, marker)[0] + JUMP_WEIGHT * _cost(jump)


@njit(cache=True)
def _exchange(seen: Floats, a: int, b: int) -> None:
    kept = load(seen[a])
    store(seen[a], load(seen[b]))
    store(seen[b], kept)


@njit(cache=True)
def _best_exchange(pairs: Ints, lengths: Floats, seen: Floats, before: Floats) -> tuple[int, int]:
    """The two labels whose exchange helps most, or -1s."""
    # One of the two has jumped, and the other has too or is unseen.
    jumps = np.empty(len(seen))
    for marker in range(len(seen)):
        jumps[marker] = length(minus(load(seen[marker]), load(before[marker])))
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if abs(length(minus(load(seen[a]), load(seen[b]))) - lengths[pair, 0]) > TOLERANCE_M:
            jumps[a] = jumps[b] = np.inf
    best, first, second = 0.7, -1, -1
    for a in range(len(seen)):
        if not jumps[a] > TOLERANCE_M:
            continue
        own = _misfit(pairs, lengths, seen, before, a)
        for b in range(len(seen)):
            if math.isnan(jumps[b]) or (b > a and jumps[b] > TOLERANCE_M):
                gain = own + _misfit(pairs, lengths, seen, before, b)
                _exchange(seen, a, b)
                gain -= _misfit(pairs, lengths, seen, before, a)
                gain -= _misfit(pairs, lengths, seen, before, b)
                _exchange(seen, a, b)
                if gain > best:
                    best, first, second = gain, a, b
    return first, second


@njit(cache=True)
def relabel(pairs: Ints, lengths: Floats, seen: Floats, before: Floats) -> None:
    """Corrects `seen` (points, 3) in place, given where the points were a frame `before`.

    Swapped labels are swapped back. A marker that has jumped to where it fits nothing is blanked.
    """
    for _ in range(len(seen) // 4):
        first, second = _best_exchange(pairs, lengths, seen, before)
        if first < 0:
            break
        _exchange(seen, first, second)
    for marker in range(len(seen)):
        if length(minus(load(seen[marker]), load(before[marker]))) > 1.5 * TOLERANCE_M:
            _, strain, count = _strain(pairs, lengths, seen, marker)
            if strain > 0.5 * count:
                store(seen[marker], (np.nan, np.nan, np.nan))
