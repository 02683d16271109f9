"""A way across the floor for the standing robot and what it carries."""

from functools import partial

import numpy as np

from ...capture import Floats
from ..failure import Failure
from ..motion.motion import Load
from ..poses import moved, wrapped
from .headings import quickest_headings
from .search import find_path
from .space import Corridor, Space

MARGIN_M = 0.12
"""Room for the body's sway, and for feet that step ahead of it."""
OPENING = 0.25
RESOLUTION_M = 0.05
DETOUR_M = 2.5
AS_METRES = np.array([1, 1, 0.4])
"""A turn moves an elbow or a load about this far for each radian."""


def plan_route(
    posture: Floats,
    start: Floats,
    goal: Floats,
    space: Space,
    load: Load | None,
    rng: np.random.Generator,
    margin: float,
) -> Floats:
    """Stances (waypoints, 3) for the robot, which has `posture` (26,) at the stance `start`."""
    ends = straight_route(start, goal)
    gaps = partial(space.scene_gaps, load=load, within=margin)
    corridor = Corridor(gaps, moved(np.tile(posture, (2, 1)), start, ends), margin, OPENING)
    ends = ends * AS_METRES

    def is_free(state: Floats) -> bool:
        apart = state - ends
        apart[:, 2] = wrapped(apart[:, 2] / AS_METRES[2]) * AS_METRES[2]
        there = moved(posture, start, state / AS_METRES)
        return corridor.is_free(there, np.linalg.norm(apart, axis=1))

    room = np.array([DETOUR_M, DETOUR_M, np.pi * AS_METRES[2]])
    bounds = np.array([ends.min(axis=0) - room, ends.max(axis=0) + room])
    waypoints = find_path(ends, bounds, is_free, RESOLUTION_M, rng)
    if waypoints is None:
        pair = corridor.obstacles[0]
        reason = f"found no way to walk to ({goal[0]:.2f}, {goal[1]:.2f}) past {pair[1]}"
        raise Failure("no_path", reason, pair)
    route = waypoints / AS_METRES
    quickest = quickest_headings(route, lambda stance: is_free(stance * AS_METRES))
    return route if quickest is None else quickest


def straight_route(start: Floats, goal: Floats) -> Floats:
    """The two ends, with the goal's yaw taken the short way round."""
    return np.array([start, [*goal[:2], start[2] + wrapped(goal[2] - start[2])]])
