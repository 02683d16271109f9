"""Markers' tracks made fit to compare: faults repaired, evenly resampled, differentiated."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, median_filter

from ...capture import Floats, Span

RATE_HZ = 30.0
"""Every demonstration is brought to this rate, so that files of any rate can be compared."""
JUMP_M = 0.02
"""The least step that is a jump. A noisy marker needs `JUMP_NOISES` times its usual jitter."""
JUMP_NOISES = 3.0
FASTEST_M_S2 = 10.0
LONGEST_SWAP_S = 3.0
MEDIAN_S = 0.7
FIXED_M = 0.03
"""Two markers are fixed to each other if their distance mostly varies by less than this."""
LONGEST_GAP_S = 1.0
"""A straight line across a longer gap is no longer the movement."""


def z_up(track: Floats, up: str | None) -> Floats:
    """Positions (..., 3) turned so that the axis `up`, such as "y" or "-z", becomes z."""
    axis = "xyz".index((up or "z")[-1])
    sign = -1.0 if up and up.startswith("-") else 1.0
    return np.roll(track, 2 - axis, axis=-1) * [1.0, sign, sign]


def tidy(track: Floats, rate: float, companions: Sequence[Floats] = ()) -> Floats:
    """A track (frames, 3) with at least one sample, without gaps or swaps, at `RATE_HZ`.

    Across a gap it follows its `companions`, the tracks of markers that are fixed to it.
    """
    times = np.arange(len(track), dtype=np.float64) / rate
    guide = np.mean([_repaired(other, times, rate) for other in companions] or [0.0], axis=0)
    filled = _repaired(track, times, rate, guide)
    smooth = gaussian_filter1d(filled, 0.4 * rate / RATE_HZ, axis=0, mode="nearest")
    return interpolate(np.arange(int(times[-1] * RATE_HZ) + 1) / RATE_HZ, times, smooth)


def long_gaps(tracks: Sequence[Floats], rate: float) -> list[Span]:
    """When none of the tracks (frames, 3) is seen for more than `LONGEST_GAP_S`."""
    is_seen = np.isfinite(tracks).all(axis=2).any(axis=0)
    seen = np.flatnonzero(np.concatenate([[True], is_seen, [True]])) / rate
    return [Span(seen[k], seen[k + 1], "") for k in np.flatnonzero(np.diff(seen) > LONGEST_GAP_S)]


def is_fixed_to(track: Floats, other: Floats, within_m: float, rate: float) -> bool:
    """Whether two markers (frames, 3), which may have faults, keep a distance under `within_m`."""
    step = max(round(rate / 2), 1)
    distance = np.linalg.norm(track[::step] - other[::step], axis=1)
    seen = np.sort(distance[np.isfinite(distance)])
    inner = seen[len(seen) // 10 : len(seen) - len(seen) // 10]
    return len(inner) > 0 and bool(inner[-1] < min(within_m, inner[0] + FIXED_M))


def _repaired(track: Floats, times: Floats, rate: float, guide: Floats | float = 0.0) -> Floats:
    good = np.flatnonzero(np.isfinite(track).all(axis=1))
    if len(good) > 2 and not (faulty := _mislabelled(track[good], times[good], rate)).all():
        good = good[~faulty]
    return guide + interpolate(times, times[good], (track - guide)[good])


def _mislabelled(samples: Floats, times: Floats, rate: float) -> NDArray[np.bool_]:
    """The samples (n, 3) at which the label was on another marker.

    They lie between a jump and the jump back. Where a gap has hidden one of the two, they lie
    beside the other and apart from the running median.
    """
    jumps, leaps = _jumps(samples, times)
    faulty = np.zeros(len(samples), dtype=bool)
    if not len(jumps):
        return faulty
    free = np.ones(len(jumps), dtype=bool)
    lapses = np.diff(times[jumps])
    for k in np.argsort(lapses):
        if free[k : k + 2].all() and leaps[k] @ leaps[k + 1] < 0 and lapses[k] < LONGEST_SWAP_S:
            faulty[jumps[k] + 1 : jumps[k + 1] + 1], free[k : k + 2] = True, False
    median = _running_median(samples, 2 * round(MEDIAN_S * rate / 2) + 1)
    far = np.linalg.norm(samples - median, axis=1) > JUMP_M
    stretch = np.cumsum(np.diff(far, prepend=False))
    return faulty | (far & np.isin(stretch, stretch[[jumps[free], jumps[free] + 1]]))


def _jumps(samples: Floats, times: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The samples after which a marker moves as no body can, and by how much (jumps, 3)."""
    steps, lapses = np.diff(samples, axis=0), np.diff(times)[:, None]
    surprise = steps - lapses * _running_median(steps / lapses, 5)
    sizes = np.linalg.norm(surprise, axis=1)
    jitter = np.median(np.linalg.norm(np.diff(steps, axis=0), axis=1)) / np.sqrt(3)
    limit = max(JUMP_M, JUMP_NOISES * jitter) + FASTEST_M_S2 * lapses[:, 0] ** 2 / 2
    jumps = np.flatnonzero(sizes > limit)
    return jumps, surprise[jumps]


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
