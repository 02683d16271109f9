"""Cuts at valleys of speed."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..capture import Floats
from .method import Cut


class Cutter:
    def __init__(self, width: int, known: Callable[[], Sequence[Floats]]) -> None:
        self._recent: deque[Floats] = deque(maxlen=5)
        self._now, self._start, self._peak = -1, 0, 0.0

    def cuts(self, frames: Floats) -> Iterator[Cut]:
        for frame in frames:
            self._now += 1
            self._recent.append(frame)
            speed = np.sqrt(np.nansum((frame - self._recent[0]) ** 2))
            self._peak = max(self._peak, speed)
            if speed < max(0.3 * self._peak, 0.08):
                if self._peak > 0.12:
                    yield Cut(self._start, self._now - 1, self._now)
                self._start, self._peak = max(self._now - 1, 0), 0.0

    def finish(self) -> Iterator[Cut]:
        if self._peak > 0.12:
            yield Cut(self._start, self._now, self._now)
