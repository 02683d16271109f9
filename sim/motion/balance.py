"""The one balancer: changes any motion as little as standing up needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...capture import Floats
from ...robots import (
    ANKLE_HEIGHT_M,
    COORDINATES,
    HUMANOID,
    STANDING_HEIGHT_M,
    CentreOfMassGoal,
    Goal,
    LinkPoses,
    PointGoal,
    RotationGoal,
    forward_kinematics,
    solve_ik,
)
from ..poses import rotation_of, turned
from .body import ARMS, LEGS, SOLE_LENGTH_M, SOLES, TOE, columns, foot_poses, sole_heights
from .motion import RATE, Load, Motion
from .pendulum import Pendulum, Support, centre_of_pressure

Loads = Sequence[Load | None]
"""What is carried: one entry for the whole motion, or one a frame."""

PASSES = 3
"""Each pass corrects the pendulum with the whole body's centre of pressure from the one before."""
CONVERGED_M = 0.005
"""A correction smaller than this is not worth another pass."""
LIMB_SMOOTHING_S = 0.06
JOINT_SMOOTHING_S = 0.02
FIRM = 300.0
LEAST_KNEE_RAD = 0.03
"""A straight knee is singular: the solver could not tell which way shortens the leg."""
ON_TOES_RAD = 0.1
REACH_M = 0.42
"""The least reach along the floor, from the centre of mass to a sole that is nearly down."""
NEARLY_DOWN_M = 0.05

_LOWER = HUMANOID.lower.copy()
_LOWER[columns("knee")] = LEAST_KNEE_RAD
_ROBOT = HUMANOID._replace(lower=_LOWER)


def _weights(height: float, roll: float, lean: float, legs: float, arms: float) -> Floats:
    weights = np.zeros(len(COORDINATES))
    weights[2:6] = height, roll, lean, lean
    weights[LEGS], weights[ARMS] = legs, arms
    return weights


KEEP_JOINTS = _weights(height=0, roll=4, lean=0.5, legs=1, arms=3)
"""What matters in a learnt motion: its joint angles. A trunk free to roll would jerk a foot up."""
KEEP_TRUNK = _weights(height=10, roll=5, lean=5, legs=0.2, arms=10)
"""What matters in walking: a level trunk."""


@dataclass(frozen=True, eq=False)
class Balanced:
    motion: Motion
    pressure_off_m: float
    """The furthest that the whole body's centre of pressure strays from the planned support."""
    foot_off_m: float
    """The furthest that a planted foot is from its place, where the legs cannot reach."""

    @property
    def overspeed(self) -> float:
        """The fastest joint's speed, as a share of its limit."""
        speeds = abs(np.diff(self.motion.coordinates, axis=0)) * RATE
        return float((speeds / HUMANOID.max_speed).max())


def support_of(motion: Motion) -> Support:
    """The line between the middles of the planted soles, or their front edges when on tiptoe."""
    middles = _middles(motion.feet)
    ends = np.where(motion.planted[..., None], middles, middles[:, ::-1])
    return Support(ends[:, 0], ends[:, 1])


def balance(
    motion: Motion,
    weights: Floats = KEEP_JOINTS,
    loads: Loads = (None,),
    hand: str | None = None,
) -> Balanced:
    """`motion`, from rest in its first posture to rest, with the feet able to carry it.

    `weights` (26,) say which coordinates to change least. The link `hand` keeps its path.
    """
    links = forward_kinematics(motion.coordinates)
    centres, support = links.centre_of_mass(), support_of(motion)
    start, goals = centres[0, :2], _foot_goals(motion) + _hand_goals(links, hand)
    pendulum = Pendulum(centres, support, _lean_to_reach(motion, support))
    coordinates, pressure = motion.coordinates, centres[:, :2]
    rest = load = _load_shift(*_masses(links, loads))
    for _ in range(PASSES):
        path = pendulum.plan(start, load, rest)
        coordinates = _smoothed(_fit(motion, path, goals, weights), JOINT_SMOOTHING_S)
        masses = _masses(forward_kinematics(coordinates), loads)
        load, pressure = _load_shift(*masses), centre_of_pressure(*masses)
        assumed, rest = rest, _smoothed(pressure - pendulum.pressure @ path, LIMB_SMOOTHING_S)
        if abs(rest - assumed).max() < CONVERGED_M:
            break
    reached = foot_poses(coordinates)
    misses = np.linalg.norm(reached[..., :3] - motion.feet[..., :3], axis=-1)
    feet = np.where(motion.planted[..., None], motion.feet, reached)
    pressure = _smoothed(pressure, LIMB_SMOOTHING_S)
    # Smoothing spreads the pressure's passage between the feet: spread the support alike.
    blurred = Support(*(_smoothed(end, LIMB_SMOOTHING_S) for end in (support.start, support.end)))
    return Balanced(
        Motion(coordinates, feet, motion.planted),
        float(blurred.distance(pressure).max()),
        float(misses[motion.planted].max()),
    )


