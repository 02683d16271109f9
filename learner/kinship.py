"""Where a new leaf goes in the tree: beside those that move the same joints."""

from bisect import bisect
from collections.abc import Callable
from itertools import combinations

import numpy as np

from ..capture import Floats
from .density import activity
from .shapes import KNOTS
from .tree import Node, Tree

LEVELS = (0.5, 0.88)
"""The cosines between activities from which two motions share a limb, and share their joints."""


def emphasis(shape: Floats) -> Floats:
    """How much each channel moves (Kulić et al. 2008, eq. 7), as a unit vector."""
    return unit(np.sqrt(np.nan_to_num(activity(shape[:KNOTS]))))


def unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)


def parent_for(shape: Floats, tree: Tree, centre: Callable[[Node], Floats]) -> Node:
    """The group for a new leaf, made if need be. `centre` gives a leaf's mean shape."""

    def profile(node: Node) -> Floats:
        return unit(np.sum([emphasis(centre(n)) for n in node.walk() if n.is_leaf], axis=0))

    def level_within(group: Node) -> int:
        pairs = combinations(map(profile, group.children), 2)
        return bisect(LEVELS, min((float(a @ b) for a, b in pairs), default=1.0))

    own, parent, reached = emphasis(shape), tree.root, 0
    while parent.children:
        cosines = [float(own @ profile(child)) for child in parent.children]
        closest, level = parent.children[np.argmax(cosines)], bisect(LEVELS, max(cosines))
        if level <= reached:
            break
        if closest.is_leaf or level_within(closest) > level:
            return tree.wrap([closest])
        parent, reached = closest, max(level_within(closest), reached + 1)
    return parent
