"""Where the robot would be too near to something, asked of a copy of the world without physics."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...capture import Floats
from ...robots import LINKS, forward_kinematics
from ..contact_rules import ContactRules
from ..motion.motion import Load
from ..world import FLOOR, ROBOT, World

Gaps = dict[tuple[str, str], float]
"""Metres between a link of the robot, or its load, and something else."""

LINK_RADIUS_M = 0.2
"""No collision shape reaches further than this beyond the box round the links' origins."""
SELF_OVERLAP_M = 0.003
"""Limbs may brush each other by this much."""


class Space:
    """The free space of `rules.world`, with every body where it is now."""

    def __init__(self, rules: ContactRules) -> None:
        self._rules = rules
        self._names = list(rules.world.bodies)
        self._boxes = np.zeros((len(self._names), 2, 3))
        self._seen_at = -1

    @cached_property
    def _copy(self) -> World:
        """Made on first use: many episodes never plan."""
        world, copy = self._rules.world, World(drawn=False)
        copy.reset(world.bodies.values(), world.robot.coordinates())
        return copy

    def close(self) -> None:
        if copy := self.__dict__.pop("_copy", None):
            copy.close()

    def gaps(self, coordinates: Floats, load: Load | None, within: float) -> Gaps:
        """What is nearer than `within` in this posture. Limbs and the floor count on overlap."""
        self._refresh()
        copy, held = self._copy, load.body if load else None
        copy.robot.place(coordinates)
        found = [
            (own, other, gap + SELF_OVERLAP_M)
            for own, other, gap in copy.overlaps()
            if (other in LINKS or other == FLOOR) and gap < -SELF_OVERLAP_M
        ]
        origins = forward_kinematics(coordinates).positions
        for name in self._nearby(origins.min(axis=0), origins.max(axis=0), LINK_RADIUS_M + within):
            if name != held:
                found += copy.near(ROBOT, name, within)
        if load:
            found += self._load_gaps(load, within)
        gaps: Gaps = {}
        for own, other, gap in found:
            if gap < gaps.get((own, other), np.inf) and not self._rules.allows(own, other, load):
                gaps[own, other] = gap
        return gaps

    def checker(
        self, ends: Floats, load: Load | None, margin: float, opening: float
    ) -> Callable[[Floats, Floats], tuple[str, str] | None]:
        """A test for the way between two postures, `ends` (2, 26), which gives a pair too near.

        It takes a posture, and its distances (2,) from the ends. What is nearer than `margin` at
        an end may be as near close to that end: the allowance shrinks at `opening` times the
        distance.
        """
        at_start, at_goal = (self.gaps(end, load, margin) for end in ends)
        # A learnt posture may have a hand in its own thigh, but no goal may be inside the scene.
        at_ends = at_start, {p: gap for p, gap in at_goal.items() if gap >= 0 or p[1] in LINKS}

        def obstruction(coordinates: Floats, distances: Floats) -> tuple[str, str] | None:
            for pair, gap in self.gaps(coordinates, load, margin).items():
                allowed = [
                    gaps[pair] + opening * distance - SELF_OVERLAP_M
                    for gaps, distance in zip(at_ends, distances, strict=True)
                    if pair in gaps
                ]
                if gap < min(allowed, default=margin):
                    return pair
            return None

        return obstruction

    def _load_gaps(self, load: Load, within: float) -> list[tuple[str, str, float]]:
        copy = self._copy
        pose = copy.pose(load.link) @ load.pose_in_link
        copy.place(load.body, pose)
        lower, upper = copy.bounds(load.body)
        found = copy.near(ROBOT, load.body, 0)
        for name in [FLOOR, *self._nearby(lower, upper, within)]:
            if name != load.body:
                found += copy.near(load.body, name, within)
        copy.place(load.body, self._rules.world.pose(load.body))
        return found

    def _nearby(self, lower: Floats, upper: Floats, within: float) -> list[str]:
        close = (self._boxes[:, 0] < upper + within) & (self._boxes[:, 1] > lower - within)
        return [self._names[index] for index in np.flatnonzero(close.all(axis=1))]

    def _refresh(self) -> None:
        world = self._rules.world
        if self._seen_at != world.steps:
            self._seen_at = world.steps
            for index, name in enumerate(self._names):
                self._copy.place(name, world.pose(name))
                self._boxes[index] = self._copy.bounds(name)
