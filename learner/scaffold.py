"""What known motions say about an open piece: whether it is all of one, or only the opening."""

from numba import njit

from ..capture import Floats
from .cut_settings import CutSettings
from .shapes import distance, length_of, opening, shape_of

UNKNOWN, COMPLETE, UNFINISHED = range(3)
POSE_WEIGHT = 0.5


@njit(cache=True)
def verdict(frames: Floats, known: Floats, settings: CutSettings) -> int:
    """The view of the closest of the `known` shapes, each cut off at the piece's length."""
    shape = shape_of(frames)
    length = length_of(shape)
    closest, view = settings.known_radius, UNKNOWN
    for motion in known:
        share = length / length_of(motion)
        complete = share >= settings.complete_share
        away = distance(shape, motion if complete else opening(motion, share), POSE_WEIGHT)
        if away < closest:
            closest, view = away, COMPLETE if complete else UNFINISHED
    return view
