"""Tells whether a group is really two, from the squared distances among its members."""

import numpy as np
from numba import njit

from ..capture import Floats

STRAYS_ONE_IN = 10
"""This share of the members may be anywhere, such as badly cut ones, without hiding twins."""


@njit(cache=True)
def spread(total: float, count: float) -> float:
    """Members' mean squared distance from their true centre, from the sum over ordered pairs."""
    return total / (2 * count * (count - 1)) if count > 1 else 0.0


@njit(cache=True)
def separation(squared: Floats, side: np.ndarray) -> tuple[float, float]:
    """The distance between two sides' centres, and the same in standard deviations along it.

    `side` is 0 or 1 for each member. A member is left out of its own side's centre: otherwise
    any split of a few members in many dimensions would look clean.
    """
    n = len(side)
    sums, totals, counts = np.zeros((n, 2)), np.zeros((2, 2)), np.zeros(2)
    for i in range(n):
        counts[side[i]] += 1
        for j in range(n):
            sums[i, side[j]] += squared[i, j]
            totals[side[i], side[j]] += squared[i, j]
    if min(counts[0], counts[1]) < 2:
        return 0.0, 0.0
    spreads = spread(totals[0, 0], counts[0]), spread(totals[1, 1], counts[1])
    gap_squared = totals[0, 1] / (counts[0] * counts[1]) - spreads[0] - spreads[1]
    if gap_squared <= 0:
        return 0.0, 0.0
    strays = np.empty(n)
    for i in range(n):
        own, other, rest = side[i], 1 - side[i], float(counts[side[i]]) - 1
        inner = spread(totals[own, own] - 2 * sums[i, own], rest) if rest > 1 else spreads[own]
        nearer = (sums[i, other] / counts[other] - spreads[other]) - (sums[i, own] / rest - inner)
        strays[i] = (nearer - gap_squared) ** 2 / (4 * gap_squared)
    for _ in range(n // STRAYS_ONE_IN):
        strays[strays.argmax()] = strays.mean()
    return np.sqrt(gap_squared), np.sqrt(gap_squared / max(strays.sum() / (n - 2), 1e-18))


@njit(cache=True)
def best_split(squared: Floats, fewest: int) -> np.ndarray:
    """Each member's side, 0 or 1, in the split that leaves the least scatter within the sides.

    From each member in turn, one side grows by whichever member is closest to it on average.
    """
    n = len(squared)
    best, side, least = np.zeros(n, np.int64), np.empty(n, np.int64), np.inf
    rows, sums = squared.sum(axis=1), np.empty(n)
    for seed in range(n):
        inner, outer, taken = 0.0, rows.sum() / 2, seed
        side[:], sums[:] = 1, 0.0
        for count in range(1, n - fewest + 1):
            side[taken] = 0
            inner, outer = inner + sums[taken], outer - (rows[taken] - sums[taken])
            if count >= fewest and inner / count + outer / (n - count) < least:
                least, best = inner / count + outer / (n - count), side.copy()
            last, closest = taken, np.inf
            for j in range(n):
                sums[j] += squared[last, j]
                if side[j] and sums[j] < closest:
                    taken, closest = j, sums[j]
    return best
