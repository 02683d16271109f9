"""The `info` and `convert` commands."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import numpy as np

from ..capture import InputError, PathLike, Recording, naming, refuse_to_replace, write
from .paths import protect_inputs
from .reading import Reading, ReadOptions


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


def info(file: PathLike, **options: Unpack[ReadOptions]) -> Info:
    """What a file holds. A `mapping` is checked against it."""
    return Info.of(_read(file, Reading(**options)))


def convert(
    file: PathLike, out: PathLike, *, force: bool = False, **options: Unpack[ReadOptions]
) -> Converted:
    """Writes the recording as .csv, .c3d or .trc. A skeleton becomes its joints' positions."""
    target = Path(out)
    if not Path(file).exists():  # first, or swapped names would be answered with "give --force"
        raise InputError(f"{file}: no such file; the recording comes first, then the file to write")
    if not force:
        protect_inputs([target], [file])
    refuse_to_replace(target, force)
    recording = _read(file, Reading(**options))
    write(recording, target)
    lost = len(recording.angles) if target.suffix.lower() == ".trc" else 0
    notes = [f"TRC holds only points: left out {lost} other channels"] if lost else []
    channels = len(recording.channels) - lost
    return Converted(target, len(recording.frames), channels, [*recording.notes, *notes])


def _read(file: PathLike, reading: Reading) -> Recording:
    recording = reading.read(file)
    if reading.mapping is None:
        return recording
    from ..robots import is_whole_body  # late, since it loads numba

    with naming(file):
        is_whole_body(recording.channels, reading.mapping, recording.parents)
    note = f"{reading.mapping} makes it a whole body. No point is renamed: give --map to learn too"
    return replace(recording, notes=(*recording.notes, note))
