import numpy as np
import pytest

from kineme.robots import Person, retarget, virtual_markers


def test_people_differ_by_a_tenth_and_a_centimetre(workout):
    people = [Person.draw(np.random.default_rng(seed)) for seed in range(40)]
    first = workout.frames[:1]
    exact = [Person(shank=person.shank).markers(first)[0] for person in people]
    names = virtual_markers(workout, Person()).points
    shanks = [np.linalg.norm(m[names.index("LKNE")] - m[names.index("LANK")]) for m in exact]
    assert 0.359 < min(shanks) < 0.37 and 0.43 < max(shanks) < 0.441
    moved = [Person(misplacement=p.misplacement).markers(first) for p in people]
    distances = np.linalg.norm(moved - Person().markers(first), axis=-1)
    assert np.sqrt(np.mean(distances**2)) == pytest.approx(0.01, rel=0.1)


def test_a_tall_persons_stance_foot_stays_on_the_floor(workout, markers):
    tall = virtual_markers(workout, Person(thigh=1.1, shank=1.1))
    np.testing.assert_allclose(tall.positions(["LHEE"]), markers.positions(["LHEE"]), atol=0.01)
    assert (tall.positions(["C7"]) - markers.positions(["C7"]))[0, 0, 2] == pytest.approx(
        0.08, 0.01
    )


@pytest.mark.parametrize("seed", range(3))
def test_their_motion_comes_back_through_markers(workout, seed):
    found = retarget(virtual_markers(workout, Person.draw(np.random.default_rng(seed))))
    assert np.sqrt(np.mean((found.frames - workout.frames)[:, 6:] ** 2)) < 0.05
