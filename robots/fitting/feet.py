"""Where the floor is, and how the feet stand on it."""

import math

from numba import njit

from ...capture import Floats
from ..model import ANKLE_HEIGHT_M, HUMANOID, SOLE_SIZE_M, link_index
from .centres import bone
from .layout import HEEL, HIP, SHOULDER, TOE, WRIST
from .vectors import UP, Vector, cross, dot, length, load, minus, mix, ramp, turned, unit

CONTACT_M = (0.015, 0.05)
"""A foot lower than the first is on the floor; one above the second is as high as it seems."""
FLAT_RAD = (0.12, 0.4)
"""The same for a standing foot's pitch."""
STEADY_M = 0.012
_SOLE_AHEAD_M = float(HUMANOID.origin[link_index("left_sole"), 0])
_HALF_SOLE_M = float(SOLE_SIZE_M[0]) / 2


@njit(cache=True)
def foot_level(limb: Floats, flat_pitch: float) -> float:
    """The height that the heel point would have if the foot were laid flat on its lowest end."""
    drop = length(minus(load(limb[TOE]), load(limb[HEEL]))) * math.sin(flat_pitch)
    return min(limb[HEEL, 2], limb[TOE, 2] + drop)


@njit(cache=True)
def lowest_level(body: Floats, flat_pitch: Floats) -> float:
    """The level of whatever is lowest: a foot, or the hips, back or hands of someone lying."""
    lowest = math.inf
    for side in range(2):
        limb = body[side]
        lowest = min(lowest, foot_level(limb, flat_pitch[side]), limb[HIP, 2], limb[SHOULDER, 2])
        lowest = min(lowest, limb[WRIST, 2] + CONTACT_M[1])
    return lowest


@njit(cache=True)
def follow_floor(floor: Floats, lowest: float, step_s: float) -> None:
    """Updates `floor`: its level, the lowest level of late, and how restless that has been.

    The floor is wherever the body's lowest point rests, so a sloping or drifting capture does not
    leave the robot in the air. In a jump that point does not rest, and the floor stays behind.
    """
    recent = 1 - math.exp(-step_s / 0.15)
    floor[1] += recent * (lowest - floor[1])
    floor[2] += recent * (abs(lowest - floor[1]) - floor[2])
    per_second = 30.0 if lowest < floor[0] else 0.3 + 10 * math.exp(-((floor[2] / STEADY_M) ** 2))
    floor[0] += (1 - math.exp(-step_s * per_second)) * (lowest - floor[0])


@njit(cache=True)
def clearance(height: float) -> float:
    """A height above the floor, with what could be noise or marker placement taken as contact."""
    return height * ramp(height, CONTACT_M[0], CONTACT_M[1])


@njit(cache=True)
def sole_pose(limb: Floats, axis: Vector, flat_pitch: float, lift: float) -> tuple[Vector, float]:
    """The sole's normal and the ankle's height, for a foot `lift` above the floor.

    Two points show no roll: a standing foot is given none to the floor, a lifted one none to the
    knee's `axis`.
    """
    foot, heading = bone(limb, HEEL, TOE), unit(cross(axis, UP))
    pitch = math.atan2(-foot[2], math.copysign(math.hypot(foot[0], foot[1]), dot(foot, heading)))
    pitch -= flat_pitch
    pitch *= ramp(abs(pitch), FLAT_RAD[0], FLAT_RAD[1])
    standing = turned(UP, cross(UP, heading), pitch)
    lifted = turned(unit(cross(foot, axis)), axis, -flat_pitch)
    normal = unit(mix(standing, lifted, ramp(lift, 0.0, 0.12)))
    slope = unit(cross(axis, normal))[2]
    return normal, lift + ANKLE_HEIGHT_M * normal[2] - _SOLE_AHEAD_M * slope + _HALF_SOLE_M * abs(
        slope
    )
