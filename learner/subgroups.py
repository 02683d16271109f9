"""Complete-link clustering of one group's members."""

import numpy as np
from numba import njit

from ..capture import Floats


def complete_link(distances: Floats, cutoff: float) -> np.ndarray:
    """Each item's cluster, numbered by its first item, such that none is wider than `cutoff`."""
    cluster = np.arange(len(distances))
    _join_closest(cluster, distances.copy(), cutoff)
    return cluster


@njit(cache=True)
def _join_closest(cluster: np.ndarray, between: Floats, cutoff: float) -> None:
    while True:
        closest, kept, gone = cutoff, -1, -1
        for i in range(len(cluster)):
            for j in range(i + 1, len(cluster) if cluster[i] == i else 0):
                if cluster[j] == j and between[i, j] < closest:
                    closest, kept, gone = between[i, j], i, j
        if kept < 0:
            return
        for k in range(len(cluster)):
            between[kept, k] = between[k, kept] = max(between[kept, k], between[gone, k])
            if cluster[k] == gone:
                cluster[k] = kept


def subgroups(distances: Floats, cutoff: float, fewest: int) -> list[np.ndarray]:
    """The indices in each complete-link cluster of at least `fewest` items."""
    cluster = complete_link(distances, cutoff)
    return [np.flatnonzero(cluster == k) for k in np.flatnonzero(np.bincount(cluster) >= fewest)]
