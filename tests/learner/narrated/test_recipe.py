import pytest

from kineme.learner.narrated.recipe import one_round


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("u2 u1 h0 s1 s2 u1 u2 h0 s2 s1", "u2 u1 h0 s1 s2"),
        ("u2 u1 h0 s1 u1 u2 h0", "u2 u1 h0 s1"),
        ("u3 u2 h0 s1 u1 u2 h0 s3 s1", "u3 u2 u1 h0 s1 s3"),
        ("d0 p1 d0 p2", "d0 p1 d0 p2"),
        ("o1 t2 c1 o1", "o1 t2 c1 o1"),
        ("w0 c1 w0", "w0 c1 w0"),
        ("t1 t1", "t1 t1"),
        ("", ""),
    ],
)
def test_only_a_task_that_repeats_is_cut_to_one_round(shown, expected):
    assert one_round([tuple(step) for step in shown.split()]) == [
        tuple(s) for s in expected.split()
    ]
