"""The default clusterer: the paper's tree, grown by the distance between shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..capture import Floats
from .shapes import KNOTS, distance, distances_among, distances_to, mean_shape, shape_of
from .subgroups import subgroups
from .tree import Exemplar, Node, Tree
from .twins import best_split, separation


@dataclass(frozen=True)
class ShapeSettings:
    """Distances are those of `shapes.distance`, which have no unit."""

    radius: float = 0.7
    """A leaf takes a segment within this distance of its mean shape."""
    founding_width: float = 0.6
    """Unassigned segments that are all this close to each other make a new leaf,"""
    fewest_members: int = 3
    """once there are this many. It is also the fewest that can split off."""
    pair_width: float = 0.3
    """Two are enough if they are this close."""
    replay_distance: float = 0.03
    """A segment this close to a kept one is the same take again, and no new evidence."""
    pose_weight: float = 0.5
    twin_pose_weight: float = 1.2
    """Posture drifts, so it counts for less in recognising than in telling twins apart."""
    twin_gap: float = 0.22
    """Two sides of a leaf are twins if their centres are this far apart,"""
    twin_deviations: float = 5.0
    twin_small_sample: float = 20.0
    """and by this many standard deviations, plus this much over the number of members."""
    merge_share: float = 0.85
    """Neighbours merge under this share of those limits, so that they don't split again at once."""
    frozen_radius: float = 0.9
    """A frozen library cannot make a new leaf for another person's way, so it is more lenient."""
    resemblance: float = 1.2
    mirror_share: float = 0.9
    """The mirror image must be this much closer, and is tried only within `resemblance`."""
    most_members: int = 24
    most_unassigned: int = 100


