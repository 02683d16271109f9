"""Holds frames back until there are enough of a whole body to calibrate on."""

import numpy as np
from numpy.typing import NDArray

from ...capture import Floats, InputError, Recording, point_channels
from .body import BodyFit
from .names import Naming, recognise
from .rigs import Chains

Mask = NDArray[np.bool_]

OPENING_S = 2.0
"""The opening stretch lasts this long from the frame by which the whole body has been seen."""
STRAGGLERS_S = 3.0
"""It lasts up to this much longer while a landmark that would help, such as a heel, is hidden."""
LONGEST_WAIT_S = 60.0


class Opening:
    def __init__(self, blank: Recording, given: Chains) -> None:
        """`blank` has the stream's channels, rate and hierarchy; `given` is the user's map."""
        self._blank = blank
        self._given = given
        column = {name: index for index, name in enumerate(blank.channels)}
        self._columns = np.array([column[name] for name in point_channels(blank.points)], dtype=int)
        self._blocks: list[Floats] = []
        self._count = 0
        self._seen = np.zeros(len(self._blank.points), dtype=bool)
        self._waited = 0
        self._whole_at: int | None = None
        self._hidden = self._helpful(~self._seen)

    def add(self, block: Floats) -> BodyFit | None:
        """Holds a block (frames, channels). Returns the fit if that completes the stretch."""
        self._blocks.append(block.copy())
        for frame in block:
            if self._whole_at is None or self._hidden.any():
                self._look_at(frame)
            self._count += 1
            if self._whole_at is not None:
                seconds = (self._count - self._whole_at) / self._blank.rate
                if seconds >= OPENING_S + STRAGGLERS_S * self._hidden.any():
                    return self.close()
        return None

    def _visible(self, frames: Floats) -> Mask:
        """(frames, points). Some systems send 0, 0, 0 for a marker that they have lost."""
        points = frames[:, self._columns].reshape(len(frames), -1, 3)
        return np.asarray(np.isfinite(points).all(axis=2) & points.any(axis=2))

    def _look_at(self, frame: Floats) -> None:
        visible = self._visible(frame[None])[0]
        news = (visible & ~self._seen).any()
        self._seen |= visible
        self._hidden &= ~visible
        if self._whole_at is None and news and not self._naming(self._seen).missing:
            self._whole_at = self._count
        self._waited += bool(visible.any())
        if self._whole_at is None and self._waited > LONGEST_WAIT_S * self._blank.rate:
            raise self._unseen(f"in the first {LONGEST_WAIT_S:g} s")

    def _helpful(self, points: Mask) -> Mask:
        """Which of the points would be landmarks, and not just fill gaps."""
        landmarks = self._naming(points).landmarks
        named = {point for name in landmarks if "_on_" not in name for point in landmarks[name]}
        return np.array([point in named for point in self._blank.points], dtype=bool)

    def close(self) -> BodyFit | None:
        """The fit from what there is; none if no frame came."""
        if not self._blocks:
            return None
        if self._whole_at is None:
            raise self._unseen("in any frame")
        frames = np.concatenate([block[: self._count] for block in self._blocks])[: self._count]
        visible = self._visible(frames)
        frames[:, self._columns] = np.where(visible.repeat(3, 1), frames[:, self._columns], np.nan)
        opening = Recording(frames, self._blank.rate, self._blank.channels)
        return BodyFit(self._naming(np.asarray(visible.any(axis=0))), opening)

    def release(self) -> Floats:
        """Every frame that is held, once."""
        blocks, self._blocks = self._blocks, []
        return np.concatenate([self._blank.frames, *blocks])

    def _naming(self, seen: Mask) -> Naming:
        """Points that have stayed blank are left out."""
        points = [name for name, ok in zip(self._blank.points, seen, strict=True) if ok]
        given = {name: group for name, group in self._given.items() if set(group) <= set(points)}
        return recognise(points, given, self._blank.parents)

    def _unseen(self, when: str) -> InputError:
        missing = ", ".join(self._naming(self._seen).missing)
        return InputError(f"the points for {missing} have no data {when}")
