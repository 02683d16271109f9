"""Holds frames back until there are enough of a whole body to calibrate on."""

import numpy as np

from ...capture import Floats, InputError, Recording, point_channels
from .body import BodyFit
from .names import Naming, recognise
from .rigs import Chains

OPENING_S = 1.0
"""The opening stretch lasts this long from the frame by which every landmark has been seen."""
LONGEST_WAIT_S = 60.0


class Opening:
    def __init__(self, blank: Recording, given: Chains) -> None:
        """`blank` has the stream's channels, rate and hierarchy; `given` is the user's map."""
        self._blank = blank
        self._given = given
        column = {name: index for index, name in enumerate(blank.channels)}
        self._columns = [column[name] for name in point_channels(self._blank.points)]
        self._blocks: list[Floats] = []
        self._count = 0
        self._seen = np.zeros(len(self._blank.points), dtype=bool)
        self._waited = 0
        self._end: int | None = None

    def add(self, block: Floats) -> BodyFit | None:
        """Holds a block (frames, channels). Returns the fit if that completes the stretch."""
        rate = self._blank.rate
        self._blocks.append(block.copy())
        for index, frame in enumerate(block if self._end is None else ()):
            visible = np.isfinite(frame[self._columns]).reshape(-1, 3).all(axis=1)
            if (visible & ~self._seen).any():
                self._seen |= visible
                if not self._naming(self._seen).missing:
                    self._end = self._count + index + max(round(OPENING_S * rate), 1)
                    break
            self._waited += bool(visible.any())
            if self._waited > LONGEST_WAIT_S * rate:
                raise self._unseen(f"in the first {LONGEST_WAIT_S:g} s")
        self._count += len(block)
        return self.close() if self._end is not None and self._count >= self._end else None

    def close(self) -> BodyFit | None:
        """The fit from what there is; none if no frame came."""
        if not self._blocks:
            return None
        if self._end is None:
            raise self._unseen("in any frame")
        frames = np.concatenate([block[: self._end] for block in self._blocks])[: self._end]
        visible = np.isfinite(frames[:, self._columns]).reshape(len(frames), -1, 3).all(axis=2)
        opening = Recording(frames, self._blank.rate, self._blank.channels)
        return BodyFit(self._naming(visible.any(axis=0)), opening)

    def release(self) -> Floats:
        """Every frame that is held, once."""
        blocks, self._blocks = self._blocks, []
        return np.concatenate([self._blank.frames, *blocks])

    def _naming(self, seen: np.ndarray) -> Naming:
        """Points that have stayed blank are left out."""
        points = [name for name, ok in zip(self._blank.points, seen, strict=True) if ok]
        given = {name: group for name, group in self._given.items() if set(group) <= set(points)}
        return recognise(points, given, self._blank.parents)

    def _unseen(self, when: str) -> InputError:
        missing = ", ".join(self._naming(self._seen).missing)
        return InputError(f"the points for {missing} have no data {when}")
