"""Performing a learnt act: find room for it, get the feet in place, and go through with it."""

from itertools import islice

import numpy as np

from ..capture import Floats
from .failure import Failure
from .motion.acts import LEAD_IN_S, MOST_TRACKING_RAD, Act
from .motion.body import stance_of, standing
from .motion.motion import RATE, Motion, frames_in, joined
from .outcome import StepResult
from .performer import Performer
from .planning import routes, stances
from .poses import seen_from

SAME_FOOTPRINT = np.array([0.04, 0.04, 0.12])
"""A foot this near, in x, y and yaw, to where an act wants it does not step there first."""
STANCES_TRIED = 3


def perform(performer: Performer, act: Act) -> None:
    performer.caption = f"to {act.name}"
    _make_room(performer, act)
    motion = act.on(_take_position(performer, act))
    way = performer.transition_to(motion.first)
    if way.planted[-1].all() and not motion.planted[: frames_in(LEAD_IN_S)].all():
        # The weight starts to shift during the transition, which must leave time for it.
        on_both_s = np.argmin([*way.planted.all(axis=1)[::-1], False]) / RATE
        way = joined([way, way.held(max(LEAD_IN_S - on_both_s, 0))])
    began = performer.time + len(way) / RATE
    captions = {len(way) + passage.start: passage.name for passage in act.passages}

    def show_name() -> None:
        performer.caption = captions.get(performer.frame, performer.caption)

    performer.watchers.insert(0, show_name)
    try:
        measured = performer.execute(joined([way, motion]))[len(way) :]
    finally:
        performer.watchers.remove(show_name)
    for passage in act.passages:
        start, end = began + passage.start / RATE, began + (passage.frames.stop - 1) / RATE
        error = passage.tracking_rms(measured)
        performer.steps.append(StepResult(passage.name, start, end, error, act.slowdown))
        if error > MOST_TRACKING_RAD:
            raise Failure("tracking", f"{passage.name} was followed to only {error:.2f} rad RMS")


def _pivot(posture: Motion, act: Act) -> int:
    """The foot that stays put: one that the act starts on, and if possible one that is down now.

    Of two, it is the rear one: a long step is easier forwards.
    """
    own = act.rehearsal.footprints
    ahead = seen_from(stance_of(own), own)[:, 0]
    return max(
        range(2), key=lambda f: (act.rehearsal.planted[0, f], posture.planted[0, f], -ahead[f])
    )


def _placed_on(footprints: Floats, pivot: int, act: Act) -> Motion:
    return act.rehearsal.moved(act.rehearsal.footprints[pivot], footprints[pivot])


def _make_room(performer: Performer, act: Act) -> None:
    """Stay if the act fits here; else walk to the nearest stance where it does."""
    space, load = performer.space, performer.load

    def obstruction(posture: Motion, footprints: Floats, spare: float) -> tuple[str, str] | None:
        motion = _placed_on(footprints, _pivot(posture, act), act)
        return stances.obstruction(motion, space, load, stances.MARGIN_M + spare)

    pair = obstruction(performer.posture, performer.footprints, 0)
    if pair is None:
        return
    performer.rest()
    candidates = (standing(stance) for stance in stances.stances_near(performer.stance))
    roomy = (
        posture
        for posture in candidates
        if not stances.obstruction(posture, space, load, routes.MARGIN_M)
        and not obstruction(posture, posture.footprints, stances.MARGIN_M)
    )
    for posture in islice(roomy, STANCES_TRIED):
        try:
            return performer.walk_to(posture.coordinates[0, [0, 1, 5]])
        except Failure as failure:
            if failure.kind != "no_path":
                raise
    reason = f"{pair[1]} is in the way of {act.name}, and no place with room can be reached"
    raise Failure("no_path", reason, pair)


def _take_position(performer: Performer, act: Act) -> Floats:
    """Step into the act's stance if the feet are not in it; returns the footprints (2, 3)."""
    starts_on = act.rehearsal.planted[0]
    if not (starts_on & performer.posture.planted[0]).any():
        performer.stand_up()
    pivot = _pivot(performer.posture, act)
    other = 1 - pivot
    footprints = performer.footprints
    wanted, present = (
        seen_from(f[pivot], f[other]) for f in (act.rehearsal.footprints, footprints)
    )
    if starts_on[other] and (abs(wanted - present) > SAME_FOOTPRINT).any():
        performer.step_to(other, wanted)
    return performer.footprints
