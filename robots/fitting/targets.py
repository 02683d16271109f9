"""What the IK is asked for in each frame, given the person's joint centres."""

import numpy as np
from numba import njit

from ...capture import Floats
from ..gauss_newton import Goals
from ..ik import AxisGoal, PointGoal, pack_goals
from ..model import ANKLE_HEIGHT_M, COORDINATES, SIDES
from .centres import bone, knee_axis, leftward, middle
from .feet import clearance, sole_pose
from .floor import Ground, follow_floor, foot_level
from .layout import ANKLE, ELBOW, HIP, KNEE, SHOULDER, WRIST
from .posture import arm_angles, into_trunk, leg_angles, trunk_angles
from .vectors import UP, ZERO, across, load, minus, plus, ramp, store, unit

LIMBS = {
    "thigh": (HIP, KNEE),
    "shank": (KNEE, ANKLE),
    "upper_arm": (SHOULDER, ELBOW),
    "forearm": (ELBOW, WRIST),
}
"""Each link that follows a bone, with that bone's ends. Their directions have weight 1."""
SOLE_WEIGHT = 3.0
ANKLE_WEIGHT_PER_M = 2.0
CONTACT_WEIGHT_PER_M = 20.0
_PRIOR_WEIGHTS = {"base_x": 0.0, "base_y": 0.0, "base_z": 0.0}
_PRIOR_WEIGHTS |= dict.fromkeys(("base_roll", "base_pitch", "base_yaw"), 2.0)
_PRIOR_WEIGHTS |= {f"{side}_shoulder_pitch": 1.0 for side in SIDES}
_PRIOR_WEIGHTS |= {f"{side}_{joint}_yaw": 0.7 for side in SIDES for joint in ("hip", "shoulder")}
_GOALS = pack_goals(
    [
        goal
        for side in SIDES
        for goal in (
            *(AxisGoal(f"{side}_{link}", ZERO) for link in LIMBS),
            AxisGoal(f"{side}_foot", ZERO, SOLE_WEIGHT, UP),
            PointGoal(f"{side}_foot", ZERO, ANKLE_WEIGHT_PER_M),
        )
    ],
    np.zeros(len(COORDINATES)),
    [_PRIOR_WEIGHTS.get(name, 0.2) for name in COORDINATES],
)


def blank_goals(frames: int) -> Goals:
    """The goals of some frames, for `aim` to fill in."""
    return Goals(*_GOALS[:3], *(values.repeat(frames, axis=0) for values in _GOALS[3:]))


@njit(cache=True)
def aim(goals: Goals, bodies: Floats, ground: Ground, trunk: Floats, step_s: float) -> None:
    """Fills in `goals` from `bodies` (frames, 2, sites, 3).

    `ground` and `trunk` (roll, pitch, yaw) are carried from frame to frame.
    A missing frame gets a posture of NaN, and so does its solution.
    """
    for frame in range(len(bodies)):
        body, posture = bodies[frame], goals.posture[frame]
        if np.isnan(body[0, KNEE, 0]):
            posture.fill(np.nan)
            continue
        lowest = follow_floor(ground, body, step_s)
        flight = clearance(lowest - ground.level[0])
        hips = middle(body, HIP)
        up = unit(minus(middle(body, SHOULDER), hips))
        # The robot has no waist, so its trunk takes half of the person's twist.
        left = unit(across(plus(leftward(body, HIP), 1.0, leftward(body, SHOULDER)), up))
        angles = trunk_angles(left, up, load(trunk))
        store(trunk, angles)
        store(posture, (hips[0], hips[1], hips[2] - lowest + flight + ANKLE_HEIGHT_M))
        store(posture[3:], angles)
        for side in range(2):
            limb, target = body[side], goals.target[frame, 6 * side :]
            thigh, shank = bone(limb, HIP, KNEE), bone(limb, KNEE, ANKLE)
            upper, fore = bone(limb, SHOULDER, ELBOW), bone(limb, ELBOW, WRIST)
            axis = knee_axis(limb, left)
            lift = flight + clearance(foot_level(limb, ground.flat[side, 0]) - lowest)
            sole, height = sole_pose(limb, axis, ground.flat[side, 0], lift)
            ankle = limb[ANKLE, 0], limb[ANKLE, 1], height
            for row, vector in enumerate((thigh, shank, upper, fore, sole, ankle)):
                store(target[row], vector)
            contact = 1 - ramp(lift, 0.0, 0.2)
            goals.weight[frame, 6 * side + 5, 2] += CONTACT_WEIGHT_PER_M * contact
            leg = leg_angles(
                into_trunk(thigh, angles),
                into_trunk(shank, angles),
                into_trunk(axis, angles),
                into_trunk(sole, angles),
            )
            arm = arm_angles(into_trunk(upper, angles), into_trunk(fore, angles), 1.0 - 2 * side)
            for joint, angle in enumerate(leg + arm):
                posture[6 + 10 * side + joint] = angle
