"""Places a movement's start and end, between frames."""

import numpy as np
from numba import njit

from ..capture import Floats
from .cut_settings import CutSettings

HEADING_MEMORY = 0.85


@njit(cache=True)
def fade(velocity: Floats, inner: int, outer: int, least: float) -> float:
    """Going from row `inner` to `outer`, where the movement's speed has fallen to `least`.

    Only speed along the movement's own heading counts. That leaves out most of the noise and
    sway, and the next movement.
    """
    way = 1 if outer > inner else -1
    heading, previous = velocity[inner].copy(), np.inf
    for t in range(inner, outer + way, way):
        along = squared = 0.0
        for c in range(len(heading)):
            along, squared = along + velocity[t, c] * heading[c], squared + heading[c] ** 2
            heading[c] = HEADING_MEMORY * heading[c] + velocity[t, c]
        along /= np.sqrt(squared)
        if along < least:
            return t - way * (least - along) / (previous - along)
        previous = along
    return float(outer)


@njit(cache=True)
def edges(
    speed: Floats,
    velocity: Floats,
    piece: tuple[int, int],
    bounds: tuple[float, float],
    settings: CutSettings,
) -> tuple[float, float, float]:
    """The start and end, within `bounds`, of the movement in rows `piece`, and its length."""
    first, last = piece
    peak = speed[first : last + 1].max()
    if not peak > 0:
        return bounds[1], bounds[1], 0.0
    while speed[first] < settings.core_share * peak:
        first += 1
    while speed[last] < settings.core_share * peak:
        last -= 1
    start = fade(velocity, first, min(int(bounds[0]), first), settings.start_share * peak)
    end = fade(velocity, last, int(bounds[1]), settings.end_share * peak)
    start, end = start - settings.padding_frames, end + settings.padding_frames
    return max(start, bounds[0]), min(end, bounds[1]), speed[first : last + 1].sum()
