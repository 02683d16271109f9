from dataclasses import replace

import numpy as np
import pytest

from kineme.capture import InputError, Recording
from kineme.pipeline.upright import has_fixtures, with_up_axes

RATE = 30
Y_UP = [1, 2, 0]


def carried(shelf, table):
    """A box that is lifted from one place to the other and back, and the hand on top of it."""
    share = (1 - np.cos(np.linspace(0, np.pi, 45)))[:, None] / 2
    there = np.add(shelf, share * np.subtract(table, shelf)) + np.sin(np.pi * share) * [0, 0, 0.15]
    there = np.pad(there, [(RATE, RATE), (0, 0)], "edge")
    box = np.vstack([there, there[::-1]] * 3)
    return np.stack([box + np.array([0, 0, 0.08]), box], axis=1)


def recorded(positions, axes=(0, 1, 2)):
    return Recording.from_points(positions[..., axes], RATE, ["right_hand", "box"])


STILL = np.tile([[0.1, 0.6, -0.4], [0.0, 0.2, 0.0]], (9, 1, 1))
"""Only its heights speak, and they speak for y about as much as custom does for z."""


@pytest.mark.parametrize(
    "origin", [(0, 0, 0), (0.5, 0.5, 0), (-1, -0.8, 0), (3, -2, 0), (0.2, 0.3, 0.8)]
)
@pytest.mark.parametrize(("axes", "up"), [([0, 1, 2], "z"), (Y_UP, "y")])
def test_a_hand_and_a_box_show_which_way_is_up(origin, axes, up):
    positions = carried((0.3, 0.4, 0.8), (0.9, 0.9, 0.8)) - origin
    (upright,) = with_up_axes([recorded(positions, axes)])
    assert upright.up == up
    assert upright.notes == (("y was taken to be up",) if up == "y" else ())


def test_a_file_that_could_be_either_is_refused():
    with pytest.raises(InputError, match=r"array: .* give --up y or --up z"):
        with_up_axes([recorded(STILL)])


def test_it_follows_the_files_that_tell():
    clear = recorded(carried((0.3, 0.4, 0.8), (0.9, 0.9, 0.8)), Y_UP)
    assert [each.up for each in with_up_axes([recorded(STILL), clear])] == ["y", "y"]


def test_a_stated_axis_is_kept():
    assert with_up_axes([replace(recorded(STILL), up="-z")])[0].up == "-z"


def test_the_knees_of_someone_standing_are_no_fixtures():
    places = np.tile([[0.0, 0.0, 0.05], [0.0, 0.0, 0.5]], (20, 1, 1))
    assert not has_fixtures(Recording.from_points(places, 30, ["toe", "knee"]))
