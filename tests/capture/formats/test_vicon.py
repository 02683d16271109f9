import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from kineme.capture import read

DEVICES = "Devices\n1000\n,,Plate - Force\nFrame,Sub Frame,Fx\n,,N\n7,0,1\n7,1,2\n\n"
TRAJECTORIES = """Trajectories
100
,,Anna:LASI,,,*60,,,Anna:LASI,,,
Frame,Sub Frame,X,Y,Z,X,Y,Z,X',Y',Z'
,,mm,mm,mm,mm,mm,mm,mm/s,mm/s,mm/s
7,0,100.5,200,300,,,,1,1,1
8,0,100.5,200,300,1,2,3,1,1,1

"""


@pytest.mark.parametrize(
    "text",
    [
        DEVICES + TRAJECTORIES,
        "\ufeff" + TRAJECTORIES + DEVICES,
        TRAJECTORIES.replace(",", ";").replace(".", ","),
        '"' + TRAJECTORIES.replace(",", '","').replace("\n", '","",""\n"') + '"',
    ],
    ids=["devices first", "devices last", "semicolons", "quotes"],
)
def test_the_markers_among_other_sections(saved, text):
    recording = read(saved("take.csv", text))
    assert (recording.points, recording.rate) == (("Anna:LASI", "*60"), 100)
    hip = [0.1005, 0.2, 0.3]
    assert_allclose(recording.frames, [[*hip, nan, nan, nan], [*hip, 0.001, 0.002, 0.003]])


def test_the_old_layout_keeps_angles_apart_from_markers(saved):
    text = (
        "Title\n\nTRAJECTORIES\n100,Hz\n,LASI,,,LHipAngles,,\nField #,X,Y,Z,X,Y,Z\n1,1,2,3,90,0,0"
    )
    recording = read(saved("take.csv", text))
    assert recording.points == ("LASI",)
    assert_allclose(recording.frames, [[0.001, 0.002, 0.003, np.pi / 2, 0, 0]])


def test_no_trajectories_says_what_to_export(saved, refusal):
    assert "export ASCII with Trajectories" in refusal(saved("take.csv", DEVICES))


def test_the_row_of_units_tells_an_angle_from_a_marker(saved):
    text = TRAJECTORIES.replace("*60", "Knee").replace("mm,mm,mm,mm/s", "deg,deg,deg,mm/s")
    recording = read(saved("take.csv", text))
    assert recording.points == ("Anna:LASI",)
    assert_allclose(recording.frames[1, 3:], np.radians([1, 2, 3]))
