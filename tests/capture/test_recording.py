import pytest

from kineme.capture import InputError, Recording

RECORDING = Recording.from_array([[1, 2, 3, 4, 5]], 100, ["A b_z", "A b_x", "A b_y", "c_x", "knee"])


def test_a_point_needs_all_three_channels():
    assert (RECORDING.points, RECORDING.angles) == (("A b",), ("c_x", "knee"))


def test_channels_are_matched_by_name():
    assert RECORDING.positions(["a_b"]).tolist() == [[[2, 3, 1]]]
    with pytest.raises(InputError, match=r"no channel hip; it has .*knee"):
        RECORDING.select(["hip"])


@pytest.mark.parametrize(
    ("frames", "rate", "channels"), [([1], 100, "a"), ([[1]], 0, "a"), ([[1, 2]], 100, "aa")]
)
def test_bad_arrays(frames, rate, channels):
    with pytest.raises(InputError):
        Recording.from_array(frames, rate, list(channels))
