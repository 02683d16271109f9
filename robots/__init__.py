"""The humanoid: its model, kinematics and IK, and the fitting of people's motion to it."""

from .grounding import ground_base
from .ik import AxisGoal, CentreOfMassGoal, Goal, PointGoal, RotationGoal, solve_ik
from .kinematics import LinkPoses, forward_kinematics
from .model import (
    ANKLE_HEIGHT_M,
    COORDINATES,
    HIP_HALF_WIDTH_M,
    HUMANOID,
    HUMANOID_URDF,
    JOINTS,
    LINKS,
    SIDES,
    SOLE_SIZE_M,
    STANDING_HEIGHT_M,
    Robot,
    link_index,
)
from .person import Person, virtual_markers

__all__ = [
    "ANKLE_HEIGHT_M",
    "COORDINATES",
    "HIP_HALF_WIDTH_M",
    "HUMANOID",
    "HUMANOID_URDF",
    "JOINTS",
    "LINKS",
    "SIDES",
    "SOLE_SIZE_M",
    "STANDING_HEIGHT_M",
    "AxisGoal",
    "CentreOfMassGoal",
    "Goal",
    "LinkPoses",
    "Person",
    "PointGoal",
    "Robot",
    "RotationGoal",
    "forward_kinematics",
    "ground_base",
    "link_index",
    "solve_ik",
    "virtual_markers",
]
