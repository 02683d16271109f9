import pytest
from numpy import nan
from numpy.testing import assert_allclose

from kineme.capture import read

MOTIVE = """\
Format Version,1.25,Capture Frame Rate,240,Export Frame Rate,120,Length Units,Centimeters,\
Coordinate Space,Global

,Type,,Bone,Bone,Bone,Bone,Bone,Bone,Bone,Bone Marker,Bone Marker,Bone Marker,Marker,Marker,Marker
,Name,,A:Hip,A:Hip,A:Hip,A:Hip,A:Ab,A:Ab,A:Ab,A:Top,A:Top,A:Top,A:Top,A:Top,A:Top
,ID,,1,1,1,1,2,2,2,3,3,3,4,4,4
,Parent,,Root,Root,Root,Root,Hip,Hip,Hip,,,,,,
,,,Rotation,Position,Position,Position,Position,Position,Position,Position,Position,Position,\
Position,Position,Position
Frame,Time (Seconds),TimeCode,W,X,Y,Z,X,Y,Z,X,Y,Z,X,Y,Z
0,0.000000,15:26:46:12.02,1,1,2,3,4,5,6,0,0,0,7,8,9
1,0.008333,15:26:46:12.03,1,1,2,3,4,5,6,0,0,0,,,
"""


def test_bones_and_the_markers_that_were_seen(saved):
    recording = read(saved("take.csv", MOTIVE), subject="A")
    assert (recording.points, recording.rate, recording.up) == (("Hip", "Ab", "Top"), 120, "y")
    assert recording.parents == {"Ab": "Hip"}
    assert_allclose(100 * recording.frames, [range(1, 10), [*range(1, 7), nan, nan, nan]])


def test_local_bones_are_left_out_or_refused(saved, refusal):
    local = MOTIVE.replace("Global", "Local")
    assert read(saved("take.csv", local)).points == ("A:Top",)
    assert "export global" in refusal(saved("take.csv", local.replace(",Marker", ",Bone Marker")))


def test_a_comma_in_the_notes_shifts_no_setting(saved):
    noted = MOTIVE.replace("1.25,", "1.25,Take Notes,slow, then fast,")
    assert_allclose(read(saved("noted.csv", noted)).frames, read(saved("a.csv", MOTIVE)).frames)


def test_an_export_turned_to_z_up_is_not_called_y_up(saved):
    assert read(saved("take.csv", MOTIVE.replace(",4,5,6,", ",4,-50,6,"))).up == "z"


@pytest.mark.parametrize(
    "text",
    ["sep=,\n" + MOTIVE, MOTIVE.replace("\n\n", "\nDay 2\n"), MOTIVE.replace("Marker", "MARKER")],
    ids=["a line above", "a line within", "capitals"],
)
def test_an_edited_header_reads_the_same(saved, text):
    assert read(saved("take.csv", text)).points == ("A:Hip", "A:Ab", "A:Top")
