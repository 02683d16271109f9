import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from kineme.learner.subgroups import subgroups


@pytest.mark.parametrize("seed", range(10))
def test_subgroups_equal_scipys_complete_link(seed):
    pairs = pdist(np.random.default_rng(seed).normal(size=(30, 3)))
    flat = fcluster(linkage(pairs, "complete"), 2.0, "distance")
    clusters = {tuple(np.flatnonzero(flat == k)) for k in set(flat)}
    found = {tuple(group) for group in subgroups(squareform(pairs), 2.0, 3)}
    assert found == {cluster for cluster in clusters if len(cluster) >= 3}
