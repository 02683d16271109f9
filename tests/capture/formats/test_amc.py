import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from kineme.capture import read

ASF = """# a comment
:version 1.10
:units
  length 0.45
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name shin
    direction 0 -1 0
    length 7
    axis 15 0 -20 XYZ
    dof rx
    limits (-10.0 170.0)
  end
  begin
    name thigh
    direction 0.6 -0.8 0
    length 8
    axis 10 30 20 XYZ
    dof rz rx ry
  end
:hierarchy
  begin
    root thigh
    thigh shin
  end
"""
FRAME = "root 1 2 3 10 20 30\nthigh 40 50 60\nshin 70\n"
AMC = f"#!OML:ASF\n:FULLY-SPECIFIED\n:DEGREES\n5\n{FRAME}6\n{FRAME}"


@pytest.fixture
def skeleton(saved):
    return saved("86.asf", ASF)


def expected_pose():
    def turn(order, *degrees):
        return Rotation.from_euler(order, degrees, degrees=True)

    hip, knee = turn("xyz", 10, 30, 20), turn("xyz", 15, 0, -20)
    thigh = turn("xyz", 10, 20, 30) * hip * turn("zxy", 40, 50, 60) * hip.inv()
    shin = thigh * knee * turn("xyz", 70, 0, 0) * knee.inv()
    bones = [[1, 2, 3], thigh.apply([4.8, -6.4, 0]), shin.apply([0, -7, 0])]
    return np.cumsum(bones, axis=0).ravel() * 0.0254 / 0.45


def test_positions_agree_with_scipys_rotations(saved, skeleton):
    recording = read(saved("86_10.amc", AMC))
    assert (recording.rate, recording.first_frame, recording.up) == (120, 5, "y")
    assert recording.parents == {"thigh": "root", "shin": "thigh"}
    assert_allclose(recording.frames, [expected_pose()] * 2)
    assert read(saved("86_10.amc", AMC), rate=60).rate == 60


def test_radians_may_be_declared_in_capitals(saved):
    asf = ASF.replace("angle deg", "ANGLE RAD")
    for degrees in ("15 0 -20", "10 30 20"):
        radians = np.radians([float(word) for word in degrees.split()])
        asf = asf.replace(degrees, " ".join(map(str, radians)))
    saved("86.asf", asf)
    assert_allclose(read(saved("86_10.amc", AMC)).frames[0], expected_pose())


def test_bones_in_another_order_and_a_jump_in_the_numbers(saved, skeleton):
    reordered = "".join(reversed(FRAME.splitlines(keepends=True)))
    frames = read(saved("86_10.amc", f"{AMC}8\n{reordered}")).frames
    assert np.isnan(frames[2]).all()
    assert_allclose(frames[3], expected_pose())


def test_another_persons_skeleton_is_not_used(saved, skeleton, refusal):
    assert "put 13.asf beside it" in refusal(saved("13_29.amc", AMC))
    assert read(saved("walk.amc", AMC)).points == ("root", "thigh", "shin")
    assert ".amc" in refusal(skeleton)


@pytest.mark.parametrize(
    ("asf", "amc", "cause"),
    [
        (ASF, AMC[:-8], "frame 6 at line 8: the file is cut short: shin is missing"),
        (ASF, AMC.replace("shin", "tail"), "'tail' is no bone"),
        (ASF, AMC.replace("70", "70 80"), "shin has 2 values, not 1"),
        (ASF, AMC.replace("\n6\n", "\n4\n"), "line 8: the frame number runs backwards"),
        (ASF[:200], AMC, "86.asf: there is no :hierarchy"),
        (ASF.replace("thigh shin", "thigh shin\nshin thigh"), AMC, "two parents"),
        (ASF.replace("thigh shin", ""), AMC, "does not join shin"),
        (ASF.replace("name shin", "name thigh"), AMC, "2 bones named 'thigh'"),
    ],
    ids=lambda value: repr(value[-12:]),
)
def test_bad_files(saved, refusal, asf, amc, cause):
    saved("86.asf", asf)
    assert cause in refusal(saved("86_10.amc", amc))
