"""A base for joint angles that came without one."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from ..capture import BASE_CHANNELS, Floats
from .kinematics import forward_kinematics
from .model import HUMANOID, SIDES, Robot

SHARED_STANCE_M = 0.01
"""A foot this much higher than the other has 1/e of its say in where the floor is."""


def stance_shares(heights: Floats) -> Floats:
    """(frames, 2) from the feet's heights. Soft, so that changing feet jolts nothing."""
    shares = np.exp((heights.min(axis=1, keepdims=True) - heights) / SHARED_STANCE_M)
    return shares / shares.sum(axis=1, keepdims=True)


def _levelling(normals: Floats) -> Rotation:
    """The roll and pitch that turn `normals` (frames, 3), in the trunk's frame, straight up."""
    roll = np.arctan2(normals[:, 1], normals[:, 2])
    pitch = np.arctan2(-normals[:, 0], np.hypot(normals[:, 1], normals[:, 2]))
    return Rotation.from_euler("xy", np.column_stack([roll, pitch]))


def ground_base(joints: ArrayLike, robot: Robot = HUMANOID) -> Floats:
    """Coordinates (frames, 26) for `joints` (frames, 20), with the stance foot flat on the floor.

    The stance foot is the one that, laid flat, holds the body highest. It does not slide, so
    steps carry the base along. The base starts over the origin and faces +x throughout.
    """
    angles = np.atleast_2d(np.asarray(joints, dtype=np.float64))
    base = np.zeros((len(angles), len(BASE_CHANNELS)))
    if len(angles) == 0:
        return np.hstack([base, angles])
    links = forward_kinematics(np.hstack([base, angles]), robot)
    soles = np.stack([links.position(f"{side}_sole") for side in SIDES], axis=1)
    normals = np.stack([links.rotation(f"{side}_sole")[:, :, 2] for side in SIDES], axis=1)
    under = soles - links.centre_of_mass()[:, None]
    depth = np.einsum("fsi,fsi->fs", under, normals)
    shares = stance_shares(depth)
    level = _levelling(np.einsum("fs,fsi->fi", shares, normals))
    base[:, 3:5] = level.as_euler("xyz")[:, :2]
    turn = level.as_matrix()
    base[:, 2] = -np.einsum("fi,fsci->fsc", turn[:, 2], links.sole_corners()).min(axis=(1, 2))
    slide = np.diff(np.einsum("fij,fsj->fsi", turn[:, :2], soles), axis=0)
    base[1:, :2] = -np.einsum("fs,fsi->fi", (shares[1:] + shares[:-1]) / 2, slide).cumsum(axis=0)
    return np.hstack([base, angles])
