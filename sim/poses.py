"""Rigid poses as 4 × 4 matrices, and placements on the floor as (x, y, yaw)."""

import numpy as np
from numpy.typing import ArrayLike

from ..capture import Floats


def pose_of(position: ArrayLike, rotation: ArrayLike) -> Floats:
    """Poses (..., 4, 4) from positions (..., 3) and rotation matrices (..., 3, 3)."""
    pose = np.zeros((*np.shape(position)[:-1], 4, 4))
    pose[..., :3, :3] = rotation
    pose[..., :3, 3] = position
    pose[..., 3, 3] = 1
    return pose


def rotation_of(angles: ArrayLike) -> Floats:
    """Rotation matrices (..., 3, 3) from roll, pitch and yaw (..., 3), as in URDF."""
    # Written out, since scipy's Rotation takes many times as long, and this is called each frame.
    angles = np.asarray(angles, dtype=float)
    (cr, cp, cy), (sr, sp, sy) = np.cos(angles).T, np.sin(angles).T
    columns = [
        [cy * cp, sy * cp, -sp],
        [cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr],
        [cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr],
    ]
    return np.array(columns).T


def angles_of(rotation: Floats) -> Floats:
    """Roll, pitch and yaw (..., 3) of rotation matrices (..., 3, 3)."""
    roll = np.arctan2(rotation[..., 2, 1], rotation[..., 2, 2])
    pitch = np.arcsin(np.clip(-rotation[..., 2, 0], -1, 1))
    yaw = np.arctan2(rotation[..., 1, 0], rotation[..., 0, 0])
    return np.stack([roll, pitch, yaw], axis=-1)


def wrapped(angle: ArrayLike) -> Floats:
    """The same angles, between −π and π."""
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi


def turned(vectors: ArrayLike, yaw: ArrayLike) -> Floats:
    """Horizontal vectors (..., 2), turned about the vertical."""
    vectors, cos, sin = np.asarray(vectors), np.cos(yaw), np.sin(yaw)
    x, y = vectors[..., 0], vectors[..., 1]
    return np.stack([cos * x - sin * y, sin * x + cos * y], axis=-1)


def placed(frame: Floats, local: Floats) -> Floats:
    """Placements (..., 3) given in the placement `frame`, in the world."""
    position = frame[..., :2] + turned(local[..., :2], frame[..., 2])
    return np.concatenate([position, frame[..., 2:] + local[..., 2:]], axis=-1)


def seen_from(frame: Floats, world: Floats) -> Floats:
    """The inverse of `placed`."""
    position = turned(world[..., :2] - frame[..., :2], -frame[..., 2])
    return np.concatenate([position, wrapped(world[..., 2:] - frame[..., 2:])], axis=-1)


PLACEMENT = [0, 1, 5]
"""Where x, y and yaw are in the robot's coordinates, or in any x, y, z, roll, pitch, yaw."""


def moved(coordinates: Floats, origin: Floats, target: Floats) -> Floats:
    """Coordinates (..., 6 or more) after the slide and turn that takes `origin` to `target`."""
    result = np.array(coordinates)
    turn = target[..., 2] - origin[..., 2]
    result[..., :2] = target[..., :2] + turned(coordinates[..., :2] - origin[..., :2], turn)
    result[..., 5] += turn
    return result
