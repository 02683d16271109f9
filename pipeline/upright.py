"""Which way is up in a recording whose file does not say."""

from dataclasses import replace

import numpy as np

from ..capture import Floats, Recording
from ..robots import is_whole_body

HEIGHTS_M = (-0.5, 2.6)
"""Where the markers of a person at work are, allowing for an origin at the height of the work."""
FLOOR_M = 0.15
"""A body's lowest marker is this near the floor. A hand and its objects are clear of it."""


def with_up_axis(recording: Recording) -> Recording:
    """Up is z, unless the markers' heights make sense along y and not along z."""
    if recording.up or not recording.points:
        return recording
    some = replace(recording, frames=recording.frames[:: len(recording.frames) // 200 + 1])
    positions = some.positions(recording.points)
    # Over the frames, the median of the lowest and of the highest marker along each axis.
    low, high = (_median(end.reduce(positions, axis=1)) for end in (np.fmin, np.fmax))
    fits = (low > HEIGHTS_M[0]) & (high < HEIGHTS_M[1])
    if is_whole_body(recording.channels, parents=recording.parents):
        fits &= np.abs(low) < FLOOR_M
    else:
        fits[1] &= low[1] > FLOOR_M
    if fits[2] or not fits[1]:
        return recording
    return replace(recording, up="y", notes=(*recording.notes, "y was taken to be up"))


def _median(rows: Floats) -> Floats:
    seen = rows[np.isfinite(rows).all(axis=1)]
    return np.median(seen, axis=0) if len(seen) else np.zeros(3)
