import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from kineme.capture import Recording, read, write

TRC = """PathFileType|4|(X/Y/Z)|take.trc
DataRate|CameraRate|NumFrames|NumMarkers|Units|OrigDataRate
150.00|150.00|   999|7|mm|150.00
Frame#|Time|Left toe|||Heel||
||X4|Y4|Z4|X5|Y5|Z5

3|-0.007|100|200|300|400|500|600
4|0.000||||400|500|600|
5|0.007|100|200|300
6|0.013|100|200|300|400|500|600|7|8|9
""".replace("|", "\t")
TOE, HEEL, LOST = [0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [nan] * 3
FRAMES = [TOE + HEEL, LOST + HEEL, TOE + LOST, TOE + HEEL]


@pytest.mark.parametrize(
    "text",
    [
        TRC,
        TRC.replace("CameraRate\t", ""),
        TRC.replace("DataRate\tCamera", "Camera").replace("150.00\t", "", 1),
        TRC.replace(".", ","),
        TRC.replace("take", "café").encode("cp1252"),
    ],
    ids=["plain", "a key missing", "no DataRate", "decimal commas", "a local path"],
)
def test_wrong_counts_blank_cells_and_strays_shift_no_column(saved, text):
    recording = read(saved("take.trc", text))
    assert (recording.points, recording.rate) == (("Left toe", "Heel"), 150)
    assert recording.first_frame == 3
    assert_allclose(recording.frames, FRAMES)


@pytest.mark.parametrize("last", ["8\t0.027", "6\t0.027"])
def test_a_jump_in_frames_or_in_time_is_a_hole(saved, last):
    frames = read(saved("take.trc", TRC.replace("6\t0.013", last))).frames
    assert_allclose(frames, [*FRAMES[:3], LOST * 2, LOST * 2, FRAMES[3]])


def test_zeros_are_missing_only_where_the_marker_leaps(saved):
    head = TRC[: TRC.index("3\t-0.007")]
    rows = [[0, 0, 0, 0, 0, 0], [1, 0, 0, 900, 0, 0], [2, 0, 0, 0, 0, 0]]
    text = "".join("\t".join(map(str, [i, i / 150, *row])) + "\n" for i, row in enumerate(rows))
    missing = np.isnan(read(saved("take.trc", head + text)).frames[:, ::3])
    assert missing.tolist() == [[False, True], [False, False], [False, True]]


def test_times_rounded_until_they_repeat_make_no_holes(saved):
    head = TRC[: TRC.index("3\t-0.007")].replace("150.00", "240")
    rows = "".join(f"{i}\t{i / 240:.2f}" + "\t1" * 6 + "\n" for i in range(100))
    assert read(saved("take.trc", head + rows)).frames.shape == (100, 6)


def test_a_last_row_may_leave_off_markers_as_earlier_rows_did(saved):
    assert_allclose(read(saved("take.trc", TRC + "7\t0.02\t100\t200\t300\n")).frames[4], TOE + LOST)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TRC + "7\t0.02\t100\t200\t300\t40", "cut short: line 11"),
        (TRC[:60], "cut short"),
        (TRC.replace("0.013", "0.001"), "line 10: the time runs backwards"),
        (TRC.replace("150.00", "60"), "header says 60 Hz but the times say 150"),
        (TRC.replace("\tmm", "\tparsec"), "--units"),
        (TRC.replace("\tmm", "\tm").replace("\t\t\t\t4", "\t1\t2\t3\t4"), "300 m apart"),
    ],
    ids=["cut row", "cut header", "backwards", "two rates", "unit", "wrong unit"],
)
def test_bad_files(saved, refusal, text, cause):
    assert cause in refusal(saved("take.trc", text))


@pytest.mark.parametrize(
    "names",
    ["Toe\tToe\tToe\tHeel\tHeel\tHeel", "Toe_X\tToe_Y\tToe_Z\tHeel_X\tHeel_Y\tHeel_Z", "Toe  Heel"],
)
def test_names_laid_out_in_other_ways_shift_no_column(saved, names):
    recording = read(saved("take.trc", TRC.replace("Left toe\t\t\tHeel", names)))
    assert recording.points == ("Toe", "Heel")
    assert_allclose(recording.frames, FRAMES)


def test_metres_that_the_header_calls_millimetres(tmp_path, saved, refusal):
    body = np.linspace([0, 0, 0.05], [0.3, 0.2, 1.7], 12)
    write(Recording.from_points([body / 1000] * 2, 100, list("abcdefghijkl")), tmp_path / "a.trc")
    assert "--units" in refusal(tmp_path / "a.trc")
    assert_allclose(read(tmp_path / "a.trc", units="m").frames[0], body.ravel())


@pytest.mark.parametrize(("toe", "up"), [("200\t-300", "y"), ("-200\t300", "z"), ("2\t3", None)])
def test_up_is_the_axis_that_keeps_the_markers_above_ground(saved, toe, up):
    assert read(saved("take.trc", TRC.replace("200\t300", toe))).up == up
