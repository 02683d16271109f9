"""What the markers' heights tell: which way is up, and whether there is more than a body."""

from dataclasses import replace

import numpy as np

from ..capture import Floats, Recording
from ..learner.narrated.tracks import z_up
from ..robots import is_whole_body

HEIGHTS_M = (-0.9, 2.6)
"""Where the markers of a person at work are, allowing for an origin on a table."""
FLOOR_M = 0.15
"""A body's lowest marker is this near the floor."""
WORK_M = 0.3
"""Most of a hand's and its objects' positions are higher than this above the floor."""
FIXTURE_M = 0.01


def with_up_axis(recording: Recording) -> Recording:
    """Up is z, unless the markers' heights make sense along y and not along z."""
    if recording.up or not recording.points:
        return recording
    positions = _some_positions(recording)
    seen = positions[np.isfinite(positions).all(axis=2)]
    if not len(seen):
        return recording
    low, middle, high = np.quantile(seen, [0.02, 0.5, 0.98], axis=0)
    lowest = _median(np.fmin.reduce(positions, axis=1))
    fits = (low > HEIGHTS_M[0]) & (high < HEIGHTS_M[1])
    if is_whole_body(recording.channels, parents=recording.parents):
        fits &= np.abs(lowest) < FLOOR_M
    else:
        fits[1] &= lowest[1] > -FLOOR_M and middle[1] > WORK_M
    if not fits[1]:
        return recording
    if fits[2]:
        doubt = "z was taken to be up, though y could be: if it is, give --up y"
        return replace(recording, notes=(*recording.notes, doubt))
    return replace(recording, up="y", notes=(*recording.notes, "y was taken to be up"))


def has_fixtures(recording: Recording) -> bool:
    """Whether markers stay put above the floor though the feet move, so are not on the body."""
    positions = z_up(_some_positions(recording), with_up_axis(recording).up)
    heights = []
    for track in positions.swapaxes(0, 1):
        middle = _median(track)
        if np.mean(np.linalg.norm(track - middle, axis=1) < FIXTURE_M) > 0.75:
            heights.append(middle[2])
    return min(heights, default=0.0) > FLOOR_M


def _some_positions(recording: Recording) -> Floats:
    some = replace(recording, frames=recording.frames[:: len(recording.frames) // 200 + 1])
    return some.positions(recording.points)


def _median(rows: Floats) -> Floats:
    seen = rows[np.isfinite(rows).all(axis=1)]
    return np.median(seen, axis=0) if len(seen) else np.zeros(3)
