"""Small narrated sessions with a known answer: a hand at three pegs on a wall."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from kineme.capture import Recording, Span, Utterance

PEGS = {"peg1": (0.0, 0.0, 1.1), "peg2": (0.0, 0.09, 0.95), "peg3": (0.0, -0.09, 0.95)}
SCRIPTS = {
    "press": [(-0.3, 0, 0), (-0.03, 0, 0), (-0.03, 0, 0), (-0.03, 0, 0), (-0.3, 0, 0.08)],
    "hook": [(-0.3, 0.1, -0.2), (-0.1, 0, 0.1), (-0.04, 0, 0), (-0.1, -0.1, 0), (-0.35, -0.2, 0)],
}


@dataclass(frozen=True)
class Session:
    recording: Recording
    narration: list[Utterance]
    truth: list[Span]
    targets: list[str]


def act(actions, seed=0, yaw=0.0, rate=60.0, pegs=PEGS, late_s=0.0):
    """The actions in order, each on a random peg, with a random wander between them."""
    rng = np.random.default_rng(seed)
    times, places = [0.0], [np.array([-0.9, 0.0, 0.8])]
    truth, narration, targets = [], [], []

    def go(place, seconds):
        times.append(times[-1] + seconds)
        places.append(place)

    for action in [*actions, None]:
        for _ in range(2):
            go(rng.uniform((-1.0, -0.7, 0.5), (-0.25, 0.7, 1.5)), rng.uniform(0.8, 1.3))
        if action:
            targets.append(target := str(rng.choice(list(pegs))))
            for index, offset in enumerate(SCRIPTS[action]):
                go(pegs[target] + rng.normal(offset, 0.002), rng.uniform(0.8, 1.1) + (index == 0))
            truth.append(Span(times[-len(SCRIPTS[action])], times[-1], action))
            said = rng.uniform(truth[-1].start, truth[-1].end) + late_s
            narration.append(Utterance(said, said, f"{action.title()}({target})"))
    hand = PchipInterpolator(times, places)(np.arange(0, times[-1], 1 / rate))
    points = np.stack([hand, *(np.tile(peg, (len(hand), 1)) for peg in pegs.values())], axis=1)
    room = points @ Rotation.from_euler("z", yaw).as_matrix().T + (2.0, -1.0, 0.0)
    noisy = room + rng.normal(0, 0.001, room.shape)
    recording = Recording.from_points(noisy, rate, ["right_hand", *pegs])
    return Session(recording, narration, truth, targets)


@pytest.fixture(scope="session")
def session():
    return act


@pytest.fixture(scope="session")
def scripts():
    return SCRIPTS
