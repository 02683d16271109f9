"""The `info` and `convert` commands."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..capture import InputError, PathLike, Recording, read, refuse_to_replace, write


@dataclass(frozen=True)
class Info:
    """What a recording holds."""

    format: str
    frames: int
    rate: float
    seconds: float
    first_frame: int
    points: list[str]
    angles: list[str]
    missing: float
    """The share of samples that are missing."""
    up: str | None
    notes: list[str]

    @classmethod
    def of(cls, recording: Recording) -> "Info":
        return cls(
            format=recording.format,
            frames=len(recording.frames),
            rate=recording.rate,
            seconds=recording.duration,
            first_frame=recording.first_frame,
            points=list(recording.points),
            angles=list(recording.angles),
            missing=float(np.isnan(recording.frames).mean()),
            up=recording.up,
            notes=list(recording.notes),
        )


@dataclass(frozen=True)
class Converted:
    path: Path
    frames: int
    channels: int
    notes: list[str]
    """What reading assumed, and what the new format could not hold."""


def info(
    file: PathLike,
    *,
    rate: float | None = None,
    units: str | None = None,
    subject: str | None = None,
    start: float | None = None,
    end: float | None = None,
) -> Info:
    return Info.of(read(file, rate=rate, units=units, subject=subject, start=start, end=end))


def convert(
    file: PathLike,
    out: PathLike,
    *,
    force: bool = False,
    rate: float | None = None,
    units: str | None = None,
    subject: str | None = None,
    start: float | None = None,
    end: float | None = None,
) -> Converted:
    """Writes the recording as .csv, .c3d or .trc. A skeleton becomes its joints' positions."""
    target = Path(out)
    if not force and target.exists() and Path(file).exists() and target.samefile(file):
        raise InputError(f"{out}: it is the input; give another name, or --force to replace it")
    refuse_to_replace(target, force)
    recording = read(file, rate=rate, units=units, subject=subject, start=start, end=end)
    write(recording, target)
    lost = len(recording.angles) if target.suffix.lower() == ".trc" else 0
    notes = [f"TRC holds only points: left out {lost} other channels"] if lost else []
    channels = len(recording.channels) - lost
    return Converted(target, len(recording.frames), channels, [*recording.notes, *notes])
