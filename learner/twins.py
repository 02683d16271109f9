"""Tells whether a group is really two, from the squared distances among its members."""

import numpy as np
from numba import njit

from ..capture import Floats


@njit(cache=True)
def contrast(squared: Floats, side: np.ndarray) -> tuple[float, Floats]:
    """The distance between two sides' centres, and each member's place on the line through them.

    A member is left out of its own side's centre. Otherwise any split of a few members in many
    dimensions would look clean.
    """
    n = len(side)
    sums, totals, counts = np.zeros((n, 2)), np.zeros((2, 2)), np.zeros(2)
    for i in range(n):
        counts[side[i]] += 1
        for j in range(n):
            sums[i, side[j]] += squared[i, j]
        totals[side[i], 0] += sums[i, 0]
        totals[side[i], 1] += sums[i, 1]
    places = np.zeros(n)
    if counts.min() < 2:
        return 0.0, places
    spread = np.empty(2)
    for k in range(2):
        spread[k] = totals[k, k] / (counts[k] * (counts[k] - 1)) / 2
    gap = totals[0, 1] / (counts[0] * counts[1]) - spread[0] - spread[1]
    if gap <= 0:
        return 0.0, places
    for i in range(n):
        own, other = side[i], 1 - side[i]
        rest = counts[own] - 1
        rest_spread = (
            (totals[own, own] - 2 * sums[i, own]) / (rest * (rest - 1)) / 2
            if rest > 1
            else spread[own]
        )
        nearer = (sums[i, other] / counts[other] - spread[other]) - (
            sums[i, own] / rest - rest_spread
        )
        places[i] = (2 * own - 1) * nearer / (2 * np.sqrt(gap))
    return np.sqrt(gap), places


@njit(cache=True)
def separation(squared: Floats, side: np.ndarray) -> tuple[float, float]:
    """The distance between the sides' centres, and the same in standard deviations along it."""
    gap, places = contrast(squared, side)
    if gap == 0:
        return 0.0, 0.0
    scatter = 0.0
    for i in range(len(side)):
        scatter += (places[i] - (side[i] - 0.5) * gap) ** 2
    return gap, gap / max(np.sqrt(scatter / (len(side) - 2)), 1e-9)


@njit(cache=True)
def best_split(squared: Floats, fewest: int) -> np.ndarray:
    """Each member's side, 0 or 1, in the two-means split that leaves the least scatter.

    Every member seeds one try, with the members that are nearer to it than to its farthest.
    """
    n = len(squared)
    best, least = np.zeros(n, dtype=np.int64), np.inf
    sums = np.empty(n)
    for seed in range(n):
        order = np.argsort(squared[seed])
        inner, outer = 0.0, squared.sum() / 2
        sums[:] = 0.0
        for taken in range(1, n - fewest + 1):
            i = order[taken - 1]
            inner += sums[i]
            outer -= squared[i].sum() - sums[i]
            for j in range(n):
                sums[j] += squared[i, j]
            scatter = inner / taken + outer / (n - taken)
            if taken >= fewest and scatter < least:
                least = scatter
                for rank in range(n):
                    best[order[rank]] = rank >= taken
    return best
