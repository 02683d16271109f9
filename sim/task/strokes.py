"""Paths for the tool at one object: a learnt action, or a plain picking up or putting down."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import ConvexHull

from ...capture import Floats
from ...scenes import Body, moved
from ..motion.motion import RATE, frames_in

GIVE_IN_M = 0.03
GIVE_OUT_M = 0.02
"""An action that goes this much too deep, or stops this much short, lands on the surface."""
GIVE_FADES_M = 0.06
SMOOTHING_S = 0.04
ON_SURFACE_M = 0.002
CENTRED_M = 0.02
"""What is to be turned on is let go once the tool is this near to its axis."""
EASE_S = 0.25
"""An action is trimmed in mid-flight. The robot takes this long to get up to its speed."""
TOOL_RADIUS_M = 0.015
FRONT_FACING = -0.3
"""A face is part of an object's front if its unit normal's x is below this."""
CLEAR = np.array([-0.14, 0.0, 0.035])
"""From a seat to where an object or the tool is clear of it."""
DROP_M = 0.003
MOST_RISE_M = 0.015


@dataclass(frozen=True, eq=False)
class Stroke:
    """The tool's tip (frames, 3) at `RATE`, seen from a seat. The grip changes at frame `grip`."""

    tips: Floats
    grip: int
    learnt: Floats | None = None
    """For an action: where the learnt trajectory is at each frame."""
    slowdown: float = 1.0


def action_stroke(learnt: Floats, body: Body, takes: bool, turns: bool) -> Stroke:
    """The learnt path (frames, 3) of an action on `body`, in that body's frame when seated.

    The hand gives a little in depth, as a person's does, since the demonstrator's object was not
    quite this size. The grip changes while the hand is on the surface: when it moves least, or,
    if the object is turned, after or before all the turning.
    """
    eased_in = _from_rest(learnt)
    planes = ConvexHull(body.vertices).equations
    outside = (eased_in @ planes[:, :3].T + planes[:, 3]).max(axis=1)
    near = outside <= max(outside.min(), 0) + GIVE_OUT_M
    surface = front_of(body, np.median(eased_in[near], axis=0))[0]
    gap = surface - eased_in[:, 0]
    giving = np.interp(gap, (-GIVE_IN_M, GIVE_OUT_M, GIVE_FADES_M), (-GIVE_IN_M, GIVE_OUT_M, 0))
    tips = eased_in + np.outer(giving, [1, 0, 0])
    tips = gaussian_filter1d(tips, SMOOTHING_S * RATE, axis=0, mode="nearest")
    gap = surface - tips[:, 0]
    on = np.flatnonzero(near & (gap <= max(gap[near].min(), 0) + ON_SURFACE_M))
    if turns and takes:
        grip = on[-1]
    elif turns:
        off_axis = np.linalg.norm(tips[on, 1:], axis=1)
        grip = on[off_axis <= max(off_axis.min(), CENTRED_M)][0]
    else:
        drift = gaussian_filter1d(tips, 3 * SMOOTHING_S * RATE, axis=0, order=1, mode="nearest")
        grip = on[np.linalg.norm(drift[on], axis=1).argmin()]
    slowdown = (len(tips) - 1) / (len(learnt) - 1)
    return Stroke(tips, int(np.clip(grip, 1, len(tips) - 1)), eased_in, slowdown)


def front_of(body: Body, point: Floats) -> Floats:
    """Where the tool should be to touch the body's front, straight ahead of or behind `point`."""
    planes = ConvexHull(body.vertices).equations
    front = planes[planes[:, 0] < FRONT_FACING]
    low, high = body.vertices[:, 1:].min(axis=0), body.vertices[:, 1:].max(axis=0)
    inset = np.minimum(TOOL_RADIUS_M, (high - low) / 2)
    across = point[1:].clip(low + inset, high - inset)
    depths = -(front[:, 1:3] @ across + front[:, 3]) / front[:, 0]
    return np.array([depths.max(initial=body.vertices[:, 0].min()), *across])


def picking_up(grip: Floats) -> Stroke:
    """In to `grip` on the object's front, then up and away with it."""
    return _through(grip + np.array([CLEAR, [0, 0, 0], [0, 0, 0], CLEAR * [0, 0, 0.5], CLEAR]), 2)


def putting_down(grip: Floats) -> Stroke:
    """Over the seat, down to just above it, and away."""
    offsets = np.array([CLEAR, CLEAR * [0, 0, 0.5], [0, 0, 0], [0, 0, 0], CLEAR])
    return _through(grip + offsets + [0, 0, DROP_M], 3)


def set_down_gently(stroke: Stroke, grip: Floats) -> Stroke:
    """Raised a little, if that keeps an object held at `grip` from being pressed into its seat."""
    rise = np.clip(grip[2] + DROP_M - stroke.tips[stroke.grip, 2], 0, MOST_RISE_M)
    return replace(stroke, tips=stroke.tips + np.array([0, 0, rise]))


def in_frame(stroke: Stroke, frame: Floats) -> Stroke:
    learnt = None if stroke.learnt is None else moved(frame, stroke.learnt)
    return replace(stroke, tips=moved(frame, stroke.tips), learnt=learnt)


def _through(points: Floats, grip: int) -> Stroke:
    """From rest to rest, with the grip changing at the waypoint of that number."""
    legs_s = 0.15 + np.sqrt(np.linalg.norm(np.diff(points, axis=0), axis=1))
    knots = np.cumsum([0, *map(frames_in, legs_s)])
    padded = PchipInterpolator([-1, *knots, knots[-1] + 1], [points[0], *points, points[-1]])
    return Stroke(padded(np.arange(knots[-1] + 1)), int(knots[grip]))


def _from_rest(path: Floats) -> Floats:
    """The same path, with its clock slowed at both ends."""
    ramp = frames_in(EASE_S)
    frames = np.arange(len(path) + ramp - 1) + 0.5
    pace = np.clip(np.minimum(frames, frames[::-1]) / ramp, 0, 1)
    clock = np.cumsum([0, *pace]) * (len(path) - 1) / pace.sum()
    return np.column_stack([np.interp(clock, np.arange(len(path)), axis) for axis in path.T])
