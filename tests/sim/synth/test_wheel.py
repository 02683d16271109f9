from collections import Counter

import numpy as np
import pytest

from kineme.capture import InputError
from kineme.robots import HUMANOID
from kineme.sim.synth.wheel import ACTIONS_EACH, PEOPLE, task_demonstrations


@pytest.fixture(scope="module")
def people():
    return list(task_demonstrations(people=3))


def track(demonstration, marker):
    return demonstration.markers.positions([marker])[:, 0]


def ends(demonstration, span):
    return (np.array([span.start, span.end]) * demonstration.markers.rate).round().astype(int)


def test_six_people_show_ninety_actions_by_default(people):
    assert PEOPLE * ACTIONS_EACH == 90
    for person in people:
        counts = Counter(span.label for span in person.truth)
        assert counts == {"unscrew": 6, "unhang": 2, "hang": 2, "screw": 5}


def test_each_action_is_named_at_an_unpredictable_moment_of_it(people):
    pairs = [pair for p in people for pair in zip(p.truth, p.narration, strict=True)]
    shares = [(said.time - span.start) / (span.end - span.start) for span, said in pairs]
    assert 0 < min(shares) < 0.2 and 0.8 < max(shares) < 1
    assert all(said.text.lower().startswith(f"{span.label}(") for span, said in pairs)


def test_people_differ_in_order_and_in_pace(people):
    assert len({tuple(said.text for said in person.narration) for person in people}) == 3
    seconds = [[s.end - s.start for s in p.truth if s.label == "unscrew"] for p in people]
    assert np.ptp(np.mean(seconds, axis=1)) > np.std(seconds, axis=1).mean()


def test_most_actions_begin_and_end_without_a_stop(people):
    speeds = []
    for person in people:
        speed = np.linalg.norm(np.diff(track(person, "right_hand"), axis=0), axis=1)
        speeds += [speed[ends(person, s) - 1] * person.markers.rate for s in person.truth]
    assert 0.6 < np.mean(np.array(speeds) > 0.1) < 0.95


def test_an_unscrew_takes_the_nut_off_the_stud_that_is_named(people):
    person = people[0]
    for span, said in zip(person.truth[:3], person.narration, strict=False):
        number = said.text[-2]
        apart = track(person, f"nut{number}") - track(person, f"stud{number}")
        before, after = np.linalg.norm(apart[ends(person, span)], axis=1)
        assert before == pytest.approx(0.04) and after > 0.15


def test_the_spare_goes_on_and_nothing_jumps(people):
    for person in people:
        hung = ends(person, person.truth[4])[1]
        assert track(person, "spare")[hung] == pytest.approx(track(person, "tire")[0])
        positions = person.markers.positions(person.markers.points)
        assert np.linalg.norm(np.diff(positions, axis=0), axis=2).max() < 0.1
        speeds = abs(np.diff(person.coordinates.frames, axis=0)) * person.coordinates.rate
        assert (speeds < HUMANOID.max_speed).all()


def test_the_seed_alone_decides_a_person():
    first, again, other = (next(task_demonstrations(seed=s, actions=1)) for s in (4, 4, 5))
    assert np.array_equal(first.markers.frames, again.markers.frames)
    assert first.truth != other.truth


def test_a_scene_without_a_task_is_refused():
    with pytest.raises(InputError, match="no task"):
        next(task_demonstrations("clutter"))
