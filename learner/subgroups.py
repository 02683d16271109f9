"""Complete-link clustering of one group's members."""

import numpy as np
from numba import njit

from ..capture import Floats


@njit(cache=True)
def complete_link(distances: Floats, cutoff: float) -> np.ndarray:
    """Each item's cluster, numbered by its first item, such that none is wider than `cutoff`."""
    between = distances.copy()
    cluster = np.arange(len(distances))
    while True:
        closest, kept, gone = cutoff, -1, -1
        for i in range(len(cluster)):
            for j in range(i + 1, len(cluster) if cluster[i] == i else 0):
                if cluster[j] == j and between[i, j] < closest:
                    closest, kept, gone = between[i, j], i, j
        if kept < 0:
            return cluster
        for k in range(len(cluster)):
            between[kept, k] = between[k, kept] = max(between[kept, k], between[gone, k])
            if cluster[k] == gone:
                cluster[k] = kept


def subgroups(distances: Floats, cutoff: float, fewest: int) -> list[np.ndarray]:
    """The indices in each complete-link cluster of at least `fewest` items."""
    cluster = complete_link(distances, cutoff)
    return [np.flatnonzero(cluster == k) for k in np.flatnonzero(np.bincount(cluster) >= fewest)]
