import itertools

import numpy as np
import pybvh
import pytest
from numpy.testing import assert_allclose

from kineme.capture import read

ARM = """HIERARCHY
ROOT rig:Hips
{
  OFFSET 0 100 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Arm.1 {
    OFFSET 50 0 0
    CHANNELS 4 Xposition Zrotation Xrotation Yrotation
    End Site { OFFSET 40 0 0 }
  }
}
MOTION
Frames: 1000000000
Frame Time: .0083333
0 100 0 0 0 0 50 0 0 0
0 100 0 90 0 0 60 90 0 0
"""


def person(orders, motion, size=1.0):
    """A root with two limbs of two joints, which turn in the five `orders`."""
    turns = [" ".join(f"{axis}rotation" for axis in order) for order in orders]

    def limb(name, side, upper, lower):
        offset = f"OFFSET {0.1 * size} {0.4 * side * size} {0.05 * size}\n"
        return (
            f"JOINT {name}1\n{{\n{offset}CHANNELS 3 {upper}\n"
            f"JOINT {name}2\n{{\n{offset}CHANNELS 3 {lower}\nEnd Site\n{{\n{offset}}}\n}}\n}}\n"
        )

    return (
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
        f"CHANNELS 6 Xposition Yposition Zposition {turns[0]}\n"
        f"{limb('Arm', 1, *turns[1:3])}{limb('Leg', -1, *turns[3:5])}}}\n"
        f"MOTION\nFrames: {len(motion)}\nFrame Time: 0.01\n"
        + "".join(" ".join(map(str, row)) + "\n" for row in motion)
    )


def test_names_stay_whole_and_position_channels_replace_the_offset(saved):
    recording = read(saved("arm.bvh", ARM), units="cm")
    assert recording.points == ("rig:Hips", "Left Arm.1", "Left Arm.1_end")
    assert recording.parents == {"Left Arm.1": "rig:Hips", "Left Arm.1_end": "Left Arm.1"}
    assert recording.rate == 120
    expected = [[0, 1, 0, 0.5, 1, 0, 0.9, 1, 0], [0, 1, 0, 0, 1.6, 0, -0.4, 1.6, 0]]
    assert_allclose(recording.frames, expected, atol=1e-12)


def test_a_joint_named_like_a_keyword(saved):
    text = ARM.replace("rig:Hips", "ROOT").replace("Left Arm.1", "OFFSET")
    assert read(saved("arm.bvh", text)).points[:2] == ("ROOT", "OFFSET")


@pytest.mark.parametrize("seed", range(3))
def test_every_rotation_order_agrees_with_pybvh(saved, seed):
    rng = np.random.default_rng(seed)
    orders = rng.permutation(list(itertools.permutations("XYZ")))
    path = saved("take.bvh", person(orders, rng.uniform(-180, 180, (6, 18))))
    expected = pybvh.read_bvh_file(path).node_positions()
    assert_allclose(read(path, units="m").frames, expected.reshape(6, -1), atol=1e-9)


def test_real_files_agree_with_pybvh(shared_data):
    paths = sorted(shared_data.glob("formats/bvh/*.bvh"))
    assert paths
    for path in paths:
        expected = pybvh.read_bvh_file(path).node_positions()[1:]
        assert_allclose(read(path, units="m").frames[1:].ravel(), expected.ravel(), atol=1e-6)


@pytest.mark.parametrize("size", [100, 1000, 1 / 0.0254, 0.45 / 0.0254])
def test_the_unit_follows_from_the_skeletons_size(saved, size):
    metres = read(saved("m.bvh", person(["ZXY"] * 5, np.zeros((2, 18)))))
    other = read(saved("other.bvh", person(["ZXY"] * 5, np.zeros((2, 18)), size)))
    assert metres.positions(["Arm2_end"])[0, 0, 1] == pytest.approx(1.2)
    assert_allclose(other.frames, metres.frames)


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        ("  JOINT", "# a JOINT {follows}\n  JOINT"),
        ("Arm.1 {", "Arm.1 { # its OFFSET"),
        ("HIERARCHY\n", "HIERARCHY "),
    ],
)
def test_comments_and_line_breaks_change_nothing(saved, plain, other):
    expected = read(saved("plain.bvh", ARM))
    recording = read(saved("other.bvh", ARM.replace(plain, other)))
    assert recording.channels == expected.channels
    assert_allclose(recording.frames, expected.frames)


def test_an_added_t_pose_makes_no_movement_but_a_fast_start_is_kept(saved):
    motion = np.zeros((20, 18))
    motion[:, 6] = 60 + 8 * np.arange(20)
    fast = read(saved("take.bvh", person(["ZXY"] * 5, motion)))
    assert np.abs(fast.frames[1] - fast.frames[0]).max() > 0.05
    motion[0] = 0
    posed = read(saved("take.bvh", person(["ZXY"] * 5, motion)))
    assert_allclose(posed.frames, fast.frames[[1, *range(1, 20)]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ARM[:100], "line 5: CHANNELS"),
        (ARM[: ARM.index("  JOINT")], "cut short"),
        (ARM[:-8], "cut short: line 16"),
        (ARM.replace("  }\n", ""), "a } is missing"),
        (ARM.replace("CHANNELS 4", "CHANNELS 3"), "line 8"),
        (ARM.replace("Zrot", "Wrot"), "line 5: 'wrotation'"),
        (ARM.replace("OFFSET 50 0 0", ""), "line 10: 'Left Arm.1' has no OFFSET"),
        (ARM.replace("Yposition", "Xposition"), "line 5: xposition is listed twice"),
        (ARM.replace(".0083333", "0"), "--rate"),
        ("HIERARCHY\nROOT a {\n" + "JOINT b {\n" * 5000, "limit of 200"),
    ],
    ids=lambda value: repr(value[-16:]),
)
def test_bad_files(saved, refusal, text, cause):
    assert cause in refusal(saved("take.bvh", text))


def test_position_channels_that_hold_only_a_shift_keep_the_bone(saved):
    text = ARM.replace(" 50 0 0 0\n", " 0 0 0 0\n").replace(" 60 90", " 1 90")
    arm = read(saved("arm.bvh", text), units="cm").positions(["Left Arm.1"])
    assert_allclose(arm[:, 0], [[0.5, 1, 0], [0, 1.51, 0]], atol=1e-12)


def test_walking_away_from_a_fixed_root_does_not_change_the_unit(saved):
    root = "ROOT Armature\n{\nOFFSET 0 0 0\nCHANNELS 0\nEnd Site { OFFSET 0 0 1 }\nJOINT Hips"
    motion = np.zeros((3, 18))
    motion[:, 0] = 2000
    text = (
        person(["ZXY"] * 5, motion, 100).replace("ROOT Hips", root).replace("MOTION", "}\nMOTION")
    )
    assert read(saved("far.bvh", text)).positions(["Hips"])[0, 0, 0] == pytest.approx(20)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("0 100 0 90", "0 100,0 0 90,0"),
        lambda text: text.replace(" ", "\t").replace("\n", " \r\n\r\n"),
        lambda text: text.replace("\n  ", " "),
    ],
    ids=["decimal commas", "tabs and blank lines", "several statements a line"],
)
def test_other_writers_layouts(saved, change):
    assert_allclose(read(saved("a.bvh", change(ARM))).frames, read(saved("b.bvh", ARM)).frames)
