"""Markers' tracks made fit to compare: faults repaired, evenly resampled, differentiated."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, median_filter

from ...capture import Floats

RATE_HZ = 30.0
"""Every demonstration is brought to this rate, so that files of any rate can be compared."""
JUMP_M = 0.02
"""The least step that is a jump. A noisy marker needs `JUMP_NOISES` times its usual jitter."""
JUMP_NOISES = 4.0
FASTEST_M_S2 = 20.0
LONGEST_SWAP_S = 2.5
MEDIAN_S = 0.5
"""A marker that stands apart from its running median over this time has strayed."""
STRAY_M = 0.03


def z_up(track: Floats, up: str | None) -> Floats:
    """A track (frames, 3) turned so that the axis `up`, such as "y" or "-z", becomes z."""
    axis = "xyz".index((up or "z")[-1])
    sign = -1.0 if up and up.startswith("-") else 1.0
    return np.roll(track, 2 - axis, axis=1) * [1.0, sign, sign]


def tidy(track: Floats, rate: float) -> Floats:
    """A track (frames, 3) with at least one sample, without gaps or swaps, at `RATE_HZ`."""
    times = np.arange(len(track), dtype=np.float64) / rate
    good = np.flatnonzero(np.isfinite(track).all(axis=1))
    good = good[~_swapped(track[good], times[good])]
    strays = _strays(interpolate(times, times[good], track[good]), rate)[good]
    good = good if strays.all() else good[~strays]
    filled = interpolate(times, times[good], track[good])
    smooth = gaussian_filter1d(filled, 0.5 * rate / RATE_HZ, axis=0, mode="nearest")
    return interpolate(np.arange(int(times[-1] * RATE_HZ) + 1) / RATE_HZ, times, smooth)


def _swapped(samples: Floats, times: Floats) -> NDArray[np.bool_]:
    """The samples between a jump and a jump back, when the label was on another marker."""
    swapped = np.zeros(len(samples), dtype=bool)
    if len(samples) < 3:
        return swapped
    steps, lapses = np.diff(samples, axis=0), np.diff(times)[:, None]
    surprise = steps - lapses * _running_median(steps / lapses, 5)
    sizes = np.linalg.norm(surprise, axis=1)
    jitter = np.median(np.linalg.norm(np.diff(steps, axis=0), axis=1)) / np.sqrt(3)
    limit = max(JUMP_M, JUMP_NOISES * jitter) + FASTEST_M_S2 * lapses[:, 0] ** 2 / 2
    for out, back in pairwise(np.flatnonzero(sizes > limit)):
        returns = surprise[out] @ surprise[back] < 0 and times[back] - times[out] < LONGEST_SWAP_S
        if returns and not swapped[out]:
            swapped[out + 1 : back + 1] = True
    return swapped


def _strays(track: Floats, rate: float) -> NDArray[np.bool_]:
    """Short swaps whose jumps a gap has hidden. A quick turn leaves the median more gradually."""
    apart = track - _running_median(track, 2 * round(MEDIAN_S * rate / 2) + 1)
    far = np.linalg.norm(apart, axis=1) > STRAY_M
    sudden = np.linalg.norm(np.gradient(apart, axis=0), axis=1) > STRAY_M / 2 if far.any() else far
    stretch = np.cumsum(np.diff(far, prepend=False))
    return far & np.isin(stretch, stretch[far & sudden])


def _running_median(values: Floats, size: int) -> Floats:
    return np.column_stack([median_filter(column, size, mode="nearest") for column in values.T])


def interpolate(at: Floats, times: Floats, values: Floats) -> Floats:
    """`values` (n, d), known at `times`, linearly at other times."""
    return np.column_stack([np.interp(at, times, column) for column in values.T])


def velocity(track: Floats, sigma_s: float) -> Floats:
    """The smoothed derivative of a track (frames, 3) at `RATE_HZ`, in metres a second."""
    return RATE_HZ * gaussian_filter1d(track, sigma_s * RATE_HZ, axis=0, order=1, mode="nearest")


def speed(track: Floats, sigma_s: float = 0.06) -> Floats:
    return np.linalg.norm(velocity(track, sigma_s), axis=1)


def turned(vectors: Floats, yaw: float) -> Floats:
    """Vectors (..., 3) turned about the vertical."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    return vectors @ np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])


def best_turn(moving: Floats, fixed: Floats) -> float:
    """The yaw that brings the vectors `moving` (n, 3) closest to `fixed`, by least squares."""
    cross = moving[:, 0] @ fixed[:, 1] - moving[:, 1] @ fixed[:, 0]
    return float(np.arctan2(cross, np.sum(moving[:, :2] * fixed[:, :2])))
