"""From a file or a stream to the channels that are learnt."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np

from ..capture import Floats, InputError, PathLike, Recording, Span, read
from ..learner.activities import find_activities
from ..report import Take, speed_trace
from ..robots import COORDINATES, is_whole_body, missing_landmarks, retarget

AS_JOINTS = "learnt as the humanoid's joint angles"
UP_AXES = ("y", "z")


@dataclass(frozen=True)
class Reading:
    """The options of every command that reads recordings."""

    rate: float | None = None
    units: str | None = None
    subject: str | None = None
    start: float | None = None
    end: float | None = None
    mapping: PathLike | None = None
    up: str | None = None

    def read(self, path: PathLike) -> Recording:
        if self.up not in (None, *UP_AXES):
            raise InputError(f"--up {self.up}: give one of {', '.join(UP_AXES)}")
        recording = read(
            path,
            rate=self.rate,
            units=self.units,
            subject=self.subject,
            start=self.start,
            end=self.end,
        )
        return replace(recording, up=self.up or recording.up)


@dataclass(frozen=True)
class Choice:
    """What decides the channels to learn: the user's patterns, else the library, else the body."""

    patterns: Sequence[str] = ()
    known: Sequence[str] = ()
    """The channels of the library that is continued."""
    mapping: PathLike | None = None

    def own_channels(self, recording: Recording) -> list[str] | None:
        """The channels to learn as they are, or None to retarget."""
        if self.patterns:
            return _matching(recording, self.patterns)
        if self.known:
            return None if set(self.known) == set(COORDINATES) else list(self.known)
        if self.mapping or is_whole_body(recording.channels, parents=recording.parents):
            return None
        return list(recording.channels)


@dataclass(frozen=True, eq=False)
class Prepared:
    motion: Recording
    """The channels that are learnt."""
    take: Take
    fingerprint: str
    notes: Sequence[str]


class Fingerprint:
    """Recognises a recording by its numbers, whatever its name and the order of its channels."""

    def __init__(self, channels: Sequence[str]) -> None:
        self._order = np.argsort(channels)
        self._hash = hashlib.sha256()

    def update(self, frames: Floats) -> "Fingerprint":
        self._hash.update(np.ascontiguousarray(frames[..., self._order], dtype="<f4").data)
        return self

    def __str__(self) -> str:
        return self._hash.hexdigest()[:24]


def prepare(recording: Recording, choice: Choice) -> Prepared:
    """Retarget or select the channels, and find the activities."""
    own = choice.own_channels(recording)
    motion = retarget(recording, choice.mapping) if own is None else recording.select(own)
    if own is not None:
        motion = replace(motion, channels=tuple(own))  # in the library's letter case
    take = take_of(recording, motion, way_of(recording, own, choice), activities_in=own is not None)
    fingerprint = Fingerprint(recording.channels).update(recording.frames)
    notes = [
        f"{recording.source}: {note}" for note in dict.fromkeys(recording.notes + motion.notes)
    ]
    return Prepared(motion, take, str(fingerprint), notes)


def take_of(recording: Recording, motion: Recording, way: str, activities_in: bool) -> Take:
    """A recording's entry in the results, as yet without segments."""
    activities = find_activities(motion if activities_in else recording)
    return Take(
        name=recording.source,
        way=way,
        start_s=recording.start_s,
        duration_s=recording.duration,
        rate=recording.rate,
        first_frame=recording.first_frame,
        speed=speed_trace(motion),
        activities=shifted(activities, recording.start_s),
    )


def way_of(recording: Recording, own: Sequence[str] | None, choice: Choice) -> str:
    if own is None:
        return AS_JOINTS
    way = f"learnt on {len(own)} of its own channels"
    if choice.patterns or choice.known:
        return way
    missing = ", ".join(missing_landmarks(recording.channels, parents=recording.parents))
    return f"{way}, as it is no whole body (--map can name what was not found: {missing})"


def shifted(spans: Sequence[Span], seconds: float) -> tuple[Span, ...]:
    return tuple(Span(span.start + seconds, span.end + seconds, span.label) for span in spans)


def _matching(recording: Recording, patterns: Sequence[str]) -> list[str]:
    """A pattern matches a channel's name or its point's, in any letter case."""
    points = set(recording.points)

    def matches(channel: str, pattern: str) -> bool:
        names = [channel, channel[:-2]] if channel[:-2] in points else [channel]
        return any(fnmatchcase(name.lower(), pattern.lower()) for name in names)

    for pattern in patterns:
        if not any(matches(channel, pattern) for channel in recording.channels):
            raise InputError(
                f"{recording.source}: --channels {pattern} matches nothing; "
                f"it has {', '.join(recording.points + recording.angles)}"
            )
    return [c for c in recording.channels if any(matches(c, pattern) for pattern in patterns)]
