"""What the opening stretch tells of a capture: its scale, up axis and heading."""

import numpy as np

from ...capture import Floats, InputError
from ..model import SHANK_M, THIGH_M
from .centres import joint_centres
from .layout import (
    ABSENT,
    ANKLE,
    ELBOW,
    HIP,
    KNEE,
    SHOULDER,
    TOE,
    WAIST_FRONT,
    WRIST,
    Layout,
)
from .rigs import median_length

_BONES_M = {
    "thigh": (HIP, KNEE, 0.25, 0.55),
    "shank": (KNEE, ANKLE, 0.25, 0.55),
    "upper arm": (SHOULDER, ELBOW, 0.1, 0.6),
    "forearm": (ELBOW, WRIST, 0.1, 0.6),
    "trunk": (HIP, SHOULDER, 0.15, 1.2),
}
"""Ends, and the shortest and longest that pass for a person or a character with legs of 0.8 m."""


def rough_scale(layout: Layout, opening: Floats) -> float:
    """The factor that gives `opening` (frames, points, 3) the humanoid's shanks."""
    sites = layout.sites(opening)
    shank = median_length(sites[:, :, KNEE] - sites[:, :, ANKLE])
    if shank == 0:
        raise InputError("the knees and ankles are in one place or never seen together")
    return SHANK_M / shank


def _lies_on_floor(heights: Floats) -> bool:
    """Whether these heights (frames, 2, sites) are those of someone lying on a floor at zero."""
    resting = np.column_stack([heights[:, :, SHOULDER], heights[:, :, ANKLE].min(axis=1)])
    above = heights[:, :, [KNEE, ANKLE, SHOULDER, ELBOW, WRIST]]
    return bool(np.quantile(above, 0.02) > 0 and np.quantile(resting, 0.98) < 0.2)


def _up_axis(sites: Floats) -> Floats:
    """The axis that the body rises along, unless it lies flat on a floor at y = 0 or z = 0."""
    rise = np.median(sites[:, :, SHOULDER] - sites[:, :, ANKLE], axis=(0, 1))
    axis = int(np.abs(rise).argmax())
    upright = np.eye(3)[axis] * np.sign(rise[axis])
    # Someone whose feet are at zero, or who rises along +z, is taken to be standing.
    if upright[2] < 1 and np.abs(np.median(sites[:, :, ANKLE, axis], axis=0)).min() > 0.25:
        for flat in (2, 1):
            if _lies_on_floor(sites[..., flat]):
                return np.eye(3)[flat]
    return upright


def _is_mirrored(layout: Layout, sites: Floats) -> bool:
    """Whether the axes are left-handed: the toes then point backwards."""
    if (layout.kinds[:, TOE] == ABSENT).any():
        return False
    hip = WAIST_FRONT if (layout.kinds[:, HIP] == ABSENT).any() else HIP
    left = sites[:, :1, hip] - sites[:, 1:, hip]
    forward = np.cross(left, sites[:, :, KNEE] - sites[:, :, ANKLE])
    return bool(np.median((forward * (sites[:, :, TOE] - sites[:, :, ANKLE])).sum(axis=2)) < 0)


def _leg_length(body: Floats) -> float:
    """Taken where the legs are straightest: in a squat, the pelvis markers ride forward."""
    thigh, shank = body[:, :, KNEE] - body[:, :, HIP], body[:, :, ANKLE] - body[:, :, KNEE]
    reach = np.linalg.norm(thigh + shank, axis=2)
    straight = reach >= 0.95 * np.quantile(reach, 0.9)
    return median_length(thigh[straight]) + median_length(shank[straight])


def find_placing(layout: Layout, opening: Floats) -> Floats:
    """The affine map (3, 4) that stands the person over the origin, facing +x, at robot size.

    `opening` (frames, points, 3) is repaired and has about the right scale.
    """
    sites = layout.sites(opening)
    up = _up_axis(sites)
    first = np.roll(np.abs(up), 1)
    handed = -1 if _is_mirrored(layout, sites) else 1
    placing = np.column_stack([[first, handed * np.cross(up, first), up], np.zeros(3)])
    placing = np.ascontiguousarray(placing)
    # The centres lie at fixed depths under the skin, so they and the scale depend on each other.
    for _ in range(3):
        body = joint_centres(layout.shares, layout.kinds, placing, opening)
        placing *= (THIGH_M + SHANK_M) / _leg_length(body)
    body = joint_centres(layout.shares, layout.kinds, placing, opening)
    _check_proportions(body)
    x, y, _ = np.median((body[:, 0] - body[:, 1])[:, [HIP, SHOULDER]].sum(axis=1), axis=0)
    heading = np.arctan2(-x, y)
    cos, sin = np.cos(heading), np.sin(heading)
    placing[:2, 3] = -body[0, :, HIP, :2].mean(axis=0)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) @ placing


def _check_proportions(body: Floats) -> None:
    shanks = np.linalg.norm(body[:, :, KNEE] - body[:, :, ANKLE], axis=2)
    if np.median(np.abs(shanks / np.median(shanks) - 1)) > 0.15:
        raise InputError("the points do not make a body: the shanks keep changing their length")
    for name, (start, end, shortest, longest) in _BONES_M.items():
        found = median_length(body[:, :, end] - body[:, :, start])
        if not shortest < found < longest:
            raise InputError(
                f"the points do not make a body: the {name} is {found / (THIGH_M + SHANK_M):.2f} "
                "times as long as the leg; name the landmarks with --map"
            )
