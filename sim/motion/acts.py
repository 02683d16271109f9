"""Learnt trajectories made ready to perform, or refused with the reason."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from ...capture import BASE_CHANNELS, Floats, Recording
from ...robots import COORDINATES, HUMANOID, JOINTS, STANDING_HEIGHT_M, forward_kinematics
from ..failure import Failure
from ..poses import PLACEMENT, moved
from .balance import Balanced, balance, settled
from .blending import WEIGHT_SHIFT_S, between
from .body import LEGS, SOLES, foot_poses, sole_heights
from .grounding import grounded
from .motion import RATE, Motion, frames_in, joined, resampled, smoothed
from .remedies import REMEDIES, Remedy
from .support import Support

SMOOTHING_S = 0.04
RUN_IN = 0.6
"""A trajectory seldom starts or ends at rest: this share of `gathering_s` is added at each end."""
LEAD_IN_S = 1.0
"""Time on both feet before an act that soon lifts one: its stance may be wide."""
BRIDGE_RAD_S = 1.5
MOST_FOOT_OFF_M = 0.015
MOST_TRACKING_RAD = 0.25
UNSUPPORTED_M = 0.14
"""A person who rests their weight this far from the middle of their feet is sitting or leaning."""
UNKNOWN_LEAN_M = 0.1
"""Without a learnt base the trunk may be upright, or lean as the ankles say: the weight is
known only this well."""
STILL_RAD_S = 0.3
AIRBORNE_M = 0.1
MOST_SHIFT_RAD = 0.1


@dataclass(frozen=True, eq=False)
class Passage:
    """One primitive's part in an act."""

    name: str
    start: int
    learnt: Floats
    """Its joint angles as generated, (frames, 20), at the act's pace."""

    @property
    def frames(self) -> slice:
        return slice(self.start, self.start + len(self.learnt))

    def tracking_rms(self, coordinates: Floats) -> float:
        """Of the whole act's `coordinates` (frames, 26) from the learnt joint angles."""
        return float(np.sqrt(np.mean((coordinates[self.frames, 6:] - self.learnt) ** 2)))


@dataclass(frozen=True, eq=False)
class Act:
    """One primitive, or several that flow into each other, from rest to rest."""

    coordinates: Floats
    has_base: bool
    passages: tuple[Passage, ...]
    remedy: Remedy
    rehearsal: Motion
    """The act balanced on its own footprints, near the origin."""

    @property
    def name(self) -> str:
        return " + ".join(passage.name for passage in self.passages)

    @property
    def slowdown(self) -> float:
        return self.remedy.slowdown

    def on(self, footprints: Floats) -> Motion:
        return grounded(self.coordinates, self.has_base, self.remedy, footprints)


def prepare(trajectories: Sequence[tuple[str, Recording]]) -> Act:
    """The act of these named trajectories, slowed no more than it needs to be.

    Raises a `refused` Failure if no pace would do.
    """
    name = " + ".join(name for name, _ in trajectories)
    has_base = all(_has_base(trajectory) for _, trajectory in trajectories)
    if any(_jumps(trajectory) for _, trajectory in trajectories):
        raise Failure("refused", f"{name} cannot be done: both feet leave the floor")
    objection = None
    for remedy in REMEDIES:
        coordinates, passages = _chained(trajectories, has_base, remedy)
        motion = grounded(coordinates, has_base, remedy)
        learnt = motion[passages[0].start : passages[-1].frames.stop]
        if objection := _needs_support(learnt, has_base):
            break
        lead_in = between(settled(motion.first), motion.first, LEAD_IN_S)
        balanced = balance(joined([lead_in, motion, motion.held(WEIGHT_SHIFT_S)]))
        rehearsal = balanced.motion[len(lead_in) :]
        change = max(passage.tracking_rms(rehearsal.coordinates) for passage in passages)
        if not (objection := _objection(balanced, change)):
            return Act(coordinates, has_base, passages, remedy, rehearsal)
    raise Failure("refused", f"{name} cannot be done: {objection}")


def _base_of(trajectory: Recording) -> Floats | None:
    if not set(BASE_CHANNELS) <= set(trajectory.channels):
        return None
    base = trajectory.select(BASE_CHANNELS).frames
    return base if np.isfinite(base).all() else None


def _has_base(trajectory: Recording) -> bool:
    """Whether its base was observed. One that `ground_base` guessed from the joints never turns.

    A guessed base follows every error of the ankles, so it says nothing about the contacts.
    """
    base = _base_of(trajectory)
    return base is not None and bool(np.ptp(base[:, 5]) > 1e-9)