def settled(postures: Motion, weights: Floats = KEEP_JOINTS, load: Load | None = None) -> Motion:
    """Each frame, changed so that the robot could stand still in it."""
    links = forward_kinematics(postures.coordinates)
    shift = _load_shift(*_masses(links, [load]))
    aim = support_of(postures).nearest(links.centre_of_mass()[:, :2] + shift)
    coordinates = _fit(postures, aim - shift, _foot_goals(postures), weights)
    return Motion(coordinates, postures.feet, postures.planted)


def _middles(feet: Floats) -> Floats:
    flat = 1 - np.clip(feet[..., 4] / ON_TOES_RAD, 0, 1)
    back = np.stack([flat * SOLE_LENGTH_M / 2, np.zeros_like(flat)], axis=-1)
    return feet[..., :2] - turned(back, feet[..., 5])


def _lean_to_reach(motion: Motion, support: Support) -> Floats:
    """In a long step the body must fall towards the swinging foot, or that could not land."""
    away = _middles(motion.feet) - support.start[:, None]
    distance = np.linalg.norm(away, axis=-1, keepdims=True)
    low = ~motion.planted & (sole_heights(motion.feet) < NEARLY_DOWN_M)
    hips = np.minimum(motion.coordinates[:, 2, None, None], STANDING_HEIGHT_M) - ANKLE_HEIGHT_M
    reach = np.sqrt((STANDING_HEIGHT_M - ANKLE_HEIGHT_M) ** 2 - hips**2).clip(REACH_M)
    return (low[..., None] * away * (1 - reach / np.maximum(distance, reach))).sum(axis=1)


def _fit(motion: Motion, centres: Floats, goals: list[Goal], weights: Floats) -> Floats:
    over = CentreOfMassGoal(np.pad(centres, ((0, 0), (0, 1))), (FIRM / 3, FIRM / 3, 0))
    return solve_ik([*goals, over], motion.coordinates, weights, iterations=12, robot=_ROBOT)


def _foot_goals(motion: Motion) -> list[Goal]:
    """Firm on and near the floor; higher up, a foot mostly goes where the joints take it."""
    heights = np.where(motion.planted, 0, sole_heights(motion.feet))
    place = np.exp(np.interp(heights, (0, 0.025, 0.12), np.log((FIRM, 30, 2))))
    turn = np.exp(np.interp(heights, (0, 0.025, 0.12), np.log((FIRM / 3, 4, 0.2))))
    goals: list[Goal] = []
    for foot, sole in enumerate(SOLES):
        poses = motion.feet[:, foot]
        goals.append(PointGoal(sole, poses[:, :3], place[:, foot, None], TOE))
        goals.append(RotationGoal(sole, rotation_of(poses[:, 3:]), turn[:, foot, None]))
    return goals


def _hand_goals(links: LinkPoses, hand: str | None) -> list[Goal]:
    if hand is None:
        return []
    return [
        PointGoal(hand, links.position(hand), FIRM / 3),
        RotationGoal(hand, links.rotation(hand), FIRM / 10),
    ]


def _masses(links: LinkPoses, loads: Loads) -> tuple[Floats, Floats]:
    """The masses (frames, n) and positions (frames, n, 3) of the links, then of the loads."""
    centres = links.mass_centres()
    masses, positions = [np.broadcast_to(HUMANOID.mass, centres.shape[:2])], [centres]
    for load in dict.fromkeys(load for load in loads if load):
        carried = np.broadcast_to([held is load for held in loads], len(centres))
        masses.append(load.mass * carried[:, None])
        positions.append(links.position(load.link, load.pose_in_link[:3, 3])[:, None])
    return np.concatenate(masses, axis=1), np.concatenate(positions, axis=1)


def _load_shift(masses: Floats, positions: Floats) -> Floats:
    """From the robot's own centre of mass to that of the robot and its load, (frames, 2)."""
    own = len(HUMANOID.mass)
    away = positions[:, own:] - (HUMANOID.mass @ positions[:, :own])[:, None] / HUMANOID.mass.sum()
    return (masses[:, own:, None] * away[..., :2]).sum(axis=1) / masses.sum(axis=1, keepdims=True)


def _smoothed(frames: Floats, seconds: float) -> Floats:
    return gaussian_filter1d(frames, seconds * RATE, axis=0, mode="nearest")
