"""Placements on the floor, as (x, y, yaw)."""

import numpy as np
from numpy.typing import ArrayLike

from ..capture import Floats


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


def relocated(coordinates: Floats, origin: Floats, target: Floats) -> Floats:
    """Coordinates (..., 6 or more) after the slide and turn that takes `origin` to `target`."""
    result = np.array(coordinates)
    turn = target[..., 2] - origin[..., 2]
    result[..., :2] = target[..., :2] + turned(coordinates[..., :2] - origin[..., :2], turn)
    result[..., 5] += turn
    return result
