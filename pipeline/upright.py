"""Which way is up in a recording whose file does not say."""

from dataclasses import replace

import numpy as np

from ..capture import InputError, PathLike, Recording
from ..robots import OPENING_S, fit_recording, is_whole_body

HEIGHTS_M = (-0.2, 2.6)
"""Where the markers of a person at work are, measured from the floor."""


def with_up_axis(recording: Recording, mapping: PathLike | None = None) -> Recording:
    """Up is z, unless y fits the markers' heights and z does not, or a body stands along y."""
    if recording.up or not recording.points:
        return recording
    some = replace(recording, frames=recording.frames[:: len(recording.frames) // 200 + 1])
    positions = some.positions(recording.points).reshape(-1, 3)
    seen = positions[np.isfinite(positions).all(axis=1)]
    low, high = np.quantile(seen, [0.01, 0.99], axis=0) if len(seen) else np.zeros((2, 3))
    _, y_fits, z_fits = (low > HEIGHTS_M[0]) & (high < HEIGHTS_M[1])
    if z_fits and not y_fits:
        return recording
    up = _body_axis(recording, mapping) or ("y" if y_fits and not z_fits else "z")
    if up == "z":
        return recording
    return replace(recording, up=up, notes=(*recording.notes, f"{up} was taken to be up"))


def _body_axis(recording: Recording, mapping: PathLike | None) -> str | None:
    if not is_whole_body(recording.channels, mapping, recording.parents):
        return None
    try:
        return fit_recording(recording.between(0, 2 * OPENING_S), mapping).up.lstrip("+")
    except InputError:  # The body is hidden at first, which does not matter for the hand.
        return None
