"""Which foot is on the ground when, judged from the motion alone."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...capture import Floats
from .body import columns, foot_poses, sole_heights
from .motion import RATE, Flags, frames_in, runs

OFF_GROUND_M = 0.04
"""Fitted feet are a few centimetres off: a sole lower than this may still be carrying weight."""
CLEARLY_UP_M = 0.06
UNLIKE_LEGS_RAD = 0.6
"""A raised leg bends unlike the other. In a squat, far less than this seems to lift a foot."""
STRIDE_M = 0.15
"""A foot that moves this far from the other one has stepped, however low it stays."""
SKIMMING_M = 0.015
MOVING_M_S = 0.12
LIFT_AS_SPEED_HZ = 10.0
"""The foot that swings is the faster or the higher one: this weighs height against speed."""
DOUBLE_SUPPORT_S = 0.13
SHORTEST_SWING_S = 0.12


def lifts(feet: Floats) -> Floats:
    """How far each sole is above the lower of the two, (frames, 2)."""
    heights = sole_heights(feet)
    return heights - heights.min(axis=1, keepdims=True)


def infer_planted(coordinates: Floats) -> Flags:
    """The contact schedule (frames, 2) of coordinates (frames, 26). One foot is always down."""
    feet = foot_poses(coordinates)
    left, right = np.split(coordinates[:, columns("hip_roll", "hip_pitch", "knee")], 2, axis=1)
    unlike = abs(left - right * [-1, 1, 1]).max(axis=1) > UNLIKE_LEGS_RAD
    lift = lifts(feet)
    velocity = np.gradient(gaussian_filter1d(feet[..., :3], 2, axis=0, mode="nearest"), axis=0)
    parting = np.linalg.norm(velocity[:, 0] - velocity[:, 1], axis=1) * RATE > MOVING_M_S
    livelier = np.argmax(np.linalg.norm(velocity, axis=2) * RATE + LIFT_AS_SPEED_HZ * lift, axis=1)
    apart = feet[:, 0, :2] - feet[:, 1, :2]
    planted = np.ones((len(feet), 2), dtype=bool)
    for foot in range(2):
        for swing in runs((livelier == foot) & (parting | (lift[:, foot] > OFF_GROUND_M))):
            stride = np.linalg.norm(apart[swing] - apart[swing.start], axis=1).max()
            # Seen from a base that is held still, both feet travel far in a squat, and unevenly.
            other_travel = np.linalg.norm(np.ptp(feet[swing, 1 - foot, :3], axis=0))
            raised = unlike[swing] & (lift[swing, foot] > CLEARLY_UP_M)
            alone = lift[swing, foot].max() > SKIMMING_M or other_travel < stride / 4
            if raised.any() or (stride > max(STRIDE_M, other_travel) and alone):
                planted[swing, foot] = False
    planted[[0, -1]] |= lift[[0, -1]] < OFF_GROUND_M
    return _with_double_support(planted)


def _with_double_support(planted: Flags) -> Flags:
    """Weight needs time to pass from foot to foot: shorten swings that follow too closely."""
    swings = sorted((s.start, s.stop, foot) for foot in range(2) for s in runs(~planted[:, foot]))
    result = np.ones_like(planted)
    gap = frames_in(DOUBLE_SUPPORT_S)
    for index, (start, stop, foot) in enumerate(swings):
        before = [s for s in swings[max(index - 1, 0) : index] if s[2] != foot]
        after = [s for s in swings[index + 1 : index + 2] if s[2] != foot]
        first = max([start] + [(start + end + gap) // 2 for _, end, _ in before])
        last = min([stop] + [(stop + begin - gap) // 2 for begin, _, _ in after])
        at_an_end = first == 0 or last == len(planted)
        if at_an_end or last - first >= frames_in(SHORTEST_SWING_S):
            result[first : max(first, last), foot] = False
    return result


def shares(planted: Flags) -> Floats:
    """A smooth share of the weight for each foot, (frames, 2)."""
    even = planted / planted.sum(axis=1, keepdims=True)
    return gaussian_filter1d(even, frames_in(DOUBLE_SUPPORT_S) / 2, axis=0, mode="nearest")
