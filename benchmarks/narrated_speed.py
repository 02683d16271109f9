"""The time to learn narrated actions from recordings in memory, and how it grows."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from common import best_time, table
from narrated import Take, in_turned_room, load, wheel_files

from kineme.capture import MarkerFaults, Recording, Utterance, corrupt
from kineme.pipeline.narrated import learn_sessions

COPIES = 10


def sessions(takes: Sequence[Take], copies: int) -> list[tuple[Recording, Sequence[Utterance]]]:
    """Each copy has its room turned and noise of its own, so that it counts as a new recording."""
    rng = np.random.default_rng(0)
    return [
        (corrupt(in_turned_room(take, copy).recording, MarkerFaults(0.001), rng), take.narration)
        for copy in range(copies)
        for take in takes
    ]


def main() -> None:
    takes = [load(path) for path in wheel_files()]
    few, many = sessions(takes, 1), sessions(takes, COPIES)
    count = sum(len(take.narration) for take in takes)
    seconds = {
        method: (
            best_time(partial(learn_sessions, few, method=method), 2),
            best_time(partial(learn_sessions, many, method=method), 1),
        )
        for method in ("default", "paper")
    }
    table(
        "Learning narrated actions",
        ["Method", f"{count} instances, s", f"{COPIES * count}, s", "Growth", "Speed over paper"],
        ([name, a, b, b / a, seconds["paper"][0] / a] for name, (a, b) in seconds.items()),
    )


if __name__ == "__main__":
    main()