class ShapeClusterer:
    """Unassigned segments wait at the root. Twins become two leaves under one group."""

    def __init__(self, tree: Tree, width: int, settings: ShapeSettings) -> None:
        self._tree, self._width, self._settings = tree, width, settings
        self._first_id = tree.next_id
        self._revision = -1
        self._leaves: list[Node] = []
        self._centres = np.empty((0, KNOTS + 1, width))

    def add(self, exemplar: Exemplar) -> None:
        settings, root = self._settings, self._tree.root
        leaf = self._nearest(self._shape(exemplar), settings.radius, settings.pose_weight)
        if original := self._replayed(exemplar, leaf or root):
            self._tree.drop(exemplar, original)
            return
        self._tree.put([exemplar], leaf or root)
        if leaf := leaf or self._found(exemplar):
            self._adopt(leaf)
            self._thin(leaf if self._split(leaf) else self._merge(leaf))
        if len(root.members) > settings.most_unassigned:
            self._tree.drop(root.members[0], None)

    def teach(self, exemplar: Exemplar, leaf: Node) -> None:
        self._tree.put([exemplar], leaf)
        self._adopt(leaf)
        self._thin(leaf)

    def recognise(self, frames: Floats, mirrored: Floats | None) -> Node | None:
        """The nearest leaf. People differ in which leg they lead with, so a leaf that fits the
        mirror image better wins, if the movement as it is at least resembles something known.
        """
        settings, shape = self._settings, shape_of(frames)
        leaf = self._nearest(shape, settings.resemblance, settings.pose_weight)
        if leaf is None:
            return None
        away = distance(shape, self._centre(leaf), settings.pose_weight)
        closer = min(settings.mirror_share * away, settings.frozen_radius)
        if mirrored is not None and (
            other_side := self._nearest(shape_of(mirrored), closer, settings.pose_weight)
        ):
            return other_side
        return leaf if away < settings.frozen_radius else None

    def known(self) -> Sequence[Floats]:
        """Each leaf's mean shape."""
        self._refresh()
        return self._centres

    def _nearest(
        self, shape: Floats, radius: float, pose_weight: float, other_than: Node | None = None
    ) -> Node | None:
        self._refresh()
        away = distances_to(shape, self._centres, pose_weight)
        if other_than:
            away[self._leaves.index(other_than)] = np.inf
        return self._leaves[away.argmin()] if len(away) and away.min() < radius else None

    def _replayed(self, exemplar: Exemplar, node: Node) -> Exemplar | None:
        """The member that this copies, as in a later epoch, which must not name the one-offs."""
        members = [m for m in node.members if node.parent or m.id < self._first_id]
        copies = self._near(self._shape(exemplar), members, self._settings.replay_distance)
        return copies[0] if copies else None

    def _found(self, exemplar: Exemplar) -> Node | None:
        """A new leaf, if this completes a complete-link subgroup of the unassigned segments."""
        settings, root = self._settings, self._tree.root
        near = self._near(self._shape(exemplar), root.members, settings.founding_width)
        if len(near) < 2:
            return None
        among = distances_among(self._shapes(near), settings.pose_weight)
        found = subgroups(among, settings.founding_width, settings.fewest_members)
        if not (found := found or subgroups(among, settings.pair_width, 2)):
            return None
        members = [near[index] for index in max(found, key=len)]
        return self._tree.branch(root, members, self._tree.new_name("p"))

    def _adopt(self, leaf: Node) -> None:
        """A leaf's centre has moved: take in the unassigned segments that it now reaches."""
        if near := self._near(self._centre(leaf), self._tree.root.members, self._settings.radius):
            self._tree.put(near, leaf)

    def _near(self, shape: Floats, members: list[Exemplar], radius: float) -> list[Exemplar]:
        if not members:
            return []
        away = distances_to(shape, self._shapes(members), self._settings.pose_weight)
        return list(compress(members, (away < radius).tolist()))

    def _split(self, leaf: Node) -> bool:
        """Part twins. The name stays with the oldest member."""
        if len(leaf.members) < 2 * self._settings.fewest_members:
            return False
        side = self._twin_sides(self._squared(leaf.members))
        if side is not None:
            leaving = compress(leaf.members, side != side[0])
            self._tree.branch(self._tree.wrap([leaf]), leaving, self._tree.new_name("p"))
        return side is not None

    def _merge(self, leaf: Node) -> Node:
        """Join a leaf and its neighbour if they are no twins. Returns the one that remains."""
        settings = self._settings
        other = self._nearest(self._centre(leaf), settings.radius, settings.pose_weight, leaf)
        if other is None or (leaf.given and other.given):
            return leaf
        members = leaf.members + other.members
        squared = self._squared(members)
        side = (np.arange(len(members)) >= len(leaf.members)).astype(np.int64)
        if self._distinct(squared, side, settings.merge_share):
            return leaf
        if (better := self._twin_sides(squared)) is not None:
            stays = better == int((better == side).mean() < 0.5)
            self._tree.put(compress(members, stays), leaf)
            self._tree.put(compress(members, ~stays), other)
            return leaf
        kept, gone = sorted((leaf, other), key=lambda node: (not node.given, node.members[0].id))
        self._tree.dissolve(gone, kept)
        return kept

    def _twin_sides(self, squared: Floats) -> np.ndarray | None:
        side = best_split(squared, self._settings.fewest_members)
        return side if self._distinct(squared, side, 1.0) else None

    def _distinct(self, squared: Floats, side: np.ndarray, share: float) -> bool:
        settings = self._settings
        gap, deviations = separation(squared, side)
        needed = settings.twin_deviations + settings.twin_small_sample / len(side)
        return gap > share * settings.twin_gap and deviations > share * needed

    def _thin(self, leaf: Node) -> None:
        """Keep the oldest half, which anchors the name, and the newest, where twins show up."""
        index = self._settings.most_members // 2
        while len(leaf.members) > self._settings.most_members:
            shapes = self._shapes(leaf.members)
            away = distances_to(shapes[index], shapes, self._settings.twin_pose_weight)
            away[index] = np.inf
            self._tree.drop(leaf.members[index], leaf.members[away.argmin()])

    def _refresh(self) -> None:
        if self._revision != self._tree.root.revision:
            self._revision, self._leaves = self._tree.root.revision, self._tree.leaves()
            centres = np.array([self._centre(leaf) for leaf in self._leaves])
            self._centres = centres.reshape(-1, KNOTS + 1, self._width)

    def _centre(self, leaf: Node) -> Floats:
        if leaf.summary is None:
            leaf.summary = mean_shape(self._shapes(leaf.members))
        return leaf.summary

    def _squared(self, members: list[Exemplar]) -> Floats:
        return distances_among(self._shapes(members), self._settings.twin_pose_weight) ** 2

    def _shapes(self, members: list[Exemplar]) -> Floats:
        return np.array([self._shape(member) for member in members])

    def _shape(self, exemplar: Exemplar) -> Floats:
        if exemplar.summary is None:
            exemplar.summary = shape_of(exemplar.frames[:, : self._width].copy())
        return exemplar.summary
