"""The default clusterer: the paper's tree, grown by the distance between shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..capture import Floats
from .shapes import KNOTS, distances_among, distances_to, mean_shape, shape_of
from .subgroups import subgroups
from .tree import Exemplar, Node, Tree
from .twins import best_split, separation


@dataclass(frozen=True)
class ShapeSettings:
    radius: float = 0.55
    founding_width: float = 0.6
    fewest_members: int = 3
    pose: float = 0.5
    split_pose: float = 1.0
    split_gap: float = 0.25
    split_sd: float = 5.0
    split_fewest: int = 3
    merge_sd: float = 4.0
    merge_radius: float = 0.6
    frozen_radius: float = 1.0
    frozen_pose: float = 0.3
    most_members: int = 24
    most_unassigned: int = 100


class ShapeClusterer:
    def __init__(self, tree: Tree, width: int, settings: ShapeSettings) -> None:
        self._tree, self._width, self._settings = tree, width, settings
        self._leaves: list[Node] = []
        self._centres = np.empty((0, KNOTS + 1, width))

    def add(self, exemplar: Exemplar) -> None:
        s = self._settings
        self._refresh()
        away = distances_to(self._shape(exemplar), self._centres, s.pose)
        if len(away) and away.min() < s.radius:
            leaf = self._leaves[away.argmin()]
            self._tree.put([exemplar], leaf)
        else:
            self._tree.put([exemplar], self._tree.root)
            leaf = self._found(exemplar)
        if leaf:
            self._adopt(leaf)
            if not self._split(leaf):
                leaf = self._merge(leaf)
            self._thin(leaf)
        root = self._tree.root
        if len(root.members) > s.most_unassigned:
            self._tree.drop(root.members[0], None)

    def teach(self, exemplar: Exemplar, leaf: Node) -> None:
        self._tree.put([exemplar], leaf)
        self._thin(leaf)

    def recognise(self, frames: Floats) -> Node | None:
        self._refresh()
        s = self._settings
        away = distances_to(shape_of(frames[:, : self._width].copy()), self._centres, s.frozen_pose)
        return self._leaves[away.argmin()] if len(away) and away.min() < s.frozen_radius else None

    def known(self) -> Sequence[Floats]:
        self._refresh()
        return self._centres

    def _refresh(self):
        self._leaves = self._tree.leaves()
        if self._leaves:
            self._centres = np.array([self._centre(leaf) for leaf in self._leaves])

    def _centre(self, leaf):
        if leaf.summary is None:
            leaf.summary = mean_shape(self._shapes(leaf.members))
        return leaf.summary

    def _shape(self, exemplar):
        if exemplar.summary is None:
            exemplar.summary = shape_of(exemplar.frames[:, : self._width].copy())
        return exemplar.summary

    def _shapes(self, members):
        return np.array([self._shape(member) for member in members])

    def _found(self, exemplar):
        s, root = self._settings, self._tree.root
        away = distances_to(exemplar.summary, self._shapes(root.members), s.pose)
        near = [root.members[i] for i in np.flatnonzero(away < s.founding_width)]
        if len(near) < s.fewest_members:
            return None
        found = subgroups(
            distances_among(self._shapes(near), s.pose), s.founding_width, s.fewest_members
        )
        if not found:
            return None
        return self._tree.branch(
            root, [near[i] for i in max(found, key=len)], self._tree.new_name("p")
        )

    def _adopt(self, leaf):
        s, root = self._settings, self._tree.root
        if root.members:
            away = distances_to(self._centre(leaf), self._shapes(root.members), s.pose)
            if away.min() < s.radius:
                self._tree.put([root.members[i] for i in np.flatnonzero(away < s.radius)], leaf)

    def _split(self, leaf):
        s = self._settings
        if len(leaf.members) < 2 * s.split_fewest + 1:
            return False
        squared = distances_among(self._shapes(leaf.members), s.split_pose) ** 2
        side = best_split(squared, s.split_fewest)
        gap, sd = separation(squared, side)
        if gap < s.split_gap or sd < s.split_sd:
            return False
        leaving = [m for m, k in zip(leaf.members, side) if k != side[0]]
        self._tree.branch(self._tree.wrap([leaf]), leaving, self._tree.new_name("p"))
        return True

    def _merge(self, leaf):
        s = self._settings
        self._refresh()
        away = distances_to(self._centre(leaf), self._centres, s.pose)
        away[self._leaves.index(leaf)] = np.inf
        if away.min() > s.merge_radius:
            return leaf
        other = self._leaves[away.argmin()]
        members = leaf.members + other.members
        squared = distances_among(self._shapes(members), s.split_pose) ** 2
        side = (np.arange(len(members)) >= len(leaf.members)).astype(np.int64)
        gap, sd = separation(squared, side)
        if gap > 0.8 * s.split_gap and sd > s.merge_sd:
            return leaf
        better = best_split(squared, s.split_fewest)
        gap, sd = separation(squared, better)
        if gap > s.split_gap and sd > s.split_sd:
            if (better == side).mean() < 0.5:
                better = 1 - better
            self._tree.put([m for m, k in zip(members, better) if k == 0], leaf)
            self._tree.put([m for m, k in zip(members, better) if k == 1], other)
            return leaf
        old, young = sorted((leaf, other), key=lambda node: node.members[0].id)
        self._tree.dissolve(young, old)
        return old

    def _thin(self, leaf):
        s = self._settings
        while len(leaf.members) > s.most_members:
            index = s.most_members // 2
            shapes = self._shapes(leaf.members)
            away = distances_to(shapes[index], shapes, s.split_pose)
            away[index] = np.inf
            self._tree.drop(leaf.members[index], leaf.members[away.argmin()])
