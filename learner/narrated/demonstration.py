"""One narrated recording, reduced to what the methods need."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...capture import Floats, Recording
from .tracks import RATE_HZ, is_fixed_to, speed, tidy, z_up

MOUNT_M = 0.4
"""Markers this near an object, and fixed to it, may tell which way it faces."""
WRIST_M = 0.25
"""Markers this near the hand, and fixed to it, tell where it is while it is hidden."""


@dataclass(frozen=True)
class Cue:
    """One action named in the narration."""

    time: float
    action: str
    target: str
    """The object that the action is relative to."""


@dataclass(frozen=True, eq=False)
class Demonstration:
    """Tidy tracks at `RATE_HZ`: `hand` is (frames, 3), an object is (frames, markers, 3)."""

    source: str
    hand: Floats
    objects: Mapping[str, Floats]
    cues: tuple[Cue, ...] = ()
    """In order of time."""
    chatter: int = 0
    """How many utterances named no action."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        recording: Recording,
        hand: Sequence[str],
        objects: Mapping[str, Sequence[str]],
        targets: Collection[str],
    ) -> "Demonstration":
        """From the markers of the hand and of each object. Keeps `targets` and what they are on."""
        rate, points = recording.rate, recording.points
        raw = dict(
            zip(points, z_up(recording.positions(points), recording.up).swapaxes(0, 1), strict=True)
        )

        def fixed_to(marker: str, within_m: float) -> list[str]:
            return [p for p in points if is_fixed_to(raw[p], raw[marker], within_m, rate)]

        def hand_track(marker: str) -> Floats:
            companions = [raw[p] for p in fixed_to(marker, WRIST_M) if p != marker]
            return tidy(raw[marker], rate, companions)

        mounts = {point for name in targets for point in fixed_to(objects[name][0], MOUNT_M)}
        kept = {
            name: np.stack([tidy(raw[marker], rate) for marker in markers], axis=1)
            for name, markers in objects.items()
            if name in targets or mounts.issuperset(markers)
        }
        return cls(recording.source, np.mean([hand_track(marker) for marker in hand], axis=0), kept)

    @cached_property
    def centres(self) -> dict[str, Floats]:
        return {name: markers.mean(axis=1) for name, markers in self.objects.items()}

    @cached_property
    def speed(self) -> Floats:
        return speed(self.hand)

    def frame_at(self, time: float) -> int:
        return min(max(round(time * RATE_HZ), 0), len(self.hand) - 1)
