"""One narrated recording, reduced to what the methods need."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ...capture import Floats
from .tracks import RATE_HZ, speed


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
    cues: tuple[Cue, ...]
    """In order of time."""
    chatter: int = 0
    """How many utterances named no action."""
    notes: tuple[str, ...] = ()

    @cached_property
    def centres(self) -> dict[str, Floats]:
        return {name: markers.mean(axis=1) for name, markers in self.objects.items()}

    @cached_property
    def speed(self) -> Floats:
        return speed(self.hand)

    def frame_at(self, time: float) -> int:
        return min(max(round(time * RATE_HZ), 0), len(self.hand) - 1)
