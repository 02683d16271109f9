"""Motions with known angles, and skeletons that act them out."""

from itertools import pairwise

import numpy as np
import pytest

from kineme.capture import Recording
from kineme.robots import (
    COORDINATES,
    JOINTS,
    SIDES,
    Person,
    forward_kinematics,
    ground_base,
    virtual_markers,
)

RATE = 60.0


def act(*poses, seconds=1.0):
    """Glides through poses, each a dict of joint angles. A name without a side sets both."""
    keys = np.array([[p.get(j, p.get(j.split("_", 1)[1], 0.0)) for j in JOINTS] for p in poses])
    share = (1 - np.cos(np.linspace(0, np.pi, round(seconds * RATE), endpoint=False)))[:, None] / 2
    joints = np.vstack([a + share * (b - a) for a, b in pairwise(keys)])
    return Recording.from_array(ground_base(joints), RATE, COORDINATES)


def skeleton(motion, names=("hip", "knee", "ankle", "toe", "shoulder", "elbow", "wrist")):
    """Joint centres. A name with `{S}`, `{s}`, `{Side}` or `{side}` places its own side."""
    links = forward_kinematics(motion.frames)
    sites = [("thigh", 0, 0), ("shank", 0, 0), ("foot", 0, 0), ("foot", 0.13, -0.05)]
    sites += [("upper_arm", 0, 0), ("forearm", 0, 0), ("forearm", 0, -0.25)]
    points = {}
    for side in SIDES:
        marks = {"S": side[0].upper(), "s": side[0], "Side": side.title(), "side": side}
        for name, (link, x, z) in zip(names, sites, strict=True):
            if name:
                spelt = name.format(**marks) if "{" in name else f"{side}_{name}"
                points[spelt] = links.position(f"{side}_{link}", (x, 0, z))
    return Recording.from_points(np.stack(list(points.values()), 1), motion.rate, list(points))


@pytest.fixture(name="act", scope="session")
def act_fixture():
    return act


@pytest.fixture(name="skeleton", scope="session")
def skeleton_fixture():
    return skeleton


@pytest.fixture(scope="session")
def workout():
    """A squat, an arm raise and a kick, with the elbows bent enough to show the arms' twist."""
    rest = {"elbow": -1.0, "knee": 0.1, "hip_pitch": -0.05, "ankle_pitch": -0.05}
    squat = rest | {"hip_pitch": -1.6, "knee": 1.8, "ankle_pitch": -0.6, "shoulder_pitch": -1.0}
    reach = rest | {
        "left_shoulder_pitch": -2.5,
        "left_shoulder_yaw": -0.6,
        "left_shoulder_roll": 0.4,
    }
    kick = rest | {"right_hip_pitch": -1.0, "right_knee": 0.9, "right_hip_roll": -0.2}
    return act(rest, squat, rest, reach, rest, kick, rest)


@pytest.fixture(scope="session")
def markers(workout):
    return virtual_markers(workout, Person())
