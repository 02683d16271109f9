"""The options of every command that reads recordings."""

from dataclasses import dataclass, replace
from typing import TypedDict

from ..capture import InputError, PathLike, Recording, read

UP_AXES = ("y", "z")


class ReadOptions(TypedDict, total=False):
    """Those of `kineme.capture.read`, and `mapping`: a file that names the body's landmarks."""

    rate: float | None
    units: str | None
    subject: str | None
    start: float | None
    end: float | None
    mapping: PathLike | None


@dataclass(frozen=True)
class Reading:
    """`ReadOptions` at work. `up` overrules the file's own up axis."""

    rate: float | None = None
    units: str | None = None
    subject: str | None = None
    start: float | None = None
    end: float | None = None
    mapping: PathLike | None = None
    up: str | None = None

    def __post_init__(self) -> None:
        if self.up not in (None, *UP_AXES):
            raise InputError(f"--up {self.up}: give one of {', '.join(UP_AXES)}")

    def whole(self) -> "Reading":
        """The same, without `start` and `end`."""
        return replace(self, start=None, end=None)

    def read(self, path: PathLike) -> Recording:
        recording = read(
            path,
            rate=self.rate,
            units=self.units,
            subject=self.subject,
            start=self.start,
            end=self.end,
        )
        return replace(recording, up=self.up or recording.up)
