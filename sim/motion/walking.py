"""Footsteps along a route, as a motion for the balancer."""

from itertools import pairwise

import numpy as np

from ...capture import Floats
from ..poses import placed, seen_from
from .blending import WEIGHT_SHIFT_S, between
from .body import ARMS, SQUARE_STANCE, STANCE_WIDTH_M, standing_on
from .motion import SIDES, Motion, joined

SWING_S = 0.45
DOUBLE_SUPPORT_S = 0.15
REACH = np.array([[-0.22, 0.17, -0.1], [0.3, 0.35, 0.45]])
"""Where the left ankle may land, seen from the right one: the least and most x, y and yaw."""
ROUTE_SPACING = 0.01
"""Metres or radians between the places on a route that a foot may choose from."""
IN_PLACE = 0.004
"""A step shorter than this is left out."""


def footsteps(footprints: Floats, route: Floats) -> list[Floats]:
    """Both footprints (2, 3) after each step along `route` (waypoints, 3), ending side by side."""
    legs = [
        np.linspace(a, b, int(np.linalg.norm(b - a) / ROUTE_SPACING) + 2)
        for a, b in pairwise(route)
    ]
    stances = np.concatenate(legs)
    return min((_footsteps(footprints, stances, foot) for foot in range(2)), key=len)


def _footsteps(footprints: Floats, stances: Floats, foot: int) -> list[Floats]:
    """Each foot in turn goes as far along the route as it can reach from the other."""
    toes = placed(stances[:, None], SQUARE_STANCE)
    ankles = placed(stances[:, None], np.outer(SIDES, [0, STANCE_WIDTH_M / 2, 0]))
    steps, at = [footprints], [0, 0]
    while min(at) < len(stances) - 1:
        # Level with the other foot is always within reach, and so is the place after that.
        at[foot] = max(at)
        offsets = seen_from(ankles[at[1 - foot], 1 - foot], ankles[at[foot] :, foot])
        offsets[:, 1:] *= SIDES[foot]
        out_of_reach = ((offsets < REACH[0]) | (offsets > REACH[1])).any(axis=1)
        at[foot] += int(np.argmax([*out_of_reach[1:], True]))
        if abs(toes[at[foot], foot] - steps[-1][foot]).max() > IN_PLACE:
            steps.append(steps[-1].copy())
            steps[-1][foot] = toes[at[foot], foot]
        foot = 1 - foot
    return steps[1:]


def walk(start: Motion, steps: list[Floats]) -> Motion:
    """From the upright posture `start`, on both feet, through `steps`, to rest."""
    arms = start.coordinates[0, ARMS]
    postures = [standing_on(footprints, arms) for footprints in [start.footprints, *steps]]
    parts = [start, between(start, postures[0]), postures[0].held(DOUBLE_SUPPORT_S)]
    for before, after in pairwise(postures):
        parts += [between(before, after, SWING_S), after.held(DOUBLE_SUPPORT_S)]
    return joined([*parts, postures[-1].held(WEIGHT_SHIFT_S)])
