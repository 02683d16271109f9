import numpy as np
import pytest

from kineme.scenes import load_scene
from kineme.sim.task.strokes import action_stroke, front_of

LAYOUT = load_scene("wheel").layout()
TIRE = LAYOUT.objects["tire"]
HUB, STUD, RACK = (LAYOUT.places[name] for name in ("hub", "stud1", "rack1"))
FRONT = -0.06


def touch_and_leave(depth):
    """In for a second, still for a second, out for a second."""
    x = np.interp(np.arange(181), (0, 60, 120, 180), (-0.3, depth, depth, -0.3))
    return np.column_stack([x, np.full(181, 0.25), np.zeros(181)])


@pytest.mark.parametrize(
    ("error", "left"), [(0, 0), (0.025, 0), (-0.015, 0), (0.05, 0.02), (-0.05, -0.045)]
)
def test_the_hand_gives_in_depth_only_a_little(error, left):
    stroke = action_stroke(touch_and_leave(FRONT + error), TIRE, RACK, takes=True)
    assert stroke.tips[stroke.grip] == pytest.approx([FRONT + left, 0.25, 0], abs=0.002)


def test_a_stroke_starts_and_ends_at_rest_on_the_learnt_ends():
    learnt = touch_and_leave(FRONT)
    stroke = action_stroke(learnt, TIRE, RACK, takes=True)
    speeds = np.linalg.norm(np.diff(stroke.tips, axis=0), axis=1)
    assert max(speeds[0], speeds[-1]) < 0.15 * speeds.max()
    assert stroke.tips[[0, -1]] == pytest.approx(learnt[[0, -1]], abs=0.002)
    assert stroke.slowdown == pytest.approx(3.25 / 3)


def test_what_is_turned_is_let_go_before_the_turning_and_taken_after_it():
    taken, left = (action_stroke(touch_and_leave(FRONT), TIRE, STUD, t).grip for t in (True, False))
    assert taken - left >= 60


@pytest.mark.parametrize(("slope", "least", "most"), [(0.4, 0, 0.001), (1.5, 0.02, 0.03)])
def test_studs_steer_the_hand_only_a_little(slope, least, most):
    """Over their 3.3 cm, the slopes stray by 1.3 and 5 cm, and 1 cm either way is taken up."""
    learnt = touch_and_leave(FRONT)
    learnt[:, 2] = slope * (FRONT - learnt[:, 0])
    stroke = action_stroke(learnt, TIRE, HUB, takes=False)
    sliding = stroke.tips[: stroke.grip][stroke.tips[: stroke.grip, 0] > FRONT - 0.033]
    assert least <= np.ptp(sliding[:, 2]) <= most
    assert abs(stroke.tips - stroke.learnt)[:, 1:].max() < 0.015


def test_a_grip_beside_an_object_moves_onto_it():
    assert front_of(TIRE, np.array([-0.2, 0.5, 0.0])) == pytest.approx([FRONT, 0.282, 0], abs=0.001)
