from dataclasses import replace

import numpy as np

from kineme.robots import COORDINATES
from kineme.sim.planning.stances import obstruction


def test_a_quick_swing_through_a_thin_bar_is_found(on_stage, boxes):
    performer = on_stage(boxes(bar=((0.45, 0.25, 0.95), (0.02, 0.2, 0.02))))
    still = performer.posture.held(9 / 60)
    coordinates = still.coordinates.copy()
    coordinates[:, COORDINATES.index("left_shoulder_pitch")] = np.linspace(0, -2.4, 9)
    swing = replace(still, coordinates=coordinates)
    assert obstruction(swing[::4], performer.space, None) is None
    assert obstruction(swing, performer.space, None)[1] == "bar"
