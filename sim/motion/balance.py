"""The one balancer: changes any motion as little as standing up needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...capture import Floats
from ...robots import (
    ANKLE_HEIGHT_M,
    COORDINATES,
    HUMANOID,
    SOLE_SIZE_M,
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
from .motion import RATE, Load, Motion, eased, frames_in, smoothed
from .pendulum import Pendulum, Support, centre_of_pressure

Loads = Sequence[Load | None]
"""What is carried: one entry for the whole motion, or one a frame."""

PASSES = 3
"""Each pass corrects the pendulum with the whole body's centre of pressure from the one before."""
CONVERGED_M = 0.005
"""A correction smaller than this is not worth another pass."""
LIMB_SMOOTHING_S = 0.06
JOINT_SMOOTHING_S = 0.02
STEP_SMOOTHING_S = 0.04
"""For the joints while feet lift and land, which jolts them more."""
TRUNK_SMOOTHING_S = 0.12
STEADY_TRUNK = 20.0
TURNS = slice(3, 6)
FIRM = 300.0
LEAST_KNEE_RAD = 0.03
"""A straight knee is singular: the solver could not tell which way shortens the leg."""
ON_TOES_RAD = 0.1
HEEL_TO_TOE_M = 0.04
"""On both feet, the weight may rest this far ahead of the soles' middles, or behind them."""
CENTRING_S = 0.2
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


KEEP_JOINTS = _weights(height=0, roll=1, lean=0.5, legs=1, arms=3)
"""What matters in a learnt motion: its joint angles."""
KEEP_TRUNK = _weights(height=10, roll=5, lean=5, legs=0.2, arms=10)
"""What matters in walking: a level trunk."""


@dataclass(frozen=True, eq=False)
class Balanced:
    motion: Motion
    tipping: float
    """The furthest that the centre of pressure strays from the support: 1 is a sole's edge."""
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
    centres = links.centre_of_mass()
    both = eased(2 * smoothed(motion.planted.all(axis=1).astype(float), CENTRING_S) - 1)
    support = _rocked(motion, centres[:, :2] + _load_shift(*_masses(links, loads)), both)
    start, goals = centres[0, :2], _foot_goals(motion) + _hand_goals(links, hand)
    pendulum = Pendulum(centres, support, _lean_to_reach(motion, support))
    coordinates, pressure = motion.coordinates, centres[:, :2]
    rest = load = _load_shift(*_masses(links, loads))
    wish, steps = motion.coordinates, not motion.planted.all()
    smoothing_s = STEP_SMOOTHING_S if steps else JOINT_SMOOTHING_S
    for index in range(PASSES):
        path = pendulum.plan(start, load, rest)
        if index == 1 and steps:
            wish, weights = _steadied(wish, coordinates, weights)
        coordinates = smoothed(_fit(wish, path, goals, weights), smoothing_s)
        masses = _masses(forward_kinematics(coordinates), loads)
        load, pressure = _load_shift(*masses), centre_of_pressure(*masses)
        assumed, rest = rest, smoothed(pressure - pendulum.pressure @ path, LIMB_SMOOTHING_S)
        if abs(rest - assumed).max() < CONVERGED_M:
            break
    reached = foot_poses(coordinates)
    misses = np.linalg.norm(reached[..., :3] - motion.feet[..., :3], axis=-1)
    feet = np.where(motion.planted[..., None], motion.feet, reached)
    return Balanced(
        Motion(coordinates, feet, motion.planted),
        _tipping(motion, pressure),
        float(misses[motion.planted].max()),
    )


def settled(postures: Motion, weights: Floats = KEEP_JOINTS, load: Load | None = None) -> Motion:
    """Each frame, changed so that the robot could stand still in it."""
    links = forward_kinematics(postures.coordinates)
    shift = _load_shift(*_masses(links, [load]))
    weight = links.centre_of_mass()[:, :2] + shift
    aim = _rocked(postures, weight, postures.planted.all(axis=1)).nearest(weight)
    coordinates = _fit(postures.coordinates, aim - shift, _foot_goals(postures), weights)
    return Motion(coordinates, postures.feet, postures.planted)


def _tipping(motion: Motion, pressure: Floats) -> float:
    heading = np.average(motion.feet[..., 5], axis=1, weights=motion.planted)
    away = turned(pressure - support_of(motion).nearest(pressure), -heading)
    # The first and last frames have no neighbour to tell their acceleration by.
    return float((abs(away[1:-1]) / (SOLE_SIZE_M / 2)).max(initial=0))


def _rocked(motion: Motion, weight: Floats, freedom: Floats) -> Support:
    """The support, moved along the soles towards `weight` (frames, 2), by a share `freedom`."""
    support = support_of(motion)
    ahead = turned([1.0, 0], motion.feet[..., 5].mean(axis=1))
    off = ((weight - support.nearest(weight)) * ahead).sum(axis=1)
    shift = ahead * (freedom * HEEL_TO_TOE_M * np.tanh(off / HEEL_TO_TOE_M))[:, None]
    return Support(support.start + shift, support.end + shift)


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


def _steadied(wish: Floats, fitted: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A wish and weights that hold the trunk to a smooth form of its `fitted` turns.

    Frame by frame, the cheapest way to lift a straight leg's foot is to jerk the trunk. That rocks
    the standing sole onto an edge, where it spins.
    """
    change = smoothed((fitted - wish)[:, TURNS], TRUNK_SMOOTHING_S)
    begun = eased(np.arange(len(wish)) / frames_in(2 * TRUNK_SMOOTHING_S))
    wish, weights = wish.copy(), weights.copy()
    wish[:, TURNS] += begun[:, None] * change
    weights[TURNS] = STEADY_TRUNK
    return wish, weights


def _fit(wish: Floats, centres: Floats, goals: list[Goal], weights: Floats) -> Floats:
    over = CentreOfMassGoal(np.pad(centres, ((0, 0), (0, 1))), (FIRM / 3, FIRM / 3, 0))
    return solve_ik([*goals, over], wish, weights, iterations=12, robot=_ROBOT)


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
