import numpy as np

from kineme.sim.planning.search import MAX_CHECKS, find_path

ENDS = np.array([[-0.9, 0], [0.9, 0]])
BOUNDS = np.array([[-1.0, -1], [1, 1]])


def beside_a_wall(point):
    return abs(point[0]) > 0.2 or abs(point[1]) > 0.7


def plan(seed, is_free=beside_a_wall):
    return find_path(ENDS, BOUNDS, is_free, 0.02, np.random.default_rng(seed))


def test_the_path_goes_round_the_wall_without_wandering():
    path = plan(0)
    dense = np.linspace(path[:-1], path[1:], 200).reshape(-1, 2)
    assert (path[[0, -1]] == ENDS).all()
    assert not ((abs(dense[:, 0]) < 0.18) & (abs(dense[:, 1]) < 0.68)).any()
    shortest = 0.4 + 2 * np.hypot(0.7, 0.7)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).sum() < 1.25 * shortest


def test_the_seed_alone_fixes_the_plan():
    first, other, again = plan(1), plan(2), plan(1)
    assert first.tobytes() == again.tobytes() != other.tobytes()


def test_a_hopeless_search_ends_at_its_limit():
    checked = []
    assert plan(0, lambda point: checked.append(point) or abs(point[0]) > 0.2) is None
    assert MAX_CHECKS < len(checked) < 1.1 * MAX_CHECKS


def test_a_goal_whose_test_changes_its_answer_does_not_hang_the_search():
    asked = []

    def free_only_at_first(point):
        if (point == ENDS[1]).all():
            asked.append(point)
            return len(asked) == 1
        return beside_a_wall(point)

    assert (plan(0, free_only_at_first)[-1] == ENDS[1]).all()