def _jumps(trajectory: Recording) -> bool:
    if _base_of(trajectory) is None:
        return False
    coordinates = trajectory.select(COORDINATES).frames
    heights = sole_heights(foot_poses(coordinates)).min(axis=1)
    if not _has_base(trajectory):
        # A mean of guessed bases may float above its feet, but never above straight legs.
        heights = np.minimum(heights, coordinates[:, 2] - STANDING_HEIGHT_M)
    return bool(heights.max() > AIRBORNE_M)


def _chained(
    trajectories: Sequence[tuple[str, Recording]], has_base: bool, remedy: Remedy
) -> tuple[Floats, tuple[Passage, ...]]:
    """The coordinates at `RATE`, with each trajectory bridged to the next at its own speed."""
    pieces: list[Floats] = []
    passages, run_in = [], frames_in(RUN_IN * remedy.gathering_s)
    for name, trajectory in trajectories:
        learnt = trajectory.select(COORDINATES if has_base else JOINTS).frames
        frames = resampled(learnt, max(frames_in(trajectory.times[-1] * remedy.slowdown), 1) + 1)
        frames = np.pad(frames, ((0, 0), (len(COORDINATES) - frames.shape[1], 0)))
        if pieces:
            frames = moved(frames, frames[0, PLACEMENT], pieces[-1][-1, PLACEMENT])
        held = np.tile(frames[0], (run_in, 1))
        pieces.append(_bridge(pieces[-1], frames, remedy.handover_s) if pieces else held)
        passages.append(Passage(name, sum(map(len, pieces)), frames[:, 6:]))
        pieces.append(frames)
    pieces.append(np.tile(pieces[-1][-1], (run_in, 1)))
    return _within_limits(smoothed(np.concatenate(pieces), SMOOTHING_S)), tuple(passages)


def _within_limits(coordinates: Floats) -> Floats:
    """A joint that goes past its limit, as an overstretched knee does, is shifted half way back.

    Clipping alone would cost it range, and shifting alone would put all of its path off.
    """
    under = np.maximum(HUMANOID.lower - coordinates.min(axis=0), 0)
    over = np.maximum(coordinates.max(axis=0) - HUMANOID.upper, 0)
    shift = ((under - over) / 2).clip(-MOST_SHIFT_RAD, MOST_SHIFT_RAD)
    return (coordinates + shift).clip(HUMANOID.lower, HUMANOID.upper)


def _bridge(before: Floats, after: Floats, least_s: float) -> Floats:
    count = frames_in(max(least_s, abs(after[0] - before[-1]).max() / BRIDGE_RAD_S))
    speeds = [before[-1] - before[-2], after[1] - after[0]]
    return CubicHermiteSpline([0, count], [before[-1], after[0]], speeds)(np.arange(1, count))


def _needs_support(motion: Motion, has_base: bool) -> str | None:
    """Why the feet alone could not carry a posture that this motion rests in, if that is so."""
    still = abs(np.gradient(motion.coordinates[:, LEGS], axis=0)).max(axis=1) * RATE < STILL_RAD_S
    postures = motion.coordinates[still & motion.planted.all(axis=1)]
    off = _overhang(postures)
    if not has_base:
        postures[:, 4] = 0
        off = np.minimum(off, _overhang(postures))
    if off.max(initial=0) > UNSUPPORTED_M + (0 if has_base else UNKNOWN_LEAN_M):
        return (
            f"it rests its weight {100 * off.max():.0f} cm from the middle of its feet, "
            "which needs a seat or something to lean on"
        )
    return None


def _overhang(postures: Floats) -> Floats:
    """From the centre of mass to the line between the soles' middles, for postures (frames, 26)."""
    links = forward_kinematics(postures)
    support = Support(*(links.position(sole)[:, :2] for sole in SOLES))
    return support.distance(links.centre_of_mass()[:, :2])


def _objection(balanced: Balanced, change: float) -> str | None:
    if balanced.foot_off_m > MOST_FOOT_OFF_M:
        return f"a foot stays {100 * balanced.foot_off_m:.0f} cm from where it must stand"
    if change > MOST_TRACKING_RAD:
        return f"balance and the joint limits would change its angles by {change:.2f} rad RMS"
    if balanced.tipping > 1:
        return "even slowed down, it would tip the robot over the edge of its feet"
    if balanced.overspeed > 1:
        return "even slowed down, it is faster than the joints can turn"
    return None
